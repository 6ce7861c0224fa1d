package eigenlight.report;

import de.erichseifert.vectorgraphics2d.VectorGraphics2D;
import de.erichseifert.vectorgraphics2d.svg.SVGProcessor;
import de.erichseifert.vectorgraphics2d.util.PageSize;
import eigenlight.io.AtomicFile;
import eigenlight.io.InputException;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import javax.imageio.ImageIO;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/** Lettered panels in a grid, each of a size in points. */
public record Figure(int columns, List<Panel> panels, int panelWidth, int panelHeight) {
  // Pixels for each point: three panels across a 180 mm page then have over 400 dpi.
  private static final double PRINT_SCALE = 2.5;
  private static final int TITLE_HEIGHT = 22;

  /** Room right of a panel, for its last tick's label. */
  static final int GUTTER = 10;

  public Figure {
    InputException.require(columns > 0 && !panels.isEmpty(), "a figure needs a column and a panel");
    panels = List.copyOf(panels);
  }

  public static Figure of(int columns, Panel... panels) {
    return of(columns, List.of(panels));
  }

  public static Figure of(int columns, List<? extends Panel> panels) {
    return new Figure(columns, List.copyOf(panels), Style.PANEL_WIDTH, Style.PANEL_HEIGHT);
  }

  public Figure panelSize(int width, int height) {
    return new Figure(columns, panels, width, height);
  }

  /** Writes a PNG or an SVG, by the file's ending. */
  public Path save(Path file) {
    String name = file.toString().toLowerCase(Locale.ROOT);
    InputException.require(
        name.endsWith(".png") || name.endsWith(".svg"), file + " must end in .png or .svg");
    AtomicFile.write(
        file, name.endsWith(".png") ? out -> out.write(png(PRINT_SCALE)) : this::writeSvg);
    return file;
  }

  public Path save(String file) {
    return save(Path.of(file));
  }

  /** Opens a window or, with no screen, saves a PNG under {@code out/}. Says which it did. */
  public String show() {
    return Viewer.show(this);
  }

  /** The bytes of a PNG with this many pixels for each point. */
  public byte[] png(double scale) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ImageOutputStream out = new MemoryCacheImageOutputStream(bytes)) {
      ImageIO.write(image(scale), "png", out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  @Override
  public String toString() {
    return "figure of " + panels.size() + " panel(s): use show() or save(\"figure.png\")";
  }

  static char letter(int panel) {
    return (char) ('A' + panel);
  }

  BufferedImage image(double scale) {
    BufferedImage image =
        new BufferedImage(
            (int) (scale * width()), (int) (scale * height()), BufferedImage.TYPE_3BYTE_BGR);
    Graphics2D graphics = image.createGraphics();
    graphics.scale(scale, scale);
    graphics.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
    graphics.setRenderingHint(RenderingHints.KEY_STROKE_CONTROL, RenderingHints.VALUE_STROKE_PURE);
    paint(graphics);
    graphics.dispose();
    return image;
  }

  private void writeSvg(OutputStream out) throws IOException {
    VectorGraphics2D graphics = new VectorGraphics2D();
    paint(graphics);
    PageSize page = new PageSize(0, 0, width(), height());
    new SVGProcessor().getDocument(graphics.getCommands(), page).writeTo(out);
  }

  private void paint(Graphics2D graphics) {
    graphics.setColor(Color.WHITE);
    graphics.fillRect(0, 0, width(), height());
    for (int i = 0, at = 0; i < panels.size(); at += panels.get(i++).span()) {
      Graphics2D cell = (Graphics2D) graphics.create();
      cell.translate(
          at % columns * panelWidth, at / columns * (panelHeight + TITLE_HEIGHT) + TITLE_HEIGHT);
      cell.setColor(Color.BLACK);
      cell.setFont(Style.TITLE);
      cell.drawString((panels.size() > 1 ? letter(i) + "   " : "") + panels.get(i).title(), 8, -4);
      cell.setFont(Style.TEXT);
      panels.get(i).paint(cell, panels.get(i).span() * panelWidth - GUTTER, panelHeight);
      cell.dispose();
    }
  }

  private int cells() {
    return panels.stream().mapToInt(Panel::span).sum();
  }

  private int width() {
    return Math.min(columns, cells()) * panelWidth;
  }

  private int height() {
    return (cells() + columns - 1) / columns * (panelHeight + TITLE_HEIGHT);
  }
}
