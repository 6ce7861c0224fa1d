package eigenlight.optics;

import eigenlight.io.InputException;
import eigenlight.io.Text;
import java.util.function.DoubleUnaryOperator;

/** Finite differences, for checking the derivatives that users write. */
final class Derivatives {
  private static final double TOLERANCE = 1e-3;

  private Derivatives() {}

  /** It steps only upwards, as an intensity cannot be negative, and is exact for a parabola. */
  static double of(DoubleUnaryOperator function, double x) {
    double step = 1e-6 * (1 + Math.abs(x));
    double here = function.applyAsDouble(x);
    double near = function.applyAsDouble(x + step);
    return (4 * near - 3 * here - function.applyAsDouble(x + 2 * step)) / (2 * step);
  }

  /** The relative error of a derivative at x. It throws if that is too large to be rounding. */
  static double compare(String what, DoubleUnaryOperator function, double x, double given) {
    double found = of(function, x);
    double rounding = 1e-6 * (1e-3 + Math.abs(function.applyAsDouble(x)));
    double error = Math.abs(given - found) / (Math.abs(found) + rounding);
    if (!(error < TOLERANCE)) {
      throw new InputException(
          Text.format(
              "%s %s is given as %s, but finite differences find %s",
              what, Text.brief(x), Text.brief(given), Text.brief(found)));
    }
    return error;
  }

  static String verdict(String name, double worst) {
    return name + ": the derivative agrees with finite differences to " + Text.rounded(worst, 1);
  }
}
