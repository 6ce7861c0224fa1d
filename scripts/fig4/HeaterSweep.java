package eigenlight.sweeps;

import eigenlight.chip.Flaw;
import eigenlight.io.InputException;
import java.util.Arrays;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.apache.commons.math3.analysis.ParametricUnivariateFunction;
import org.apache.commons.math3.stat.StatUtils;
import org.apache.commons.math3.stat.regression.SimpleRegression;
import org.jspecify.annotations.Nullable;

/**
 * A test interferometer's transmission against its heater's drive (Fig. 4B), fitted as a cosine of
 * the electrical power.
 */
public final class HeaterSweep {
  private static final double PAPER_PI_VOLTS = 2.11;
  private static final double PAPER_PI_WATTS = 10.2e-3;

  /** The resistance at which the paper's Vπ gives its Pπ. */
  private static final double NOMINAL_OHMS = PAPER_PI_VOLTS * PAPER_PI_VOLTS / PAPER_PI_WATTS;

  private static final int SIMULATED_POINTS = 67;
  private static final int GUESS_POINTS = 1000;
  private static final int MAX_HALF_TURNS = 100;

  /** The parameters are the mean, the cosine's and the sine's amplitudes, and the heat for π. */
  private static final ParametricUnivariateFunction CURVE =
      new ParametricUnivariateFunction() {
        @Override
        public double value(double heat, double... p) {
          double phase = Math.PI * heat / p[3];
          return p[0] + p[1] * Math.cos(phase) + p[2] * Math.sin(phase);
        }

        @Override
        public double[] gradient(double heat, double... p) {
          double phase = Math.PI * heat / p[3];
          double cos = Math.cos(phase);
          double sin = Math.sin(phase);
          return new double[] {1, cos, sin, (p[1] * sin - p[2] * cos) * phase / p[3]};
        }
      };

  /** What was swept. The phase follows the power, and so the square of a voltage or a current. */
  private enum Drive {
    VOLTS("voltage (V)"),
    MILLIAMPS("current (mA)"),
    MILLIWATTS("heater power (mW)");

    private final String label;

    Drive(String label) {
      this.label = label;
    }
  }

  private final Drive drive;
  private final double[] swept;
  private final double[] transmissions;
  private final CurveFit fit;

  /** The resistance in kΩ against the power in mW, if it is known. The drive is then in volts. */
  private final @Nullable SimpleRegression resistance;

  private HeaterSweep(Drive drive, double[] swept, double[] light, double @Nullable [] milliamps) {
    CurveFit.checkPoints(swept, light);
    double brightest = StatUtils.max(light);
    InputException.require(
        brightest > 0 && StatUtils.min(light) > -0.05 * brightest,
        "the light is negative; if it is in decibels, put (dB) or (dBm) in its heading");
    InputException.require(
        drive != Drive.MILLIWATTS || StatUtils.min(swept) > -0.05 * StatUtils.max(swept),
        "a heater's power cannot be negative");
    this.drive = drive;
    this.swept = swept.clone();
    transmissions = Arrays.stream(light).map(t -> t / brightest).toArray();
    double[] heat = new double[swept.length];
    Arrays.setAll(
        heat, i -> milliamps == null ? heat(swept[i]) : Math.abs(swept[i] * milliamps[i]));
    resistance = milliamps == null ? null : resistance(swept, heat);
    fit =
        new CurveFit(
            "an interferometer's fringe", CURVE, guess(heat, transmissions), heat, transmissions);
    InputException.require(
        piHeat().value() < 2 * (StatUtils.max(heat) - StatUtils.min(heat)),
        "the sweep covers less than π/2; sweep further");
  }

  /**
   * Fits light on any linear scale against whichever of the rest were measured. Any two of them
   * determine Vπ, Iπ and Pπ, and one alone only its own. Measured columns come before {@code ohms}.
   */
  public static HeaterSweep of(
      double[] light,
      double @Nullable [] volts,
      double @Nullable [] milliamps,
      double @Nullable [] milliwatts,
      @Nullable Double ohms) {
    for (double[] column : Arrays.asList(volts, milliamps, milliwatts)) {
      CurveFit.checkLengths(light, column == null ? light : column);
    }
    if (volts != null && milliamps != null) {
      return new HeaterSweep(Drive.VOLTS, volts, light, milliamps);
    } else if (volts != null && milliwatts != null) {
      return of(light, volts, quotient(milliwatts, volts), null, null);
    } else if (milliamps != null && milliwatts != null) {
      return of(light, quotient(milliwatts, milliamps), milliamps, null, null);
    }
    Drive drive =
        volts != null ? Drive.VOLTS : milliamps != null ? Drive.MILLIAMPS : Drive.MILLIWATTS;
    double[] swept = volts != null ? volts : milliamps != null ? milliamps : milliwatts;
    if (swept == null) {
      throw new InputException("a heater's sweep needs voltages, currents or powers");
    } else if (ohms == null) {
      return new HeaterSweep(drive, swept, light, null);
    }
    double kilohms = ohms / 1000;
    double[] across =
        switch (drive) {
          case VOLTS -> swept;
          case MILLIAMPS -> Arrays.stream(swept).map(i -> i * kilohms).toArray();
          case MILLIWATTS ->
              Arrays.stream(swept).map(p -> Math.sqrt(Math.abs(p) * kilohms)).toArray();
        };
    return of(light, across, Arrays.stream(across).map(v -> v / kilohms).toArray(), null, null);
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
    return of(transmissions, volts, milliamps, null, null);
  }

