package eigenlight.train;

import static eigenlight.io.InputException.require;

import com.google.common.primitives.Doubles;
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
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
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
  // Output o is offsets[o] + Σ scales[o][k] × signal k, in the user's units.
  private final double[][] scales;
  private final double[] offsets;
  // With several passes a signal is I / meanIntensity − 1. With one it is I, and this is empty.
  private final double[] meanIntensity;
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
    meanIntensity = parameters.get(Part.MEAN_INTENSITY);
    int ports = network.signals();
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

  /** Writes it as JSON. Any other file of this name is kept beside it. */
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
    return examples.rmse(predict(examples));
  }

  /**
   * The outputs for one row on any optics, such as a chip.
   *
   * @param optics sets every heater's phase, in radians and not wrapped, and gives each port's
   *     intensity in the mesh's unit. It is called once for each pass.
   */
  public double[] predict(double[] row, UnaryOperator<double[]> optics) {
    double[] intensities = {};
    for (int pass = 0; pass < network().passes(); pass++) {
      intensities = Doubles.concat(intensities, optics.apply(phases(row, intensities)));
    }
    return outputs(intensities);
  }

  /** The affine map from the detectors: the outputs for the ports' intensities, pass after pass. */
  public double[] outputs(double[] intensities) {
    int expected = network().passes() * chip().ports();
    require(
        intensities.length == expected || intensities.length == network().signals(),
        "an answer needs "
            + expected
            + " intensities, one for each port and pass, not "
            + intensities.length);
    double[] outputs = new double[offsets.length];
    readOut(Arrays.stream(intensities).map(this::signal).toArray(), outputs, 0);
    return outputs;
  }

  /** One row as the feed's weights see it: centred and scaled. */
  public float[] inputs(double... row) {
    requireSize(row.length, offsets.length);
    return units.inputs(row);
  }

  /** The map into the chip: every heater's phase for one row, in radians and not wrapped. */
  public double[] phases(double... row) {
    require(
        network().passes() == 1,
        "this network takes "
            + network().passes()
            + " passes, whose phases depend on the earlier readings; run it on a chip, or call"
            + " predict(row, optics)");
    return phases(row, new double[0]);
  }

  /** The same for the pass that follows these intensities, which are all the earlier passes'. */
  public double[] phases(double[] row, double[] earlier) {
    Network network = network();
    int pass = earlier.length / chip().ports();
    require(network.detector() != Detector.NONE, "a linear layer alone has no phases");
    require(
        earlier.length == pass * chip().ports() && pass < network.passes(),
        earlier.length + " intensities do not come before a pass of a " + network);
    float[] features = inputs(row);
    double[] inputs = new double[network.feedInputs(pass)];
    Arrays.setAll(
        inputs,
        i ->
            i < features.length
                ? features[i]
                : signal(earlier[earlier.length - inputs.length + i]));
    double[] phases = new double[chip().heaters()];
    int bias = network.firstPhase(pass);
    int weight = network.firstWeight(pass);
    for (int heater = network.firstHeater(); heater < phases.length; heater++) {
      phases[heater] = parameters.at(bias++);
      for (int i = 0; heater < network.fedHeaters() && i < inputs.length; i++) {
        phases[heater] += parameters.at(weight++) * inputs[i];
      }
    }
    if (network.firstHeater() > 0) {
      aimModulators(light(row), phases);
    }
    return phases;
  }

  /** The phases that the simulation sets for one row, pass by pass. */
  public List<double[]> phasesByPass(double... row) {
    float[] signals = detect(inputs(row));
    List<double[]> all = new ArrayList<>();
    for (int pass = 0; pass < network().passes(); pass++) {
      double[] earlier = new double[pass * chip().ports()];
      Arrays.setAll(earlier, i -> (signals[i] + 1.0) * meanIntensity[0]);
      all.add(phases(row, earlier));
    }
    return all;
  }

  /** The same answers from light at the ports that is this many times as strong. */
  public Regressor forLight(double factor) {
    return with(
        meanIntensity.length > 0
            ? parameters.with(Part.MEAN_INTENSITY, factor * meanIntensity[0])
            : parameters.with(
                Part.LOG_OUTPUT_RATIO,
                parameters.get(Part.LOG_OUTPUT_RATIO)[0] - Math.log(factor)));
  }

  /** The light in every waveguide, for whole rows of inputs end to end. Each pass is a sample. */
  public Light light(double... rows) {
    return engine().light(units.inputs(rows));
  }

  @Override
  public String toString() {
    return "trained " + network();
  }

  /** The outputs for whole rows of inputs end to end. */
  public double[] predictRows(double[] rows) {
    Parallel.checkStopped();
    float[] detected = detect(units.inputs(rows));
    double[] signals = new double[network().signals()];
    double[] outputs = new double[detected.length / signals.length * offsets.length];
    for (int row = 0; row < detected.length / signals.length; row++) {
      for (int i = 0; i < signals.length; i++) {
        signals[i] = detected[row * signals.length + i];
      }
      readOut(signals, outputs, row * offsets.length);
    }
    return outputs;
  }

  private float[] detect(float[] inputs) {
    if (DetectorNoise.of(chip()).isZero()) {
      return engine().detect(inputs);
    }
    int features = network().features();
    int signals = network().signals();
    float[] draws = new float[inputs.length / features * signals];
    for (int from = 0, at = 0; from < inputs.length; from += features) {
      SplittableRandom random =
          new SplittableRandom(Arrays.hashCode(Arrays.copyOfRange(inputs, from, from + features)));
      for (int i = 0; i < signals; i++) {
        draws[at++] = (float) random.nextGaussian();
      }
    }
    return engine().detect(inputs, draws);
  }

  private double signal(double intensity) {
    return meanIntensity.length == 0 ? intensity : intensity / meanIntensity[0] - 1;
  }

  private void readOut(double[] signals, double[] outputs, int at) {
    for (int out = 0; out < offsets.length; out++) {
      double sum = offsets[out];
      for (int port = 0; port < scales[out].length; port++) {
        sum += scales[out][port] * signals[port];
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
