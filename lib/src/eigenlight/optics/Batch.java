package eigenlight.optics;

import java.util.Arrays;

/** Samples laid out in one engine's tiles. Fill it again for each step. */
public final class Batch {
  /** For each tile, a row for each element and then a row of ones, which carries the bias. */
  final float[][] inputs;

  /** For each tile, a row for each eigenvalue and then the samples' weights. */
  final float[][] targets;

  private final int stride;
  private final int elements;
  private final int order;
  private int size;

  Batch(Workspace work, int capacity) {
    stride = work.stride;
    elements = work.network.elements();
    order = work.network.order();
    inputs = new float[(capacity + stride - 1) / stride][];
    targets = new float[inputs.length][];
    for (int tile = 0; tile < inputs.length; tile++) {
      inputs[tile] = work.tile(elements + 1);
      Arrays.fill(inputs[tile], elements * stride, (elements + 1) * stride, 1);
      targets[tile] = work.tile(order + 1);
    }
  }

  /** Sets how many samples count. Each weighs the same, and the rest of a vector nothing. */
  public void resize(int count) {
    if (count == size) {
      return;
    }
    size = count;
    for (int tile = 0; tile < targets.length; tile++) {
      Arrays.fill(targets[tile], order * stride, (order + 1) * stride, 0);
      Arrays.fill(targets[tile], order * stride, order * stride + count(tile), 1f / count);
    }
  }

  /** Copies one sample's elements from {@code values}, starting at {@code from}. */
  public void setElements(int sample, float[] values, int from) {
    scatter(values, from, elements, inputs[sample / stride], sample % stride);
  }

  /** Copies one sample's eigenvalues. */
  public void setTargets(int sample, float[] values, int from) {
    scatter(values, from, order, targets[sample / stride], sample % stride);
  }

  int tiles() {
    return (size + stride - 1) / stride;
  }

  int count(int tile) {
    return Math.max(0, Math.min(stride, size - tile * stride));
  }

  private void scatter(float[] values, int from, int rows, float[] tile, int column) {
    for (int row = 0; row < rows; row++) {
      tile[row * stride + column] = values[from + row];
    }
  }
}
