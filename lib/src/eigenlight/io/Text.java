package eigenlight.io;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;
import java.util.regex.Pattern;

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

  /** All the digits of a number, such as {@code 1.5} or {@code 1.5-2.0i}. */
  public static String complex(double real, double imaginary) {
    return real + (imaginary == 0 ? "" : (imaginary > 0 ? "+" : "") + imaginary + "i");
  }

  /** A fraction as a percentage: {@code 93.6%}, or two significant digits below 1%. */
  public static String percent(double fraction) {
    double percent = 100 * fraction;
    boolean small = percent != 0 && Math.abs(percent) < 0.995;
    return (small ? rounded(percent, 2) : format("%.1f", percent)) + "%";
  }

  /**
   * A user's text as one cell of a CSV file, quoted if need be. An apostrophe goes before whatever
   * a spreadsheet would run, also after a semicolon or a tab, where some start a new cell.
   */
  public static String csvCell(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (!Character.isLetterOrDigit(c) && (i == 0 || "-_. ".indexOf(c) < 0)) {
        return '"' + Formula.START.matcher(text).replaceAll("$1'").replace("\"", "\"\"") + '"';
      }
    }
    return text;
  }

  // In a class of its own, so that the pattern is compiled only when it is needed.
  private static final class Formula {
    static final Pattern START = Pattern.compile("(^|[;\t\r\n])(?=[\\s\"]*+[-+=@])");
  }
}
