package eigenlight.io;

import java.util.regex.Pattern;

/** Writes users' text into a CSV file. */
public final class Csv {
  // Some spreadsheets also start a cell after a semicolon or a tab, whatever the quotes say.
  private static final Pattern FORMULA = Pattern.compile("(^|[;\t\r\n])(?=[\\s\"]*+[-+=@])");

  private Csv() {}

  /** One cell, quoted if need be. An apostrophe goes before whatever a spreadsheet would run. */
  public static String text(String text) {
    if (isPlain(text)) {
      return text;
    }
    return '"' + FORMULA.matcher(text).replaceAll("$1'").replace("\"", "\"\"") + '"';
  }

  private static boolean isPlain(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (!Character.isLetterOrDigit(c) && (i == 0 || "-_. ".indexOf(c) < 0)) {
        return false;
      }
    }
    return true;
  }
}
