package eigenlight.chip;

import eigenlight.chip.fit.Noise;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.math3.stat.StatUtils;

/** How well a chip repeats itself, from the readings whose settings came round again. */
final class Repeatability {
  /** For each repeat, the amplitudes' root mean square change since the last time. */
  private final List<Double> steps = new ArrayList<>();

  private double largestChange = Double.NaN;

  Repeatability(List<Reading> readings, double[] meanWatts) {
    Map<Integer, Reading> first = new HashMap<>();
    Map<Integer, Reading> last = new HashMap<>();
    double typical = Arrays.stream(meanWatts).sum();
    for (Reading reading : readings) {
      int key = 31 * Arrays.hashCode(reading.settings()) + reading.lit().hashCode();
      Reading earliest = first.putIfAbsent(key, reading);
      Reading before = last.put(key, reading);
      if (earliest != null
          && before != null
          && reading.repeats(before)
          && !reading.lit().isEmpty()) {
        steps.add(distance(reading.watts(), before.watts(), meanWatts));
        double change = StatUtils.sum(absoluteChanges(reading.watts(), earliest.watts()));
        // Against the typical sum at least, so that noise on a dim reading does not pass for drift.
        change /= Math.max(typical, StatUtils.sum(earliest.watts()));
        largestChange = steps.size() == 1 ? change : Math.max(largestChange, change);
      }
    }
  }

  /** The root mean square difference of two readings' amplitudes, over the lit ports. */
  static double distance(double[] one, double[] other, double[] meanWatts) {
    double squares = 0;
    int lit = 0;
    for (int port = 0; port < meanWatts.length; port++) {
      if (meanWatts[port] > 0) {
        double a = Noise.amplitude(one[port] / meanWatts[port]);
        squares += Math.pow(a - Noise.amplitude(other[port] / meanWatts[port]), 2);
        lit++;
      }
    }
    return Math.sqrt(squares / lit);
  }

  int count() {
    return steps.size();
  }

  /** One reading's noise in amplitude, or NaN. It is a median, so one sudden change is no noise. */
  double noise() {
    return StatUtils.percentile(steps.stream().mapToDouble(s -> s).toArray(), 50) / Math.sqrt(2);
  }

  double largestChange() {
    return largestChange;
  }

  private static double[] absoluteChanges(double[] now, double[] before) {
    double[] changes = new double[now.length];
    Arrays.setAll(changes, port -> Math.abs(now[port] - before[port]));
    return changes;
  }
}
