package eigenlight.engine;

import static eigenlight.engine.Tiles.ROW;

import eigenlight.optics.ChipDesign;
import eigenlight.optics.Section;

/** What the stages of one engine share. */
final class Workspace {
  final ChipDesign chip;
  final int tileSamples;
  final float[] values;
  final float[] gradient;

  /** For each nonlinear element, the values of the nonlinearity's parameters. */
  final double[][] elements;

  /** Room for one vector for each channel, on its way to {@link Tiles#sum}. */
  final float[] sums;

  /** The current tile's targets. Its first row holds each sample's weight, 0 for padding. */
  float[][] targets = {};

  /** The α of the gain layers. */
  float gainRate;

  /** The mean intensity that they restore. */
  float gainLevel;

  /** The weight of the skip connections. */
  float skipWeight;

  private final float[][] ping;
  private final float[][] pong;

  Workspace(ChipDesign chip, int parameters, int samples) {
    this.chip = chip;
    tileSamples = Lanes.roundUp(samples, ROW);
    values = new float[Adam.padded(parameters)];
    gradient = new float[values.length];
    elements = new double[chip.nonlinearElements()][];
    int widest = Math.max(2, chip.sources());
    for (Section section : chip.sections()) {
      widest = Math.max(widest, section.outputs());
    }
    sums = Tiles.block(widest * ROW);
    ping = tile(2 * widest);
    pong = tile(2 * widest);
  }

  float[][] tile(int rows) {
    return Tiles.tile(rows, tileSamples);
  }

  /** A tile for a gradient, other than the one in use. Two are enough, and they stay in cache. */
  float[][] spare(float[][] inUse) {
    return inUse == ping ? pong : ping;
  }
}
