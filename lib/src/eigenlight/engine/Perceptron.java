package eigenlight.engine;

import static eigenlight.engine.Lanes.all;
import static eigenlight.engine.Tiles.ROW;
import static eigenlight.engine.Tiles.load;
import static eigenlight.engine.Tiles.store;

import eigenlight.optics.ChipDesign;
import java.util.Arrays;
import java.util.random.RandomGenerator;
import jdk.incubator.vector.FloatVector;

/**
 * A network with no light: two affine maps around a smooth rectifier, {@code x + √(x² + 1)}. Tables
 * are flat arrays, row after row.
 */
public final class Perceptron {
  private final int features;
  private final int hidden;
  private final int outputs;
  private final int offsets;
  private final Workspace work;
  private final AffineStage first;
  private final AffineStage second;
  private final float[][] inputs;
  private final float[][] roots;
  private final float[][] units;
  private final float[][] deviations;
  private final Adam adam;

  public Perceptron(int features, int hidden, int outputs, RandomGenerator random) {
    this.features = features;
    this.hidden = hidden;
    this.outputs = outputs;
    int biases = features * hidden;
    int readout = biases + hidden;
    offsets = readout + hidden * outputs;
    work = new Workspace(ChipDesign.of("1"), offsets + outputs, ROW);
    units = work.tile(hidden);
    first = new AffineStage(work, features, 0, biases, hidden, units);
    second = new AffineStage(work, hidden, readout, -1, outputs, work.tile(outputs));
    inputs = work.tile(features + 1);
    Tiles.fill(inputs[0], features * ROW, (features + 1) * ROW, 1);
    roots = work.tile(hidden);
    deviations = work.tile(outputs);
    for (int i = 0; i < offsets; i++) {
      double sigma =
          i < biases ? 1 / Math.sqrt(features) : i < readout ? 1 : 0.1 / Math.sqrt(hidden);
      work.values[i] = (float) (sigma * random.nextGaussian());
    }
    float[] factors = new float[work.values.length];
    Arrays.fill(factors, 1);
    adam = new Adam(factors, 0.99);
  }

  /** One step of Adam on {@code d² + tail·d⁴}, over about this many rows drawn at random. */
  public synchronized void step(
      float[] x, float[] y, int batchSize, double tail, double rate, RandomGenerator random) {
    int rows = x.length / features;
    if (rows * features != x.length || rows * outputs != y.length) {
      throw new IllegalArgumentException("the tables do not hold the same rows");
    }
    first.prepare();
    second.prepare();
    Arrays.fill(work.gradient, 0);
    for (int block = 0; block < Tiles.blocks(batchSize); block++) {
      for (int s = 0; s < ROW; s++) {
        int row = random.nextInt(rows);
        Tiles.setColumn(inputs[0], s, x, row * features, features);
        Tiles.setColumn(deviations[0], s, y, row * outputs, outputs);
      }
      float[] sums = forward();
      for (int at = 0; at < outputs * ROW; at++) {
        float d =
            Tiles.at(sums, at) + work.values[offsets + at / ROW] - Tiles.at(deviations[0], at);
        float derivative = d * (1 + 2 * (float) tail * d * d) / batchSize;
        Tiles.put(deviations[0], at, derivative);
        work.gradient[offsets + at / ROW] += derivative;
      }
      float[][] gradient = second.backward(deviations, 1);
      pullBack(gradient[0]);
      first.backward(gradient, 1);
    }
    first.collect();
    second.collect();
    adam.step(work.values, work.gradient, rate);
  }

  public synchronized float[] predict(float[] x) {
    if (x.length % features != 0) {
      throw new IllegalArgumentException(x.length + " numbers are no rows of " + features);
    }
    first.prepare();
    second.prepare();
    float[] y = new float[x.length / features * outputs];
    for (int from = 0; from < x.length / features; from += ROW) {
      int count = Math.min(ROW, x.length / features - from);
      for (int s = 0; s < count; s++) {
        Tiles.setColumn(inputs[0], s, x, (from + s) * features, features);
      }
      float[] sums = forward();
      for (int i = 0; i < count * outputs; i++) {
        int out = i % outputs;
        y[from * outputs + i] =
            Tiles.at(sums, out * ROW + i / outputs) + work.values[offsets + out];
      }
    }
    return y;
  }

  private float[] forward() {
    rectify(first.forward(inputs, 1)[0], roots[0]);
    return second.forward(units, 1)[0];
  }

  private void rectify(float[] values, float[] kept) {
    for (int at = 0; at < hidden * ROW; at += Lanes.COUNT) {
      FloatVector x = load(values, at);
      FloatVector root = x.fma(x, all(1)).sqrt();
      store(kept, at, root);
      store(values, at, x.add(root));
    }
  }

  // The rectifier's derivative is its value over the root.
  private void pullBack(float[] gradient) {
    float[] values = units[0];
    float[] kept = roots[0];
    for (int at = 0; at < hidden * ROW; at += Lanes.COUNT) {
      store(gradient, at, load(gradient, at).mul(load(values, at)).div(load(kept, at)));
    }
  }
}
