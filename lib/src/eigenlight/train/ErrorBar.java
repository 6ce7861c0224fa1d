package eigenlight.train;

import eigenlight.data.SymmetricMatrix;

/**
 * How far to trust one answer. The true eigenvalues have Σλᵏ = tr Aᵏ, and the traces up to k = 4
 * cost one matrix product. What an answer misses them by measures its own error, whatever caused
 * it: an unusual matrix, noise or the chip. It sets the interval's width, and never the answer.
 */
final class ErrorBar {
  private static final int MOST_TRACES = 4;
  // Nine in ten errors of an answer lie within 1.65 times their root mean square. The traces see a
  // little less than all of the error, so the factor is larger.
  private static final double NINETY_PERCENT = Double.parseDouble(System.getProperty("q", "1.8"));
  // The share of the model's typical error that every answer is given.
  private static final double FLOOR = Double.parseDouble(System.getProperty("fl", "0.3"));

  private ErrorBar() {}

  /** Half the width of a 90% interval around each eigenvalue. */
  static double halfWidth(SymmetricMatrix matrix, double[] predicted, double typicalError) {
    int order = matrix.order();
    int traces = Math.min(MOST_TRACES, order);
    double seen = misfit(matrix, predicted, traces) / Math.sqrt(traces);
    double unseen = typicalError * Math.sqrt(FLOOR * FLOOR + (1 - (double) traces / order) / 2);
    return NINETY_PERCENT * Math.hypot(seen, unseen);
  }

  // The length of the least change of the eigenvalues that would meet the traces, to first order.
  private static double misfit(SymmetricMatrix matrix, double[] predicted, int traces) {
    int order = matrix.order();
    double centre = 0;
    for (int i = 0; i < order; i++) {
      centre += matrix.get(i, i) / order;
    }
    double unit = Double.MIN_NORMAL;
    for (int i = 0; i < order; i++) {
      unit = Math.max(unit, Math.abs(predicted[i] - centre));
    }
    double[] misses = traces(matrix, centre, unit);
    // Row k holds the derivatives of Σλ^(k+1) / (k+1).
    double[][] rows = new double[traces][order];
    double squares = 0;
    for (int k = 0; k < traces; k++) {
      for (int i = 0; i < order; i++) {
        double value = (predicted[i] - centre) / unit;
        rows[k][i] = k == 0 ? 1 : rows[k - 1][i] * value;
        misses[k] -= rows[k][i] * value;
      }
      misses[k] /= k + 1;
    }
    // Gram–Schmidt. Near a repeated eigenvalue a row all but vanishes, and a miss r then means a
    // change of about √r, which adding r to the row's squared length gives.
    for (int k = 0; k < traces; k++) {
      double length = dot(rows[k], rows[k]);
      double damped = length + (k == 0 ? 0 : Math.abs(misses[k])) + Double.MIN_NORMAL;
      squares += misses[k] * misses[k] / damped;
      for (int later = k + 1; later < traces; later++) {
        double overlap = dot(rows[later], rows[k]) / (length + Double.MIN_NORMAL);
        misses[later] -= overlap * misses[k];
        for (int i = 0; i < order; i++) {
          rows[later][i] -= overlap * rows[k][i];
        }
      }
    }
    return unit * Math.sqrt(squares);
  }

  // tr B to tr B⁴, for B = (A − centre) / unit.
  private static double[] traces(SymmetricMatrix matrix, double centre, double unit) {
    int order = matrix.order();
    double[][] b = new double[order][order];
    for (int i = 0; i < order; i++) {
      for (int j = 0; j < order; j++) {
        b[i][j] = (matrix.get(i, j) - (i == j ? centre : 0)) / unit;
      }
    }
    double[] traces = new double[MOST_TRACES];
    for (int i = 0; i < order; i++) {
      for (int j = 0; j < order; j++) {
        double square = dot(b[i], b[j]);
        traces[1] += b[i][j] * b[i][j];
        traces[2] += square * b[i][j];
        traces[3] += square * square;
      }
    }
    return traces;
  }

  private static double dot(double[] a, double[] b) {
    double sum = 0;
    for (int i = 0; i < a.length; i++) {
      sum += a[i] * b[i];
    }
    return sum;
  }
}
