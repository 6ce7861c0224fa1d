package eigenlight.data.files;

import eigenlight.data.files.MatrixReader.Entry;
import eigenlight.io.InputException;
import eigenlight.io.NumberRows;
import eigenlight.io.NumberRows.Row;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Parts a file into matrices that stand one under another. Each is some lines of text and then its
 * rows. A line is left out only if it is text, and never if several such lines look like a table.
 */
final class Blocks {
  private static final int MAX_TEXT_LINES = 200;
  private static final int MAX_WORDS = 256;

  private final NumberRows file;
  private final Consumer<Entry> found;
  private final List<Row> above = new ArrayList<>();
  private final List<Row> body = new ArrayList<>();
  private double scale = 1;
  private int scaleLine;
  // Rows of bare delimiters since a blank line or headings, or -1 if anything else came since.
  private int hollow;

  Blocks(NumberRows file, Consumer<Entry> found) {
    this.file = file;
    this.found = found;
  }

  void add(Row line) {
    if (line.cells().isEmpty()) {
      if (line.width() < 2) {
        checkHollow(line.line());
        hollow = 0;
      } else if (hollow >= 0) {
        hollow++;
      }
      pause();
      return;
    }
    Row row = withWholeLabel(line);
    boolean text = row.isText() && !isNamedAbove(row);
    hollow = text && row.delimiter() != ' ' && isTabular(row) ? 0 : -1;
    if (text) {
      addText(row);
    } else {
      addToBody(row);
    }
  }

  /** A blank line or a comment ends a matrix that has all of its rows. */
  void pause() {
    if (!body.isEmpty() && !grid().isShort()) {
      take();
    }
  }

  /** Takes a whole matrix from a literal. */
  void addTyped(List<Row> rows) {
    Grid grid = new Grid(file, null, rows, true);
    found.accept(new Entry(grid.matrix(scale), grid.line(), null));
    scale = 1;
    scaleLine = 0;
  }

  /** Sets the factor that MATLAB prints above a matrix. */
  void scaleNext(double factor) {
    end();
    scale = factor;
    scaleLine = file.line();
  }

  /** Ends the matrix in hand, before a literal or another kind of table. */
  void endMatrix() {
    if (!body.isEmpty()) {
      take();
    }
  }

  /** As {@link #endMatrix}, and checks that nothing that might be data is left over. */
  void end() {
    endMatrix();
    checkText(above);
    above.clear();
  }

  void endFile() {
    end();
    checkHollow(file.line() + 1);
    if (scaleLine > 0) {
      throw file.error(scaleLine, "no matrix that it can scale follows this factor");
    }
  }

  static void checkSize(NumberRows file, List<Row> rows) {
    Row last = rows.get(rows.size() - 1);
    if (rows.size() > Squares.MAX_ORDER + 1 || last.cells().size() > MAX_WORDS) {
      throw file.error(
          rows.get(0).line(),
          "this matrix is larger than order "
              + Squares.MAX_ORDER
              + ", or blank lines between matrices are missing"
              + Squares.ROWS_HINT);
    }
  }

  /** Whether a line starts with one of the headings just above it, as a labelled row does. */
  private boolean isNamedAbove(Row row) {
    Row top = above.isEmpty() ? null : above.get(above.size() - 1);
    if (top == null || top.line() + body.size() + 1 != row.line() || !isTabular(top)) {
      return false;
    }
    int at = top.cells().indexOf(row.cell(row.start()));
    // Headings in two rows may repeat a word in its own column.
    return top.data() == 0
        && at >= 0
        && (at != row.start() || row.cells().size() != top.cells().size());
  }

  private void addText(Row row) {
    if (!body.isEmpty()) {
      Grid grid = grid();
      boolean joined = body.get(body.size() - 1).line() == row.line() - 1;
      // Here the text stands where a row should, and the grid will name its cell.
      if (grid.isShort() ? joined || grid.isLabelled() : joined && grid.isOpenEnded()) {
        addToBody(row);
        return;
      }
      take();
    }
    above.add(row);
    if (above.size() > MAX_TEXT_LINES || row.cells().size() > MAX_WORDS) {
      checkText(above);
      throw file.error(row.line(), "too much text and no matrix" + Squares.ROWS_HINT);
    }
  }

  private void addToBody(Row row) {
    // A labelled triangle starts as "a 4", which passed for a title such as "Matrix 4".
    if (body.isEmpty() && !above.isEmpty() && row.isWord(row.start())) {
      Row last = above.get(above.size() - 1);
      boolean label = last.start() == row.start() && last.isWord(last.start());
      if (label && last.data() == 1 && last.cells().size() == last.start() + 2 && row.data() == 2) {
        body.add(above.remove(above.size() - 1));
      }
    }
    body.add(row);
    // It was a title after all if the rows do not grow.
    if (body.size() == 3 && body.get(0).isText() && body.get(0).data() == 1) {
      if (row.data() == 2 && row.cells().size() == body.get(1).cells().size()) {
        above.add(body.remove(0));
      }
    }
    checkSize(file, body);
  }

  private Grid grid() {
    return new Grid(file, header(), body, false);
  }

