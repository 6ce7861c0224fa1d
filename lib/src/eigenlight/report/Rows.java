package eigenlight.report;

import eigenlight.io.Text;
import java.util.ArrayList;
import java.util.List;
import tech.tablesaw.api.DoubleColumn;
import tech.tablesaw.api.LongColumn;
import tech.tablesaw.api.StringColumn;
import tech.tablesaw.api.Table;
import tech.tablesaw.columns.Column;
import tech.tablesaw.columns.numbers.NumberColumnFormatter;

/**
 * Builds a Tablesaw table row by row. A column's type is that of its Java values, so a column of
 * 0.0 stays real. NaN is a missing value.
 */
public final class Rows {
  private final List<String> names;
  private final List<List<Object>> rows = new ArrayList<>();

  public Rows(String... names) {
    this.names = List.of(names);
  }

  public synchronized Rows add(Object... cells) {
    if (cells.length != names.size()) {
      throw new IllegalArgumentException(cells.length + " cells for the columns " + names);
    }
    rows.add(List.of(cells));
    return this;
  }

  public synchronized Table table(String title) {
    Table table = Table.create(title);
    for (int i = 0; i < names.size(); i++) {
      int index = i;
      table.addColumns(column(names.get(i), rows.stream().map(row -> row.get(index)).toList()));
    }
    return table;
  }

  private static Column<?> column(String name, List<Object> cells) {
    if (cells.stream().allMatch(cell -> cell instanceof Integer || cell instanceof Long)) {
      return LongColumn.create(name, cells.stream().mapToLong(cell -> ((Number) cell).longValue()));
    }
    if (!cells.stream().allMatch(cell -> cell instanceof Number)) {
      return StringColumn.create(name, cells.stream().map(Object::toString));
    }
    DoubleColumn column =
        DoubleColumn.create(
            name, cells.stream().mapToDouble(cell -> ((Number) cell).doubleValue()));
    column.setPrintFormatter(
        new NumberColumnFormatter() {
          @Override
          public String format(double value) {
            return Double.isNaN(value) ? "" : Text.rounded(value, Math.abs(value) < 1e4 ? 4 : 7);
          }
        });
    return column;
  }
}
