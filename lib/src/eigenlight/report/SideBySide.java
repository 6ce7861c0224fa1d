package eigenlight.report;

import java.awt.Graphics2D;
import tech.tablesaw.api.Table;

/** Two plots of the same series and x values, under one letter. It takes two cells of a figure. */
public record SideBySide(String title, Plot left, Plot right) implements Panel {
  @Override
  public int span() {
    return 2;
  }

  @Override
  public void paint(Graphics2D graphics, int width, int height) {
    int half = (width - Figure.GUTTER) / 2;
    left.paint(graphics, half, height);
    graphics.translate(half + Figure.GUTTER, 0);
    right.paint(graphics, half, height);
  }

  @Override
  public Table table() {
    return left.table().addColumns(right.table().column(2)).setName(title);
  }
}
