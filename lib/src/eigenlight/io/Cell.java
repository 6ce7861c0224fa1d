package eigenlight.io;

import com.fasterxml.jackson.core.io.NumberInput;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One cell of a file, and the one place where text becomes a real or a complex number.
 *
 * @param written the cell's text, or null if the file stores numbers in binary
 * @param remark why it has no value, if the file's format tells more than the text does
 */
record Cell(
    Kind kind, @Nullable String written, double real, double imaginary, @Nullable String remark) {
  static final Cell EMPTY = text("", null);

  private static final int EXACT_DIGITS = 15;

  enum Kind {
    TEXT,
    /** A real number, which NaN and Inf are too. */
    REAL,
    COMPLEX,
    /** A lone i or j, which has a value where a number is expected and else is a word. */
    UNIT
  }

  /** In a class of their own, so that a file of plain numbers never compiles them. */
  static final class Patterns {
    /** What a spreadsheet writes, in any language, for a failed formula or a too narrow column. */
    static final Pattern ERROR =
        Pattern.compile(
            "#(N/?[ABDV]\\b|Н/Д|[\\p{Lu}¡¿/0_]++[!?]|#++(?=[,;\t]| ++[-+.\\d#][-+.,\\d#eE ]*+$))");

    private static final Pattern MISSING =
        Pattern.compile(
            "(?i)[<(\\[]?(n[./]?[ad]\\.?|nan|nat|null|none|nil|missing|masked|undefined|err:\\d+)"
                + "[>)\\]]?|[-–—.…?]{1,3}|[*#]++");
    private static final Pattern NUMERAL =
        Pattern.compile("(?i)true|false|[^\\p{L}\\p{N}]*+\\p{N}[\\P{L}eij]*+");
    // Such as 1,234.5 or 1 234,5. With a single mark, as in 1,234, that mark is a decimal one.
    private static final Pattern GROUPED =
        Pattern.compile("[-+]?[1-9]\\d{0,2}([,.' \u202F])\\d{3}(\\1\\d{3})*+((?!\\1)[.,]\\d*)?");

    private Patterns() {}
  }

  static Cell number(double real, double imaginary) {
    return new Cell(imaginary == 0 ? Kind.REAL : Kind.COMPLEX, null, real, imaginary, null);
  }

  /** A cell with no value, whatever its text looks like. */
  static Cell text(String text, @Nullable String remark) {
    return new Cell(Kind.TEXT, text, 0, 0, remark);
  }

  static Cell parse(String written) {
    double plain = decimal(written);
    if (!Double.isNaN(plain)) {
      return new Cell(Kind.REAL, written, plain, 0, null);
    }
    String text = written.replace('\u2212', '-');
    Double real = real(text);
    return real != null ? new Cell(Kind.REAL, written, real, 0, null) : complex(written, text);
  }

  String text() {
    return written != null ? written : Text.complex(real, imaginary);
  }

  boolean isEmpty() {
    return written != null && written.isEmpty();
  }

  boolean isNumber() {
    return kind == Kind.REAL || kind == Kind.COMPLEX;
  }

  boolean isFinite() {
    return kind != Kind.TEXT && Double.isFinite(real) && Double.isFinite(imaginary);
  }

  /** Why this is no finite number. */
  String flaw() {
    if (remark != null) {
      return remark;
    }
    String shown = text().length() > 40 ? text().substring(0, 40) + "…" : text();
    return (kind == Kind.TEXT
            ? "'" + shown + "' is not a number"
            : Text.complex(real, imaginary) + " is not finite")
        + (isMissing() ? "; a value is missing" : "");
  }

  /** Whether this is a mark for a missing value, such as NA, NaN or #DIV/0!. */
  boolean isMissing() {
    return isNumber()
        ? Double.isNaN(real)
        : Patterns.MISSING.matcher(text()).matches() || Patterns.ERROR.matcher(text()).lookingAt();
  }

  /** Whether this is a number or may have been meant for one, such as NA, 1/2, 5% or a date. */
  boolean mayBeData() {
    return isNumber() || isMissing() || Patterns.NUMERAL.matcher(text()).matches();
  }

  /** As Python, MATLAB, Julia and spreadsheets write them: (1+2j), 1 + 2i, 1+2im, 2*i or -i. */
  private static Cell complex(String written, String whole) {
    boolean bracketed = whole.startsWith("(") && whole.endsWith(")");
    String text = bracketed ? whole.substring(1, whole.length() - 1) : whole;
    if (!text.endsWith("i") && !text.endsWith("j") && !text.endsWith("im")) {
      return text(written, null);
    }
    text = text.substring(0, text.length() - (text.endsWith("im") ? 2 : 1)).replace("+-", "-");
    text = text.endsWith("*") ? text.substring(0, text.length() - 1) : text;
    // The imaginary part begins at the last sign that is not an exponent's.
    int start = Math.max(0, text.length() - 1);
    while (start > 0 && (!isSign(text.charAt(start)) || isExponent(text.charAt(start - 1)))) {
      start--;
    }
    String sign =
        start < text.length() && isSign(text.charAt(start)) ? "" + text.charAt(start) : "";
    String size = text.substring(start + sign.length()).strip();
    Double real = real(start == 0 ? "0" : text.substring(0, start).strip());
    Double imaginary = real(sign + (size.isEmpty() ? "1" : size));
    return real == null || imaginary == null
        ? text(written, null)
        : new Cell(text.isEmpty() ? Kind.UNIT : Kind.COMPLEX, written, real, imaginary, null);
  }

  /** The value with either decimal mark, or null if the text is no real number. */
  private static @Nullable Double real(String cell) {
    // Fortran writes a D for the exponent.
    String text = cell.replace(',', '.').replace('D', 'e').replace('d', 'e');
    double value = decimal(text);
    if (!Double.isNaN(value)) {
      return value;
    }
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "" -> null;
      case "nan", "-nan", "+nan" -> Double.NaN;
      case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
      case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
      default -> {
        Matcher grouped = Patterns.GROUPED.matcher(cell);
        yield grouped.matches() ? real(cell.replace(grouped.group(1), "")) : null;
      }
    };
  }

  /** The value of text such as -1.5e3, or NaN. A pattern would take most of a large file's time. */
  private static double decimal(String text) {
    int digits = 0;
    int start = 0; // Of the part in hand: the number, and then its exponent.
    double whole = 0; // The digits as a whole number, and the power of ten that divides it.
    double divisor = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c >= '0' && c <= '9') {
        digits++;
        whole = 10 * whole + (c - '0');
        divisor *= 10;
      } else if (c == '.' && divisor == 0 && start == 0) {
        divisor = 1;
      } else if (isExponent(c) && digits > 0 && start == 0) {
        start = i + 1;
        digits = 0;
      } else if (i != start || !isSign(c)) {
        return Double.NaN;
      }
    }
    if (digits == 0 || digits > EXACT_DIGITS || start > 0) {
      return digits == 0 ? Double.NaN : NumberInput.parseDouble(text, true);
    }
    // Both are exact, so their quotient is rounded correctly.
    return (text.charAt(0) == '-' ? -whole : whole) / Math.max(1, divisor);
  }

  private static boolean isSign(char c) {
    return c == '-' || c == '+';
  }

  private static boolean isExponent(char c) {
    return c == 'e' || c == 'E';
  }
}
