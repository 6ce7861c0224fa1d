package eigenlight.chip;

import eigenlight.data.Evaluation;
import eigenlight.data.Samples;
import eigenlight.data.SignedDomain;
import eigenlight.io.Text;
import java.util.ArrayList;
import java.util.List;

/**
 * What a tuning gave. All scores are on validation matrices.
 *
 * @param model the tuned model, or the first one if the tuned one measured worse
 * @param ideal the first model on the hardware that it was trained for
 * @param kept whether {@code model} is the tuned one
 * @param changes how the chip changed since its calibration, as far as that was followed
 * @param faults what is wrong with the chip, whether or not tuning made up for it
 */
public record TuningResult(
    TunedModel model,
    int readings,
    Evaluation ideal,
    Score before,
    Score after,
    boolean kept,
    List<String> changes,
    List<String> faults) {
  /** With room for the rounding of a fraction that is exactly one point short. */
  private static final double ONE_POINT = 0.01 + 1e-9;

  /** In tolerances, the error that the twin may fail to expect. It costs a rough model a point. */
  private static final double UNEXPECTED = 0.12;

  /** Signed models are judged by their RMSE, which may be this many times the ideal one. */
  private static final double SIGNED_RMSE = 1.2;

  /**
   * A model's score on the chip.
   *
   * @param rmse as measured
   * @param expected what the twin predicts, with the meters' noise
   */
  public record Score(double rmse, Evaluation expected) {
    /**
     * A few dozen matrices would rank two good models by luck. So the twin scores all of them, and
     * the readings measure how far the chip is from the twin: a control variate.
     */
    static Score of(TunedModel model, Evaluation measured, Twin twin, Samples all) {
      double onAll = Forecast.evaluate(model, twin, all, 0).rmse();
      double onSame = Forecast.evaluate(model, twin, measured.samples(), 0).rmse();
      double excess = measured.rmse() * measured.rmse() - onSame * onSame;
      return new Score(
          Math.sqrt(Math.max(0, onAll * onAll + excess)), Forecast.evaluate(model, twin, all, 1));
    }

    @Override
    public String toString() {
      return Text.format(
          "measured RMSE %s; the twin expects accuracy %s",
          Text.rounded(rmse, 3), Text.percent(expected.accuracy()));
    }
  }

  public TuningResult {
    changes = List.copyOf(changes);
    faults = List.copyOf(faults);
  }

  /**
   * Whether the chip does about as well as the ideal model: to within a point of accuracy, or for
   * signed matrices within 1.2 times its RMSE.
   */
  public boolean recovered() {
    return isWithinAPoint()
        || (model.model().domain() instanceof SignedDomain
            && model.rmse() <= SIGNED_RMSE * ideal.rmse());
  }

  /** The mark that a chip must meet to count as good. */
  public static boolean withinAPoint(double accuracy, double ideal) {
    return accuracy >= ideal - ONE_POINT;
  }

  /** Why the tuning failed, if it did, and what to do. */
  public String advice() {
    return faults.isEmpty()
        ? "No one fault stands out: calibrate and tune again with more readings, and check the"
            + " meters' noise."
        : String.join(" ", faults) + " Mend that, then calibrate and tune again.";
  }

  // The twin must expect it, and the readings bear it out.
  private boolean isWithinAPoint() {
    Score score = kept ? after : before;
    double unexpected = UNEXPECTED * model.model().domain().tolerance();
    return withinAPoint(score.expected.accuracy(), ideal.accuracy())
        && score.rmse <= Math.hypot(Math.max(score.expected.rmse(), ideal.rmse()), unexpected);
  }

  @Override
  public String toString() {
    List<String> lines = new ArrayList<>();
    lines.add(Text.format("Tuned on %s with %d readings.", model.twin().chipName(), readings));
    lines.addAll(changes);
    lines.add(
        Text.format(
            "  ideal:  RMSE %s; accuracy %s",
            Text.rounded(ideal.rmse(), 3), Text.percent(ideal.accuracy())));
    lines.add("  before: " + before);
    lines.add("  after:  " + after);
    if (!kept) {
      lines.add("The tuned model measured worse, so the first one is kept.");
    }
    if (!recovered()) {
      lines.add("Tuning could not restore the ideal accuracy. " + advice());
      return String.join("\n", lines);
    }
    lines.add(
        Text.format(
            "The chip %shas %.2f times the ideal RMSE.",
            isWithinAPoint() ? "is within a point of the ideal accuracy, and " : "",
            model.rmse() / ideal.rmse()));
    lines.addAll(faults);
    return String.join("\n", lines);
  }
}
