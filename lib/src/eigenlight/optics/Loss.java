package eigenlight.optics;

/**
 * What training minimises, summed over ports and averaged over samples: {@code d² + tail·d⁴ +
 * (detectorNoise·p)²}, for a deviation d and a detector signal p.
 *
 * @param tail weighs large deviations more, as the accuracy rule does
 * @param detectorNoise a meter's relative noise. Its term is the error that the noise adds, which
 *     keeps a model from reading small eigenvalues off a large signal.
 */
public record Loss(double tail, double detectorNoise) {
  /** Eq. 2 of the paper. */
  public static final Loss SQUARED = new Loss(0, 0);
}
