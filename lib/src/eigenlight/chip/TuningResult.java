package eigenlight.chip;

import eigenlight.data.Evaluation;
import eigenlight.data.Samples;
import eigenlight.io.Text;
import java.util.ArrayList;
import java.util.List;

/**
 * What a tuning gave. All scores are on validation matrices.
 *
 * @param model the tuned model, or the first one if the tuned one measured worse
 * @param ideal the first model on a chip with no flaw
 * @param kept whether {@code model} is the tuned one
 * @param faults what is wrong with the chip, whether or not tuning made up for it
 */
public record TuningResult(
    TunedModel model,
    int readings,
    Evaluation ideal,
    Score before,
    Score after,
    boolean kept,
    List<String> faults) {
  /** With room for the rounding of a fraction that is exactly one point short. */
  private static final double ONE_POINT = 0.01 + 1e-9;

  /** Error that the twin does not expect. This much costs the 4×4 model about a point. */
  private static final double SURPRISE = 0.12;

  /**
   * A model's score on the chip.
   *
   * @param rmse as measured
   * @param expected what the twin predicts
   */
  public record Score(double rmse, Evaluation expected) {
    /**
     * A few dozen matrices would rank two good models by luck. So the twin scores all of them, and
     * the readings measure how far the chip is from the twin: a control variate.
     */
    static Score of(TunedModel model, Evaluation measured, Twin twin, Samples all) {
      Evaluation expected = model.evaluate(twin::predict, all);
      double onSame = model.evaluate(twin::predict, measured.samples()).rmse();
      double excess = measured.rmse() * measured.rmse() - onSame * onSame;
      return new Score(
          Math.sqrt(Math.max(0, expected.rmse() * expected.rmse() + excess)), expected);
    }

    @Override
    public String toString() {
      return Text.format(
          "measured RMSE %.3f; the twin expects accuracy %s",
          rmse, Text.percent(expected.accuracy()));
    }
  }

  public TuningResult {
    faults = List.copyOf(faults);
  }

  /**
   * Whether the twin expects the ideal accuracy to within a point, and the readings bear it out.
   */
  public boolean recovered() {
    Score score = kept ? after : before;
    double surprise = SURPRISE * model.model().domain().tolerance();
    return withinAPoint(score.expected.accuracy(), ideal.accuracy())
        && score.rmse <= Math.hypot(Math.max(score.expected.rmse(), ideal.rmse()), surprise);
  }

  /** The mark that a chip must meet to count as good. */
  public static boolean withinAPoint(double accuracy, double ideal) {
    return accuracy >= ideal - ONE_POINT;
  }

  @Override
  public String toString() {
    List<String> lines = new ArrayList<>();
    lines.add(Text.format("Tuned on %s with %d readings.", model.twin().chipName(), readings));
    lines.add(
        Text.format(
            "  ideal:  RMSE %.3f; accuracy %s", ideal.rmse(), Text.percent(ideal.accuracy())));
    lines.add("  before: " + before);
    lines.add("  after:  " + after);
    if (!kept) {
      lines.add("The tuned model measured worse, so the first one is kept.");
    }
    if (recovered()) {
      lines.add(
          "The chip is within a point of the ideal accuracy"
              + (model.twin().drifts() ? " for now, but will not stay there." : "."));
    } else {
      lines.add(
          "Tuning could not restore the ideal accuracy."
              + (faults.isEmpty() ? " No one fault stands out: try more readings." : ""));
    }
    lines.addAll(faults);
    return String.join("\n", lines);
  }
}
