package eigenlight.report;

import java.awt.Graphics2D;
import org.knowm.xchart.internal.chartpart.IChart;
import tech.tablesaw.api.Table;

/** A user's XChart chart, which draws its own title and keeps its own numbers. */
record ChartPanel(IChart chart) implements Panel {
  @Override
  public String title() {
    return "";
  }

  @Override
  public void paint(Graphics2D graphics, int width, int height) {
    chart.paint(graphics, width, height);
  }

  @Override
  public Table table() {
    return Table.create(chart.getTitle());
  }
}
