package eigenlight.report;

import com.google.common.primitives.Ints;
import eigenlight.io.Names;
import eigenlight.io.Text;
import eigenlight.optics.ChipDesign;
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
import java.util.stream.IntStream;
import tech.tablesaw.api.Table;

/**
 * A network's electronics and mesh, with each heater's name and each waveguide shaded by its mean
 * intensity. Channel 0 lies at the bottom, so that a lower arm is drawn lower.
 */
final class MeshDrawing implements Panel {
  private static final int DECADES = 4;
  // Room on each side for the electronics and the ports' names.
  private static final int MARGIN = 68;
  private static final int BOX = 22;
  private static final Color PALE = new Color(0xEEEEEE);
  private static final int KEY_HEIGHT = 62;
  // Below this many points for a section or a channel, shifters and names would hide the light.
  private static final int DETAIL = 7;
  private static final float NAME_POINTS = 8;

  private final String title;
  private final Light light;
  private final Network network;
  private final ChipDesign chip;
  private final List<Section> sections;
  private final int[] widths;
  private final double brightest;

  MeshDrawing(String title, Light light, Network network) {
    this.title = title;
    this.light = light;
    this.network = network;
    chip = network.chip();
    sections = chip.sections().stream().filter(s -> s.layer() < light.outputDepth()).toList();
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
        rows.add(depth, after, channel, light.meanIntensity(depth, channel));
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
    // Last, so that no waveguide covers them.
    for (int i = 0; Math.min(at.step(), at.pitch()) >= DETAIL && i < sections.size(); i++) {
      paintShifters(graphics, at, i);
    }
    paintPorts(graphics, at);
    paintElectronics(graphics, 4, height - KEY_HEIGHT, feed());
    paintElectronics(graphics, width - BOX - 4, height - KEY_HEIGHT, readout());
    paintKey(graphics, width, height - KEY_HEIGHT + 14);
  }

  /** Large enough to read the heaters' names, unless the mesh is very large. */
  @Override
  public Figure figure() {
    int letters = IntStream.range(0, chip.heaters()).map(h -> label(h).length()).max().orElse(0);
    // The waveguides of a netlist need room to cross.
    double step = Math.max(chip.mesh().isNetlist() ? 90 : 30, NAME_POINTS * letters);
    int pitch = chip.hasModulators() ? 34 : 26;
    int width = 2 * MARGIN + (int) (step * (sections.size() + 0.5)) + Figure.GUTTER;
    int height = KEY_HEIGHT + pitch * Ints.max(widths);
    return Figure.of(1, this)
        .panelSize(
            Ints.constrainToRange(width, 400, 1600), Ints.constrainToRange(height, 300, 800));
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
      return middle - pitch * (channel - (width - 1) / 2.0);
    }

    /** Where a channel enters a section. A modulator's two arms share one channel's room. */
    double entering(Section section, int channel) {
      return section.layer() < 0
          ? y(section.outputs(), channel / 2.0 - 0.25)
          : y(section.inputs(), channel);
    }

    BasicStroke stroke() {
      return new BasicStroke((float) Math.min(2.5, Math.min(0.3 * pitch, 0.05 * step + 0.6)));
    }

