package eigenlight.train;

import eigenlight.data.SymmetricMatrix;
import eigenlight.io.InputException;
import eigenlight.io.Text;
import java.util.Arrays;
import java.util.List;

/** A photonic estimate of one matrix's eigenvalues, beside EJML's. Both run from large to small. */
public final class Solution {
  private final SymmetricMatrix matrix;
  private final double[] predicted;
  private final double[] exact;
  private final String model;
  private final double typicalError;
  private final double[] halfWidths;
  private final List<Direction> directions;

  Solution(
      SymmetricMatrix matrix,
      double[] predicted,
      double[] halfWidths,
      List<Direction> directions,
      String model,
      double typicalError) {
    this.matrix = matrix;
    this.predicted = predicted;
    this.model = model;
    this.typicalError = typicalError;
    this.halfWidths = halfWidths;
    this.directions = directions;
    exact = matrix.eigenvalues();
  }

  public SymmetricMatrix matrix() {
    return matrix;
  }

  /** The photonic estimates, from large to small. */
  public double[] predicted() {
    return predicted.clone();
  }

  /** The lower end of each eigenvalue's own interval, which is checked to hold it. */
  public double[] low() {
    return moved(-1);
  }

  /** The upper end of each eigenvalue's interval. */
  public double[] high() {
    return moved(1);
  }

  /** EJML's eigenvalues, from large to small. */
  public double[] exact() {
    return exact.clone();
  }

  /** Whether the model found eigenvectors too. */
  public boolean hasVectors() {
    return !directions.isEmpty();
  }

  /**
   * A unit vector for each eigenvalue, in the matrix's own basis; its real parts if it is complex.
   */
  public double[][] vectors() {
    return components(0);
  }

  /** The imaginary parts of {@link #vectors}. */
  public double[][] imaginaryVectors() {
    return components(exact.length);
  }

  /** A bound on each vector's angle to the true one. It is 90 where the direction is open. */
  public double[] degrees() {
    return found().stream().mapToDouble(direction -> direction.degrees).toArray();
  }

  /** The name of the model that made the estimate. */
  public String model() {
    return model;
  }

  /** The model's RMSE on its validation set, in this matrix's units. */
  public double typicalError() {
    return typicalError;
  }

  /** The root mean square deviation over the largest element; 0 for a zero matrix. */
  public double relativeError() {
    double largest = matrix.largestElement();
    double sum = 0;
    for (int i = 0; largest > 0 && i < exact.length; i++) {
      double deviation = (predicted[i] - exact[i]) / largest;
      sum += deviation * deviation;
    }
    return Math.sqrt(sum / exact.length);
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder();
    text.append(matrix).append(" by ").append(model);
    text.append(row("photonic", "interval", "EJML", "deviation"));
    for (int i = 0; i < exact.length; i++) {
      // Enough digits to show the error of a matrix with a large common diagonal.
      double ratio = matrix.largestElement() / halfWidths[i];
      int digits = (int) Math.min(16, Math.max(5, Math.log10(1 + ratio) + 3));
      text.append(
          row(
              Text.rounded(predicted[i], digits),
              "+/- " + Text.rounded(halfWidths[i], 2),
              Text.rounded(exact[i], digits),
              Text.rounded(predicted[i] - exact[i], 2)));
      if (hasVectors()) {
        text.append("   ").append(directions.get(i));
      }
    }
    return text.toString();
  }

  private List<Direction> found() {
    InputException.require(
        hasVectors(), model + " finds no vectors; Solver.shipped().withVectors() does");
    return directions;
  }

  private double[][] components(int from) {
    return found().stream()
        .map(direction -> Arrays.copyOfRange(direction.vector, from, from + exact.length))
        .toArray(double[][]::new);
  }

  private double[] moved(double by) {
    double[] ends = predicted.clone();
    for (int i = 0; i < ends.length; i++) {
      ends[i] += by * halfWidths[i];
    }
    return ends;
  }

  private static String row(String... cells) {
    StringBuilder row = new StringBuilder("\n");
    for (String cell : cells) {
      row.append(" ".repeat(Math.max(2, 14 - cell.length()))).append(cell);
    }
    return row.toString();
  }
}