  private void take() {
    for (Row title : above) {
      if (Printouts.isFactor(String.join(" ", title.cells()).strip())) {
        throw file.error(
            title.line(),
            "to scale the matrix below, write the factor as in '1e-3 *'; or start this line with"
                + " #");
      }
    }
    Grid grid = grid();
    Row last = above.isEmpty() ? null : above.get(above.size() - 1);
    boolean touches = last != null && last.line() == body.get(0).line() - 1;
    try {
      found.accept(new Entry(grid.matrix(scale), grid.line(), null));
    } catch (InputException e) {
      throw firstCause(e, touches ? last : null);
    }
    if (last != null && touches && grid.isTriangle() && !last.equals(header())) {
      boolean bareLabel = grid.isLabelled() && last.cells().size() == 1;
      if (bareLabel || last.data() >= body.size()) {
        throw file.error(last.line(), "this may be a row of the triangle below, or else a title");
      }
    }
    // The lines that touch the matrix are its titles and headings.
    for (int line = body.get(0).line() - 1; !above.isEmpty(); line--) {
      if (above.get(above.size() - 1).line() != line) {
        break;
      }
      above.remove(above.size() - 1);
    }
    checkText(above);
    above.clear();
    body.clear();
    scale = 1;
    scaleLine = 0;
  }

  /** A matrix that lost a row runs on into the next one, so the fault lies before the gap. */
  private InputException firstCause(InputException whole, @Nullable Row touching) {
    int gap = 1;
    while (gap < body.size() && body.get(gap).line() == body.get(gap - 1).line() + 1) {
      gap++;
    }
    Row first = body.get(0);
    Grid start = new Grid(file, header(), body.subList(0, gap), false);
    if (touching != null && start.isShort() && touching.cells().size() == first.cells().size()) {
      int at = touching.start() + (start.isLabelled() ? 1 : 0);
      while (touching.isNumber(at)) {
        at++;
      }
      if (touching.data() > 0 && at < touching.cells().size()) {
        return file.error(touching.line(), String.valueOf(touching.flaw(at)));
      }
    }
    if (gap > 1 && gap < body.size()) {
      start.matrix(scale);
    }
    return whole;
  }

  /** The last line above that can be a row of headings. */
  private @Nullable Row header() {
    for (int i = above.size() - 1; i >= 0; i--) {
      Row row = above.get(i);
      boolean several = row.cells().size() - row.start() > 1;
      if (several && row.data() == 0 && (isTabular(row) || namesLabel(row))) {
        return row;
      }
    }
    return null;
  }

  private boolean namesLabel(Row row) {
    for (Row other : body) {
      if (other.isWord(0) && row.cells().contains(other.cell(0))) {
        return true;
      }
    }
    return false;
  }

  /** Joins a printed label of several words, such as "width (cm)", which the headings repeat. */
  private Row withWholeLabel(Row row) {
    if (row.delimiter() != ' ' || above.isEmpty() || !row.isWord(0)) {
      return row;
    }
    int words = 1;
    for (Row text : above.subList(Math.max(0, above.size() - 2), above.size())) {
      String line = " " + String.join(" ", text.cells()) + " ";
      while (words + 1 < Math.min(row.cells().size(), MAX_WORDS)
          && line.contains(" " + String.join(" ", row.cells().subList(0, words + 1)) + " ")) {
        words++;
      }
    }
    if (words == 1 || !row.mayBeData(words)) {
      return row;
    }
    List<String> cells = new ArrayList<>(row.cells().subList(words - 1, row.cells().size()));
    List<@Nullable Double> numbers =
        new ArrayList<>(row.numbers().subList(words - 1, row.cells().size()));
    cells.set(0, String.join(" ", row.cells().subList(0, words)));
    numbers.set(0, null);
    return new Row(row.line(), cells, numbers, ' ', cells.size());
  }

  /** Refuses lines of text that look like a matrix whose numbers are unreadable. */
  private void checkText(List<Row> text) {
    for (int i = 1; i < text.size(); i++) {
      Row row = text.get(i - 1);
      if (text.get(i).line() == row.line() + 1 && isTabular(row) && isTabular(text.get(i))) {
        int at = row.isNumber(row.start() + 1) ? row.start() : row.cells().size() - 1;
        throw file.error(
            row.line(),
            row.flaw(row.isNumber(at) ? row.start() : at)
                + "; if these lines are notes and no matrix, start each with #"
                + (row.data() > 2 ? Squares.ROWS_HINT : ""));
      }
    }
  }

  /** Whether text has cells, unlike a sentence or a "key: value" note. */
  private static boolean isTabular(Row row) {
    List<String> cells = row.cells().subList(row.start(), row.cells().size());
    if (String.join(" ", cells).matches("[^=:]*(=|: ).*")) {
      return false;
    }
    boolean noProse =
        cells.stream().allMatch(c -> c.length() <= 3 || Character.isDigit(c.charAt(0)));
    boolean repeats = new HashSet<>(cells).size() == 1;
    return noProse || (cells.size() > 1 && (row.delimiter() != ' ' || row.data() > 0 || repeats));
  }

  // This is how pandas saves a matrix of NaN. In a spreadsheet's CSV no line is truly blank.
  private void checkHollow(int line) {
    if (hollow > 1) {
      throw file.error(line - hollow, "every cell of this matrix is empty");
    }
  }
}
