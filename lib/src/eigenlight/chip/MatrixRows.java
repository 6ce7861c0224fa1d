package eigenlight.chip;

import eigenlight.data.Dataset;
import eigenlight.data.Examples;
import eigenlight.data.Samples;
import eigenlight.data.SymmetricMatrix;
import eigenlight.train.Model;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a model's matrices into the rows that tuning and tracking are given. */
final class MatrixRows {
  private MatrixRows() {}

  static TuningData of(Model model, Dataset data) {
    return of(model, () -> model.examples(data.training()), data.validation());
  }

  /**
   * For a model that comes without its matrices. A standard kind can be drawn again. A user's
   * family cannot, so matrices scattered about its middle stand in for it in forecasts.
   */
  static TuningData of(Model model) {
    // The validation set is the same however few training matrices are drawn.
    Optional<Dataset> standard = model.standardData(2);
    if (standard.isPresent()) {
      Supplier<Examples> training = () -> model.examples(Tuning.dataFor(model).training());
      return of(model, training, standard.get().validation());
    }
    SplittableRandom random = new SplittableRandom(1);
    SymmetricMatrix middle = model.domain().example(model.order());
    double spread = model.domain().tolerance() / 2;
    SymmetricMatrix.Elements real = (i, j) -> middle.get(i, j) + spread * random.nextGaussian();
    Stream<SymmetricMatrix> matrices =
        Stream.generate(() -> SymmetricMatrix.of(model.order(), real, middle::imaginary));
    return of(model, null, Samples.of(matrices.limit(TunedRegressor.FORECAST_ROWS).toList()));
  }

  private static TuningData of(
      Model model, @Nullable Supplier<Examples> training, Samples validation) {
    Samples some = validation.first(Tuning.MAX_VALIDATION);
    double[] scales = some.stream().mapToDouble(m -> model.form().place(m).scale()).toArray();
    return new TuningData(
        training, model.examples(some), model.order(), scales, model.domain().tolerance());
  }
}
