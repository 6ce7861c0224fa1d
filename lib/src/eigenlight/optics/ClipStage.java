package eigenlight.optics;

import static eigenlight.optics.Lanes.all;
import static eigenlight.optics.Lanes.load;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;

/** The power limit: keeps each input field's phase and brings its magnitude within reach. */
final class ClipStage extends RadialStage {
  // Keeps a dark input's factor finite.
  private static final float LEAST_INTENSITY = 1e-12f;

  private final Hardware.Reach[] reaches;

  ClipStage(Workspace work, Hardware hardware) {
    super(work, work.network.mesh().inputs());
    reaches = new Hardware.Reach[work.network.mesh().inputs()];
    for (int input = 0; input < reaches.length; input++) {
      reaches[input] = hardware.reach(input, work.network);
    }
  }

  @Override
  void apply(float[] tile, int channel, int count) {
    FloatVector least = all((float) reaches[channel].least());
    FloatVector greatest = all((float) reaches[channel].greatest());
    int stride = work.stride;
    int row = 2 * channel * stride;
    for (int at = row; at < row + count; at += work.lanes) {
      FloatVector re = load(tile, at);
      FloatVector im = load(tile, at + stride);
      FloatVector magnitude = re.fma(re, im.fma(im, all(LEAST_INTENSITY))).sqrt();
      // Blends, since Java's min and max cost several instructions each for the sake of NaN.
      FloatVector clipped =
          magnitude.blend(least, magnitude.lt(least)).blend(greatest, greatest.lt(magnitude));
      FloatVector inverse = all(1).div(magnitude);
      FloatVector t = clipped.mul(inverse);
      t.intoArray(factors, at);
      t.mul(inverse.mul(inverse))
          .mul(all(0).blend(all(-1), clipped.compare(VectorOperators.NE, magnitude)))
          .intoArray(factors, at + stride);
      re.mul(t).intoArray(out, at);
      im.mul(t).intoArray(out, at + stride);
    }
  }
}
