package eigenlight.optics;

import static eigenlight.optics.Lanes.all;
import static eigenlight.optics.Lanes.load;

import jdk.incubator.vector.FloatVector;

/** Multiplies intensities by β. While training, {@code β ← (1 − α)·β + α / mean intensity}. */
final class GainStage implements Stage {
  private final Workspace work;
  private final int width;
  private final int beta;
  private final float[] out;
  private float factor;

  GainStage(Workspace work, int width, int index) {
    this.work = work;
    this.width = width;
    beta = Part.GAINS.start(work.network) + index;
    out = work.tile(2 * width);
  }

  @Override
  public float[] forward(float[] in, int count) {
    if (work.gainRate > 0) {
      measure(in, count);
      float mean = Lanes.sum(work.sums, 0) / (width * Lanes.sum(work.sums, Lanes.COUNT));
      work.values[beta] = (1 - work.gainRate) * work.values[beta] + work.gainRate / mean;
    }
    factor = (float) Math.sqrt(work.values[beta]);
    Rows.combine(work, 2 * width, count, factor, in, 0, in, out);
    return out;
  }

  @Override
  public float[] backward(float[] gradient, int count) {
    Rows.combine(work, 2 * width, count, factor, gradient, 0, gradient, gradient);
    return gradient;
  }

  private void measure(float[] in, int count) {
    FloatVector power = all(0);
    FloatVector samples = all(0);
    for (int s = 0; s < count; s += work.lanes) {
      FloatVector sum = all(0);
      for (int at = s; at < 2 * width * work.stride; at += work.stride) {
        FloatVector part = load(in, at);
        sum = part.fma(part, sum);
      }
      FloatVector weight = load(work.targets, work.weightRow() + s);
      power = sum.fma(weight, power);
      samples = samples.add(weight);
    }
    power.intoArray(work.sums, 0);
    samples.intoArray(work.sums, Lanes.COUNT);
  }
}
