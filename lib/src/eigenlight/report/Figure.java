package eigenlight.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import eigenlight.io.AtomicFile;
import eigenlight.io.InputException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.knowm.xchart.internal.chartpart.IChart;

/** Lettered panels in a grid. A panel's size is in the drawing units of {@link Style}. */
public record Figure(int columns, List<Panel> panels, int panelWidth, int panelHeight, Page page) {
  /** Room right of a panel, for its last tick's label. */
  public static final int GUTTER = 10;

  /** The distance of a panel's title and legend from its left edge. */
  static final int INDENT = 20;

  public Figure {
    InputException.require(
        columns > 0 && !panels.isEmpty() && panels.size() <= 26,
        "a figure needs a column, and from 1 to 26 panels");
    InputException.require(
        Math.min(panelWidth, panelHeight) >= 100 && Math.max(panelWidth, panelHeight) <= 5000,
        "a panel's width and height must be from 100 to 5000");
    panels = List.copyOf(panels);
  }

  public static Figure of(int columns, Panel... panels) {
    return of(columns, List.of(panels));
  }

  public static Figure of(int columns, List<? extends Panel> panels) {
    return new Figure(
        columns, List.copyOf(panels), Style.PANEL_WIDTH, Style.PANEL_HEIGHT, Page.PLAIN);
  }

  /** A chart of your own, at its own size: {@code Figure.of(chart).save("mine.pdf")}. */
  public static Figure of(IChart chart) {
    return of(1, new ChartPanel(chart)).panelSize(chart.getWidth() + GUTTER, chart.getHeight());
  }

  /** This figure with panels of another size, in units of which text is 11 high. */
  public Figure panelSize(int width, int height) {
    return new Figure(columns, panels, width, height, page);
  }

  /** This figure fitted to a journal's column, with fewer panels in a row if need be. */
  public Figure width(double millimetres) {
    return new Figure(columns, panels, panelWidth, panelHeight, page.width(millimetres));
  }

  /** This figure with the numbers on its axes at a printed size. The default is 7 points. */
  public Figure fontSize(double points) {
    return new Figure(columns, panels, panelWidth, panelHeight, page.fontSize(points));
  }

  /** This figure with a line of text above its panels. */
  public Figure note(String text) {
    return on(Page.PLAIN.note(text));
  }

  /** Writes a PDF, a PNG or an SVG, by the file's ending. */
  public Path save(Path file) {
    AtomicFile.write(file, contentOf(file.toString()));
    return file;
  }

  public Path save(String file) {
    return save(Path.of(file));
  }

  /** Shows it in the notebook or a window or, with no screen, saves a PNG. Says which it did. */
  public String show() {
    return Viewer.display.apply(this);
  }

  /** Sends every {@link #show} to a notebook, which returns what to tell the user. */
  public static void showWith(Function<Figure, String> notebook) {
    Viewer.display = notebook;
  }

  /** The bytes of a PNG with this many pixels for each drawing unit. */
  public byte[] png(double scale) {
    return Png.bytes(new Sheet(this), scale);
  }

  @Override
  public String toString() {
    return "figure of " + panels.size() + " panel(s): use show() or save(\"figure.pdf\")";
  }

  /** The bytes of a file of this name. */
  AtomicFile.Content contentOf(String file) {
    Sheet sheet = new Sheet(this);
    return switch (file.substring(Math.max(0, file.length() - 4)).toLowerCase(Locale.ROOT)) {
      case ".pdf" -> out -> Pdf.write(sheet, out);
      case ".png" -> out -> out.write(Png.forPrint(sheet));
      case ".svg" -> out -> out.write(Svg.text(sheet).getBytes(UTF_8));
      default -> throw new InputException(file + " must end in .pdf, .png or .svg");
    };
  }

  /** This figure with whatever the page sets. */
  Figure on(Page other) {
    return new Figure(columns, panels, panelWidth, panelHeight, other.over(page));
  }

  /** One panel, with the size and the colours that it has in this figure. */
  Figure panel(int index) {
    Sheet sheet = new Sheet(this);
    Panel panel = panels.get(index).coloured(Colours.of(panels));
    return new Figure(
        panel.span(),
        List.of(panel),
        sheet.cellWidth(),
        sheet.cellHeight(),
        new Page(Page.PLAIN.millimetres(), page.fontPoints(), page.note()));
  }

  static char letter(int panel) {
    return (char) ('A' + panel);
  }
}
