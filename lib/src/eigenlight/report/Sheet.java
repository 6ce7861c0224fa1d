package eigenlight.report;

import static eigenlight.report.Lettering.LINE;

import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A figure laid out on its page: where each panel goes, in drawing units. */
final class Sheet {
  private static final int ROW_GAP = 6;

  private record Placed(Panel panel, int left, int width, List<String> title) {}

  private final List<List<Placed>> rows = new ArrayList<>();
  private final List<String> note;
  private final boolean lettered;
  private final double pointsPerUnit;
  private final double width;
  private final int cellWidth;
  private final int cellHeight;

  Sheet(Figure figure) {
    pointsPerUnit = figure.page().pointsPerUnit();
    lettered = figure.panels().size() > 1;
    int columns = Math.min(figure.columns(), figure.panels().stream().mapToInt(Panel::span).sum());
    if (figure.page().millimetres().isPresent()) {
      width = figure.page().millimetres().getAsDouble() * Page.POINTS_PER_MM / pointsPerUnit;
      columns = Math.max(1, Math.min(columns, (int) (width / Page.NARROWEST_PANEL)));
    } else {
      width = (double) columns * figure.panelWidth();
    }
    cellWidth = (int) (width / columns);
    // A panel keeps its shape, but is never squeezed below the usual height.
    cellHeight =
        Math.max(
            Math.min(figure.panelHeight(), Style.PANEL_HEIGHT),
            figure.panelHeight() * cellWidth / figure.panelWidth());
    note = Lettering.wrap(figure.page().note(), Style.TEXT, width - 8);

    Map<String, Color> colours = Colours.of(figure.panels());
    int column = columns;
    for (Panel panel : figure.panels()) {
      int span = Math.min(panel.span(), columns);
      if (column + span > columns) {
        rows.add(new ArrayList<>());
        column = 0;
      }
      int room = span * cellWidth - Figure.GUTTER;
      List<String> title = Lettering.wrap(panel.title(), Style.LABEL, room - Figure.INDENT);
      rows.get(rows.size() - 1)
          .add(new Placed(panel.coloured(colours), column * cellWidth, room, title));
      column += span;
    }
  }

  int cellWidth() {
    return cellWidth;
  }

  int cellHeight() {
    return cellHeight;
  }

  double pointsPerUnit() {
    return pointsPerUnit;
  }

  double width() {
    return width;
  }

  int height() {
    return noteHeight() + rows.stream().mapToInt(this::height).sum();
  }

  void paint(Graphics2D graphics) {
    graphics.setColor(Color.WHITE);
    graphics.fill(new Rectangle2D.Double(0, 0, width, height()));
    graphics.setColor(Color.BLACK);
    Lettering.draw(graphics, note, Style.TEXT, 4, 3, Lettering.LEFT);
    int top = noteHeight();
    int index = 0;
    for (List<Placed> row : rows) {
      for (Placed placed : row) {
        Graphics2D cell = (Graphics2D) graphics.create();
        cell.translate(placed.left(), top + ROW_GAP);
        if (lettered) {
          List<String> letter = List.of(String.valueOf(Figure.letter(index++)));
          Lettering.draw(cell, letter, Style.TITLE, 4, 0, Lettering.LEFT);
        }
        Lettering.draw(cell, placed.title(), Style.LABEL, Figure.INDENT, 0, Lettering.LEFT);
        cell.translate(0, titleHeight(row));
        cell.setFont(Style.TEXT);
        placed.panel().paint(cell, placed.width(), cellHeight);
        cell.dispose();
      }
      top += height(row);
    }
  }

  private int noteHeight() {
    return note.isEmpty() ? 0 : note.size() * LINE + 3;
  }

  private int height(List<Placed> row) {
    int footer =
        row.stream().mapToInt(p -> p.panel().footer(p.width(), cellHeight)).max().orElse(0);
    return ROW_GAP + titleHeight(row) + cellHeight + footer + 2;
  }

  private int titleHeight(List<Placed> row) {
    return LINE
        * row.stream()
            .mapToInt(placed -> placed.title().size())
            .reduce(lettered ? 1 : 0, Math::max);
  }
}
