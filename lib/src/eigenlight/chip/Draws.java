package eigenlight.chip;

import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * The random numbers behind one simulated chip. A seed names a chip for good, so the order of the
 * draws from {@link #first} must never change: a new kind of flaw draws from {@link #second}.
 */
final class Draws {
  final Flaws flaws;
  final SplittableRandom first;
  final SplittableRandom second;

  Draws(long seed, Flaws flaws) {
    this.flaws = flaws;
    SplittableRandom root = new SplittableRandom(seed);
    first = root.split();
    second = root.split();
  }

  double[] normals(int count, Flaw flaw) {
    double[] values = new double[count];
    Arrays.setAll(values, i -> flaws.size(flaw) * first.nextGaussian());
    return values;
  }

  /** Log-normal, so that a large flaw cannot make a resistance or a gain negative. */
  double[] factors(int count, Flaw flaw) {
    return Arrays.stream(normals(count, flaw)).map(Math::exp).toArray();
  }

  double phase(SplittableRandom stream) {
    return flaws.size(Flaw.PHASE_OFFSET) * stream.nextDouble(-Math.PI, Math.PI);
  }
}
