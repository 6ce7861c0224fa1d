package eigenlight.chip;

import com.google.common.base.Suppliers;
import eigenlight.data.Baseline;
import eigenlight.data.Examples;
import eigenlight.io.InputException;
import java.util.Arrays;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows that a regressor is tuned and judged on. Nothing here knows what they stand for. */
final class TuningData {
  private final @Nullable Supplier<Examples> training;
  private final Examples validation;
  private final int judged;
  private final double[] scales;
  private final double tolerance;

  /**
   * Keeps the rows.
   *
   * @param training is drawn when it is first needed, and null if there is nothing to train on
   * @param judged how many outputs of a row, from the first, count in an error
   * @param scales for each validation row, what takes its deviations to the user's units
   * @param tolerance the deviation, in those units, from which an answer counts as wrong
   */
  TuningData(
      @Nullable Supplier<Examples> training,
      Examples validation,
      int judged,
      double[] scales,
      double tolerance) {
    this.training = training == null ? null : Suppliers.memoize(training::get);
    this.validation = validation;
    this.judged = judged;
    this.scales = scales;
    this.tolerance = tolerance;
  }

  /** A user's own rows, for which half a constant's RMSE counts as wrong. */
  static TuningData of(@Nullable Examples training, Examples validation) {
    double[] ones = new double[validation.size()];
    Arrays.fill(ones, 1);
    double tolerance = spread(validation) / 2;
    InputException.require(tolerance > 0, "the validation rows all have the same targets");
    Supplier<Examples> given = training == null ? null : () -> training;
    return new TuningData(given, validation, validation.outputs(), ones, tolerance);
  }

  /** The RMSE of the best constant. */
  static double spread(Examples rows) {
    return rows.rmse(Baseline.CONSTANT.predict(rows, rows));
  }

  boolean canTrain() {
    return training != null;
  }

  Examples training() {
    if (training == null) {
      throw new InputException("retraining needs the examples that the model was trained on");
    }
    return training.get();
  }

  Examples validation() {
    return validation;
  }

  double tolerance() {
    return tolerance;
  }

  /** The same with at most this many validation rows. */
  TuningData first(int count) {
    return new TuningData(training, validation.first(count), judged, scales, tolerance);
  }

  /** The outputs for every row, end to end. */
  static double[] outputs(Examples rows, UnaryOperator<double[]> predictor) {
    return IntStream.range(0, rows.size())
        .mapToObj(i -> predictor.apply(rows.row(i)))
        .flatMapToDouble(Arrays::stream)
        .toArray();
  }

  /** How far the outputs for the first validation rows are from their targets. */
  double rmse(double[] outputs) {
    return distance(outputs, validation.targets());
  }

  /** The root mean square difference between two sets of outputs, over the rows that both have. */
  double distance(double[] one, double[] other) {
    int width = validation.outputs();
    int rows = Math.min(one.length, other.length) / width;
    double squares = 0;
    for (int row = 0; row < rows; row++) {
      for (int i = row * width; i < row * width + judged; i++) {
        // In tolerances, so that the squares of very large or small units stay in range.
        squares += Math.pow(scales[row] * (one[i] - other[i]) / tolerance, 2);
      }
    }
    return tolerance * Math.sqrt(squares / (rows * judged));
  }
}
