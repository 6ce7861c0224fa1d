package eigenlight.engine;

import static eigenlight.engine.Lanes.all;
import static eigenlight.engine.Tiles.ROW;
import static eigenlight.engine.Tiles.load;
import static eigenlight.engine.Tiles.store;

import jdk.incubator.vector.FloatVector;

/**
 * Multiplies intensities by β. While training, {@code β ← (1 − α)·β + α·level / mean intensity}.
 */
final class GainStage implements Stage {
  private final Workspace work;
  private final int width;
  private final int beta;
  private final float[][] out;
  private float factor;

  /** {@code beta} is the index of β among the parameters. */
  GainStage(Workspace work, int width, int beta) {
    this.work = work;
    this.width = width;
    this.beta = beta;
    out = work.tile(2 * width);
  }

  @Override
  public float[][] forward(float[][] in, int blocks) {
    if (work.gainRate > 0) {
      float power = 0;
      float weight = 0;
      for (int b = 0; b < blocks; b++) {
        measure(in[b], work.targets[b]);
        power += Tiles.sum(work.sums, 0);
        weight += Tiles.sum(work.sums, Lanes.COUNT);
      }
      float alpha = work.gainRate;
      float wanted = work.gainLevel * width * weight / power;
      work.values[beta] = (1 - alpha) * work.values[beta] + alpha * wanted;
    }
    factor = (float) Math.sqrt(work.values[beta]);
    return amplify(in, out, blocks);
  }

  @Override
  public float[][] backward(float[][] gradient, int blocks) {
    return amplify(gradient, gradient, blocks);
  }

  private float[][] amplify(float[][] from, float[][] to, int blocks) {
    for (int b = 0; b < blocks; b++) {
      Tiles.combine(width, factor, from[b], 0, from[b], to[b]);
    }
    return to;
  }

  // Weighs each sample, so that padding counts for nothing.
  private void measure(float[] block, float[] targets) {
    FloatVector low = all(0);
    FloatVector high = all(0);
    for (int row = 0; row < 2 * width; row++) {
      FloatVector a = load(block, row * ROW);
      FloatVector b = load(block, row * ROW + Lanes.COUNT);
      low = a.fma(a, low);
      high = b.fma(b, high);
    }
    FloatVector lowWeight = load(targets, 0);
    FloatVector highWeight = load(targets, Lanes.COUNT);
    store(work.sums, 0, low.fma(lowWeight, high.mul(highWeight)));
    store(work.sums, Lanes.COUNT, lowWeight.add(highWeight));
  }
}
