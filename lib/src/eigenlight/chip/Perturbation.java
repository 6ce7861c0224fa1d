package eigenlight.chip;

import eigenlight.data.Examples;
import eigenlight.engine.Adam;
import eigenlight.optics.Detector;
import eigenlight.optics.Network;
import eigenlight.optics.Parameters;
import eigenlight.optics.Part;
import eigenlight.train.Regressor;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;

/**
 * Gradient descent on the chip itself, with derivatives measured by nudging its settings: finite
 * differences or SPSA. The twin only turns settings into volts.
 *
 * <p>The settings are the phases, and the biases of a feed of fields. A weight's derivative is its
 * bias's times its input, and the readout's is arithmetic, so neither costs a reading.
 */
final class Perturbation {
  /** In radians, or the linear layer's units. Smaller nudges drown in the meters' noise. */
  private static final double NUDGE = 0.06;

  private static final double BETA2 = 0.999;

  /** The readings that a run takes for each one that it is asked for, at most. */
  private static final double CHECKED = 1.05;

  private final boolean oneAtATime;
  private final double rate;
  private final double spread;
  private final ChipRun run;
  private final TunedRegressor start;
  private final Network network;
  private final SplittableRandom random;

  private final int count;
  private final float[] values;
  private final int[] settings;

  Perturbation(Tuning tuning, ChipRun run, TunedRegressor start) {
    this.run = run;
    this.start = start;
    oneAtATime = tuning.method() == Tuning.Method.FINITE_DIFFERENCES;
    rate = tuning.pace() * (oneAtATime ? 3e-3 : 1e-3);
    network = start.regressor().network();
    spread = TuningData.spread(start.data().validation());
    random = new SplittableRandom(tuning.seed());
    float[] flat = start.regressor().parameters().flat();
    count = flat.length;
    values = Arrays.copyOf(flat, Adam.padded(count));
    settings = IntStream.concat(indices(Part.PHASES), indices(Part.BIAS)).toArray();
  }

  /** Takes one Adam step for each row, at a falling rate, while readings are left for one. */
  TunedRegressor descend(IntSupplier readingsLeft) {
    float[] factors = new float[values.length];
    Arrays.fill(factors, 1);
    if (network.feed().setsPhases()) {
      // Adam moves every weight by about the rate, and so a fed phase by √features times that.
      indices(Part.WEIGHTS).forEach(i -> factors[i] /= (float) Math.sqrt(network.features()));
    }
    Adam adam = new Adam(factors, BETA2);
    Examples training = start.data().training();
    double budget = readingsLeft.getAsInt();
    while (readingsLeft.getAsInt() >= CHECKED * (oneAtATime ? settings.length + 1 : 2)) {
      double share = readingsLeft.getAsInt() / budget;
      int row = random.nextInt(training.size());
      double[] targets = new double[training.outputs()];
      Arrays.setAll(targets, output -> training.target(row, output));
      adam.step(values, gradient(training.row(row), targets), rate * share);
    }
    return start.with(current());
  }

  private float[] gradient(double[] row, double[] targets) {
    float[] gradient = new float[values.length];
    Regressor regressor = current();
    double[] light =
        oneAtATime
            ? differences(regressor, row, targets, gradient)
            : spsa(regressor, row, targets, gradient);
    float[] inputs = regressor.inputs(row);
    int biases = (network.feed().setsPhases() ? Part.PHASES : Part.BIAS).start(network);
    for (int i = 0; i < Part.WEIGHTS.size(network); i++) {
      gradient[Part.WEIGHTS.start(network) + i] =
          gradient[biases + i / inputs.length] * inputs[i % inputs.length];
    }
    addReadout(regressor, light, targets, gradient);
    return gradient;
  }

  // Adam sets each parameter's step by itself, so constant factors are left out.
  private void addReadout(Regressor regressor, double[] light, double[] targets, float[] gradient) {
    double[] outputs = regressor.outputs(light);
    double[] inTheDark = regressor.outputs(new double[light.length]);
    int scales = Part.PORT_SCALES.start(network);
    for (int out = 0; out < targets.length; out++) {
      double error = pull(outputs[out] - targets[out]);
      gradient[Part.LOG_OUTPUT_RATIO.start(network)] +=
          (float) (error * (outputs[out] - inTheDark[out]));
      if (network.detector() == Detector.RATIO) {
        continue;
      }
      gradient[Part.PORT_OFFSETS.start(network) + out] = (float) error;
      if (network.detector() == Detector.PER_PORT) {
        gradient[scales + out] = (float) (error * light[out]);
      }
      for (int port = 0; network.detector() == Detector.AFFINE && port < light.length; port++) {
        gradient[scales + out * light.length + port] = (float) (error * light[port]);
      }
    }
  }

  /** Fills in each setting's derivative, and returns the intensities with no nudge. */
  private double[] differences(
      Regressor regressor, double[] row, double[] targets, float[] gradient) {
    double[] light = measure(row, new double[settings.length]);
    double[] centre = regressor.outputs(light);
    for (int i = 0; i < settings.length; i++) {
      double[] nudges = new double[settings.length];
      // A random sign keeps the centre's noise and the curvature from biasing all alike.
      nudges[i] = randomNudge();
      double[] nudged = regressor.outputs(measure(row, nudges));
      gradient[settings[i]] = (float) (change(centre, targets, centre, nudged) / nudges[i]);
    }
    return light;
  }

  private double[] spsa(Regressor regressor, double[] row, double[] targets, float[] gradient) {
    double[] nudges = new double[settings.length];
    Arrays.setAll(nudges, i -> randomNudge());
    double[] ahead = measure(row, nudges);
    double[] behind = measure(row, Arrays.stream(nudges).map(n -> -n).toArray());
    double[] light = new double[ahead.length];
    Arrays.setAll(light, port -> (ahead[port] + behind[port]) / 2);
    double change =
        change(
            regressor.outputs(light), targets, regressor.outputs(behind), regressor.outputs(ahead));
    for (int i = 0; i < settings.length; i++) {
      gradient[settings[i]] = (float) (change / (2 * nudges[i]));
    }
    return light;
  }

  /** The first-order change of the loss at the centre, between two predictions. */
  private double change(double[] centre, double[] targets, double[] from, double[] to) {
    double change = 0;
    for (int out = 0; out < targets.length; out++) {
      change += pull(centre[out] - targets[out]) * (to[out] - from[out]);
    }
    return change;
  }

  /** Half the derivative of d² + d⁴, which weighs large deviations as the best recipe does. */
  private double pull(double deviation) {
    return deviation * (1 + 2 * Math.pow(deviation / spread, 2));
  }

  private double randomNudge() {
    return random.nextBoolean() ? NUDGE : -NUDGE;
  }

  /** The intensities at the ports, with the settings nudged. */
  private double[] measure(double[] row, double[] nudges) {
    float[] nudged = Arrays.copyOf(values, count);
    for (int i = 0; i < settings.length; i++) {
      nudged[settings[i]] += (float) nudges[i];
    }
    Regressor regressor = start.regressor().with(Parameters.of(network, nudged));
    Electronics electronics = new Electronics(regressor, start.twin());
    return electronics.intensities(run.tracker.base(), run.read(electronics.phases(row)));
  }

  private Regressor current() {
    return start.regressor().with(Parameters.of(network, Arrays.copyOf(values, count)));
  }

  private IntStream indices(Part part) {
    return IntStream.range(part.start(network), part.start(network) + part.size(network));
  }
}
