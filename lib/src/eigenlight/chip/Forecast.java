package eigenlight.chip;

import eigenlight.data.Evaluation;
import eigenlight.data.Examples;
import eigenlight.data.Samples;
import eigenlight.data.SymmetricMatrix;
import eigenlight.train.Model;
import eigenlight.train.Parallel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.apache.commons.math3.util.MathArrays;

/** What a twin expects of a model on its chip, from the volts to the meters' noise. */
final class Forecast {
  private static final int MATRICES = 300;

  private Forecast() {}

  /**
   * Scores the model through a twin.
   *
   * @param noise multiplies the scatter of the twin's own readings
   */
  static Evaluation evaluate(TunedModel tuned, Twin now, Samples samples, double noise) {
    SplittableRandom random = new SplittableRandom(1);
    Model model = tuned.model();
    return samples
        .in(model.form())
        .evaluate(rows -> outputs(tuned, now, rows, noise, random), model.domain().tolerance());
  }

  /**
   * The RMSE to expect: the model's own, and how far the chip takes the answers from the model's.
   * That needs no exact eigenvalues, so a model of a user's family needs none of their matrices.
   */
  static double rmse(TunedModel tuned, Twin now, Samples typical, double noise) {
    Model model = tuned.model();
    Evaluation own = typical.in(model.form()).evaluate(model.regressor()::predict, 1);
    return Math.hypot(
        model.origin().validationRmse(), distance(own, evaluate(tuned, now, typical, noise)));
  }

  /** The root mean square difference between two sets of answers to the same matrices. */
  static double distance(Evaluation one, Evaluation other) {
    double[] answers = one.predicted();
    return MathArrays.distance(answers, other.predicted()) / Math.sqrt(answers.length);
  }

  /** Validation matrices, or for a user's family, ones scattered about its middle. */
  static Samples typicalMatrices(Model model) {
    if (Tuning.hasStandardData(model)) {
      return Tuning.validationFor(model).first(MATRICES);
    }
    SplittableRandom random = new SplittableRandom(1);
    double[] middle = model.domain().example(model.order()).upper();
    double spread = model.domain().tolerance() / 2;
    List<SymmetricMatrix> matrices = new ArrayList<>();
    while (matrices.size() < MATRICES) {
      matrices.add(
          SymmetricMatrix.ofUpper(
              Arrays.stream(middle).map(m -> m + spread * random.nextGaussian()).toArray()));
    }
    return Samples.of(matrices);
  }

  static double[] row(Examples rows, int index) {
    double[] row = new double[rows.features()];
    Arrays.setAll(row, feature -> rows.input(index, feature));
    return row;
  }

  private static double[] outputs(
      TunedModel tuned, Twin now, Examples rows, double noise, SplittableRandom random) {
    double[] outputs = new double[rows.size() * rows.outputs()];
    for (int i = 0; i < rows.size(); i++) {
      Parallel.checkStopped();
      double[] watts = now.predict(now.volts(tuned.electronics.phases(row(rows, i))));
      for (int port = 0; port < watts.length; port++) {
        watts[port] += noise * now.deviation(port, watts[port]) * random.nextGaussian();
      }
      System.arraycopy(
          tuned.electronics.outputs(now, watts), 0, outputs, i * rows.outputs(), rows.outputs());
    }
    return outputs;
  }
}
