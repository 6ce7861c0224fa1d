package eigenlight.engine;

import static eigenlight.engine.Lanes.all;
import static eigenlight.engine.Tiles.ROW;
import static eigenlight.engine.Tiles.ROW_GROUP;
import static eigenlight.engine.Tiles.bounded;
import static eigenlight.engine.Tiles.load;
import static eigenlight.engine.Tiles.store;

import jdk.incubator.vector.FloatVector;

/**
 * A real matrix, laid out to multiply blocks of samples. Its entries come from an array, such as
 * the parameters, where entry (r, c) is at {@code start + r·rowStep + c·columnStep}.
 */
final class PackedMatrix {
  private final float[] entries;
  private final int start;
  private final int rows;
  private final int columns;
  private final int rowStep;
  private final int columnStep;
  // For each group of rows, its entries column by column.
  private final float[][] groups;

  /** The entries lie row after row. */
  PackedMatrix(float[] entries, int start, int rows, int columns) {
    this(entries, start, rows, columns, columns, 1);
  }

  private PackedMatrix(
      float[] entries, int start, int rows, int columns, int rowStep, int columnStep) {
    this.entries = entries;
    this.start = start;
    this.rows = rows;
    this.columns = columns;
    this.rowStep = rowStep;
    this.columnStep = columnStep;
    groups = new float[Lanes.roundUp(rows, ROW_GROUP) / ROW_GROUP][columns * ROW_GROUP];
  }

  /** The transpose of the columns from {@code first} on. */
  PackedMatrix transposedFrom(int first) {
    return new PackedMatrix(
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

  /** Takes in the array's entries as they are now. */
  void update() {
    for (int row = 0; row < rows; row++) {
      float[] group = groups[row / ROW_GROUP];
      int from = start + row * rowStep;
      for (int to = row % ROW_GROUP; to < group.length; to += ROW_GROUP) {
        group[to] = entries[from];
        from += columnStep;
      }
    }
  }

  // A group of four rows at a time, with its eight vectors of sums in registers.
  void multiply(float[] from, float[] to) {
    for (int group = 0; group < groups.length; group++) {
      float[] m = groups[group];
      FloatVector a0 = all(0);
      FloatVector a1 = a0;
      FloatVector b0 = a0;
      FloatVector b1 = a0;
      FloatVector c0 = a0;
      FloatVector c1 = a0;
      FloatVector d0 = a0;
      FloatVector d1 = a0;
      for (int column = 0; column < m.length / ROW_GROUP; column++) {
        // Masked offsets keep C2 from unrolling this loop, which would spill the sums on AVX2.
        int input = bounded(column * ROW);
        int entry = bounded(column * ROW_GROUP);
        FloatVector x0 = load(from, input);
        FloatVector x1 = load(from, input + Lanes.COUNT);
        FloatVector weight = all(m[entry]);
        a0 = x0.fma(weight, a0);
        a1 = x1.fma(weight, a1);
        weight = all(m[entry + 1]);
        b0 = x0.fma(weight, b0);
        b1 = x1.fma(weight, b1);
        weight = all(m[entry + 2]);
        c0 = x0.fma(weight, c0);
        c1 = x1.fma(weight, c1);
        weight = all(m[entry + 3]);
        d0 = x0.fma(weight, d0);
        d1 = x1.fma(weight, d1);
      }
      int at = bounded(group * ROW_GROUP * ROW);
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
}
