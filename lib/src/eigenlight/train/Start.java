package eigenlight.train;

import eigenlight.engine.Engine;
import eigenlight.io.InputException;
import eigenlight.optics.Detector;
import eigenlight.optics.Feed;
import eigenlight.optics.Light;
import eigenlight.optics.Network;
import eigenlight.optics.Parameters;
import eigenlight.optics.Part;
import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * How training draws its first parameters. The ratios and gains are then set from the data.
 *
 * @param drive the mean intensity of an input whose field is fed, which gain layers restore; the
 *     absorber saturates near 5.4
 * @param bias the size of such a feed's biases, against the signal that its weights carry
 * @param phaseSpread phases are uniform over this many radians around zero
 */
public record Start(double drive, double bias, double phaseSpread) {
  private static final int PROBES = 128;
  private static final double WEIGHT_SIGMA = 0.3;
  // Radians for each standard deviation of a feature: the chip starts out nearly linear.
  private static final double PHASE_WEIGHT_SIGMA = 0.02;
  private static final double READOUT_SIGMA = 0.5;
  private static final double DEEP_READOUT_SIGMA = 0.1;
  // The chance that the last detector starts with a negative scale.
  private static final double MOST_FLIPS = 0.7;

  private static final String NO_LIGHT =
      "no light reaches the detectors; light an input that leads to them, or give a deep lossy mesh"
          + " gain layers";

  public Start {
    InputException.require(
        drive > 0 && bias >= 0 && phaseSpread >= 0 && Double.isFinite(drive + bias + phaseSpread),
        "a start needs a positive drive, and a bias and phase spread of 0 or more");
  }

  Parameters draw(Network network, Task task, boolean skips, SplittableRandom random) {
    double[] phases = new double[Part.PHASES.size(network)];
    Arrays.setAll(phases, i -> phaseSpread * (random.nextDouble() - 0.5));
    double[] weights = new double[Part.WEIGHTS.size(network)];
    double[] biases = new double[Part.BIAS.size(network)];
    if (network.feed().setsPhases()) {
      Arrays.setAll(weights, i -> PHASE_WEIGHT_SIGMA * random.nextGaussian());
    } else if (network.feed() == Feed.LINEAR) {
      double signal = WEIGHT_SIGMA * Math.sqrt(network.features());
      Arrays.setAll(weights, i -> WEIGHT_SIGMA * random.nextGaussian());
      Arrays.setAll(biases, i -> bias * signal * random.nextGaussian());
    } else {
      // An element that feeds two inputs starts with both signs. Their sum is then even in the
      // element, like the spread of the eigenvalues.
      int order = network.outputs();
      boolean twice = network.isForMatrices() && weights.length == order * order;
      Arrays.setAll(weights, i -> twice && i / order > i % order ? -1 : 1);
      Arrays.fill(biases, bias);
    }
    Parameters drawn =
        Parameters.neutral(network)
            .with(Part.PHASES, phases)
            .with(Part.WEIGHTS, weights)
            .with(Part.BIAS, biases);
    if (network.detector() == Detector.NONE) {
      return drawn;
    }
    float[] probes = Arrays.copyOf(task.inputs, Math.min(PROBES, task.size) * network.features());
    if (network.passes() > 1) {
      return centreSignals(drawn, task, probes, random);
    }
    Parameters driven = network.feed().setsPhases() ? drawn : driven(drawn, task, probes);
    return matchOutputs(driven, task, probes, skips, random);
  }

  // The signals of several passes are centred on the mean intensity, so a small map from them will
  // do.
  private Parameters centreSignals(
      Parameters drawn, Task task, float[] probes, SplittableRandom random) {
    Network network = drawn.network();
    // With no weights, no pass follows signals that are not yet centred.
    Engine engine = new Engine(drawn.with(Part.WEIGHTS, 0), task.hardware, PROBES, false);
    engine.steerGains(1, drive);
    Light light = engine.light(probes);
    double mean = light.detected(network) / network.detectors();
    InputException.require(mean > 0, NO_LIGHT);
    double[] scales = new double[Part.PORT_SCALES.size(network)];
    Arrays.setAll(
        scales, i -> DEEP_READOUT_SIGMA * random.nextGaussian() / Math.sqrt(network.signals()));
    return drawn
        .with(Part.GAINS, engine.parameters().get(Part.GAINS))
        .with(Part.MEAN_INTENSITY, mean)
        .with(Part.PORT_SCALES, scales);
  }

  private Parameters driven(Parameters drawn, Task task, float[] probes) {
    Network unclipped = drawn.network().withFieldLimit(Double.POSITIVE_INFINITY);
    Engine engine =
        new Engine(Parameters.of(unclipped, drawn.flat()), task.hardware, PROBES, false);
    double intensity = engine.light(probes).power(0) / unclipped.mesh().inputs();
    return drawn.with(Part.LOG_INPUT_RATIO, Math.log(drive / intensity));
  }

  private Parameters matchOutputs(
      Parameters driven, Task task, float[] probes, boolean skips, SplittableRandom random) {
    Network network = driven.network();
    int count = probes.length / network.features();
    Engine engine = new Engine(driven, task.hardware, count, skips);
    engine.steerGains(1, drive);
    engine.setSkipWeight(Trainer.FIRST_SKIP_WEIGHT);
    float[] intensities = engine.detect(probes);
    int ports = network.detectors();
    double[] means = new double[ports];
    for (int i = 0; i < intensities.length; i++) {
      means[i % ports] += (double) intensities[i] / count;
    }
    int outputs = network.outputs();
    double target = 0;
    for (int i = 0; i < count * outputs; i++) {
      target += Math.abs((double) task.targets[i]) / (count * outputs);
    }
    double ratio = Math.max(target, 1e-3) * ports / Arrays.stream(means).sum();
    InputException.require(Double.isFinite(ratio), NO_LIGHT);
    Parameters matched = engine.parameters().with(Part.LOG_OUTPUT_RATIO, Math.log(ratio));
    if (network.detector() == Detector.RATIO) {
      return matched;
    }
    double[] scales = new double[Part.PORT_SCALES.size(network)];
    double[] offsets = new double[outputs];
    for (int i = 0; i < scales.length; i++) {
      if (network.detector() == Detector.AFFINE) {
        scales[i] = READOUT_SIGMA * random.nextGaussian();
      } else {
        // The largest eigenvalue is convex in the matrix, like an intensity, and the smallest
        // concave.
        scales[i] = i == 0 || random.nextDouble() > MOST_FLIPS * i / (outputs - 1) ? 1 : -1;
      }
      offsets[i * outputs / scales.length] -= scales[i] * ratio * means[i % ports];
    }
    return matched.with(Part.PORT_SCALES, scales).with(Part.PORT_OFFSETS, offsets);
  }
}
