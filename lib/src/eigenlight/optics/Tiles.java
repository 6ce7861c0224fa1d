package eigenlight.optics;

import static eigenlight.optics.Lanes.all;
import static eigenlight.optics.Lanes.load;

/**
 * The layout of the engine's data.
 *
 * <p>A tile is a few blocks, and a block is rows of two vectors of samples. Channel j has its real
 * part in row 2j and its imaginary part in row 2j+1. Every stride is a constant, which lets C2 fold
 * the address arithmetic and hoist the bounds checks.
 */
final class Tiles {
  /** Floats in a row, and so samples in a block. */
  static final int ROW = 2 * Lanes.COUNT;

  /** Floats in a channel. */
  static final int CHANNEL = 2 * ROW;

  /** The dense kernels take rows four at a time, so blocks are padded to that. */
  static final int ROW_GROUP = 4;

  private Tiles() {}

  static int blocks(int samples) {
    return (samples + ROW - 1) / ROW;
  }

  static float get(float[][] tile, int row, int sample) {
    return tile[sample / ROW][row * ROW + sample % ROW];
  }

  static void set(float[][] tile, int row, int sample, float value) {
    tile[sample / ROW][row * ROW + sample % ROW] = value;
  }

  /** The same offset, with a range that C2 knows: it then folds constants added to it. */
  static int bounded(int offset) {
    return offset & 0xFFFFFF;
  }

  /** {@code out = a·x + b·y} on the first channels of a block; {@code out} may be x or y. */
  static void combine(int channels, float a, float[] x, float b, float[] y, float[] out) {
    for (int at = 0; at < channels * CHANNEL; at += Lanes.COUNT) {
      load(x, at).fma(all(a), load(y, at).mul(all(b))).intoArray(out, at);
    }
  }
}
