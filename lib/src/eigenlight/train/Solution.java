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
  private final boolean rare;

  Solution(
      SymmetricMatrix matrix, double[] predicted, String model, double typicalError, boolean rare) {
    this.matrix = matrix;
    this.predicted = predicted;
    this.model = model;
    this.typicalError = typicalError;
    this.rare = rare;
    exact = matrix.eigenvalues();
  }

  public SymmetricMatrix matrix() {
    return matrix;
  }

  public double[] predicted() {
    return predicted.clone();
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
    text.append(", typical error ").append(Text.rounded(typicalError, 2));
    text.append(rare && typicalError > 0 ? " or more, as it saw few matrices like this" : "");
    text.append(row("photonic", "EJML", "deviation"));
    // Enough digits to show the error of a matrix with a large common diagonal.
    double ratio = matrix.largestElement() / typicalError;
    int digits = (int) Math.min(16, Math.max(5, Math.log10(1 + ratio) + 3));
    for (int i = 0; i < exact.length; i++) {
      text.append(
          row(
              Text.rounded(predicted[i], digits),
              Text.rounded(exact[i], digits),
              Text.rounded(predicted[i] - exact[i], 2)));
    }
    return text.toString();
  }

  private static String row(String... cells) {
    StringBuilder row = new StringBuilder("\n");
    for (String cell : cells) {
      row.append(" ".repeat(Math.max(2, 14 - cell.length()))).append(cell);
    }
    return row.toString();
  }
}
