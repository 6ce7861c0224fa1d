package eigenlight.report;

import eigenlight.io.Names;
import eigenlight.io.Text;
import eigenlight.optics.Layer.Kind;
import eigenlight.optics.Light;
import eigenlight.optics.Network;
import eigenlight.optics.Part;
import eigenlight.optics.Section;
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

/** A network's electronics and mesh, each waveguide shaded by its mean intensity. */
public final class MeshDrawing implements Panel {
  private static final int DECADES = 4;
  // Room on each side for the electronics and the ports' names.
  private static final int MARGIN = 62;
  private static final int BOX = 22;
  private static final Color PALE = new Color(0xEEEEEE);
  private static final int KEY_HEIGHT = 62;
  // Below this many points for a section or a channel, shifters and port names would hide the
  // light.
  private static final int DETAIL = 7;

  private final String title;
  private final Light light;
  private final Network network;
  private final List<Section> sections;
  private final int[] widths;
  private final double brightest;

  MeshDrawing(String title, Light light, Network network) {
    this.title = title;
    this.light = light;
    this.network = network;
    sections = network.chip().sections().stream().filter(s -> s.layer() >= 0).toList();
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
      String after = depth == 0 ? "input" : Names.of(light.mesh().layers().get(depth - 1).kind());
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
            (width - 2.0 * MARGIN) / (sections.size() + 0.5),
            (height - KEY_HEIGHT - 6.0) / Arrays.stream(widths).max().orElseThrow(),
            (height - KEY_HEIGHT + 6) / 2.0);
    for (int i = 0; i < sections.size(); i++) {
      paintSection(graphics, at, i);
    }
    paintPorts(graphics, at);
    paintElectronics(graphics, 4, height - KEY_HEIGHT, feed());
    paintElectronics(graphics, width - BOX - 4, height - KEY_HEIGHT, readout());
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

    BasicStroke stroke() {
      return new BasicStroke((float) Math.min(4, Math.min(0.3 * pitch, 0.05 * step + 0.6)));
    }

