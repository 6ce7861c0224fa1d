package eigenlight.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import eigenlight.data.Placement;
import eigenlight.io.InputException;
import eigenlight.io.Keeping;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/**
 * What to set on a chip for each matrix, as a CSV. Matrices of different orders need different
 * columns, so the rows wait in a temporary file until the widest is known.
 */
public final class SettingsFile implements AutoCloseable {
  private static final List<String> GROUPS = List.of("element", "phase", "volts");

  private final FileChannel waiting;
  private final Writer rows;
  private final int[] widest = new int[GROUPS.size()];
  private long count;

  public SettingsFile() {
    try {
      waiting =
          FileChannel.open(
              Files.createTempFile("eigenlight-settings", ".csv"),
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE);
    } catch (IOException e) {
      throw failure(e);
    }
    rows = Channels.newWriter(waiting, UTF_8);
  }

  /** Adds the next matrix. With no twin there are no volts. */
  public synchronized void add(Placement placement, double[] phases, double... volts) {
    StringBuilder row = new StringBuilder().append(++count);
    append(row, placement.shift(), placement.scale());
    int group = 0;
    for (double[] values : List.of(placement.matrix().upper(), phases, volts)) {
      widest[group] = Math.max(widest[group++], values.length);
      append(row.append(';').append(values.length).append(';'), values);
    }
    try {
      rows.append(row.append('\n'));
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** Writes the table. A row with fewer elements or heaters than the widest has empty cells. */
  public synchronized void save(Path file) {
    Keeping.writeResults(
        file,
        stream -> {
          rows.flush();
          BufferedReader in = new BufferedReader(Channels.newReader(waiting.position(0), UTF_8));
          Writer out = new BufferedWriter(new OutputStreamWriter(stream, UTF_8));
          out.append("matrix,shift,scale");
          for (int group = 0; group < widest.length; group++) {
            for (int i = 0; i < widest[group]; i++) {
              out.append(',').append(GROUPS.get(group)).append(Integer.toString(i));
            }
          }
          for (String line = in.readLine(); line != null; line = in.readLine()) {
            String[] parts = line.split(";", -1);
            out.append('\n').append(parts[0]);
            for (int group = 0; group < widest.length; group++) {
              int missing = widest[group] - Integer.parseInt(parts[2 * group + 1]);
              out.append(parts[2 * group + 2]).append(",".repeat(missing));
            }
          }
          out.append('\n').flush();
        });
  }

  @Override
  public void close() {
    try {
      waiting.close();
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private static void append(StringBuilder row, double... values) {
    for (double value : values) {
      row.append(',').append(NumberOutput.toString(value, true));
    }
  }

  private static InputException failure(IOException cause) {
    return InputException.of("cannot keep the settings in the temporary folder", cause);
  }
}
