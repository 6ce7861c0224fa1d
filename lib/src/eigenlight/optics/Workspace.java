package eigenlight.optics;

/** What the stages of one engine share. */
final class Workspace {
  /** The dense kernels take rows four at a time. */
  static final int ROW_BLOCK = 4;

  // Samples in a tile: the chip's tiles then fit a level-1 cache.
  private static final int MAX_STRIDE = 128;

  final Network network;
  final int stride;

  /** The lane count as a variable: C2 then leaves a short loop whole, and does not unroll it. */
  final int lanes = Lanes.COUNT;

  final float[] values;
  final float[] gradient;

  /** Room for one vector for each channel, on its way to {@link Lanes#sum}. */
  final float[] sums;

  /** The current tile's targets; the row after them holds each sample's weight, 0 for padding. */
  float[] targets;

  /** The α of the gain layers. */
  float gainRate;

  /** The weight of the skip connections. */
  float skipWeight;

  private final float[] ping;
  private final float[] pong;

  Workspace(Parameters parameters, int batchSize) {
    network = parameters.network();
    // A linear layer's matrix is a tile too, with a column for each element and the bias.
    int columns = network.feed() == Feed.LINEAR ? network.elements() + ROW_BLOCK : 1;
    stride = Lanes.roundUp(Math.max(columns, Math.min(batchSize, MAX_STRIDE)), 2 * Lanes.COUNT);
    values = parameters.padded();
    gradient = new float[values.length];
    int widest = 2;
    for (int width : network.mesh().widths()) {
      widest = Math.max(widest, width);
    }
    sums = new float[2 * widest * Lanes.COUNT];
    targets = tile(network.order() + 1);
    ping = tile(2 * widest);
    pong = tile(2 * widest);
  }

  float[] tile(int rows) {
    return new float[Lanes.roundUp(rows, ROW_BLOCK) * stride];
  }

  /** A tile for a gradient, other than the one in use. Two are enough, and they stay in cache. */
  float[] spare(float[] inUse) {
    return inUse == ping ? pong : ping;
  }

  int weightRow() {
    return network.order() * stride;
  }
}
