package eigenlight.engine;

import static eigenlight.engine.Lanes.all;
import static eigenlight.engine.Tiles.ROW;
import static eigenlight.engine.Tiles.at;
import static eigenlight.engine.Tiles.bounded;
import static eigenlight.engine.Tiles.load;
import static eigenlight.engine.Tiles.store;

import java.util.Arrays;
import jdk.incubator.vector.FloatVector;

/** A trained map in the electronics: from inputs to phases, or from detectors to outputs. */
final class AffineStage implements Stage {
  // The rows whose running sums the gradient's kernel keeps in registers.
  private static final int ROWS = 8;

  private final Workspace work;
  private final int rows;
  private final int columns;
  private final int weights;
  private final int bias;
  private final PackedMatrix matrix;
  private final PackedMatrix transpose;
  private final float[][] out;
  private final float[][] result;
  // For each vector's worth of columns: a block's inputs sample by sample, and the sums row by row.
  private final float[][] bySample;
  private final float[][] sums;
  private float[][] in = {};

  /**
   * {@code weights} and {@code bias} are where those start among the parameters, and a bias of −1
   * is none. The backward pass leaves out the first {@code given} columns, which need no gradient.
   */
  AffineStage(
      Workspace work, int columns, int given, int weights, int bias, int rows, float[][] out) {
    this.work = work;
    this.rows = rows;
    this.columns = columns;
    this.weights = weights;
    this.bias = bias;
    this.out = out;
    matrix = new PackedMatrix(work.values, weights, rows, columns);
    transpose = matrix.transposedFrom(given);
    result = work.tile(columns - given);
    int terms = columns + (bias < 0 ? 0 : 1);
    bySample = new float[Lanes.roundUp(terms, Lanes.COUNT) / Lanes.COUNT][];
    sums = new float[bySample.length][];
    for (int part = 0; part < sums.length; part++) {
      bySample[part] = Tiles.block(ROW * Lanes.COUNT);
      sums[part] = Tiles.block(Lanes.roundUp(rows, ROWS) * Lanes.COUNT);
    }
    // The bias is the weight of one more input, which is always 1.
    for (int sample = 0; bias >= 0 && sample < ROW; sample++) {
      Tiles.put(bySample[sums.length - 1], sample * Lanes.COUNT + columns % Lanes.COUNT, 1);
    }
  }

  @Override
  public void prepare() {
    matrix.update();
    transpose.update();
  }

  @Override
  public float[][] forward(float[][] tile, int blocks) {
    in = tile;
    for (int b = 0; b < blocks; b++) {
      matrix.multiply(tile[b], out[b]);
      if (bias >= 0) {
        addBias(out[b]);
      }
    }
    return out;
  }

  @Override
  public float[][] backward(float[][] gradient, int blocks) {
    for (int b = 0; b < blocks; b++) {
      transposeInputs(in[b]);
      for (int part = 0; part < sums.length; part++) {
        for (int row = 0; row < rows; row += ROWS) {
          accumulate(gradient[b], row, bySample[part], sums[part]);
        }
      }
      transpose.multiply(gradient[b], result[b]);
    }
    return result;
  }

  @Override
  public void collect() {
    for (int part = 0; part < sums.length; part++) {
      int first = part * Lanes.COUNT;
      int count = Math.min(Lanes.COUNT, columns - first);
      for (int row = 0; row < rows; row++) {
        Tiles.read(
            sums[part], row * Lanes.COUNT, work.gradient, weights + row * columns + first, count);
        if (bias >= 0 && count < Lanes.COUNT) {
          work.gradient[bias + row] = at(sums[part], row * Lanes.COUNT + count);
        }
      }
      Arrays.fill(sums[part], 0);
    }
  }

  private void addBias(float[] block) {
    for (int row = 0; row < rows; row++) {
      FloatVector added = all(work.values[bias + row]);
      store(block, row * ROW, load(block, row * ROW).add(added));
      store(block, row * ROW + Lanes.COUNT, load(block, row * ROW + Lanes.COUNT).add(added));
    }
  }

  private void transposeInputs(float[] block) {
    for (int column = 0; column < columns; column++) {
      float[] to = bySample[column / Lanes.COUNT];
      int lane = column % Lanes.COUNT;
      for (int sample = 0; sample < ROW; sample++) {
        Tiles.put(to, sample * Lanes.COUNT + lane, at(block, column * ROW + sample));
      }
    }
  }

  // The lanes run over columns here, so no sum across lanes is ever needed.
  private static void accumulate(float[] gradient, int row, float[] inputs, float[] sums) {
    int to = bounded(row * Lanes.COUNT);

    FloatVector a = load(sums, to);
    FloatVector b = load(sums, to + Lanes.COUNT);
    FloatVector c = load(sums, to + 2 * Lanes.COUNT);
    FloatVector d = load(sums, to + 3 * Lanes.COUNT);
    FloatVector e = load(sums, to + 4 * Lanes.COUNT);
    FloatVector f = load(sums, to + 5 * Lanes.COUNT);
    FloatVector g = load(sums, to + 6 * Lanes.COUNT);
    FloatVector h = load(sums, to + 7 * Lanes.COUNT);
    for (int sample = 0; sample < ROW; sample++) {
      // Masked offsets keep C2 from unrolling this loop, as in PackedMatrix.
      int from = bounded(row * ROW + sample);
      FloatVector x = load(inputs, bounded(sample * Lanes.COUNT));
      a = x.fma(all(at(gradient, from)), a);
      b = x.fma(all(at(gradient, from + ROW)), b);
      c = x.fma(all(at(gradient, from + 2 * ROW)), c);
      d = x.fma(all(at(gradient, from + 3 * ROW)), d);
      e = x.fma(all(at(gradient, from + 4 * ROW)), e);
      f = x.fma(all(at(gradient, from + 5 * ROW)), f);
      g = x.fma(all(at(gradient, from + 6 * ROW)), g);
      h = x.fma(all(at(gradient, from + 7 * ROW)), h);
    }
    store(sums, to, a);
    store(sums, to + Lanes.COUNT, b);
    store(sums, to + 2 * Lanes.COUNT, c);
    store(sums, to + 3 * Lanes.COUNT, d);
    store(sums, to + 4 * Lanes.COUNT, e);
    store(sums, to + 5 * Lanes.COUNT, f);
    store(sums, to + 6 * Lanes.COUNT, g);
    store(sums, to + 7 * Lanes.COUNT, h);
  }
}
