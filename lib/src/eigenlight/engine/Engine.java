package eigenlight.engine;

import static eigenlight.engine.Tiles.ROW;

import eigenlight.optics.Feed;
import eigenlight.optics.Hardware;
import eigenlight.optics.Light;
import eigenlight.optics.Loss;
import eigenlight.optics.Network;
import eigenlight.optics.Nonlinearity;
import eigenlight.optics.Parameters;
import eigenlight.optics.Part;
import eigenlight.optics.Section;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Runs a network forwards and backwards on batches, in single precision, allocating nothing. An
 * engine holds its own changing copy of the parameters, so each training has its own.
 *
 * <p>Tables of features and targets are flat arrays, row after row.
 */
public final class Engine {
  // A tile of this many samples of the paper's chip fits a level-1 cache.
  private static final int MAX_TILE_SAMPLES = 128;

  private final Network network;
  private final Workspace work;
  private final Circuit circuit;
  private final @Nullable PhaseFeed phaseFeed;
  private final List<Stage> entrance;
  private final Pipeline pipeline;
  private final Readout readout;
  private final TrainedLaw law;
  private final Batch batch;
  private final int capacity;
  private final int count;
  private final int weights;
  private final int[] stuckHeaters;
  private final float[] stuckRadians;

  /** With {@code skips}, blocks have the skip connections that {@link #setSkipWeight} fades. */
  public Engine(Parameters parameters, Hardware hardware, int batchSize, boolean skips) {
    if (batchSize < 1) {
      throw new IllegalArgumentException("a batch of " + batchSize + " samples");
    }
    network = parameters.network();
    capacity = batchSize;
    float[] flat = parameters.flat();
    count = flat.length;
    int lawParameters = network.chip().nonlinearity().parameters().size();
    work = new Workspace(network.chip(), count + lawParameters, tileSamples(network, batchSize));
    System.arraycopy(flat, 0, work.values, 0, count);
    circuit =
        new Circuit(
            work, network.firstHeater(), network.fedHeaters(), Part.GAINS.start(network), false);
    circuit.use(hardware);
    phaseFeed =
        network.feed().setsPhases()
            ? new PhaseFeed(work, network, hardware, circuit.shifters)
            : null;
    entrance = phaseFeed != null ? List.of(phaseFeed) : Pipeline.fieldFeed(work, network, hardware);
    pipeline = new Pipeline(work, network, circuit, entrance, batchSize, skips);
    readout = new Readout(work, network);
    law = new TrainedLaw(work, circuit, count);
    batch = new Batch(work, network.features(), network.outputs(), batchSize);
    weights = Part.WEIGHTS.start(network);
    stuckHeaters = new int[hardware.stuckHeaters().size()];
    stuckRadians = new float[stuckHeaters.length];
    int i = 0;
    for (var stuck : hardware.stuckHeaters().entrySet()) {
      stuckHeaters[i] = stuck.getKey();
      stuckRadians[i++] = stuck.getValue().floatValue();
    }
  }

  // Fed phases take rows of their own, so their tile is one block. A linear layer's matrix is a
  // tile too, with a column for each feature and the bias.
  private static int tileSamples(Network network, int batchSize) {
    int columns = network.feed() == Feed.LINEAR ? network.features() + 1 : 1;
    int most = network.feed() == Feed.PHASES ? ROW : MAX_TILE_SAMPLES;
    return Math.max(columns, Math.min(batchSize, most));
  }

  /**
   * The live flat vector: the parameters in the order of {@link Part}, the nonlinearity's as shares
   * of their ranges, and padding.
   */
  public float[] values() {
    return work.values;
  }

  /** The live gradient of the last {@link #differentiate}, in the same layout. */
  public float[] gradient() {
    return work.gradient;
  }

  /** A snapshot of the parameters, on a chip whose nonlinearity has its trained values. */
  public synchronized Parameters parameters() {
    holdStuckHeaters();
    Nonlinearity now = law.current();
    Network trained = now.equals(network.chip().nonlinearity()) ? network : network.with(now);
    return Parameters.of(trained, Arrays.copyOf(work.values, count));
  }

  /** Makes each gain layer approach a mean intensity at the rate α; 0 freezes them. */
  public synchronized void steerGains(double alpha, double intensity) {
    work.gainLevel = (float) intensity;
    work.gainRate = (float) alpha;
  }

  public synchronized void setSkipWeight(double weight) {
    work.skipWeight = (float) weight;
  }

  /** A user's loss sees each output as {@code centre + spread × output}. */
  public synchronized void setOutputUnits(double[] centres, double spread) {
    requireRows(centres.length, network.outputs());
    readout.centres = centres.clone();
    readout.spread = spread;
  }

  /** Draws a Gaussian error for every phase. One that is fed gets another for each sample. */
  public synchronized void drawPhaseNoise(double radians, RandomGenerator random) {
    circuit.taps.drawNoise(radians, random);
    if (phaseFeed != null) {
      phaseFeed.setNoise(radians, random.nextLong());
    }
  }

