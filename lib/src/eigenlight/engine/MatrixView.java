package eigenlight.engine;

import static eigenlight.engine.Lanes.all;
import static eigenlight.engine.Tiles.ROW;
import static eigenlight.engine.Tiles.ROW_GROUP;
import static eigenlight.engine.Tiles.bounded;
import static eigenlight.engine.Tiles.load;
import static eigenlight.engine.Tiles.store;

import jdk.incubator.vector.FloatVector;

/**
 * A real matrix where it lies in an array, such as among the parameters, which multiplies blocks of
 * samples. Entry (r, c) is at {@code start + r·rowStep + c·columnStep}, so a transpose costs no
 * copy.
 */
final class MatrixView {
  private final float[] entries;
  private final int start;
  private final int rows;
  private final int columns;
  private final int rowStep;
  private final int columnStep;

  /** The entries lie row after row. */
  MatrixView(float[] entries, int start, int rows, int columns) {
    this(entries, start, rows, columns, columns, 1);
  }

  private MatrixView(
      float[] entries, int start, int rows, int columns, int rowStep, int columnStep) {
    this.entries = entries;
    this.start = start;
    this.rows = rows;
    this.columns = columns;
    this.rowStep = rowStep;
    this.columnStep = columnStep;
  }

  /** The transpose of the columns from {@code first} on. */
  MatrixView transposedFrom(int first) {
    return new MatrixView(
        entries, start + first * columnStep, columns - first, rows, columnStep, rowStep);
  }

  /** Writes it into a tile, with a sample for each column. */
  void copyTo(float[][] tile) {
    for (int row = 0; row < rows; row++) {
      for (int column = 0; column < columns; column++) {
        Tiles.set(tile, row, column, entries[start + row * rowStep + column * columnStep]);
      }
    }
  }

  void multiply(float[] from, float[] to) {
    for (int row = 0; row < rows; row += ROW_GROUP) {
      multiplyGroup(row, from, to);
    }
  }

  // Four rows, with their eight vectors of sums in registers. Padding repeats the last row.
  private void multiplyGroup(int row, float[] from, float[] to) {
    float[] m = entries;
    int a = start + row * rowStep;
    int b = start + Math.min(row + 1, rows - 1) * rowStep;
    int c = start + Math.min(row + 2, rows - 1) * rowStep;
    int d = start + Math.min(row + 3, rows - 1) * rowStep;
    FloatVector a0 = all(0);
    FloatVector a1 = a0;
    FloatVector b0 = a0;
    FloatVector b1 = a0;
    FloatVector c0 = a0;
    FloatVector c1 = a0;
    FloatVector d0 = a0;
    FloatVector d1 = a0;
    for (int column = 0, along = 0; column < columns; column++, along += columnStep) {
      FloatVector x0 = load(from, column * ROW);
      FloatVector x1 = load(from, column * ROW + Lanes.COUNT);
      FloatVector weight = all(m[a + along]);
      a0 = x0.fma(weight, a0);
      a1 = x1.fma(weight, a1);
      weight = all(m[b + along]);
      b0 = x0.fma(weight, b0);
      b1 = x1.fma(weight, b1);
      weight = all(m[c + along]);
      c0 = x0.fma(weight, c0);
      c1 = x1.fma(weight, c1);
      weight = all(m[d + along]);
      d0 = x0.fma(weight, d0);
      d1 = x1.fma(weight, d1);
    }
    int at = bounded(row * ROW);
    store(to, at, a0);
    store(to, at + Lanes.COUNT, a1);
    store(to, at + 2 * Lanes.COUNT, b0);
    store(to, at + 3 * Lanes.COUNT, b1);
    store(to, at + 4 * Lanes.COUNT, c0);
    store(to, at + 5 * Lanes.COUNT, c1);
    store(to, at + 6 * Lanes.COUNT, d0);
    store(to, at + 7 * Lanes.COUNT, d1);
  }
}