  /** The voltages, currents or powers, as {@link #sweptLabel} says. */
  public double[] swept() {
    return swept.clone();
  }

  /** The swept quantity and its unit, such as "voltage (V)". */
  public String sweptLabel() {
    return drive.label;
  }

  /** Normalised to the brightest point. */
  public double[] transmissions() {
    return transmissions.clone();
  }

  /** The fitted transmission at a value of the swept quantity. */
  public double fitted(double at) {
    if (resistance == null) {
      return fit.at(heat(at));
    }
    // The root of P · (R₀ + slope · P) = V².
    double cold = resistance.getIntercept();
    return fit.at(
        2 * at * at / (cold + Math.sqrt(cold * cold + 4 * resistance.getSlope() * at * at)));
  }

  /** Pπ, if the sweep determines it. */
  public Optional<Estimate> piMilliwatts() {
    return resistance != null || drive == Drive.MILLIWATTS
        ? Optional.of(piHeat())
        : Optional.empty();
  }

  /** Vπ, the voltage that gives Pπ, if the sweep determines it. */
  public Optional<Estimate> piVolts() {
    return rootOfPiHeat(Drive.VOLTS, 1);
  }

  /** Iπ, the current that gives Pπ, if the sweep determines it. */
  public Optional<Estimate> piMilliamps() {
    return rootOfPiHeat(Drive.MILLIAMPS, -1);
  }

  @Override
  public String toString() {
    StringJoiner known = new StringJoiner(", ");
    piVolts().ifPresent(volts -> known.add("Vπ = " + volts + " V"));
    piMilliamps().ifPresent(milliamps -> known.add("Iπ = " + milliamps + " mA"));
    piMilliwatts().ifPresent(milliwatts -> known.add("Pπ = " + milliwatts + " mW"));
    return known.toString();
  }

  /** The heater's power, up to a factor that is unknown without its resistance. */
  private double heat(double driven) {
    return drive == Drive.MILLIWATTS ? driven : driven * driven;
  }

  private Estimate piHeat() {
    Estimate signed = fit.estimate(3);
    return new Estimate(Math.abs(signed.value()), signed.error());
  }

  /** √(Pπ · R) for the voltage, and √(Pπ / R) for the current. */
  private Optional<Estimate> rootOfPiHeat(Drive wanted, int powerOfResistance) {
    if (resistance == null && drive != wanted) {
      return Optional.empty();
    }
    Estimate heat = piHeat();
    double kilohms = resistance == null ? 1 : resistance.predict(heat.value());
    double error =
        resistance == null ? 0 : Math.sqrt(resistance.getMeanSquareError() / resistance.getN());
    double relative = Math.hypot(heat.error() / heat.value(), error / kilohms) / 2;
    return Optional.of(
        new Estimate(1, relative)
            .times(Math.sqrt(heat.value() * Math.pow(kilohms, powerOfResistance))));
  }

  private static SimpleRegression resistance(double[] volts, double[] milliwatts) {
    SimpleRegression kilohms = new SimpleRegression();
    double top = StatUtils.max(milliwatts);
    for (int i = 0; i < volts.length; i++) {
      // Small currents are mostly the ammeter's noise.
      if (milliwatts[i] > top / 20) {
        kilohms.addData(milliwatts[i], volts[i] * volts[i] / milliwatts[i]);
      }
    }
    double middle = kilohms.predict(top / 2);
    InputException.require(
        middle > 0.005 && middle < 100 && Math.sqrt(kilohms.getMeanSquareError()) < middle / 10,
        "the columns give no steady resistance from 5 Ω to 100 kΩ; check their units, such as mA");
    return kilohms;
  }

  private static double[] quotient(double[] milliwatts, double[] divisors) {
    return IntStream.range(0, divisors.length)
        .mapToDouble(i -> divisors[i] == 0 ? 0 : milliwatts[i] / divisors[i])
        .toArray();
  }

  /** The strongest period in the points, since a fit cannot cross from one fringe to another. */
  private static double[] guess(double[] allHeat, double[] allLight) {
    int[] sample =
        allHeat.length <= GUESS_POINTS
            ? IntStream.range(0, allHeat.length).toArray()
            : new SplittableRandom(0).ints(GUESS_POINTS, 0, allHeat.length).toArray();
    double[] heat = Arrays.stream(sample).mapToDouble(i -> allHeat[i]).toArray();
    double[] light = Arrays.stream(sample).mapToDouble(i -> allLight[i]).toArray();
    double span = StatUtils.max(heat) - StatUtils.min(heat);
    double mean = StatUtils.mean(light);
    double most = Math.min(MAX_HALF_TURNS, (double) Arrays.stream(heat).distinct().count() / 3);
    double[] best = {mean, 0, 0, span};
    double least = Double.POSITIVE_INFINITY;
    for (double halfTurns = 0.5; halfTurns < most; halfTurns += 0.1) {
      double[] trial = {mean, 0, 0, span / halfTurns};
      for (int i = 0; i < heat.length; i++) {
        double phase = Math.PI * heat[i] / trial[3];
        double weight = 2 * (light[i] - mean) / heat.length;
        trial[1] += weight * Math.cos(phase);
        trial[2] += weight * Math.sin(phase);
      }
      double error = CurveFit.squaredError(p -> CURVE.value(p, trial), heat, light);
      if (error < least) {
        least = error;
        best = trial;
      }
    }
    return best;
  }
}
