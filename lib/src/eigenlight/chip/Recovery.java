package eigenlight.chip;

import eigenlight.io.InputException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.StatUtils;

/**
 * Finds the chip again, at the start of a run or after a reading that the twin did not expect. It
 * reads the chip at random settings, where a dead or miswired heater cannot pass for a shifted
 * phase, and tries the simplest explanations first.
 */
final class Recovery {
  /**
   * The mean χ² of a power below which a change explains the readings. It is 1 for a sound chip.
   */
  private static final double EXPLAINED = 2.5;

  /** The same for the last explanation, whose failure stops the run. */
  private static final double NEARLY_EXPLAINED = 4;

  /** A port that has lost more of its light than this is not followed. */
  static final double LEAST_LEVEL = 0.02;

  private static final int CONFIRMING_READINGS = 4;
  private static final int LEVEL_READINGS = 8;
  private static final int LEAST_PHASE_READINGS = 24;
  private static final int POWERS_PER_PHASE = 4;

  /** The radians by which phases are thought to jump, as between two days. */
  private static final double PHASE_JUMP = 0.15;

  /** A meter may read this much lower at one input's whole power, once its light has changed. */
  private static final double COMPRESSION_JUMP = 0.05;

  /** The filter after the readings, and whether it had to allow for a jump. */
  record Found(KalmanFilter filter, boolean jumped) {}

  private record Fit(KalmanFilter filter, double misfit, int worstReading) {}

  private final DriftModel drift;
  private final KalmanFilter before;
  private final double slack;
  private final Supplier<Reading> probe;
  private final List<Reading> readings = new ArrayList<>();

  Recovery(DriftModel drift, KalmanFilter before, double slack, Supplier<Reading> probe) {
    this.drift = drift;
    this.before = before;
    this.slack = slack;
    this.probe = probe;
  }

  /** Throws, with the likely cause, if the chip has changed in a way that cannot be followed. */
  Found find(Reading first) {
    readings.add(first);
    readUpTo(CONFIRMING_READINGS);
    Fit unchanged = fit(before, before.state(), 1);
    if (unchanged.misfit < EXPLAINED) {
      return new Found(unchanged.filter, false);
    }
    readUpTo(LEVEL_READINGS);
    FaultFinder faults = new FaultFinder(drift.twin(before.state()), readings);
    double[] levels = faults.levels();
    if (StatUtils.min(levels) < LEAST_LEVEL) {
      throw new InputException(faults.darkness());
    }
    double[] guess = withLevels(levels);
    for (double[] jump : levelJumps(guess)) {
      Fit fit = fit(before.afterJump(jump), guess, 1, 1, 1);
      if (fit.misfit < EXPLAINED) {
        return new Found(fit.filter, true);
      }
    }
    Optional<String> fault = faults.wiringFault();
    if (fault.isPresent()) {
      throw new InputException(fault.get());
    }
    return new Found(withPhases(guess), true);
  }

  /** The laser alone, then one port alone, then all of them. */
  private List<double[]> levelJumps(double[] guess) {
    double[] old = before.state();
    double[] onePort = drift.none();
    int port = 0;
    for (int i = 1; i < drift.ports.length; i++) {
      int at = drift.portAt(i);
      int most = drift.portAt(port);
      port = Math.abs(guess[at] - old[at]) > Math.abs(guess[most] - old[most]) ? i : port;
    }
    onePort[drift.portAt(port)] = 1;
    onePort[drift.compressionAt(port)] = COMPRESSION_JUMP;
    return List.of(
        drift.state(0, 0, COMPRESSION_JUMP, 1), onePort, drift.state(0, 0.3, COMPRESSION_JUMP, 1));
  }

  private KalmanFilter withPhases(double[] guess) {
    int needed = POWERS_PER_PHASE * drift.visiblePhases() / drift.ports.length;
    readUpTo(Math.max(LEAST_PHASE_READINGS, needed));
    KalmanFilter jump =
        before.quickened().afterJump(drift.state(PHASE_JUMP, 0.2, COMPRESSION_JUMP, 1));
    // The first passes trust the readings less, while the derivatives are still far off.
    double[] distrust = {100, 100, 30, 30, 30, 10, 10, 3, 1, 1};
    Fit fit = fit(jump, guess, distrust);
    if (fit.misfit >= NEARLY_EXPLAINED) {
      // One glitch of a meter should not end a run.
      readings.remove(fit.worstReading);
      fit = fit(jump, guess, distrust);
    }
    if (fit.misfit >= NEARLY_EXPLAINED) {
      FaultFinder faults = new FaultFinder(drift.twin(before.state()), readings);
      throw new InputException(faults.wiringFault().orElseGet(faults::unexplained));
    }
    return fit.filter;
  }

  /** The state before, with the ports' common factor on the laser and the rest on each port. */
  private double[] withLevels(double[] levels) {
    double common = StatUtils.percentile(levels, 50);
    double[] state = before.state();
    state[state.length - 1] += Math.log(common);
    for (int i = 0; i < levels.length; i++) {
      state[drift.portAt(i)] += Math.log(levels[i] / common);
    }
    return state;
  }

  /**
   * Gauss–Newton: each pass runs the filter over all readings, with the last pass's derivatives.
   */
  private Fit fit(KalmanFilter prior, double[] guess, double... distrust) {
    double[] at = guess;
    KalmanFilter filter = before;
    double[] squares = new double[readings.size()];
    for (double factor : distrust) {
      filter = prior.afterJump(drift.none());
      for (int i = 0; i < squares.length; i++) {
        KalmanFilter.Innovation innovation =
            drift.innovation(filter, at, readings.get(i), factor * slack);
        squares[i] = innovation.chiSquared();
        if (Double.isInfinite(squares[i])) {
          return new Fit(before, Double.POSITIVE_INFINITY, i);
        }
        innovation.accept();
      }
      at = filter.state();
    }
    int worst =
        IntStream.range(0, squares.length).reduce(0, (a, b) -> squares[b] > squares[a] ? b : a);
    return new Fit(
        filter, Arrays.stream(squares).sum() / (squares.length * drift.ports.length), worst);
  }

  private void readUpTo(int count) {
    while (readings.size() < count) {
      readings.add(probe.get());
    }
  }
}
