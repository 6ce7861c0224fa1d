package eigenlight.report;

import eigenlight.io.InputException;
import eigenlight.io.Text;
import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Graphics2D;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;
import org.knowm.xchart.XYChart;
import org.knowm.xchart.XYSeries;
import org.knowm.xchart.style.Styler.LegendPosition;
import org.knowm.xchart.style.XYStyler;
import org.knowm.xchart.style.markers.SeriesMarkers;
import tech.tablesaw.api.Table;

/**
 * A panel of lines and points. Each call adds to it and returns it. Its table keeps every value;
 * the drawing leaves out what an axis cannot show.
 */
public final class Plot implements Panel {
  // More would hide each other and swell the SVG.
  private static final int MAX_DRAWN_POINTS = 1200;

  /** How a series is drawn. */
  public enum Mark {
    SOLID,
    DASHED,
    DASH_DOT,
    /** Thin, and left out of the legend: one repeat among several. */
    DOTTED,
    POINTS,
    /** A solid line with a marker on each value. */
    MARKED
  }

  /** Where the legend goes. */
  public enum Corner {
    TOP_LEFT,
    TOP_RIGHT,
    BOTTOM_LEFT,
    BOTTOM_RIGHT,
    OUTSIDE
  }

  @SuppressWarnings("ArrayRecordComponent") // Private copies, never compared.
  private record Series(
      String name, Mark mark, Color colour, double[] x, double[] y, double[] error) {}

  private final String title;
  private final String xLabel;
  private final String yLabel;
  private final List<Series> series = new ArrayList<>();
  private final XYStyler limits = new XYStyler();
  private Corner corner = Corner.TOP_RIGHT;

  public Plot(String title, String xLabel, String yLabel) {
    this.title = title;
    this.xLabel = xLabel;
    this.yLabel = yLabel;
  }

  /** Adds a solid line in the next colour. */
  public Plot line(String name, double[] x, double[] y) {
    return add(name, Mark.SOLID, Style.colour(series.size()), x, y);
  }

  /** Adds points in the next colour. */
  public Plot points(String name, double[] x, double[] y) {
    return add(name, Mark.POINTS, Style.colour(series.size()), x, y);
  }

  public Plot add(String name, Mark mark, Color colour, double[] x, double[] y) {
    return add(name, mark, colour, x, y, new double[0]);
  }

  /** Adds a series with error bars of these half lengths. */
  public Plot add(String name, Mark mark, Color colour, double[] x, double[] y, double[] error) {
    InputException.require(
        x.length == y.length && (error.length == 0 || error.length == x.length),
        "the series '" + name + "' has arrays of different lengths");
    series.add(new Series(name, mark, colour, x.clone(), y.clone(), error.clone()));
    return this;
  }

  /** Adds a grey horizontal guide across the series so far. */
  public Plot level(String name, Mark mark, double y) {
    var span = series.stream().flatMapToDouble(s -> Arrays.stream(s.x())).summaryStatistics();
    return add(
        name, mark, Style.GREY, new double[] {span.getMin(), span.getMax()}, new double[] {y, y});
  }

  public Plot logX() {
    limits.setXAxisLogarithmic(true);
    return this;
  }

  public Plot logY() {
    limits.setYAxisLogarithmic(true);
    return this;
  }

  public Plot xRange(double min, double max) {
    limits.setXAxisMin(min).setXAxisMax(max);
    return this;
  }

  public Plot yRange(double min, double max) {
    limits.setYAxisMin(min).setYAxisMax(max);
    return this;
  }

  public Plot legend(Corner where) {
    corner = where;
    return this;
  }

  @Override
  public String title() {
    return title;
  }

  @Override
  public Table table() {
    boolean errors = series.stream().anyMatch(s -> s.error().length > 0);
    Rows rows =
        errors ? new Rows("series", xLabel, yLabel, "error") : new Rows("series", xLabel, yLabel);
    for (Series s : series) {
      for (int i = 0; i < s.x().length; i++) {
        if (errors) {
          rows.add(s.name(), s.x()[i], s.y()[i], s.error().length > 0 ? s.error()[i] : Double.NaN);
        } else {
          rows.add(s.name(), s.x()[i], s.y()[i]);
        }
      }
    }
    return rows.table(title);
  }

  @Override
  public void paint(Graphics2D graphics, int width, int height) {
    XYChart chart = new XYChart(width, height);
    chart.setXAxisTitle(xLabel);
    chart.setYAxisTitle(yLabel);
    style(chart.getStyler());
    int drawn = 0;
    for (Series s : series) {
      drawn += draw(chart, s, drawn) ? 1 : 0;
    }
    if (drawn == 0) {
      graphics.setColor(Style.GREY);
      graphics.drawString("nothing to draw", width / 3, height / 2);
    } else {
      fixTicks(chart);
      chart.paint(graphics, width, height);
    }
  }

  @Override
  public String toString() {
    return "plot '" + title + "': use show(), save(\"plot.png\") or table()";
  }

