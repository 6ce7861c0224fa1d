package eigenlight.engine;

import static eigenlight.engine.Tiles.CHANNEL;

/**
 * A training aid that no chip can build: {@code out = (1 − s)·block(z) + s·z}. Training fades s to
 * zero, and a network has no way to hold one, so no model ever keeps it.
 */
final class SkipStage implements Stage {
  private final Workspace work;
  private final Stage bridged;
  private final int width;
  private final float[][] out;
  private final float[][] bypass;

  SkipStage(Workspace work, Stage bridged, int width) {
    this.work = work;
    this.bridged = bridged;
    this.width = width;
    out = work.tile(2 * width);
    bypass = work.tile(2 * width);
  }

  @Override
  public void prepare() {
    bridged.prepare();
  }

  @Override
  public float[][] forward(float[][] in, int blocks) {
    float[][] through = bridged.forward(in, blocks);
    for (int b = 0; b < blocks; b++) {
      Tiles.combine(width, 1 - work.skipWeight, through[b], work.skipWeight, in[b], out[b]);
    }
    return out;
  }

  @Override
  public float[][] backward(float[][] gradient, int blocks) {
    for (int b = 0; b < blocks; b++) {
      Tiles.copy(gradient[b], 0, bypass[b], 0, width * CHANNEL);
      Tiles.combine(width, 1 - work.skipWeight, gradient[b], 0, gradient[b], gradient[b]);
    }
    float[][] result = bridged.backward(gradient, blocks);
    for (int b = 0; b < blocks; b++) {
      Tiles.combine(width, 1, result[b], work.skipWeight, bypass[b], result[b]);
    }
    return result;
  }

  @Override
  public void collect() {
    bridged.collect();
  }
}
