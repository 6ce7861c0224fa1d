package eigenlight.report;

import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import javax.imageio.IIOImage;
import javax.imageio.ImageIO;
import javax.imageio.ImageTypeSpecifier;
import javax.imageio.ImageWriter;
import javax.imageio.metadata.IIOMetadata;
import javax.imageio.metadata.IIOMetadataNode;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/** A figure as pixels. */
final class Png {
  private static final double PRINT_DPI = 400;
  // A poster gets a lower resolution rather than gigabytes of memory.
  private static final double MAX_PIXELS = 30e6;

  private Png() {}

  static byte[] forPrint(Sheet sheet) {
    return bytes(sheet, PRINT_DPI / 72 * sheet.pointsPerUnit());
  }

  /** The file states its resolution, so a word processor gives it the figure's printed width. */
  static byte[] bytes(Sheet sheet, double scale) {
    BufferedImage image = image(sheet, scale);
    double metres = sheet.width() * sheet.pointsPerUnit() / Page.POINTS_PER_MM / 1000;
    IIOMetadataNode resolution = new IIOMetadataNode("pHYs");
    String pixelsPerMetre = Long.toString(Math.round(image.getWidth() / metres));
    resolution.setAttribute("pixelsPerUnitXAxis", pixelsPerMetre);
    resolution.setAttribute("pixelsPerUnitYAxis", pixelsPerMetre);
    resolution.setAttribute("unitSpecifier", "meter");
    IIOMetadataNode root = new IIOMetadataNode("javax_imageio_png_1.0");
    root.appendChild(resolution);

    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    ImageWriter writer = ImageIO.getImageWritersByFormatName("png").next();
    try (ImageOutputStream out = new MemoryCacheImageOutputStream(bytes)) {
      IIOMetadata metadata = writer.getDefaultImageMetadata(new ImageTypeSpecifier(image), null);
      metadata.mergeTree(root.getNodeName(), root);
      writer.setOutput(out);
      writer.write(new IIOImage(image, null, metadata));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      writer.dispose();
    }
    return bytes.toByteArray();
  }

  static BufferedImage image(Sheet sheet, double wanted) {
    int height = sheet.height();
    double scale = Math.min(wanted, Math.sqrt(MAX_PIXELS / sheet.width() / height));
    BufferedImage image =
        new BufferedImage(
            (int) (scale * sheet.width()), (int) (scale * height), BufferedImage.TYPE_3BYTE_BGR);
    Graphics2D graphics = image.createGraphics();
    graphics.scale(scale, scale);
    graphics.addRenderingHints(
        Map.of(
            RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON,
            RenderingHints.KEY_STROKE_CONTROL, RenderingHints.VALUE_STROKE_PURE,
            RenderingHints.KEY_FRACTIONALMETRICS, RenderingHints.VALUE_FRACTIONALMETRICS_ON));
    sheet.paint(graphics);
    graphics.dispose();
    return image;
  }
}
