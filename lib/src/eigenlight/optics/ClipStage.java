package eigenlight.optics;

import static eigenlight.optics.Lanes.all;
import static eigenlight.optics.Tiles.CHANNEL;
import static eigenlight.optics.Tiles.ROW;
import static eigenlight.optics.Tiles.load;
import static eigenlight.optics.Tiles.store;

import jdk.incubator.vector.FloatVector;

/** The power limit: keeps each input field's phase and brings its magnitude within reach. */
final class ClipStage extends RadialStage {
  // Keeps a dark input's factor finite.
  private static final float LEAST_INTENSITY = 1e-20f;

  private final float[] least;
  private final float[] greatest;

  ClipStage(Workspace work, Hardware hardware) {
    super(work, work.network.mesh().inputs());
    least = new float[width];
    greatest = new float[width];
    for (int input = 0; input < width; input++) {
      least[input] = (float) hardware.reach(input, work.network).least();
      greatest[input] = (float) hardware.reach(input, work.network).greatest();
    }
  }

  @Override
  void apply(float[] from, float[] to, float[] slopes) {
    for (int channel = 0; channel < width; channel++) {
      for (int v = 0; v < ROW; v += Lanes.COUNT) {
        int at = channel * CHANNEL + v;
        FloatVector re = load(from, at);
        FloatVector im = load(from, at + ROW);
        FloatVector magnitude = re.fma(re, im.fma(im, all(LEAST_INTENSITY))).sqrt();
        FloatVector clipped = magnitude.min(all(greatest[channel])).max(all(least[channel]));
        FloatVector t = clipped.div(magnitude);
        store(slopes, at, t);
        store(slopes, at + ROW, magnitude);
        store(to, at, re.mul(t));
        store(to, at + ROW, im.mul(t));
      }
    }
    finishSlopes(slopes);
  }

  // 2·dt/dI is −t/I where the field is clipped, and 0 where t is 1.
  private void finishSlopes(float[] slopes) {
    for (int channel = 0; channel < width; channel++) {
      for (int v = 0; v < ROW; v += Lanes.COUNT) {
        int at = channel * CHANNEL + v;
        FloatVector t = load(slopes, at);
        FloatVector magnitude = load(slopes, at + ROW);
        FloatVector slope = t.neg().div(magnitude.mul(magnitude));
        store(slopes, at + ROW, slope.blend(all(0), t.eq(all(1))));
      }
    }
  }
}
