package eigenlight.engine;

import static eigenlight.engine.Lanes.all;

import java.util.Arrays;
import jdk.incubator.vector.FloatVector;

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

  /** The dense kernels take rows four or eight at a time, so blocks are padded to eight. */
  static final int ROW_GROUP = 4;

  // An array's 16-byte header and this padding fill a cache line. With the JVM option
  // ObjectAlignmentInBytes=64 no vector then straddles two lines, which saves a quarter of the
  // time.
  private static final int ORIGIN = 12;

  private Tiles() {}

  /** A block, or any other array that the methods here may address. */
  static float[] block(int floats) {
    return new float[ORIGIN + floats];
  }

  static float[][] tile(int rows, int samples) {
    float[][] tile = new float[blocks(samples)][];
    for (int b = 0; b < tile.length; b++) {
      tile[b] = block(Lanes.roundUp(rows, 2 * ROW_GROUP) * ROW);
    }
    return tile;
  }

  static FloatVector load(float[] block, int at) {
    return Lanes.load(block, ORIGIN + at);
  }

  static void store(float[] block, int at, FloatVector vector) {
    vector.intoArray(block, ORIGIN + at);
  }

  static void copy(float[] from, int start, float[] to, int at, int floats) {
    System.arraycopy(from, ORIGIN + start, to, ORIGIN + at, floats);
  }

  /** Copies from a plain array into a block. */
  static void write(float[] values, int from, float[] block, int at, int floats) {
    System.arraycopy(values, from, block, ORIGIN + at, floats);
  }

  /** Copies from a block into a plain array. */
  static void read(float[] block, int at, float[] values, int to, int floats) {
    System.arraycopy(block, ORIGIN + at, values, to, floats);
  }

  static float at(float[] block, int at) {
    return block[ORIGIN + at];
  }

  static void put(float[] block, int at, float value) {
    block[ORIGIN + at] = value;
  }

  static void fill(float[] block, int start, int end, float value) {
    Arrays.fill(block, ORIGIN + start, ORIGIN + end, value);
  }

  /** Copies consecutive values down one column of a block. */
  static void setColumn(float[] block, int column, float[] values, int from, int rows) {
    for (int row = 0; row < rows; row++) {
      block[ORIGIN + row * ROW + column] = values[from + row];
    }
  }

  /** The sum of one stored vector, in a fixed order. */
  static float sum(float[] array, int at) {
    float even = array[ORIGIN + at];
    float odd = array[ORIGIN + at + 1];
    for (int lane = 2; lane < Lanes.COUNT; lane += 2) {
      even += array[ORIGIN + at + lane];
      odd += array[ORIGIN + at + lane + 1];
    }
    return even + odd;
  }

  static int blocks(int samples) {
    return (samples + ROW - 1) / ROW;
  }

  static float get(float[][] tile, int row, int sample) {
    return tile[sample / ROW][ORIGIN + row * ROW + sample % ROW];
  }

  static void set(float[][] tile, int row, int sample, float value) {
    tile[sample / ROW][ORIGIN + row * ROW + sample % ROW] = value;
  }

  /** The same offset, with a range that C2 knows: it then folds constants added to it. */
  static int bounded(int offset) {
    return offset & 0xFFFFFF;
  }

  /** Multiplies the first floats of one block by those of another. */
  static void multiply(float[] values, float[] factors, int floats) {
    for (int at = 0; at < floats; at += Lanes.COUNT) {
      store(values, at, load(values, at).mul(load(factors, at)));
    }
  }

  /** {@code out = a·x + b·y} on the first channels of a block; {@code out} may be x or y. */
  static void combine(int channels, float a, float[] x, float b, float[] y, float[] out) {
    for (int at = 0; at < channels * CHANNEL; at += Lanes.COUNT) {
      store(out, at, load(x, at).fma(all(a), load(y, at).mul(all(b))));
    }
  }
}
