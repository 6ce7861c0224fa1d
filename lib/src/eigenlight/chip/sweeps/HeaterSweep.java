package eigenlight.chip.sweeps;

import eigenlight.chip.Flaw;
import eigenlight.io.InputException;
import eigenlight.io.Text;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.apache.commons.math3.analysis.ParametricUnivariateFunction;
import org.apache.commons.math3.complex.Complex;
import org.apache.commons.math3.complex.ComplexUtils;
import org.apache.commons.math3.stat.StatUtils;
import org.apache.commons.math3.stat.regression.SimpleRegression;

/**
 * A test interferometer's transmission against its heater's voltage (Fig. 4B), fitted as a cosine
 * of the electrical power.
 */
public final class HeaterSweep {
  private static final double PAPER_PI_VOLTS = 2.11;
  private static final double PAPER_PI_WATTS = 10.2e-3;

  /** The resistance at which the paper's Vπ gives its Pπ. */
  public static final double NOMINAL_OHMS = PAPER_PI_VOLTS * PAPER_PI_VOLTS / PAPER_PI_WATTS;

  private static final int SIMULATED_POINTS = 67;

  /** The parameters are the mean, the cosine's and the sine's amplitudes, and Pπ in mW. */
  private static final ParametricUnivariateFunction CURVE =
      new ParametricUnivariateFunction() {
        @Override
        public double value(double milliwatts, double... p) {
          double phase = Math.PI * milliwatts / p[3];
          return p[0] + p[1] * Math.cos(phase) + p[2] * Math.sin(phase);
        }

        @Override
        public double[] gradient(double milliwatts, double... p) {
          double phase = Math.PI * milliwatts / p[3];
          double cos = Math.cos(phase);
          double sin = Math.sin(phase);
          return new double[] {1, cos, sin, (p[1] * sin - p[2] * cos) * phase / p[3]};
        }
      };

  private final double[] volts;
  private final double[] transmissions;
  private final CurveFit fit;

  /** The resistance in kΩ against the power in mW. */
  private final SimpleRegression resistance = new SimpleRegression();

  /** Fits a sweep whose currents were measured. Transmissions may be on any linear scale. */
  public HeaterSweep(double[] volts, double[] transmissions, double[] milliamps) {
    CurveFit.checkPoints(volts, transmissions);
    CurveFit.checkPoints(volts, milliamps);
    InputException.require(StatUtils.max(volts) <= 100, "the voltages must be in V, not mV");
    double brightest = StatUtils.max(transmissions);
    InputException.require(
        brightest > 0 && StatUtils.min(transmissions) > -0.05 * brightest,
        "transmissions must be on a linear scale, not in decibels");
    this.volts = volts.clone();
    this.transmissions = Arrays.stream(transmissions).map(t -> t / brightest).toArray();
    double[] milliwatts = new double[volts.length];
    Arrays.setAll(milliwatts, i -> volts[i] * milliamps[i]);
    double top = StatUtils.max(milliwatts);
    for (int i = 0; i < volts.length; i++) {
      // Small currents are mostly the ammeter's noise.
      if (milliwatts[i] > top / 20) {
        resistance.addData(milliwatts[i], volts[i] / milliamps[i]);
      }
    }
    double kilohms = resistance.predict(top / 2);
    InputException.require(
        kilohms > 0.005
            && kilohms < 20
            && Math.sqrt(resistance.getMeanSquareError()) < kilohms / 10,
        "the currents give no steady resistance from 5 Ω to 20 kΩ; the third column must be in mA");
    double[] guess = guess(milliwatts, this.transmissions);
    fit = new CurveFit("an interferometer's fringe", CURVE, guess, milliwatts, this.transmissions);
    InputException.require(
        piMilliwatts().value() < 2 * top,
        "the sweep covers less than π/2; sweep to a higher voltage");
  }

  /** Fits a sweep with no currents. Pπ is then only as good as the resistance given. */
  public HeaterSweep(double[] volts, double[] transmissions, double ohms) {
    this(volts, transmissions, Arrays.stream(volts).map(v -> 1000 * v / ohms).toArray());
  }

  /** A simulated sweep of the paper's heater, with a rising resistance and noisy meters. */
  public static HeaterSweep simulated(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    double[] volts = new double[SIMULATED_POINTS];
    double[] transmissions = new double[SIMULATED_POINTS];
    double[] milliamps = new double[SIMULATED_POINTS];
    double rise = Flaw.RESISTANCE_RISE.typical();
    for (int i = 0; i < SIMULATED_POINTS; i++) {
      double heat = 2.4 * Math.pow(i / (SIMULATED_POINTS - 1.0), 2);
      double ohms = NOMINAL_OHMS * (1 + rise * heat) / (1 + rise);
      volts[i] = Math.sqrt(heat * PAPER_PI_WATTS * ohms);
      milliamps[i] = 1000 * volts[i] / ohms + 1e-3 * random.nextGaussian();
      double noise = Flaw.NOISE.typical() * random.nextGaussian();
      transmissions[i] = (0.51 + 0.49 * Math.cos(Math.PI * heat)) * (1 + noise);
    }
    return new HeaterSweep(volts, transmissions, milliamps);
  }

  /** The strongest period in the points, since a fit cannot cross from one fringe to another. */
  private static double[] guess(double[] milliwatts, double[] transmissions) {
    double top = StatUtils.max(milliwatts);
    double mean = StatUtils.mean(transmissions);
    double[] best = {mean, 0, 0, top};
    double least = Double.POSITIVE_INFINITY;
    for (double halfTurns = 0.5; halfTurns < milliwatts.length / 3.0; halfTurns += 0.1) {
      Complex wave = Complex.ZERO;
      for (int i = 0; i < milliwatts.length; i++) {
        double phase = Math.PI * halfTurns * milliwatts[i] / top;
        wave =
            wave.add(
                ComplexUtils.polar2Complex(1, phase)
                    .multiply(2 * (transmissions[i] - mean) / milliwatts.length));
      }
      double[] trial = {mean, wave.getReal(), wave.getImaginary(), top / halfTurns};
      double error = CurveFit.squaredError(p -> CURVE.value(p, trial), milliwatts, transmissions);
      if (error < least) {
        least = error;
        best = trial;
      }
    }
    return best;
  }

  public double[] volts() {
    return volts.clone();
  }

  /** Normalised to the brightest point. */
  public double[] transmissions() {
    return transmissions.clone();
  }

  public double fitted(double atVolts) {
    // The root of P · (R₀ + slope · P) = V².
    double cold = resistance.getIntercept();
    double squared = atVolts * atVolts;
    return fit.at(
        2 * squared / (cold + Math.sqrt(cold * cold + 4 * resistance.getSlope() * squared)));
  }

  /** Pπ. */
  public Estimate piMilliwatts() {
    Estimate signed = fit.estimate(3);
    return new Estimate(Math.abs(signed.value()), signed.error());
  }

  /** Vπ, the voltage that gives Pπ. */
  public Estimate piVolts() {
    Estimate power = piMilliwatts();
    double kilohms = resistance.predict(power.value());
    double resistanceError = Math.sqrt(resistance.getMeanSquareError() / resistance.getN());
    double relative = Math.hypot(power.error() / power.value(), resistanceError / kilohms) / 2;
    return new Estimate(1, relative).times(Math.sqrt(power.value() * kilohms));
  }

  @Override
  public String toString() {
    return Text.format("Vπ = %s V, Pπ = %s mW", piVolts(), piMilliwatts());
  }
}
