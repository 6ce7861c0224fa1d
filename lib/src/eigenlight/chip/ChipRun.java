package eigenlight.chip;

import eigenlight.io.InputException;
import eigenlight.io.Text;
import eigenlight.train.Parallel;
import eigenlight.train.Solution;
import eigenlight.train.Solver;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/**
 * One run on a chip: set the phases, and wait for checked powers. Solving, tuning and measuring all
 * read the chip through it.
 *
 * <p>Every reading is held against the twin. Drift, the laser's level and the ports' coupling are
 * followed and corrected, and a doubtful reading is taken again before it is returned. Any other
 * change throws an {@link InputException} that names the likely cause; the powers that were
 * returned before it are sound.
 */
public final class ChipRun {
  /** After this many readings, one is at random settings, where a wiring fault cannot hide. */
  private static final int PROBE_EVERY = 64;

  /** A chip is slow if this many settings in a row each take more than one reading to settle. */
  private static final int SETTLING_TRIALS = 4;

  /** A change of amplitude between two readings of one setting that is too small to matter. */
  private static final double SETTLED = 0.005;

  final Tracker tracker;

  private final Chip chip;
  private final boolean checked;
  private final Consumer<String> notes;
  private final LongConsumer beforeReading;
  private final SplittableRandom random = new SplittableRandom(1);
  private final Map<TunedRegressor, Supervisor> supervisors = new HashMap<>();
  private List<Integer> lit;
  private long readings;
  private long returned;
  private int sinceProbe;

  /**
   * Confirms the chip with fresh readings, if it is to be checked.
   *
   * @param beforeReading hears how many readings were taken so far, and may throw to allow no more
   */
  ChipRun(
      Chip chip, Twin twin, boolean checked, Consumer<String> notes, LongConsumer beforeReading) {
    twin.requireFits(chip);
    this.chip = chip;
    this.checked = checked;
    this.notes = notes;
    this.beforeReading = beforeReading;
    tracker = new Tracker(twin, notes);
    lit = twin.design().lit();
    if (checked) {
      List<List<Integer>> known = twin.survey().litSets();
      InputException.require(
          twin.readings() > 0, "this twin holds only the nominal design; run calibrate first");
      // A user's log of a switched chip need not have lit the usual input.
      lit = known.contains(lit) ? lit : known.get(0);
      recover();
    }
  }

  /** Confirms the chip with fresh readings. {@code notes} hears of each change that is followed. */
  public static ChipRun start(Chip chip, Twin twin, Consumer<String> notes) {
    return new ChipRun(chip, twin, true, notes, taken -> {});
  }

  /** A run that checks and corrects nothing, to study what a flaw or a poorer twin costs. */
  static ChipRun blind(Chip chip, Twin twin) {
    return new ChipRun(chip, twin, false, note -> {}, taken -> {});
  }

  /**
   * Gives each heater this phase, making up for drift, and returns each port's watts as they would
   * be at the twin's own laser level and couplings.
   */
  public synchronized double[] read(double[] phases) {
    lit = tracker.base().design().lit();
    return readUntilSound(() -> tracker.settings(phases));
  }

  /** The same for settings that are applied as they are, with these inputs lit. */
  public synchronized double[] readAt(double[] settings, List<Integer> inputs) {
    lit = List.copyOf(inputs);
    return readUntilSound(() -> settings);
  }

  /**
   * Runs one row, at one reading for each pass. If a followed change harms the regressor, it is
   * first retrained, or the run stops.
   */
  public synchronized TunedRegressor.Answer answer(TunedRegressor tuned, double[] row) {
    InputException.require(
        tuned.twin().equals(tracker.base()),
        "the model must hold the twin that the run began with");
    return supervisors
        .computeIfAbsent(tuned, given -> new Supervisor(given, tracker, notes))
        .answer(row, this::read);
  }

  /**
   * Solves jobs from {@link TunedModel#plan} in order, and hands on each answer at once.
   *
   * @param models the model that planned the jobs of each order
   */
  public void solve(
      List<Solver.Job> jobs, IntFunction<TunedModel> models, Consumer<Solution> solutions) {
    for (Solver.Job job : jobs) {
      TunedRegressor tuned = models.apply(job.model().order()).regressor();
      InputException.require(
          tuned.regressor().equals(job.model().regressor()),
          "each job needs the model that planned it");
      solutions.accept(job.answer(answer(tuned, job.row()).outputs()));
    }
  }

  long readings() {
    return readings;
  }

  @Override
  public synchronized String toString() {
    String change = tracker.describe();
    return Text.format(
        "%d readings, each held against the twin; %d of them were checks. %s",
        readings,
        readings - returned,
        change.isEmpty()
            ? "The chip is as the twin describes it."
            : "Followed and corrected: " + change + ".");
  }

  private double[] readUntilSound(Supplier<double[]> settings) {
    if (!checked) {
      return take(settings.get()).watts();
    }
    while (true) {
      Tracker.Check check = tracker.check(take(settings.get()));
      if (check.isDoubtful()) {
        check = tracker.check(take(settings.get()));
      }
      if (check.accept() && probesPass()) {
        returned++;
        return check.release(readings);
      }
      tracker.countAlarm();
      recover();
    }
  }

  /**
   * A reading that is doubtful twice shows either a changed chip, or a setting that the twin knows
   * poorly. Readings at random settings decide: they clear the doubt, or raise an alarm.
   */
  private boolean probesPass() {
    boolean sound = true;
    for (sinceProbe++; sound && (tracker.isInDoubt() || sinceProbe >= PROBE_EVERY); ) {
      sound = tracker.check(probe()).accept();
    }
    return sound;
  }

  private void recover() {
    Reading first = probe();
    requireSettled(first);
    tracker.recover(first, this::probe, readings);
  }

  /**
   * Slow heaters or meters leave some of the last reading in the next, which would pass for drift.
   * They show when one setting is read four times: the first reading then stands apart.
   */
  private void requireSettled(Reading probe) {
    double[] means = tracker.base().meanWatts;
    double change = 0;
    for (int trial = 0; trial < SETTLING_TRIALS; trial++) {
      Reading first = trial == 0 ? probe : probe();
      double[] second = take(first.settings()).watts();
      if (Repeatability.distance(first.watts(), second, means) < SETTLED) {
        return;
      }
      double[] third = take(first.settings()).watts();
      double[] last = take(first.settings()).watts();
      change = Repeatability.distance(first.watts(), last, means);
      if (change < 2 * Repeatability.distance(third, last, means)) {
        return;
      }
    }
    throw new InputException(
        "the heaters or the meters have not settled when the chip is read: the amplitudes move by"
            + " another "
            + Text.percent(change)
            + " if it is read again. Lengthen the settling time, and calibrate again if the twin"
            + " was made with this one");
  }

  private Reading probe() {
    sinceProbe = 0;
    return take(tracker.base().randomSettings(random));
  }

  private Reading take(double[] settings) {
    Parallel.checkStopped();
    beforeReading.accept(readings);
    Reading reading = Reading.take(chip, settings, lit);
    readings++;
    double[] watts = reading.watts();
    if (watts.length != tracker.base().design().ports()
        || !Arrays.stream(watts).allMatch(Double::isFinite)) {
      throw new InputException(
          chip.name() + " must give one finite power for each port, not " + Arrays.toString(watts));
    }
    return reading;
  }
}
