package eigenlight.optics;

/**
 * A saturable absorber, Eq. 1 of the paper: {@code T = 1 − (αNS + αS / (1 + I / Is))}.
 *
 * @param saturable αS, the fraction of the power that only weak light loses
 * @param nonSaturable αNS, the fraction that any light loses
 * @param saturationIntensity Is, at which half of αS is bleached. The paper gives it no unit; in a
 *     mesh, a fully lit input has the intensity 256.
 */
public record Absorber(double saturable, double nonSaturable, double saturationIntensity) {
  /** The paper's fit for 40 µm of single-layer graphene. */
  public static final Absorber GRAPHENE = new Absorber(0.088, 0.852, 5.446);

  /** The fraction of the intensity that passes. */
  public double transmission(double intensity) {
    return 1 - (nonSaturable + saturable / (1 + intensity / saturationIntensity));
  }
}
