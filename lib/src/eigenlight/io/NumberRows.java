package eigenlight.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.univocity.parsers.csv.CsvParser;
import com.univocity.parsers.csv.CsvParserSettings;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads a text file of numbers line by line, as spreadsheets and scripts save them: cells parted by
 * semicolons, tabs, commas or spaces, with a decimal point or a decimal comma.
 */
public final class NumberRows implements AutoCloseable {
  /**
   * One line. Empty cells at its end are dropped.
   *
   * @param numbers each cell's value, null where it is no number; "NaN" and "Inf" are numbers
   */
  public record Row(int line, List<String> cells, List<@Nullable Double> numbers) {}

  // What a spreadsheet writes for a failed formula.
  private static final Pattern ERROR_CELL = Pattern.compile("#(N/A|[A-Z/0]+[!?])");

  private final BufferedReader reader;
  private final String source;
  private final Decimals decimals = new Decimals();
  private int line;

  /** {@code source} names the stream in errors. */
  public NumberRows(InputStream in, String source) {
    reader = new BufferedReader(new InputStreamReader(in, UTF_8));
    this.source = source;
  }

  public static NumberRows open(Path file) {
    try {
      return new NumberRows(Files.newInputStream(file), file.toString());
    } catch (IOException e) {
      throw InputException.of("cannot read " + file, e);
    }
  }

  /** The next line in cells, or null at the end. A blank line or a comment has no cells. */
  public @Nullable Row next() {
    String text = nextLine();
    return text == null ? null : split(text);
  }

  /** The next line as it is, or null at the end, for a caller that then calls {@link #split}. */
  public @Nullable String nextLine() {
    String text;
    try {
      text = reader.readLine();
    } catch (IOException e) {
      throw InputException.of("cannot read " + source, e);
    }
    if (text == null) {
      String doubt = decimals.doubt();
      if (doubt != null) {
        throw new InputException(source + ", " + doubt);
      }
      return null;
    }
    line++;
    if (text.indexOf('\0') >= 0) {
      throw error(line, "this is not UTF-8 text; save the file as CSV in UTF-8");
    }
    return text.startsWith("\uFEFF") ? text.substring(1) : text;
  }

  /** Splits text from the current line at the delimiter that it shows. */
  public Row split(String whole) {
    String text = withoutComment(whole);
    char delimiter = delimiter(text);
    List<String> cells = text.indexOf('"') < 0 ? plain(text, delimiter) : quoted(text, delimiter);
    while (!cells.isEmpty() && cells.get(cells.size() - 1).isEmpty()) {
      cells.remove(cells.size() - 1);
    }
    List<@Nullable Double> numbers = new ArrayList<>(cells.size());
    for (String cell : cells) {
      numbers.add(Decimals.parse(cell));
    }
    // A title's dates and versions say nothing of how the numbers are written.
    if (numbers.lastIndexOf(null) <= 0) {
      for (int i = 0; i < cells.size(); i++) {
        if (numbers.get(i) != null) {
          decimals.note(cells.get(i), delimiter, line);
        }
      }
    }
    return new Row(line, cells, numbers);
  }

  /** The number of the current line, from 1. */
  public int line() {
    return line;
  }

  /** An error that names the source and a line. */
  public InputException error(int at, String cause) {
    return new InputException(source + ", line " + at + ": " + cause);
  }

  public String source() {
    return source;
  }

  @Override
  public void close() {
    try {
      reader.close();
    } catch (IOException e) {
      throw InputException.of("cannot read " + source, e);
    }
  }

  /** Cuts at a # or % that opens the line or stands between spaces, unlike #N/A or 5%. */
  public static String withoutComment(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '%'
          || (c == '#' && !ERROR_CELL.matcher(text).region(i, text.length()).lookingAt())) {
        if (text.substring(0, i).isBlank() || text.startsWith(" " + c + " ", i - 1)) {
          return text.substring(0, i);
        }
      }
    }
    return text;
  }

  private static char delimiter(String whole) {
    String text = (whole.indexOf('"') < 0 ? whole : whole.replaceAll("\"[^\"]*\"", "x")).strip();
    if (text.indexOf(';') >= 0) {
      return ';';
    }
    char blank = text.indexOf('\t') >= 0 ? '\t' : ' ';
    if (text.indexOf(',') < 0) {
      return blank;
    }
    // In "1,5 2,5" the commas are decimal; in "1, 5" and "row 1,4,5" they part the cells.
    List<String> words = plain(text, blank);
    for (int i = 0; i < words.size(); i++) {
      String word = words.get(i);
      boolean mayBeText = blank == '\t' || (i == 0 && word.indexOf(',') < 0 && words.size() > 2);
      boolean loose = word.startsWith(",") || word.endsWith(",");
      if (words.size() == 1 || loose || (!mayBeText && Decimals.parse(word) == null)) {
        return ',';
      }
    }
    return blank;
  }

  private static List<String> plain(String text, char delimiter) {
    List<String> cells = new ArrayList<>();
    for (int from = 0, to; from <= text.length(); from = to + 1) {
      to = text.indexOf(delimiter, from);
      to = to < 0 ? text.length() : to;
      String cell = text.substring(from, to).replace('\u00A0', ' ').strip();
      if (delimiter != ' ' || !cell.isEmpty()) {
        cells.add(cell);
      }
    }
    return cells;
  }

  private static List<String> quoted(String text, char delimiter) {
    CsvParserSettings settings = new CsvParserSettings();
    settings.getFormat().setDelimiter(delimiter);
    settings.setNullValue("");
    settings.setEmptyValue("");
    settings.trimQuotedValues(true);
    settings.setMaxCharsPerColumn(text.length());
    settings.setMaxColumns(text.length() + 1);
    return new ArrayList<>(List.of(new CsvParser(settings).parseLine(text)));
  }
}
