package eigenlight.report;

import eigenlight.io.Text;
import java.awt.Color;
import java.awt.Graphics2D;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.knowm.xchart.CategoryChart;
import org.knowm.xchart.style.CategoryStyler;
import tech.tablesaw.api.Table;

/** A panel of accuracies as grouped bars. Each call adds to it and returns it. */
public final class Bars implements Panel {
  private static final int LEGEND_ROW = 14;

  private final String title;
  private final String xLabel;
  private final Rows rows;
  private final List<String> groups = new ArrayList<>();
  private final Map<String, Map<String, Double>> series = new LinkedHashMap<>();

  public Bars(String title, String xLabel) {
    this.title = title;
    this.xLabel = xLabel;
    rows = new Rows("series", xLabel, "test accuracy");
  }

  /** Adds one bar. NaN leaves a gap. */
  public Bars add(String name, String group, double accuracy) {
    if (!groups.contains(group)) {
      groups.add(group);
    }
    series.computeIfAbsent(name, n -> new LinkedHashMap<>()).put(group, accuracy);
    rows.add(name, group, accuracy);
    return this;
  }

  @Override
  public String title() {
    return title;
  }

  @Override
  public Table table() {
    return rows.table(title);
  }

  @Override
  public void paint(Graphics2D graphics, int width, int height) {
    int legend = LEGEND_ROW * ((series.size() + 1) / 2) + 4;
    CategoryChart chart = new CategoryChart(width, height - legend);
    chart.setXAxisTitle(xLabel);
    chart.setYAxisTitle("test accuracy");
    CategoryStyler styler = chart.getStyler();
    Style.apply(styler);
    styler.setAvailableSpaceFill(0.8).setOverlapped(false);
    styler.setYAxisMin(0.0).setYAxisMax(1.0).setLegendVisible(false);
    styler.setXAxisTickMarkSpacingHint(20).setYAxisTickMarkSpacingHint(38);
    styler.setYAxisTickLabelsFormattingFunction(y -> Text.rounded(y, 2));
    int index = 0;
    for (Map.Entry<String, Map<String, Double>> bars : series.entrySet()) {
      List<Double> heights =
          groups.stream()
              .map(group -> bars.getValue().getOrDefault(group, Double.NaN))
              .map(value -> value.isNaN() ? 0 : value)
              .toList();
      chart.addSeries(bars.getKey(), groups, heights).setFillColor(Style.colour(index));
      // XChart's own legend is too tall to stand clear of bars that reach 1.
      int x = 50 + index % 2 * (width - 70) / 2;
      int y = 6 + index / 2 * LEGEND_ROW;
      graphics.setColor(Style.colour(index++));
      graphics.fillRect(x, y, 9, 9);
      graphics.setColor(Color.BLACK);
      graphics.drawString(bars.getKey(), x + 13, y + 9);
    }
    graphics.translate(0, legend);
    chart.paint(graphics, width, height - legend);
  }
}
