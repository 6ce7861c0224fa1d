package eigenlight.io;

import eigenlight.io.NumberRows.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Rows of data under headings, which is how tensors, readings and sweeps are stored. A row of units
 * joins the headings. Comments, repeated headings and notes below the table are passed over, and a
 * row with a cell too many or too few is refused. The caller says what the headings mean.
 */
public final class HeadedTable {
  /** What becomes of a row that may be no data: one named "Total" or "#6", or with a name alone. */
  public enum Doubtful {
    REFUSE,
    SKIP,
    READ
  }

  private static final Set<String> TOTALS =
      Set.of("total", "totals", "grand total", "subtotal", "sum", "mean", "average");
  private static final Pattern ID =
      Pattern.compile(
          "(?i)(.*[\\W_])?(id|name|label)|(sample|element|node|voxel|point|event|atom)(id)?"
              + "|index|idx|unnamed: 0|no\\.?|nr|#|row|case|matrix|tensor|variable|var");
  private static final Pattern UNIT =
      Pattern.compile(
          "(?iu)[(\\[][^\\d].*[)\\]]|\\p{L}+[/*·^²].*|[gkmnpuµ]?([vawsmΩ]|pa|bar|rad)|[pk]si|ppm|%"
              + "|db\\s?[mw]?|percent|(milli|micro)?(volt|amp|ampere|watt|ohm|count)s?|a\\.?\\s?u\\.?");

  private final NumberRows file;
  private final Row top;
  private final List<String> headings;
  private @Nullable Row units;
  private Doubtful doubtful = Doubtful.REFUSE;
  private int id = -1;
  private boolean started;
  private boolean afterBlank;

  /** A table whose headings are not in the file. {@code top} gives its delimiter and its place. */
  public HeadedTable(NumberRows file, Row top, List<String> headings) {
    this.file = file;
    this.top = top;
    this.headings = new ArrayList<>(headings);
  }

  /** The table under the row that was read last. {@code headings} are what that row holds. */
  public static HeadedTable under(NumberRows file, Row top, List<String> headings) {
    HeadedTable table = new HeadedTable(file, top, headings);
    Row first = file.peek();
    if (first != null && isUnits(table.split(first))) {
      table.addUnits(first);
    } else if (first != null && first.size() == headings.size() + 1 && top.size() == top.width()) {
      // R and pandas print no heading above the rows' names.
      if (first.isWord(0) || (first.delimiter() == ' ' && first.cell(0).matches("[01]"))) {
        table.headings.add(0, "");
      }
    }
    return table;
  }

  /**
   * The table under the first row or comment that holds known headings.
   *
   * @param expected says in an error what they would be
   */
  public static HeadedTable find(NumberRows file, Predicate<List<String>> known, String expected) {
    Row fullest = null;
    for (Row row = file.next(); row != null; row = file.next()) {
      Row top = row.uncommented();
      if (known.test(headingsIn(top))) {
        if (fullest != null && !fullest.isText() && fullest.size() == top.size()) {
          throw fullest.error("numbers come before any known heading. " + expected);
        }
        return under(file, top, headingsIn(top));
      }
      fullest = fullest == null || row.data() > fullest.data() ? row : fullest;
    }
    throw new InputException(file.source() + " has no row of known headings. " + expected);
  }

  /** A row's cells as headings. Where spaces part the cells, "Sxx (MPa)" is still one. */
  public static List<String> headingsIn(Row row) {
    List<String> headings = new ArrayList<>();
    for (String cell : row.cells()) {
      boolean unit = cell.startsWith("(") || cell.startsWith("[");
      boolean joins = unit && row.delimiter() == ' ' && !headings.isEmpty();
      headings.add(joins ? headings.remove(headings.size() - 1) + " " + cell : cell);
    }
    return headings;
  }

  /** Whether a heading is one that stands over the rows' names, such as "id" or "Node". */
  public static boolean isId(String heading) {
    return ID.matcher(heading).matches();
  }

  /** Whether a row can give the columns' units, with a dash for none. */
  public static boolean isUnits(Row row) {
    int units = 0;
    int others = 0;
    for (int at = 0; at < row.size(); at++) {
      String cell = row.cell(at);
      if (row.isNumber(at)) {
        return false;
      } else if (!row.isMissing(at) && UNIT.matcher(cell).matches()) {
        units++;
      } else if (!cell.isEmpty() && !cell.equals("-")) {
        others++;
      }
    }
    return units > 1 || (others == 0 && !row.isEmpty());
  }

  /** Each with its unit in brackets, if a row of units gave one. */
  public List<String> headings() {
    return List.copyOf(headings);
  }

  public void treat(Doubtful rows) {
    doubtful = rows;
  }

