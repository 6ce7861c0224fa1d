package eigenlight.optics;

import eigenlight.io.InputException;
import java.util.function.DoubleBinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What training minimises, summed over outputs and averaged over samples: {@code d² + tail·d⁴} for
 * a deviation d, or a function of your own.
 *
 * @param tail weighs large deviations more, as the accuracy rule does; d is in units of the rule's
 *     tolerance
 * @param detectorNoise a meter's noise as a fraction of its reading. The squared error that it adds
 *     joins the loss, which keeps a model from reading small answers off a large signal.
 */
public record Loss(double tail, double detectorNoise, @Nullable Custom custom) {
  /** Eq. 2 of the paper. */
  public static final Loss SQUARED = new Loss(0, 0);

  private static final double[] PROBES = {0.37, 1.3, 4.1, 9.2};

  /** A loss of (predicted, target) in the data's own units, and its derivative by the first. */
  public record Custom(DoubleBinaryOperator value, DoubleBinaryOperator derivative) {}

  public Loss {
    InputException.require(
        tail >= 0 && Double.isFinite(tail) && detectorNoise >= 0 && detectorNoise <= 1,
        "a loss needs a tail of 0 or more, and a detector noise from 0 to 1");
  }

  public Loss(double tail, double detectorNoise) {
    this(tail, detectorNoise, null);
  }

  /** Your own, such as {@code Loss.of((y, t) -> Math.abs(y - t), (y, t) -> Math.signum(y - t))}. */
  public static Loss of(DoubleBinaryOperator value, DoubleBinaryOperator derivative) {
    return new Loss(0, 0, new Custom(value, derivative));
  }

  public Loss withDetectorNoise(double fraction) {
    return new Loss(tail, fraction, custom);
  }

  /** Holds the derivative against finite differences. It throws if that is wrong. */
  public String checkDerivative() {
    Custom own = custom;
    double worst = 0;
    for (int i = 0; own != null && i < PROBES.length * PROBES.length; i++) {
      double target = PROBES[i / PROBES.length];
      double predicted = 0.9 * PROBES[i % PROBES.length];
      worst =
          Math.max(
              worst,
              Derivatives.compare(
                  "for the target " + target + ", the loss's derivative at",
                  y -> own.value().applyAsDouble(y, target),
                  predicted,
                  own.derivative().applyAsDouble(predicted, target)));
    }
    return Derivatives.verdict("the loss", worst);
  }
}
