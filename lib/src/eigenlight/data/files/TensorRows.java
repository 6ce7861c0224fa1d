package eigenlight.data.files;

import eigenlight.data.files.MatrixReader.Entry;
import eigenlight.io.InputException;
import eigenlight.io.NumberRows;
import eigenlight.io.NumberRows.Row;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A table with one matrix in each row. Its headings, or else the user, say which column is which.
 */
final class TensorRows {
  private static final Pattern UNIT =
      Pattern.compile("(?i)[(\\[][^\\d].*[)\\]]|[kmg]?pa|[pk]si|k?bar|ppm|\\p{L}+[/*·^²].*");

  private final NumberRows file;
  private final Consumer<Entry> found;
  private final List<String> given;
  private List<String> headings = List.of();
  private int @Nullable [][] columns;
  private char delimiter = ' ';
  private int width;
  private int id = -1;
  private boolean started;
  private boolean anyFound;
  private boolean hadId;
  private int hollowLine;
  private boolean afterBlank;
  private double scale = 1;

  /** {@code order} is the user's list of columns, if there is one. */
  TensorRows(NumberRows file, @Nullable String order, Consumer<Entry> found) {
    this.file = file;
    this.found = found;
    given =
        order == null
            ? List.of()
            : List.of(lower(order).strip().split(order.contains(",") ? " *, *" : " +", -1));
  }

  /** Takes a row for the headings if it names a whole tensor, and says whether it did. */
  boolean head(Row row) {
    if (row.cells().size() < 3 || row.isNumber(row.start())) {
      return false;
    }
    List<String> cells = withUnitsJoined(row);
    List<int[][]> tensors = new Headings(cells).tensors();
    List<String> chosen = cells.stream().map(c -> given.contains(lower(c)) ? c : "").toList();
    List<int[][]> named = new Headings(chosen).tensors();
    if (named.size() != 1 && tensors.size() > 1) {
      throw file.error(
          row.line(), "these headings hold several tensors; list those of one with --columns");
    }
    if (named.size() != 1 && tensors.isEmpty()) {
      return false;
    }
    setColumns(cells, named.size() == 1 ? named.get(0) : tensors.get(0));
    delimiter = row.delimiter();
    started = false;
    hollowLine = 0;
    return true;
  }

  /** Whether the first row under the headings shows that they head one matrix's columns instead. */
  boolean isLabelledBy(Row row) {
    int column = headings.indexOf(row.cell(0));
    return column >= 0 && row.isWord(0) && isElement(column) && row.data() > 0;
  }

  int width() {
    return width;
  }

  char delimiter() {
    return delimiter;
  }

  void scale(double factor) {
    scale = factor;
  }

  /** A comment may hold the headings. One that looks like a row may be an id such as #12. */
  void addComment(String whole) {
    Row row = file.splitComment(whole);
    if (!started && !given.isEmpty() && columns == null) {
      head(row);
    } else if (id == 0 && whole.matches("[#%]\\S.*") && row.cells().size() == width) {
      if (row.data() >= 3) {
        throw file.error(
            row.line(), "this may be a row or a comment; quote its id, or put a space after the #");
      }
    }
  }

  void add(Row row) {
    if (row.cells().isEmpty()) {
      // With no id, this is how pandas saves a row of NaN.
      boolean hollow = columns != null && id < 0 && row.width() >= width;
      hollowLine = hollow && hollowLine == 0 ? row.line() : hollowLine;
      afterBlank = true;
      return;
    }
    if (!row.isNumber(row.cells().size() - 1) && row.data() < 3 && head(row)) {
      return;
    }
    if (started ? isNote(row) : !start(row)) {
      return;
    }
    afterBlank = false;
    if (hollowLine > 0) {
      throw file.error(hollowLine, "every cell of this row is empty");
    }
    file.checkWidth(row, width);
    if (anyFound && (row.isTotal(0) || (id > 0 && row.isTotal(id)))) {
      throw file.error(row.line(), "this row sums up the others; delete it, or give it another id");
    }
    int[][] at = Objects.requireNonNull(columns);
    double[][] values = new double[at.length][at.length];
    int[][] lines = new int[at.length][at.length];
    for (int i = 0; i < at.length; i++) {
      Arrays.fill(lines[i], row.line());
      for (int j = 0; j < at.length; j++) {
        values[i][j] = scale * file.number(row, at[i][j]);
      }
    }
    hadId = anyFound ? hadId : id >= 0;
    anyFound = true;
    String name = hadId ? (id < 0 ? "" : row.cell(id)) : null;
    found.accept(new Entry(Squares.symmetric(file, values, lines, ""), row.line(), name));
  }