    double partSize() {
      return Math.min(10, Math.min(0.5 * pitch, 0.5 * step));
    }
  }

  private void paintSection(Graphics2D g, Layout at, int i) {
    Section section = sections.get(i);
    for (int channel = 0; channel < section.inputs(); channel++) {
      double y = at.entering(section, channel);
      g.setStroke(at.stroke());
      g.setColor(section.layer() < 0 ? Color.LIGHT_GRAY : colourBefore(i, channel));
      double start = section.layer() < 0 ? at.y(section.outputs(), channel >> 1) : y;
      bend(g, at.x(i) - (section.layer() < 0 ? 8 : 0), start, at.x(i + 0.1), y);
      bend(g, at.x(i + 0.1), y, at.x(i + 0.45), y);
      if (!section.kind().mixes()) {
        g.setColor(colourBefore(i + 1, channel));
        bend(g, at.x(i + 0.45), y, at.x(i + 1), y);
      } else if (!entersCoupler(section, channel)) {
        paintArms(g, at, i, channel);
      }
    }
    for (Section.Coupler coupler : section.couplers()) {
      paintCoupler(g, at, i, coupler);
    }
    for (int channel : section.elements()) {
      paintSymbol(g, section.kind(), at.x(i + 0.45), at.entering(section, channel), at.partSize());
    }
  }

  private void paintArms(Graphics2D g, Layout at, int i, int channel) {
    Section section = sections.get(i);
    double y = at.entering(section, channel);
    Color colour = g.getColor();
    // A shape's narrowing layers split every channel, so there a lost arm is a waveguide that ends.
    boolean splits =
        section.kind() == Kind.NARROW && section.layer() >= 0 && !chip.mesh().isNetlist();
    for (int side = 0; side < section.armsPerChannel(); side++) {
      Section.Arm arm = section.armsOf(channel).get(side);
      if (!arm.isLost() || splits) {
        double away = y - 0.7 * at.pitch() * (side - 0.5);
        g.setColor(Style.faded(colour, arm.isLost() ? 0.35 : 1));
        bend(
            g,
            at.x(i + 0.45),
            y,
            at.x(i + 1),
            arm.isLost() ? away : at.y(section.outputs(), arm.target()));
      }
    }
  }

  // The waveguides bend towards each other and part again. A multiport is a box across them.
  private void paintCoupler(Graphics2D g, Layout at, int i, Section.Coupler coupler) {
    Section section = sections.get(i);
    boolean multiport = section.kind() == Kind.MULTIPORT;
    int ports = coupler.inputs().size();
    double gap = multiport ? 0.5 * at.pitch() : 1.4 * at.stroke().getLineWidth();
    double middle =
        coupler.inputs().stream()
            .filter(channel -> channel != Section.OPEN)
            .mapToDouble(channel -> at.entering(section, channel))
            .average()
            .orElseThrow();
    double left = at.x(i + 0.68);
    double right = at.x(i + 0.78);
    Shape box = new Rectangle2D.Double(left, middle - ports * gap / 2, right - left, ports * gap);
    g.setStroke(at.stroke());
    for (int port = 0; port < ports; port++) {
      double y = middle - gap * (port - (ports - 1) / 2.0);
      int input = coupler.inputs().get(port);
      int output = coupler.outputs().get(port);
      if (input != Section.OPEN) {
        g.setColor(colourBefore(i, input));
        bend(g, at.x(i + 0.45), at.entering(section, input), left, y);
        bend(g, left, y, right, y);
      }
      if (output != Section.OPEN) {
        g.setColor(colourBefore(i + 1, output));
        bend(g, right, y, at.x(i + 1), at.y(section.outputs(), output));
      }
    }
    // In a netlist, waveguides may also meet where they only cross.
    if (multiport || chip.mesh().isNetlist()) {
      outline(g, box, PALE, at.partSize());
    }
  }

  private void paintShifters(Graphics2D g, Layout at, int i) {
    Section section = sections.get(i);
    double x = at.x(i + 0.27);
    double size = 0.7 * at.partSize();
    for (int shifter = 0; shifter < section.shifted().size(); shifter++) {
      int channel = section.shifted().get(shifter);
      double y = at.entering(section, channel);
      paintSymbol(g, section.kind(), x, y, size);
      String name = label(section.heaters().get(shifter));
      Graphics2D text = (Graphics2D) g.create();
      text.setFont(g.getFont().deriveFont(NAME_POINTS));
      double length = text.getFontMetrics().getStringBounds(name, text).getWidth();
      double room = (section.layer() < 0 ? 0.25 : 0.45) * at.pitch();
      double fit = Math.min(1, Math.min(0.55 * at.step() / length, room / NAME_POINTS));
      text.translate(x - fit * length / 2, y - size / 2 - 2.5 * fit);
      text.scale(fit, fit);
      text.drawString(name, 0, 0);
      text.dispose();
    }
  }

  /** A heater's name, or only its number if a shape has given it none. */
  private String label(int heater) {
    String name = chip.heaterName(heater);
    boolean unnamed = !chip.mesh().isNetlist() && name.equals("shifter" + heater);
    return unnamed ? Integer.toString(heater) : name;
  }

  /** The light is known between layers, so the arms within an MZI are grey. */
  private Color colourBefore(int section, int channel) {
    int depth = section == 0 ? 0 : sections.get(section - 1).layer() + 1;
    boolean withinLayer = section < sections.size() && sections.get(section).layer() < depth;
    return withinLayer && entersCoupler(sections.get(section), channel)
        ? Color.LIGHT_GRAY
        : shade(light.meanIntensity(depth, channel));
  }

  private static boolean entersCoupler(Section section, int channel) {
    return section.couplers().stream().anyMatch(coupler -> coupler.inputs().contains(channel));
  }

  private static void bend(Graphics2D g, double left, double from, double right, double to) {
    double middle = (left + right) / 2;
    g.draw(
        from == to
            ? new Line2D.Double(left, from, right, to)
            : new CubicCurve2D.Double(left, from, middle, from, middle, to, right, to));
  }

  private void paintPorts(Graphics2D g, Layout at) {
    boolean named = at.pitch() >= 11;
    double end = at.x(sections.size() + 0.5);
    List<Integer> read = chip.watched().subList(0, network.detectors());
    for (int output = 0; output < chip.outputs(); output++) {
      double y = at.y(chip.outputs(), output);
      g.setStroke(at.stroke());
      g.setColor(colourBefore(sections.size(), output));
      bend(g, at.x(sections.size()), y, end, y);
      if (read.contains(output)) {
        paintDetector(g, end, y, Math.min(10, 0.8 * at.pitch()));
      }
      g.setColor(Color.BLACK);
      int port = chip.watched().indexOf(output);
      if (named) {
        g.drawString("out" + output, (float) end + 8, (float) y + 4);
      }
      if (at.pitch() >= 24 && port >= 0 && port != output) {
        g.drawString("port " + port, (float) end + 8, (float) y + 15);
      }
    }
    for (int input = 0; named && input < chip.inputs(); input++) {
      g.drawString("in" + input, MARGIN - 30, (float) at.y(chip.inputs(), input) + 4);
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
        String name = kind.mixes() ? "heater" : kind == Kind.GAIN ? "gain" : law;
        paintSymbol(g, kind, x, top, 9);
        g.drawString(name, x + 12, top + 4);
        x += 32 + g.getFontMetrics().stringWidth(name);
      }
    }
    paintDetector(g, x, top, 9);
    g.drawString(
        chip.hasModulators() || chip.mesh().count(Kind.MZIS) > 0
            ? "detector     grey: in an MZI"
            : "detector",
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
