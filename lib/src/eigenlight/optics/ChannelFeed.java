package eigenlight.optics;

import static eigenlight.optics.Lanes.all;
import static eigenlight.optics.Lanes.load;

import jdk.incubator.vector.FloatVector;

/** One element for each input, with or without a trained scale and bias. */
final class ChannelFeed extends FeedStage {
  private final boolean scaled;
  private final int[] sources;
  private float[] in = {};

  ChannelFeed(Workspace work) {
    super(work);
    scaled = work.network.feed() == Feed.SCALED;
    sources = new int[work.network.mesh().inputs()];
    for (int input = 0; input < sources.length; input++) {
      sources[input] = work.network.elementAt(input) * work.stride;
    }
  }

  @Override
  public float[] forward(float[] tile, int count) {
    in = tile;
    for (int input = 0; input < sources.length; input++) {
      float scale = scaled ? work.values[weights + input] : 1;
      float shift = scaled ? work.values[bias + input] : 0;
      apply(sources[input], 2 * input * work.stride, ratio * scale, ratio * shift, count);
    }
    return out;
  }

  @Override
  public float[] backward(float[] gradient, int count) {
    for (int input = 0; input < sources.length; input++) {
      correlate(gradient, 2 * input * work.stride, sources[input], count);
      if (scaled) {
        addGradient(weights + input, Lanes.sum(work.sums, 0));
        addGradient(bias + input, Lanes.sum(work.sums, Lanes.COUNT));
      } else {
        addRatioGradient(Lanes.sum(work.sums, 0));
      }
    }
    return gradient;
  }

  private void apply(int from, int to, float scale, float shift, int count) {
    for (int s = 0; s < count; s += work.lanes) {
      load(in, from + s).fma(all(scale), all(shift)).intoArray(out, to + s);
    }
  }

  private void correlate(float[] gradient, int row, int source, int count) {
    FloatVector byScale = all(0);
    FloatVector byShift = all(0);
    for (int s = 0; s < count; s += work.lanes) {
      FloatVector g = load(gradient, row + s);
      byScale = g.fma(load(in, source + s), byScale);
      byShift = byShift.add(g);
    }
    byScale.intoArray(work.sums, 0);
    byShift.intoArray(work.sums, Lanes.COUNT);
  }
}
