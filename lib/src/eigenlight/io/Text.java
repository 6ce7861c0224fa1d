package eigenlight.io;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;

/** Formatting that reads the same in every locale. */
public final class Text {
  private Text() {}

  @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a run-time dependency.
  public static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }

  /** At most five significant digits, with no trailing zeros. */
  public static String brief(double value) {
    return rounded(value, 5);
  }

  /** At most this many significant digits, with an exponent only far from 1. */
  public static String rounded(double value, int digits) {
    if (!Double.isFinite(value)) {
      return Double.toString(value);
    }
    BigDecimal decimal = new BigDecimal(value).round(new MathContext(digits)).stripTrailingZeros();
    int exponent = decimal.precision() - decimal.scale() - 1;
    if (exponent >= -4 && exponent < Math.max(digits, 6)) {
      return decimal.toPlainString();
    }
    return decimal.scaleByPowerOfTen(-exponent).toPlainString() + "e" + exponent;
  }

  /** A fraction as a percentage: {@code 93.6%}, or two significant digits below 1%. */
  public static String percent(double fraction) {
    double percent = 100 * fraction;
    boolean small = percent != 0 && Math.abs(percent) < 0.995;
    return (small ? rounded(percent, 2) : format("%.1f", percent)) + "%";
  }
}
