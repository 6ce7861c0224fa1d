package eigenlight.data;

import java.util.function.Function;

/** A set of matrices in one {@link Form}, with the way back to their own eigenvalues. */
public final class PlacedSamples {
  private final Samples samples;
  private final Examples examples;
  private final double[] scales;
  private final double[] shifts;

  PlacedSamples(Samples samples, Form form) {
    this.samples = samples;
    int order = samples.order();
    int width = SymmetricMatrix.elements(order);
    scales = new double[samples.size()];
    shifts = new double[samples.size()];
    double[] inputs = new double[samples.size() * width];
    double[] targets = new double[samples.size() * order];
    for (int s = 0; s < samples.size(); s++) {
      Placement placement = form.place(samples.get(s));
      scales[s] = placement.scale();
      shifts[s] = placement.shift();
      System.arraycopy(placement.matrix().upper(), 0, inputs, s * width, width);
      for (int i = 0; scales[s] > 0 && i < order; i++) {
        targets[s * order + i] = (samples.eigenvalue(s, i) - shifts[s]) / scales[s];
      }
    }
    examples = new Examples(width, order, inputs, targets);
  }

  /** The placed matrices' upper triangles, and their eigenvalues. */
  public Examples examples() {
    return examples;
  }

  /** Scores a predictor, which gives the placed matrices' eigenvalues one matrix after another. */
  public Evaluation evaluate(Function<Examples, double[]> predictor, double tolerance) {
    double[] placed = predictor.apply(examples);
    double[] restored = new double[placed.length];
    for (int i = 0, order = samples.order();
        i < Math.min(placed.length, order * scales.length);
        i++) {
      restored[i] = shifts[i / order] + scales[i / order] * placed[i];
    }
    return new Evaluation(samples, restored, tolerance);
  }
}
