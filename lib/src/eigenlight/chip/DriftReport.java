package eigenlight.chip;

import eigenlight.io.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.apache.commons.math3.stat.StatUtils;

/**
 * Puts a run's {@link DriftModel} into words, and tells a listener each time that they have grown.
 */
final class DriftReport {
  /** Radians, or a share of the light. Smaller changes are corrected and not mentioned. */
  private static final double NOTABLE = 0.03;

  private static final int MOST_PORTS_NAMED = 2;

  private final DriftModel drift;
  private final Consumer<String> listener;
  private double[] told;

  DriftReport(DriftModel drift, Consumer<String> listener) {
    this.drift = drift;
    this.listener = listener;
    told = drift.none();
  }

  /** How a chip in this state differs from its twin. It is empty if the difference is slight. */
  String describe(double[] state) {
    double[] levels = new double[drift.ports.length];
    Arrays.setAll(levels, i -> drift.level(state, i));
    double common = StatUtils.percentile(levels, 50);
    List<String> parts = new ArrayList<>();
    for (int i = 0; i < levels.length; i++) {
      if (Math.abs(Math.log(levels[i] / common)) > NOTABLE) {
        parts.add(
            Text.format("port %d gets %.2f times its share", drift.ports[i], levels[i] / common));
      }
    }
    if (parts.size() > MOST_PORTS_NAMED) {
      parts = new ArrayList<>(List.of("the coupling of " + parts.size() + " ports has changed"));
    }
    if (Math.abs(Math.log(common)) > NOTABLE) {
      String factor = Text.rounded(common, common < 1 ? 2 : 3);
      parts.add(0, "the laser's light arrives " + factor + " times as strong");
    }
    double moved = phaseDistance(drift.none(), state);
    if (moved > NOTABLE / 2) {
      parts.add("the phases have drifted by " + Text.rounded(moved, 2) + " rad");
    }
    return String.join(", ", parts);
  }

  void jumped(long reading, double[] state) {
    tellIfBeyond(NOTABLE, reading, state);
  }

  /** Drift is told each time that it has about doubled, so a long run prints few lines. */
  void drifted(long reading, double[] state) {
    tellIfBeyond(2 * NOTABLE + distance(drift.none(), told), reading, state);
  }

  private void tellIfBeyond(double least, long reading, double[] state) {
    if (distance(told, state) > least) {
      told = state;
      String now = describe(state);
      listener.accept(
          Text.format(
              "At reading %d, %s.",
              reading, now.isEmpty() ? "the chip is as it was" : now + "; this is corrected"));
    }
  }

  private double distance(double[] from, double[] to) {
    double largest = phaseDistance(from, to);
    for (int i = 0; i < drift.ports.length; i++) {
      double factor = drift.level(to, i) / drift.level(from, i);
      largest = Math.max(largest, Math.abs(Math.log(factor)));
    }
    return largest;
  }

  /** The root mean square over the visible phases. */
  private double phaseDistance(double[] from, double[] to) {
    double squares = 0;
    for (int i = 0; i < drift.visiblePhases(); i++) {
      squares += Math.pow(to[i] - from[i], 2) / drift.visiblePhases();
    }
    return Math.sqrt(squares);
  }
}
