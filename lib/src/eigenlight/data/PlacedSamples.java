package eigenlight.data;

import java.util.function.Function;

/** A set of matrices in one {@link Form}, with the way back to their own eigenvalues. */
final class PlacedSamples {
  private final Samples samples;
  private final Examples examples;
  private final double[] scales;
  private final double[] shifts;

  PlacedSamples(Samples samples, Form form, Question question) {
    this.samples = samples;
    int order = samples.order();
    int width = question.features();
    int outputs = question.outputs();
    scales = new double[samples.size()];
    shifts = new double[samples.size()];
    double[] inputs = new double[samples.size() * width];
    double[] targets = new double[samples.size() * outputs];
    for (int s = 0; s < samples.size(); s++) {
      Placement placement = form.place(samples.get(s));
      scales[s] = placement.scale();
      shifts[s] = placement.shift();
      System.arraycopy(question.row(placement.matrix()), 0, inputs, s * width, width);
      for (int i = 0; scales[s] > 0 && i < order; i++) {
        targets[s * outputs + i] = (samples.eigenvalue(s, i) - shifts[s]) / scales[s];
      }
      if (question.vectors()) {
        question.addProjectors(placement.matrix(), targets, s * outputs);
      }
    }
    examples = new Examples(width, outputs, inputs, targets);
  }

  /** The placed matrices as rows of inputs and targets. */
  Examples examples() {
    return examples;
  }

  /** Scores the eigenvalues among a predictor's outputs, which it gives row after row. */
  Evaluation evaluate(Function<Examples, double[]> predictor, double tolerance) {
    double[] placed = predictor.apply(examples);
    if (placed.length != scales.length * examples.outputs()) {
      throw new IllegalArgumentException(placed.length + " predictions for " + examples);
    }
    int order = samples.order();
    double[] restored = new double[scales.length * order];
    for (int i = 0; i < restored.length; i++) {
      int s = i / order;
      restored[i] = shifts[s] + scales[s] * placed[s * examples.outputs() + i % order];
    }
    return new Evaluation(samples, restored, tolerance);
  }
}
