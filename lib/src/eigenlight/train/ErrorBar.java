package eigenlight.train;

import eigenlight.data.SymmetricMatrix;

/**
 * How far to trust one answer. The true eigenvalues have Σλᵏ = tr Aᵏ, and the traces up to k = 4
 * cost one matrix product. What an answer misses them by measures its own error, whatever caused
 * it: an unusual matrix, noise or the chip. It sets the interval's width, and never the answer.
 */
final class ErrorBar {
  private static final int MOST_TRACES = 4;
  // Nine in ten of a few Gaussian errors lie within this many times their root mean square.
  private static final double NINETY_PERCENT = 1.6;
  // The share of the model's typical error that every answer is given.
  private static final double FLOOR = 0.3;

  private ErrorBar() {}

  /** Half the width of a 90% interval around each eigenvalue. */
  static double halfWidth(SymmetricMatrix matrix, double[] predicted, double typicalError) {
    int order = matrix.order();
    int traces = Math.min(MOST_TRACES, order);
    // Above order 4 the traces see only part of the error, and the rest tends to be larger.
    double hidden = 1 - (double) traces / order;
    double seen = misfit(matrix, predicted, traces) * Math.sqrt((1 + 3 * hidden) / traces);
    double unseen = typicalError * Math.sqrt(FLOOR * FLOOR + hidden / 2);
    return NINETY_PERCENT * Math.hypot(seen, unseen);
  }

  // The length of the least change of the eigenvalues that would meet the traces.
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
    // For Σλ^(k+1) / (k+1): its first and its second derivative by each eigenvalue.
    double[][] first = new double[traces][order];
    double[][] second = new double[traces][order];
    for (int k = 0; k < traces; k++) {
      for (int i = 0; i < order; i++) {
        double value = (predicted[i] - centre) / unit;
        first[k][i] = k == 0 ? 1 : first[k - 1][i] * value;
        second[k][i] = k == 0 ? 0 : k * first[k - 1][i];
        misses[k] -= first[k][i] * value / (k + 1);
      }
    }
    // Gram–Schmidt gives each trace a direction of its own.
    double squares = 0;
    for (int k = 0; k < traces; k++) {
      double length = dot(first[k], first[k]) + Double.MIN_NORMAL;
      double curvature = 0;
      for (int i = 0; i < order; i++) {
        curvature += second[k][i] * first[k][i] * first[k][i] / length;
      }
      double change = change(misses[k], Math.sqrt(length), curvature);
      squares += change * change;
      for (int later = k + 1; later < traces; later++) {
        double overlap = dot(first[later], first[k]) / length;
        misses[later] -= overlap * misses[k];
        for (int i = 0; i < order; i++) {
          first[later][i] -= overlap * first[k][i];
          second[later][i] -= overlap * second[k][i];
        }
      }
    }
    return unit * Math.sqrt(squares);
  }

  // Solves miss = slope·x + curvature·x²/2. Near a double eigenvalue the slope vanishes, and near a
  // triple one the curvature too, where x grows as the miss's cube root.
  private static double change(double miss, double slope, double curvature) {
    double root = Math.sqrt(Math.max(0, slope * slope + 2 * curvature * miss));
    return 2 * miss / Math.max(slope + root, Math.cbrt(miss * miss) + Double.MIN_NORMAL);
  }

  // tr Bᵏ / k for k = 1 to 4, with B = (A − centre) / unit.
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
        traces[1] += b[i][j] * b[i][j] / 2;
        traces[2] += square * b[i][j] / 3;
        traces[3] += square * square / 4;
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
