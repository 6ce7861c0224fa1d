package eigenlight.data;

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
    Examples training = data.training().in(form, data.question()).examples();
    return samples
        .in(form, data.question())
        .evaluate(rows -> predict(training, rows), data.domain().tolerance());
  }

  /** Fits some rows and predicts the targets of others, row after row. */
  public double[] predict(Examples training, Examples others) {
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
    double[] x = new double[terms];
    for (int row = 0; row < training.size(); row++) {
      terms(training, row, training, units, x);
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
    double[] predicted = new double[others.size() * outputs];
    for (int row = 0; row < others.size(); row++) {
      terms(others, row, training, units, x);
      for (int i = 0; i < terms * outputs; i++) {
        predicted[row * outputs + i % outputs] += x[i / outputs] * fit.data[i];
      }
    }
    return predicted;
  }

  // Inputs count from the first training row, so a large common part costs no digits.
  private static void terms(Examples of, int row, Examples origin, double[] units, double[] x) {
    x[0] = 1;
    for (int i = 0; i < units.length; i++) {
      x[i + 1] = units[i] > 0 ? (of.input(row, i) - origin.input(0, i)) / units[i] : 0;
    }
  }
}
