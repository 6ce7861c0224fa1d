package eigenlight.data.files;

import eigenlight.io.InputException;
import eigenlight.io.NumberRows.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Parts a file into matrices that stand one under another, each some {@link Titles} and a {@link
 * Grid}.
 */
final class Blocks {
  private final Queue<Square> found;
  private final int maxOrder;
  private final Titles titles = new Titles();
  private final List<Row> body = new ArrayList<>();
  private final List<Row> typed = new ArrayList<>();
  private double scale = 1;
  private @Nullable Row scaleLine;
  // Rows of bare delimiters since a blank line or headings, or -1 if anything else came since.
  private int hollow;
  private @Nullable Row firstHollow;

  Blocks(Queue<Square> found, int maxOrder) {
    this.found = found;
    this.maxOrder = maxOrder;
  }

  void add(Row line) {
    if (line.isEmpty()) {
      if (line.width() > 1 && hollow >= 0) {
        firstHollow = hollow++ == 0 ? line : firstHollow;
      } else if (line.width() < 2 && !line.isComment()) {
        checkHollow();
      }
      // A blank line or a comment ends a matrix that has all of its rows.
      Grid grid = body.isEmpty() ? null : grid(body);
      if (grid != null && !grid.isShort()) {
        take(grid);
      }
      return;
    }
    Row row = titles.withWholeLabel(line);
    boolean text = row.isText() && !titles.labels(row, body.size());
    hollow = text && row.delimiter() != ' ' && Titles.isTabular(row) ? 0 : -1;
    if (text && !standsForRow(row)) {
      endMatrix();
      titles.add(row);
    } else {
      addToBody(row);
    }
  }

  /** Takes a row of a {@link Literal}. An empty one ends its matrix. */
  void addTyped(Row row) {
    if (!row.isEmpty()) {
      append(typed, row);
    } else if (!typed.isEmpty()) {
      deliver(new Grid(null, typed, true));
      typed.clear();
    }
  }

  /** Sets the factor that MATLAB prints above a matrix. */
  void scaleNext(Row line, double factor) {
    end();
    scale = factor;
    scaleLine = line;
  }

  /** Ends the matrix in hand before a table of tensors, which may have any text above it. */
  void abandon() {
    endMatrix();
    titles.forget();
    hollow = -1;
  }

  /** Ends the matrix in hand, and checks that nothing that might be data is left over. */
  void end() {
    endMatrix();
    titles.discard();
  }

  void endFile() {
    end();
    checkHollow();
    if (scaleLine != null) {
      throw scaleLine.error("no matrix that it can scale follows this factor");
    }
  }

  private void endMatrix() {
    if (!body.isEmpty()) {
      take(grid(body));
    }
  }

  /** Whether text stands where the matrix in hand needs a row. The grid then names its cell. */
  private boolean standsForRow(Row text) {
    if (body.isEmpty()) {
      return false;
    }
    Grid grid = grid(body);
    boolean touches = body.get(body.size() - 1).line() == text.line() - 1;
    return grid.isShort() ? touches || grid.isLabelled() : touches && grid.isOpenEnded();
  }

  private void addToBody(Row row) {
    // A labelled triangle starts as "a 4", which passed for a title such as "Matrix 4".
    Row title = body.isEmpty() ? titles.last() : null;
    int at = row.start();
    boolean mayBeRow =
        title != null
            && title.start() == at
            && title.size() == at + 2
            && title.data() == 1
            && title.isWord(at);
    if (mayBeRow && row.isWord(at) && row.data() == 2) {
      body.add(titles.removeLast());
    }
    append(body, row);
    // It was a title after all if the rows do not grow.
    if (body.size() == 3 && body.get(0).isText() && body.get(0).data() == 1) {
      if (row.data() == 2 && row.size() == body.get(1).size()) {
        titles.add(body.remove(0));
      }
    }
  }

  private void append(List<Row> rows, Row row) {
    rows.add(row);
    // One row more may hold headings.
    if (rows.size() > maxOrder + 1 || row.size() > Titles.MAX_WORDS) {
      throw rows.get(0)
          .error(
              "this matrix is larger than order "
                  + maxOrder
                  + ", or blank lines between matrices are missing"
                  + Square.ROWS_HINT);
    }
  }

  private Grid grid(List<Row> rows) {
    return new Grid(titles.headings(body), rows, false);
  }

  private void take(Grid grid) {
    Row last = titles.last();
    Row touching = last != null && last.line() == body.get(0).line() - 1 ? last : null;
    try {
      deliver(grid);
    } catch (InputException e) {
      throw firstCause(e, touching);
    }
    if (touching != null && grid.isTriangle() && !touching.equals(titles.headings(body))) {
      if ((grid.isLabelled() && touching.size() == 1) || touching.data() >= body.size()) {
        throw touching.error("this may be a row of the triangle below, or else a title");
      }
    }
    titles.discardAbove(body.get(0));
    body.clear();
  }

  private void deliver(Grid grid) {
    found.add(grid.square(scale, maxOrder));
    scale = 1;
    scaleLine = null;
  }

  /** A matrix that lost a row runs on into the next one, so the fault lies before the gap. */
  private InputException firstCause(InputException whole, @Nullable Row touching) {
    int gap = 1;
    while (gap < body.size() && body.get(gap).line() == body.get(gap - 1).line() + 1) {
      gap++;
    }
    Grid start = grid(body.subList(0, gap));
    // A first row with a spoilt cell passed for a title.
    if (touching != null && start.isShort() && touching.size() == body.get(0).size()) {
      int at = touching.start() + (start.isLabelled() ? 1 : 0);
      while (touching.isNumber(at)) {
        at++;
      }
      if (touching.data() > 0 && at < touching.size()) {
        return touching.error(String.valueOf(touching.flaw(at)));
      }
    }
    if (gap > 1 && gap < body.size()) {
      start.square(scale, maxOrder);
    }
    return whole;
  }

  // This is how pandas saves a matrix of NaN. In a spreadsheet's CSV no line is truly blank.
  private void checkHollow() {
    if (hollow > 1 && firstHollow != null) {
      throw firstHollow.error("every cell of this matrix is empty");
    }
    hollow = 0;
  }
}
