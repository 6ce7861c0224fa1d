package eigenlight.report;

import static eigenlight.report.Lettering.LINE;

import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.geom.Rectangle2D;
import java.util.List;
import java.util.function.Consumer;

/** The key to a panel's series, in as many columns as its width allows, and notes under it. */
final class Legend {
  /** The length of the sample beside each name. */
  static final int SAMPLE = 18;

  private static final int INDENT = SAMPLE + 4;
  private static final int COLUMN_GAP = 8;

  /** A name, and what draws its sample from the origin to the right. */
  record Entry(String name, Consumer<Graphics2D> sample) {
    static Entry swatch(String name, Color colour) {
      return new Entry(
          name,
          graphics -> {
            graphics.setColor(colour);
            graphics.fill(new Rectangle2D.Double(SAMPLE - 10, -4, 10, 8));
          });
    }
  }

  private final List<Entry> entries;
  private final List<List<String>> names;
  private final List<String> notes;
  private final int columns;
  private final double columnWidth;

  /** A legend of at most this width and number of columns. */
  Legend(List<Entry> entries, List<String> notes, double width, int maxColumns) {
    this.entries = List.copyOf(entries);
    this.notes = Lettering.wrap(String.join("\n", notes), Style.SMALL, width);
    names =
        entries.stream().map(e -> Lettering.wrap(e.name(), Style.SMALL, width - INDENT)).toList();
    columnWidth =
        INDENT + Lettering.width(names.stream().flatMap(List::stream).toList(), Style.SMALL);
    int fitting = (int) ((width + COLUMN_GAP) / (columnWidth + COLUMN_GAP));
    columns = Math.max(1, Math.min(maxColumns, fitting));
  }

  /** The legend that stands under a panel of this width. */
  static Legend below(List<Entry> entries, List<String> notes, int width) {
    return new Legend(entries, notes, width - Figure.INDENT, entries.size());
  }

  /** The width of one column. */
  double width() {
    return columnWidth;
  }

  int height() {
    return top(entries.size() + columns - 1) + LINE * notes.size();
  }

  void paint(Graphics2D graphics, double left, double top) {
    for (int i = 0; i < entries.size(); i++) {
      Graphics2D entry = (Graphics2D) graphics.create();
      entry.translate(left + i % columns * (columnWidth + COLUMN_GAP), top + top(i) + LINE / 2.0);
      entries.get(i).sample().accept(entry);
      entry.setColor(Color.BLACK);
      Lettering.draw(entry, names.get(i), Style.SMALL, INDENT, -LINE / 2.0, Lettering.LEFT);
      entry.dispose();
    }
    graphics.setColor(Color.DARK_GRAY);
    double notesTop = top + height() - LINE * notes.size();
    Lettering.draw(graphics, notes, Style.SMALL, left, notesTop, Lettering.LEFT);
  }

  // The height of the rows above the one that holds this entry.
  private int top(int entry) {
    int lines = 0;
    for (int first = 0; first + columns <= entry; first += columns) {
      List<List<String>> row = names.subList(first, Math.min(names.size(), first + columns));
      lines += row.stream().mapToInt(List::size).max().orElse(0);
    }
    return LINE * lines;
  }
}