  /** Takes the rows {@code sequence[from]} and after as the batch. */
  public synchronized void load(
      float[] inputs, float[] targets, int[] sequence, int from, int samples) {
    int rows = requireRows(inputs.length, network.features());
    if (rows * network.outputs() != targets.length || samples < 1 || samples > capacity) {
      throw new IllegalArgumentException("the batch or its targets have the wrong size");
    }
    batch.resize(samples);
    for (int i = 0; i < samples; i++) {
      int row = Objects.checkIndex(sequence[from + i], rows);
      batch.setInputs(i, inputs, row);
      batch.setTargets(i, targets, row);
    }
  }

  /** Works out the loaded batch's mean loss, and its gradient. */
  public synchronized double differentiate(Loss loss) {
    prepare();
    pipeline.chain.prepare();
    readout.prepare(loss);
    Arrays.fill(work.gradient, 0);
    for (int tile = 0; tile < batch.tiles(); tile++) {
      int blocks = Tiles.blocks(batch.count(tile));
      float[][] fields = forward(tile);
      pipeline.chain.backward(readout.backward(fields, pipeline.outputRows, blocks, loss), blocks);
      law.collect(batch.count(tile));
    }
    pipeline.chain.collect();
    return readout.collect();
  }

  /** Each row's intensity at each detector, row after row. It replaces the loaded batch. */
  public synchronized float[] detect(float[] inputs) {
    int rows = requireRows(inputs.length, network.features());
    int detectors = network.detectors();
    float[] out = new float[Math.multiplyExact(rows, detectors)];
    prepare();
    pipeline.chain.prepare();
    for (int from = 0; from < rows; from += capacity) {
      loadInputs(inputs, from, Math.min(capacity, rows - from));
      for (int tile = 0; tile < batch.tiles(); tile++) {
        float[][] intensities = readout.detect(forward(tile), Tiles.blocks(batch.count(tile)));
        copy(intensities, detectors, batch.count(tile), out, from + tile * work.tileSamples);
      }
    }
    return out;
  }

  /** The field in every waveguide for each row. It replaces the loaded batch. */
  public synchronized Light light(float[] inputs) {
    int rows = requireRows(inputs.length, network.features());
    int[] widths = network.mesh().widths();
    float[][] fields = new float[widths.length][];
    for (int depth = 0; depth < widths.length; depth++) {
      fields[depth] = new float[Math.multiplyExact(rows, 2 * widths[depth])];
    }
    prepare();
    Stage feed = new Chain(entrance);
    feed.prepare();
    new Chain(circuit.stages).prepare();
    int each = Math.min(capacity, work.tileSamples);
    for (int from = 0; from < rows; from += each) {
      int samples = Math.min(each, rows - from);
      loadInputs(inputs, from, samples);
      work.targets = batch.targets[0];
      float[][] tile = feed.forward(batch.inputs[0], Tiles.blocks(samples));
      copy(tile, 2 * widths[0], samples, fields[0], from);
      for (int i = 0; i < circuit.stages.size(); i++) {
        Section section = circuit.sections.get(i);
        tile = circuit.stages.get(i).forward(tile, Tiles.blocks(samples));
        copy(tile, 2 * section.outputs(), samples, fields[section.layer() + 1], from);
      }
    }
    return new Light(network.mesh(), fields);
  }

  private void loadInputs(float[] inputs, int from, int samples) {
    batch.resize(samples);
    for (int i = 0; i < samples; i++) {
      batch.setInputs(i, inputs, from + i);
    }
  }

  private static void copy(float[][] tile, int rows, int samples, float[] out, int firstSample) {
    for (int sample = 0, at = firstSample * rows; sample < samples; sample++) {
      for (int row = 0; row < rows; row++) {
        out[at++] = Tiles.get(tile, row, sample);
      }
    }
  }

  private void prepare() {
    holdStuckHeaters();
    law.prepare();
    circuit.taps.update(work.values, network.firstHeater());
  }

  // Whatever an optimiser did to them since.
  private void holdStuckHeaters() {
    for (int i = 0; i < stuckHeaters.length; i++) {
      int heater = stuckHeaters[i];
      if (heater >= network.firstHeater()) {
        work.values[heater - network.firstHeater()] = stuckRadians[i];
      }
      if (heater < circuit.shifters.count) {
        int row = weights + heater * network.features();
        Arrays.fill(work.values, row, row + network.features(), 0);
      }
    }
  }

  private float[][] forward(int tile) {
    work.targets = batch.targets[tile];
    return pipeline.chain.forward(batch.inputs[tile], Tiles.blocks(batch.count(tile)));
  }

  private static int requireRows(int numbers, int each) {
    if (numbers % each != 0) {
      throw new IllegalArgumentException(numbers + " numbers are no rows of " + each);
    }
    return numbers / each;
  }
}
