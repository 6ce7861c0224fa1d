package eigenlight.data.files;

import eigenlight.io.NumberRows;
import eigenlight.io.NumberRows.Row;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the rows in MATLAB's, NumPy's and JSON's brackets, which may span lines. */
final class Literal {
  // A bracket that opens rows, alone or after "A =" or "array(", unlike that of "stress [MPa]".
  private static final Pattern OPENING =
      Pattern.compile(
          "(?i)([^\\[]*[=(*]|[^\\[]*\":)?\\s*+"
              + "(?=\\[\\s*+([-+.\\d\\[−]|nan\\b|na\\b|inf\\b|[^\\]]*;|[^\\]]*+$))");
  // What may stand before it without changing the numbers.
  private static final Pattern HARMLESS =
      Pattern.compile("(?i)(.*[=:])?\\s*+([\\w.]*(array|matrix|tensor|frame)\\s*\\()?");
  // As in "4 1; 1 3": spaces part numbers, so the semicolon must part rows.
  private static final Pattern BARE =
      Pattern.compile("\\s*+[-+.\\d][^;\\s]*+[ \\t]++[-+.\\d][^;]*+;\\s*+\\S");

  private final NumberRows file;
  private final Consumer<Row> rows;
  private final Runnable matrixEnds;
  private final StringBuilder row = new StringBuilder();
  private int depth;
  private char previous;
  private boolean empty;

  Literal(NumberRows file, Consumer<Row> rows, Runnable matrixEnds) {
    this.file = file;
    this.rows = rows;
    this.matrixEnds = matrixEnds;
  }

  boolean isOpen() {
    return depth > 0;
  }

  /** Reads a line if it starts or continues a literal, and says whether it did. */
  boolean read(String line, Runnable beforeOpening) {
    String text = line;
    if (!isOpen()) {
      Matcher opening = OPENING.matcher(line);
      if (line.indexOf('[') >= 0 && opening.lookingAt()) {
        if (!HARMLESS.matcher(opening.group().strip()).matches()) {
          throw file.error(file.line(), "arithmetic on a matrix cannot be read");
        }
        text = line.substring(opening.end());
      } else if (line.indexOf(';') >= 0 && BARE.matcher(line).lookingAt()) {
        text = "[" + line + "]";
      } else {
        return false;
      }
      beforeOpening.run();
      empty = true;
    }
    // At a line's end MATLAB's dots continue the row. Elsewhere they are rows that NumPy left out.
    text = text.stripTrailing();
    boolean continued = depth <= 1 && text.endsWith("...") && previous != ']';
    scan(continued ? text.substring(0, text.length() - 3) : text);
    if (depth == 1 && !continued) {
      endRow();
    }
    row.append(' ');
    if (row.length() > NumberRows.MAX_LINE) {
      throw file.error(file.line(), "a bracket is never closed");
    }
    return true;
  }

  private void scan(String text) {
    char before = ' ';
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '[' || c == ']' || c == ';') {
        endRow();
        depth += c == '[' ? 1 : c == ']' && depth > 0 ? -1 : 0;
        // "]]" ends one matrix of a stack.
        if (c == ']' && (previous == ']' || depth == 0)) {
          if (empty) {
            throw file.error(file.line(), "these brackets hold no number");
          }
          matrixEnds.run();
        }
      } else if (depth > 0) {
        row.append(c == ',' || c == '\t' ? ' ' : c);
      } else if ("*/^+-".indexOf(c) >= 0) {
        throw file.error(file.line(), "arithmetic on a matrix cannot be read");
      } else if (Character.isDigit(c) && !Character.isLetterOrDigit(before) && before != ':') {
        throw file.error(file.line(), "a number stands outside the brackets");
      }
      previous = c == ' ' || c == ',' || c == '\t' ? previous : c;
      before = c;
    }
  }

  private void endRow() {
    Row cells = file.split(row.toString());
    row.setLength(0);
    int flaw = cells.numbers().indexOf(null);
    if (flaw >= 0) {
      throw file.error(cells.line(), String.valueOf(cells.flaw(flaw)));
    }
    if (!cells.cells().isEmpty()) {
      empty = false;
      rows.accept(cells);
    }
  }
}
