package eigenlight.chip;

import eigenlight.data.Samples;
import eigenlight.data.SymmetricMatrix;
import eigenlight.engine.Adam;
import eigenlight.engine.Engine;
import eigenlight.optics.Hardware;
import eigenlight.optics.Network;
import eigenlight.optics.Part;
import eigenlight.train.Model;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Gradient descent on the chip itself, with slopes measured by nudging its settings: finite
 * differences or SPSA. The twin only turns settings into volts.
 *
 * <p>The settings are the mesh phases and the linear layer's biases. A weight's slope is its bias's
 * times the matrix element, and a detector's is arithmetic, so neither costs a reading.
 */
final class Perturbation {
  /** In radians, or the linear layer's units. Smaller nudges drown in the meters' noise. */
  private static final double NUDGE = 0.06;

  private static final double BETA2 = 0.999;

  private final boolean oneAtATime;
  private final double rate;
  private final Chip chip;
  private final TunedModel start;
  private final Network network;
  private final SplittableRandom random;

  /** Holds the parameters as one flat vector; it computes nothing here. */
  private final Engine store;

  private final int[] settings;

  Perturbation(Tuning tuning, Chip chip, TunedModel start) {
    this.chip = chip;
    this.start = start;
    oneAtATime = tuning.method() == Tuning.Method.FINITE_DIFFERENCES;
    rate = tuning.pace() * (oneAtATime ? 3e-3 : 1e-3);
    network = start.model().network();
    random = new SplittableRandom(tuning.seed());
    store = new Engine(start.model().parameters(), Hardware.IDEAL, 1, false);
    settings = IntStream.concat(indices(Part.PHASES), indices(Part.BIAS)).toArray();
  }

  /** Takes one Adam step for each matrix, at a falling rate, until the readings are spent. */
  TunedModel descend(Samples training, int readings) {
    float[] paces = new float[store.values().length];
    Arrays.fill(paces, 1);
    Adam adam = new Adam(paces, BETA2);
    int steps = readings / (oneAtATime ? settings.length + 1 : 2);
    for (int step = 0; step < steps; step++) {
      float[] gradient = gradient(training, random.nextInt(training.size()));
      adam.step(store.values(), gradient, rate * (1 - (double) step / steps));
    }
    return current();
  }

  private float[] gradient(Samples training, int sample) {
    SymmetricMatrix matrix = training.get(sample);
    float[] gradient = new float[store.values().length];
    double[] exact = new double[network.outputs()];
    Arrays.setAll(exact, port -> training.eigenvalue(sample, port));
    double[] centre =
        oneAtATime ? differences(matrix, exact, gradient) : spsa(matrix, exact, gradient);
    float[] inputs = start.model().regressor().inputs(matrix.upper());
    for (int i = 0; i < Part.WEIGHTS.size(network); i++) {
      gradient[Part.WEIGHTS.start(network) + i] =
          gradient[Part.BIAS.start(network) + i / inputs.length] * inputs[i % inputs.length];
    }
    Model model = current().model();
    for (int port = 0; port < exact.length; port++) {
      double error = pull(centre[port] - exact[port]);
      double bySignal =
          error * (centre[port] - model.regressor().outputs(new double[Chip.PORTS])[port]);
      gradient[Part.LOG_OUTPUT_RATIO.start(network)] += (float) bySignal;
      if (Part.PORT_SCALES.size(network) > 0) {
        int scale = Part.PORT_SCALES.start(network) + port;
        gradient[scale] = (float) (bySignal / store.values()[scale]);
        gradient[Part.PORT_OFFSETS.start(network) + port] = (float) error;
      }
    }
    return gradient;
  }

  /** Fills in each setting's slope, and returns the prediction with no nudge. */
  private double[] differences(SymmetricMatrix matrix, double[] exact, float[] gradient) {
    double[] centre = measure(matrix, new double[settings.length]);
    for (int i = 0; i < settings.length; i++) {
      double[] nudges = new double[settings.length];
      // A random sign keeps the centre's noise and the curvature from biasing every slope alike.
      nudges[i] = randomNudge();
      gradient[settings[i]] =
          (float) (change(centre, exact, centre, measure(matrix, nudges)) / nudges[i]);
    }
    return centre;
  }

  private double[] spsa(SymmetricMatrix matrix, double[] exact, float[] gradient) {
    double[] nudges = new double[settings.length];
    Arrays.setAll(nudges, i -> randomNudge());
    double[] ahead = measure(matrix, nudges);
    double[] behind = measure(matrix, Arrays.stream(nudges).map(n -> -n).toArray());
    double[] centre = new double[exact.length];
    Arrays.setAll(centre, port -> (ahead[port] + behind[port]) / 2);
    double change = change(centre, exact, behind, ahead);
    for (int i = 0; i < settings.length; i++) {
      gradient[settings[i]] = (float) (change / (2 * nudges[i]));
    }
    return centre;
  }

  /** The first-order change of the loss at the centre, between two predictions. */
  private double change(double[] centre, double[] exact, double[] from, double[] to) {
    double change = 0;
    for (int port = 0; port < exact.length; port++) {
      change += pull(centre[port] - exact[port]) * (to[port] - from[port]);
    }
    return change;
  }

  /** Half the slope of d² + d⁴, the loss that the best recipe trains with. */
  private double pull(double deviation) {
    double tolerances = deviation / start.model().domain().tolerance();
    return deviation * (1 + 2 * tolerances * tolerances);
  }

  private double randomNudge() {
    return random.nextBoolean() ? NUDGE : -NUDGE;
  }

  private double[] measure(SymmetricMatrix matrix, double[] nudges) {
    float[] values = store.values();
    float[] held = values.clone();
    for (int i = 0; i < settings.length; i++) {
      values[settings[i]] += (float) nudges[i];
    }
    TunedModel nudged = current();
    System.arraycopy(held, 0, values, 0, held.length);
    return nudged.predict(chip, List.of(matrix));
  }

  private TunedModel current() {
    return start.with(start.model().with(store.parameters()));
  }

  private IntStream indices(Part part) {
    return IntStream.range(part.start(network), part.start(network) + part.size(network));
  }
}
