package eigenlight.engine;

import static eigenlight.engine.Tiles.CHANNEL;
import static eigenlight.engine.Tiles.ROW;
import static eigenlight.engine.Tiles.bounded;
import static eigenlight.engine.Tiles.load;
import static eigenlight.engine.Tiles.store;

import eigenlight.optics.Section;
import jdk.incubator.vector.FloatVector;

/** The chip's first heaters, which have another phase for every sample. */
final class Shifters {
  final int count;

  /** A row for each heater: its phases on the way in, and dL/dφ after the backward pass. */
  final float[][] phases;

  private final float[][] cos;
  private final float[][] sin;

  Shifters(Workspace work, int count) {
    this.count = count;
    phases = work.tile(count);
    cos = work.tile(count);
    sin = work.tile(count);
  }

  /** Takes in one block's phases. */
  void update(int block) {
    Phases.exponentiate(phases[block], count * ROW, cos[block], sin[block]);
  }

  /** The stage for one section's shifters. It turns the fields where they lie. */
  Stage of(Section section) {
    return new ShiftStage(section);
  }

  private final class ShiftStage implements Stage {
    private final int[] rows;
    private final int[] channels;
    private float[][] fields = {};

    ShiftStage(Section section) {
      channels = new int[section.shifted().size()];
      rows = new int[channels.length];
      for (int k = 0; k < channels.length; k++) {
        channels[k] = section.shifted().get(k) * CHANNEL;
        rows[k] = section.heaters().get(k) * ROW;
      }
    }

    @Override
    public float[][] forward(float[][] tile, int blocks) {
      fields = tile;
      for (int b = 0; b < blocks; b++) {
        turn(tile[b], cos[b], sin[b]);
      }
      return tile;
    }

    @Override
    public float[][] backward(float[][] gradient, int blocks) {
      for (int b = 0; b < blocks; b++) {
        turnBack(fields[b], gradient[b], cos[b], sin[b], phases[b]);
      }
      return gradient;
    }

    private void turn(float[] z, float[] cosines, float[] sines) {
      for (int k = 0; k < channels.length; k++) {
        int at = bounded(channels[k]);
        int row = bounded(rows[k]);
        for (int v = 0; v < ROW; v += Lanes.COUNT) {
          FloatVector c = load(cosines, row + v);
          FloatVector s = load(sines, row + v);
          FloatVector re = load(z, at + v);
          FloatVector im = load(z, at + v + ROW);
          store(z, at + v, re.mul(c).sub(im.mul(s)));
          store(z, at + v + ROW, re.fma(s, im.mul(c)));
        }
      }
    }

    // dL/dφ = Im(conj(z)·g), and then g turns back by φ.
    private void turnBack(float[] z, float[] g, float[] cosines, float[] sines, float[] byPhase) {
      for (int k = 0; k < channels.length; k++) {
        int at = bounded(channels[k]);
        int row = bounded(rows[k]);
        for (int v = 0; v < ROW; v += Lanes.COUNT) {
          FloatVector re = load(g, at + v);
          FloatVector im = load(g, at + v + ROW);
          store(byPhase, row + v, load(z, at + v).mul(im).sub(load(z, at + v + ROW).mul(re)));
          FloatVector c = load(cosines, row + v);
          FloatVector s = load(sines, row + v);
          store(g, at + v, re.fma(c, im.mul(s)));
          store(g, at + v + ROW, im.mul(c).sub(re.mul(s)));
        }
      }
    }
  }
}
