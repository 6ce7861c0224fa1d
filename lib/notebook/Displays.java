package eigenlight.notebook;

import eigenlight.report.Figure;
import eigenlight.report.Panel;
import eigenlight.report.Summary;
import eigenlight.report.Tables;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Base64;
import javax.imageio.ImageIO;
import org.dflib.jjava.jupyter.kernel.display.DisplayData;
import org.knowm.xchart.BitmapEncoder;
import org.knowm.xchart.internal.chartpart.IChart;
import tech.tablesaw.api.Table;
import tech.tablesaw.columns.Column;

/** How a notebook shows each kind of value. */
final class Displays {
  private static final int MAX_ROWS = 20;
  private static final double PIXELS_PER_UNIT = 1.4;

  private Displays() {}

  static DisplayData of(Object value) {
    if (value instanceof Panel panel) {
      return of(panel.figure());
    } else if (value instanceof Figure figure) {
      return png(figure.panels().get(0).title(), figure.png(PIXELS_PER_UNIT));
    } else if (value instanceof IChart chart) {
      return of(BitmapEncoder.getBufferedImage(chart));
    } else if (value instanceof BufferedImage image) {
      return png("image", bytes(image));
    } else if (value instanceof Summary summary) {
      return of(summary.table());
    } else if (value instanceof Column<?> column) {
      return of(Table.create(column));
    } else if (value instanceof Table table) {
      DisplayData data = new DisplayData(table.print(MAX_ROWS));
      data.putHTML(Tables.html(table, MAX_ROWS));
      return data;
    }
    // Within an array, deepToString spells out an array of any type and prints all else as usual.
    String text = Arrays.deepToString(new Object[] {value});
    return new DisplayData(text.substring(1, text.length() - 1));
  }

  private static DisplayData png(String name, byte[] bytes) {
    DisplayData data = new DisplayData(name);
    data.putData("image/png", Base64.getEncoder().encodeToString(bytes));
    return data;
  }

  private static byte[] bytes(BufferedImage image) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      ImageIO.write(image, "png", bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }
}
