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
    Samples training = data.training();
    int order = data.order();
    int terms = this == CONSTANT ? 1 : 1 + SymmetricMatrix.elements(order);
    double unit = data.domain().tolerance();
    DMatrixRMaj gram = new DMatrixRMaj(terms, terms);
    DMatrixRMaj moments = new DMatrixRMaj(terms, order);
    double[] x = new double[terms];
    for (int sample = 0; sample < training.size(); sample++) {
      features(training, sample, training, unit, x);
      for (int i = 0; i < terms; i++) {
        for (int j = 0; j < terms; j++) {
          gram.data[i * terms + j] += x[i] * x[j];
        }
        for (int k = 0; k < order; k++) {
          moments.data[i * order + k] += x[i] * training.eigenvalue(sample, k);
        }
      }
    }
    // A family may hold an element fixed, which makes the normal equations singular.
    DMatrixRMaj inverse = new DMatrixRMaj(terms, terms);
    CommonOps_DDRM.pinv(gram, inverse);
    DMatrixRMaj fit = CommonOps_DDRM.mult(inverse, moments, null);
    double[] predicted = new double[samples.size() * order];
    for (int sample = 0; sample < samples.size(); sample++) {
      features(samples, sample, training, unit, x);
      for (int i = 0; i < terms * order; i++) {
        predicted[sample * order + i % order] += x[i / order] * fit.data[i];
      }
    }
    return new Evaluation(samples, predicted, unit);
  }

  // Elements count from the first training matrix, so a large common part costs no digits.
  private static void features(Samples of, int sample, Samples origin, double unit, double[] x) {
    x[0] = 1;
    for (int i = 1; i < x.length; i++) {
      x[i] = (of.element(sample, i - 1) - origin.element(0, i - 1)) / unit;
    }
  }
}
