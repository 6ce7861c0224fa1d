package eigenlight.optics;

import static eigenlight.optics.Lanes.all;
import static eigenlight.optics.Tiles.CHANNEL;
import static eigenlight.optics.Tiles.ROW;
import static eigenlight.optics.Tiles.load;
import static eigenlight.optics.Tiles.store;

import jdk.incubator.vector.FloatVector;

/**
 * Saturable absorbers: {@code t = √T}.
 *
 * <p>Eq. 1 is T = N/D, with D = Is + I and N = (1 − αNS)·D − αS·Is. With r = 1/√(N·D), t is N·r and
 * 2·dt/dI is αS·Is·N·r³, so both cost one root and one division.
 */
final class AbsorberStage extends RadialStage {
  // For each channel: Is, 1 − αNS and αS·Is.
  private final float[] constants;

  AbsorberStage(Workspace work, Hardware hardware, int width, int firstAbsorber) {
    super(work, width);
    constants = new float[3 * width];
    for (int channel = 0; channel < width; channel++) {
      Absorber absorber = hardware.absorber(firstAbsorber + channel);
      constants[3 * channel] = (float) absorber.saturationIntensity();
      constants[3 * channel + 1] = (float) (1 - absorber.nonSaturable());
      constants[3 * channel + 2] = (float) (absorber.saturable() * absorber.saturationIntensity());
    }
  }

  @Override
  void apply(float[] from, float[] to, float[] slopes) {
    for (int channel = 0; channel < width; channel++) {
      FloatVector saturation = all(constants[3 * channel]);
      FloatVector bleached = all(constants[3 * channel + 1]);
      FloatVector depth = all(constants[3 * channel + 2]);
      for (int v = 0; v < ROW; v += Lanes.COUNT) {
        int at = channel * CHANNEL + v;
        FloatVector re = load(from, at);
        FloatVector im = load(from, at + ROW);
        FloatVector d = re.fma(re, im.fma(im, saturation));
        FloatVector n = d.mul(bleached).sub(depth);
        FloatVector r = all(1).div(n.mul(d).sqrt());
        FloatVector t = n.mul(r);
        store(slopes, at, t);
        store(slopes, at + ROW, depth.mul(t).mul(r.mul(r)));
        store(to, at, re.mul(t));
        store(to, at + ROW, im.mul(t));
      }
    }
  }
}
