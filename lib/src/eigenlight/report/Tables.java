package eigenlight.report;

import com.google.common.html.HtmlEscapers;
import eigenlight.data.Baseline;
import eigenlight.data.Dataset;
import eigenlight.data.Evaluation;
import eigenlight.data.Form;
import eigenlight.io.Names;
import eigenlight.train.Model;
import tech.tablesaw.api.Table;

/** Results as Tablesaw tables. */
public final class Tables {
  private Tables() {}

  /** Every prediction beside its exact eigenvalue, counted from 1. */
  public static Table of(Evaluation evaluation) {
    int order = evaluation.samples().order();
    double[] predicted = evaluation.predicted();
    double[] exact = evaluation.exact();
    Rows rows = new Rows("matrix", "index", "predicted", "exact", "deviation");
    for (int i = 0; i < exact.length; i++) {
      rows.add(i / order + 1, i % order + 1, predicted[i], exact[i], predicted[i] - exact[i]);
    }
    return rows.table(evaluation.toString());
  }

  /**
   * A model's test scores beside the constant and the linear baseline, that also after its exact
   * steps.
   */
  public static Table scores(Model model, Dataset data) {
    Rows rows = new Rows("predictor", "accuracy", "rmse");
    for (Baseline baseline : Baseline.values()) {
      Evaluation scores = baseline.evaluate(data, data.test());
      rows.add(Names.of(baseline), scores.accuracy(), scores.rmse());
    }
    if (model.form() != Form.AS_GIVEN) {
      Evaluation scores = Baseline.LINEAR.evaluate(data, data.test(), model.form());
      rows.add("linear, " + Names.of(model.form()), scores.accuracy(), scores.rmse());
    }
    Evaluation scores = model.evaluate(data.test());
    return rows.add("model", scores.accuracy(), scores.rmse()).table("Test set");
  }

  /**
   * A table's title and first rows as HTML, all text escaped, with a note of how many more there
   * are.
   */
  public static String html(Table table, int maxRows) {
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

  private static String escape(String text) {
    return HtmlEscapers.htmlEscaper().escape(text);
  }
}
