package eigenlight.sweeps;

import eigenlight.io.InputException;
import eigenlight.io.NumberRows;
import eigenlight.io.NumberRows.Row;
import eigenlight.sweeps.Column.Quantity;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A sweep's file: notes, then headings and units, then rows, of which none is skipped. */
final class SweepTable {
  private static final int MAX_LINES = 200_000;
  private static final int MAX_COLUMNS = 256;
  private static final String NOTE_HINT = "; if this line is a note, start it with #";

  // A note with one of these words casts doubt on the usual order of a file with no headings.
  private static final Pattern UNUSUAL =
      Pattern.compile("(?i)\\b(current|power|[mu][vaw]|dbm?)s?\\b");

  private final NumberRows file;
  private final List<Row> rows = new ArrayList<>();
  private final List<Column> headings;

  /** {@code usual} are the headings of a file that has none. */
  SweepTable(NumberRows file, List<String> usual) {
    this.file = file;
    List<String> above = new ArrayList<>();
    for (String line = file.nextLine(); line != null; line = file.nextLine()) {
      Row row = rows.isEmpty() ? file.split(line) : file.split(line, rows.get(0).delimiter());
      if (file.line() > MAX_LINES || row.cells().size() > MAX_COLUMNS) {
        throw file.error(row.line(), "a sweep may have 200,000 lines and 256 columns");
      }
      if (rows.isEmpty() && (row.cells().isEmpty() || isNote(row, above))) {
        above.add(line);
      } else if (!row.cells().isEmpty()) {
        rows.add(row);
      }
    }
    InputException.require(!rows.isEmpty(), file.source() + " holds no rows of numbers");
    List<String> names = names(above);
    if (names == null) {
      int width = rows.get(0).cells().size();
      if (width > usual.size()) {
        throw file.error(rows.get(0).line(), "too many columns to tell apart; give each a heading");
      }
      names = usual.subList(0, Math.max(2, width));
    }
    headings = names.stream().map(Column::of).toList();
    for (Row row : rows) {
      file.checkWidth(row, headings.size());
      if (row.isTotal(0)) {
        throw file.error(row.line(), "this row sums up the others; delete it");
      }
    }
  }

  List<Column> headings() {
    return headings;
  }

  /** A column's numbers as they are written. */
  double[] values(Column column) {
    int at = headings.indexOf(column);
    return rows.stream().mapToDouble(row -> file.number(row, at)).toArray();
  }

  /** A column's numbers in V, A or W, or as plain ratios. */
  double[] linear(Column column) {
    return Arrays.stream(values(column)).map(column::linear).toArray();
  }

  private boolean isNote(Row row, List<String> above) {
    if (row.isText() && row.data() > 1 && !above.isEmpty()) {
      // Under their headings, rows may have several cells of text, such as the chip's name.
      Row top = file.split(above.get(above.size() - 1));
      return top.data() > 0 || top.width() != row.width() || !namesQuantity(top.cells());
    }
    return row.isText() || isUnits(row.cells());
  }

  private static boolean namesQuantity(List<String> cells) {
    return cells.stream().anyMatch(cell -> Column.of(cell).quantity() != Quantity.OTHER);
  }

  /** The headings, from the last line above the rows that has a cell for each column. */
  private @Nullable List<String> names(List<String> above) {
    Row first = rows.get(0);
    List<String> units = null;
    for (int at = above.size() - 1; at >= 0; at--) {
      String line = above.get(at);
      boolean comment = NumberRows.withoutComment(line).isBlank();
      Row row = comment ? file.splitComment(line) : file.split(line, first.delimiter());
      List<String> cells = cells(line, row);
      boolean fits = cells.size() >= first.cells().size() && cells.size() <= first.width();
      boolean named = namesQuantity(cells);
      boolean tabular = fits && !comment && row.delimiter() == first.delimiter();
      if (units != null) {
        return fits && row.data() == 0 ? withUnits(cells, units) : units;
      } else if (tabular && !named && row.numbers().stream().anyMatch(Objects::nonNull)) {
        // A spoilt first row, such as "abc,0.5", looks like a note.
        throw file.error(at + 1, row.flaw(row.start()) + NOTE_HINT);
      } else if (isUnits(cells) && cells.size() <= first.width()) {
        units = cells;
      } else if ((fits && named) || (tabular && row.data() == 0)) {
        return cells;
      } else if (named && !comment) {
        throw file.error(
            at + 1,
            "these headings do not match the "
                + first.cells().size()
                + " cells of line "
                + first.line()
                + NOTE_HINT);
      }
    }
    for (int at = 0; units == null && at < above.size(); at++) {
      if (UNUSUAL.matcher(above.get(at)).find()) {
        throw file.error(
            at + 1, "this note may describe the columns; give each a heading and unit");
      }
    }
    return units;
  }

  /** Where spaces part the numbers, a heading such as "Optical power (mW)" is still one cell. */
  private List<String> cells(String line, Row row) {
    if (row.delimiter() != ' '
        || row.cells().size() == rows.get(0).cells().size()
        || line.contains("\"")) {
      return row.cells();
    }
    return List.of(
        line.replaceFirst("^[#%\\s]*", "").split("(?<=[)\\]])\\s+|\\s{2,}(?![\\s(\\[])"));
  }

  private static boolean isUnits(List<String> cells) {
    return cells.stream().anyMatch(Column::isUnit)
        && cells.stream()
            .allMatch(c -> Column.isUnit(c) || c.matches("|-|m?s|nm|(?i:ohms?)|Ω|\\S+/\\S+"));
  }

  private static List<String> withUnits(List<String> names, List<String> units) {
    List<String> joined = new ArrayList<>(names);
    for (int i = 0; i < Math.min(names.size(), units.size()); i++) {
      String unit = units.get(i).replaceAll("[()\\[\\]]|^-$", "");
      joined.set(i, unit.isEmpty() ? names.get(i) : names.get(i) + " (" + unit + ")");
    }
    return joined;
  }
}
