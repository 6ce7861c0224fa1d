package eigenlight.report;

import eigenlight.report.Plot.Mark;
import java.awt.BasicStroke;
import java.awt.Graphics2D;
import java.awt.Rectangle;
import java.awt.geom.Line2D;
import java.awt.geom.Path2D;
import java.awt.geom.Point2D;
import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.knowm.xchart.XYChart;
import org.knowm.xchart.XYSeries;
import org.knowm.xchart.style.markers.SeriesMarkers;

/** A series placed on its panel, in drawing units. */
final class Trace {
  static final int MARKER = 4;

  // More points than this are a cloud, and are drawn as small dots.
  private static final int CLOUD = 300;
  private static final float DOT = 2;
  // Dots within one square of this side would cover each other, so one stands for all.
  private static final double GRAIN = DOT / 2;
  // A third of a line's width.
  private static final double STRIP = 0.5;
  private static final double ERROR_BAR_CAP = 2;
  // A value far off the chart is brought this near, as a vector file cannot hold any distance.
  private static final double FAR = 30_000;

  private final Series series;
  private final Rectangle area;
  // A point that is NaN breaks the line.
  private final List<Point2D> points = new ArrayList<>();
  private final List<Line2D> errorBars = new ArrayList<>();

  Trace(Series series, Frame frame) {
    this.series = series;
    area = frame.area();
    BitSet covered = new BitSet();
    for (int i = 0; i < series.x().length; i++) {
      double x = series.x()[i];
      double y = series.y()[i];
      if (series.isHistogram()) {
        points.add(place(frame, x - series.binWidth() / 2, y));
        points.add(place(frame, x + series.binWidth() / 2, y));
        continue;
      }
      Point2D point = place(frame, x, y);
      if (!hasMarkers()) {
        extendLine(point);
      } else if (!isCloud() || (area.contains(point) && !alreadyCovered(point, covered))) {
        points.add(point);
      }
      if (series.error(i) > 0 && !Double.isNaN(point.getX())) {
        // A bar that reaches zero runs off the foot of a logarithmic axis.
        Point2D low = place(frame, x, y - series.error(i));
        Point2D foot = Double.isNaN(low.getY()) ? new Point2D.Double(point.getX(), FAR) : low;
        errorBars.add(new Line2D.Double(foot, place(frame, x, y + series.error(i))));
      }
    }
  }

  boolean isCloud() {
    return series.mark() == Mark.POINTS && series.x().length > CLOUD;
  }

  /** For a cloud, how much of the panel it covers. */
  int size() {
    return points.size();
  }

  boolean touches(Rectangle2D box) {
    for (int i = 0; i < points.size(); i++) {
      if (box.contains(points.get(i)) || (joined(i) && box.intersectsLine(segment(i)))) {
        return true;
      }
    }
    return errorBars.stream().anyMatch(box::intersectsLine);
  }

  /** Draws a cloud as one path of dots, which keeps a vector file small and quick to open. */
  void paintCloud(Graphics2D graphics) {
    Path2D dots = new Path2D.Double();
    for (Point2D point : points) {
      double x = Math.rint(10 * point.getX()) / 10;
      double y = Math.rint(10 * point.getY()) / 10;
      dots.moveTo(x, y);
      dots.lineTo(x, y + 0.1);
    }
    graphics.setColor(Style.faded(series.ink(), 0.75));
    graphics.setStroke(new BasicStroke(DOT, BasicStroke.CAP_ROUND, BasicStroke.JOIN_ROUND));
    graphics.draw(dots);
  }

