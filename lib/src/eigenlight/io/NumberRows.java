package eigenlight.io;

import com.univocity.parsers.common.TextParsingException;
import com.univocity.parsers.csv.CsvParser;
import com.univocity.parsers.csv.CsvParserSettings;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads a file of numbers line by line, as spreadsheets and scripts save them: cells parted by
 * semicolons, tabs, commas or spaces, with a decimal point or a decimal comma. An .xlsx workbook,
 * an .npy array and a gzipped file give the same rows. For one thread.
 */
public final class NumberRows implements AutoCloseable {
  /** The most characters in a line. */
  public static final int MAX_LINE = 1_000_000;

  /** The most cells in a line, which is a spreadsheet's limit too. */
  public static final int MAX_CELLS = 16_384;

  /**
   * One line. Empty cells at its end are dropped.
   *
   * @param numbers each cell's value, null where it is no number; "NaN" and "Inf" are numbers
   * @param width the number of cells before any were dropped
   */
  public record Row(
      int line, List<String> cells, List<@Nullable Double> numbers, char delimiter, int width) {
    private static final Set<String> TOTALS =
        Set.of("total", "totals", "grand total", "subtotal", "sum", "mean", "average");

    /** A cell's text, which is empty past the end of the row. */
    public String cell(int at) {
      return at < cells.size() ? cells.get(at) : "";
    }

    /** The first cell that is not empty. */
    public int start() {
      int at = 0;
      while (at < cells.size() && cells.get(at).isEmpty()) {
        at++;
      }
      return at;
    }

    public boolean isNumber(int at) {
      return at < cells.size() && numbers.get(at) != null;
    }

    /** Whether a cell holds a mark for a missing value, such as NA, NaN or #DIV/0!. */
    public boolean isMissing(int at) {
      Double value = at < cells.size() ? numbers.get(at) : null;
      return value != null ? value.isNaN() : Cells.isMissing(cell(at));
    }

    /** Whether a cell is a number or may have been meant for one, such as NA or 1/2. */
    public boolean mayBeData(int at) {
      return isNumber(at) || isMissing(at) || Cells.isNumeral(cell(at));
    }

    public boolean isWord(int at) {
      return !cell(at).isEmpty() && !mayBeData(at);
    }

    /** How many cells may be data. */
    public int data() {
      int count = 0;
      for (int at = 0; at < cells.size(); at++) {
        count += mayBeData(at) ? 1 : 0;
      }
      return count;
    }

    /**
     * Whether this can be a title or a row of headings. It cannot if it starts with a number or a
     * missing value, holds no word, or is a label and then several numbers.
     */
    public boolean isText() {
      if (cells.isEmpty() || isNumber(start()) || isMissing(start())) {
        return false;
      }
      int data = data();
      int words = cells.size() - Collections.frequency(cells, "") - data;
      boolean date = data == 1 && cell(start()).matches("\\d+([-./])\\d+\\1\\d+[ \\d:]*");
      return date || words > 1 || (words == 1 && data < 2);
    }

    /** Whether a cell names a spreadsheet's row of sums or means, which is no measurement. */
    public boolean isTotal(int at) {
      return TOTALS.contains(cell(at).toLowerCase(Locale.ROOT));
    }

    /** Why a cell is no finite number, or null if it is one. */
    public @Nullable String flaw(int at) {
      Double value = at < cells.size() ? numbers.get(at) : null;
      if (value != null && Double.isFinite(value)) {
        return null;
      }
      String cell = cell(at).length() > 40 ? cell(at).substring(0, 40) + "…" : cell(at);
      String cause = value != null ? value + " is not finite" : "'" + cell + "' is not a number";
      return cell.isEmpty()
          ? "cell " + (at + 1) + " is empty"
          : cause + (isMissing(at) ? "; a value is missing" : "");
    }
  }

  private final InputStream in;
  private final String source;
  private final Decimals decimals = new Decimals();
  private final Map<Character, CsvParser> parsers = new HashMap<>();
  private @Nullable Lines lines;
  private int line;

  /** {@code source} names the stream in errors. */
  public NumberRows(InputStream in, String source) {
    this.in = in;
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
      if (lines == null) {
        lines = Lines.of(in, source);
      }
      text = lines.next();
    } catch (EOFException e) {
      throw new InputException("cannot read " + source + ": the file is cut short", e);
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
    if (text.length() > MAX_LINE) {
      throw error(line, "the line is longer than the limit of 1,000,000 characters");
    }
    return text.startsWith("\uFEFF") ? text.substring(1) : text;
  }

  /** Splits text from the current line at the delimiter that it shows. */
  public Row split(String whole) {
    return split(whole, ' ');
  }

  /** As {@link #split(String)}, but a table's usual delimiter wins if the text has it. */
  public Row split(String whole, char usual) {
    String text = withoutComment(whole);
    char delimiter = usual != ' ' && text.indexOf(usual) >= 0 ? usual : delimiter(text);
    List<String> cells = text.indexOf('"') < 0 ? plain(text, delimiter) : quoted(text, delimiter);
    int width = cells.size();
    if (width > MAX_CELLS) {
      throw tooWide();
    }
    while (!cells.isEmpty() && cells.get(cells.size() - 1).isEmpty()) {
      cells.remove(cells.size() - 1);
    }
    List<@Nullable Double> numbers = new ArrayList<>(cells.size());
    int found = 0;
    for (String cell : cells) {
      Double value = Decimals.parse(cell);
      numbers.add(value);
      found += value == null ? 0 : 1;
    }
    // A title's dates and versions say nothing of how the numbers are written.
    if (numbers.lastIndexOf(null) <= 0 || found > (delimiter == ' ' ? 2 : 1)) {
      for (int i = 0; i < cells.size(); i++) {
        if (numbers.get(i) != null) {
          decimals.note(cells.get(i), delimiter, line);
        }
      }
    }
    return new Row(line, cells, numbers, delimiter, width);
  }

