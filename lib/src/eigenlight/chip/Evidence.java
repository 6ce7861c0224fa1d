package eigenlight.chip;

import static eigenlight.chip.Chip.PORTS;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import org.apache.commons.math3.stat.descriptive.SummaryStatistics;

/**
 * Readings made ready for a fit. Powers are compared as amplitudes, in units of each port's root
 * mean power, so the meters' scale never matters and phase errors weigh alike at all levels.
 */
final class Evidence {
  /** The power, against a port's mean, below which the square root is rounded off. */
  private static final double ROUNDING = 1e-3;

  /** One reading, and when it was taken. */
  record Item(Reading reading, Device.Time time) {}

  final List<Item> items;
  final Set<Integer> darkPorts;
  private final double[] meanWatts;

  private Evidence(List<Item> items, Set<Integer> darkPorts, double[] meanWatts) {
    this.items = items;
    this.darkPorts = darkPorts;
    this.meanWatts = meanWatts;
  }

  /** Readings in the order taken, of which the first {@code earlier} are from another sitting. */
  static Evidence of(List<Reading> readings, int earlier, Set<Integer> darkPorts) {
    List<Item> items = new ArrayList<>();
    for (int i = 0; i < readings.size(); i++) {
      double age = (i + 1 - readings.size()) / 1000.0;
      items.add(new Item(readings.get(i), new Device.Time(age, i < earlier)));
    }
    double[] meanWatts = new double[PORTS];
    for (Reading reading : readings) {
      for (int port = 0; port < PORTS; port++) {
        meanWatts[port] += reading.watts()[port] / readings.size();
      }
    }
    return new Evidence(items, darkPorts, meanWatts);
  }

  Evidence keep(IntPredicate index) {
    List<Item> kept = new ArrayList<>();
    for (int i = 0; i < items.size(); i++) {
      if (index.test(i)) {
        kept.add(items.get(i));
      }
    }
    return new Evidence(kept, darkPorts, meanWatts);
  }

  /** The number of powers that a fit uses. */
  int count() {
    return items.size() * (PORTS - darkPorts.size());
  }

  double meanWatts(int port) {
    return meanWatts[port];
  }

  /** A square root that stays smooth through zero, as a noisy meter can read below it. */
  double amplitude(int port, double watts) {
    double power = watts / meanWatts[port];
    return darkPorts.contains(port) ? 0 : power / Math.sqrt(Math.abs(power) + ROUNDING);
  }

  /** The slope of {@link #amplitude} by watts. */
  double amplitudeSlope(int port, double watts) {
    double power = Math.abs(watts / meanWatts[port]);
    double root = Math.sqrt(power + ROUNDING);
    return darkPorts.contains(port)
        ? 0
        : (power / 2 + ROUNDING) / (root * root * root * meanWatts[port]);
  }

  /** The {@link #misfit} of each port's mean amplitude. */
  double constantMisfit() {
    double squares = 0;
    for (int port = 0; port < PORTS; port++) {
      SummaryStatistics amplitudes = new SummaryStatistics();
      for (Item item : items) {
        amplitudes.addValue(amplitude(port, item.reading.watts()[port]));
      }
      squares += amplitudes.getSecondMoment();
    }
    return Math.sqrt(squares / count());
  }

  /** The root mean square error of a device's amplitudes. */
  double misfit(Device device) {
    double squares = 0;
    for (Item item : items) {
      double[] watts = device.watts(item.reading.volts(), item.time);
      for (int port = 0; port < PORTS; port++) {
        double error = amplitude(port, watts[port]) - amplitude(port, item.reading.watts()[port]);
        squares += error * error;
      }
    }
    return Math.sqrt(squares / count());
  }
}
