package eigenlight.report;

import com.google.common.primitives.Doubles;
import eigenlight.io.InputException;
import java.awt.Color;
import java.awt.Graphics2D;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.DoublePredicate;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.knowm.xchart.Histogram;
import tech.tablesaw.api.Table;

/**
 * A panel of lines, points and histograms. Each call adds to it and returns it.
 *
 * <p>Its table keeps every value, and a note under the drawing counts those that the axes cannot
 * show. A series that is given no colour takes one from its name.
 */
public final class Plot implements Panel {
  private static final double[] NO_ERRORS = {};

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

  /** Where the legend is tried first. If it would cover data everywhere, it goes outside. */
  public enum Corner {
    TOP_LEFT,
    TOP_RIGHT,
    BOTTOM_LEFT,
    BOTTOM_RIGHT,
    /** Under the axes. */
    OUTSIDE
  }

  // What the user chose for an axis. Its ends are NaN when they follow the data.
  private record Scale(String label, boolean logarithmic, double min, double max) {
    Scale between(double from, double to) {
      InputException.require(
          Double.isFinite(to - from) && from < to && (!logarithmic || from > 0),
          "the range of '" + label + "' must rise, and be positive on a logarithmic axis");
      return new Scale(label, logarithmic, from, to);
    }

    Scale inDecades() {
      Scale scale = new Scale(label, true, min, max);
      return Double.isNaN(min) ? scale : scale.between(min, max);
    }

    boolean canShow(double value) {
      return Math.abs(value) < 1e300 && (!logarithmic || value > 0);
    }

    Axis axis(DoubleStream values, boolean whole) {
      DoubleSummaryStatistics range =
          (Double.isNaN(min) ? values.filter(this::canShow) : DoubleStream.of(min, max))
              .summaryStatistics();
      return range.getCount() == 0
          ? Axis.numbers(label, 1, 1, logarithmic, whole)
          : Axis.numbers(label, range.getMin(), range.getMax(), logarithmic, whole);
    }
  }

  private final String title;
  private final List<Series> series = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();
  private Scale x;
  private Scale y;
  private Corner corner = Corner.TOP_RIGHT;

  public Plot(String title, String xLabel, String yLabel) {
    this.title = title;
    x = new Scale(xLabel, false, Double.NaN, Double.NaN);
    y = new Scale(yLabel, false, Double.NaN, Double.NaN);
  }

  /** Adds a solid line through these points, with its name in the legend. */
  public Plot line(String name, double[] x, double[] y) {
    return add(name, Mark.SOLID, x, y);
  }

  /** Adds markers, or small dots if there are hundreds. */
  public Plot points(String name, double[] x, double[] y) {
    return add(name, Mark.POINTS, x, y);
  }

  public Plot add(String name, Mark mark, double[] x, double[] y) {
    return add(name, mark, x, y, NO_ERRORS);
  }

  /** Adds a series with error bars of these half lengths. */
  public Plot add(String name, Mark mark, double[] x, double[] y, double[] error) {
    return add(new Series(name, name, mark, null, x.clone(), y.clone(), error.clone(), 0));
  }

  public Plot add(String name, Mark mark, Color colour, double[] x, double[] y) {
    return add(name, mark, colour, x, y, NO_ERRORS);
  }

  public Plot add(String name, Mark mark, Color colour, double[] x, double[] y, double[] error) {
    return add(new Series(name, name, mark, colour, x.clone(), y.clone(), error.clone(), 0));
  }

  /** Adds one of several repeats of a case: dotted, and in the colour of the case. */
  public Plot repeat(String caseName, int number, double[] x, double[] y) {
    String name = caseName + " repeat " + number;
    return add(new Series(name, caseName, Mark.DOTTED, null, x.clone(), y.clone(), NO_ERRORS, 0));
  }

  /**
   * Adds the counts of values in equal bins from min to max. The table also counts those below, at
   * −Infinity, those above, at Infinity, and those that are no number.
   */
  public Plot histogram(String name, double[] values, double min, double max, int bins) {
    InputException.require(
        min < max && Double.isFinite(max - min) && bins >= 1 && bins <= 10_000,
        "a histogram needs a rising range, and from 1 to 10000 bins");
    // XChart counts NaN in the first bin and refuses an empty list. It ignores an infinite value.
    double[] numbers =
        DoubleStream.concat(
                Arrays.stream(values).filter(Double::isFinite),
                DoubleStream.of(Double.POSITIVE_INFINITY))
            .toArray();
    Histogram histogram = new Histogram(Doubles.asList(numbers), bins, min, max);
    List<Double> centres = new ArrayList<>(histogram.getxAxisData());
    List<Double> counts = new ArrayList<>(histogram.getyAxisData());
    double[] places = {Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY, Double.NaN};
    List<DoublePredicate> beyond = List.of(v -> v < min, v -> v > max, Double::isNaN);
    for (int i = 0; i < places.length; i++) {
      long count = Arrays.stream(values).filter(beyond.get(i)).count();
      if (count > 0) {
        centres.add(places[i]);
        counts.add((double) count);
      }
    }
    double[] xs = Doubles.toArray(centres);
    double[] ys = Doubles.toArray(counts);
    return add(new Series(name, name, Mark.SOLID, null, xs, ys, NO_ERRORS, (max - min) / bins));
  }

