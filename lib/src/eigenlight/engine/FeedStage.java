package eigenlight.engine;

import eigenlight.optics.Encoding;
import eigenlight.optics.Network;
import eigenlight.optics.Part;

/** What the feeds of fields share: their place among the parameters, and the input ratio. */
abstract class FeedStage implements Stage {
  final Workspace work;
  final int weights;
  final int bias;
  final float[][] out;

  /** The input ratio as a factor on the feed's values. */
  float ratio;

  private final int logRatio;
  // The ratio is one of intensities, and an amplitude is an intensity's square root.
  private final float exponent;

  FeedStage(Workspace work, Network network) {
    this.work = work;
    weights = Part.WEIGHTS.start(network);
    bias = Part.BIAS.start(network);
    logRatio = Part.LOG_INPUT_RATIO.start(network);
    exponent = network.encoding() == Encoding.INTENSITY ? 1 : 0.5f;
    out = work.tile(2 * network.mesh().inputs());
  }

  @Override
  public void prepare() {
    ratio = (float) Math.exp(exponent * work.values[logRatio]);
  }

  /** Takes the loss's derivative by {@code ratio × parameter}. */
  void addGradient(int parameter, float derivative) {
    work.gradient[parameter] += ratio * derivative;
    addRatioGradient(work.values[parameter] * derivative);
  }

  /** Takes the loss's derivative by {@code ratio}. */
  void addRatioGradient(float derivative) {
    work.gradient[logRatio] += exponent * ratio * derivative;
  }
}
