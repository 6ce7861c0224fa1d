package eigenlight.train;

import static eigenlight.io.InputException.require;

import eigenlight.data.Examples;
import eigenlight.engine.Engine;
import eigenlight.io.InputException;
import eigenlight.optics.ChipDesign;
import eigenlight.optics.Detector;
import eigenlight.optics.DetectorNoise;
import eigenlight.optics.Hardware;
import eigenlight.optics.Light;
import eigenlight.optics.Network;
import eigenlight.optics.Nonlinearity;
import eigenlight.optics.Parameters;
import eigenlight.optics.Part;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import org.apache.commons.math3.complex.Complex;

/**
 * A trained network from a row of inputs to a row of outputs, on the hardware that it was trained
 * for. Immutable.
 *
 * <p>Where the chip's budget gives the laser's power, answers include the detectors' noise. It is
 * seeded by the row, so a row always gets the same answer.
 */
public final class Regressor {
  // Fixed, since the engine's arithmetic follows it: a row then gives the same bits in any set.
  private static final int BATCH = 512;

  final Units units;

  private final Parameters parameters;
  private final Hardware hardware;
  // Output o is offsets[o] + Σ scales[o][port] × intensity, in the user's units.
  private final double[][] scales;
  private final double[] offsets;
  // Weak, as a training keeps a hundred checkpoints and an engine can take megabytes.
  private volatile WeakReference<Engine> engine = new WeakReference<>(null);

  Regressor(Parameters parameters, Units units, Hardware hardware) {
    Network network = parameters.network();
    hardware.requireFits(network.chip());
    this.parameters = parameters;
    this.units = units;
    this.hardware = hardware;
    double ratio = units.outputSpread * Math.exp(parameters.get(Part.LOG_OUTPUT_RATIO)[0]);
    double[] own = parameters.get(Part.PORT_SCALES);
    double[] added = parameters.get(Part.PORT_OFFSETS);
    int ports = network.detectors();
    scales = new double[network.outputs()][ports];
    offsets = units.outputCentres.clone();
    for (int out = 0; out < offsets.length; out++) {
      offsets[out] += added.length > 0 ? units.outputSpread * added[out] : 0;
      scales[out][out] = ratio * (own.length > 0 ? own[out] : 1);
      for (int port = 0; network.detector() == Detector.AFFINE && port < ports; port++) {
        scales[out][port] = ratio * own[out * ports + port];
      }
    }
  }

  /** If it has a nonlinearity of your own, pass that too. */
  public static Regressor load(Path file, Nonlinearity... own) {
    return ModelFile.REGRESSOR.read(file, json -> ModelFile.regressor(json, own));
  }

  public static Regressor load(String file, Nonlinearity... own) {
    return load(Path.of(file), own);
  }

  public void save(Path file) {
    ModelFile.REGRESSOR.write(file, ModelFile.toJson(this));
  }

  public void save(String file) {
    save(Path.of(file));
  }

  public Network network() {
    return parameters.network();
  }

  public Parameters parameters() {
    return parameters;
  }

  public Hardware hardware() {
    return hardware;
  }

  /** The same with other values, for a network with as many inputs and outputs. */
  public Regressor with(Parameters other) {
    requireSize(other.network().features(), other.network().outputs());
    return new Regressor(other, units, hardware);
  }

  /** The same values on other hardware, with no retraining. */
  public Regressor with(Hardware other) {
    return new Regressor(parameters, units, other);
  }

  /** The same with one draw of Gaussian error on every phase that it sets. */
  public Regressor withPhaseNoise(double radians, RandomGenerator random) {
    if (!(radians >= 0 && radians <= 2 * Math.PI)) {
      throw new InputException("phase noise is 0 to 2 pi radians, not " + radians);
    }
    double[] phases = parameters.get(Part.PHASES);
    for (int i = 0; i < phases.length; i++) {
      phases[i] += radians * random.nextGaussian();
    }
    return with(parameters.with(Part.PHASES, phases));
  }

  /** The outputs for one row of inputs. */
  public double[] predict(double... row) {
    requireSize(row.length, offsets.length);
    return predictRows(row);
  }

  /** The outputs for every example, row after row. */
  public double[] predict(Examples examples) {
    requireSize(examples.features(), examples.outputs());
    return predictRows(examples.inputs());
  }

