package eigenlight.chip;

import static eigenlight.chip.Chip.HEATERS;
import static eigenlight.chip.Chip.PORTS;

import eigenlight.io.InputException;
import eigenlight.io.Text;
import eigenlight.train.Parallel;
import eigenlight.train.Progress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.function.IntPredicate;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;

/**
 * A twin fitted to readings of an unknown chip, with the checks on it.
 *
 * <p>{@code Calibration.of(chip).twin()}
 */
public final class Calibration {
  public static final int DEFAULT_READINGS = 200;
  public static final int MIN_READINGS = 80;
  private static final int MAX_READINGS = 20_000;

  /** A full turn and a margin for weak heaters. More would only wear them. */
  private static final double ENOUGH_VOLTS = 3.3;

  private static final int REFERENCE_EVERY = 50;
  private static final int HOLD_OUT_EVERY = 8;

  /** A twin with a held-out error above this is refused. A constant scores about 0.45. */
  private static final double POOR = 0.08;

  private static final double NOTABLE_CHANGE = 0.03;

  /** One held-out power, and what the twin made of it before it had seen it. */
  public record Check(int port, double measuredWatts, double predictedWatts) {}

  private final Twin twin;
  private final List<Check> checks = new ArrayList<>();
  private final double error;
  private final double constantError;
  private final double referenceChange;

  private Calibration(Survey survey, long seed, Progress progress) {
    List<Reading> readings = survey.readings();
    checkBudget(readings.size());
    InputException.require(
        survey.variesEveryHeater(),
        "these readings leave some heaters nearly still; a log from tune or solve cannot be"
            + " refitted");
    Set<Integer> dark = darkPorts(readings);
    Evidence all = Evidence.of(readings, 0, dark);
    IntPredicate heldOut = i -> i % HOLD_OUT_EVERY == 3 && !repeatsFirst(readings, i);
    DeviceSearch search = new DeviceSearch(all.keep(heldOut.negate()), seed);
    Device sketch = search.sketch();
    progress.advance(0.3);
    Device device = all.misfit(sketch) > 3 * POOR ? sketch : search.finish(sketch);
    progress.advance(0.5);
    error = all.keep(heldOut).misfit(device);
    constantError = all.keep(heldOut).constantMisfit();
    for (int i = 0; i < readings.size(); i++) {
      Reading reading = readings.get(i);
      double[] predicted = device.watts(reading.volts(), all.items.get(i).time());
      for (int port = 0; heldOut.test(i) && port < PORTS; port++) {
        if (!dark.contains(port)) {
          checks.add(new Check(port, reading.watts()[port], predicted[port]));
        }
      }
    }
    if (!isPoor()) {
      device = new DeviceFit(all, device, DeviceSearch.FINE).learn(3).device();
    }
    progress.advance(0.2);
    referenceChange = referenceChange(readings);
    twin = new Twin(survey.chipName(), survey.topVolts(), device, dark, readings);
  }

  public static Calibration of(Chip chip) {
    return of(chip, DEFAULT_READINGS, 1);
  }

  /** Takes exactly this many readings and fits them. */
  public static Calibration of(Chip chip, int readings, long seed) {
    return fit(survey(chip, readings, seed, Progress.NONE), seed, Progress.NONE);
  }

  /** Fits readings taken before, such as those of {@link ReadingLog#load}. */
  public static Calibration fit(Survey survey, long seed, Progress progress) {
    return new Calibration(survey, seed, progress);
  }

