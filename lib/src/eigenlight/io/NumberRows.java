package eigenlight.io;

import com.univocity.parsers.common.TextParsingException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads a file of numbers row by row, as spreadsheets and scripts save them: cells parted by
 * semicolons, tabs, commas or spaces, with a decimal point or a decimal comma. An .xlsx workbook,
 * an .npy array and a gzipped file give the same rows. For one thread.
 */
public final class NumberRows implements AutoCloseable {
  /** The most characters in a line. */
  public static final int MAX_LINE = 1_000_000;

  /** The most cells in a line, which is a spreadsheet's limit too. */
  static final int MAX_CELLS = 16_384;

  private static final int MAX_LOOKAHEAD = 200;

  private final InputStream in;
  private final String source;
  private final LineSplitter splitter = new LineSplitter();
  private final DecimalMarks marks = new DecimalMarks();
  private final Deque<Row> ahead = new ArrayDeque<>();
  private @Nullable RowSource rows;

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

  /** The next row, or null at the end. */
  public @Nullable Row next() {
    return ahead.isEmpty() ? read() : ahead.remove();
  }

  /** The next row that has cells, or null if none comes soon. {@link #next} still gives it. */
  public @Nullable Row peek() {
    List<Row> passed = new ArrayList<>();
    Row found = null;
    for (Row row; found == null && passed.size() < MAX_LOOKAHEAD && (row = next()) != null; ) {
      passed.add(row);
      found = row.isEmpty() ? null : row;
    }
    unread(passed);
    return found;
  }

  /** Puts rows back, for {@link #next} to give again. */
  public void unread(List<Row> taken) {
    for (int i = taken.size() - 1; i >= 0; i--) {
      ahead.addFirst(taken.get(i));
    }
  }

  /**
   * To call at the end: refuses the file if the rows that were used leave its decimal mark open.
   */
  public void checkDecimalMarks() {
    String doubt = marks.doubt();
    if (doubt != null) {
      throw new InputException(source + ", " + doubt);
    }
  }

  /** An error that names the source and a row's place in it. */
  public InputException error(int line, String cause) {
    return new InputException(source + ", " + place(line) + ": " + cause);
  }

  public String source() {
    return source;
  }

  @Override
  public void close() {
    try (in) {
      if (rows != null) {
        rows.close();
      }
    } catch (IOException e) {
      throw InputException.of("cannot read " + source, e);
    }
  }

  private String place(int line) {
    return rows == null ? "line " + line : rows.place(line);
  }

  private @Nullable Row read() {
    RowSource.Line line;
    try {
      rows = rows == null ? RowSource.of(in, source) : rows;
      line = rows.next();
    } catch (EOFException e) {
      throw new InputException("cannot read " + source + ": the file is cut short", e);
    } catch (IOException e) {
      throw InputException.of("cannot read " + source, e);
    }
    if (line == null) {
      return null;
    } else if (line.text().indexOf('\0') >= 0) {
      throw error(line.number(), "this is not UTF-8 text; save the file as CSV in UTF-8");
    } else if (line.text().length() > MAX_LINE) {
      throw error(line.number(), "the line is longer than the limit of 1,000,000 characters");
    }
    Row row = new Row(line.number(), line.text().replace("\uFEFF", ""));
    return line.cells() == null ? row : row.holding(line.cells(), ',');
  }

  /** One row. A blank line or a comment has no cells, and text is split only when it is asked. */
  public final class Row {
    private final int line;
    private final String whole;
    private final String text;
    private @Nullable List<Cell> cells;
    private char delimiter = ' ';
    private int size;
    private boolean used;

    private Row(int line, String whole) {
      this.line = line;
      this.whole = whole;
      text = LineSplitter.withoutComment(whole);
    }

    /** Counted from 1. */
    public int line() {
      return line;
    }

    /** The line as it was written, which is empty for a row of an array or a workbook. */
    public String whole() {
      return whole;
    }

    /** The line without its comment. */
    public String text() {
      return text;
    }

    public boolean isComment() {
      return text.isBlank() && !whole.isBlank();
    }

    /** The row itself, or a comment's words, which is where NumPy's savetxt puts headings. */
    public Row uncommented() {
      return isComment()
          ? with(whole.replaceFirst("^\\s*[#%]+ *(?i:(columns?|fields) *: *)?", ""))
          : this;
    }

    /** Other text in this row's place. */
    public Row with(String other) {
      return new Row(line, other);
    }

    /** Splits this row at a table's delimiter, if its text has that. */
    public Row splitAt(char usual) {
      if (usual != ' ' && text.indexOf(usual) >= 0 && usual != delimiter) {
        split(text, usual);
      }
      return this;
    }

