package eigenlight.chip;

import eigenlight.io.InputException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Holds a run's readings against the twin. The twin predicts the powers for any settings, so this
 * needs no known answer. Small misses steer a Kalman filter over the {@link DriftModel}. Large ones
 * add to a doubt, and at an alarm a {@link Recovery} looks for the cause. Each run has its own.
 */
final class Tracker {
  /** The doubt, as a sum of χ² beyond {@link #usual}, that raises an alarm. */
  private static final double ALARM = 40;

  /** Alarms and scatter are remembered for about 100 sound readings. */
  private static final double MEMORY = 0.99;

  /** More alarms than this within that memory end the run. */
  private static final double MOST_ALARMS = 6;

  /** The limits widen by this factor when alarms keep finding nothing, and then slowly close. */
  private static final double SLACK_STEP = 1.4;

  private static final double SLACK_MEMORY = 0.9995;

  /** A nonlinear chip's twin is refitted only if the laser's power has changed by less. */
  private static final double SAME_LASER = 0.06;

  /** One reading set against the twin, which changes nothing until it is accepted. */
  final class Check {
    private final Reading reading;
    private final double[] state = filter.state();
    private final KalmanFilter.Innovation innovation;

    private Check(Reading reading) {
      this.reading = reading;
      innovation = drift.innovation(filter, state, reading, slack);
    }

    boolean isDoubtful() {
      return innovation.chiSquared() > usual();
    }

    /**
     * Adds the reading to Page's cumulative sum, which one wild reading or a run of poor ones takes
     * past the limit. It returns false at that alarm, and otherwise learns from the reading.
     */
    boolean accept() {
      doubt = Math.max(0, doubt + innovation.chiSquared() - usual());
      if (doubt > ALARM) {
        return false;
      }
      innovation.accept();
      double square = innovation.chiSquared() * slack * slack / drift.ports.length;
      meanSquare += (1 - MEMORY) * (square - meanSquare);
      alarms *= MEMORY;
      slack = Math.pow(slack, SLACK_MEMORY);
      return true;
    }

    /**
     * Gives the watts at the twin's own laser level and couplings. They are scaled by earlier
     * readings only, so that the twin's prediction cannot leak into an answer.
     */
    double[] release(long number) {
      if (keepsReadings) {
        kept.add(reading);
      }
      report.drifted(number, filter.state());
      return drift.levelled(state, reading.watts());
    }
  }

  private final Consumer<String> notes;
  private final List<Reading> kept = new ArrayList<>();
  private DriftModel drift;
  private KalmanFilter filter;
  private DriftReport report;
  private double doubt;
  private double alarms;
  private double slack = 1;
  private double meanSquare = 1;
  private int recoveries;
  private boolean keepsReadings;

  /** {@code notes} hears of each change that is followed. */
  Tracker(Twin twin, Consumer<String> notes) {
    this.notes = notes;
    drift = new DriftModel(twin);
    filter = firstFilter();
    report = new DriftReport(drift, notes);
  }

  /** A fresh twin knows each phase to about 0.005 rad, and the light's level to about 1%. */
  private KalmanFilter firstFilter() {
    return new KalmanFilter(drift.state(0.005, 0.01, 0.005, 0.01));
  }

  /** The χ² up to which a reading is unremarkable. Its mean is the number of lit ports. */
  private double usual() {
    return 2 * (drift.ports.length + 2);
  }

  Check check(Reading reading) {
    return new Check(reading);
  }

  boolean isInDoubt() {
    return doubt > 0;
  }

  /** The settings that give these phases on the chip as it is now. */
  double[] settings(double[] phases) {
    double[] moved = drift.radians(filter.state());
    InputException.require(
        phases.length == moved.length,
        "the chip has " + moved.length + " heaters, not " + phases.length);
    for (int heater = 0; heater < moved.length; heater++) {
      moved[heater] = phases[heater] - moved[heater];
    }
    return drift.twin.settings(moved);
  }

  /** Counts an alarm, and throws if they come faster than the chip can be found again. */
  void countAlarm() {
    if (++alarms > MOST_ALARMS) {
      alarms = 0; // The user may mend the cause, and try again with the same run.
      throw new InputException(
          "the readings keep straying from the twin, faster than it can follow: steady the laser"
              + " and the chip's temperature, and check the settling time; then calibrate and tune"
              + " again");
    }
  }

  /**
   * Finds the chip again, or throws with the likely cause.
   *
   * @param first a reading at random settings, and {@code probe} takes more of them
   * @param number how many readings the run has taken, for the note
   */
  void recover(Reading first, Supplier<Reading> probe, long number) {
    Recovery.Found found = new Recovery(drift, filter, slack, probe).find(first);
    filter = found.filter();
    doubt = 0;
    recoveries++;
    if (found.jumped()) {
      kept.clear();
      report.jumped(number, filter.state());
    } else if (alarms > 1.5) {
      slack *= SLACK_STEP;
    }
  }

  /** From now on, keeps the released readings since the last jump, for {@link #refit}. */
  void keepReadings() {
    keepsReadings = true;
  }

  /** Fits the twin again with the kept readings, and goes on from that twin. */
  void refit() {
    // A twin holds one laser power, and a nonlinear chip's old readings would not fit a new one.
    if (kept.isEmpty() || (base().hasAbsorber() && Math.abs(Math.log(laser())) > SAME_LASER)) {
      return;
    }
    drift = new DriftModel(TwinUpdates.refitted(twin(), kept));
    filter = firstFilter();
    report = new DriftReport(drift, notes);
    kept.clear();
  }

  /** The twin to whose laser level and couplings the watts are scaled. */
  Twin base() {
    return drift.twin;
  }

  /** The twin of the chip as it is now. */
  Twin twin() {
    return drift.twin(filter.state());
  }

  /** The laser's power against the twin's. */
  double laser() {
    return drift.laser(filter.state());
  }

  /** The scatter of the last hundred readings against the twin's own error, and at least 1. */
  double scatter() {
    return Math.sqrt(Math.max(1, meanSquare));
  }

  int recoveries() {
    return recoveries;
  }

  /** How the chip now differs from its twin. It is empty if the difference is slight. */
  String describe() {
    return report.describe(filter.state());
  }
}
