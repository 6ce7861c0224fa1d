package eigenlight.report;

import eigenlight.io.Text;
import java.awt.Color;
import java.awt.Graphics2D;
import java.util.List;
import tech.tablesaw.api.Table;

/**
 * A panel of accuracy over two settings, with each cell's percentage written in it.
 *
 * @param accuracies row by row, from the first y
 */
public record HeatMap(
    String title,
    String xLabel,
    List<Double> x,
    String yLabel,
    List<Double> y,
    List<Double> accuracies)
    implements Panel {
  private static final int LEFT = 72;
  private static final int TOP = 8;
  private static final int BOTTOM = 44;

  @Override
  public Table table() {
    Rows rows = new Rows(xLabel, yLabel, "accuracy");
    for (int i = 0; i < accuracies.size(); i++) {
      rows.add(x.get(i % x.size()), y.get(i / x.size()), accuracies.get(i));
    }
    return rows.table(title);
  }

  @Override
  public void paint(Graphics2D graphics, int width, int height) {
    int across = (width - LEFT) / x.size();
    int down = (height - TOP - BOTTOM) / y.size();
    int floor = TOP + down * y.size();
    for (int i = 0; i < accuracies.size(); i++) {
      int left = LEFT + across * (i % x.size());
      int top = floor - down * (i / x.size() + 1);
      // Two hues that are never dark, so that black figures stay legible.
      double accuracy = accuracies.get(i);
      graphics.setColor(
          Style.faded(Style.colour(accuracy < 0.5 ? 0 : 5), Math.abs(2 * accuracy - 1)));
      graphics.fillRect(left, top, across - 1, down - 1);
      centre(graphics, Text.format("%.1f", 100 * accuracy), left + across / 2, top + down / 2);
    }
    for (int i = 0; i < x.size(); i++) {
      centre(graphics, Text.rounded(x.get(i), 3), LEFT + across * i + across / 2, floor + 10);
    }
    for (int i = 0; i < y.size(); i++) {
      centre(graphics, Text.rounded(y.get(i), 3), LEFT - 26, floor - down * i - down / 2);
    }
    graphics.setFont(Style.LABEL);
    centre(graphics, xLabel, (LEFT + width) / 2, floor + 30);
    graphics.rotate(-Math.PI / 2);
    centre(graphics, yLabel, -(TOP + floor) / 2, 12);
  }

  private static void centre(Graphics2D graphics, String text, int x, int y) {
    graphics.setColor(Color.BLACK);
    graphics.drawString(text, x - graphics.getFontMetrics().stringWidth(text) / 2, y + 4);
  }
}
