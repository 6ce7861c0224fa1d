package eigenlight.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import org.jspecify.annotations.Nullable;

/** The lines of UTF-8 text. */
final class TextRows implements RowSource {
  private final BufferedReader reader;
  private int number;
  private int charactersTaken;

  TextRows(InputStream in) {
    // The text seems to end within a line that is past the limit, which would else fill the memory.
    InputStreamReader limited =
        new InputStreamReader(in, UTF_8) {
          @Override
          public int read(char[] buffer, int from, int most) throws IOException {
            int count = charactersTaken > NumberRows.MAX_LINE ? -1 : super.read(buffer, from, most);
            charactersTaken += Math.max(0, count);
            return count;
          }
        };
    reader = new BufferedReader(limited);
  }

  @Override
  public @Nullable Line next() throws IOException {
    charactersTaken = -1; // The last line's \n may still be to come, after its \r.
    String text = reader.readLine();
    return text == null ? null : new Line(++number, text, null);
  }

  @Override
  public String place(int line) {
    return "line " + line;
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }
}
