package eigenlight.optics;

import static eigenlight.optics.Lanes.all;
import static eigenlight.optics.Lanes.load;

import jdk.incubator.vector.FloatVector;

/**
 * Saturable absorbers: {@code t = √T}.
 *
 * <p>Eq. 1 is T = N/D, with D = Is + I and N = (1 − αNS)·D − αS·Is. With r = 1/√(N·D), t is N·r and
 * 2·dt/dI is αS·Is·N·r³, so both cost one root and one division.
 */
final class AbsorberStage extends RadialStage {
  private final Absorber[] absorbers;

  AbsorberStage(Workspace work, Hardware hardware, int width, int firstAbsorber) {
    super(work, width);
    absorbers = new Absorber[width];
    for (int channel = 0; channel < width; channel++) {
      absorbers[channel] = hardware.absorber(firstAbsorber + channel);
    }
  }

  @Override
  void apply(float[] tile, int channel, int count) {
    Absorber absorber = absorbers[channel];
    FloatVector saturation = all((float) absorber.saturationIntensity());
    FloatVector bleached = all((float) (1 - absorber.nonSaturable()));
    FloatVector depth = all((float) (absorber.saturable() * absorber.saturationIntensity()));
    int stride = work.stride;
    int row = 2 * channel * stride;
    for (int at = row; at < row + count; at += work.lanes) {
      FloatVector re = load(tile, at);
      FloatVector im = load(tile, at + stride);
      FloatVector d = re.fma(re, im.fma(im, saturation));
      FloatVector n = d.mul(bleached).sub(depth);
      FloatVector r = all(1).div(n.mul(d).sqrt());
      FloatVector t = n.mul(r);
      t.intoArray(factors, at);
      depth.mul(t).mul(r.mul(r)).intoArray(factors, at + stride);
      re.mul(t).intoArray(out, at);
      im.mul(t).intoArray(out, at + stride);
    }
  }
}
