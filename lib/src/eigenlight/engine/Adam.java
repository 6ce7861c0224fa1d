package eigenlight.engine;

import static eigenlight.engine.Lanes.all;
import static eigenlight.engine.Lanes.load;

import jdk.incubator.vector.FloatVector;

/** Kingma and Ba's optimiser (arXiv:1412.6980), on a flat vector. */
public final class Adam {
  private static final float BETA1 = 0.9f;
  private static final float EPSILON = 1e-8f;

  private final float beta2;
  private final float[] rateFactors;
  private final float[] mean;
  private final float[] square;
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

  public synchronized void step(float[] values, float[] gradient, double rate) {
    if (values.length != mean.length || gradient.length != mean.length) {
      throw new IllegalArgumentException("Adam was set up for " + mean.length + " parameters");
    }
    // The floor keeps the powers from going subnormal, which is slow.
    decay1 = Math.max(1e-30, decay1 * BETA1);
    decay2 = Math.max(1e-30, decay2 * beta2);
    update(values, gradient, (float) (-rate / (1 - decay1)), (float) (1 / (1 - decay2)));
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
