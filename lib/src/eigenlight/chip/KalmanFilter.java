package eigenlight.chip;

import java.util.Arrays;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.decomposition.TriangularSolver_DDRM;
import org.ejml.dense.row.decomposition.chol.CholeskyDecompositionInner_DDRM;

/**
 * A Kalman filter whose states each take a random walk. It learns how fast they walk: while its
 * corrections keep to one direction it is too slow, and while they undo each other it is chasing
 * noise. It changes as it works, so each run has its own.
 */
final class KalmanFilter {
  // Standard deviations of one step. The greatest is 0.3 in 1,000 steps.
  private static final double LEAST_STRIDE = 1e-4;
  private static final double FIRST_STRIDE = 5e-4;
  private static final double FAST_STRIDE = 4e-3;
  private static final double GREATEST_STRIDE = 1e-2;

  /** The share of the recent corrections' sum that lasts to the next step. */
  private static final double MEMORY = 0.95;

  /** The change of the stride's logarithm for one standard deviation of evidence. */
  private static final double ADAPTATION = 0.03;

  private final DMatrixRMaj state;
  private final DMatrixRMaj covariance;
  private final DMatrixRMaj trend;
  private double stride = FIRST_STRIDE;

  /** A measurement set against the filter, which is unchanged until {@link #accept}. */
  final class Innovation {
    // Each is multiplied by the inverse Cholesky factor of the measurement's expected covariance.
    private final DMatrixRMaj misses;
    private final DMatrixRMaj spread;
    private final DMatrixRMaj ofTrend;

    private Innovation(DMatrixRMaj derivatives, DMatrixRMaj misses) {
      int rows = derivatives.numRows;
      this.misses = misses;
      spread = CommonOps_DDRM.mult(derivatives, covariance, null);
      ofTrend = CommonOps_DDRM.mult(derivatives, trend, null);
      DMatrixRMaj factor = CommonOps_DDRM.identity(rows);
      CommonOps_DDRM.multAddTransB(spread, derivatives, factor);
      if (!new CholeskyDecompositionInner_DDRM(true).decompose(factor)) {
        misses.fill(Double.NaN);
      }
      TriangularSolver_DDRM.invertLower(factor.data, rows);
      for (DMatrixRMaj each : new DMatrixRMaj[] {misses, spread, ofTrend}) {
        each.setTo(CommonOps_DDRM.mult(factor, each, null));
      }
    }

    /** χ², whose mean is the number of measured values while the filter is right. */
    double chiSquared() {
      double squares = CommonOps_DDRM.dot(misses, misses);
      return Double.isNaN(squares) ? Double.POSITIVE_INFINITY : squares;
    }

    /** Corrects the state, and lets one step of time pass. */
    void accept() {
      DMatrixRMaj correction = CommonOps_DDRM.multTransA(spread, misses, null);
      CommonOps_DDRM.addEquals(state, correction);
      CommonOps_DDRM.multAddTransA(-1, spread, spread, covariance);
      double length = Math.sqrt(CommonOps_DDRM.dot(ofTrend, ofTrend));
      double agreement = length > 0 ? CommonOps_DDRM.dot(ofTrend, misses) / length : 0;
      stride *= Math.exp(ADAPTATION * Math.max(-3, Math.min(3, agreement)));
      stride = Math.max(LEAST_STRIDE, Math.min(GREATEST_STRIDE, stride));
      CommonOps_DDRM.add(MEMORY, trend, correction, trend);
      for (int i = 0; i < state.numRows; i++) {
        covariance.add(i, i, stride * stride);
      }
    }
  }

  /** Starts at zero, with these standard deviations. */
  KalmanFilter(double[] deviations) {
    state = new DMatrixRMaj(deviations.length, 1);
    trend = state.copy();
    covariance = CommonOps_DDRM.diag(Arrays.stream(deviations).map(d -> d * d).toArray());
  }

  double[] state() {
    return state.data.clone();
  }

  /** A copy that allows for a jump of each state with these standard deviations. */
  KalmanFilter afterJump(double[] deviations) {
    KalmanFilter copy = new KalmanFilter(deviations);
    copy.state.setTo(state);
    CommonOps_DDRM.addEquals(copy.covariance, covariance);
    copy.stride = stride;
    return copy;
  }

  /** A copy that expects fast drift, until its measurements show otherwise. */
  KalmanFilter quickened() {
    KalmanFilter copy = afterJump(new double[state.numRows]);
    copy.stride = Math.max(stride, FAST_STRIDE);
    return copy;
  }

  /**
   * Sets a measurement against the filter. All values are in units of the measurement's noise.
   *
   * @param at the state at which the measurement was made linear
   * @param misses measured less predicted, at that state
   * @param derivatives of each prediction by each state
   */
  Innovation innovation(double[] at, double[] misses, double[][] derivatives) {
    DMatrixRMaj slopes = new DMatrixRMaj(derivatives);
    DMatrixRMaj left = new DMatrixRMaj(misses);
    CommonOps_DDRM.multAdd(slopes, CommonOps_DDRM.subtract(new DMatrixRMaj(at), state, null), left);
    return new Innovation(slopes, left);
  }
}
