package eigenlight.chip;

import eigenlight.data.Evaluation;
import eigenlight.data.Samples;
import eigenlight.io.InputException;
import eigenlight.io.Text;
import eigenlight.train.Model;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a tuning gave. All scores are on validation rows.
 *
 * @param regressor the tuned regressor, or the first one if the tuned one measured worse
 * @param ideal the first one on the hardware that it was trained for
 * @param kept whether {@code regressor} is the tuned one
 * @param changes how the chip changed since its calibration, as far as that was followed
 * @param faults what is wrong with the chip, whether or not tuning made up for it
 * @param solver what {@link #model} gives, or null if a plain regressor was tuned
 */
public record TuningResult(
    TunedRegressor regressor,
    int readings,
    Score ideal,
    Score before,
    Score after,
    boolean kept,
    List<String> changes,
    List<String> faults,
    @Nullable TunedModel solver) {
  /** With room for the rounding of a fraction that is exactly one point short. */
  private static final double ONE_POINT = 0.01 + 1e-9;

  /** The RMSE on the chip may be this many times the ideal one. */
  private static final double CLOSE = 1.2;

  /** A precise regressor is limited by the meters' noise, and may gain this many tolerances. */
  private static final double NOISE_ALLOWED = 0.1;

  /**
   * One regressor's score.
   *
   * @param outputs what the twin expects for each row, with as much noise as the readings showed
   * @param expected the same as answers to matrices, or null for a plain regressor
   */
  @SuppressWarnings("ArrayRecordComponent") // Nothing reads it once the result is made.
  public record Score(double rmse, double[] outputs, @Nullable Evaluation expected) {
    Score(double rmse, double[] outputs) {
      this(rmse, outputs, null);
    }

    private Score of(Model model, Samples validation) {
      Samples scored = validation.first(outputs.length / model.network().outputs());
      return new Score(rmse, outputs, model.evaluate(scored, rows -> outputs));
    }

    /** The accuracy by the paper's rule, or NaN for a plain regressor. */
    public double accuracy() {
      return expected == null ? Double.NaN : expected.accuracy();
    }

    @Override
    public String toString() {
      return "RMSE "
          + Text.rounded(rmse, 3)
          + (expected == null ? "" : "; expected accuracy " + Text.percent(accuracy()));
    }
  }

  public TuningResult {
    changes = List.copyOf(changes);
    faults = List.copyOf(faults);
  }

  /** This result for the model whose regressor was tuned on these validation matrices. */
  TuningResult of(Model first, Samples validation) {
    return new TuningResult(
        regressor,
        readings,
        ideal.of(first, validation),
        before.of(first, validation),
        after.of(first, validation),
        kept,
        changes,
        faults,
        TunedModel.of(first, regressor, validation));
  }

  /** The tuned model, or the first one if the tuned one measured worse. */
  public TunedModel model() {
    if (solver == null) {
      throw new InputException("a plain regressor was tuned, so call regressor()");
    }
    return solver;
  }

  /** Saves the tuned model, or the tuned regressor if it is a plain one. */
  public void save(Path file) {
    if (solver == null) {
      regressor.save(file);
    } else {
      solver.save(file);
    }
  }

  /**
   * Whether the chip does about as well as the ideal. A model of the paper's matrices must be
   * within a point of its accuracy. Any other may have 1.2 times its RMSE instead.
   */
  public boolean recovered() {
    if (solver == null) {
      double noise = NOISE_ALLOWED * regressor.data().tolerance();
      return regressor.rmse() <= Math.max(CLOSE * ideal.rmse, Math.hypot(ideal.rmse, noise));
    }
    return isWithinAPoint()
        || (!solver.model().domain().isJudgedByAccuracy()
            && regressor.rmse() <= CLOSE * ideal.rmse);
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
    return withinAPoint((kept ? after : before).accuracy(), ideal.accuracy());
  }

  @Override
  public String toString() {
    List<String> lines = new ArrayList<>();
    lines.add(Text.format("Tuned on %s with %d readings.", regressor.twin().chipName(), readings));
    lines.addAll(changes);
    String source = regressor.isMeasured() ? "measured " : "the twin's ";
    lines.add("  ideal:  " + ideal);
    lines.add("  before: " + source + before);
    lines.add("  after:  " + source + after);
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
            regressor.rmse() / ideal.rmse));
    lines.addAll(faults);
    return String.join("\n", lines);
  }
}
