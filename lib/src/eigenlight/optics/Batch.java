package eigenlight.optics;

import static eigenlight.optics.Tiles.ROW;

/** Samples laid out in one engine's tiles. Fill it again for each step. */
public final class Batch {
  /** For each tile, a row for each element and then a row of ones, which carries the bias. */
  final float[][][] inputs;

  /** For each tile, a row for each eigenvalue and then the samples' weights. */
  final float[][][] targets;

  private final int tileSamples;
  private final int elements;
  private final int order;
  // The tiles' blocks in one run.
  private final float[][] inputBlocks;
  private final float[][] targetBlocks;
  private int size;

  Batch(Workspace work, int capacity) {
    tileSamples = work.tileSamples;
    elements = work.network.elements();
    order = work.network.order();
    inputs = new float[(capacity + tileSamples - 1) / tileSamples][][];
    targets = new float[inputs.length][][];
    for (int tile = 0; tile < inputs.length; tile++) {
      inputs[tile] = work.tile(elements + 1);
      targets[tile] = work.tile(order + 1);
    }
    inputBlocks = blocksOf(inputs);
    targetBlocks = blocksOf(targets);
    for (float[] block : inputBlocks) {
      Tiles.fill(block, elements * ROW, (elements + 1) * ROW, 1);
    }
  }

  /** Sets how many samples count. Each weighs the same, and the rest of a block nothing. */
  public void resize(int count) {
    if (count == size) {
      return;
    }
    size = count;
    for (int sample = 0; sample < Lanes.roundUp(count, ROW); sample++) {
      Tiles.set(targetBlocks, order, sample, sample < count ? 1f / count : 0);
    }
  }

  /** Copies one sample's elements from {@code values}, starting at {@code from}. */
  public void setElements(int sample, float[] values, int from) {
    Tiles.setColumn(inputBlocks[sample / ROW], sample % ROW, values, from, elements);
  }

  /** Copies one sample's eigenvalues. */
  public void setTargets(int sample, float[] values, int from) {
    Tiles.setColumn(targetBlocks[sample / ROW], sample % ROW, values, from, order);
  }

  int tiles() {
    return (size + tileSamples - 1) / tileSamples;
  }

  /** The samples in a tile. */
  int count(int tile) {
    return Math.min(tileSamples, size - tile * tileSamples);
  }

  private static float[][] blocksOf(float[][][] tiles) {
    int each = tiles[0].length;
    float[][] blocks = new float[tiles.length * each][];
    for (int tile = 0; tile < tiles.length; tile++) {
      System.arraycopy(tiles[tile], 0, blocks, tile * each, each);
    }
    return blocks;
  }
}
