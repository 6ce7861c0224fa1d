package eigenlight.engine;

import static eigenlight.engine.Lanes.all;
import static eigenlight.engine.Tiles.CHANNEL;
import static eigenlight.engine.Tiles.ROW;
import static eigenlight.engine.Tiles.load;
import static eigenlight.engine.Tiles.store;

import eigenlight.optics.Feed;
import eigenlight.optics.Network;
import jdk.incubator.vector.FloatVector;

/** The intensity encoding: a real value v becomes the amplitude {@code (v² + ε)^¼}. */
final class RootStage implements Stage {
  private final int end;
  private final float smoothing;
  private final float[][] out;
  private float[][] in = {};

  RootStage(Workspace work, Network network) {
    end = network.mesh().inputs() * CHANNEL;
    // Trained values cross zero, where the root's derivative has no bound. Direct ones never move.
    smoothing = network.feed() == Feed.DIRECT ? 1e-24f : 1e-4f;
    out = work.tile(2 * network.mesh().inputs());
  }

  @Override
  public float[][] forward(float[][] tile, int blocks) {
    in = tile;
    for (int b = 0; b < blocks; b++) {
      apply(tile[b], out[b]);
    }
    return out;
  }

  @Override
  public float[][] backward(float[][] gradient, int blocks) {
    for (int b = 0; b < blocks; b++) {
      pullBack(in[b], out[b], gradient[b]);
    }
    return gradient;
  }

  private void apply(float[] values, float[] roots) {
    for (int row = 0; row < end; row += CHANNEL) {
      for (int v = 0; v < ROW; v += Lanes.COUNT) {
        FloatVector value = load(values, row + v);
        store(roots, row + v, value.fma(value, all(smoothing)).sqrt().sqrt());
      }
    }
  }

  private void pullBack(float[] values, float[] roots, float[] g) {
    for (int row = 0; row < end; row += CHANNEL) {
      for (int v = 0; v < ROW; v += Lanes.COUNT) {
        FloatVector root = load(roots, row + v);
        FloatVector slope = load(values, row + v).div(root.mul(root).mul(root.add(root)));
        store(g, row + v, load(g, row + v).mul(slope));
      }
    }
  }
}