  /** Whether this is text below the table, set apart by a blank line and not shaped as a row. */
  private boolean isNote(Row row) {
    return afterBlank
        && row.isText()
        && row.data() < 2
        && (row.width() != width || row.delimiter() != delimiter);
  }

  /** Settles the columns at the first row of numbers. Returns false for a line above it. */
  private boolean start(Row row) {
    if (columns == null) {
      if ((row.isText() && row.data() < 3) || isNumbered(row)) {
        return false;
      }
      try {
        useGiven(row);
      } catch (InputException e) {
        throw file.error(row.line(), String.valueOf(e.getMessage()));
      }
    } else if (isUnits(row)) {
      return false;
    } else if (row.cells().size() == width + 1 && isRowName(row)) {
      // R and pandas print no heading above the rows' names.
      List<String> shifted = new ArrayList<>(headings);
      shifted.add(0, "");
      setColumns(shifted, shift(columns));
    }
    started = true;
    return true;
  }

  private void useGiven(Row first) {
    List<String> names = new ArrayList<>(given);
    String packing = names.remove(names.size() - 1);
    if (names.isEmpty() && first.isWord(0)) {
      names.add("id");
    }
    int[][] packed = Headings.packed(packing, names.size(), first.cells().size() - names.size());
    if (packed != null) {
      while (names.size() < first.cells().size()) {
        names.add("_");
      }
      setColumns(names, packed);
      return;
    }
    Headings listed = new Headings(given);
    if (listed.tensors().size() != 1) {
      throw new InputException(
          "--columns must be upper, lower, voigt, full or a list such as id,xx,yy,zz,xy,xz,yz"
              + (listed.problem() == null ? "" : ": " + listed.problem()));
    }
    setColumns(given, listed.tensors().get(0));
  }

  private void setColumns(List<String> names, int[][] elements) {
    headings = names;
    columns = elements;
    width = names.size();
    // A first column that is no element and no coordinate serves if none is called an id.
    id = isElement(0) || names.get(0).matches("(?i)_|[xi]\\b.*") ? -1 : 0;
    for (int at = width - 1; at >= 0; at--) {
      if (!isElement(at) && Headings.isId(names.get(at))) {
        id = at;
      }
    }
  }

  private boolean isElement(int column) {
    return columns != null
        && Arrays.stream(columns).flatMapToInt(Arrays::stream).anyMatch(c -> c == column);
  }

  /** Whether a row is the headings 0, 1, 2 … that pandas gives to columns with no names. */
  private boolean isNumbered(Row row) {
    for (int at = row.start(); at < row.cells().size(); at++) {
      if (!row.cell(at).equals(Integer.toString(at - row.start()))) {
        return false;
      }
    }
    if (row.start() == 0) {
      throw file.error(
          row.line(),
          "0, 1, 2 … may be headings or a matrix; delete the row, or write its first cell as 0.0");
    }
    return true;
  }

  private boolean isUnits(Row row) {
    boolean unnamed = id >= 0 && row.cell(id).isEmpty();
    String unit = null;
    for (int at = 0; at < width; at++) {
      if (isElement(at)) {
        String cell = row.cell(at);
        if (!(UNIT.matcher(cell).matches() && !row.isMissing(at))
            && !(unnamed && cell.equals("-"))) {
          return false;
        }
        if (unit != null && !unit.equals(cell)) {
          throw file.error(row.line(), "the elements differ in unit: " + unit + " and " + cell);
        }
        unit = cell;
      }
    }
    return true;
  }

  private static boolean isRowName(Row row) {
    return row.isWord(0) || (row.delimiter() == ' ' && row.cell(0).matches("[01]"));
  }

  private static int[][] shift(int[][] columns) {
    return Arrays.stream(columns)
        .map(row -> Arrays.stream(row).map(column -> column + 1).toArray())
        .toArray(int[][]::new);
  }

  /** Where spaces part the cells, "Sxx (MPa)" is still one heading. */
  private static List<String> withUnitsJoined(Row row) {
    List<String> cells = new ArrayList<>();
    for (String cell : row.cells()) {
      if (row.delimiter() == ' ' && !cells.isEmpty() && cell.matches("[(\\[].*")) {
        cells.add(cells.remove(cells.size() - 1) + " " + cell);
      } else {
        cells.add(cell);
      }
    }
    return cells;
  }

  private static String lower(String text) {
    return text.toLowerCase(Locale.ROOT);
  }
}