    /** This row with its first cells joined into one word, such as the label "width (cm)". */
    public Row withLabelOf(int words) {
      List<Cell> joined = new ArrayList<>(all().subList(words - 1, size()));
      joined.set(0, Cell.text(String.join(" ", cells().subList(0, words)), null));
      return new Row(line, whole).holding(joined, delimiter());
    }

    /** The number of cells, without the empty ones at the end. */
    public int size() {
      all();
      return size;
    }

    /** The number of cells, with the empty ones at the end. */
    public int width() {
      return all().size();
    }

    public boolean isEmpty() {
      return size() == 0;
    }

    public char delimiter() {
      all();
      return delimiter;
    }

    /** A cell's text, which is empty past the end of the row. */
    public String cell(int at) {
      return get(at).text();
    }

    public List<String> cells() {
      return all().stream().limit(size()).map(Cell::text).toList();
    }

    /** The first cell that is not empty. */
    public int start() {
      int at = 0;
      while (at < size() && get(at).isEmpty()) {
        at++;
      }
      return at;
    }

    /** Whether a cell is a real or complex number. NaN and Inf are numbers. */
    public boolean isNumber(int at) {
      return get(at).isNumber();
    }

    /** Whether a cell holds a mark for a missing value, such as NA, NaN or #DIV/0!. */
    public boolean isMissing(int at) {
      return get(at).isMissing();
    }

    /** Whether a cell is text that cannot have been meant for a number, as NA or 1/2 may. */
    public boolean isWord(int at) {
      return !get(at).isEmpty() && !get(at).mayBeData();
    }

    /** How many cells are numbers, or may have been meant for them. */
    public int data() {
      return (int) all().stream().filter(Cell::mayBeData).count();
    }

    /**
     * Whether this can be a title or a row of headings. It cannot if it starts with a number or a
     * missing value, holds no word, or is a label and then several numbers.
     */
    public boolean isText() {
      if (isEmpty() || isNumber(start()) || isMissing(start())) {
        return false;
      }
      int data = data();
      long words = all().stream().filter(cell -> !cell.isEmpty()).count() - data;
      boolean date = data == 1 && cell(start()).matches("\\d+([-./])\\d+\\1\\d+[ \\d:]*");
      return date || words > 1 || (words == 1 && data < 2);
    }

    /** Why a cell is no finite number, or null if it is one. */
    public @Nullable String flaw(int at) {
      Cell cell = get(at);
      return cell.isFinite()
          ? null
          : cell.isEmpty() ? "cell " + (at + 1) + " is empty" : cell.flaw();
    }

    /** A cell's real part, or an error that names the line if it is no finite number. */
    public double real(int at) {
      Cell cell = get(at);
      if (!cell.isFinite()) {
        throw error(String.valueOf(flaw(at)));
      }
      noteDecimalMarks();
      return cell.real();
    }

    public double imaginary(int at) {
      return get(at).imaginary();
    }

    /** As {@link #real}, but a complex number is refused. */
    public double number(int at) {
      if (imaginary(at) != 0) {
        throw error("'" + cell(at) + "' is not a real number");
      }
      return real(at);
    }

    public InputException error(String cause) {
      return NumberRows.this.error(line, cause);
    }

    String place() {
      return NumberRows.this.place(line);
    }

    /** The cells of a line that looks like a comment, such as a row that is named #6. */
    Row asData(char usual) {
      return new Row(line, whole).split(whole, usual);
    }

    // Only rows that are used count, since a title's dates and versions have marks of their own.
    void noteDecimalMarks() {
      for (int at = 0; !used && at < size(); at++) {
        marks.note(get(at), this);
      }
      used = true;
    }

    private Cell get(int at) {
      List<Cell> all = all();
      return at < all.size() ? all.get(at) : Cell.EMPTY;
    }

    private List<Cell> all() {
      return cells != null ? cells : split(text, LineSplitter.delimiter(text)).all();
    }

    private Row split(String part, char at) {
      List<String> texts;
      try {
        texts = splitter.split(part, at);
      } catch (TextParsingException tooMany) {
        texts = null;
      }
      if (texts == null || texts.size() > MAX_CELLS) {
        throw error("the line has more than the limit of " + MAX_CELLS + " cells");
      }
      List<Cell> parsed = new ArrayList<>(texts.size());
      for (String cell : texts) {
        parsed.add(Cell.parse(cell));
      }
      return holding(parsed, at);
    }

    private Row holding(List<Cell> all, char at) {
      cells = all;
      delimiter = at;
      size = all.size();
      while (size > 0 && all.get(size - 1).isEmpty()) {
        size--;
      }
      return this;
    }
  }
}
