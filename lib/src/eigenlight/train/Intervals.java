package eigenlight.train;

import eigenlight.data.SymmetricMatrix;
import org.ejml.data.DMatrixRMaj;

/**
 * How far to trust each eigenvalue of one answer. By Sylvester's law of inertia, the signs of the
 * pivots of A − σ·I count the eigenvalues above σ. An interval around the estimate is widened until
 * that count shows that it holds its eigenvalue, whatever caused the error: an unusual matrix,
 * noise or the chip. This is electronic work, and it never changes the answer.
 */
final class Intervals {
  // The narrowest interval, as a share of the model's typical error.
  private static final double FLOOR = 0.25;
  private static final double GROWTH = 1.5;
  // The pivots' rounding, as a share of the largest element. Each half width has it added.
  private static final double ROUNDING = 1e-7;

  private final DMatrixRMaj matrix;
  private final double[] pivots;
  // A complex matrix's real form has every eigenvalue twice.
  private final int copies;

  private Intervals(SymmetricMatrix placed, int exponent) {
    matrix = placed.realForm(exponent);
    pivots = new double[matrix.data.length];
    copies = matrix.numRows / placed.order();
  }

  /** Half the width of each interval, for estimates that run from large to small. */
  static double[] halfWidths(SymmetricMatrix placed, double[] estimates, double typicalError) {
    // A power of two keeps products of 1e±200 in range.
    int exponent = Math.getExponent(placed.largestElement() > 0 ? placed.largestElement() : 1);
    Intervals intervals = new Intervals(placed, exponent);
    double least = Math.max(FLOOR * Math.scalb(typicalError, -exponent), ROUNDING);
    double[] widths = new double[estimates.length];
    for (int i = 0; i < widths.length; i++) {
      widths[i] =
          Math.scalb(intervals.halfWidth(i, Math.scalb(estimates[i], -exponent), least), exponent);
    }
    return widths;
  }

  private double halfWidth(int index, double estimate, double least) {
    double width = least;
    while (countAbove(estimate + width) > index) {
      width *= GROWTH;
    }
    while (countAbove(estimate - width) <= index && Double.isFinite(width)) {
      width *= GROWTH;
    }
    return width + ROUNDING;
  }

  private int countAbove(double level) {
    int size = matrix.numRows;
    System.arraycopy(matrix.data, 0, pivots, 0, pivots.length);
    int positive = 0;
    for (int k = 0; k < size; k++) {
      double pivot = pivots[k * size + k] - level;
      // Moving a pivot off zero is the same as moving one element by as little.
      pivot = Math.abs(pivot) < ROUNDING / 10 ? ROUNDING / 10 : pivot;
      positive += pivot > 0 ? 1 : 0;
      for (int i = k + 1; i < size; i++) {
        double factor = pivots[k * size + i] / pivot;
        for (int j = i; j < size; j++) {
          pivots[i * size + j] -= factor * pivots[k * size + j];
        }
      }
    }
    return positive / copies;
  }
}
