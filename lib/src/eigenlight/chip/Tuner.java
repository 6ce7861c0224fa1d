package eigenlight.chip;

import eigenlight.chip.Tuning.Method;
import eigenlight.chip.TuningResult.Score;
import eigenlight.data.Examples;
import eigenlight.io.InputException;
import eigenlight.io.Text;
import eigenlight.train.Progress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** Carries out a {@link Tuning} once: measures a regressor, adapts it, and measures it again. */
final class Tuner {
  /** Fewer rows than this say too little about an error, so the twin's forecast then stands. */
  private static final int LEAST_CHECK_ROWS = 10;

  private static final int MOST_CHECK_ROWS = 200;
  private static final int MOST_REFIT_READINGS = 1000;
  private static final int MOST_HEATERS_NAMED = 8;

  private final Tuning tuning;
  private final TunedRegressor start;
  private final TuningData data;
  private final int passes;
  private final Progress progress;
  private final int cap;
  private final List<String> notes = new ArrayList<>();
  private final ChipRun run;

  /** Confirms the chip, unless the tuning is not tracked. */
  Tuner(Tuning tuning, Chip chip, TunedRegressor start, Progress progress) {
    this.tuning = tuning;
    this.start = start;
    this.progress = progress;
    passes = start.regressor().network().passes();
    // The twin predicts each pass of each row, so it is asked about fewer rows if they have many.
    data = start.data().first(Tuning.MAX_VALIDATION / Math.min(2, passes));
    cap = tuning.cap(passes);
    run = new ChipRun(chip, start.twin(), tuning.tracked(), notes::add, this::allowReading);
  }

  TuningResult tune() {
    if (tuning.method() == Method.TWIN) {
      run.tracker.keepReadings();
    }
    int checks = checkRows();
    double[] before = measure(start, checks);
    // The last check, and readings that have to be taken again, must still fit within the cap.
    int kept = checks * passes + Math.max(3, Math.min(left() / 8, 16 + checks * passes / 16));
    TunedRegressor tuned = tuning.method() == Method.TWIN ? retrain(kept) : perturb(kept);
    double[] after = measure(tuned, checks);
    progress.advance(0.3 * left() / cap);

    Twin now = run.tracker.twin();
    Score first = score(start, before, now);
    Score last = score(tuned, after, now);
    boolean better = !tuning.guarded() || last.rmse() <= first.rmse();
    TunedRegressor result = (better ? tuned : start).with(now);
    if (checks > 0) {
      result = result.measuredAt((better ? last : first).rmse());
    }
    List<String> faults = obstacles(result);
    if (tuned.regressor().parameters().equals(start.regressor().parameters())) {
      faults.add("There were too few readings for one step of this method.");
    }
    double[] ideal = start.regressor().predict(data.validation());
    return new TuningResult(
        result,
        cap - left(),
        new Score(data.rmse(ideal), ideal),
        first,
        last,
        better,
        notes,
        faults,
        null);
  }

  private void allowReading(long taken) {
    if (taken == cap) {
      throw new InputException(
          "the chip has changed since it was calibrated, and "
              + cap
              + " readings were too few to follow it: allow more, or calibrate again");
    }
    progress.advance(0.3 / cap);
  }

  private int left() {
    return (int) (cap - run.readings());
  }

  /** A tuning that neither follows the chip nor guards its result spends nothing on checks. */
  private int checkRows() {
    int rows = Math.min(MOST_CHECK_ROWS, left() / 4 / passes);
    return rows >= LEAST_CHECK_ROWS && (tuning.tracked() || tuning.guarded()) ? rows : 0;
  }

  private TunedRegressor retrain(int kept) {
    Retraining retraining = new Retraining(tuning.pace(), tuning.steps(), tuning.seed());
    TunedRegressor adapted = retraining.adapt(start.with(run.tracker.twin()), progress.part(0.5));
    Examples training = data.training();
    SplittableRandom random = new SplittableRandom(tuning.seed());
    int until = Math.max(kept, left() - MOST_REFIT_READINGS);
    while (left() - passes >= until) {
      read(adapted, training.row(random.nextInt(training.size())));
    }
    run.tracker.refit();
    return retraining.polish(adapted.with(run.tracker.twin()), progress.part(0.2));
  }

  private TunedRegressor perturb(int kept) {
    TunedRegressor tuned = new Perturbation(tuning, run, start).descend(() -> left() - kept);
    progress.advance(0.7);
    return tuned;
  }

  /** The chip's outputs for the first validation rows. */
  private double[] measure(TunedRegressor tuned, int rows) {
    return rows == 0
        ? new double[0]
        : TuningData.outputs(data.validation().first(rows), row -> read(tuned, row));
  }

  private double[] read(TunedRegressor tuned, double[] row) {
    return tuned.answer(row, run::read, run.tracker.base()).outputs();
  }

  /**
   * A few dozen rows would rank two good regressors by luck. So the twin scores all of them, and
   * the readings measure only how far the chip is from the twin: a control variate.
   */
  private Score score(TunedRegressor tuned, double[] measured, Twin now) {
    double[] noisy = tuned.forecast(data.validation(), now, 1);
    if (measured.length == 0) {
      return new Score(data.rmse(noisy), noisy);
    }
    double[] quiet = tuned.forecast(data.validation(), now, 0);
    double onAll = data.rmse(quiet);
    double onSame = data.rmse(Arrays.copyOf(quiet, measured.length));
    double excess = Math.pow(data.rmse(measured) / onAll, 2) - Math.pow(onSame / onAll, 2);
    double scatter = data.distance(measured, quiet);
    // The twin's error at random settings overstates the scatter at a regressor's own settings.
    double noise = scatter / data.distance(noisy, quiet);
    // The scatter about the twin is part of the error, however the few rows happen to fall.
    double rmse = Math.max(scatter, onAll * Math.sqrt(Math.max(0, 1 + excess)));
    return new Score(rmse, tuned.forecast(data.validation(), now, noise));
  }

  private List<String> obstacles(TunedRegressor tuned) {
    Twin twin = tuned.twin();
    List<String> obstacles = new ArrayList<>(twin.faults());
    List<Integer> needed = twin.shortHeaters();
    if (!needed.isEmpty()) {
      obstacles.add(
          Text.format(
              "No other heater can stand in for %s, so the model has fewer phases to work with.",
              needed.size() > MOST_HEATERS_NAMED
                  ? needed.size() + " of those"
                  : Diagnosis.heaters(twin.design(), needed)));
    }
    if (twin.hasAbsorber() && !tuned.regressor().network().feed().setsPhases()) {
      double laser = Retraining.laserNeeded(tuned.regressor(), data.training()) / twin.laser();
      if (laser > 1.5) {
        obstacles.add(Text.format("The model was made for %.1f times this laser power.", laser));
      }
    }
    return obstacles;
  }
}
