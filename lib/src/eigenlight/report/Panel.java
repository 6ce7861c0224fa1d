package eigenlight.report;

import java.awt.Graphics2D;
import java.nio.file.Path;
import tech.tablesaw.api.Table;

/** One part of a figure: a drawing, and the numbers behind it. */
public interface Panel {
  String title();

  /** Draws everything but the title, in a box at the origin. */
  void paint(Graphics2D graphics, int width, int height);

  Table table();

  /** The cells of a figure's row that it takes. */
  default int span() {
    return 1;
  }

  /** This panel alone. */
  default Figure figure() {
    return Figure.of(span(), this);
  }

  /** See {@link Figure#show}. */
  default String show() {
    return figure().show();
  }

  /** See {@link Figure#save(Path)}. */
  default Path save(String file) {
    return figure().save(file);
  }
}
