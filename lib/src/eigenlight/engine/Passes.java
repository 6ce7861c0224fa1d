package eigenlight.engine;

import static eigenlight.engine.Tiles.ROW;
import static eigenlight.engine.Tiles.load;
import static eigenlight.engine.Tiles.store;

import java.util.List;

/**
 * Passes that see each other's signals. Each takes the features and then the signals of the last
 * few passes, and gives signals of its own. The output holds all of them, pass after pass.
 */
final class Passes implements Stage {
  /** What each pass was last given. */
  final float[][][] inputs;

  private final Stage[] passes;
  private final int features;
  private final int width;
  private final int memory;
  private final float[][] signals;
  private final float[][] bySignals;

  /**
   * A pass's backward step must return the gradient by the signals that it saw, without the
   * features.
   *
   * @param width the signals that one pass gives
   * @param memory how many earlier passes each sees
   */
  Passes(Workspace work, int features, int width, int memory, List<Stage> passes) {
    this.passes = passes.toArray(new Stage[0]);
    this.features = features;
    this.width = width;
    this.memory = memory;
    signals = work.tile(passes.size() * width);
    bySignals = work.tile(width);
    inputs = new float[passes.size()][][];
    for (int pass = 0; pass < inputs.length; pass++) {
      inputs[pass] = work.tile(features + seen(pass));
    }
  }

  @Override
  public void prepare() {
    for (Stage pass : passes) {
      pass.prepare();
    }
  }

  @Override
  public float[][] forward(float[][] tile, int blocks) {
    if (passes.length == 1) {
      inputs[0] = tile;
      return passes[0].forward(tile, blocks);
    }
    for (int pass = 0; pass < passes.length; pass++) {
      int first = pass * width;
      for (int b = 0; b < blocks; b++) {
        float[] in = inputs[pass][b];
        Tiles.copy(tile[b], 0, in, 0, features * ROW);
        Tiles.copy(signals[b], (first - seen(pass)) * ROW, in, features * ROW, seen(pass) * ROW);
      }
      float[][] own = passes[pass].forward(inputs[pass], blocks);
      for (int b = 0; b < blocks; b++) {
        Tiles.copy(own[b], 0, signals[b], first * ROW, width * ROW);
      }
    }
    return signals;
  }

  @Override
  public float[][] backward(float[][] gradient, int blocks) {
    for (int pass = passes.length - 1; pass > 0; pass--) {
      int first = pass * width;
      for (int b = 0; b < blocks; b++) {
        Tiles.copy(gradient[b], first * ROW, bySignals[b], 0, width * ROW);
      }
      float[][] bySeen = passes[pass].backward(bySignals, blocks);
      for (int b = 0; b < blocks; b++) {
        add(bySeen[b], gradient[b], (first - seen(pass)) * ROW, seen(pass) * ROW);
      }
    }
    return passes[0].backward(gradient, blocks);
  }

  @Override
  public void collect() {
    for (Stage pass : passes) {
      pass.collect();
    }
  }

  private int seen(int pass) {
    return Math.min(pass, memory) * width;
  }

  private static void add(float[] from, float[] to, int at, int floats) {
    for (int i = 0; i < floats; i += Lanes.COUNT) {
      store(to, at + i, load(to, at + i).add(load(from, i)));
    }
  }
}
