package eigenlight.engine;

import static eigenlight.engine.Lanes.all;
import static eigenlight.engine.Tiles.ROW;
import static eigenlight.engine.Tiles.ROW_GROUP;
import static eigenlight.engine.Tiles.bounded;
import static eigenlight.engine.Tiles.load;
import static eigenlight.engine.Tiles.store;

import jdk.incubator.vector.FloatVector;

/** A real matrix, laid out to multiply blocks of samples. */
final class PackedMatrix {
  // For each group of rows, its entries column by column.
  private final float[][] groups;

  PackedMatrix(int rows, int columns) {
    groups = new float[Lanes.roundUp(rows, ROW_GROUP) / ROW_GROUP][columns * ROW_GROUP];
  }

  void set(int row, int column, float entry) {
    groups[row / ROW_GROUP][column * ROW_GROUP + row % ROW_GROUP] = entry;
  }

  /** Sets the first entries of a row, from values that lie {@code stride} apart. */
  void setRow(int row, float[] values, int from, int stride, int count) {
    float[] group = groups[row / ROW_GROUP];
    int at = row % ROW_GROUP;
    for (int column = 0; column < count; column++) {
      group[at + column * ROW_GROUP] = values[from + column * stride];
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
        FloatVector x0 = load(from, column * ROW);
        FloatVector x1 = load(from, column * ROW + Lanes.COUNT);
        FloatVector weight = all(m[column * ROW_GROUP]);
        a0 = x0.fma(weight, a0);
        a1 = x1.fma(weight, a1);
        weight = all(m[column * ROW_GROUP + 1]);
        b0 = x0.fma(weight, b0);
        b1 = x1.fma(weight, b1);
        weight = all(m[column * ROW_GROUP + 2]);
        c0 = x0.fma(weight, c0);
        c1 = x1.fma(weight, c1);
        weight = all(m[column * ROW_GROUP + 3]);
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
