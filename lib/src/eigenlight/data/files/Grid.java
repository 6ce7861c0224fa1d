package eigenlight.data.files;

import eigenlight.io.HeadedTable;
import eigenlight.io.InputException;
import eigenlight.io.NumberRows.Row;
import eigenlight.io.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of one matrix, with any headings and labels: a full square or either triangle. */
final class Grid {
  /** Which elements the rows hold. */
  private enum Shape {
    SQUARE,
    LOWER,
    UPPER,
    /** The upper triangle, with each row moved to the left margin. */
    PACKED;

    boolean holds(int row, int cell, int order) {
      return switch (this) {
        case SQUARE -> cell < order;
        case LOWER -> cell <= row;
        case UPPER -> cell >= row && cell < order;
        case PACKED -> cell < order - row;
      };
    }
  }

  private final List<Row> rows;
  private final int order;
  private final boolean typed;
  // The headings, less a corner, and the cell at which each row's numbers begin.
  private List<String> headings = List.of();
  private int margin;
  private boolean labelled;
  private int width;
  // The shape that fits the rows best, and where it does not.
  private Shape shape = Shape.SQUARE;
  private List<int[]> faults;

  /**
   * @param header the row of words above, if there is one
   * @param typed whether the rows are from a literal, which has neither headings nor empty cells
   */
  Grid(@Nullable Row header, List<Row> all, boolean typed) {
    this.typed = typed;
    margin = Integer.MAX_VALUE;
    for (Row row : all) {
      margin = Math.min(margin, row.start());
    }
    boolean numbered = !typed && isNumberedHeader(all);
    rows = numbered ? all.subList(1, all.size()) : all;
    order = rows.size();
    Row top = numbered ? all.get(0) : header;
    for (Row row : rows) {
      width = Math.max(width, row.size() - margin);
    }
    labelled = !typed && (rows.get(0).isWord(margin) || (top != null && isIndexed(top)));
    if (labelled) {
      margin++;
      width--;
    }
    if (top != null) {
      headings = top.cells().subList(top.start(), top.size());
      boolean corner = labelled && top.start() < margin && top.delimiter() != ' ';
      if (labelled
          && headings.size() == width + 1
          && (corner || HeadedTable.isId(headings.get(0)))) {
        headings = headings.subList(1, headings.size());
      }
    }
    faults = faults(shape);
    for (Shape other : Shape.values()) {
      // At order 2 a row that lost a number would pass for these.
      boolean doubtful = order < 3 && (typed || other == Shape.PACKED);
      if (!faults.isEmpty() && !doubtful && faults(other).size() < faults.size()) {
        shape = other;
        faults = faults(other);
      }
    }
  }

  /** Whether more rows must follow. */
  boolean isShort() {
    return order < Math.max(2, isTriangle() ? Math.max(width, headings.size()) : width);
  }

  boolean isTriangle() {
    return shape != Shape.SQUARE;
  }

  /** Whether nothing but the rows themselves says how many there should be. */
  boolean isOpenEnded() {
    return isTriangle() && headings.isEmpty();
  }

  boolean isLabelled() {
    return labelled;
  }

  /** The matrix, or an error that names the first cell that keeps these rows from being one. */
  Square square(double scale, int maxOrder) {
    checkCells(maxOrder);
    int[] columns = columns();
    Square square = new Square(order, rows.get(0), null);
    for (int i = 0; i < order; i++) {
      for (int cell = 0; cell < order; cell++) {
        if (shape.holds(i, cell, order)) {
          int j = shape == Shape.PACKED ? i + cell : columns[cell];
          square.read(i, j, rows.get(i), margin + cell, scale);
        }
      }
    }
    return square;
  }

  private void checkCells(int maxOrder) {
    Row first = rows.get(0);
    boolean even = true;
    for (Row row : rows) {
      // What looked like a label is a faulty number if another row has none.
      if (labelled && first.isWord(margin - 1) && !row.isWord(margin - 1)) {
        boolean odd = rows.stream().filter(other -> other.isWord(margin - 1)).count() > 1;
        throw odd ? row.error("this row has no label") : flaw(first, margin - 1);
      }
      for (int at = margin; at < row.size(); at++) {
        if (row.flaw(at) != null && !row.cell(at).isEmpty() && !(isTriangle() && isGap(row, at))) {
          throw flaw(row, at);
        }
      }
      even &= row.size() == first.size();
    }
    if (order > maxOrder && width == order) {
      throw first.error("the largest order is " + maxOrder);
    }
    if ((even && width != order) || (order == 1 && !typed)) {
      String size = Text.format("%d rows of %d numbers", order, width);
      throw first.error(
          order == width
              ? "a lone number is no matrix"
              : "not square: " + size + " (a blank line parts matrices)" + Square.ROWS_HINT);
    }
    if (!faults.isEmpty()) {
      int[] fault = faults.get(0);
      Row row = rows.get(fault[0]);
      int at = margin + fault[1];
      if (shape.holds(fault[0], fault[1], order) && at < row.width()) {
        throw flaw(row, at);
      }
      throw row.error(
          Text.format(
              "ragged matrix: this row has %d numbers, which fits no square or triangle of %d rows",
              Math.max(0, row.size() - margin), order));
    }
    // A 2×2 that lost its first number looks like a triangle that starts with two equal ones.
    if (shape == Shape.LOWER
        && order == 2
        && first.width() == margin + 1
        && first.cell(margin).equals(rows.get(1).cell(margin))) {
      throw first.error("this row may have lost a number; write the matrix in full");
    }
    boolean miscounted = !headings.isEmpty() && headings.size() != order;
    if (isTriangle() && (miscounted || (margin > 0 && !labelled && headings.isEmpty()))) {
      String sign = miscounted ? headings.size() + " headings" : "an empty first column";
      throw first.error(
          "this triangle lacks a row or its diagonal: it has " + order + " rows and " + sign);
    }
  }

