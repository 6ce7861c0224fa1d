package eigenlight.engine;

import static eigenlight.engine.Lanes.all;
import static eigenlight.engine.Tiles.CHANNEL;
import static eigenlight.engine.Tiles.ROW;
import static eigenlight.engine.Tiles.load;
import static eigenlight.engine.Tiles.store;

import eigenlight.optics.Hardware;
import jdk.incubator.vector.FloatVector;

/** A clip in software: keeps each input field's phase and brings its magnitude within reach. */
final class ClipStage extends RadialStage {
  // Keeps a dark input's factor finite.
  private static final float LEAST_INTENSITY = 1e-20f;

  private final float[] least;
  private final float[] greatest;

  ClipStage(Workspace work, double limit, Hardware hardware) {
    super(work, work.chip.inputs());
    least = new float[width];
    greatest = new float[width];
    for (int input = 0; input < width; input++) {
      greatest[input] = (float) limit;
      if (hardware.hasSources()) {
        // A modulator sums two arms, so it reaches from their difference to their sum.
        double a = hardware.modulatorField(work.chip, 2 * input).abs();
        double b = hardware.modulatorField(work.chip, 2 * input + 1).abs();
        least[input] = (float) Math.abs(a - b);
        greatest[input] = (float) Math.min(limit, a + b);
      }
    }
  }

  @Override
  void apply(float[] from, float[] to, float[] factors) {
    for (int channel = 0; channel < width; channel++) {
      for (int v = 0; v < ROW; v += Lanes.COUNT) {
        int at = channel * CHANNEL + v;
        FloatVector re = load(from, at);
        FloatVector im = load(from, at + ROW);
        FloatVector magnitude = re.fma(re, im.fma(im, all(LEAST_INTENSITY))).sqrt();
        FloatVector clipped = magnitude.min(all(greatest[channel])).max(all(least[channel]));
        FloatVector t = clipped.div(magnitude);
        store(factors, at, t);
        store(factors, at + ROW, magnitude);
        store(to, at, re.mul(t));
        store(to, at + ROW, im.mul(t));
      }
    }
    finishDerivatives(factors);
  }

  // 2·dt/dI is −t/I where the field is clipped, and 0 where t is 1.
  private void finishDerivatives(float[] factors) {
    for (int channel = 0; channel < width; channel++) {
      for (int v = 0; v < ROW; v += Lanes.COUNT) {
        int at = channel * CHANNEL + v;
        FloatVector t = load(factors, at);
        FloatVector magnitude = load(factors, at + ROW);
        FloatVector slope = t.neg().div(magnitude.mul(magnitude));
        store(factors, at + ROW, slope.blend(all(0), t.eq(all(1))));
      }
    }
  }
}
