package eigenlight.optics;

import java.util.List;

/**
 * The variance of a detector's reading of an intensity I, in the mesh's units: {@code relative·I² +
 * shot·I + thermal}. Each source counts only if the chip file gives its figure, and is taken to be
 * independent from port to port.
 *
 * @param relative from the laser's intensity noise
 * @param thermal all that does not depend on the light: the amplifier, and the converter's steps
 */
public record DetectorNoise(double relative, double shot, double thermal) {
  public static final DetectorNoise NONE = new DetectorNoise(0, 0, 0);

  private static final double ELECTRON_COULOMBS = 1.602176634e-19;

  /**
   * A photocurrent i has the variance (RIN·i² + 2·q·i + noise density²) × bandwidth, and rounding
   * it to the converter's steps adds a step² / 12.
   */
  public static DetectorNoise of(ChipDesign design) {
    Budget budget = design.budget();
    double hertz = budget.get(Budget.Key.BANDWIDTH_HERTZ);
    double relative = 0;
    double shot = 0;
    double thermal = 0;
    if (budget.has(Budget.Key.INTENSITY_NOISE)) {
      relative = Math.pow(10, budget.get(Budget.Key.INTENSITY_NOISE) / 10) * hertz;
    }
    if (budget.has(Budget.Key.LASER_MILLIWATTS)) {
      double ampsPerIntensity =
          1e-3 * design.detectedMilliwatts(1) * budget.get(Budget.Key.RESPONSIVITY);
      double density = 1e-12 * budget.get(Budget.Key.NOISE_CURRENT) / ampsPerIntensity;
      shot = 2 * ELECTRON_COULOMBS * hertz / ampsPerIntensity;
      thermal = density * density * hertz;
    }
    if (budget.has(Budget.Key.ADC_BITS)) {
      double fullScale = design.lit().size() * ChipDesign.FULL_FIELD * ChipDesign.FULL_FIELD;
      thermal += Math.pow(fullScale / Math.pow(2, budget.get(Budget.Key.ADC_BITS)), 2) / 12;
    }
    return new DetectorNoise(relative, shot, thermal);
  }

  /** The same with a typical laser's noise and converter, where the design gives none. */
  public static DetectorNoise typical(ChipDesign design) {
    Budget budget = design.budget();
    for (Budget.Key key : List.of(Budget.Key.INTENSITY_NOISE, Budget.Key.ADC_BITS)) {
      budget = budget.with(key, budget.get(key));
    }
    return of(design.with(budget));
  }

  public boolean isZero() {
    return relative == 0 && shot == 0 && thermal == 0;
  }

  /** The standard deviation of a reading of this intensity. */
  public double deviation(double intensity) {
    return Math.sqrt((relative * intensity + shot) * Math.max(0, intensity) + thermal);
  }

  /** The square of this intensity over the variance of its readings. */
  public double signalToNoiseDb(double intensity) {
    return 20 * Math.log10(intensity / deviation(intensity));
  }
}
