package eigenlight.train;

import eigenlight.data.Placement;
import eigenlight.data.SymmetricMatrix;
import eigenlight.io.Text;
import java.util.Arrays;
import java.util.StringJoiner;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.NormOps_DDRM;

/** An eigenvector that the light found, in the user's basis, with a bound on its angle's error. */
final class Direction {
  // The bound of a direction that is open.
  private static final double RIGHT_ANGLE = 90;
  // Covers the rounding of the vector and of the exact steps.
  private static final double LEAST_DEGREES = 1e-5;

  /** The real and then the imaginary parts of a unit vector. Its largest component is positive. */
  final double[] vector;

  final double degrees;

  /**
   * @param projector the network's estimate of v·v†, of which every column is along v
   * @param estimates the placed matrix's eigenvalues, each within its half width
   */
  Direction(
      Placement placement,
      SymmetricMatrix projector,
      int index,
      double[] estimates,
      double[] halfWidths) {
    double[] placed = strongestColumn(projector);
    vector = withLargestPositive(placement.restore(placed));
    degrees = bound(placement.matrix(), placed, index, estimates, halfWidths);
  }

  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(", ", "(", ")");
    for (int i = 0, order = vector.length / 2; i < order; i++) {
      text.add(
          Text.format(
              vector[order + i] == 0 ? "%.4f" : "%.4f%+.4fi", vector[i], vector[order + i]));
    }
    return text
        + (degrees < RIGHT_ANGLE
            ? " within " + Text.rounded(degrees, 2) + " degrees"
            : ", but the direction is open");
  }

  private static double[] strongestColumn(SymmetricMatrix projector) {
    int order = projector.order();
    int column = 0;
    for (int i = 1; i < order; i++) {
      column = projector.get(i, i) > projector.get(column, column) ? i : column;
    }
    DMatrixRMaj vector = new DMatrixRMaj(2 * order, 1);
    for (int i = 0; i < order; i++) {
      vector.data[i] = projector.get(i, column);
      vector.data[order + i] = projector.imaginary(i, column);
    }
    vector.data[column] += Double.MIN_NORMAL;
    NormOps_DDRM.normalizeF(vector);
    return vector.data;
  }

  private static double[] withLargestPositive(double[] vector) {
    int order = vector.length / 2;
    double size = 0;
    double cos = 1;
    double sin = 0;
    for (int i = 0; i < order; i++) {
      double own = Math.hypot(vector[i], vector[order + i]);
      if (own > size) {
        size = own;
        cos = vector[i] / own;
        sin = vector[order + i] / own;
      }
    }
    double[] turned = new double[vector.length];
    for (int i = 0; i < order; i++) {
      turned[i] = cos * vector[i] + sin * vector[order + i] + 0.0;
      turned[order + i] = cos * vector[order + i] - sin * vector[i] + 0.0;
    }
    return turned;
  }

  // sin θ ≤ ‖A·v − ρ·v‖ / gap, where ρ = v†·A·v and the gap is from ρ to every other eigenvalue
  // (Davis and Kahan). Those are known only to within their intervals.
  private static double bound(
      SymmetricMatrix matrix, double[] vector, int index, double[] estimates, double[] halfWidths) {
    DMatrixRMaj a = matrix.realForm(0);
    DMatrixRMaj v = DMatrixRMaj.wrap(a.numRows, 1, Arrays.copyOf(vector, a.numRows));
    // For a real matrix, an imaginary part is all error.
    double stray = Math.max(0, 1 - CommonOps_DDRM.dot(v, v));
    NormOps_DDRM.normalizeF(v);
    DMatrixRMaj residual = CommonOps_DDRM.mult(a, v, null);
    double quotient = CommonOps_DDRM.dot(v, residual);
    CommonOps_DDRM.addEquals(residual, -quotient, v);
    double gap = Double.POSITIVE_INFINITY;
    for (int other = 0; other < estimates.length; other++) {
      gap =
          other == index
              ? gap
              : Math.min(gap, Math.abs(quotient - estimates[other]) - halfWidths[other]);
    }
    double sine = Math.hypot(NormOps_DDRM.normF(residual) / gap, Math.sqrt(stray));
    return gap > 0 && sine < 1
        ? Math.min(RIGHT_ANGLE, Math.toDegrees(Math.asin(sine)) + LEAST_DEGREES)
        : RIGHT_ANGLE;
  }
}
