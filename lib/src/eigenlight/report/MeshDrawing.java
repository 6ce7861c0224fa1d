package eigenlight.report;

import eigenlight.io.Names;
import eigenlight.io.Text;
import eigenlight.optics.Layer;
import eigenlight.optics.Light;
import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.Shape;
import java.awt.geom.CubicCurve2D;
import java.awt.geom.Ellipse2D;
import java.awt.geom.Line2D;
import java.awt.geom.Path2D;
import java.awt.geom.Rectangle2D;
import java.util.Arrays;
import java.util.List;
import tech.tablesaw.api.Table;

/** A mesh's waveguides and parts, each waveguide shaded by its mean intensity. */
public final class MeshDrawing implements Panel {
  private static final int DECADES = 4;
  private static final int MARGIN = 34;
  private static final int KEY_HEIGHT = 62;
  // Below this many points for a layer or a channel, shifters and port names would hide the light.
  private static final int DETAIL = 9;

  private final String title;
  private final Light light;
  private final int detectors;
  private final List<Layer> layers;
  private final int[] widths;
  private final double brightest;

  MeshDrawing(String title, Light light, int detectors) {
    this.title = title;
    this.light = light;
    this.detectors = detectors;
    layers = light.mesh().layers();
    widths = light.mesh().widths();
    double peak = Double.MIN_NORMAL;
    for (int depth = 0; depth < widths.length; depth++) {
      for (int channel = 0; channel < widths[depth]; channel++) {
        peak = Math.max(peak, light.meanIntensity(depth, channel));
      }
    }
    brightest = Math.ceil(Math.log10(peak));
  }

  @Override
  public String title() {
    return title;
  }

  @Override
  public Table table() {
    Rows rows = new Rows("step", "after", "channel", "intensity");
    for (int depth = 0; depth < widths.length; depth++) {
      String after = depth == 0 ? "input" : Names.of(layers.get(depth - 1));
      for (int channel = 0; channel < widths[depth]; channel++) {
        rows.add(depth, after, channel + 1, light.meanIntensity(depth, channel));
      }
    }
    return rows.table(title);
  }

  @Override
  public void paint(Graphics2D graphics, int width, int height) {
    Layout at =
        new Layout(
            (width - 2.0 * MARGIN) / (layers.size() + 0.5),
            (height - KEY_HEIGHT - 6.0) / Arrays.stream(widths).max().orElseThrow(),
            (height - KEY_HEIGHT + 6) / 2.0);
    for (int depth = 0; depth < widths.length; depth++) {
      for (int channel = 0; channel < widths[depth]; channel++) {
        paintWaveguide(graphics, at, depth, channel);
        paintPart(graphics, at, depth, channel);
      }
    }
    paintKey(graphics, width, height - KEY_HEIGHT + 14);
  }

  @Override
  public String toString() {
    return "drawing '" + title + "': use show(), save(\"mesh.png\") or table()";
  }

  // Points for each layer and each channel, and the middle of the mesh.
  private record Layout(double step, double pitch, double middle) {
    double x(double depth) {
      return MARGIN + step * depth;
    }

    double y(int width, double channel) {
      return middle + pitch * (channel - (width - 1) / 2.0);
    }

    double partSize() {
      return Math.min(10, Math.min(0.5 * pitch, 0.5 * step));
    }
  }

  private void paintWaveguide(Graphics2D g, Layout at, int depth, int channel) {
    double y = at.y(widths[depth], channel);
    double intensity = light.meanIntensity(depth, channel);
    g.setStroke(new BasicStroke((float) Math.min(4, 0.3 * at.pitch())));
    g.setColor(shade(intensity));
    g.draw(new Line2D.Double(at.x(depth), y, at.x(depth + 0.5), y));
    if (depth == layers.size()) {
      return;
    }
    Layer layer = layers.get(depth);
    if (!layer.mixes()) {
      g.setColor(shade(light.meanIntensity(depth + 1, channel)));
      g.draw(new Line2D.Double(at.x(depth + 0.5), y, at.x(depth + 1), y));
      return;
    }
    for (int side = 0; side < 2; side++) {
      Layer.Arm arm = layer.arm(widths[depth], channel, side);
      boolean lost = arm.re() == 0 && arm.im() == 0;
      if (!lost || layer == Layer.NARROW) {
        double to =
            lost ? y + at.pitch() * (side - 0.5) * 0.7 : at.y(widths[depth + 1], arm.target());
        double bend = at.x(depth + 0.75);
        g.setColor(Style.faded(shade(intensity / 2), lost ? 0.35 : 1));
        g.draw(
            new CubicCurve2D.Double(at.x(depth + 0.5), y, bend, y, bend, to, at.x(depth + 1), to));
      }
    }
  }