  /** Reads the chip at random heater powers. The first setting comes round again, to show drift. */
  public static Survey survey(Chip chip, int count, long seed, Progress progress) {
    checkBudget(count);
    double top = Math.min(ENOUGH_VOLTS, chip.maxVolts());
    SplittableRandom random = new SplittableRandom(seed);
    List<Reading> readings = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      Parallel.checkStopped();
      double[] volts = new double[HEATERS];
      Arrays.setAll(volts, heater -> Reading.settable(top * Math.sqrt(random.nextDouble())));
      boolean repeat = i > 0 && (i % REFERENCE_EVERY == 0 || i == count - 1);
      readings.add(Reading.take(chip, repeat ? readings.get(0).volts() : volts));
      progress.advance(1.0 / count);
    }
    return new Survey(chip.name(), readings);
  }

  public static void checkBudget(int readings) {
    InputException.require(
        readings >= MIN_READINGS && readings <= MAX_READINGS,
        Text.format(
            "calibration needs %d to %d readings, not %d", MIN_READINGS, MAX_READINGS, readings));
  }

  /** The twin, refitted with the held-out readings too. Throws if it failed its check. */
  public Twin twin() {
    InputException.require(
        !isPoor(),
        Text.format(
            "the fit is poor: it misses held-out readings by %s, where %s is allowed and a constant"
                + " misses by %s. %s",
            Text.percent(error),
            Text.percent(POOR),
            Text.percent(constantError),
            referenceChange > NOTABLE_CHANGE
                ? describeReference() + " Steady the chip and the laser."
                : "Check the channel map, the order of the meters and the settling time, or take"
                    + " more readings."));
    return twin;
  }

  public boolean isPoor() {
    return !(error <= POOR);
  }

  /** The root mean square error of held-out amplitudes, against each port's typical amplitude. */
  public double error() {
    return error;
  }

  /** The same error for the best constant. */
  public double constantError() {
    return constantError;
  }

  public List<Check> checks() {
    return Collections.unmodifiableList(checks);
  }

  /** The largest change of the repeated reading's powers, as a share of their sum. */
  public double referenceChange() {
    return referenceChange;
  }

  private static double referenceChange(List<Reading> readings) {
    double[] first = readings.get(0).watts();
    double largest = 0;
    for (int i = 1; i < readings.size(); i++) {
      double change = 0;
      for (int port = 0; repeatsFirst(readings, i) && port < PORTS; port++) {
        change += Math.abs(readings.get(i).watts()[port] - first[port]);
      }
      largest = Math.max(largest, change / Arrays.stream(first).map(Math::abs).sum());
    }
    return largest;
  }

  private static boolean repeatsFirst(List<Reading> readings, int index) {
    return Arrays.equals(readings.get(index).volts(), readings.get(0).volts());
  }

  /**
   * Under random phases a lit port's power is speckle, whose deviation is near its mean. A dark
   * port shows a steady floor, noise about zero, or next to nothing beside the others.
   */
  private static Set<Integer> darkPorts(List<Reading> readings) {
    DescriptiveStatistics[] powers = new DescriptiveStatistics[PORTS];
    Arrays.setAll(powers, port -> new DescriptiveStatistics());
    for (Reading reading : readings) {
      for (int port = 0; port < PORTS; port++) {
        powers[port].addValue(reading.watts()[port]);
      }
    }
    double brightest =
        Arrays.stream(powers).mapToDouble(DescriptiveStatistics::getMean).max().orElse(0);
    Set<Integer> dark = new TreeSet<>();
    for (int port = 0; port < PORTS; port++) {
      double mean = powers[port].getMean();
      double contrast = powers[port].getStandardDeviation() / mean;
      long positive = Arrays.stream(powers[port].getValues()).filter(watts -> watts > 0).count();
      if (!(mean > 1e-3 * brightest && contrast > 0.2 && positive > 0.7 * readings.size())) {
        dark.add(port);
      }
    }
    InputException.require(
        dark.size() < PORTS,
        "every port is dark or ignores the heaters: check the laser, the fibres and the driver");
    return Collections.unmodifiableSet(dark);
  }

  private String describeReference() {
    return "A repeated reading moved by up to "
        + Text.percent(referenceChange)
        + (referenceChange > NOTABLE_CHANGE ? ", so the chip drifts." : ".");
  }

  @Override
  public String toString() {
    return Text.format(
        "%s\nHeld-out amplitude error %.2f%% (a constant: %s). %s",
        isPoor() ? "A poor fit of " + twin.chipName() + "." : twin,
        100 * error,
        Text.percent(constantError),
        describeReference());
  }
}
