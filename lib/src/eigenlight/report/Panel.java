package eigenlight.report;

import java.awt.Color;
import java.awt.Graphics2D;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import tech.tablesaw.api.Table;

/** One part of a figure: a drawing, and the numbers behind it. */
public interface Panel {
  String title();

  /** Draws everything but the title, in a box at the origin and in the footer under that box. */
  void paint(Graphics2D graphics, int width, int height);

  Table table();

  /** The height that it needs under a box of this size, for a legend or notes. */
  default int footer(int width, int height) {
    return 0;
  }

  /** The cells of a figure's row that it takes. */
  default int span() {
    return 1;
  }

  /** The names of the series whose colours it leaves to the figure. */
  default List<String> cases() {
    return List.of();
  }

  /** The colours that were given to its other series, which the figure then avoids. */
  default List<Color> chosenColours() {
    return List.of();
  }

  /** A copy whose {@link #cases} have these colours. */
  default Panel coloured(Map<String, Color> colours) {
    return this;
  }

  /** This panel alone. */
  default Figure figure() {
    return Figure.of(span(), this).panelSize(378, 280);
  }

  /** See {@link Figure#show}. */
  default String show() {
    return figure().show();
  }

  /** See {@link Figure#save(Path)}. */
  default Path save(Path file) {
    return figure().save(file);
  }

  default Path save(String file) {
    return figure().save(file);
  }
}
