package eigenlight.optics;

import static eigenlight.optics.Lanes.load;

import jdk.incubator.vector.FloatVector;

/** Multiplies each field z by a real factor t that depends on its intensity I alone. */
abstract class RadialStage implements Stage {
  final Workspace work;
  final float[] out;

  /** For each channel, a row of t and a row of 2·dt/dI. */
  final float[] factors;

  private final int width;
  private float[] in = {};

  RadialStage(Workspace work, int width) {
    this.work = work;
    this.width = width;
    out = work.tile(2 * width);
    factors = work.tile(2 * width);
  }

  /** Fills one channel's rows of {@link #out} and {@link #factors}. */
  abstract void apply(float[] tile, int channel, int count);

  @Override
  public float[] forward(float[] tile, int count) {
    in = tile;
    for (int channel = 0; channel < width; channel++) {
      apply(tile, channel, count);
    }
    return out;
  }

  @Override
  public float[] backward(float[] gradient, int count) {
    for (int channel = 0; channel < width; channel++) {
      pullBack(gradient, 2 * channel * work.stride, count);
    }
    return gradient;
  }

  // g ← t·g + 2·dt/dI·(g·z)·z
  private void pullBack(float[] g, int row, int count) {
    int stride = work.stride;
    for (int at = row; at < row + count; at += work.lanes) {
      FloatVector re = load(in, at);
      FloatVector im = load(in, at + stride);
      FloatVector gRe = load(g, at);
      FloatVector gIm = load(g, at + stride);
      FloatVector t = load(factors, at);
      FloatVector radial = gRe.fma(re, gIm.mul(im)).mul(load(factors, at + stride));
      re.fma(radial, gRe.mul(t)).intoArray(g, at);
      im.fma(radial, gIm.mul(t)).intoArray(g, at + stride);
    }
  }
}
