package eigenlight.engine;

import static eigenlight.engine.Lanes.all;
import static eigenlight.engine.Tiles.CHANNEL;
import static eigenlight.engine.Tiles.ROW;
import static eigenlight.engine.Tiles.bounded;
import static eigenlight.engine.Tiles.load;
import static eigenlight.engine.Tiles.store;

import eigenlight.optics.Section;
import jdk.incubator.vector.FloatVector;

/**
 * Multiplies intensities by β. While training, {@code β ← (1 − α)·β + α·level / mean intensity}.
 */
final class GainStage implements Stage {
  private final Workspace work;
  private final int width;
  private final int[] amplified;
  private final int beta;
  private final float[][] out;
  private float factor;

  /** {@code beta} is the index of β among the parameters. */
  GainStage(Workspace work, Section section, int beta) {
    this.work = work;
    width = section.inputs();
    amplified = new int[section.elements().size()];
    for (int k = 0; k < amplified.length; k++) {
      amplified[k] = section.elements().get(k) * CHANNEL;
    }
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
      float wanted = work.gainLevel * amplified.length * weight / power;
      // No gain can bring a dark waveguide up to the level.
      wanted = power > 0 ? wanted : work.values[beta];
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
      if (amplified.length < width) {
        Tiles.copy(from[b], 0, to[b], 0, width * CHANNEL);
      }
      scale(from[b], to[b]);
    }
    return to;
  }

  private void scale(float[] from, float[] to) {
    for (int channel : amplified) {
      int at = bounded(channel);
      for (int v = 0; v < CHANNEL; v += Lanes.COUNT) {
        store(to, at + v, load(from, at + v).mul(all(factor)));
      }
    }
  }

  // Weighs each sample, so that padding counts for nothing.
  private void measure(float[] block, float[] targets) {
    FloatVector low = all(0);
    FloatVector high = all(0);
    for (int row = 0; row < 2 * amplified.length; row++) {
      int at = bounded(amplified[row / 2] + row % 2 * ROW);
      FloatVector a = load(block, at);
      FloatVector b = load(block, at + Lanes.COUNT);
      low = a.fma(a, low);
      high = b.fma(b, high);
    }
    FloatVector lowWeight = load(targets, 0);
    FloatVector highWeight = load(targets, Lanes.COUNT);
    store(work.sums, 0, low.fma(lowWeight, high.mul(highWeight)));
    store(work.sums, Lanes.COUNT, lowWeight.add(highWeight));
  }
}