  /** The root mean square deviation from the targets. */
  public double rmse(Examples examples) {
    double[] predicted = predict(examples);
    double[] targets = examples.targets();
    double sum = 0;
    for (int i = 0; i < targets.length; i++) {
      double deviation = (predicted[i] - targets[i]) / units.outputSpread;
      sum += deviation * deviation;
    }
    return units.outputSpread * Math.sqrt(sum / targets.length);
  }

  /** The affine map from the detectors: the outputs that the ports' intensities stand for. */
  public double[] outputs(double[] intensities) {
    if (intensities.length != network().detectors() && intensities.length != chip().ports()) {
      throw new InputException(
          "the chip has " + chip().ports() + " ports, not " + intensities.length);
    }
    double[] outputs = new double[offsets.length];
    readOut(intensities, outputs, 0);
    return outputs;
  }

  /** One row as the feed's weights see it: centred and scaled. */
  public float[] inputs(double... row) {
    requireSize(row.length, offsets.length);
    return units.inputs(row);
  }

  /** The map into the chip: every heater's phase for one row, in radians and not wrapped. */
  public double[] phases(double... row) {
    Network network = network();
    requireSize(row.length, offsets.length);
    require(network.detector() != Detector.NONE, "a linear layer alone has no phases");
    double[] phases = new double[chip().heaters()];
    double[] shared = parameters.get(Part.PHASES);
    System.arraycopy(shared, 0, phases, network.firstHeater(), shared.length);
    if (!network.feed().setsPhases()) {
      aimModulators(light(row), phases);
      return phases;
    }
    double[] weights = parameters.get(Part.WEIGHTS);
    float[] inputs = units.inputs(row);
    for (int heater = 0, at = 0; at < weights.length; heater++) {
      for (float input : inputs) {
        phases[heater] += weights[at++] * input;
      }
    }
    return phases;
  }

  /** The light in every waveguide, for whole rows of inputs end to end. */
  public Light light(double... rows) {
    return engine().light(units.inputs(rows));
  }

  @Override
  public String toString() {
    return "trained " + network();
  }

  /** The outputs for whole rows of inputs end to end. */
  double[] predictRows(double[] rows) {
    Parallel.checkStopped();
    float[] inputs = units.inputs(rows);
    float[] detected = engine().detect(inputs);
    int features = network().features();
    DetectorNoise noise = DetectorNoise.of(chip());
    boolean noisy = !noise.isZero() && network().detector() != Detector.NONE;
    double[] intensities = new double[network().detectors()];
    double[] outputs = new double[inputs.length / features * offsets.length];
    for (int row = 0; row < inputs.length / features; row++) {
      for (int port = 0; port < intensities.length; port++) {
        intensities[port] = detected[row * intensities.length + port];
      }
      if (noisy) {
        int seed =
            Arrays.hashCode(Arrays.copyOfRange(inputs, row * features, (row + 1) * features));
        SplittableRandom random = new SplittableRandom(seed);
        for (int port = 0; port < intensities.length; port++) {
          intensities[port] += noise.deviation(intensities[port]) * random.nextGaussian();
        }
      }
      readOut(intensities, outputs, row * offsets.length);
    }
    return outputs;
  }

  private void readOut(double[] intensities, double[] outputs, int at) {
    for (int out = 0; out < offsets.length; out++) {
      double sum = offsets[out];
      for (int port = 0; port < scales[out].length; port++) {
        sum += scales[out][port] * intensities[port];
      }
      outputs[at + out] = sum;
    }
  }

  private void aimModulators(Light light, double[] phases) {
    for (int input = 0; input < chip().inputs(); input++) {
      Complex a = hardware.modulatorField(chip(), 2 * input);
      Complex b = hardware.modulatorField(chip(), 2 * input + 1);
      Complex field = new Complex(light.re(0, 0, input), light.im(0, 0, input));
      require(
          field.abs() < (1 + 1e-5) * (a.abs() + b.abs()),
          "this model needs a brighter field than a modulator gives; train one with the phase"
              + " feed");
      System.arraycopy(hardware.modulatorPhases(chip(), input, field), 0, phases, 2 * input, 2);
    }
  }

  private ChipDesign chip() {
    return network().chip();
  }

  private Engine engine() {
    Engine known = engine.get();
    if (known == null) {
      known = new Engine(parameters, hardware, BATCH, false);
      engine = new WeakReference<>(known);
    }
    return known;
  }

  private void requireSize(int features, int outputs) {
    if (features != network().features() || outputs != offsets.length) {
      throw new InputException(
          "the network takes rows of "
              + network().features()
              + " inputs to "
              + offsets.length
              + " outputs, not "
              + features
              + " to "
              + outputs);
    }
  }
}
