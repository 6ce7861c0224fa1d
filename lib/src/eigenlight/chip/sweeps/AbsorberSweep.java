package eigenlight.chip.sweeps;

import eigenlight.chip.Flaw;
import eigenlight.io.InputException;
import eigenlight.optics.Absorber;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.apache.commons.math3.analysis.ParametricUnivariateFunction;
import org.apache.commons.math3.stat.StatUtils;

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
  private final CurveFit fit;

  /** Fits intensities in any unit, which I_s then shares, and transmissions from 0 to 1. */
  public AbsorberSweep(double[] intensities, double[] transmissions) {
    CurveFit.checkPoints(intensities, transmissions);
    InputException.require(
        Arrays.stream(intensities).allMatch(i -> i >= 0), "an intensity cannot be negative");
    InputException.require(
        Arrays.stream(transmissions).allMatch(t -> t >= 0 && t <= 1),
        "transmissions must be fractions from 0 to 1, not percentages or decibels");
    this.intensities = intensities.clone();
    this.transmissions = transmissions.clone();
    double least = StatUtils.min(transmissions);
    double most = StatUtils.max(transmissions);
    double[] guess = {most - least, 1 - most, Math.log(StatUtils.percentile(intensities, 50))};
    fit = new CurveFit("a saturable absorber's curve", CURVE, guess, intensities, transmissions);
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

  /** α_S. */
  public Estimate saturable() {
    return fit.estimate(0);
  }

  /** α_NS. */
  public Estimate nonSaturable() {
    return fit.estimate(1);
  }

  /** I_s. */
  public Estimate saturationIntensity() {
    Estimate log = fit.estimate(2);
    return new Estimate(1, log.error()).times(Math.exp(log.value()));
  }

  @Override
  public String toString() {
    return "αS = " + saturable() + ", αNS = " + nonSaturable() + ", Is = " + saturationIntensity();
  }
}
