package eigenlight.optics;

import java.util.Arrays;
import java.util.random.RandomGenerator;

/**
 * Runs a network forwards and backwards on batches, in single precision, allocating nothing. An
 * engine holds its own changing copy of the parameters, and serves one thread.
 */
public final class Engine {
  private final Workspace work;
  private final Circuit circuit;
  private final Stage chain;
  private final Readout readout;
  private final int batchSize;
  private final int phases;

  /** With {@code skips}, blocks have the skip connections that {@link #setSkipWeight} fades. */
  public Engine(Parameters parameters, Hardware hardware, int batchSize, boolean skips) {
    this.batchSize = batchSize;
    work = new Workspace(parameters, batchSize);
    circuit = new Circuit(work, hardware);
    chain = circuit.chain(batchSize, skips);
    readout = new Readout(work);
    phases = parameters.network().mesh().phases();
  }

  public Batch newBatch() {
    return new Batch(work, batchSize);
  }

  /** The live flat vector of parameters, laid out by {@link Part} and padded to whole vectors. */
  public float[] values() {
    return work.values;
  }

  /** The live gradient of the last {@link #differentiate}, in the same layout. */
  public float[] gradient() {
    return work.gradient;
  }

  /** A snapshot of the parameters. */
  public Parameters parameters() {
    return new Parameters(work.network, work.values);
  }

  /** Makes each gain layer approach a mean intensity at the rate α; 0 freezes them. */
  public void steerGains(double alpha, double intensity) {
    work.gainLevel = (float) intensity;
    work.gainRate = (float) alpha;
  }

  public void setSkipWeight(double weight) {
    work.skipWeight = (float) weight;
  }

  /** Draws a Gaussian error for every phase, which holds until the next draw. */
  public void drawPhaseNoise(double radians, RandomGenerator random) {
    for (int i = 0; i < phases; i++) {
      circuit.taps.noise[i] = (float) (radians * random.nextGaussian());
    }
  }

  /** Works out the batch's mean loss, and its gradient. */
  public double differentiate(Batch batch, Loss loss) {
    prepare();
    Arrays.fill(work.gradient, 0);
    for (int tile = 0; tile < batch.tiles(); tile++) {
      int blocks = Tiles.blocks(batch.count(tile));
      float[][] fields = forward(batch, tile);
      chain.backward(readout.backward(fields, circuit.outputRows(), blocks, loss), blocks);
    }
    chain.collect();
    return readout.collect();
  }

  /** Writes the batch's predictions, sample by sample, starting at {@code out[start]}. */
  public void predict(Batch batch, double[] out, int start) {
    prepare();
    int at = start;
    for (int tile = 0; tile < batch.tiles(); tile++) {
      forward(batch, tile);
      for (int sample = 0; sample < batch.count(tile); sample++) {
        for (int port = 0; port < work.network.order(); port++) {
          out[at++] = readout.prediction(port, sample);
        }
      }
    }
  }

  private void prepare() {
    circuit.taps.update(work.values);
    chain.prepare();
    readout.prepare();
  }

  private float[][] forward(Batch batch, int tile) {
    work.targets = batch.targets[tile];
    int blocks = Tiles.blocks(batch.count(tile));
    float[][] fields = chain.forward(batch.inputs[tile], blocks);
    readout.forward(fields, blocks);
    return fields;
  }
}