  private void style(XYStyler styler) {
    Style.apply(styler);
    styler.setMarkerSize(series.stream().anyMatch(s -> s.x().length > 300) ? 3 : 5);
    styler.setXAxisLogarithmic(limits.isXAxisLogarithmic());
    styler.setYAxisLogarithmic(limits.isYAxisLogarithmic());
    styler.setXAxisMin(limits.getXAxisMin()).setXAxisMax(limits.getXAxisMax());
    styler.setYAxisMin(limits.getYAxisMin()).setYAxisMax(limits.getYAxisMax());
    styler.setXAxisTickMarkSpacingHint(55).setYAxisTickMarkSpacingHint(38);
    styler.setXAxisTickLabelsFormattingFunction(Plot::tick);
    styler.setYAxisTickLabelsFormattingFunction(Plot::tick);
    styler.setLegendPosition(
        switch (corner) {
          case TOP_LEFT -> LegendPosition.InsideNW;
          case TOP_RIGHT -> LegendPosition.InsideNE;
          case BOTTOM_LEFT -> LegendPosition.InsideSW;
          case BOTTOM_RIGHT -> LegendPosition.InsideSE;
          case OUTSIDE -> LegendPosition.OutsideE;
        });
  }

  private static void fixTicks(XYChart chart) {
    DoubleSummaryStatistics x = new DoubleSummaryStatistics();
    DoubleSummaryStatistics y = new DoubleSummaryStatistics();
    for (XYSeries drawn : chart.getSeriesCollection()) {
      Arrays.stream(drawn.getXData()).forEach(x);
      Arrays.stream(drawn.getYData()).forEach(y);
    }
    // XChart takes evenly spaced values for categories and misplaces their labels. An unseen
    // point off the grid prevents that.
    double offGrid = 1 / Math.PI;
    double[] unseenX = {x.getMin() + offGrid * (x.getMax() - x.getMin())};
    double[] unseenY = {y.getMin() + offGrid * (y.getMax() - y.getMin())};
    chart
        .addSeries("unseen", unseenX, unseenY)
        .setMarker(SeriesMarkers.NONE)
        .setShowInLegend(false);
    chart.getStyler().setXAxisLogarithmicDecadeOnly(x.getMax() > 20 * x.getMin());
    chart.getStyler().setYAxisLogarithmicDecadeOnly(y.getMax() > 20 * y.getMin());
  }

  private boolean draw(XYChart chart, Series s, int index) {
    boolean logY = limits.isYAxisLogarithmic();
    int[] shown =
        IntStream.range(0, s.x().length)
            .filter(i -> fits(s.x()[i], limits.isXAxisLogarithmic()) && fits(s.y()[i], logY))
            .limit(s.mark() == Mark.POINTS ? MAX_DRAWN_POINTS : Long.MAX_VALUE)
            .toArray();
    if (shown.length == 0) {
      return false;
    }
    double[] x = Arrays.stream(shown).mapToDouble(i -> s.x()[i]).toArray();
    double[] y = Arrays.stream(shown).mapToDouble(i -> s.y()[i]).toArray();
    String key = Integer.toString(index);
    XYSeries drawn =
        s.error().length == 0
            ? chart.addSeries(key, x, y)
            : chart.addSeries(
                key, x, y, Arrays.stream(shown).mapToDouble(i -> bar(s, i, logY)).toArray());
    drawn.setLabel(s.name());
    drawn.setShowInLegend(s.mark() != Mark.DOTTED && !s.name().isEmpty());
    drawn.setLineColor(s.colour());
    drawn.setMarkerColor(shown.length > 300 ? Style.faded(s.colour(), 0.6) : s.colour());
    boolean marked = s.mark() == Mark.POINTS || s.mark() == Mark.MARKED;
    drawn.setMarker(marked ? SeriesMarkers.CIRCLE : SeriesMarkers.NONE);
    drawn.setLineStyle(stroke(s.mark()));
    if (s.mark() == Mark.POINTS) {
      drawn.setXYSeriesRenderStyle(XYSeries.XYSeriesRenderStyle.Scatter);
    }
    return true;
  }

  // A logarithmic axis throws on a bar that reaches zero.
  private static double bar(Series s, int i, boolean logarithmic) {
    double error = Double.isFinite(s.error()[i]) ? s.error()[i] : 0;
    return logarithmic ? Math.min(error, 0.9 * s.y()[i]) : error;
  }

  private static boolean fits(double value, boolean logarithmic) {
    return Double.isFinite(value) && (!logarithmic || value > 0);
  }

  private static String tick(double value) {
    return Text.rounded(value, 6);
  }

  private static BasicStroke stroke(Mark mark) {
    int cap = BasicStroke.CAP_BUTT;
    int join = BasicStroke.JOIN_ROUND;
    return switch (mark) {
      case DOTTED -> new BasicStroke(0.8f, cap, join, 1, new float[] {1.2f, 1.8f}, 0);
      case DASHED -> new BasicStroke(1.2f, cap, join, 1, new float[] {5, 3}, 0);
      case DASH_DOT -> new BasicStroke(1.2f, cap, join, 1, new float[] {7, 2, 1.5f, 2}, 0);
      case SOLID, POINTS, MARKED -> new BasicStroke(1.7f, cap, join);
    };
  }
}
