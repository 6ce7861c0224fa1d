package eigenlight.data.files;

import eigenlight.io.NumberRows.Row;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What MATLAB, Octave, NumPy, R and pandas print around a matrix's numbers. */
final class Printouts {
  private static final Pattern SCALE =
      Pattern.compile(
          "\\s*+(?:([-+.\\d][^\\s*]*+)\\s*+\\*|Common scale factor is (\\S++))[\\s,;]*+");
  private static final Pattern OTHER_SCALE =
      Pattern.compile(
          "(?i)[(\\[]?(([x×*]|times|multiply by) ?1(0|\\.0*|(?=e))\\P{L}*e?\\P{L}*\\p{N}"
              + "|(scale|factor|scale factor|multiplier)[ =:]+[-+.\\de]+)[)\\]]?");

  // R's mark of a slice or a list's item, and the size that pandas prints.
  private static final Pattern NOTE =
      Pattern.compile(", , \\w+\\s*|\\[\\[\\d+\\]\\]\\s*|\\[\\d+ rows x \\d+ columns\\]\\s*");
  private static final Pattern R_LABEL =
      Pattern.compile("^\\s*+\\[(\\d+),\\](?=\\s)|\\[,(\\d+)\\]");

  // A bracket that opens rows, alone or after "A =" or "array(", unlike that of "stress [MPa]".
  private static final Pattern OPENING =
      Pattern.compile(
          "(?i)([^\\[]*[=(*]|[^\\[]*\":)?\\s*+"
              + "(?=\\[\\s*+([-+.\\d\\[−]|nan\\b|na\\b|inf\\b|[^\\]]*;|[^\\]]*+$))");
  // What may stand before it without changing the numbers.
  private static final Pattern HARMLESS =
      Pattern.compile("(?i)(.*[=:])?\\s*+([\\w.]*(array|matrix|tensor|frame)\\s*\\()?");
  // As in "4 1; 1 3": spaces part numbers, so the semicolon must part rows. Not so in "1 + 2i;3".
  private static final Pattern BARE =
      Pattern.compile("\\s*+[-+.\\d][^;\\s]*+[ \\t]++(?![-+] )[-+.\\dij][^;]*+;\\s*+\\S");

  private Printouts() {}

  /** Whether a title is nothing but a factor, such as "×10^-3", which may multiply or divide. */
  static boolean isFactor(Row title) {
    return OTHER_SCALE.matcher(String.join(" ", title.cells()).strip()).matches();
  }

  /** The factor, if the line is one such as "1.0e-03 *" that scales the numbers below. */
  static @Nullable Double scale(Row line) {
    if (line.text().indexOf('*') < 0 && !line.text().contains("Common")) {
      return null;
    }
    Matcher scale = SCALE.matcher(line.text());
    return scale.matches() ? line.with(scale.group(scale.start(1) >= 0 ? 1 : 2)).number(0) : null;
  }

  /** The line with R's [1,] and [,1] as plain labels, which no delimiter or literal can claim. */
  static Row plain(Row line) {
    String text = line.text();
    if (text.indexOf('[') < 0 && !text.startsWith(", , ")) {
      return line;
    }
    return line.with(NOTE.matcher(text).matches() ? "" : R_LABEL.matcher(text).replaceAll("v$1$2"));
  }

  /** The line from the bracket on, if it opens a {@link Literal}, or else null. */
  static @Nullable String literal(Row line) {
    String text = line.text();
    if (text.indexOf('[') >= 0) {
      Matcher opening = OPENING.matcher(text);
      if (opening.lookingAt()) {
        if (!HARMLESS.matcher(opening.group().strip()).matches()) {
          throw line.error(Literal.ARITHMETIC);
        }
        return text.substring(opening.end());
      }
    }
    return text.indexOf(';') >= 0 && BARE.matcher(text).lookingAt() ? "[" + text + "]" : null;
  }
}
