package eigenlight.sweeps;

import eigenlight.chip.Flaw;
import eigenlight.io.InputException;
import eigenlight.optics.Absorber;
import java.util.Arrays;
import java.util.Optional;
import java.util.SplittableRandom;
import org.apache.commons.math3.analysis.ParametricUnivariateFunction;
import org.apache.commons.math3.stat.StatUtils;
import org.apache.commons.math3.stat.regression.SimpleRegression;

/** An absorber's transmission against intensity, fitted to Eq. 1 of the paper (Fig. 4A). */
public final class AbsorberSweep {
  private static final int SIMULATED_POINTS = 60;

  /** The parameters are α_S, α_NS and the logarithm of I_s, which frees the fit from its unit. */
  private static final ParametricUnivariateFunction CURVE =
      new ParametricUnivariateFunction() {
        @Override
        public double value(double intensity, double... p) {
          return new Absorber(p[0], p[1], Math.exp(p[2])).transmission(intensity);
        }

        @Override
        public double[] gradient(double intensity, double... p) {
          double unbleached = 1 / (1 + intensity / Math.exp(p[2]));
          return new double[] {-unbleached, -1, -p[0] * unbleached * (1 - unbleached)};
        }
      };

  private final double[] intensities;
  private final double[] transmissions;
  private final boolean absolute;
  private final double milliwattsPerUnit;
  private final CurveFit fit;

  /** Fits intensities in any unit, which I_s then shares, and transmissions from 0 to 1. */
  public AbsorberSweep(double[] intensities, double[] transmissions) {
    this(intensities, transmissions, true, Double.NaN);
  }

  /**
   * @param absolute false if the transmissions are on an unknown scale, which leaves only I_s
   * @param milliwattsPerUnit the intensities' unit if it is one of power, and otherwise NaN
   */
  AbsorberSweep(double[] intensities, double[] passed, boolean absolute, double milliwattsPerUnit) {
    CurveFit.checkPoints(intensities, passed);
    InputException.require(
        StatUtils.min(intensities) >= 0,
        "an intensity cannot be negative; if it is in dBm, put (dBm) in its heading");
    double scale = absolute ? 1 : StatUtils.max(passed);
    this.intensities = intensities.clone();
    this.transmissions = Arrays.stream(passed).map(t -> t / scale).toArray();
    this.absolute = absolute;
    this.milliwattsPerUnit = milliwattsPerUnit;
    InputException.require(
        scale > 0 && Arrays.stream(transmissions).allMatch(t -> t >= 0 && t <= 1),
        "transmissions must be from 0 to 1; for percentages or decibels, put (%) or (dB) in the"
            + " heading");
    SimpleRegression trend = new SimpleRegression();
    for (int i = 0; i < passed.length; i++) {
      trend.addData(intensities[i], transmissions[i]);
    }
    double least = StatUtils.min(transmissions);
    double most = StatUtils.max(transmissions);
    InputException.require(
        most - least > 1e-4 * most && trend.getSlope() >= -3 * trend.getSlopeStdErr(),
        "transmission "
            + (most - least > 1e-4 * most ? "falls" : "does not change")
            + " with power, so this is no saturable absorber");
    double[] guess = {most - least, 1 - most, Math.log(StatUtils.percentile(intensities, 50))};
    fit = new CurveFit("a saturable absorber's curve", CURVE, guess, intensities, transmissions);
    InputException.require(
        fit.estimate(0).value() > 0,
        "transmission falls with power, so this is no saturable absorber");
    // The error is that of log I_s, and so a fraction of I_s.
    InputException.require(
        fit.estimate(2).error() < 0.5
            && saturationIntensity().value() < 3 * StatUtils.max(intensities)
            && saturationIntensity().value() > StatUtils.min(intensities) / 3,
        "the sweep does not show where the absorber saturates; sweep from well below that to"
            + " above");
    Estimate loss = fit.estimate(1);
    InputException.require(
        !absolute || loss.value() > -3 * loss.error() - 1e-9,
        "the fitted transmission rises above 1; if it is normalised, say so in its heading");
  }

  /** A simulated sweep of the paper's absorber, with a meter's noise of 0.5%. */
  public static AbsorberSweep simulated(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    double[] intensities = new double[SIMULATED_POINTS];
    double[] transmissions = new double[SIMULATED_POINTS];
    for (int i = 0; i < SIMULATED_POINTS; i++) {
      intensities[i] = 60 * Math.pow((i + 1.0) / SIMULATED_POINTS, 2);
      double noise = Flaw.NOISE.typical() * random.nextGaussian();
      transmissions[i] = Absorber.GRAPHENE.transmission(intensities[i]) * (1 + noise);
    }
    return new AbsorberSweep(intensities, transmissions);
  }

  public double[] intensities() {
    return intensities.clone();
  }

  public double[] transmissions() {
    return transmissions.clone();
  }

  public double fitted(double intensity) {
    return fit.at(intensity);
  }

  /** α_S, unless the transmission's scale is unknown. */
  public Optional<Estimate> saturable() {
    return absolute ? Optional.of(fit.estimate(0)) : Optional.empty();
  }

  /** α_NS, unless the transmission's scale is unknown. */
  public Optional<Estimate> nonSaturable() {
    return absolute ? Optional.of(fit.estimate(1)) : Optional.empty();
  }

  /** I_s, in the unit of the intensities. */
  public Estimate saturationIntensity() {
    Estimate log = fit.estimate(2);
    return new Estimate(1, log.error()).times(Math.exp(log.value()));
  }

  /** An intensity as a power in mW, or NaN if the sweep's input was not a power. */
  public double milliwatts(double intensity) {
    return intensity * milliwattsPerUnit;
  }

  /** The fitted absorber, unless the transmission's scale is unknown. */
  public Optional<Absorber> absorber() {
    double loss = Math.max(0, fit.estimate(1).value());
    return saturable()
        .map(depth -> new Absorber(depth.value(), loss, saturationIntensity().value()));
  }

  @Override
  public String toString() {
    String losses = "αS = " + fit.estimate(0) + ", αNS = " + fit.estimate(1) + ", ";
    return (absolute ? losses : "") + "Is = " + saturationIntensity();
  }
}
