package eigenlight.chip;

import eigenlight.chip.fit.Noise;
import eigenlight.io.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.math3.stat.StatUtils;
import org.apache.commons.math3.util.MathArrays;

/** How well a chip repeats itself, from the readings whose settings came round again. */
final class Repeatability {
  private static final double NOTABLE_CHANGE = 0.03;

  /** For each repeat, the amplitudes' root mean square change since the last time. */
  private final List<Double> steps = new ArrayList<>();

  private double largestChange = Double.NaN;

  Repeatability(List<Reading> readings, double[] meanWatts) {
    Map<Object, Reading> first = new HashMap<>();
    Map<Object, Reading> last = new HashMap<>();
    double typical = Arrays.stream(meanWatts).sum();
    for (Reading reading : readings) {
      Reading earliest = first.putIfAbsent(reading.key(), reading);
      Reading before = last.put(reading.key(), reading);
      if (earliest != null && before != null && !reading.lit().isEmpty()) {
        steps.add(distance(reading.watts(), before.watts(), meanWatts));
        double change = MathArrays.distance1(reading.watts(), earliest.watts());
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

  /** One sentence on the largest change, given whether a twin has found drift. */
  String describe(boolean drifts) {
    if (steps.isEmpty()) {
      return "No reading was repeated.";
    }
    String cause = drifts ? ", so the chip drifts." : ", by noise or drift.";
    return "A repeated reading moved by up to "
        + Text.percent(largestChange)
        + (largestChange <= NOTABLE_CHANGE ? "." : cause);
  }
}
