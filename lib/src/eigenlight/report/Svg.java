package eigenlight.report;

import eigenlight.io.Text;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.apache.batik.svggen.SVGGeneratorContext;
import org.apache.batik.svggen.SVGGraphics2D;
import org.w3c.dom.Element;

/** A figure as SVG of its printed size, with text that a drawing program can edit. */
final class Svg {
  private Svg() {}

  static String text(Sheet sheet) {
    SVGGraphics2D graphics = new SVGGraphics2D(context(), false);
    sheet.paint(graphics);
    Element root = graphics.getRoot();
    double unit = sheet.pointsPerUnit() / Page.POINTS_PER_MM;
    root.setAttribute("viewBox", Text.format("0 0 %.2f %d", sheet.width(), sheet.height()));
    root.setAttribute("width", Text.format("%.2fmm", unit * sheet.width()));
    root.setAttribute("height", Text.format("%.2fmm", unit * sheet.height()));
    StringWriter svg = new StringWriter();
    try {
      graphics.stream(root, svg, false, false);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    // Arial and Helvetica have our font's widths, so the text fits on a machine that lacks it.
    return svg.toString()
        .replace("Liberation Sans'", "Liberation Sans',Arial,Helvetica,sans-serif");
  }

  private static SVGGeneratorContext context() {
    try {
      SVGGeneratorContext context =
          SVGGeneratorContext.createDefault(
              DocumentBuilderFactory.newDefaultInstance().newDocumentBuilder().newDocument());
      context.setPrecision(2);
      return context;
    } catch (ParserConfigurationException e) {
      throw new IllegalStateException(e);
    }
  }
}
