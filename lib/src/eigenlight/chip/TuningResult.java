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

  /** Signed models are judged by their RMSE, which may be this many times the ideal one. */
  private static final double SIGNED_RMSE = 1.2;

  /**
   * A model's score on the chip.
   *
   * @param rmse as measured
   * @param expected what the twin predicts, with as much noise as the readings showed
   */
  public record Score(double rmse, Evaluation expected) {
    /**
     * A few dozen matrices would rank two good models by luck. So the twin scores all of them, and
     * the readings measure how far the chip is from the twin: a control variate.
     */
    static Score of(TunedModel model, Evaluation measured, Twin twin, Samples all) {
      Evaluation onAll = Forecast.evaluate(model, twin, all, 0);
      Evaluation onSame = Forecast.evaluate(model, twin, measured.samples(), 0);
      double excess = measured.loss() - onSame.loss();
      // The twin's error at random settings overstates the scatter at a model's own settings.
      double scatter = Forecast.distance(measured, onSame);
      double twins = Forecast.distance(Forecast.evaluate(model, twin, all, 1), onAll);
      return new Score(
          Math.sqrt(Math.max(0, onAll.loss() + excess) / all.order()),
          Forecast.evaluate(model, twin, all, scatter / twins));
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

  private boolean isWithinAPoint() {
    return withinAPoint((kept ? after : before).expected.accuracy(), ideal.accuracy());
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
