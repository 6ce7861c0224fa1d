package eigenlight.chip;

import com.google.common.primitives.Ints;
import eigenlight.chip.fit.FittedChip;
import eigenlight.chip.fit.Noise;
import eigenlight.chip.fit.Residuals;
import eigenlight.io.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Finds heaters or meters that had not settled when they were read, so that each reading holds a
 * share of the one before. A fit's errors then follow the previous reading and not the next one,
 * which no noise and no fault of the model does. So the errors are regressed on the difference
 * between those two.
 */
final class Settling {
  /** The share of a reading by which a derivative is taken. */
  private static final double STEP = 0.01;

  /** The standard deviations of evidence that chance does not give. */
  private static final double SURE = 3.5;

  /** How a reading's amplitude would change for each share of previous less next reading in it. */
  @FunctionalInterface
  private interface Slope {
    double at(int reading, int port);
  }

  /** The share of the previous reading that is left in each, and the error that this causes. */
  private record Lag(double share, double error, double evidence) {}

  private final double harmless;
  private final Residuals fitted;
  private final double[] meanWatts;
  private final double[][] watts;
  private final List<String> findings = new ArrayList<>();
  private double error;

  /** A lag that causes no more than the {@code harmless} amplitude error is passed over. */
  Settling(Survey survey, FittedChip device, double[] meanWatts, double harmless) {
    this.harmless = harmless;
    this.meanWatts = meanWatts;
    watts = survey.readings().stream().map(Reading::watts).toArray(double[][]::new);
    fitted = Residuals.of(device, survey.observations(0, meanWatts));
    int[] ports = IntStream.range(0, meanWatts.length).filter(p -> meanWatts[p] > 0).toArray();

    double[][] drives = survey.drives();
    double[][] lagged = survey.drives();
    for (int i = 1; i < drives.length - 1; i++) {
      for (int heater = 0; heater < drives[i].length; heater++) {
        lagged[i][heater] += STEP * (drives[i - 1][heater] - drives[i + 1][heater]);
      }
    }
    Residuals slow = Residuals.of(device, survey.observations(lagged, 0, meanWatts));
    note(
        "the heaters are slow",
        regress((i, port) -> (slow.amplitude(i, port) - fitted.amplitude(i, port)) / STEP, ports));

    Lag meters = regress(this::ofMeter, ports);
    int[] own = IntStream.of(ports).filter(p -> isFound(regress(this::ofMeter, p))).toArray();
    Lag others =
        regress(this::ofMeter, IntStream.of(ports).filter(p -> !Ints.contains(own, p)).toArray());
    if (own.length > 0 && own.length < ports.length && others.share < meters.share / 2) {
      note("the meters are slow on the ports " + Ints.asList(own), regress(this::ofMeter, own));
    } else {
      note("the meters are slow", meters);
    }
  }

  /** The amplitude error that all lag causes, or 0 if none is found. */
  double error() {
    return error;
  }

  /** What is slow, and what to do, from a small letter on. */
  String advice() {
    return String.join(", and ", findings)
        + ". Lengthen the settling time, and take the readings again.";
  }

  private void note(String what, Lag lag) {
    if (isFound(lag)) {
      error = Math.hypot(error, lag.error);
      findings.add(
          Text.format(
              "%s: each reading holds at least %s of the one before",
              what, Text.percent(lag.share)));
    }
  }

  private boolean isFound(Lag lag) {
    return lag.evidence > SURE && lag.error > harmless;
  }

  private double ofMeter(int i, int port) {
    double lagged = power(i, port) + STEP * (power(i - 1, port) - power(i + 1, port));
    return (Noise.amplitude(lagged) - fitted.amplitude(i, port)) / STEP;
  }

  private double power(int reading, int port) {
    return Noise.power(fitted.amplitude(reading, port));
  }

  private Lag regress(Slope slope, int... ports) {
    double products = 0;
    double scatter = Double.MIN_NORMAL;
    double squares = Double.MIN_NORMAL;
    for (int i = 1; i < watts.length - 1; i++) {
      double product = 0;
      for (int port : ports) {
        double miss = Noise.amplitude(watts[i][port] / meanWatts[port]) - fitted.amplitude(i, port);
        product += slope.at(i, port) * miss;
        squares += Math.pow(slope.at(i, port), 2);
      }
      products += product;
      scatter += product * product;
    }
    // Half of the slope's variance comes from the next reading, which leaves no trace.
    double share = 2 * products / squares;
    double caused = share * Math.sqrt(squares / (2.0 * watts.length * Math.max(1, ports.length)));
    return new Lag(
        share, caused, products / Math.sqrt(scatter - products * products / watts.length));
  }
}