  /** Adds the line, markers and error bars to a chart whose axes run from 0 to 1. */
  void addTo(XYChart chart) {
    if (!errorBars.isEmpty()) {
      List<Point2D> path = new ArrayList<>();
      Point2D gap = new Point2D.Double(Double.NaN, Double.NaN);
      for (Line2D bar : errorBars) {
        path.addAll(List.of(bar.getP1(), bar.getP2(), gap));
        for (Point2D end : List.of(bar.getP1(), bar.getP2())) {
          path.add(new Point2D.Double(end.getX() - ERROR_BAR_CAP, end.getY()));
          path.add(new Point2D.Double(end.getX() + ERROR_BAR_CAP, end.getY()));
          path.add(gap);
        }
      }
      add(chart, path).setLineStyle(new BasicStroke(0.7f));
    }
    if (isCloud() || points.isEmpty()) {
      return;
    }
    if (series.mark() != Mark.POINTS) {
      // XChart starts the dashes anew at each point unless it smooths the line. Between points
      // this close, smoothing moves the line by less than its width.
      boolean dense =
          IntStream.range(0, points.size())
              .allMatch(i -> !joined(i) || segment(i).getBounds2D().getWidth() < 5);
      add(chart, points).setSmooth(dense && !series.isHistogram()).setLineStyle(stroke());
    }
    // A point with no neighbour to join would be invisible without a marker.
    List<Point2D> marked =
        IntStream.range(0, points.size())
            .filter(i -> hasMarkers() || !(joined(i) || joined(i + 1)))
            .mapToObj(points::get)
            .filter(area::contains)
            .toList();
    if (!marked.isEmpty()) {
      add(chart, marked)
          .setXYSeriesRenderStyle(XYSeries.XYSeriesRenderStyle.Scatter)
          .setMarker(SeriesMarkers.CIRCLE);
    }
  }

  /** Draws the legend's sample. */
  void paintSample(Graphics2D graphics) {
    graphics.setColor(series.ink());
    if (series.mark() != Mark.POINTS) {
      graphics.setStroke(stroke());
      graphics.draw(new Line2D.Double(0, 0, Legend.SAMPLE, 0));
    }
    if (hasMarkers()) {
      SeriesMarkers.CIRCLE.paint(graphics, Legend.SAMPLE / 2.0, 0, MARKER);
    }
  }

  private XYSeries add(XYChart chart, List<Point2D> path) {
    double[] x = path.stream().mapToDouble(p -> (p.getX() - area.x) / area.width).toArray();
    double[] y = path.stream().mapToDouble(p -> 1 - (p.getY() - area.y) / area.height).toArray();
    XYSeries added = chart.addSeries("series " + chart.getSeriesCollection().size(), x, y);
    added.setMarker(SeriesMarkers.NONE).setMarkerColor(series.ink()).setLineColor(series.ink());
    return added;
  }

  private boolean hasMarkers() {
    return series.mark() == Mark.POINTS || series.mark() == Mark.MARKED;
  }

  // Whether a line comes to this point from the one before.
  private boolean joined(int i) {
    return series.mark() != Mark.POINTS
        && i > 0
        && i < points.size()
        && !Double.isNaN(points.get(i - 1).getX() + points.get(i).getX());
  }

  private Line2D segment(int i) {
    return new Line2D.Double(points.get(i - 1), points.get(i));
  }

  // A line that goes up and down within one thin strip inks it from its highest point to its
  // lowest. So a strip keeps four points: the first, those two and the last.
  private void extendLine(Point2D point) {
    points.add(point);
    List<Point2D> last = points.subList(Math.max(0, points.size() - 5), points.size());
    double strip = Math.floor(point.getX() / STRIP);
    if (last.size() == 5 && last.stream().allMatch(p -> Math.floor(p.getX() / STRIP) == strip)) {
      last.subList(1, 4).sort(Comparator.comparingDouble(Point2D::getY));
      last.remove(2);
    }
  }

  private boolean alreadyCovered(Point2D point, BitSet covered) {
    int row = (int) ((point.getY() - area.y) / GRAIN);
    int square = row * (int) (area.width / GRAIN + 1) + (int) ((point.getX() - area.x) / GRAIN);
    boolean before = covered.get(square);
    covered.set(square);
    return before;
  }

  private static Point2D place(Frame frame, double x, double y) {
    double across = Math.max(-FAR, Math.min(FAR, frame.across(x)));
    double down = Math.max(-FAR, Math.min(FAR, frame.down(y)));
    return Double.isNaN(across + down)
        ? new Point2D.Double(Double.NaN, Double.NaN)
        : new Point2D.Double(across, down);
  }

  private BasicStroke stroke() {
    int cap = BasicStroke.CAP_BUTT;
    int join = BasicStroke.JOIN_ROUND;
    return switch (series.mark()) {
      case DOTTED -> new BasicStroke(0.7f, cap, join, 1, new float[] {1, 1.5f}, 0);
      case DASHED -> new BasicStroke(1.1f, cap, join, 1, new float[] {4, 3}, 0);
      case DASH_DOT -> new BasicStroke(1.1f, cap, join, 1, new float[] {6, 2, 1.2f, 2}, 0);
      case SOLID, POINTS, MARKED -> new BasicStroke(1.4f, BasicStroke.CAP_ROUND, join);
    };
  }
}
