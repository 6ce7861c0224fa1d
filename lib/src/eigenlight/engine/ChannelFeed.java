package eigenlight.engine;

import static eigenlight.engine.Lanes.all;
import static eigenlight.engine.Tiles.CHANNEL;
import static eigenlight.engine.Tiles.ROW;
import static eigenlight.engine.Tiles.load;
import static eigenlight.engine.Tiles.store;

import eigenlight.optics.Feed;
import eigenlight.optics.Network;
import jdk.incubator.vector.FloatVector;

/** One element for each input, with or without a trained scale and bias. */
final class ChannelFeed extends FeedStage {
  private final boolean scaled;
  private final int[] sources;
  private float[][] in = {};

  ChannelFeed(Workspace work, Network network) {
    super(work, network);
    scaled = network.feed() == Feed.SCALED;
    sources = new int[network.mesh().inputs()];
    for (int input = 0; input < sources.length; input++) {
      sources[input] = network.featureAt(input) * ROW;
    }
  }

  @Override
  public float[][] forward(float[][] tile, int blocks) {
    in = tile;
    for (int input = 0; input < sources.length; input++) {
      float scale = scaled ? work.values[weights + input] : 1;
      float shift = scaled ? work.values[bias + input] : 0;
      apply(sources[input], input * CHANNEL, ratio * scale, ratio * shift, blocks);
    }
    return out;
  }

  @Override
  public float[][] backward(float[][] gradient, int blocks) {
    for (int input = 0; input < sources.length; input++) {
      correlate(gradient, input, blocks);
    }
    for (int input = 0; input < sources.length; input++) {
      if (scaled) {
        addGradient(weights + input, Tiles.sum(work.sums, input * ROW));
        addGradient(bias + input, Tiles.sum(work.sums, input * ROW + Lanes.COUNT));
      } else {
        addRatioGradient(Tiles.sum(work.sums, input * ROW));
      }
    }
    return gradient;
  }

  private void apply(int from, int to, float scale, float shift, int blocks) {
    for (int b = 0; b < blocks; b++) {
      for (int v = 0; v < ROW; v += Lanes.COUNT) {
        store(out[b], to + v, load(in[b], from + v).fma(all(scale), all(shift)));
      }
    }
  }

  private void correlate(float[][] gradient, int input, int blocks) {
    FloatVector byScale = all(0);
    FloatVector byShift = all(0);
    for (int b = 0; b < blocks; b++) {
      for (int v = 0; v < ROW; v += Lanes.COUNT) {
        FloatVector g = load(gradient[b], input * CHANNEL + v);
        byScale = g.fma(load(in[b], sources[input] + v), byScale);
        byShift = byShift.add(g);
      }
    }
    store(work.sums, input * ROW, byScale);
    store(work.sums, input * ROW + Lanes.COUNT, byShift);
  }
}