    double partSize() {
      return Math.min(10, Math.min(0.5 * pitch, 0.5 * step));
    }
  }

  private void paintSection(Graphics2D g, Layout at, int i) {
    Section section = sections.get(i);
    // The light is known between layers, so the arms within an MZI are grey.
    boolean within = i > 0 && sections.get(i - 1).layer() == section.layer();
    for (int channel = 0; channel < section.inputs(); channel++) {
      double y = at.y(section.inputs(), channel);
      double intensity = light.meanIntensity(section.layer(), channel);
      Color colour = within && inMzi(section, channel) ? Color.LIGHT_GRAY : shade(intensity);
      g.setStroke(at.stroke());
      g.setColor(colour);
      g.draw(new Line2D.Double(at.x(i), y, at.x(i + 0.5), y));
      switch (section.kind()) {
        case NARROW, WIDEN -> paintJunctions(g, at, i, channel, colour);
        case COUPLERS, MZIS -> paintCoupler(g, at, i, channel);
        default -> {
          g.setColor(shade(light.meanIntensity(section.layer() + 1, channel)));
          g.draw(new Line2D.Double(at.x(i + 0.5), y, at.x(i + 1), y));
        }
      }
      if (!section.kind().mixes()) {
        paintSymbol(g, section.kind(), at.x(i + 0.5), y, at.partSize());
      } else if (Math.min(at.step(), at.pitch()) >= DETAIL && section.shifted().contains(channel)) {
        paintSymbol(g, section.kind(), at.x(i + 0.25), y, 0.7 * at.partSize());
      }
    }
    if (section.kind() == Kind.MULTIPORT) {
      double top = at.y(section.inputs(), -0.3);
      double height = at.pitch() * (section.inputs() - 0.4);
      outline(g, new Rectangle2D.Double(at.x(i + 0.5), top, 0.45 * at.step(), height), PALE, 9);
    }
  }

  private void paintJunctions(Graphics2D g, Layout at, int i, int channel, Color colour) {
    Section section = sections.get(i);
    double y = at.y(section.inputs(), channel);
    double bend = at.x(i + 0.75);
    for (int side = 0; side < 2; side++) {
      Section.Arm arm = section.arms().get(2 * channel + side);
      double to =
          arm.isLost()
              ? y + at.pitch() * (side - 0.5) * 0.7
              : at.y(section.outputs(), arm.target());
      g.setColor(Style.faded(colour, arm.isLost() ? 0.35 : 1));
      g.draw(new CubicCurve2D.Double(at.x(i + 0.5), y, bend, y, bend, to, at.x(i + 1), to));
    }
  }

  // The waveguide bends towards its partner and back. One with no partner runs straight.
  private void paintCoupler(Graphics2D g, Layout at, int i, int channel) {
    Section section = sections.get(i);
    Section.Arm upper = section.arms().get(2 * channel + 1);
    double y = at.y(section.inputs(), channel);
    double reach = (at.pitch() - 1.4 * at.stroke().getLineWidth()) / 2;
    double near = upper.isLost() ? y : upper.target() > channel ? y + reach : y - reach;
    Path2D path = new Path2D.Double();
    path.moveTo(at.x(i + 0.45), y);
    path.curveTo(at.x(i + 0.62), y, at.x(i + 0.58), near, at.x(i + 0.75), near);
    path.curveTo(at.x(i + 0.92), near, at.x(i + 0.88), y, at.x(i + 1.05), y);
    g.draw(path);
  }

  private static boolean inMzi(Section section, int channel) {
    return section.shifted().contains(channel) || section.shifted().contains(channel - 1);
  }

  private void paintPorts(Graphics2D g, Layout at) {
    int ports = widths[light.outputDepth()];
    double end = at.x(sections.size() + 0.5);
    for (int port = 0; port < ports; port++) {
      double y = at.y(ports, port);
      g.setStroke(at.stroke());
      g.setColor(shade(light.meanIntensity(light.outputDepth(), port)));
      g.draw(new Line2D.Double(at.x(sections.size()), y, end, y));
      if (port < network.detectors()) {
        paintDetector(g, end, y, Math.min(10, 0.8 * at.pitch()));
      }
    }
    g.setColor(Color.BLACK);
    for (int i = 0; at.pitch() >= 11 && i < Math.max(ports, widths[0]); i++) {
      if (i < widths[0]) {
        g.drawString("i" + (i + 1), MARGIN - 26, (float) at.y(widths[0], i) + 4);
      }
      if (i < ports) {
        g.drawString("o" + (i + 1), (float) end + 8, (float) at.y(ports, i) + 4);
      }
    }
  }

  private String feed() {
    int weights = Part.WEIGHTS.size(network);
    String to =
        network.feed().setsPhases() ? network.fedHeaters() + " phases" : widths[0] + " fields";
    String nonlinear = network.electronicNonlinearity().isEmpty() ? "" : ", nonlinear";
    return Text.format("electronics: %d weights to %s%s", weights, to, nonlinear);
  }

  private String readout() {
    int weights = Math.max(1, Part.PORT_SCALES.size(network));
    return Text.format("electronics: %d weights to %d answers", weights, network.outputs());
  }

  private static void paintElectronics(Graphics2D g, int left, int height, String label) {
    outline(g, new Rectangle2D.Double(left, 6, BOX, height - 6), PALE, 9);
    Graphics2D turned = (Graphics2D) g.create();
    int length = g.getFontMetrics().stringWidth(label);
    double fit = Math.min(1, (height - 14.0) / length);
    turned.translate(left + BOX / 2 + 4, (height + 6 + fit * length) / 2);
    turned.rotate(-Math.PI / 2);
    turned.scale(fit, fit);
    turned.drawString(label, 0, 0);
    turned.dispose();
  }

  private static void paintSymbol(Graphics2D g, Kind kind, double x, double y, double size) {
    if (kind == Kind.GAIN) {
      Path2D triangle = new Path2D.Double();
      triangle.moveTo(x - size / 2, y - size / 2);
      triangle.lineTo(x + size / 2, y);
      triangle.lineTo(x - size / 2, y + size / 2);
      triangle.closePath();
      outline(g, triangle, Style.colour(4), size);
    } else {
      Shape box = new Rectangle2D.Double(x - 0.8 * size, y - size / 2, 1.6 * size, size);
      outline(g, box, kind.mixes() ? Color.WHITE : Color.DARK_GRAY, size);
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
    for (Kind kind : List.of(Kind.NARROW, Kind.NONLINEAR, Kind.GAIN)) {
      if (kind.mixes() || light.mesh().count(kind) > 0) {
        String law = network.chip().nonlinearity().name().replace('-', ' ');
        String name = kind.mixes() ? "phase shifter" : kind == Kind.GAIN ? "gain" : law;
        paintSymbol(g, kind, x, top, 9);
        g.drawString(name, x + 12, top + 4);
        x += 32 + g.getFontMetrics().stringWidth(name);
      }
    }
    paintDetector(g, x, top, 9);
    g.drawString(
        light.mesh().count(Kind.MZIS) > 0 ? "detector     grey: within an MZI" : "detector",
        x + 12,
        top + 4);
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
