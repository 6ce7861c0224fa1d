package eigenlight.chip;

import eigenlight.io.InputException;
import eigenlight.train.Parallel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/**
 * Sets phases on a chip, and holds every reading against the twin. The twin predicts the powers for
 * any volts, so this needs no eigenvalue. Small misses steer a Kalman filter, whose {@link
 * DriftModel} correct the next volts and the meters' scale. Large ones start a {@link Recovery},
 * and the readings in doubt are taken again. Each run has its own.
 */
final class Tracker {
  /** One reading in this many is at random settings, to see what the model's own settings hide. */
  private static final int PROBE_EVERY = 32;

  /** The χ² that readings may gather beyond twice their due before the chip is in doubt. */
  private static final double ALARM = 40;

  /** Alarms and scatter are remembered for about 100 sound readings. */
  private static final double MEMORY = 0.99;

  /** More alarms than this within that memory end the run. */
  private static final double MOST_ALARMS = 6;

  /** The limits widen by this much when alarms keep finding nothing, and then slowly close. */
  private static final double SLACK_STEP = 1.4;

  private static final double SLACK_MEMORY = 0.9995;

  /** A nonlinear chip's twin is refitted only if the laser's power has changed by less. */
  private static final double SAME_LASER = 0.06;

  /** What to set, and who gets the watts once the reading is known to be sound. */
  @SuppressWarnings("ArrayRecordComponent") // It never leaves the package.
  record Request(double[] phases, Consumer<double[]> onSound) {}

  private final Chip chip;
  private final boolean blind;
  private final Consumer<String> notes;
  private final SplittableRandom random = new SplittableRandom(1);
  private final List<Reading> sound = new ArrayList<>();
  private DriftModel drift;
  private KalmanFilter filter;
  private DriftReport report;
  private double doubt;
  private double alarms;
  private double slack = 1;
  private double meanSquare = 1;
  private long readings;
  private int sinceProbe;
  private int recoveries;
  private boolean keepsReadings;

  private Tracker(Chip chip, Twin twin, boolean blind, Consumer<String> notes) {
    twin.requireFits(chip);
    this.chip = chip;
    this.blind = blind;
    this.notes = notes;
    drift = new DriftModel(twin);
    filter = firstFilter();
    report = new DriftReport(drift, notes);
  }

  /** A fresh twin knows each phase to about 0.005 rad, and the light's level to about 1%. */
  private KalmanFilter firstFilter() {
    return new KalmanFilter(drift.state(0.005, 0.01, 0.005, 0.01));
  }

  /** Confirms with fresh readings that this is the twin's chip. {@code notes} hears of drift. */
  static Tracker start(Chip chip, Twin twin, Consumer<String> notes) {
    InputException.require(
        twin.readings() > 0, "this twin holds only the nominal design; run calibrate first");
    Tracker tracker = new Tracker(chip, twin, false, notes);
    tracker.recover();
    return tracker;
  }

  /** One that checks and corrects nothing, for experiments with a twin that is wrong on purpose. */
  static Tracker blind(Chip chip, Twin twin) {
    return new Tracker(chip, twin, true, note -> {});
  }

  /**
   * Reads requests 0 to {@code count - 1}. They hear of their watts once each and in order, scaled
   * to the twin's own laser level and couplings. A request may be asked for again before that.
   */
  void run(int count, IntFunction<Request> requests) {
    List<Runnable> waiting = new ArrayList<>();
    int done = 0;
    while (done < count) {
      Parallel.checkStopped();
      Request request = requests.apply(done + waiting.size());
      double[] state = filter.state();
      Reading reading = read(volts(request.phases, state));
      // The scale comes from earlier readings alone, so the twin never mends this reading's answer.
      double[] watts = drift.levelled(state, reading.watts());
      waiting.add(
          () -> {
            request.onSound.accept(watts);
            if (keepsReadings) {
              sound.add(reading);
            }
          });
      if (!blind && !(passes(reading) && (++sinceProbe < PROBE_EVERY || passes(probe())))) {
        waiting.clear();
        raiseAlarm();
      } else if (doubt == 0 || done + waiting.size() == count) {
        waiting.forEach(Runnable::run);
        done += waiting.size();
        waiting.clear();
        report.drifted(readings, filter.state());
      }
    }
  }

  /** How many requests fit within so many readings, if none has to be read again. */
  static int answersWithin(int readings) {
    return readings - (readings + PROBE_EVERY) / (PROBE_EVERY + 1);
  }

  /** From now on, keeps the sound readings since the last jump, for {@link #refit}. */
  void keepReadings() {
    keepsReadings = true;
  }

  /** Fits the twin again with the kept readings, and goes on from that twin. */
  void refit() {
    // A twin holds one laser power, and a nonlinear chip's old readings would not fit a new one.
    if (sound.isEmpty() || (base().hasAbsorber() && Math.abs(Math.log(laser())) > SAME_LASER)) {
      return;
    }
    drift = new DriftModel(twin().refit(sound));
    filter = firstFilter();
    report = new DriftReport(drift, notes);
    sound.clear();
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

  long readings() {
    return readings;
  }

  int recoveries() {
    return recoveries;
  }

  /** How the chip now differs from its twin. It is empty if the difference is slight. */
  String describe() {
    return report.describe(filter.state());
  }

  /** Page's cumulative sum, which one wild reading or a run of poor ones takes past the limit. */
  private boolean passes(Reading reading) {
    KalmanFilter.Innovation innovation = drift.innovation(filter, filter.state(), reading, slack);
    doubt = Math.max(0, doubt + innovation.chiSquared() - 2 * (drift.ports.length + 2));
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

  private void raiseAlarm() {
    if (++alarms > MOST_ALARMS) {
      alarms = 0; // The user may mend the cause, and try again with the same solver.
      throw new InputException(
          "the readings keep straying from the twin, faster than it can follow: steady the laser"
              + " and the chip's temperature, and check the settling time; then calibrate and tune"
              + " again");
    }
    if (!recover() && alarms > 1.5) {
      slack *= SLACK_STEP;
    }
  }

  /** Returns whether the chip had jumped. */
  private boolean recover() {
    Recovery.Found found = new Recovery(drift, filter, slack, this::probe).find();
    filter = found.filter();
    doubt = 0;
    recoveries++;
    if (found.jumped()) {
      sound.clear();
      report.jumped(readings, filter.state());
    }
    return found.jumped();
  }

  private double[] volts(double[] phases, double[] state) {
    double[] wanted = drift.radians(state);
    Arrays.setAll(wanted, heater -> phases[heater] - wanted[heater]);
    return drift.twin.volts(wanted);
  }

  private Reading probe() {
    sinceProbe = 0;
    Twin twin = drift.twin;
    double top = twin.maxVolts();
    double[] volts = new double[twin.design().heaters()];
    for (int heater = 0; heater < volts.length; heater++) {
      // No model uses a spare heater, so its faults should stop no run.
      double drawn = twin.isSpare(heater) ? 0 : top * Math.sqrt(random.nextDouble());
      volts[heater] = Control.VOLTS.settable(twin.design(), drawn, top);
    }
    return read(volts);
  }

  private Reading read(double[] volts) {
    Reading reading = Reading.take(chip, volts, drift.twin.design().lit());
    readings++;
    double[] watts = reading.watts();
    if (watts.length != drift.twin.design().ports()
        || !Arrays.stream(watts).allMatch(Double::isFinite)) {
      throw new InputException(
          chip.name() + " must give one finite power for each port, not " + Arrays.toString(watts));
    }
    return reading;
  }
}
