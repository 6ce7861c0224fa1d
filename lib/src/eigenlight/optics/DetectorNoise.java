package eigenlight.optics;

/**
 * The variance of a detector's reading of an intensity I, in the mesh's units: {@code shot·I +
 * thermal}. Both are zero unless the chip file gives the laser's power.
 */
public record DetectorNoise(double shot, double thermal) {
  private static final double ELECTRON_COULOMBS = 1.602176634e-19;

  /** A photocurrent i has the variance (2·q·i + noise density²) × bandwidth. */
  public static DetectorNoise of(ChipDesign design) {
    Budget budget = design.budget();
    if (!budget.has(Budget.Key.LASER_MILLIWATTS)) {
      return new DetectorNoise(0, 0);
    }
    double ampsPerIntensity =
        1e-3 * design.detectedMilliwatts(1) * budget.get(Budget.Key.RESPONSIVITY);
    double hertz = budget.get(Budget.Key.BANDWIDTH_HERTZ);
    double density = 1e-12 * budget.get(Budget.Key.NOISE_CURRENT) / ampsPerIntensity;
    return new DetectorNoise(
        2 * ELECTRON_COULOMBS * hertz / ampsPerIntensity, density * density * hertz);
  }

  public boolean isZero() {
    return shot == 0 && thermal == 0;
  }

  /** The standard deviation of a reading of this intensity. */
  public double deviation(double intensity) {
    return Math.sqrt(shot * Math.max(0, intensity) + thermal);
  }
}