  /** The cells of a line that is all comment, which is where NumPy's savetxt puts headings. */
  public Row splitComment(String whole) {
    String text = whole.replaceFirst("^\\s*[#%]+ *(?i:(columns?|fields) *: *)?", "");
    // The numbers in a comment say nothing of how the file's own are written.
    NumberRows apart = new NumberRows(InputStream.nullInputStream(), source);
    apart.line = line;
    apart.parsers.putAll(parsers);
    Row row = apart.split(text);
    parsers.putAll(apart.parsers);
    return row;
  }

  /** A cell's finite value, or an error that names the line and the cause. */
  public double number(Row row, int at) {
    Double value = at < row.cells().size() ? row.numbers().get(at) : null;
    if (value == null || !Double.isFinite(value)) {
      throw error(row.line(), String.valueOf(row.flaw(at)));
    }
    return value;
  }

  /** Refuses a row with a cell too many or too few, whose numbers may be in the wrong columns. */
  public void checkWidth(Row row, int columns) {
    if (row.cells().size() > columns || row.width() < columns) {
      String cause = row.data() == 0 ? row.flaw(row.start()) + "; " : "";
      throw error(
          row.line(),
          cause + "this row has " + row.cells().size() + " cells, and the table has " + columns);
    }
  }

  /** The number of the current line, from 1. */
  public int line() {
    return line;
  }

  /** An error that names the source and a line. */
  public InputException error(int at, String cause) {
    String place = lines == null ? "line " + at : lines.place(at);
    return new InputException(source + ", " + place + ": " + cause);
  }

  public String source() {
    return source;
  }

  @Override
  public void close() {
    try (in) {
      if (lines != null) {
        lines.close();
      }
    } catch (IOException e) {
      throw InputException.of("cannot read " + source, e);
    }
  }

  /**
   * Cuts at a # or % that opens the line, or that stands between spaces after the numbers, unlike
   * #N/A or 5%. A Markdown code fence is a comment too.
   */
  public static String withoutComment(String text) {
    if (text.startsWith("```")) {
      return "";
    }
    char last = 0;
    boolean inQuotes = false;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      inQuotes ^= c == '"';
      if ((c == '%' || c == '#') && !inQuotes) {
        boolean afterNumbers =
            (Character.isDigit(last) || ".,;[])".indexOf(last) >= 0)
                && text.startsWith(" " + c + " ", i - 1);
        if (afterNumbers
            || (last == 0 && !Cells.ERROR.matcher(text).region(i, text.length()).lookingAt())) {
          return text.substring(0, i);
        }
      }
      last = c <= ' ' ? last : c;
    }
    return text;
  }

  private static char delimiter(String whole) {
    String text = (whole.indexOf('"') < 0 ? whole : whole.replaceAll("\"[^\"]*\"", "x")).strip();
    if (text.indexOf(';') >= 0) {
      return ';';
    }
    boolean tabs = text.indexOf('\t') >= 0;
    if (text.indexOf(',') < 0) {
      return tabs || (text.indexOf(' ') < 0 && whole.indexOf('\t') >= 0) ? '\t' : ' ';
    }
    if (!tabs && text.indexOf(' ') < 0) {
      return ',';
    }
    // In "1,5 2,5" the commas are decimal; in "1, 5" and "row 1,4,5" they part the cells.
    List<String> words = plain(text, tabs ? '\t' : ' ');
    for (int i = 0; i < words.size(); i++) {
      String word = words.get(i);
      boolean mayBeText = tabs || (i == 0 && word.indexOf(',') < 0 && words.size() > 2);
      boolean loose = word.startsWith(",") || word.endsWith(",");
      if (loose || (!mayBeText && Decimals.parse(word) == null)) {
        return ',';
      }
    }
    return tabs ? '\t' : ' ';
  }

  private static List<String> plain(String whole, char delimiter) {
    String text = whole.replace('\u00A0', ' ');
    List<String> cells = new ArrayList<>();
    for (int from = 0, to; from <= text.length(); from = to + 1) {
      to = text.indexOf(delimiter, from);
      to = to < 0 ? text.length() : to;
      String cell = text.substring(from, to).strip();
      if (delimiter != ' ' || !cell.isEmpty()) {
        cells.add(cell);
      }
    }
    return cells;
  }

  private List<String> quoted(String text, char delimiter) {
    CsvParser parser = parsers.computeIfAbsent(delimiter, NumberRows::parser);
    try {
      String[] parsed = parser.parseLine(delimiter == ' ' ? text.strip() : text);
      List<String> cells = new ArrayList<>(List.of(parsed));
      cells.removeIf(cell -> delimiter == ' ' && cell.isEmpty());
      return cells;
    } catch (TextParsingException e) {
      throw tooWide();
    }
  }

  private static CsvParser parser(char delimiter) {
    CsvParserSettings settings = new CsvParserSettings();
    settings.getFormat().setDelimiter(delimiter);
    settings.setCommentProcessingEnabled(false);
    settings.setNullValue("");
    settings.setEmptyValue("");
    settings.trimQuotedValues(true);
    settings.setMaxCharsPerColumn(-1);
    settings.setMaxColumns(MAX_CELLS + 1);
    settings.setInputBufferSize(1 << 14);
    return new CsvParser(settings);
  }

  private InputException tooWide() {
    return error(line, "the line has more than the limit of " + MAX_CELLS + " cells");
  }
}
