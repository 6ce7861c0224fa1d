import eigenlight.report.Figure;
import eigenlight.report.Page;
import eigenlight.report.Panel;
import eigenlight.report.Plot;
import java.awt.Color;
import java.awt.Graphics2D;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tech.tablesaw.api.Table;

/**
 * Two plots of the same series and x values, under one letter. It takes two cells of a figure, and
 * in a page of one column the right plot goes under the left.
 */
record SideBySide(String title, Plot left, Plot right) implements Panel {
  @Override
  public int span() {
    return 2;
  }

  @Override
  public void paint(Graphics2D graphics, int width, int height) {
    int each = each(width);
    left.paint(graphics, each, height);
    if (each < width) {
      graphics.translate(each + Figure.GUTTER, 0);
    } else {
      graphics.translate(0, height + left.footer(each, height));
    }
    right.paint(graphics, each, height);
  }

  @Override
  public int footer(int width, int height) {
    int first = left.footer(each(width), height);
    int second = right.footer(each(width), height);
    return each(width) < width ? Math.max(first, second) : first + height + second;
  }

  @Override
  public List<String> cases() {
    return Stream.concat(left.cases().stream(), right.cases().stream()).distinct().toList();
  }

  @Override
  public List<Color> chosenColours() {
    return Stream.concat(left.chosenColours().stream(), right.chosenColours().stream()).toList();
  }

  @Override
  public SideBySide coloured(Map<String, Color> colours) {
    return new SideBySide(title, left.coloured(colours), right.coloured(colours));
  }

  @Override
  public Table table() {
    return left.table().addColumns(right.table().column(2)).setName(title);
  }

  // The width of each plot.
  private static int each(int width) {
    return width + Figure.GUTTER < 2 * Page.NARROWEST_PANEL ? width : (width - Figure.GUTTER) / 2;
  }
}
