package eigenlight.data;

import eigenlight.io.Text;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Predictions beside the exact eigenvalues, scored as in the paper (Eqs 3 to 5). Immutable. */
public final class Evaluation {
  // Eq. 3 also bounds the sum of a 2×2 matrix's two deviations.
  private static final double SUM_TOLERANCE = 1.2;
  // Rounding leaves a zero eigenvalue near 1e-16 of the largest element.
  private static final double ZERO = 1e-9;

  private final Samples samples;
  private final double[] predicted;
  private final double tolerance;

  /**
   * Takes predictions matrix by matrix, each from the largest eigenvalue down.
   *
   * @param tolerance the deviation from which a prediction is wrong: 1 in the paper
   */
  public Evaluation(Samples samples, double[] predicted, double tolerance) {
    if (predicted.length != samples.size() * samples.order()) {
      throw new IllegalArgumentException(predicted.length + " predictions for " + samples);
    }
    this.samples = samples;
    this.predicted = predicted.clone();
    this.tolerance = tolerance;
  }

  public Samples samples() {
    return samples;
  }

  /** The estimates, matrix after matrix. */
  public double[] predicted() {
    return predicted.clone();
  }

  /** EJML's eigenvalues, in the same order. */
  public double[] exact() {
    double[] exact = new double[predicted.length];
    Arrays.setAll(exact, i -> samples.eigenvalue(i / samples.order(), i % samples.order()));
    return exact;
  }

  /** The fraction of matrices that meet the paper's rule. */
  public double accuracy() {
    int accurate = 0;
    for (int sample = 0; sample < samples.size(); sample++) {
      boolean sumHolds =
          samples.order() != 2 || 2 * averageDeviation(sample) < SUM_TOLERANCE * tolerance;
      accurate += sumHolds && maxDeviation(sample) < tolerance ? 1 : 0;
    }
    return (double) accurate / samples.size();
  }

  /** The root mean square deviation over all eigenvalues. */
  public double rmse() {
    double sum = 0;
    for (int sample = 0; sample < samples.size(); sample++) {
      for (int index = 0; index < samples.order(); index++) {
        double scaled = deviation(sample, index) / tolerance;
        sum += scaled * scaled;
      }
    }
    return tolerance * Math.sqrt(sum / predicted.length);
  }

  /** The same with each deviation over its matrix's largest element. A zero matrix adds none. */
  public double relativeError() {
    double sum = 0;
    for (int sample = 0; sample < samples.size(); sample++) {
      double largest = samples.get(sample).largestElement();
      for (int index = 0; largest > 0 && index < samples.order(); index++) {
        sum += Math.pow(deviation(sample, index) / largest, 2);
      }
    }
    return Math.sqrt(sum / predicted.length);
  }

  /** Eq. 2, averaged over the matrices. */
  public double loss() {
    return samples.order() * Math.pow(rmse(), 2);
  }

  /** Eq. 4, for each matrix. */
  public double[] averageDeviations() {
    return IntStream.range(0, samples.size()).mapToDouble(this::averageDeviation).toArray();
  }

  /** Eq. 5, for each matrix: a plain maximum, as the paper's text defines it. */
  public double[] maxDeviations() {
    return IntStream.range(0, samples.size()).mapToDouble(this::maxDeviation).toArray();
  }

  /** (predicted − exact) / exact for each eigenvalue. Zero eigenvalues have none. */
  public double[] relativeDeviations() {
    double[] exact = exact();
    return IntStream.range(0, exact.length)
        .filter(i -> Math.abs(exact[i]) > ZERO * tolerance)
        .mapToDouble(i -> (predicted[i] - exact[i]) / exact[i])
        .toArray();
  }

  /** How many eigenvalues {@link #relativeDeviations} leaves out. */
  public int zeroEigenvalues() {
    return predicted.length - relativeDeviations().length;
  }

  @Override
  public String toString() {
    return Text.format(
        "accuracy %s, RMSE %s on %s", Text.percent(accuracy()), Text.brief(rmse()), samples);
  }

  private double deviation(int sample, int index) {
    return Math.abs(
        predicted[sample * samples.order() + index] - samples.eigenvalue(sample, index));
  }

  private double averageDeviation(int sample) {
    double sum = 0;
    for (int index = 0; index < samples.order(); index++) {
      sum += deviation(sample, index);
    }
    return sum / samples.order();
  }

  private double maxDeviation(int sample) {
    double max = 0;
    for (int index = 0; index < samples.order(); index++) {
      max = Math.max(max, deviation(sample, index));
    }
    return max;
  }
}
