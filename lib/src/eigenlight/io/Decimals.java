package eigenlight.io;

import com.fasterxml.jackson.core.io.NumberInput;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads numbers with either decimal mark, and checks that a file leaves no doubt which it uses. */
final class Decimals {
  private static final Pattern THOUSANDS = Pattern.compile("[-+]?[1-9]\\d{0,2}[.,]\\d{3}");
  private static final Pattern GROUPED =
      Pattern.compile("[-+]?[1-9]\\d{0,2}([,.' \u202F])\\d{3}(\\1\\d{3})*((?!\\1)[.,]\\d*)?");

  // The first cell that used each mark as a decimal one, and the first that might not have.
  private @Nullable String point;
  private @Nullable String comma;
  private @Nullable String unsure;
  private boolean settled;

  /** A cell's value, or null if it is no number. A lone mark counts as a decimal one. */
  static @Nullable Double parse(String cell) {
    String text = cell.replace('\u2212', '-');
    if (isGrouped(text)) {
      text = text.replace(text.replaceFirst("^[-+\\d]+(.).*", "$1"), "");
    }
    text = text.replace(',', '.');
    if (isDecimal(text)) {
      // Fortran writes a D for the exponent.
      return NumberInput.parseDouble(text.replace('D', 'e').replace('d', 'e'), true);
    }
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "nan", "-nan", "+nan" -> Double.NaN;
      case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
      case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
      default -> null;
    };
  }

  /** Notes how a number was written. */
  void note(String cell, char delimiter, int line) {
    int mark = Math.max(cell.lastIndexOf('.'), cell.lastIndexOf(','));
    if (mark < 0) {
      return;
    }
    boolean grouped = cell.indexOf(cell.charAt(mark)) < mark;
    boolean isPoint = (cell.charAt(mark) == '.') != grouped;
    if (settled && (isPoint ? point : comma) != null) {
      return;
    }
    String where = "line " + line + ": '" + cell + "'";
    point = isPoint && point == null ? where : point;
    comma = !isPoint && comma == null ? where : comma;
    // Semicolons go with decimal commas, and every other delimiter with decimal points.
    if (isPoint != (delimiter == ';') || !THOUSANDS.matcher(cell).matches()) {
      settled = true;
    } else if (unsure == null) {
      unsure = where;
    }
  }

  /** Why the file's numbers cannot be trusted, or null if they can. */
  @Nullable String doubt() {
    if (point != null && comma != null) {
      return comma + " has a decimal comma, but " + point + " a point; use one, and no grouping";
    }
    if (unsure != null && !settled) {
      return unsure + " may have a decimal or a thousands mark; drop the mark, or add a last 0";
    }
    return null;
  }

  private static boolean isGrouped(String text) {
    int marks = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      marks += c == '.' || c == ',' ? 1 : c == ' ' || c == '\'' || c == '\u202F' ? 2 : 0;
    }
    // The limit keeps the pattern's recursion shallow.
    return marks > 1 && text.length() < 100 && GROUPED.matcher(text).matches();
  }

  // By hand, as a pattern would take most of the time on a large file.
  private static boolean isDecimal(String text) {
    int start = afterSign(text, 0);
    int end = afterDigits(text, start);
    int digits = end - start;
    if (text.startsWith(".", end)) {
      int fraction = afterDigits(text, end + 1);
      digits += fraction - end - 1;
      end = fraction;
    }
    if (end < text.length() && "eEdD".indexOf(text.charAt(end)) >= 0) {
      int exponent = afterSign(text, end + 1);
      return digits > 0 && exponent < text.length() && afterDigits(text, exponent) == text.length();
    }
    return digits > 0 && end == text.length();
  }

  private static int afterSign(String text, int at) {
    return text.startsWith("-", at) || text.startsWith("+", at) ? at + 1 : at;
  }

  private static int afterDigits(String text, int from) {
    int at = from;
    while (at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9') {
      at++;
    }
    return at;
  }
}
