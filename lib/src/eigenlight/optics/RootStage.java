package eigenlight.optics;

import static eigenlight.optics.Lanes.all;
import static eigenlight.optics.Lanes.load;

import jdk.incubator.vector.FloatVector;

/** The intensity encoding: a real value v becomes the amplitude {@code (v² + ε)^¼}. */
final class RootStage implements Stage {
  private final Workspace work;
  private final int end;
  private final float smoothing;
  private final float[] out;
  private float[] in = {};

  RootStage(Workspace work) {
    this.work = work;
    end = 2 * work.network.mesh().inputs() * work.stride;
    // Trained values cross zero, where the root's slope has no bound. Direct ones never move.
    smoothing = work.network.feed() == Feed.DIRECT ? 1e-24f : 1e-4f;
    out = work.tile(2 * work.network.mesh().inputs());
  }

  @Override
  public float[] forward(float[] tile, int count) {
    in = tile;
    for (int row = 0; row < end; row += 2 * work.stride) {
      for (int at = row; at < row + count; at += work.lanes) {
        FloatVector value = load(tile, at);
        value.fma(value, all(smoothing)).sqrt().sqrt().intoArray(out, at);
      }
    }
    return out;
  }

  @Override
  public float[] backward(float[] gradient, int count) {
    for (int row = 0; row < end; row += 2 * work.stride) {
      for (int at = row; at < row + count; at += work.lanes) {
        FloatVector root = load(out, at);
        FloatVector slope = load(in, at).div(root.mul(root).mul(root.add(root)));
        load(gradient, at).mul(slope).intoArray(gradient, at);
      }
    }
    return gradient;
  }
}
