package eigenlight.report;

import eigenlight.io.InputException;
import eigenlight.io.Text;
import java.awt.Color;
import java.awt.Graphics2D;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.knowm.xchart.HeatMapChart;
import tech.tablesaw.api.Table;

/**
 * A panel of accuracy over two settings, with each cell's percentage written in it if it fits.
 *
 * @param accuracies fractions, row by row from the first y; NaN leaves a cell blank
 */
public record HeatMap(
    String title,
    String xLabel,
    List<Double> x,
    String yLabel,
    List<Double> y,
    List<Double> accuracies)
    implements Panel {
  private static final double[] KEY = {0, 0.25, 0.5, 0.75, 1};

  public HeatMap {
    x = List.copyOf(x);
    y = List.copyOf(y);
    accuracies = List.copyOf(accuracies);
    InputException.require(
        !accuracies.isEmpty()
            && accuracies.size() == x.size() * y.size()
            && accuracies.stream().noneMatch(accuracy -> accuracy < 0 || accuracy > 1),
        "a heat map needs an accuracy from 0 to 1 for each pair of an x and a y");
  }

  @Override
  public Table table() {
    Rows rows = new Rows(xLabel, yLabel, "accuracy");
    for (int i = 0; i < accuracies.size(); i++) {
      rows.add(x.get(i % x.size()), y.get(i / x.size()), accuracies.get(i));
    }
    return rows.table(title);
  }

  @Override
  public int footer(int width, int height) {
    return key(width).height();
  }

  @Override
  public void paint(Graphics2D graphics, int width, int height) {
    Frame frame = new Frame(axis(xLabel, x), axis(yLabel, y), width, height);
    int[] known =
        IntStream.range(0, accuracies.size()).filter(i -> !accuracies.get(i).isNaN()).toArray();
    if (known.length > 0) {
      frame.paintData(graphics, chart(known));
    }
    double room = (double) frame.area().width / x.size() - 2;
    String pattern = room > Lettering.width("100.0", Style.SMALL) ? "%.1f" : "%.0f";
    if (room > Lettering.width("100", Style.SMALL) && frame.area().height / y.size() > 10) {
      for (int i : known) {
        int row = i / x.size();
        graphics.setColor(accuracies.get(i) < 0.55 ? Color.WHITE : Color.BLACK);
        Lettering.draw(
            graphics,
            List.of(Text.format(pattern, 100 * accuracies.get(i))),
            Style.SMALL,
            frame.across(i % x.size()),
            frame.down(row) - Lettering.LINE / 2.0,
            Lettering.CENTRE);
      }
    }
    frame.paintAxes(graphics);
    key(width).paint(graphics, Figure.INDENT, height);
  }

  private HeatMapChart chart(int[] known) {
    List<Number[]> cells = new ArrayList<>();
    for (int i : known) {
      cells.add(new Number[] {i % x.size(), i / x.size(), accuracies.get(i)});
    }
    HeatMapChart chart = new HeatMapChart(1, 1);
    Style.dataOnly(chart.getStyler());
    chart.getStyler().setMin(0).setMax(1).setShowValue(false).setDrawBorder(true);
    chart
        .getStyler()
        .setRangeColors(DoubleStream.of(KEY).mapToObj(Style::shade).toArray(Color[]::new));
    chart.addSeries("accuracy", axis(xLabel, x).categories(), axis(yLabel, y).categories(), cells);
    return chart;
  }

  private static Axis axis(String label, List<Double> values) {
    return Axis.categories(label, values.stream().map(value -> Axis.text(value, 3)).toList());
  }

  private static Legend key(int width) {
    List<Legend.Entry> entries =
        DoubleStream.of(KEY)
            .mapToObj(at -> Legend.Entry.swatch(Text.format("%.0f", 100 * at), Style.shade(at)))
            .toList();
    return Legend.below(entries, List.of("Accuracy in percent."), width);
  }
}
