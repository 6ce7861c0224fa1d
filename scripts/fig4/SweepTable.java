package eigenlight.sweeps;

import eigenlight.io.HeadedTable;
import eigenlight.io.InputException;
import eigenlight.io.NumberRows;
import eigenlight.io.NumberRows.Row;
import eigenlight.sweeps.Column.Quantity;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A sweep's file: notes, then any headings and units, then rows, of which none is skipped. */
final class SweepTable {
  private static final int MAX_LINES = 200_000;
  private static final int MAX_COLUMNS = 256;
  private static final String NOTE_HINT = "; if this line is a note, start it with #";

  // A note with one of these words casts doubt on the usual order of a file with no headings.
  private static final Pattern UNUSUAL =
      Pattern.compile("(?i)\\b(current|power|[mu][vaw]|dbm?)s?\\b");

  private final HeadedTable table;
  private final List<Column> columns;
  private final List<Row> rows = new ArrayList<>();

  /** {@code usual} are the headings of a file that has none. */
  SweepTable(NumberRows file, List<String> usual) {
    List<Row> lines = new ArrayList<>();
    Row first = file.next();
    for (; first != null && isAboveRows(checked(first), lines); first = file.next()) {
      lines.add(first);
    }
    if (first == null) {
      throw new InputException(file.source() + " holds no rows of numbers");
    }
    file.unread(List.of(first));
    HeadedTable headed = headed(file, lines, first);
    table = headed != null ? headed : unheaded(file, lines, first, usual);
    columns = table.headings().stream().map(Column::of).toList();
    for (Row row = table.next(); row != null; row = table.next()) {
      rows.add(checked(row));
    }
  }

  List<Column> headings() {
    return columns;
  }

  /** A column's numbers as they are written. */
  double[] values(Column column) {
    int at = columns.indexOf(column);
    return rows.stream().mapToDouble(row -> row.number(at)).toArray();
  }

  /** A column's numbers in V, A or W, or as plain ratios. */
  double[] linear(Column column) {
    return Arrays.stream(values(column)).map(column::linear).toArray();
  }

  private static Row checked(Row row) {
    if (row.line() > MAX_LINES || row.size() > MAX_COLUMNS) {
      throw row.error("a sweep may have 200,000 lines and 256 columns");
    }
    return row;
  }

  private static boolean isAboveRows(Row row, List<Row> above) {
    if (row.isText() && row.data() > 1 && !above.isEmpty()) {
      // Under their headings, rows may have several cells of text, such as the chip's name.
      Row top = above.get(above.size() - 1);
      return top.data() > 0 || top.width() != row.width() || !namesQuantity(top.cells());
    }
    return row.isEmpty() || row.isText() || HeadedTable.isUnits(row);
  }

  /** The table under the last line above the rows that has a heading for each column. */
  private static @Nullable HeadedTable headed(NumberRows file, List<Row> above, Row first) {
    Row units = null;
    for (int at = above.size() - 1; at >= 0; at--) {
      Row line = above.get(at);
      Row row = line.uncommented().splitAt(first.delimiter());
      List<String> cells = headings(row, first);
      boolean fits = cells.size() >= first.size() && cells.size() <= first.width();
      boolean named = namesQuantity(cells);
      boolean tabular = fits && !line.isComment() && row.delimiter() == first.delimiter();
      if (units != null) {
        // Units with no headings above them, such as "V, mA, dB", serve as the headings.
        boolean both = fits && row.data() == 0;
        file.unread(both ? List.of(units) : List.of());
        return HeadedTable.under(file, both ? row : units, both ? cells : units.cells());
      } else if (tabular && !named && IntStream.range(0, row.size()).anyMatch(row::isNumber)) {
        // A spoilt first row, such as "abc,0.5", looks like a note.
        throw row.error(row.flaw(row.start()) + NOTE_HINT);
      } else if (HeadedTable.isUnits(row) && row.size() <= first.width()) {
        units = row;
      } else if ((fits && named) || (tabular && row.data() == 0)) {
        return new HeadedTable(file, first, cells);
      } else if (named && !line.isComment()) {
        String size = first.size() + " cells of line " + first.line();
        throw row.error("these headings do not match the " + size + NOTE_HINT);
      }
    }
    return units == null ? null : new HeadedTable(file, first, units.cells());
  }

  private static HeadedTable unheaded(
      NumberRows file, List<Row> notes, Row first, List<String> usual) {
    for (Row note : notes) {
      if (UNUSUAL.matcher(note.whole() + " " + note.cells()).find()) {
        throw note.error("this note may describe the columns; give each a heading and unit");
      }
    }
    if (first.size() > usual.size()) {
      throw first.error("too many columns to tell apart; give each a heading");
    }
    return new HeadedTable(file, first, usual.subList(0, Math.max(2, first.size())));
  }

  /** Where spaces part the numbers, a heading such as "Optical power (mW)" is still one cell. */
  private static List<String> headings(Row row, Row first) {
    if (row.delimiter() != ' ' || row.size() == first.size() || row.text().contains("\"")) {
      return row.cells();
    }
    return List.of(row.text().strip().split("(?<=[)\\]])\\s+|\\s{2,}(?![\\s(\\[])"));
  }

  private static boolean namesQuantity(List<String> cells) {
    return cells.stream().anyMatch(cell -> Column.of(cell).quantity() != Quantity.OTHER);
  }
}
