package eigenlight.data;

import java.util.Arrays;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;

/** Trivial predictors, fitted to the training set, that any result is read against. */
public enum Baseline {
  /** The mean spectrum, whatever the matrix. */
  CONSTANT,
  /** The least-squares affine function of the elements. */
  LINEAR;

  /** Fits the dataset's training set and predicts {@code samples}. */
  public Evaluation evaluate(Dataset data, Samples samples) {
    return evaluate(data, samples, Form.AS_GIVEN);
  }

  /** The same after a model's exact steps, which shows how much those do by themselves. */
  public Evaluation evaluate(Dataset data, Samples samples, Form form) {
    Examples training = data.training().examples(form, data.question());
    return samples.evaluate(
        form, data.question(), rows -> predict(training, rows), data.domain().tolerance());
  }

  /** Fits some rows and predicts the targets of others, row after row. */
  public double[] predict(Examples training, Examples others) {
    UnaryOperator<double[]> fit = fit(training);
    return IntStream.range(0, others.size())
        .mapToObj(row -> fit.apply(others.row(row)))
        .flatMapToDouble(Arrays::stream)
        .toArray();
  }

  /** Fits some rows, and gives the map from a row of inputs to its outputs. */
  public UnaryOperator<double[]> fit(Examples training) {
    int outputs = training.outputs();
    int terms = this == CONSTANT ? 1 : 1 + training.features();
    double[] units = new double[terms - 1];
    for (int row = 0; row < training.size(); row++) {
      for (int i = 0; i < units.length; i++) {
        units[i] = Math.max(units[i], Math.abs(training.input(row, i) - training.input(0, i)));
      }
    }
    DMatrixRMaj gram = new DMatrixRMaj(terms, terms);
    DMatrixRMaj moments = new DMatrixRMaj(terms, outputs);
    double[] origin = training.row(0);
    for (int row = 0; row < training.size(); row++) {
      double[] x = terms(training.row(row), origin, units);
      for (int i = 0; i < terms; i++) {
        for (int j = 0; j < terms; j++) {
          gram.data[i * terms + j] += x[i] * x[j];
        }
        for (int k = 0; k < outputs; k++) {
          moments.data[i * outputs + k] += x[i] * training.target(row, k);
        }
      }
    }
    // A family may hold an element fixed, which makes the normal equations singular.
    DMatrixRMaj inverse = new DMatrixRMaj(terms, terms);
    CommonOps_DDRM.pinv(gram, inverse);
    DMatrixRMaj fit = CommonOps_DDRM.mult(inverse, moments, null);
    return row -> {
      double[] x = terms(row, origin, units);
      double[] predicted = new double[outputs];
      for (int i = 0; i < terms * outputs; i++) {
        predicted[i % outputs] += x[i / outputs] * fit.data[i];
      }
      return predicted;
    };
  }

  // Inputs count from the first training row, so a large common part costs no digits.
  private static double[] terms(double[] row, double[] origin, double[] units) {
    double[] x = new double[1 + units.length];
    x[0] = 1;
    for (int i = 0; i < units.length; i++) {
      x[i + 1] = units[i] > 0 ? (row[i] - origin[i]) / units[i] : 0;
    }
    return x;
  }
}