  /**
   * Finds the rows' names among the columns that hold no data: under a heading such as "id", or
   * else in a first column that is no coordinate. Returns that column, or -1.
   */
  public int findIds(IntPredicate holdsData) {
    id = holdsData.test(0) || headings.get(0).matches("(?i)_|[xi]\\b.*") ? -1 : 0;
    for (int at = headings.size() - 1; at >= 0; at--) {
      id = !holdsData.test(at) && isId(headings.get(at)) ? at : id;
    }
    return id;
  }

  /** The next row of data, or null at the end. */
  public @Nullable Row next() {
    for (Row line = file.next(); line != null; line = file.next()) {
      Row row = dataIn(line);
      if (row != null) {
        return row;
      }
    }
    file.checkDecimalMarks();
    return null;
  }

  /** A line as a row of data, or null if it is none. For a caller that reads the file itself. */
  public @Nullable Row dataIn(Row line) {
    Row row = line.isComment() ? rowIn(line) : split(line);
    afterBlank |= row.isEmpty() && !line.isComment();
    if (row.isEmpty() || (row == units && !mayLackValues(row)) || isNote(row)) {
      return null;
    }
    boolean total = started && (isTotal(row, row.start()) || (id >= 0 && isTotal(row, id)));
    if (doubtful == Doubtful.SKIP && (total || (row.size() == 1 && row.isWord(0)))) {
      return null;
    }
    // Numbers may be in the wrong columns otherwise.
    if (row.width() < headings.size()
        || (row.size() > headings.size() && row.width() != top.width())) {
      String cause = row.data() == 0 ? row.flaw(row.start()) + "; " : "";
      throw row.error(
          cause + "this row has " + row.size() + " cells, and the table has " + headings.size());
    } else if (total && doubtful == Doubtful.REFUSE) {
      throw row.error("this row sums up the others; delete it, or give it another name");
    }
    started = true;
    afterBlank = false;
    row.noteDecimalMarks();
    return row;
  }

  /** Splits a line at the table's delimiter. */
  public Row split(Row line) {
    return line.splitAt(top.delimiter());
  }

  /** A cell's real and finite value, or an error that names its line and heading. */
  public double number(Row row, int column) {
    String flaw = row.flaw(column);
    if (flaw != null) {
      throw row.error("under '" + headings.get(column) + "', " + flaw);
    }
    return row.number(column);
  }

  /** An error in the headings, at the row of units if there is one. */
  public InputException error(String cause) {
    return (units != null ? units : top).error(cause);
  }

  private void addUnits(Row row) {
    units = row;
    for (int at = 0; at < headings.size(); at++) {
      String unit = row.cell(at).replaceAll("^[(\\[](.*)[)\\]]$|^-$", "$1");
      String heading = headings.get(at);
      boolean said = heading.matches(".*[(\\[/] *" + Pattern.quote(unit) + "[)\\]]?");
      headings.set(
          at, unit.isEmpty() || said || isId(heading) ? heading : heading + " (" + unit + ")");
    }
  }

  /** A comment that has a row's shape, and no space after its mark, may be a row named #6. */
  private Row rowIn(Row comment) {
    if (id != 0 || doubtful == Doubtful.SKIP || !comment.whole().matches("[#%]\\S.*")) {
      return comment;
    }
    Row row = comment.asData(top.delimiter());
    boolean fits = row.size() <= headings.size() && row.width() >= headings.size();
    if (!fits || row.data() < Math.min(3, headings.size() - 1)) {
      return comment;
    } else if (doubtful == Doubtful.REFUSE) {
      throw row.error("this may be a row or a comment; quote its id, or put a space after the #");
    }
    return row;
  }

  /** Whether a row of units may instead be data: a name such as "A", and dashes for its values. */
  private boolean mayLackValues(Row row) {
    boolean named =
        id == 0 ? !row.cell(0).isEmpty() : doubtful == Doubtful.REFUSE && row.cell(0).equals("-");
    return named && row.cells().stream().skip(1).allMatch(cell -> cell.equals("-"));
  }

  /** The headings again, or text below the table that is set apart and not shaped as a row. */
  private boolean isNote(Row row) {
    if (!row.isNumber(1)
        && row.cell(1).equals(top.cell(1))
        && top.data() == 0
        && row.cells().equals(top.cells())) {
      return true;
    }
    boolean shaped =
        row.size() > 1 && row.width() == headings.size() && row.delimiter() == top.delimiter();
    return started && afterBlank && !shaped && row.isText() && row.data() < 2;
  }

  private static boolean isTotal(Row row, int at) {
    return !row.isNumber(at) && TOTALS.contains(row.cell(at).toLowerCase(Locale.ROOT));
  }
}
