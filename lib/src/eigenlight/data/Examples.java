package eigenlight.data;

import static eigenlight.io.InputException.require;

import eigenlight.io.InputException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import tech.tablesaw.api.NumericColumn;
import tech.tablesaw.api.Table;
import tech.tablesaw.columns.Column;

/** Rows of inputs with their targets, which is all that training knows. Immutable. */
public final class Examples {
  private static final int MAX_LABELS = 256;

  private final int features;
  private final int outputs;
  private final double[] inputs;
  private final double[] targets;
  private final List<String> labels;

  /** Keeps the flat arrays, row after row, so nobody may change them. */
  Examples(int features, int outputs, double[] inputs, double[] targets) {
    this(features, outputs, inputs, targets, List.of());
  }

  private Examples(
      int features, int outputs, double[] inputs, double[] targets, List<String> labels) {
    this.labels = labels;
    this.features = features;
    this.outputs = outputs;
    this.inputs = inputs;
    this.targets = targets;
  }

  /** A row of x and a row of y for each example. */
  public static Examples of(double[][] x, double[][] y) {
    require(
        x.length > 0 && x.length == y.length,
        "x has " + x.length + " rows and y has " + y.length + "; each example needs one of both");
    return new Examples(x[0].length, y[0].length, flat("x", x), flat("y", y));
  }

  /** With one target for each row. */
  public static Examples of(double[][] x, double[] y) {
    double[][] column = new double[y.length][];
    for (int row = 0; row < y.length; row++) {
      column[row] = new double[] {y[row]};
    }
    return of(x, column);
  }

  /**
   * The named columns are the targets, and all the others the inputs, in the table's order. A
   * single target of text becomes a target of 0 or 1 for each of its {@link #labels}.
   */
  public static Examples of(Table table, String... targets) {
    List<String> features = new ArrayList<>(table.columnNames());
    for (String target : targets) {
      require(features.remove(target), "'" + target + "' is not among " + table.columnNames());
    }
    if (targets.length == 1 && !(table.column(targets[0]) instanceof NumericColumn<?>)) {
      return labelled(rows(table, features), table.column(targets[0]));
    }
    return of(rows(table, features), rows(table, List.of(targets)));
  }

  private static Examples labelled(double[][] x, Column<?> column) {
    require(column.countMissing() == 0, "'" + column.name() + "' lacks a label in some row");
    List<String> each = IntStream.range(0, x.length).mapToObj(column::getString).toList();
    List<String> labels = each.stream().distinct().sorted().toList();
    require(
        labels.size() >= 2 && labels.size() <= MAX_LABELS,
        "'"
            + column.name()
            + "' must hold numbers or 2 to "
            + MAX_LABELS
            + " labels, not "
            + labels.size());
    double[] y = new double[x.length * labels.size()];
    for (int row = 0; row < x.length; row++) {
      y[row * labels.size() + labels.indexOf(each.get(row))] = 1;
    }
    return new Examples(x[0].length, labels.size(), flat("x", x), y, labels);
  }

  /**
   * The label that each target stands for, in alphabetical order; none if the targets are numbers.
   */
  public List<String> labels() {
    return labels;
  }

  public int size() {
    return targets.length / outputs;
  }

  /** The inputs in a row. */
  public int features() {
    return features;
  }

  /** The targets in a row. */
  public int outputs() {
    return outputs;
  }

  public double input(int row, int feature) {
    return inputs[
        Objects.checkIndex(row, size()) * features + Objects.checkIndex(feature, features)];
  }

  public double target(int row, int output) {
    return targets[Objects.checkIndex(row, size()) * outputs + Objects.checkIndex(output, outputs)];
  }

  /** One row's inputs. */
  public double[] row(int index) {
    int from = Objects.checkIndex(index, size()) * features;
    return Arrays.copyOfRange(inputs, from, from + features);
  }

  /** The first {@code count} rows, or all if there are fewer. */
  public Examples first(int count) {
    return select(IntStream.range(0, Math.min(count, size())).boxed().toList());
  }

  /** The root mean square deviation from the targets of predictions, given row after row. */
  public double rmse(double[] predicted) {
    require(
        predicted.length == targets.length, predicted.length + " predictions do not fit " + this);
    // Scaled by the largest deviation, so that squares of 1e±200 stay in range.
    double largest = Double.MIN_NORMAL;
    for (int i = 0; i < targets.length; i++) {
      largest = Math.max(largest, Math.abs(predicted[i] - targets[i]));
    }
    double sum = 0;
    for (int i = 0; i < targets.length; i++) {
      sum += Math.pow((predicted[i] - targets[i]) / largest, 2);
    }
    return largest * Math.sqrt(sum / targets.length);
  }

  /** All inputs, row after row. */
  public double[] inputs() {
    return inputs.clone();
  }

  /** All targets, row after row. */
  public double[] targets() {
    return targets.clone();
  }

  /**
   * Two disjoint parts, drawn at random but always alike. The second has this share of the rows.
   */
  public List<Examples> split(double share) {
    int second = (int) Math.round(share * size());
    require(second >= 1 && second < size(), size() + " rows are too few to hold some out");
    List<Integer> rows = new ArrayList<>(IntStream.range(0, size()).boxed().toList());
    Collections.shuffle(rows, new Random(Datasets.SEED));
    return List.of(select(rows.subList(second, size())), select(rows.subList(0, second)));
  }

  @Override
  public String toString() {
    return size() + " rows of " + features + " inputs and " + outputs + " targets";
  }

  /** These rows, in this order. */
  public Examples select(List<Integer> rows) {
    double[] x = new double[rows.size() * features];
    double[] y = new double[rows.size() * outputs];
    for (int i = 0; i < rows.size(); i++) {
      System.arraycopy(inputs, rows.get(i) * features, x, i * features, features);
      System.arraycopy(targets, rows.get(i) * outputs, y, i * outputs, outputs);
    }
    return new Examples(features, outputs, x, y, labels);
  }

  private static double[][] rows(Table table, List<String> names) {
    double[][] rows = new double[table.rowCount()][names.size()];
    for (int i = 0; i < names.size(); i++) {
      if (!(table.column(names.get(i)) instanceof NumericColumn<?> column)) {
        throw new InputException("the column '" + names.get(i) + "' does not hold numbers");
      }
      for (int row = 0; row < rows.length; row++) {
        if (column.isMissing(row)) {
          throw new InputException("'" + names.get(i) + "' has no value in row " + (row + 1));
        }
        rows[row][i] = column.getDouble(row);
      }
    }
    return rows;
  }

  private static double[] flat(String name, double[][] rows) {
    int width = rows[0].length;
    require(width > 0, name + " needs at least one column");
    double[] flat = new double[Math.multiplyExact(rows.length, width)];
    for (int row = 0; row < rows.length; row++) {
      boolean sound = rows[row].length == width;
      for (int i = 0; sound && i < width; i++) {
        flat[row * width + i] = rows[row][i];
        sound = Double.isFinite(rows[row][i]);
      }
      if (!sound) {
        throw new InputException(
            "row " + (row + 1) + " of " + name + " does not hold " + width + " finite numbers");
      }
    }
    return flat;
  }
}
