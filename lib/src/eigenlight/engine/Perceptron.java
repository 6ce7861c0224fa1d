package eigenlight.engine;

import static eigenlight.engine.Lanes.all;
import static eigenlight.engine.Tiles.ROW;
import static eigenlight.engine.Tiles.load;
import static eigenlight.engine.Tiles.store;

import eigenlight.optics.ChipDesign;
import eigenlight.optics.Network;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.random.RandomGenerator;
import jdk.incubator.vector.FloatVector;

/**
 * A network with no light, wired as a photonic one is: a layer of units for each pass, which sees
 * the same earlier layers, and an affine map from them all. Tables are flat arrays, row after row.
 */
public final class Perceptron {
  private final Network like;
  private final int width;
  private final Workspace work;
  private final Stage chain;
  private final float[][] inputs;
  private final float[][] deviations;
  private final Adam adam;

  /**
   * The widest one that multiplies no more than the electronics of {@code like}.
   *
   * @param sines whether a unit is sin x, or the smooth rectifier x + √(x² + 1) − 1
   */
  public Perceptron(Network like, boolean sines, double beta2, RandomGenerator random) {
    this.like = like;
    int fitting = 1;
    while (multiplications(fitting + 1) <= like.multiplications()) {
      fitting++;
    }
    width = fitting;
    int layers = like.passes();
    work =
        new Workspace(ChipDesign.of("1"), multiplications() + layers * width + like.outputs(), ROW);
    float[] factors = new float[work.values.length];
    Arrays.fill(factors, 1);
    adam = new Adam(factors, beta2);
    List<Stage> stages = new ArrayList<>();
    int at = 0;
    for (int layer = 0; layer < layers; layer++) {
      int columns = columns(layer, width);
      stages.add(
          new Chain(
              List.of(affine(at, width, columns, like.features(), 1, random), new Units(sines))));
      at += width * (columns + 1);
    }
    Stage units = new Passes(work, like.features(), width, like.memory(), stages);
    chain = new Chain(List.of(units, affine(at, like.outputs(), layers * width, 0, 0.1, random)));
    inputs = work.tile(like.features());
    deviations = work.tile(like.outputs());
  }

  /** The units in a layer. */
  public int width() {
    return width;
  }

  public int multiplications() {
    return multiplications(width);
  }

  /** One step of Adam on {@code d² + tail·d⁴}, over about this many rows drawn at random. */
  public synchronized void step(
      float[] x, float[] y, int batchSize, double tail, double rate, RandomGenerator random) {
    int features = like.features();
    int outputs = like.outputs();
    int rows = x.length / features;
    if (rows * features != x.length || rows * outputs != y.length) {
      throw new IllegalArgumentException("the tables do not hold the same rows");
    }
    chain.prepare();
    for (int block = 0; block < Tiles.blocks(batchSize); block++) {
      for (int s = 0; s < ROW; s++) {
        int row = random.nextInt(rows);
        Tiles.setColumn(inputs[0], s, x, row * features, features);
        Tiles.setColumn(deviations[0], s, y, row * outputs, outputs);
      }
      float[] predicted = chain.forward(inputs, 1)[0];
      for (int at = 0; at < outputs * ROW; at++) {
        float d = Tiles.at(predicted, at) - Tiles.at(deviations[0], at);
        Tiles.put(deviations[0], at, d * (1 + 2 * (float) tail * d * d) / batchSize);
      }
      chain.backward(deviations, 1);
    }
    chain.collect();
    adam.step(work.values, work.gradient, rate);
  }

  public synchronized float[] predict(float[] x) {
    int features = like.features();
    int outputs = like.outputs();
    if (x.length % features != 0) {
      throw new IllegalArgumentException(x.length + " numbers are no rows of " + features);
    }
    chain.prepare();
    float[] y = new float[x.length / features * outputs];
    for (int from = 0; from < x.length / features; from += ROW) {
      int count = Math.min(ROW, x.length / features - from);
      for (int s = 0; s < count; s++) {
        Tiles.setColumn(inputs[0], s, x, (from + s) * features, features);
      }
      float[][] predicted = chain.forward(inputs, 1);
      for (int i = 0; i < count * outputs; i++) {
        y[from * outputs + i] = Tiles.get(predicted, i % outputs, i / outputs);
      }
    }
    return y;
  }

  private int columns(int layer, int units) {
    return like.features() + Math.min(layer, like.memory()) * units;
  }

  private int multiplications(int units) {
    int sum = 0;
    for (int layer = 0; layer < like.passes(); layer++) {
      sum += units * (columns(layer, units) + like.outputs());
    }
    return sum;
  }

  // Its weights start at a place among the parameters, and its biases follow them.
  private Stage affine(
      int at, int rows, int columns, int given, double size, RandomGenerator random) {
    for (int i = 0; i < rows * (columns + 1); i++) {
      double sigma = i < rows * columns ? size / Math.sqrt(columns) : size;
      work.values[at + i] = (float) (sigma * random.nextGaussian());
    }
    if (like.passes() > 1) {
      adam.followAxesOf(at, rows, columns);
    }
    return new AffineStage(work, columns, given, at, at + rows * columns, rows, work.tile(rows));
  }

  /** A layer's nonlinearity, on a tile of one block. */
  private final class Units implements Stage {
    private final boolean sines;
    private final float[][] out = work.tile(width);
    private final float[] slopes = work.tile(width)[0];

    Units(boolean sines) {
      this.sines = sines;
    }

    @Override
    public float[][] forward(float[][] in, int blocks) {
      if (sines) {
        Phases.exponentiate(in[0], width * ROW, slopes, out[0]);
      } else {
        rectify(in[0], out[0]);
      }
      return out;
    }

    @Override
    public float[][] backward(float[][] gradient, int blocks) {
      Tiles.multiply(gradient[0], slopes, width * ROW);
      return gradient;
    }

    private void rectify(float[] from, float[] to) {
      for (int at = 0; at < width * ROW; at += Lanes.COUNT) {
        FloatVector x = load(from, at);
        FloatVector root = x.fma(x, all(1)).sqrt();
        store(slopes, at, x.add(root).div(root));
        store(to, at, x.add(root).sub(all(1)));
      }
    }
  }
}
