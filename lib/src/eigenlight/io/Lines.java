package eigenlight.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/** A file of numbers as lines of text, whatever its format, so that one grammar reads them all. */
interface Lines extends Closeable {
  /** The next line without its ending, or null after the last. */
  @Nullable String next() throws IOException;

  /** What the user would call the place of a line, which is counted from 1. */
  default String place(int line) {
    return "line " + line;
  }

  /** Tells the format by its first bytes, since standard input has no name. */
  static Lines of(InputStream in, String name) throws IOException {
    return of(in, name, true);
  }

  private static Lines of(InputStream raw, String name, boolean mayUnzip) throws IOException {
    PushbackInputStream in = new PushbackInputStream(raw, 128);
    byte[] first = in.readNBytes(128);
    in.unread(first);
    String start = new String(first, ISO_8859_1);
    if (mayUnzip && start.startsWith("\037\213")) {
      return of(new GZIPInputStream(in, 1 << 16), name, false);
    } else if (start.startsWith("\223NUMPY")) {
      return NpyLines.open(in);
    } else if (start.startsWith("PK\003\004") && start.contains(".npy")) {
      throw new IOException(
          "it is an .npz archive; unpack its .npy files with: python -m zipfile -e " + name + " .");
    } else if (start.startsWith("PK\003\004")) {
      return WorkbookLines.open(in);
    } else if (start.matches("(?s)MATLAB \\d\\.\\d MAT-file.*")
        || (name.endsWith(".mat") && start.contains("\0"))) {
      throw new IOException(
          "it is a .mat file; convert its variable A in MATLAB with: load('"
              + name
              + "'); writematrix(A, 'A.csv')");
    } else if (start.startsWith("\320\317\021\340")) {
      throw new IOException("it is an .xls or encrypted workbook; save it as plain .xlsx or CSV");
    }
    return new TextLines(in);
  }
}
