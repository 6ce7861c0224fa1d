package eigenlight.train;

import eigenlight.data.Samples;
import eigenlight.data.SymmetricMatrix;
import eigenlight.optics.Batch;

/** A training set in the engine's units, shared by all the starts of a training. */
final class Examples {
  final int size;
  final int elements;
  final int order;
  final float[] inputs;
  final float[] targets;

  Examples(Samples samples, Units units) {
    size = samples.size();
    order = samples.order();
    elements = SymmetricMatrix.elements(order);
    inputs = new float[size * elements];
    targets = new float[size * order];
    for (int sample = 0; sample < size; sample++) {
      for (int i = 0; i < elements; i++) {
        inputs[sample * elements + i] = units.input(i, samples.element(sample, i));
      }
      for (int i = 0; i < order; i++) {
        targets[sample * order + i] = units.target(i, samples.eigenvalue(sample, i));
      }
    }
  }

  /** Fills a batch with the examples at {@code sequence[from]} and after. */
  void fill(Batch batch, int[] sequence, int from, int count) {
    batch.resize(count);
    for (int i = 0; i < count; i++) {
      batch.setElements(i, inputs, sequence[from + i] * elements);
      batch.setTargets(i, targets, sequence[from + i] * order);
    }
  }
}
