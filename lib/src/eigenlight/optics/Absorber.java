package eigenlight.optics;

/** A saturable absorber, Eq. 1 of the paper: {@code T = 1 − (αNS + αS / (1 + I / Is))}. */
public record Absorber(double saturable, double nonSaturable, double saturationIntensity) {
  /** The paper's fit for 40 µm of single-layer graphene. */
  public static final Absorber GRAPHENE = new Absorber(0.088, 0.852, 5.446);

  /** The fraction of the intensity that passes. */
  public double transmission(double intensity) {
    return 1 - (nonSaturable + saturable / (1 + intensity / saturationIntensity));
  }
}
