package eigenlight.engine;

import static eigenlight.engine.Tiles.ROW;
import static eigenlight.engine.Tiles.ROW_GROUP;
import static eigenlight.engine.Tiles.bounded;
import static eigenlight.engine.Tiles.load;
import static eigenlight.engine.Tiles.store;

import java.util.Arrays;
import jdk.incubator.vector.FloatVector;

/**
 * A run of linear stages, collapsed to one real matrix for the step.
 *
 * <p>The matrix is what the run makes of the identity, and the matrix's gradient goes back through
 * the run in the same way. So the run sees a few columns once a step, in place of every sample.
 */
final class DenseStage implements Stage {
  // The vectors of running sums for two rows by a group of columns.
  private static final int PATCH = 2 * ROW_GROUP * Lanes.COUNT;

  private final Workspace work;
  private final Stage run;
  private final int inRows;
  private final int outRows;
  private final boolean first;
  private final float[][] identity;
  private final float[][] out;
  private final float[] sums;

  private final float[] entries;
  private final PackedMatrix matrix;
  private final PackedMatrix transpose;
  private final int patchesPerRow;
  private float[][] in = {};

  /** If the stage is {@code first}, nothing needs the gradient at its input. */
  DenseStage(Workspace work, Stage run, int inRows, int outRows, boolean first) {
    this.work = work;
    this.run = run;
    this.inRows = inRows;
    this.outRows = outRows;
    this.first = first;
    identity = work.tile(inRows);
    for (int row = 0; row < inRows; row++) {
      Tiles.set(identity, row, row, 1);
    }
    out = work.tile(outRows);
    entries = new float[outRows * inRows];
    matrix = new PackedMatrix(entries, 0, outRows, inRows);
    transpose = matrix.transposedFrom(0);
    patchesPerRow = Lanes.roundUp(inRows, ROW_GROUP) / ROW_GROUP;
    sums = Tiles.block(outRows / 2 * patchesPerRow * PATCH);
  }

  @Override
  public void prepare() {
    run.prepare();
    float[][] columns = run.forward(identity, Tiles.blocks(inRows));
    for (int row = 0; row < outRows; row++) {
      for (int column = 0; column < inRows; column++) {
        entries[row * inRows + column] = Tiles.get(columns, row, column);
      }
    }
    matrix.update();
    transpose.update();
  }

  @Override
  public float[][] forward(float[][] tile, int blocks) {
    in = tile;
    for (int b = 0; b < blocks; b++) {
      matrix.multiply(tile[b], out[b]);
    }
    return out;
  }

  @Override
  public float[][] backward(float[][] gradient, int blocks) {
    int at = 0;
    for (int row = 0; row < outRows; row += 2) {
      for (int column = 0; column < inRows; column += ROW_GROUP, at += PATCH) {
        correlate(gradient, row * ROW, in, column * ROW, blocks, sums, at);
      }
    }
    float[][] result = work.spare(gradient);
    for (int b = 0; !first && b < blocks; b++) {
      transpose.multiply(gradient[b], result[b]);
    }
    return result;
  }

  @Override
  public void collect() {
    float[][] gradient = work.spare(out);
    for (int b = 0; b < Tiles.blocks(inRows); b++) {
      Arrays.fill(gradient[b], 0);
    }
    for (int row = 0; row < outRows; row++) {
      for (int column = 0; column < inRows; column++) {
        int at = row / 2 * patchesPerRow * PATCH + (2 * column + row % 2) * Lanes.COUNT;
        Tiles.set(gradient, row, column, Tiles.sum(sums, at));
      }
    }
    Arrays.fill(sums, 0);
    run.backward(gradient, Tiles.blocks(inRows));
    run.collect();
  }

  // Two rows by four columns of the matrix's gradient, summed over samples lane by lane.
  private static void correlate(
      float[][] gradient, int row, float[][] in, int column, int blocks, float[] sums, int patch) {
    int at = bounded(patch);
    FloatVector a0 = load(sums, at);
    FloatVector a1 = load(sums, at + Lanes.COUNT);
    FloatVector b0 = load(sums, at + 2 * Lanes.COUNT);
    FloatVector b1 = load(sums, at + 3 * Lanes.COUNT);
    FloatVector c0 = load(sums, at + 4 * Lanes.COUNT);
    FloatVector c1 = load(sums, at + 5 * Lanes.COUNT);
    FloatVector d0 = load(sums, at + 6 * Lanes.COUNT);
    FloatVector d1 = load(sums, at + 7 * Lanes.COUNT);
    int r = bounded(row);
    int c = bounded(column);
    for (int b = 0; b < blocks; b++) {
      float[] g = gradient[b];
      float[] x = in[b];
      for (int v = 0; v < ROW; v += Lanes.COUNT) {
        FloatVector g0 = load(g, r + v);
        FloatVector g1 = load(g, r + ROW + v);
        FloatVector value = load(x, c + v);
        a0 = g0.fma(value, a0);
        a1 = g1.fma(value, a1);
        value = load(x, c + ROW + v);
        b0 = g0.fma(value, b0);
        b1 = g1.fma(value, b1);
        value = load(x, c + 2 * ROW + v);
        c0 = g0.fma(value, c0);
        c1 = g1.fma(value, c1);
        value = load(x, c + 3 * ROW + v);
        d0 = g0.fma(value, d0);
        d1 = g1.fma(value, d1);
      }
    }
    store(sums, at, a0);
    store(sums, at + Lanes.COUNT, a1);
    store(sums, at + 2 * Lanes.COUNT, b0);
    store(sums, at + 3 * Lanes.COUNT, b1);
    store(sums, at + 4 * Lanes.COUNT, c0);
    store(sums, at + 5 * Lanes.COUNT, c1);
    store(sums, at + 6 * Lanes.COUNT, d0);
    store(sums, at + 7 * Lanes.COUNT, d1);
  }
}
