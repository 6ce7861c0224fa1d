package eigenlight.data.files;

import eigenlight.io.NumberRows;
import eigenlight.io.NumberRows.Row;
import java.util.ArrayList;
import java.util.List;

/** Finds the rows in MATLAB's, NumPy's and JSON's brackets, which may span lines. */
final class Literal {
  static final String ARITHMETIC = "arithmetic on a matrix cannot be read";

  private final StringBuilder row = new StringBuilder();
  private int depth;
  private char previous;
  private boolean empty;

  /** Whether a line starts as "[4 1; " does, which nothing but a literal can. */
  static boolean isTyped(String text) {
    int semicolon = text.indexOf(';');
    return text.startsWith("[") && semicolon >= 0 && text.lastIndexOf(']', semicolon) < 0;
  }

  boolean isOpen() {
    return depth > 0;
  }

  /** The rows that a line's text completes. An empty row follows each whole matrix. */
  List<Row> read(Row line, String whole) {
    List<Row> rows = new ArrayList<>();
    empty |= !isOpen();
    // At a line's end MATLAB's dots continue the row. Elsewhere they are rows that NumPy left out.
    String text = whole.stripTrailing();
    boolean continued = depth <= 1 && text.endsWith("...") && previous != ']';
    char before = ' ';
    for (int i = 0; i < text.length() - (continued ? 3 : 0); i++) {
      char c = text.charAt(i);
      if (c == '[' || c == ']' || c == ';') {
        endRow(line, rows);
        depth += c == '[' ? 1 : c == ']' && depth > 0 ? -1 : 0;
        // "]]" ends one matrix of a stack.
        if (c == ']' && (previous == ']' || depth == 0)) {
          if (empty) {
            throw line.error("these brackets hold no number");
          }
          rows.add(line.with(""));
        }
      } else if (depth > 0) {
        row.append(c == ',' || c == '\t' ? ' ' : c);
      } else if ("*/^+-".indexOf(c) >= 0) {
        throw line.error(ARITHMETIC);
      } else if (Character.isDigit(c) && !Character.isLetterOrDigit(before) && before != ':') {
        throw line.error("a number stands outside the brackets");
      }
      previous = c == ' ' || c == ',' || c == '\t' ? previous : c;
      before = c;
    }
    if (depth == 1 && !continued) {
      endRow(line, rows);
    }
    if (row.append(' ').length() > NumberRows.MAX_LINE) {
      throw line.error("a bracket is never closed");
    }
    return rows;
  }

  private void endRow(Row line, List<Row> rows) {
    Row cells = line.with(row.toString());
    row.setLength(0);
    for (int at = 0; at < cells.size(); at++) {
      cells.real(at); // Refuses what is no number: brackets hold no labels and no gaps.
    }
    if (!cells.isEmpty()) {
      empty = false;
      rows.add(cells);
    }
  }
}
