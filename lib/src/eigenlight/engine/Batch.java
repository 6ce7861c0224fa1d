package eigenlight.engine;

import static eigenlight.engine.Tiles.ROW;

/** Samples laid out in one engine's tiles. */
final class Batch {
  /** For each tile, a row for each feature and then a row of ones, which carries the bias. */
  final float[][][] inputs;

  /** For each tile, a row of the samples' weights and then a row for each output. */
  final float[][][] targets;

  private final int tileSamples;
  private final int features;
  private final int outputs;
  // The tiles' blocks in one run.
  private final float[][] inputBlocks;
  private final float[][] targetBlocks;
  private int size;

  Batch(Workspace work, int features, int outputs, int capacity) {
    tileSamples = work.tileSamples;
    this.features = features;
    this.outputs = outputs;
    inputs = new float[(capacity + tileSamples - 1) / tileSamples][][];
    targets = new float[inputs.length][][];
    for (int tile = 0; tile < inputs.length; tile++) {
      inputs[tile] = work.tile(features + 1);
      targets[tile] = work.tile(outputs + 1);
    }
    inputBlocks = blocksOf(inputs);
    targetBlocks = blocksOf(targets);
    for (float[] block : inputBlocks) {
      Tiles.fill(block, features * ROW, (features + 1) * ROW, 1);
    }
  }

  /** Sets how many samples count. Each weighs the same, and the rest of a block nothing. */
  void resize(int count) {
    if (count == size) {
      return;
    }
    size = count;
    for (int sample = 0; sample < Lanes.roundUp(count, ROW); sample++) {
      Tiles.set(targetBlocks, 0, sample, sample < count ? 1f / count : 0);
    }
  }

  /** Copies one row of a table of features. */
  void setInputs(int sample, float[] table, int row) {
    Tiles.setColumn(inputBlocks[sample / ROW], sample % ROW, table, row * features, features);
  }

  /** Copies one row of a table of targets. */
  void setTargets(int sample, float[] table, int row) {
    Tiles.setColumn(targetBlocks[sample / ROW], ROW + sample % ROW, table, row * outputs, outputs);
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
