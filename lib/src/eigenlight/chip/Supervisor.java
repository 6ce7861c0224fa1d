package eigenlight.chip;

import eigenlight.io.InputException;
import eigenlight.io.Text;
import eigenlight.train.Progress;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * Keeps one regressor suited to the chip during a run. A followed change can still harm it: a
 * nonlinear chip is another chip at another laser power, and drift can take a phase out of a weak
 * heater's reach. The corrected twin forecasts the harm, and the regressor is then retrained, or
 * the run stops.
 */
final class Supervisor {
  /** The rows after which the twin is asked again whether the regressor still suits the chip. */
  private static final int REVIEW_EVERY = 500;

  /** The same after the laser's power has changed by this share, on a nonlinear chip. */
  private static final double REVIEW_LASER = 0.05;

  /** The same after the readings' scatter has grown by this factor. */
  private static final double NOTABLE_SCATTER = 1.3;

  /** The error, in tolerances, that a change may add before the regressor is retrained. */
  private static final double NOTICEABLE = 0.04;

  /** The same before the run stops. It costs a model of 95% accuracy about a point. */
  private static final double HARMFUL = 0.1;

  /** A rough regressor may in any case gain this share of its RMSE, in quadrature. */
  private static final double HARMLESS_SHARE = 0.3;

  /** One that was retrained is left alone until its RMSE has grown by this factor again. */
  private static final double RETRY = 1.05;

  private final TunedRegressor given;
  private final Tracker tracker;
  private final Consumer<String> notes;
  private TunedRegressor current;
  private double retrainedTo;

  // How things stood at the last review that passed.
  private int rows;
  private int recoveries;
  private double laser = 1;
  private double scatter = 1;

  Supervisor(TunedRegressor given, Tracker tracker, Consumer<String> notes) {
    this.given = given;
    this.tracker = tracker;
    this.notes = notes;
    current = given;
  }

  /** A change may come to light within a row, which is run again if that needs a retraining. */
  TunedRegressor.Answer answer(double[] row, UnaryOperator<double[]> optics) {
    rows++;
    reviewIfDue();
    TunedRegressor used;
    TunedRegressor.Answer answer;
    do {
      used = current;
      answer = used.answer(row, optics, tracker.base());
      reviewIfDue();
    } while (!used.equals(current));
    return answer;
  }

  private void reviewIfDue() {
    boolean laserMoved =
        given.twin().hasAbsorber() && Math.abs(Math.log(tracker.laser() / laser)) > REVIEW_LASER;
    if (rows > REVIEW_EVERY
        || laserMoved
        || recoveries != tracker.recoveries()
        || tracker.scatter() > NOTABLE_SCATTER * scatter) {
      review();
      rows = 0;
      recoveries = tracker.recoveries();
      laser = tracker.laser();
      scatter = tracker.scatter();
    }
  }

  private void review() {
    List<String> changes = changes();
    if (changes.isEmpty() && current.equals(given)) {
      return;
    }
    Twin now = tracker.twin();
    double expected = current.expectedRmse(now, tracker.scatter());
    // Retraining mends a changed chip, and not a noisier one.
    if (expected > Math.max(allowed(NOTICEABLE), RETRY * retrainedTo)
        && given.data().canTrain()
        && current.expectedRmse(now, 1) > allowed(NOTICEABLE)) {
      notes.accept("The model is being retrained for the chip as it is now.");
      TunedRegressor retrained = given.with(now).retrained(1, Progress.byDefault("Retraining"));
      double better = retrained.expectedRmse(now, tracker.scatter());
      current = better < expected ? retrained : current;
      expected = Math.min(better, expected);
      retrainedTo = expected;
    }
    InputException.require(
        expected <= allowed(HARMFUL),
        Text.format(
            "the chip no longer suits the model: %s, which would take its RMSE from %s to %s. Undo"
                + " the change, or tune again",
            String.join(", and ", changes),
            Text.rounded(given.expectedRmse(), 3),
            Text.rounded(expected, 3)));
  }

  private List<String> changes() {
    List<String> changes = new ArrayList<>();
    if (!tracker.describe().isEmpty()) {
      changes.add(tracker.describe());
    }
    if (tracker.scatter() > NOTABLE_SCATTER) {
      changes.add("the readings scatter " + Text.rounded(tracker.scatter(), 2) + " times as much");
    }
    return changes;
  }

  private double allowed(double tolerances) {
    double rmse = given.expectedRmse();
    return Math.hypot(rmse, Math.max(tolerances * given.data().tolerance(), HARMLESS_SHARE * rmse));
  }
}