  /** Adds a grey horizontal guide across the series so far. */
  public synchronized Plot level(String name, Mark mark, double y) {
    DoubleSummaryStatistics span = values(Series::x).filter(x::canShow).summaryStatistics();
    return add(
        name, mark, Style.GREY, new double[] {span.getMin(), span.getMax()}, new double[] {y, y});
  }

  /** Adds a line of small print under the axes. */
  public synchronized Plot note(String text) {
    notes.add(text);
    return this;
  }

  /** Makes the x axis logarithmic. */
  public synchronized Plot logX() {
    x = x.inDecades();
    return this;
  }

  /** Makes the y axis logarithmic. */
  public synchronized Plot logY() {
    y = y.inDecades();
    return this;
  }

  /** Fixes the x axis's ends, which otherwise follow the data. */
  public synchronized Plot xRange(double min, double max) {
    x = x.between(min, max);
    return this;
  }

  /** Fixes the y axis's ends, which otherwise follow the data. */
  public synchronized Plot yRange(double min, double max) {
    y = y.between(min, max);
    return this;
  }

  /** Tries this place first for the legend. */
  public synchronized Plot legend(Corner where) {
    corner = where;
    return this;
  }

  @Override
  public String title() {
    return title;
  }

  @Override
  public synchronized Table table() {
    boolean errors = series.stream().anyMatch(s -> s.error().length > 0);
    Rows rows =
        errors
            ? new Rows("series", x.label(), y.label(), "error")
            : new Rows("series", x.label(), y.label());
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
  public synchronized List<String> cases() {
    return series.stream()
        .filter(s -> s.colour() == null)
        .map(Series::caseName)
        .distinct()
        .toList();
  }

  @Override
  public synchronized List<Color> chosenColours() {
    return series.stream().map(Series::colour).filter(Objects::nonNull).toList();
  }

  @Override
  public synchronized Plot coloured(Map<String, Color> colours) {
    Plot copy = new Plot(title, x.label(), y.label()).legend(corner);
    copy.x = x;
    copy.y = y;
    copy.notes.addAll(notes);
    series.forEach(s -> copy.add(s.coloured(colours)));
    return copy;
  }

  @Override
  public int footer(int width, int height) {
    return drawing(width, height).footer();
  }

  @Override
  public void paint(Graphics2D graphics, int width, int height) {
    drawing(width, height).paint(graphics);
  }

  @Override
  public String toString() {
    return "plot '" + title + "': use show(), save(\"plot.pdf\") or table()";
  }

  synchronized PlotDrawing drawing(int width, int height) {
    Map<String, Color> colours = Colours.of(List.of(this));
    return new PlotDrawing(
        series.stream().map(s -> s.coloured(colours)).toList(),
        x.axis(values(Plot::xReach), whole(Series::x)),
        y.axis(values(Plot::yReach), whole(Series::y)),
        corner,
        notes,
        width,
        height);
  }

  private synchronized Plot add(Series added) {
    int length = added.x().length;
    InputException.require(
        added.y().length == length && (added.error().length == 0 || added.error().length == length),
        "the series '" + added.name() + "' has arrays of different lengths");
    series.add(added);
    return this;
  }

  private DoubleStream values(Function<Series, double[]> side) {
    return series.stream().map(side).flatMapToDouble(Arrays::stream);
  }

  // An axis counts things if all its values are whole. An accuracy of exactly 0 or 1 is no count.
  private boolean whole(Function<Series, double[]> side) {
    return values(side).filter(Double::isFinite).allMatch(value -> value == Math.rint(value))
        && (values(side).anyMatch(value -> Math.abs(value) > 1)
            || series.stream().anyMatch(Series::isHistogram));
  }

  private static double[] xReach(Series s) {
    double half = s.binWidth() / 2;
    return Arrays.stream(s.x()).flatMap(at -> DoubleStream.of(at - half, at + half)).toArray();
  }

  // A histogram rises from zero, and an error bar reaches both ways.
  private static double[] yReach(Series s) {
    return IntStream.range(0, s.y().length)
        .filter(i -> Double.isFinite(s.x()[i]))
        .boxed()
        .flatMapToDouble(
            i ->
                DoubleStream.of(
                    s.isHistogram() ? 0 : s.y()[i] - s.error(i), s.y()[i], s.y()[i] + s.error(i)))
        .toArray();
  }
}