  private void paintPart(Graphics2D g, Layout at, int depth, int channel) {
    double y = at.y(widths[depth], channel);
    boolean detailed = Math.min(at.step(), at.pitch()) >= DETAIL;
    if (depth < layers.size() && (detailed || !layers.get(depth).mixes())) {
      Layer layer = layers.get(depth);
      paintSymbol(g, layer, at.x(depth + (layer.mixes() ? 0.27 : 0.5)), y, at.partSize());
    } else if (depth == layers.size() && channel < detectors) {
      paintDetector(g, at.x(depth + 0.5), y, Math.min(10, 0.8 * at.pitch()));
    }
    g.setColor(Color.BLACK);
    if (depth == 0 && at.pitch() >= DETAIL) {
      g.drawString("i" + (channel + 1), MARGIN - 24, (float) y + 4);
    }
    if (depth == layers.size() && at.pitch() >= DETAIL) {
      g.drawString("o" + (channel + 1), (float) at.x(depth + 0.5) + 10, (float) y + 4);
    }
  }

  private static void paintSymbol(Graphics2D g, Layer layer, double x, double y, double size) {
    if (layer == Layer.GAIN) {
      Path2D triangle = new Path2D.Double();
      triangle.moveTo(x - size / 2, y - size / 2);
      triangle.lineTo(x + size / 2, y);
      triangle.lineTo(x - size / 2, y + size / 2);
      triangle.closePath();
      outline(g, triangle, Style.colour(4), size);
    } else {
      Shape box = new Rectangle2D.Double(x - 0.8 * size, y - size / 2, 1.6 * size, size);
      outline(g, box, layer.mixes() ? Color.WHITE : Color.DARK_GRAY, size);
    }
  }

  private static void paintDetector(Graphics2D g, double x, double y, double size) {
    outline(g, new Ellipse2D.Double(x - size / 2, y - size / 2, size, size), Style.colour(3), size);
  }

  private static void outline(Graphics2D g, Shape shape, Color fill, double size) {
    g.setColor(fill);
    g.fill(shape);
    g.setColor(Color.BLACK);
    g.setStroke(new BasicStroke((float) (0.08 * size)));
    g.draw(shape);
  }

  private void paintKey(Graphics2D g, int width, int top) {
    int x = MARGIN;
    for (Layer layer : List.of(Layer.NARROW, Layer.ABSORBER, Layer.GAIN)) {
      if (layer.mixes() || layers.contains(layer)) {
        String name = layer.mixes() ? "phase shifter" : Names.of(layer);
        paintSymbol(g, layer, x, top, 9);
        g.drawString(name, x + 12, top + 4);
        x += 32 + g.getFontMetrics().stringWidth(name);
      }
    }
    paintDetector(g, x, top, 9);
    g.drawString("detector", x + 12, top + 4);
    g.drawString("intensity", MARGIN - 8, top + 26);
    int left = MARGIN + 56;
    int length = Math.min(240, width - left - MARGIN);
    for (int i = 0; i < length; i++) {
      g.setColor(Style.shade((double) i / length));
      g.fillRect(left + i, top + 17, 2, 10);
    }
    g.setColor(Color.BLACK);
    for (int decade = 0; decade <= DECADES; decade++) {
      String label = Text.brief(Math.pow(10, brightest - DECADES + decade));
      int centre = left + length * decade / DECADES;
      g.drawString(label, centre - g.getFontMetrics().stringWidth(label) / 2, top + 40);
    }
  }

  private Color shade(double intensity) {
    return Style.shade(1 + (Math.log10(intensity) - brightest) / DECADES);
  }
}
