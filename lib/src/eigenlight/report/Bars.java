package eigenlight.report;

import eigenlight.io.InputException;
import java.awt.Color;
import java.awt.Graphics2D;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.knowm.xchart.CategoryChart;
import tech.tablesaw.api.Table;

/** A panel of grouped bars that rise from zero. Each call adds to it and returns it. */
public final class Bars implements Panel {
  private final String title;
  private final String xLabel;
  private final String yLabel;
  private final List<String> groups = new ArrayList<>();
  private final Map<String, Map<String, Double>> series = new LinkedHashMap<>();
  private final Map<String, Color> colours = new HashMap<>();
  // The axis reaches at least this high.
  private final double top;

  /** Bars of test accuracy, on an axis from 0 to 1. */
  public Bars(String title, String xLabel) {
    this(title, xLabel, "test accuracy", 1);
  }

  public Bars(String title, String xLabel, String yLabel) {
    this(title, xLabel, yLabel, 0);
  }

  private Bars(String title, String xLabel, String yLabel, double top) {
    this.title = title;
    this.xLabel = xLabel;
    this.yLabel = yLabel;
    this.top = top;
  }

  /** Adds one bar. NaN leaves a gap. */
  public synchronized Bars add(String name, String group, double value) {
    Map<String, Double> bars = series.computeIfAbsent(name, n -> new LinkedHashMap<>());
    InputException.require(
        !Double.isInfinite(value) && bars.putIfAbsent(group, value) == null,
        "the bar '" + name + "' of '" + group + "' is infinite, or was added before");
    if (!groups.contains(group)) {
      groups.add(group);
    }
    return this;
  }

  @Override
  public String title() {
    return title;
  }

  @Override
  public synchronized Table table() {
    Rows rows = new Rows("series", xLabel, yLabel);
    series.forEach((name, bars) -> bars.forEach((group, value) -> rows.add(name, group, value)));
    return rows.table(title);
  }

  @Override
  public synchronized List<String> cases() {
    return series.keySet().stream().filter(name -> !colours.containsKey(name)).toList();
  }

  @Override
  public synchronized Bars coloured(Map<String, Color> chosen) {
    Bars copy = new Bars(title, xLabel, yLabel, top);
    copy.groups.addAll(groups);
    series.forEach((name, bars) -> copy.series.put(name, new LinkedHashMap<>(bars)));
    copy.colours.putAll(colours);
    cases().forEach(name -> copy.colours.put(name, chosen.getOrDefault(name, Style.GREY)));
    return copy;
  }

  @Override
  public synchronized int footer(int width, int height) {
    return legend(width).height();
  }

  @Override
  public synchronized void paint(Graphics2D graphics, int width, int height) {
    DoubleSummaryStatistics range = new DoubleSummaryStatistics();
    CategoryChart chart = new CategoryChart(width, height);
    series.forEach(
        (name, bars) -> {
          List<Double> heights =
              groups.stream()
                  .map(group -> bars.getOrDefault(group, Double.NaN))
                  .map(value -> value.isNaN() ? 0 : value)
                  .toList();
          heights.forEach(range::accept);
          chart.addSeries("bars " + name, groups, heights).setFillColor(colour(name));
        });
    double low = 1.03 * Math.min(0, range.getMin());
    double high = 1.03 * Math.max(top, range.getMax());
    Axis y = new Axis(yLabel, low, high > low ? high : 1, false, false, List.of());
    Frame frame = new Frame(Axis.categories(xLabel, groups), y, width, height);
    if (!groups.isEmpty()) {
      Style.dataOnly(chart.getStyler());
      chart.getStyler().setAvailableSpaceFill(0.8).setOverlapped(false);
      chart.getStyler().setYAxisMin(y.low()).setYAxisMax(y.high());
      frame.paintData(graphics, chart);
      frame.paintAxes(graphics);
    }
    legend(width).paint(graphics, Figure.INDENT, height);
  }

  @Override
  public String toString() {
    return "bars '" + title + "': use show(), save(\"bars.pdf\") or table()";
  }

  private Color colour(String name) {
    return colours.getOrDefault(name, Style.GREY);
  }

  private Legend legend(int width) {
    List<Legend.Entry> entries =
        series.keySet().stream()
            .filter(name -> !name.isEmpty())
            .map(name -> Legend.Entry.swatch(name, colour(name)))
            .toList();
    return Legend.below(entries, List.of(), width);
  }
}
