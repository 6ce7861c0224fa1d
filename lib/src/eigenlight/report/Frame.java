package eigenlight.report;

import static eigenlight.report.Lettering.LINE;

import eigenlight.report.Axis.Tick;
import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.Rectangle;
import java.awt.geom.Path2D;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.knowm.xchart.internal.chartpart.IChart;

/** A panel's two axes, with their ticks and labels, around the area that holds its data. */
final class Frame {
  private static final int TICK = 4;
  private static final int TOP = 5;
  private static final int RIGHT = 6;
  // Room for four digits, so that most panels of a column share their left edge.
  private static final int NUMBER_WIDTH = 25;
  private static final int LEAST_AREA = 40;

  private final Axis x;
  private final Axis y;
  private final List<Tick> xTicks;
  private final List<List<String>> xTickTexts;
  private final List<Tick> yTicks;
  private final List<String> xLabel;
  private final List<String> yLabel;
  private final int xTickLines;
  private final Rectangle area;

  Frame(Axis x, Axis y, int width, int height) {
    this.x = x;
    this.y = y;
    yLabel = Lettering.wrap(y.label(), Style.LABEL, height - 3 * LINE);
    yTicks = y.ticks(Math.max(5, height / 28));
    double numbers = Math.max(NUMBER_WIDTH, widest(yTicks));
    int left = (int) numbers + yLabel.size() * LINE + TICK + 10;
    int across = Math.max(LEAST_AREA, width - left - RIGHT);
    int most = Math.max(5, across / 28);
    while (most > 2 && crowded(x.ticks(most), across)) {
      most--;
    }
    xTicks = x.ticks(most);
    xTickTexts = texts(xTicks, across, !x.categories().isEmpty());
    xLabel = Lettering.wrap(x.label(), Style.LABEL, across + 2 * RIGHT);
    xTickLines = xTickTexts.stream().mapToInt(List::size).max().orElse(1);
    int bottom = TICK + 4 + LINE * (xTickLines + xLabel.size());
    area = new Rectangle(left, TOP, across, Math.max(LEAST_AREA, height - TOP - bottom));
  }

  Rectangle area() {
    return new Rectangle(area);
  }

  /** The distance of a value from the panel's left edge. */
  double across(double value) {
    return area.x + area.width * x.fraction(value);
  }

  /** The distance of a value from the panel's top edge. */
  double down(double value) {
    return area.getMaxY() - area.height * y.fraction(value);
  }

  /** Fills the area with a chart that {@link Style#dataOnly} has styled. */
  void paintData(Graphics2D graphics, IChart chart) {
    Graphics2D inside = (Graphics2D) graphics.create();
    inside.translate(area.x, area.y);
    chart.paint(inside, area.width, area.height);
    inside.dispose();
  }

  void paintAxes(Graphics2D graphics) {
    graphics.setColor(Color.BLACK);
    Path2D lines = new Path2D.Double(area);
    double below = area.getMaxY() + TICK + 1;
    for (int i = 0; i < xTicks.size(); i++) {
      Tick tick = xTicks.get(i);
      double at = area.x + area.width * tick.fraction();
      lines.moveTo(at, area.getMaxY());
      lines.lineTo(at, area.getMaxY() + length(tick));
      Lettering.draw(graphics, xTickTexts.get(i), Style.TEXT, at, below, Lettering.CENTRE);
    }
    for (Tick tick : yTicks) {
      double at = area.getMaxY() - area.height * tick.fraction();
      lines.moveTo(area.x, at);
      lines.lineTo(area.x - length(tick), at);
      List<String> text = List.of(tick.text());
      Lettering.draw(
          graphics, text, Style.TEXT, area.x - TICK - 2, at - LINE / 2.0, Lettering.RIGHT);
    }
    graphics.setStroke(new BasicStroke(0.8f));
    graphics.draw(lines);
    below += xTickLines * LINE + 1;
    Lettering.draw(graphics, xLabel, Style.LABEL, area.getCenterX(), below, Lettering.CENTRE);
    Graphics2D turned = (Graphics2D) graphics.create();
    turned.rotate(-Math.PI / 2);
    Lettering.draw(turned, yLabel, Style.LABEL, -area.getCenterY(), 4, Lettering.CENTRE);
    turned.dispose();
  }

  // A category's name is wrapped to its slot, at spaces and hyphens. If neighbours would still
  // touch, every second one goes a step lower.
  private static List<List<String>> texts(List<Tick> ticks, int across, boolean categories) {
    if (!categories) {
      return ticks.stream().map(tick -> List.of(tick.text())).toList();
    }
    double slot = (double) across / ticks.size() - 3;
    List<List<String>> texts = new ArrayList<>();
    boolean touching = false;
    double before = 0;
    for (Tick tick : ticks) {
      List<String> lines = new ArrayList<>();
      Lettering.wrap(tick.text().replace("-", "- "), Style.TEXT, slot)
          .forEach(line -> lines.add(line.replace("- ", "-")));
      texts.add(lines);
      double width = Lettering.width(lines, Style.TEXT);
      touching |= before + width > 2 * slot;
      before = width;
    }
    int step = texts.stream().mapToInt(List::size).max().orElse(0);
    for (int i = 1; touching && i < texts.size(); i += 2) {
      texts.get(i).addAll(0, Collections.nCopies(step, ""));
    }
    return texts;
  }

  private static boolean crowded(List<Tick> ticks, int across) {
    List<Tick> numbered = ticks.stream().filter(tick -> !tick.text().isEmpty()).toList();
    for (int i = 1; i < numbered.size(); i++) {
      double gap = across * (numbered.get(i).fraction() - numbered.get(i - 1).fraction());
      if (gap < widest(numbered.subList(i - 1, i + 1)) + 6) {
        return true;
      }
    }
    return false;
  }

  private static double widest(List<Tick> ticks) {
    return Lettering.width(ticks.stream().map(Tick::text).toList(), Style.TEXT);
  }

  private static double length(Tick tick) {
    return tick.text().isEmpty() ? TICK / 2.0 : TICK;
  }
}
