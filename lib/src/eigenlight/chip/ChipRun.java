package eigenlight.chip;

import eigenlight.data.Evaluation;
import eigenlight.data.Samples;
import eigenlight.io.InputException;
import eigenlight.io.Text;
import eigenlight.train.Solution;
import eigenlight.train.Solver;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.ObjIntConsumer;

/**
 * Tuned models at work on a chip. Every reading is held against the twin. Drift, the laser's level
 * and the ports' coupling are followed and corrected. Any other change throws an {@link
 * InputException} that names the likely cause; the answers that were given before it are sound.
 */
public final class ChipRun {
  /** The answers after which the twin is asked again whether a model still suits the chip. */
  private static final int REVIEW_EVERY = 500;

  /** The same after the laser's power has changed by this share, on a nonlinear chip. */
  private static final double REVIEW_LASER = 0.05;

  /** The same after the readings' scatter has grown by this factor. */
  private static final double NOTABLE_SCATTER = 1.3;

  /** The error, in tolerances, that a change may add before the model is retrained. */
  private static final double NOTICEABLE = 0.04;

  /** The same before the run stops. It costs a model of 95% accuracy about a point. */
  private static final double HARMFUL = 0.1;

  /** A rough model may in any case gain this share of its RMSE, in quadrature. */
  private static final double HARMLESS_SHARE = 0.3;

  /** A model that was retrained is left alone until its RMSE has grown by this factor again. */
  private static final double RETRY = 1.05;

  /** One model in this run, and how things stood when it last passed a review. */
  private static final class Use {
    TunedModel current;
    int answers;
    int recoveries;
    double laser = 1;
    double scatter = 1;
    double retrainedTo;

    Use(TunedModel tuned) {
      current = tuned;
    }
  }

  private final Tracker tracker;
  private final Twin twin;
  private final Consumer<String> notes;
  private final boolean reviews;
  private final Map<TunedModel, Use> uses = new HashMap<>();
  private long answers;

  ChipRun(Tracker tracker, Consumer<String> notes, boolean reviews) {
    this.tracker = tracker;
    twin = tracker.base();
    this.notes = notes;
    this.reviews = reviews;
  }

  /** Confirms the chip with fresh readings. {@code notes} hears of each change that is followed. */
  public static ChipRun start(Chip chip, Twin twin, Consumer<String> notes) {
    return new ChipRun(Tracker.start(chip, twin, notes), notes, true);
  }

  /**
   * Solves jobs from {@link TunedModel#plan} in order, at about one reading each, and hands on each
   * answer as soon as it is known to be sound.
   *
   * @param models the model that planned the jobs of each order, which holds this run's twin
   */
  public synchronized void solve(
      List<Solver.Job> jobs, IntFunction<TunedModel> models, Consumer<Solution> solutions) {
    for (Solver.Job job : jobs) {
      TunedModel tuned = models.apply(job.model().order());
      InputException.require(
          tuned.twin().equals(twin) && tuned.model().regressor().equals(job.model().regressor()),
          "each job needs the model that planned it, and that model must hold this run's twin");
    }
    run(
        jobs.size(),
        i -> models.apply(jobs.get(i).model().order()),
        i -> jobs.get(i).placement().matrix().upper(),
        (outputs, i) -> solutions.accept(jobs.get(i).answer(outputs)));
  }

  /** Scores a model on matrices within its domain. */
  synchronized Evaluation evaluate(TunedModel tuned, Samples samples) {
    samples.requireWithin(tuned.model().domain());
    return samples
        .in(tuned.model().form())
        .evaluate(
            rows -> predict(tuned, rows.size(), i -> Forecast.row(rows, i)),
            tuned.model().domain().tolerance());
  }

  /** The outputs for one placed row after another. */
  synchronized double[] predict(TunedModel tuned, int count, IntFunction<double[]> rows) {
    int order = tuned.model().order();
    double[] all = new double[count * order];
    run(
        count,
        i -> tuned,
        rows,
        (outputs, i) -> System.arraycopy(outputs, 0, all, i * order, order));
    return all;
  }

  @Override
  public synchronized String toString() {
    String change = tracker.describe();
    return Text.format(
        "%d readings for %d answers, each held against the twin. %s",
        tracker.readings(),
        answers,
        change.isEmpty()
            ? "The chip is as the twin describes it."
            : "Followed and corrected: " + change + ".");
  }

  private void run(
      int count,
      IntFunction<TunedModel> models,
      IntFunction<double[]> rows,
      ObjIntConsumer<double[]> results) {
    tracker.run(
        count,
        i -> {
          TunedModel given = models.apply(i);
          Electronics electronics = (reviews ? reviewed(given) : given).electronics;
          return new Tracker.Request(
              electronics.phases(rows.apply(i)),
              watts -> {
                answers++;
                results.accept(electronics.outputs(twin, watts), i);
              });
        });
  }

  /**
   * A followed change can still harm a model: a nonlinear chip is another chip at another laser
   * power, and drift can take a phase out of a weak heater's reach.
   */
  private TunedModel reviewed(TunedModel given) {
    Use use = uses.computeIfAbsent(given, Use::new);
    boolean laserMoved =
        twin.hasAbsorber() && Math.abs(Math.log(tracker.laser() / use.laser)) > REVIEW_LASER;
    if (++use.answers > REVIEW_EVERY
        || laserMoved
        || use.recoveries != tracker.recoveries()
        || tracker.scatter() > NOTABLE_SCATTER * use.scatter) {
      review(given, use);
      use.answers = 0;
      use.recoveries = tracker.recoveries();
      use.laser = tracker.laser();
      use.scatter = tracker.scatter();
    }
    return use.current;
  }

  private static double allowed(TunedModel tuned, double tolerances) {
    double rmse = tuned.forecast();
    return Math.hypot(
        rmse, Math.max(tolerances * tuned.model().domain().tolerance(), HARMLESS_SHARE * rmse));
  }

  private void review(TunedModel given, Use use) {
    TunedModel current = use.current;
    if (tracker.scatter() <= NOTABLE_SCATTER
        && tracker.describe().isEmpty()
        && current.equals(given)) {
      return;
    }
    Twin now = tracker.twin();
    double before = given.forecast();
    Samples typical = given.typicalMatrices();
    double expected = Forecast.rmse(current, now, typical, tracker.scatter());
    // Retraining mends a changed chip, and not a noisier one.
    if (Forecast.rmse(current, now, typical, 1) > allowed(given, NOTICEABLE)
        && expected > RETRY * use.retrainedTo
        && Tuning.hasStandardData(given.model())) {
      notes.accept("The model is being retrained for the chip as it is now.");
      TunedModel retrained = TunedModel.of(given.model(), now).retrained(1);
      double better = Forecast.rmse(retrained, now, typical, tracker.scatter());
      use.current = better < expected ? retrained : current;
      expected = Math.min(better, expected);
      use.retrainedTo = expected;
    }
    if (expected <= allowed(given, HARMFUL)) {
      return;
    }
    List<String> causes = new ArrayList<>();
    if (!tracker.describe().isEmpty()) {
      causes.add(tracker.describe());
    }
    if (tracker.scatter() > NOTABLE_SCATTER) {
      causes.add("the readings scatter " + Text.rounded(tracker.scatter(), 2) + " times as much");
    }
    throw new InputException(
        Text.format(
            "the chip no longer suits the model: %s, which would take its RMSE from %s to %s. Undo"
                + " the change, or tune again",
            String.join(", and ", causes), Text.rounded(before, 3), Text.rounded(expected, 3)));
  }
}
