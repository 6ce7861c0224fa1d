package eigenlight.chip.fit;

import eigenlight.train.Parallel;
import java.util.ArrayList;
import java.util.List;

/**
 * The limited-memory BFGS minimiser (Liu and Nocedal, 1989). It needs only gradients, so its time
 * and memory grow in line with the parameters, where Levenberg–Marquardt's grow as their square.
 */
final class Lbfgs {
  private static final int MEMORY = 16;
  private static final int MAX_SHRINKS = 10;

  /** Progress is judged over this many steps, as single steps gain unevenly. */
  private static final int PATIENCE = 10;

  /** A cost, which also fills in its gradient. */
  @FunctionalInterface
  interface Cost {
    double at(double[] point, double[] gradient);
  }

  /** One step, and the change of the gradient along it. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Secant(double[] step, double[] change, double product) {}

  private Lbfgs() {}

  /**
   * Moves the point downhill, and returns its cost.
   *
   * @param scales the inverse of the cost's curvature along each axis, roughly; 0 holds one still
   * @param enough it stops when ten steps gain less than this, plus {@code share} of the cost
   */
  static double minimise(
      Cost cost, double[] point, double[] scales, int maxSteps, double enough, double share) {
    int n = point.length;
    List<Secant> history = new ArrayList<>();
    double[] gradient = new double[n];
    double[] costs = new double[maxSteps + 1];
    costs[0] = cost.at(point, gradient);
    int done = 0;
    while (done < maxSteps
        && (done < PATIENCE
            || costs[done - PATIENCE] - costs[done] > enough + share * Math.abs(costs[done]))) {
      Parallel.checkStopped();
      double[] step = direction(gradient, scales, history);
      double[] moved = new double[n];
      double[] next = new double[n];
      double after = Double.NaN;
      for (int shrinks = 0; shrinks < MAX_SHRINKS && !(after < costs[done]); shrinks++) {
        for (int i = 0; i < n; i++) {
          step[i] *= shrinks == 0 ? 1 : 0.25;
          moved[i] = point[i] + step[i];
        }
        after = cost.at(moved, next);
      }
      if (!(after < costs[done])) {
        break;
      }
      double[] change = next.clone();
      add(-1, gradient, change);
      if (dot(step, change) > 0) {
        history.add(new Secant(step, change, dot(step, change)));
      }
      if (history.size() > MEMORY) {
        history.remove(0);
      }
      System.arraycopy(moved, 0, point, 0, n);
      gradient = next;
      costs[++done] = after;
    }
    return costs[done];
  }

  private static double[] direction(double[] gradient, double[] scales, List<Secant> history) {
    double[] direction = new double[gradient.length];
    add(-1, gradient, direction);
    double[] shares = new double[history.size()];
    for (int k = history.size() - 1; k >= 0; k--) {
      shares[k] = dot(history.get(k).step, direction) / history.get(k).product;
      add(-shares[k], history.get(k).change, direction);
    }
    double size = 0.25;
    if (!history.isEmpty()) {
      Secant last = history.get(history.size() - 1);
      double squares = 0;
      for (int i = 0; i < scales.length; i++) {
        squares += scales[i] * last.change[i] * last.change[i];
      }
      size = last.product / squares;
    }
    for (int i = 0; i < scales.length; i++) {
      direction[i] *= size * scales[i];
    }
    for (int k = 0; k < history.size(); k++) {
      Secant secant = history.get(k);
      add(shares[k] - dot(secant.change, direction) / secant.product, secant.step, direction);
    }
    return direction;
  }

  private static double dot(double[] a, double[] b) {
    double sum = 0;
    for (int i = 0; i < a.length; i++) {
      sum += a[i] * b[i];
    }
    return sum;
  }

  private static void add(double factor, double[] x, double[] sum) {
    for (int i = 0; i < x.length; i++) {
      sum[i] += factor * x[i];
    }
  }
}
