package eigenlight.io;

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
    return format("%.5g", value)
        .replaceFirst("(\\.\\d*?)0+(e|$)", "$1$2")
        .replaceFirst("\\.(e|$)", "$1");
  }

  /** A fraction as a percentage with one decimal, such as {@code 93.6%}. */
  public static String percent(double fraction) {
    return format("%.1f%%", 100 * fraction);
  }
}
