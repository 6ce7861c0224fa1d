package eigenlight.chip;

import eigenlight.data.Samples;
import eigenlight.data.SymmetricMatrix;
import eigenlight.engine.Adam;
import eigenlight.engine.Engine;
import eigenlight.optics.Detector;
import eigenlight.optics.Hardware;
import eigenlight.optics.Network;
import eigenlight.optics.Part;
import eigenlight.train.Model;
import eigenlight.train.Regressor;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Gradient descent on the chip itself, with derivatives measured by nudging its settings: finite
 * differences or SPSA. The twin only turns settings into volts.
 *
 * <p>The settings are the phases, and the biases of a feed of fields. A weight's derivative is its
 * bias's times the matrix element, and the readout's is arithmetic, so neither costs a reading.
 */
final class Perturbation {
  /** In radians, or the linear layer's units. Smaller nudges drown in the meters' noise. */
  private static final double NUDGE = 0.06;

  private static final double BETA2 = 0.999;

  private final boolean oneAtATime;
  private final double rate;
  private final Tracker tracker;
  private final TunedModel start;
  private final Network network;
  private final SplittableRandom random;

  /** Holds the parameters as one flat vector; it computes nothing here. */
  private final Engine store;

  private final int[] settings;

  Perturbation(Tuning tuning, Tracker tracker, TunedModel start) {
    this.tracker = tracker;
    this.start = start;
    oneAtATime = tuning.method() == Tuning.Method.FINITE_DIFFERENCES;
    rate = tuning.pace() * (oneAtATime ? 3e-3 : 1e-3);
    network = start.model().network();
    random = new SplittableRandom(tuning.seed());
    store = new Engine(start.model().parameters(), Hardware.IDEAL, 1, false);
    settings = IntStream.concat(indices(Part.PHASES), indices(Part.BIAS)).toArray();
  }

  /**
   * Takes one Adam step for each matrix, at a falling rate, until {@code kept} readings are left.
   */
  TunedModel descend(Samples training, CappedChip chip, int kept) {
    float[] factors = new float[store.values().length];
    Arrays.fill(factors, 1);
    if (network.feed().setsPhases()) {
      // Adam moves every weight by about the rate, and so a fed phase by √features times that.
      indices(Part.WEIGHTS).forEach(i -> factors[i] /= (float) Math.sqrt(network.features()));
    }
    Adam adam = new Adam(factors, BETA2);
    double budget = chip.left() - kept;
    while (Tracker.answersWithin(chip.left() - kept) >= (oneAtATime ? settings.length + 1 : 2)) {
      double share = (chip.left() - kept) / budget;
      SymmetricMatrix matrix = training.get(random.nextInt(training.size()));
      adam.step(
          store.values(), gradient(start.model().form().place(matrix).matrix()), rate * share);
    }
    return start.with(current());
  }

  private float[] gradient(SymmetricMatrix placed) {
    float[] gradient = new float[store.values().length];
    double[] row = placed.upper();
    double[] exact = placed.eigenvalues();
    Regressor regressor = current().regressor();
    double[] light =
        oneAtATime
            ? differences(regressor, row, exact, gradient)
            : spsa(regressor, row, exact, gradient);
    float[] inputs = regressor.inputs(row);
    int biases = (network.feed().setsPhases() ? Part.PHASES : Part.BIAS).start(network);
    for (int i = 0; i < Part.WEIGHTS.size(network); i++) {
      gradient[Part.WEIGHTS.start(network) + i] =
          gradient[biases + i / inputs.length] * inputs[i % inputs.length];
    }
    addReadout(regressor, light, exact, gradient);
    return gradient;
  }

  // Adam sets each parameter's step by itself, so constant factors are left out.
  private void addReadout(Regressor regressor, double[] light, double[] exact, float[] gradient) {
    double[] outputs = regressor.outputs(light);
    double[] inTheDark = regressor.outputs(new double[light.length]);
    int scales = Part.PORT_SCALES.start(network);
    for (int out = 0; out < exact.length; out++) {
      double error = pull(outputs[out] - exact[out]);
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
      Regressor regressor, double[] row, double[] exact, float[] gradient) {
    double[] light = measure(row, new double[settings.length]);
    double[] centre = regressor.outputs(light);
    for (int i = 0; i < settings.length; i++) {
      double[] nudges = new double[settings.length];
      // A random sign keeps the centre's noise and the curvature from biasing all alike.
      nudges[i] = randomNudge();
      double[] nudged = regressor.outputs(measure(row, nudges));
      gradient[settings[i]] = (float) (change(centre, exact, centre, nudged) / nudges[i]);
    }
    return light;
  }

  private double[] spsa(Regressor regressor, double[] row, double[] exact, float[] gradient) {
    double[] nudges = new double[settings.length];
    Arrays.setAll(nudges, i -> randomNudge());
    double[] ahead = measure(row, nudges);
    double[] behind = measure(row, Arrays.stream(nudges).map(n -> -n).toArray());
    double[] light = new double[ahead.length];
    Arrays.setAll(light, port -> (ahead[port] + behind[port]) / 2);
    double change =
        change(
            regressor.outputs(light), exact, regressor.outputs(behind), regressor.outputs(ahead));
    for (int i = 0; i < settings.length; i++) {
      gradient[settings[i]] = (float) (change / (2 * nudges[i]));
    }
    return light;
  }

  /** The first-order change of the loss at the centre, between two predictions. */
  private double change(double[] centre, double[] exact, double[] from, double[] to) {
    double change = 0;
    for (int out = 0; out < exact.length; out++) {
      change += pull(centre[out] - exact[out]) * (to[out] - from[out]);
    }
    return change;
  }

  /** Half the derivative of d² + d⁴, which weighs large deviations as the best recipe does. */
  private double pull(double deviation) {
    double tolerances = deviation / start.model().form().tolerance(start.model().domain());
    return deviation * (1 + 2 * tolerances * tolerances);
  }

  private double randomNudge() {
    return random.nextBoolean() ? NUDGE : -NUDGE;
  }

  /** The intensities at the ports, with the settings nudged. */
  private double[] measure(double[] row, double[] nudges) {
    float[] values = store.values();
    float[] held = values.clone();
    for (int i = 0; i < settings.length; i++) {
      values[settings[i]] += (float) nudges[i];
    }
    double[] phases = new Electronics(current().regressor(), start.twin()).phases(row);
    System.arraycopy(held, 0, values, 0, held.length);
    double[][] light = new double[1][];
    tracker.run(
        1,
        i ->
            new Tracker.Request(
                phases, watts -> light[0] = start.electronics.intensities(tracker.base(), watts)));
    return light[0];
  }

  private Model current() {
    return start.model().with(store.parameters());
  }

  private IntStream indices(Part part) {
    return IntStream.range(part.start(network), part.start(network) + part.size(network));
  }
}
