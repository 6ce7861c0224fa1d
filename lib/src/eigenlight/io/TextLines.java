package eigenlight.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import org.jspecify.annotations.Nullable;

/** The lines of UTF-8 text. Unlike a BufferedReader, it gives up on a line that is too long. */
final class TextLines implements Lines {
  private final Reader reader;
  private final char[] buffer = new char[1 << 14];
  private int at;
  private int end;
  private boolean afterReturn;

  TextLines(InputStream in) {
    reader = new InputStreamReader(in, UTF_8);
  }

  /** A line past {@link NumberRows#MAX_LINE} comes back cut short, but still past that limit. */
  @Override
  public @Nullable String next() throws IOException {
    StringBuilder line = new StringBuilder();
    while (line.length() <= NumberRows.MAX_LINE) {
      if (at >= end) {
        at = 0;
        end = reader.read(buffer);
        if (end < 0) {
          return line.length() == 0 ? null : line.toString();
        }
      }
      at += afterReturn && buffer[at] == '\n' ? 1 : 0;
      afterReturn = false;
      int from = at;
      while (at < end && buffer[at] != '\n' && buffer[at] != '\r') {
        at++;
      }
      line.append(buffer, from, at - from);
      if (at < end) {
        afterReturn = buffer[at++] == '\r';
        break;
      }
    }
    return line.toString();
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }
}
