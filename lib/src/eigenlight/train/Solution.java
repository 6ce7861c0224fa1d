package eigenlight.train;

import eigenlight.data.SymmetricMatrix;
import eigenlight.io.Text;

/** A photonic estimate of one matrix's eigenvalues, beside EJML's. Both run from large to small. */
public final class Solution {
  private final SymmetricMatrix matrix;
  private final double[] predicted;
  private final double[] exact;
  private final String model;
  private final double typicalError;
  private final double halfWidth;

  Solution(
      SymmetricMatrix matrix,
      double[] predicted,
      double halfWidth,
      String model,
      double typicalError) {
    this.matrix = matrix;
    this.predicted = predicted;
    this.model = model;
    this.typicalError = typicalError;
    this.halfWidth = halfWidth;
    exact = matrix.eigenvalues();
  }

  public SymmetricMatrix matrix() {
    return matrix;
  }

  public double[] predicted() {
    return predicted.clone();
  }

  /** The lower end of each eigenvalue's 90% interval. */
  public double[] low() {
    return moved(-halfWidth);
  }

  /** The upper end of each eigenvalue's 90% interval. */
  public double[] high() {
    return moved(halfWidth);
  }

  public double[] exact() {
    return exact.clone();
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
    text.append(row("photonic", "90% interval", "EJML", "deviation"));
    // Enough digits to show the error of a matrix with a large common diagonal.
    double ratio = matrix.largestElement() / halfWidth;
    int digits = (int) Math.min(16, Math.max(5, Math.log10(1 + ratio) + 3));
    for (int i = 0; i < exact.length; i++) {
      text.append(
          row(
              Text.rounded(predicted[i], digits),
              "+/- " + Text.rounded(halfWidth, 2),
              Text.rounded(exact[i], digits),
              Text.rounded(predicted[i] - exact[i], 2)));
    }
    return text.toString();
  }

  private double[] moved(double by) {
    double[] ends = predicted.clone();
    for (int i = 0; i < ends.length; i++) {
      ends[i] += by;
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
