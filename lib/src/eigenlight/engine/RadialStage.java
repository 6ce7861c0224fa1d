package eigenlight.engine;

import static eigenlight.engine.Tiles.CHANNEL;
import static eigenlight.engine.Tiles.ROW;
import static eigenlight.engine.Tiles.load;
import static eigenlight.engine.Tiles.store;

import jdk.incubator.vector.FloatVector;

/** Multiplies each field z by a real factor t that depends on its intensity I alone. */
abstract class RadialStage implements Stage {
  final int width;

  private final float[][] out;
  private final float[][] kept;
  private float[][] in = {};

  RadialStage(Workspace work, int width) {
    this.width = width;
    out = work.tile(2 * width);
    kept = work.tile(2 * width);
  }

  /**
   * Maps one block, and leaves in {@code factors} a row of t and one of 2·dt/dI for each channel.
   */
  abstract void apply(float[] from, float[] to, float[] factors);

  @Override
  public float[][] forward(float[][] tile, int blocks) {
    in = tile;
    for (int b = 0; b < blocks; b++) {
      apply(tile[b], out[b], kept[b]);
    }
    return out;
  }

  @Override
  public float[][] backward(float[][] gradient, int blocks) {
    for (int b = 0; b < blocks; b++) {
      pullBack(in[b], kept[b], gradient[b]);
    }
    return gradient;
  }

  // g ← t·g + 2·dt/dI·(g·z)·z
  private void pullBack(float[] z, float[] factors, float[] g) {
    for (int channel = 0; channel < width; channel++) {
      for (int v = 0; v < ROW; v += Lanes.COUNT) {
        int at = channel * CHANNEL + v;
        FloatVector re = load(z, at);
        FloatVector im = load(z, at + ROW);
        FloatVector gRe = load(g, at);
        FloatVector gIm = load(g, at + ROW);
        FloatVector t = load(factors, at);
        FloatVector radial = gRe.fma(re, gIm.mul(im)).mul(load(factors, at + ROW));
        store(g, at, re.fma(radial, gRe.mul(t)));
        store(g, at + ROW, im.fma(radial, gIm.mul(t)));
      }
    }
  }
}
