package eigenlight.data.files;

import eigenlight.data.SymmetricMatrix;
import eigenlight.io.InputException;
import eigenlight.io.NumberRows;
import eigenlight.io.NumberRows.Row;
import eigenlight.io.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntBinaryOperator;
import java.util.function.IntToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** The rows of one matrix in a file, with any titles and labels, until they become the matrix. */
final class Grid {
  static final int MAX_ORDER = 16;

  // Of the largest element: passes single precision, and a last digit at six figures.
  private static final double ROUNDING = 1e-5;
  private static final int MAX_TITLE_ROWS = 8;

  private final NumberRows file;
  private final List<Row> rows = new ArrayList<>();
  private boolean titled;
  private int line;

  Grid(NumberRows file) {
    this.file = file;
  }

  void add(Row row) {
    rows.add(row);
    if (rows.size() > MAX_ORDER + MAX_TITLE_ROWS || row.cells().size() > 4 * MAX_ORDER) {
      throw file.error(
          rows.get(0).line(),
          "this matrix is larger than order "
              + MAX_ORDER
              + ", or blank lines between matrices are missing");
    }
  }

  boolean isEmpty() {
    return rows.isEmpty();
  }

  /** Whether a matrix has begun and has fewer rows than columns, allowing for labels. */
  boolean isShort() {
    return !rows.isEmpty() && rows.size() < width(rows.get(rows.size() - 1)) - (titled ? 1 : 0);
  }

  /** Whether the rows so far are too few and each stood alone, as in a double-spaced file. */
  boolean isDoubleSpaced() {
    for (int i = 1; i < rows.size(); i++) {
      if (rows.get(i).line() <= rows.get(i - 1).line() + 1) {
        return false;
      }
    }
    return isShort();
  }

  /** Forgets the rows so far if each began with a word and none could be a matrix's. */
  void dropTitles() {
    for (Row row : rows) {
      if (row.numbers().get(0) != null || (width(row) > 1 && flaw(row) == null)) {
        return;
      }
    }
    rows.clear();
  }

  /** Notes a header of words, after which a column of counting numbers may label the rows. */
  void sawHeader() {
    titled = true;
  }

  /** The first line of the last matrix that was taken. */
  int line() {
    return line;
  }

  /** Makes the matrix and starts afresh. */
  SymmetricMatrix take() {
    Row last = rows.get(rows.size() - 1);
    int first = 0;
    while (first < rows.size() - 1 && isTitle(rows.get(first), width(last))) {
      first++;
    }
    // A row that looked like a title was a faulty row of numbers, if the matrix is short of one.
    List<Row> body =
        rows.subList(rows.size() - first < Math.max(2, width(last)) ? 0 : first, rows.size());
    for (Row row : body) {
      String flaw = flaw(row);
      if (flaw != null) {
        throw file.error(row.line(), flaw);
      }
    }
    SymmetricMatrix matrix = square(body);
    rows.clear();
    titled = false;
    return matrix;
  }

  private SymmetricMatrix square(List<Row> all) {
    // Data frames number their columns in a first row, and their rows in a first column.
    Row top = all.get(0);
    int width = width(all.get(all.size() - 1));
    boolean header =
        all.size() > 2
            && (width(top) == width - 1 || (width(top) == width && all.size() == width + 1))
            && (start(top) > 0 || value(top, 0) == 0)
            && counts(width(top), i -> value(top, start(top) + i));
    List<Row> body = header ? all.subList(1, all.size()) : all;
    int order = body.size();
    boolean index =
        order > 1
            && width == order + 1
            && counts(order, i -> value(body.get(i), start(body.get(i))));
    line = body.get(0).line();
    for (Row row : body) {
      // What looked like a label is a faulty number if the other rows have none.
      if (start(row) > 0 && body.stream().anyMatch(other -> start(other) == 0)) {
        throw file.error(row.line(), notANumber(row, 0));
      }
    }
    for (Row row : body) {
      if (width(row) != width(body.get(0))) {
        throw file.error(
            row.line(),
            Text.format(
                "ragged matrix: this row has %d numbers, and line %d has %d",
                width(row), line, width(body.get(0))));
      }
    }
    int skip = index && (header || titled) ? 1 : 0;
    if (width - skip != order) {
      throw file.error(
          line,
          Text.format(
              "not square: %d rows of %d numbers (a blank line parts matrices)", order, width));
    }
    return symmetric(
        file,
        order,
        (i, j) -> value(body.get(i), start(body.get(i)) + skip + j),
        (i, j) -> body.get(i).line());
  }

  /** Checks a full square of values, whose lines are known, and averages away rounding. */
  static SymmetricMatrix symmetric(
      NumberRows file, int order, SymmetricMatrix.Elements values, IntBinaryOperator lines) {
    if (order > MAX_ORDER) {
      throw file.error(lines.applyAsInt(0, 0), "the largest order is " + MAX_ORDER);
    }
    double largest = 0;
    for (int i = 0; i < order * order; i++) {
      double value = values.at(i / order, i % order);
      if (!Double.isFinite(value)) {
        throw file.error(lines.applyAsInt(i / order, i % order), value + " is not finite");
      }
      largest = Math.max(largest, Math.abs(value));
    }
    for (int i = 0; i < order; i++) {
      for (int j = 0; j < i; j++) {
        if (Math.abs(values.at(i, j) - values.at(j, i)) > ROUNDING * largest) {
          throw asymmetric(
              file, Math.max(lines.applyAsInt(i, j), lines.applyAsInt(j, i)), values, i, j);
        }
      }
    }
    return SymmetricMatrix.of(
        order, (i, j) -> values.at(i, j) + (values.at(j, i) - values.at(i, j)) / 2);
  }

  private static InputException asymmetric(
      NumberRows file, int line, SymmetricMatrix.Elements values, int i, int j) {
    return file.error(
        line,
        Text.format(
            "not symmetric: row %d, column %d is %s, but row %d, column %d is %s",
            i + 1, j + 1, values.at(i, j), j + 1, i + 1, values.at(j, i)));
  }

  // Such as "Matrix 1" or "Exported on 3 May", which hold a number but are no row.
  private static boolean isTitle(Row row, int width) {
    return flaw(row) != null
        || (start(row) > 0 && !row.cells().get(0).isEmpty() && width(row) < width);
  }

  // The first cell after any empty ones and one label.
  private static int start(Row row) {
    int at = 0;
    while (at < row.cells().size() - 1 && row.cells().get(at).isEmpty()) {
      at++;
    }
    return row.numbers().get(at) == null ? at + 1 : at;
  }

  private static int width(Row row) {
    return row.cells().size() - start(row);
  }

  private static @Nullable String flaw(Row row) {
    for (int at = start(row); at < row.cells().size(); at++) {
      if (row.numbers().get(at) == null) {
        return notANumber(row, at);
      }
    }
    return null;
  }

  static String notANumber(Row row, int at) {
    String cell = row.cells().get(at);
    return cell.isEmpty() ? "cell " + (at + 1) + " is empty" : "'" + cell + "' is not a number";
  }

  private static double value(Row row, int cell) {
    Double value = row.numbers().get(cell);
    return value == null ? Double.NaN : value;
  }

  // Whether values run 0, 1, 2 … or 1, 2, 3 ….
  private static boolean counts(int size, IntToDoubleFunction values) {
    double first = size == 0 ? -1 : values.applyAsDouble(0);
    for (int i = 0; i < size; i++) {
      if (values.applyAsDouble(i) != first + i) {
        return false;
      }
    }
    return size > 1 && (first == 0 || first == 1);
  }
}