  /** The row and cell of each number that a shape lacks, and of each that it has no place for. */
  private List<int[]> faults(Shape trial) {
    List<int[]> faults = new ArrayList<>();
    for (int i = 0; i < order; i++) {
      for (int cell = 0; cell < Math.max(order, width); cell++) {
        if (trial.holds(i, cell, order) == isGap(rows.get(i), margin + cell)) {
          faults.add(new int[] {i, cell});
        }
      }
    }
    return faults;
  }

  // One NA in a 2×2 is more likely a lost value than the empty half of a triangle.
  private boolean isGap(Row row, int at) {
    return (!row.isNumber(at) && row.cell(at).isEmpty()) || (order > 2 && row.isMissing(at));
  }

  /** Where each column belongs, which differs if the labels are the headings in another order. */
  private int[] columns() {
    int[] columns = new int[order];
    Arrays.setAll(columns, j -> j);
    if (!labelled || headings.size() != order) {
      return columns;
    }
    List<String> labels = rows.stream().map(row -> row.cell(margin - 1)).toList();
    boolean shuffled = labels.containsAll(headings) && headings.containsAll(labels);
    boolean distinct = labels.stream().distinct().count() == order;
    for (int j = 0; j < order; j++) {
      int row = labels.indexOf(headings.get(j));
      if (row >= 0 && !labels.get(j).equals(headings.get(j))) {
        if (!shuffled || !distinct || isTriangle()) {
          throw rows.get(row)
              .error("the labels and headings differ in order, as in a triangle with no diagonal");
        }
        columns[j] = row;
      }
    }
    return columns;
  }

  /** Whether the first row's numbers only name the columns, as a data frame's do. */
  private boolean isNumberedHeader(List<Row> all) {
    Row top = all.get(0);
    Row last = all.get(all.size() - 1);
    int from =
        top.start() + (top.isWord(top.start()) && HeadedTable.isId(top.cell(top.start())) ? 1 : 0);
    int count = top.size() - from;
    int base = is(top, from, 0) ? 0 : 1;
    if (count < 2 || all.size() < 2) {
      return false;
    }
    for (int j = 0; j < count; j++) {
      if (!is(top, from + j, base + j)) {
        boolean repeated = from == margin + 1 && repeats(top, all.subList(1, all.size()));
        if (repeated && top.start() == from) {
          String advice = "fill it, with the word 'label' if this row holds headings";
          throw top.error("cell " + from + " is empty; " + advice);
        }
        return repeated;
      }
    }
    boolean corner = from > margin || last.size() == margin + count + 1;
    if (corner && (last.isWord(margin) || counts(all.subList(1, all.size()), base))) {
      if (base == 1 && count == 2 && !last.isWord(margin)) {
        throw top.error(
            "the first cell is empty, or else 1 and 2 are headings; fill it, or name the columns");
      }
      return true;
    }
    return !corner && base == 0 && all.size() == count + 1;
  }

  /** Whether the first column only numbers the rows, under a heading that leaves room for it. */
  private boolean isIndexed(Row header) {
    boolean room =
        header.start() > margin
            || HeadedTable.isId(header.cell(margin))
            || (header.size() - margin == width - 1 && width != order);
    return room && (counts(rows, 0) || counts(rows, 1) || repeats(header, rows));
  }

  /** Whether the first column repeats the first row, as labels such as wavelengths do. */
  private boolean repeats(Row top, List<Row> below) {
    List<String> column = below.stream().map(row -> row.cell(margin)).toList();
    return top.size() > margin && column.equals(top.cells().subList(margin + 1, top.size()));
  }

  private boolean counts(List<Row> column, int base) {
    for (int i = 0; i < column.size(); i++) {
      if (!is(column.get(i), margin, base + i)) {
        return false;
      }
    }
    return true;
  }

  private static boolean is(Row row, int at, int count) {
    return row.cell(at).equals(Integer.toString(count));
  }

  private InputException flaw(Row row, int at) {
    return row.error(String.valueOf(row.flaw(at)));
  }
}
