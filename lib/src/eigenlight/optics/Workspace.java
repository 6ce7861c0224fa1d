package eigenlight.optics;

import static eigenlight.optics.Tiles.ROW;
import static eigenlight.optics.Tiles.ROW_GROUP;

/** What the stages of one engine share. */
final class Workspace {
  // The chip's tiles then fit a level-1 cache.
  private static final int MAX_TILE_SAMPLES = 128;

  final Network network;
  final int tileSamples;
  final float[] values;
  final float[] gradient;

  /** Room for one vector for each channel, on its way to {@link Tiles#sum}. */
  final float[] sums;

  /** The current tile's targets; the row after them holds each sample's weight, 0 for padding. */
  float[][] targets;

  /** The α of the gain layers. */
  float gainRate;

  /** The mean intensity that they restore. */
  float gainLevel;

  /** The weight of the skip connections. */
  float skipWeight;

  private final float[][] ping;
  private final float[][] pong;

  Workspace(Parameters parameters, int batchSize) {
    network = parameters.network();
    // A linear layer's matrix is a tile too, with a column for each element and the bias.
    int columns = network.feed() == Feed.LINEAR ? network.elements() + 1 : 1;
    tileSamples = Lanes.roundUp(Math.max(columns, Math.min(batchSize, MAX_TILE_SAMPLES)), ROW);
    values = parameters.padded();
    gradient = new float[values.length];
    int widest = 2;
    for (int width : network.mesh().widths()) {
      widest = Math.max(widest, width);
    }
    sums = Tiles.block(widest * ROW);
    targets = tile(network.order() + 1);
    ping = tile(2 * widest);
    pong = tile(2 * widest);
  }

  float[][] tile(int rows) {
    float[][] tile = new float[tileSamples / ROW][];
    for (int b = 0; b < tile.length; b++) {
      tile[b] = Tiles.block(Lanes.roundUp(rows, ROW_GROUP) * ROW);
    }
    return tile;
  }

  /** A tile for a gradient, other than the one in use. Two are enough, and they stay in cache. */
  float[][] spare(float[][] inUse) {
    return inUse == ping ? pong : ping;
  }

  /** Where the samples' weights are in a block of {@link #targets}. */
  int weights() {
    return network.order() * ROW;
  }
}
