package eigenlight.engine;

import static eigenlight.engine.Tiles.ROW;

import eigenlight.optics.DetectorNoise;
import eigenlight.optics.Feed;
import eigenlight.optics.Hardware;
import eigenlight.optics.Light;
import eigenlight.optics.Loss;
import eigenlight.optics.Network;
import eigenlight.optics.Nonlinearity;
import eigenlight.optics.Parameters;
import eigenlight.optics.Part;
import eigenlight.optics.Section;
import java.util.ArrayList;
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

  /** One trip of the light: the feed, the chip and the detectors. */
  private record Pass(
      List<Stage> entrance, @Nullable PhaseFeed feed, Circuit circuit, Photodiodes photodiodes) {}

  private final Network network;
  private final Workspace work;
  private final Pass[] passes;
  private final Passes optics;
  private final Readout readout;
  private final TrainedLaw law;
  private final Batch batch;
  private final Gaussians meterNoise = new Gaussians();
  private final boolean budgetHasNoise;
  private final int capacity;
  private final int count;
  private final StuckHeaters stuck;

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
    passes = new Pass[network.passes()];
    List<Stage> chains = new ArrayList<>();
    int firstGain = Part.GAINS.start(network);
    for (int pass = 0; pass < passes.length; pass++) {
      Circuit circuit =
          new Circuit(work, network.firstHeater(), network.fedHeaters(), firstGain, false);
      circuit.use(hardware);
      PhaseFeed feed =
          network.feed().setsPhases()
              ? new PhaseFeed(work, network, pass, hardware, circuit.shifters)
              : null;
      List<Stage> entrance =
          feed != null ? List.of(feed) : Pipeline.fieldFeed(work, network, hardware);
      Pipeline pipeline = new Pipeline(work, network, circuit, entrance, batchSize, skips);
      Photodiodes photodiodes = new Photodiodes(work, network, pipeline.outputRows);
      passes[pass] = new Pass(entrance, feed, circuit, photodiodes);
      chains.add(new Chain(List.of(pipeline.chain, photodiodes)));
    }
    optics = new Passes(work, network.features(), network.detectors(), network.memory(), chains);
    readout = new Readout(work, network);
    // The nonlinear elements hold the values of the circuit that was set up last.
    law = new TrainedLaw(work, passes[passes.length - 1].circuit.shared, count);
    batch = new Batch(work, network.features(), network.outputs(), batchSize);
    budgetHasNoise = !DetectorNoise.of(network.chip()).isZero();
    stuck = new StuckHeaters(network, hardware);
  }

  // Fed phases take rows of their own, so their tile is one block. With passes the weights fill the
  // cache, and a longer tile loads them less often. A linear layer's matrix is a tile too, with a
  // column for each feature and the bias.
  private static int tileSamples(Network network, int batchSize) {
    int columns = network.feed() == Feed.LINEAR ? network.features() + 1 : 1;
    int most = network.feed() == Feed.PHASES && network.passes() == 1 ? ROW : MAX_TILE_SAMPLES;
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
    stuck.hold(work.values);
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
    for (Pass pass : passes) {
      pass.circuit.taps.drawNoise(radians, random);
      if (pass.feed != null) {
        pass.feed.setNoise(radians, random.nextLong());
      }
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
    prepare(
        passes.length > 1 && (loss.detectorNoise() > 0 || budgetHasNoise), loss.detectorNoise());
    readout.prepare(loss);
    Arrays.fill(work.gradient, 0);
    for (int tile = 0; tile < batch.tiles(); tile++) {
      int blocks = Tiles.blocks(batch.count(tile));
      drawMeterNoise(blocks);
      optics.backward(readout.backward(forward(tile), blocks, loss), blocks);
      for (Pass pass : passes) {
        law.collect(pass.circuit.probes, batch.count(tile));
      }
    }
    optics.collect();
    return readout.collect();
  }

  /** Each row's signal at each detector of each pass, row after row. It replaces the batch. */
  public float[] detect(float[] inputs) {
    return detect(inputs, null);
  }

  /** The same with the noise of the chip's budget, given each signal's standard Gaussian draw. */
  public synchronized float[] detect(float[] inputs, float @Nullable [] draws) {
    int rows = requireRows(inputs.length, network.features());
    int signals = network.signals();
    float[] out = new float[Math.multiplyExact(rows, signals)];
    prepare(draws != null, 0);
    for (int from = 0; from < rows; from += capacity) {
      loadInputs(inputs, from, Math.min(capacity, rows - from));
      for (int tile = 0; tile < batch.tiles(); tile++) {
        int first = from + tile * work.tileSamples;
        if (draws != null) {
          setMeterNoise(draws, first, batch.count(tile));
        }
        copy(forward(tile), signals, batch.count(tile), out, first * signals, signals);
      }
    }
    return out;
  }

  /** The field in every waveguide for each row, pass by pass. It replaces the loaded batch. */
  public synchronized Light light(float[] inputs) {
    int rows = requireRows(inputs.length, network.features());
    int[] widths = network.mesh().widths();
    float[][] fields = new float[widths.length][];
    for (int depth = 0; depth < widths.length; depth++) {
      fields[depth] = new float[Math.multiplyExact(rows, 2 * widths[depth] * passes.length)];
    }
    prepare(false, 0);
    int each = Math.min(capacity, work.tileSamples);
    for (int from = 0; from < rows; from += each) {
      int samples = Math.min(each, rows - from);
      loadInputs(inputs, from, samples);
      forward(0);
      for (int pass = 0; pass < passes.length; pass++) {
        trace(pass, samples, fields, from * passes.length + pass);
      }
    }
    return new Light(network.mesh(), fields);
  }

  // Runs one pass again section by section, since its pipeline may have merged some.
  private void trace(int pass, int samples, float[][] fields, int firstSample) {
    Circuit circuit = passes[pass].circuit;
    Stage feed = new Chain(passes[pass].entrance);
    feed.prepare();
    float[][] tile = feed.forward(optics.inputs[pass], Tiles.blocks(samples));
    int rows = 2 * network.chip().inputs();
    copy(tile, rows, samples, fields[0], firstSample * rows, passes.length * rows);
    for (int i = 0; i < circuit.stages.size(); i++) {
      Section section = circuit.sections.get(i);
      tile = circuit.stages.get(i).forward(tile, Tiles.blocks(samples));
      rows = 2 * section.outputs();
      // A last section beyond the mesh's layers only picks the watched outputs.
      if (section.layer() + 1 < fields.length) {
        copy(
            tile,
            rows,
            samples,
            fields[section.layer() + 1],
            firstSample * rows,
            passes.length * rows);
      }
    }
  }

  private void drawMeterNoise(int blocks) {
    for (Pass pass : passes) {
      for (int b = 0; pass.photodiodes.noisy && b < blocks; b++) {
        Arrays.fill(pass.photodiodes.draws[b], 0);
        meterNoise.add(1, pass.photodiodes.draws[b], network.detectors());
      }
    }
  }

  private void setMeterNoise(float[] draws, int firstRow, int samples) {
    int ports = network.detectors();
    for (int sample = 0, at = firstRow * network.signals(); sample < samples; sample++) {
      for (Pass pass : passes) {
        Tiles.setColumn(pass.photodiodes.draws[sample / ROW], sample % ROW, draws, at, ports);
        at += ports;
      }
    }
  }

  private void loadInputs(float[] inputs, int from, int samples) {
    batch.resize(samples);
    for (int i = 0; i < samples; i++) {
      batch.setInputs(i, inputs, from + i);
    }
  }

  // Each sample's rows go side by side, and the samples go stride apart.
  private static void copy(float[][] tile, int rows, int samples, float[] out, int at, int stride) {
    for (int sample = 0; sample < samples; sample++) {
      for (int row = 0; row < rows; row++) {
        out[at + sample * stride + row] = Tiles.get(tile, row, sample);
      }
    }
  }

  private void prepare(boolean noisyMeters, double relativeNoise) {
    stuck.hold(work.values);
    law.prepare();
    for (Pass pass : passes) {
      pass.circuit.taps.update(work.values, network.firstHeater());
      pass.photodiodes.noisy = noisyMeters;
      pass.photodiodes.relativeNoise = (float) relativeNoise;
    }
    optics.prepare();
  }

  private float[][] forward(int tile) {
    work.targets = batch.targets[tile];
    return optics.forward(batch.inputs[tile], Tiles.blocks(batch.count(tile)));
  }

  private static int requireRows(int numbers, int each) {
    if (numbers % each != 0) {
      throw new IllegalArgumentException(numbers + " numbers are no rows of " + each);
    }
    return numbers / each;
  }
}
