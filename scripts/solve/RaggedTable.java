import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import eigenlight.io.InputException;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A CSV table whose rows need different numbers of columns, as matrices of different orders do. The
 * rows wait in a temporary file until the widest is known, so memory does not grow with them.
 */
final class RaggedTable implements AutoCloseable {
  private final FileChannel waiting;
  private final Writer rows;
  private int[] widest = {};

  RaggedTable() {
    try {
      waiting =
          FileChannel.open(
              Files.createTempFile("eigenlight-table", ".csv"),
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE);
    } catch (IOException e) {
      throw failure(e);
    }
    rows = Channels.newWriter(waiting, UTF_8);
  }

  /** Adds a row: its matrix, its number within that matrix, and groups of further cells. */
  void add(long matrix, int number, double[]... groups) {
    widest = Arrays.copyOf(widest, groups.length);
    StringBuilder row = new StringBuilder().append(matrix).append(";,").append(number);
    for (int group = 0; group < groups.length; group++) {
      widest[group] = Math.max(widest[group], groups[group].length);
      AnswerTables.appendCells(row.append(';'), groups[group]);
    }
    try {
      rows.append(row.append('\n'));
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /**
   * Writes the table. A row that is narrower than the widest has empty cells.
   *
   * @param number the heading of a row's number within its matrix, or null to leave that out
   * @param groups each group's heading. In one such as phase#, the columns count from 0.
   */
  void writeTo(OutputStream stream, @Nullable String number, String... groups) throws IOException {
    rows.flush();
    BufferedReader in = new BufferedReader(Channels.newReader(waiting.position(0), UTF_8));
    Writer out = new BufferedWriter(new OutputStreamWriter(stream, UTF_8));
    out.append(number == null ? "matrix" : "matrix," + number);
    for (int group = 0; group < widest.length; group++) {
      for (int i = 0; i < widest[group]; i++) {
        out.append(',').append(groups[group].replace("#", Integer.toString(i)));
      }
    }
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      String[] parts = line.split(";", -1);
      out.append('\n').append(parts[0]).append(number == null ? "" : parts[1]);
      for (int group = 0; group < widest.length; group++) {
        String cells = parts[2 + group];
        out.append(cells).append(",".repeat(widest[group] - CharMatcher.is(',').countIn(cells)));
      }
    }
    out.append('\n').flush();
  }

  @Override
  public void close() {
    try {
      waiting.close();
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private static InputException failure(IOException cause) {
    return InputException.of("cannot keep a table in the temporary folder", cause);
  }
}
