package eigenlight.report;

import com.google.common.html.HtmlEscapers;
import tech.tablesaw.api.Table;

/** Tables for notebooks and reports. All text is escaped. */
public final class Html {
  private Html() {}

  public static String escape(String text) {
    return HtmlEscapers.htmlEscaper().escape(text);
  }

  /** A table's title and first rows, with a note of how many more there are. */
  public static String table(Table table, int maxRows) {
    StringBuilder html = new StringBuilder("<table>\n");
    if (table.name() != null && !table.name().isBlank()) {
      html.append("<caption>").append(escape(table.name())).append("</caption>\n");
    }
    html.append("<thead><tr>");
    table.columnNames().forEach(name -> html.append("<th>").append(escape(name)).append("</th>"));
    html.append("</tr></thead>\n");
    for (int row = 0; row < Math.min(maxRows, table.rowCount()); row++) {
      html.append("<tr>");
      for (int column = 0; column < table.columnCount(); column++) {
        html.append("<td>").append(escape(table.getString(row, column))).append("</td>");
      }
      html.append("</tr>\n");
    }
    html.append("</table>");
    if (table.rowCount() > maxRows) {
      html.append("<p>and ").append(table.rowCount() - maxRows).append(" more rows</p>");
    }
    return html.toString();
  }
}
