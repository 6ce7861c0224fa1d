package eigenlight.engine;

import static eigenlight.engine.Lanes.all;
import static eigenlight.engine.Lanes.load;

import java.util.Arrays;
import jdk.incubator.vector.FloatVector;

/** Kingma and Ba's optimiser (arXiv:1412.6980), on a flat vector. */
public final class Adam {
  private static final float BETA1 = 0.9f;
  private static final float EPSILON = 1e-8f;

  private static final int OBSERVE_EVERY = 8;

  // Along an axis that hardly matters, the steps are a random walk. Without a decay it would grow
  // until a pass's phases spread over whole turns, where no gradient leads anywhere.
  private static final double WEIGHT_DECAY = 0.04;

  private final float beta2;
  private final float[] rateFactors;
  private final float[] mean;
  private final float[] square;
  private GradientAxes[] matrices = {};
  private float[] moves = {};
  private long steps;
  private long nextRefresh;
  private double decay1 = 1;
  private double decay2 = 1;

  /**
   * {@code rateFactors} multiplies the rate for each parameter; 0 holds one still. All arrays have
   * its length, which {@link #padded} gives.
   */
  public Adam(float[] rateFactors, double beta2) {
    if (rateFactors.length != padded(rateFactors.length)) {
      throw new IllegalArgumentException(rateFactors.length + " parameters need padding");
    }
    this.rateFactors = rateFactors.clone();
    this.beta2 = (float) beta2;
    mean = new float[rateFactors.length];
    square = new float[rateFactors.length];
  }

  /** The length of the arrays for this many parameters: a whole number of vectors. */
  public static int padded(int parameters) {
    return Lanes.roundUp(parameters, Lanes.COUNT);
  }

  /**
   * Steps along the principal axes of one weight matrix's gradient, in place of weight by weight.
   * The matrix lies row after row from {@code start} on, and all its weights have one rate. A step
   * moves each by about that rate, and so a sum of n by √n times as much, so the rate is divided by
   * √columns.
   */
  public synchronized void followAxesOf(int start, int rows, int columns) {
    matrices = Arrays.copyOf(matrices, matrices.length + 1);
    matrices[matrices.length - 1] = new GradientAxes(start, rows, columns);
    moves = new float[mean.length];
    Arrays.fill(
        rateFactors,
        start,
        start + rows * columns,
        (float) (rateFactors[start] / Math.sqrt(columns)));
  }

  /** Moves the values. It may overwrite the gradient. */
  public synchronized void step(float[] values, float[] gradient, double rate) {
    if (values.length != mean.length || gradient.length != mean.length) {
      throw new IllegalArgumentException("Adam was set up for " + mean.length + " parameters");
    }
    // The floor keeps the powers from going subnormal, which is slow.
    decay1 = Math.max(1e-30, decay1 * BETA1);
    decay2 = Math.max(1e-30, decay2 * beta2);
    float step = (float) (-rate / (1 - decay1));
    float correction = (float) (1 / (1 - decay2));
    if (matrices.length == 0) {
      update(values, gradient, step, correction);
      return;
    }
    alongAxes(gradient);
    Arrays.fill(moves, 0);
    update(moves, gradient, step, correction);
    for (GradientAxes matrix : matrices) {
      matrix.rotate(moves, true);
      matrix.shrink(values, (float) (rate * WEIGHT_DECAY));
    }
    for (int i = 0; i < values.length; i++) {
      values[i] += moves[i];
    }
  }

  // The axes cost more than a step, and turn ever more slowly, so they are renewed ever less often.
  private void alongAxes(float[] gradient) {
    boolean refreshes = steps >= nextRefresh;
    for (GradientAxes matrix : matrices) {
      if (steps % OBSERVE_EVERY == 0) {
        matrix.observe(gradient);
      }
      if (refreshes) {
        matrix.refresh();
      }
      matrix.rotate(gradient, false);
    }
    if (refreshes) {
      nextRefresh = steps + OBSERVE_EVERY + (long) (3 * Math.sqrt((double) steps));
    }
    steps++;
  }

  private void update(float[] values, float[] gradient, float step, float correction) {
    for (int i = 0; i < values.length; i += Lanes.COUNT) {
      FloatVector g = load(gradient, i);
      FloatVector m = load(mean, i).fma(all(BETA1), g.mul(all(1 - BETA1)));
      FloatVector v = load(square, i).fma(all(beta2), g.mul(g).mul(all(1 - beta2)));
      m.intoArray(mean, i);
      v.intoArray(square, i);
      FloatVector direction = m.div(v.mul(all(correction)).sqrt().add(all(EPSILON)));
      direction.fma(load(rateFactors, i).mul(all(step)), load(values, i)).intoArray(values, i);
    }
  }
}
