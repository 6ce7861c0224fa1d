package eigenlight.optics;

/**
 * A training aid that no chip can build: {@code out = (1 − s)·block(z) + s·z}. Training fades s to
 * zero, and a network has no way to hold one, so no model ever keeps it.
 */
final class SkipStage implements Stage {
  private final Workspace work;
  private final Stage block;
  private final int rows;
  private final float[] out;
  private final float[] bypass;

  SkipStage(Workspace work, Stage block, int width) {
    this.work = work;
    this.block = block;
    rows = 2 * width;
    out = work.tile(rows);
    bypass = work.tile(rows);
  }

  @Override
  public void prepare() {
    block.prepare();
  }

  @Override
  public float[] forward(float[] in, int count) {
    float s = work.skipWeight;
    Rows.combine(work, rows, count, 1 - s, block.forward(in, count), s, in, out);
    return out;
  }

  @Override
  public float[] backward(float[] gradient, int count) {
    float s = work.skipWeight;
    System.arraycopy(gradient, 0, bypass, 0, rows * work.stride);
    Rows.combine(work, rows, count, 1 - s, gradient, 0, gradient, gradient);
    float[] result = block.backward(gradient, count);
    Rows.combine(work, rows, count, 1, result, s, bypass, result);
    return result;
  }

  @Override
  public void collect() {
    block.collect();
  }
}
