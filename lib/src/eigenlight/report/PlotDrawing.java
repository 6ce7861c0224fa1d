package eigenlight.report;

import eigenlight.io.Text;
import eigenlight.report.Plot.Corner;
import java.awt.Graphics2D;
import java.awt.Rectangle;
import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.knowm.xchart.XYChart;

/** A {@link Plot} laid out at one size, with its legend where it covers no data. */
final class PlotDrawing {
  private static final int PADDING = 5;

  // Places for a legend, as fractions of the room that it leaves across and down. The first four
  // are in the order of Corner.
  private static final double[][] PLACES = {
    {0, 0}, {1, 0}, {0, 1}, {1, 1}, {1, 0.5}, {0, 0.5}, {0.5, 0}, {0.5, 1}
  };

  private final Frame frame;
  private final List<Trace> traces;
  private final int height;
  private final Legend inside;
  private final Optional<Rectangle2D> insideBox;
  private final Legend below;

  PlotDrawing(
      List<Series> series,
      Axis x,
      Axis y,
      Corner corner,
      List<String> notes,
      int width,
      int height) {
    this.height = height;
    frame = new Frame(x, y, width, height);
    traces = series.stream().map(s -> new Trace(s, frame)).toList();
    // A series that is wholly off the chart is named in the note instead.
    List<Legend.Entry> entries =
        IntStream.range(0, series.size())
            .filter(i -> series.get(i).inLegend() && traces.get(i).touches(frame.area()))
            .mapToObj(i -> new Legend.Entry(series.get(i).name(), traces.get(i)::paintSample))
            .toList();
    inside = new Legend(entries, List.of(), width, 1);
    insideBox = corner == Corner.OUTSIDE ? Optional.empty() : freePlace(corner);
    List<String> allNotes = new ArrayList<>(notes);
    unshown(series, x, y).ifPresent(allNotes::add);
    below = Legend.below(insideBox.isPresent() ? List.of() : entries, allNotes, width);
  }

  int footer() {
    return below.height();
  }

  void paint(Graphics2D graphics) {
    // The widest cloud goes at the back, where it cannot hide a narrow one.
    traces.stream()
        .filter(Trace::isCloud)
        .sorted(Comparator.comparingInt(Trace::size).reversed())
        .forEach(trace -> trace.paintCloud(graphics));
    XYChart chart = new XYChart(frame.area().width, frame.area().height);
    Style.dataOnly(chart.getStyler());
    chart.getStyler().setXAxisMin(0.0).setXAxisMax(1.0).setYAxisMin(0.0).setYAxisMax(1.0);
    chart.getStyler().setMarkerSize(Trace.MARKER);
    traces.forEach(trace -> trace.addTo(chart));
    if (!chart.getSeriesCollection().isEmpty()) {
      frame.paintData(graphics, chart);
    }
    frame.paintAxes(graphics);
    insideBox.ifPresent(box -> inside.paint(graphics, box.getX() + PADDING, box.getY() + PADDING));
    below.paint(graphics, Figure.INDENT, height);
  }

  private Optional<Rectangle2D> freePlace(Corner first) {
    Rectangle area = frame.area();
    double wide = inside.width() + 2 * PADDING;
    double tall = inside.height() + 2 * PADDING;
    if (wide > area.width || tall > area.height) {
      return Optional.empty();
    }
    return Stream.concat(Stream.<double[]>of(PLACES[index(first)]), Stream.of(PLACES))
        .<Rectangle2D>map(
            place ->
                new Rectangle2D.Double(
                    area.x + place[0] * (area.width - wide),
                    area.y + place[1] * (area.height - tall),
                    wide,
                    tall))
        .filter(box -> traces.stream().noneMatch(trace -> trace.touches(box)))
        .findFirst();
  }

  private static int index(Corner corner) {
    return List.of(Corner.values()).indexOf(corner);
  }

  // A note such as "Off the chart: 12 of 2000 (0L), all 26 (5L)".
  private static Optional<String> unshown(List<Series> series, Axis x, Axis y) {
    Map<String, long[]> counts = new LinkedHashMap<>();
    for (Series s : series) {
      long[] offAndAll = counts.computeIfAbsent(s.caseName(), name -> new long[2]);
      for (int i = 0; i < s.x().length; i++) {
        offAndAll[0] += x.shows(s.x()[i]) && y.shows(s.y()[i]) ? 0 : s.count(i);
        offAndAll[1] += s.count(i);
      }
    }
    List<String> parts = new ArrayList<>();
    counts.forEach(
        (name, count) -> {
          if (count[0] > 0) {
            String share = count[0] == count[1] ? "all" : count[0] + " of";
            String whose = name.isEmpty() ? "" : " (" + name + ")";
            parts.add(Text.format("%s %d%s", share, count[1], whose));
          }
        });
    return parts.isEmpty()
        ? Optional.empty()
        : Optional.of("Off the chart: " + String.join(", ", parts) + ".");
  }
}
