package eigenlight.data.files;

import eigenlight.io.NumberRows.Row;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The lines of text above a matrix: titles, notes and headings. They are left out, unless they look
 * like a matrix whose numbers are unreadable.
 */
final class Titles {
  static final int MAX_WORDS = 300;
  private static final int MAX_LINES = 200;

  private final List<Row> lines = new ArrayList<>();

  /** Whether text has cells, unlike a sentence or a "key: value" note. */
  static boolean isTabular(Row row) {
    List<String> cells = row.cells().subList(row.start(), row.size());
    if (String.join(" ", cells).matches("[^=:]*(=|: ).*")) {
      return false;
    }
    boolean noProse =
        cells.stream().allMatch(c -> c.length() <= 3 || Character.isDigit(c.charAt(0)));
    boolean repeats = new HashSet<>(cells).size() == 1;
    return noProse || (cells.size() > 1 && (row.delimiter() != ' ' || row.data() > 0 || repeats));
  }

  void add(Row row) {
    lines.add(row);
    if (lines.size() > MAX_LINES || row.size() > MAX_WORDS) {
      discard();
      throw row.error("too much text and no matrix" + Square.ROWS_HINT);
    }
  }

  @Nullable Row last() {
    return lines.isEmpty() ? null : lines.get(lines.size() - 1);
  }

  Row removeLast() {
    return lines.remove(lines.size() - 1);
  }

  /** The last line that can be the headings of these rows. */
  @Nullable Row headings(List<Row> rows) {
    for (int i = lines.size() - 1; i >= 0; i--) {
      Row line = lines.get(i);
      if (line.size() - line.start() > 1 && line.data() == 0) {
        List<String> words = line.cells();
        if (isTabular(line)
            || rows.stream().anyMatch(r -> r.isWord(0) && words.contains(r.cell(0)))) {
          return line;
        }
      }
    }
    return null;
  }

  /**
   * Whether a line starts with one of the headings, so many rows above it, as a labelled row does.
   */
  boolean labels(Row row, int rowsBetween) {
    Row top = last();
    if (top == null || top.line() + rowsBetween + 1 != row.line() || !isTabular(top)) {
      return false;
    }
    int at = top.cells().indexOf(row.cell(row.start()));
    // Headings in two rows may repeat a word in its own column.
    return top.data() == 0 && at >= 0 && (at != row.start() || row.size() != top.size());
  }

  /** Joins a printed label of several words, such as "width (cm)", which the headings repeat. */
  Row withWholeLabel(Row row) {
    if (row.delimiter() != ' ' || lines.isEmpty() || !row.isWord(0)) {
      return row;
    }
    int words = 1;
    for (Row text : lines.subList(Math.max(0, lines.size() - 2), lines.size())) {
      String line = " " + String.join(" ", text.cells()) + " ";
      while (words + 1 < Math.min(row.size(), MAX_WORDS)
          && line.contains(" " + String.join(" ", row.cells().subList(0, words + 1)) + " ")) {
        words++;
      }
    }
    return words == 1 || row.isWord(words) ? row : row.withLabelOf(words);
  }

  /** Drops the lines above a matrix that was read. Those that touch it are its own. */
  void discardAbove(Row first) {
    for (Row title : lines) {
      if (Printouts.isFactor(title)) {
        throw title.error(
            "to scale the matrix below, write the factor as in '1e-3 *'; or start this line with"
                + " #");
      }
    }
    int line = first.line() - 1;
    while (!lines.isEmpty() && lines.get(lines.size() - 1).line() == line--) {
      removeLast();
    }
    discard();
  }

  /** Drops the lines, but refuses two in a row that look like a table. */
  void discard() {
    for (int i = 1; i < lines.size(); i++) {
      Row row = lines.get(i - 1);
      if (lines.get(i).line() == row.line() + 1 && isTabular(row) && isTabular(lines.get(i))) {
        int at = row.isNumber(row.start() + 1) ? row.start() : row.size() - 1;
        throw row.error(
            row.flaw(row.isNumber(at) ? row.start() : at)
                + "; if these lines are notes and no matrix, start each with #"
                + (row.data() > 2 ? Square.ROWS_HINT : ""));
      }
    }
    lines.clear();
  }

  void forget() {
    lines.clear();
  }
}
