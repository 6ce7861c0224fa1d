package eigenlight.io;

import java.util.regex.Pattern;

/** Tells the words of titles and labels from cells that stand where a number was meant. */
final class Cells {
  /** What a spreadsheet writes, in any language, for a failed formula or a too narrow column. */
  static final Pattern ERROR =
      Pattern.compile(
          "#(N/?[ABDV]\\b|Н/Д|[\\p{Lu}¡¿/0_]++[!?]|#++(?=[,;\t]| ++[-+.\\d#][-+.,\\d#eE ]*+$))");

  private static final Pattern MISSING =
      Pattern.compile(
          "(?i)[<(\\[]?(n[./]?[ad]\\.?|nan|nat|null|none|nil|missing|masked|undefined|err:\\d+)"
              + "[>)\\]]?|[-–—.…?]{1,3}|[*#]++");

  // Such as 1/2, 2+3i, (4), 5%, 0.31** or a date.
  private static final Pattern NUMERAL =
      Pattern.compile("(?i)true|false|[^\\p{L}\\p{N}]*+\\p{N}[\\P{L}eij]*+");

  private Cells() {}

  static boolean isMissing(String cell) {
    return MISSING.matcher(cell).matches() || ERROR.matcher(cell).lookingAt();
  }

  static boolean isNumeral(String cell) {
    return NUMERAL.matcher(cell).matches();
  }
}
