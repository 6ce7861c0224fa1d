package eigenlight.optics;

import static eigenlight.optics.Lanes.all;
import static eigenlight.optics.Lanes.load;
import static eigenlight.optics.Workspace.ROW_BLOCK;

import java.util.Arrays;
import jdk.incubator.vector.FloatVector;

/**
 * A run of linear stages, collapsed to one real matrix for the step.
 *
 * <p>The matrix is what the run makes of the identity, and the matrix's gradient goes back through
 * the run in the same way. So the run sees a few columns once a step, in place of every sample.
 */
final class DenseStage implements Stage {
  private final Workspace work;
  private final Stage run;
  private final int inRows;
  private final int outRows;
  private final boolean first;
  private final float[] identity;
  private final float[] out;
  private final float[] sums;
  private float[] matrix = {};
  private float[] in = {};

  /** If the stage is {@code first}, nothing needs the gradient at its input. */
  DenseStage(Workspace work, Stage run, int inRows, int outRows, boolean first) {
    this.work = work;
    this.run = run;
    this.inRows = inRows;
    this.outRows = outRows;
    this.first = first;
    identity = work.tile(inRows);
    for (int row = 0; row < inRows; row++) {
      identity[row * work.stride + row] = 1;
    }
    out = work.tile(outRows);
    sums = new float[outRows * Lanes.roundUp(inRows, ROW_BLOCK) * Lanes.COUNT];
  }

  @Override
  public void prepare() {
    run.prepare();
    matrix = run.forward(identity, inRows);
  }

  @Override
  public float[] forward(float[] tile, int count) {
    in = tile;
    for (int row = 0; row < outRows; row += ROW_BLOCK) {
      for (int s = 0; s < count; s += 2 * Lanes.COUNT) {
        multiply(work.stride, 1, inRows, in, out, row, s);
      }
    }
    return out;
  }

  @Override
  public float[] backward(float[] gradient, int count) {
    int at = 0;
    for (int row = 0; row < outRows; row += 2) {
      for (int column = 0; column < inRows; column += ROW_BLOCK) {
        correlate(gradient, row * work.stride, column * work.stride, count, at);
        at += 2 * ROW_BLOCK * Lanes.COUNT;
      }
    }
    float[] result = work.spare(gradient);
    for (int row = 0; !first && row < inRows; row += ROW_BLOCK) {
      for (int s = 0; s < count; s += 2 * Lanes.COUNT) {
        multiply(1, work.stride, outRows, gradient, result, row, s);
      }
    }
    return result;
  }

  @Override
  public void collect() {
    float[] gradient = work.spare(out);
    Arrays.fill(gradient, 0);
    int at = 0;
    for (int row = 0; row < outRows; row += 2) {
      for (int column = 0; column < Lanes.roundUp(inRows, ROW_BLOCK); column++) {
        gradient[row * work.stride + column] = Lanes.sum(sums, at);
        gradient[(row + 1) * work.stride + column] = Lanes.sum(sums, at + Lanes.COUNT);
        at += 2 * Lanes.COUNT;
      }
    }
    Arrays.fill(sums, 0);
    run.backward(gradient, inRows);
    run.collect();
  }

  // Four rows by two vectors of the product. The two steps choose the matrix or its transpose.
  private void multiply(
      int rowStep, int columnStep, int columns, float[] from, float[] to, int row, int sample) {
    int stride = work.stride;
    float[] m = matrix;
    FloatVector a0 = all(0);
    FloatVector a1 = a0;
    FloatVector b0 = a0;
    FloatVector b1 = a0;
    FloatVector c0 = a0;
    FloatVector c1 = a0;
    FloatVector d0 = a0;
    FloatVector d1 = a0;
    int end = sample + columns * stride;
    for (int x = sample, e = row * rowStep; x < end; x += stride, e += columnStep) {
      FloatVector x0 = load(from, x);
      FloatVector x1 = load(from, x + Lanes.COUNT);
      FloatVector weight = all(m[e]);
      a0 = x0.fma(weight, a0);
      a1 = x1.fma(weight, a1);
      weight = all(m[e + rowStep]);
      b0 = x0.fma(weight, b0);
      b1 = x1.fma(weight, b1);
      weight = all(m[e + 2 * rowStep]);
      c0 = x0.fma(weight, c0);
      c1 = x1.fma(weight, c1);
      weight = all(m[e + 3 * rowStep]);
      d0 = x0.fma(weight, d0);
      d1 = x1.fma(weight, d1);
    }
    int at = row * stride + sample;
    a0.intoArray(to, at);
    a1.intoArray(to, at + Lanes.COUNT);
    b0.intoArray(to, at + stride);
    b1.intoArray(to, at + stride + Lanes.COUNT);
    c0.intoArray(to, at + 2 * stride);
    c1.intoArray(to, at + 2 * stride + Lanes.COUNT);
    d0.intoArray(to, at + 3 * stride);
    d1.intoArray(to, at + 3 * stride + Lanes.COUNT);
  }

  // Two rows by four columns of the matrix's gradient, summed over samples lane by lane.
  private void correlate(float[] g, int row, int column, int count, int at) {
    int stride = work.stride;
    float[] x = in;
    FloatVector a0 = load(sums, at);
    FloatVector a1 = load(sums, at + Lanes.COUNT);
    FloatVector b0 = load(sums, at + 2 * Lanes.COUNT);
    FloatVector b1 = load(sums, at + 3 * Lanes.COUNT);
    FloatVector c0 = load(sums, at + 4 * Lanes.COUNT);
    FloatVector c1 = load(sums, at + 5 * Lanes.COUNT);
    FloatVector d0 = load(sums, at + 6 * Lanes.COUNT);
    FloatVector d1 = load(sums, at + 7 * Lanes.COUNT);
    for (int s = 0; s < count; s += work.lanes) {
      FloatVector g0 = load(g, row + s);
      FloatVector g1 = load(g, row + stride + s);
      FloatVector value = load(x, column + s);
      a0 = g0.fma(value, a0);
      a1 = g1.fma(value, a1);
      value = load(x, column + stride + s);
      b0 = g0.fma(value, b0);
      b1 = g1.fma(value, b1);
      value = load(x, column + 2 * stride + s);
      c0 = g0.fma(value, c0);
      c1 = g1.fma(value, c1);
      value = load(x, column + 3 * stride + s);
      d0 = g0.fma(value, d0);
      d1 = g1.fma(value, d1);
    }
    a0.intoArray(sums, at);
    a1.intoArray(sums, at + Lanes.COUNT);
    b0.intoArray(sums, at + 2 * Lanes.COUNT);
    b1.intoArray(sums, at + 3 * Lanes.COUNT);
    c0.intoArray(sums, at + 4 * Lanes.COUNT);
    c1.intoArray(sums, at + 5 * Lanes.COUNT);
    d0.intoArray(sums, at + 6 * Lanes.COUNT);
    d1.intoArray(sums, at + 7 * Lanes.COUNT);
  }
}
