package eigenlight.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** The rows of a file in one format: text, an .npy array or an .xlsx workbook. */
interface RowSource extends Closeable {
  /** A row, counted from 1. It has either its cells, or text that is still to be split. */
  record Line(int number, String text, @Nullable List<Cell> cells) {}

  /** The next row, or null after the last. */
  @Nullable Line next() throws IOException;

  /** What the user would call the place of a row. */
  String place(int number);

  /** Tells the format by its first bytes, since standard input has no name. */
  static RowSource of(InputStream raw, String name) throws IOException {
    PushbackInputStream in = new PushbackInputStream(raw, 128);
    byte[] first = in.readNBytes(128);
    in.unread(first);
    String start = new String(first, ISO_8859_1);
    if (start.startsWith("\037\213") && !(raw instanceof GZIPInputStream)) {
      return of(new GZIPInputStream(in, 1 << 16), name);
    } else if (start.startsWith("\223NUMPY")) {
      return new NpyRows(in);
    } else if (start.startsWith("PK\003\004")) {
      require(
          !start.contains(".npy"),
          "it is an .npz archive; unpack its .npy files with: python -m zipfile -e " + name + " .");
      return WorkbookRows.open(in);
    }
    require(
        !start.startsWith(" MAT-file", 10) && !(name.endsWith(".mat") && start.contains("\0")),
        "it is a .mat file; convert its variable A in MATLAB with: load('"
            + name
            + "'); writematrix(A, 'A.csv')");
    require(
        !start.startsWith("\320\317\021\340"),
        "it is an .xls or encrypted workbook; save it as plain .xlsx or CSV");
    return new TextRows(in);
  }

  static void require(boolean condition, String cause) throws IOException {
    if (!condition) {
      throw new IOException(cause);
    }
  }
}
