package eigenlight.io;

import com.univocity.parsers.csv.CsvParser;
import com.univocity.parsers.csv.CsvParserSettings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Cuts lines of text into cells, at semicolons, tabs, commas or spaces. For one thread. */
final class LineSplitter {
  /** Spaces within complex numbers. In a class of their own, so that real ones compile nothing. */
  private static final class Spaces {
    // MATLAB, Julia and R put one after the sign: 1 + 2i.
    static final Pattern AFTER_SIGN =
        Pattern.compile("(?<=[\\d.]) *+([-+]) ++(?=[\\d.,]*+([eE][-+]?\\d++)?\\*?([ij]|im)\\b)");

    // NumPy puts them before it: 1. +2.j. As "1 +2j" may be two numbers, all of a row must match.
    private static final String DIGITS = "\\d++\\.\\d*+(e[-+]\\d++)?";
    static final Pattern NUMPY_ROW =
        Pattern.compile("( *+-?" + DIGITS + " *+[-+]" + DIGITS + "j){2,}+ *+");
    static final Pattern BEFORE_SIGN = Pattern.compile("(?<=[\\d.]) ++(?=[-+])");
  }

  private final Map<Character, CsvParser> parsers = new HashMap<>();

  /**
   * Cuts at a # or % that opens the line, or that stands between spaces after the numbers, unlike
   * #N/A or 5%. A Markdown code fence is a comment too.
   */
  static String withoutComment(String text) {
    if (text.startsWith("```")) {
      return "";
    } else if (text.indexOf('#') < 0 && text.indexOf('%') < 0) {
      return text;
    }
    char last = 0;
    boolean inQuotes = false;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      inQuotes ^= c == '"';
      if ((c == '%' || c == '#') && !inQuotes) {
        boolean afterNumbers =
            (Character.isDigit(last) || ".,;[])ij".indexOf(last) >= 0)
                && text.startsWith(" " + c + " ", i - 1);
        if (afterNumbers
            || (last == 0 && !Cell.Patterns.ERROR.matcher(text.substring(i)).lookingAt())) {
          return text.substring(0, i);
        }
      }
      last = c <= ' ' ? last : c;
    }
    return text;
  }

  /** The delimiter that a line shows. */
  static char delimiter(String whole) {
    String text = (whole.indexOf('"') < 0 ? whole : whole.replaceAll("\"[^\"]*\"", "x")).strip();
    if (text.indexOf(';') >= 0) {
      return ';';
    }
    boolean tabs = text.indexOf('\t') >= 0;
    if (text.indexOf(',') < 0) {
      return tabs || (text.indexOf(' ') < 0 && whole.indexOf('\t') >= 0) ? '\t' : ' ';
    }
    if (!tabs && text.indexOf(' ') < 0) {
      return ',';
    }
    // In "1,5 2,5" the commas are decimal; in "1, 5" and "row 1,4,5" they part the cells.
    List<String> words = unquoted(text, tabs ? '\t' : ' ');
    for (int i = 0; i < words.size(); i++) {
      String word = words.get(i);
      boolean mayBeText = tabs || (i == 0 && word.indexOf(',') < 0 && words.size() > 2);
      boolean loose = word.startsWith(",") || word.endsWith(",");
      if (loose || (!mayBeText && !Cell.parse(word).isNumber())) {
        return ',';
      }
    }
    return tabs ? '\t' : ' ';
  }

  List<String> split(String text, char delimiter) {
    if (text.indexOf('"') < 0) {
      return unquoted(delimiter == ' ' ? withComplexNumbersJoined(text) : text, delimiter);
    }
    CsvParser parser = parsers.computeIfAbsent(delimiter, LineSplitter::parser);
    List<String> cells =
        new ArrayList<>(List.of(parser.parseLine(delimiter == ' ' ? text.strip() : text)));
    cells.removeIf(cell -> delimiter == ' ' && cell.isEmpty());
    return cells;
  }

  private static String withComplexNumbersJoined(String text) {
    if (text.indexOf('i') < 0 && text.indexOf('j') < 0) {
      return text;
    }
    return Spaces.NUMPY_ROW.matcher(text).matches()
        ? Spaces.BEFORE_SIGN.matcher(text).replaceAll("")
        : Spaces.AFTER_SIGN.matcher(text).replaceAll("$1");
  }

  // Several times as quick as the parser of quotes.
  private static List<String> unquoted(String whole, char delimiter) {
    String text = whole.replace('\u00A0', ' ');
    List<String> cells = new ArrayList<>();
    for (int from = 0, to; from <= text.length(); from = to + 1) {
      to = text.indexOf(delimiter, from);
      to = to < 0 ? text.length() : to;
      String cell = text.substring(from, to).strip();
      if (delimiter != ' ' || !cell.isEmpty()) {
        cells.add(cell);
      }
    }
    return cells;
  }

  private static CsvParser parser(char delimiter) {
    CsvParserSettings settings = new CsvParserSettings();
    settings.getFormat().setDelimiter(delimiter);
    settings.setCommentProcessingEnabled(false);
    settings.setNullValue("");
    settings.setEmptyValue("");
    settings.trimQuotedValues(true);
    settings.setMaxCharsPerColumn(-1);
    settings.setMaxColumns(NumberRows.MAX_CELLS + 1);
    settings.setInputBufferSize(1 << 14);
    return new CsvParser(settings);
  }
}
