package eigenlight.data.files;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the consoles of MATLAB, Octave, R and pandas print around a matrix's numbers. */
final class Printouts {
  private static final Pattern SCALE =
      Pattern.compile(
          "\\s*+(?:([-+.\\d][^\\s*]*+)\\s*+\\*|Common scale factor is (\\S++))[\\s,;]*+");
  // R's mark of a slice or a list's item, and the size that pandas prints.
  private static final Pattern NOTE =
      Pattern.compile(", , \\w+\\s*|\\[\\[\\d+\\]\\]\\s*|\\[\\d+ rows x \\d+ columns\\]\\s*");
  private static final Pattern R_ROW = Pattern.compile("^\\s*+\\[(\\d+),\\](?=\\s)");
  private static final Pattern R_COLUMN = Pattern.compile("\\[,(\\d+)\\]");

  private static final Pattern OTHER_SCALE =
      Pattern.compile(
          "(?i)[(\\[]?(([x×*]|times|multiply by)"
              + " ?1(0|\\.0*|(?=e))\\P{L}*e?\\P{L}*\\p{N}|(scale|factor|scale factor|multiplier)["
              + " =:]+[-+.\\de]+)[)\\]]?");

  private Printouts() {}

  /** Whether a title is nothing but a factor, such as "×10^-3", which may multiply or divide. */
  static boolean isFactor(String title) {
    return OTHER_SCALE.matcher(title).matches();
  }

  /** The factor, if the line is one such as "1.0e-03 *" that scales the numbers below. */
  static @Nullable String scale(String line) {
    if (line.indexOf('*') < 0 && !line.contains("Common")) {
      return null;
    }
    Matcher scale = SCALE.matcher(line);
    return scale.matches() ? scale.group(scale.start(1) >= 0 ? 1 : 2) : null;
  }

  /** The line with R's [1,] and [,1] as plain labels, which no delimiter or literal can claim. */
  static String plain(String line) {
    if (line.indexOf('[') < 0 && !line.startsWith(", , ")) {
      return line;
    }
    if (NOTE.matcher(line).matches()) {
      return "";
    }
    return R_COLUMN.matcher(R_ROW.matcher(line).replaceFirst("v$1")).replaceAll("v$1");
  }
}
