package eigenlight.train;

import eigenlight.io.InputException;
import eigenlight.optics.Batch;
import eigenlight.optics.Detector;
import eigenlight.optics.Engine;
import eigenlight.optics.Feed;
import eigenlight.optics.Hardware;
import eigenlight.optics.Light;
import eigenlight.optics.Mesh;
import eigenlight.optics.Network;
import eigenlight.optics.Parameters;
import eigenlight.optics.Part;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * How training draws its first parameters. The ratios and gains are then set from the data.
 *
 * @param drive the mean intensity of an input, which gain layers restore; the absorber saturates
 *     near 5.4
 * @param bias the size of the feed's biases, against the signal that its weights carry
 * @param phaseSpread phases are uniform over this many radians around zero
 */
public record Start(double drive, double bias, double phaseSpread) {
  private static final int PROBES = 128;
  private static final double WEIGHT_SIGMA = 0.3;
  // The chance that the last detector starts with a negative scale.
  private static final double MOST_FLIPS = 0.7;

  public Start {
    InputException.require(
        drive > 0 && bias >= 0 && phaseSpread >= 0 && Double.isFinite(drive + bias + phaseSpread),
        "a start needs a positive drive, and a bias and phase spread of 0 or more");
  }

  Parameters draw(Network network, Examples examples, boolean skips, SplittableRandom random) {
    double[] phases = new double[Part.PHASES.size(network)];
    Arrays.setAll(phases, i -> phaseSpread * (random.nextDouble() - 0.5));
    double[] weights = new double[Part.WEIGHTS.size(network)];
    double[] biases = new double[Part.BIAS.size(network)];
    if (network.feed() == Feed.LINEAR) {
      double signal = WEIGHT_SIGMA * Math.sqrt(network.elements());
      Arrays.setAll(weights, i -> WEIGHT_SIGMA * random.nextGaussian());
      Arrays.setAll(biases, i -> bias * signal * random.nextGaussian());
    } else {
      // An element that feeds two inputs starts with both signs. Their sum is then even in the
      // element, like the spread of the eigenvalues.
      int order = network.order();
      boolean twice = weights.length == order * order;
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
    return matchOutputs(driven(drawn, examples), examples, skips, random);
  }

  private Parameters driven(Parameters drawn, Examples examples) {
    Network network = drawn.network();
    int inputs = network.mesh().inputs();
    Network bare =
        network
            .with(Mesh.of(inputs).widen(Math.max(inputs, network.order())))
            .withFieldLimit(Double.POSITIVE_INFINITY);
    Parameters feed =
        Parameters.neutral(bare)
            .with(Part.WEIGHTS, drawn.get(Part.WEIGHTS))
            .with(Part.BIAS, drawn.get(Part.BIAS));
    float[] probes =
        Arrays.copyOf(examples.inputs, Math.min(PROBES, examples.size) * examples.elements);
    double intensity = new Light(feed, Hardware.IDEAL, probes).power(0) / inputs;
    return drawn.with(Part.LOG_INPUT_RATIO, Math.log(drive / intensity));
  }

  private Parameters matchOutputs(
      Parameters driven, Examples examples, boolean skips, SplittableRandom random) {
    int count = Math.min(PROBES, examples.size);
    int order = examples.order;
    Engine engine = new Engine(driven, Hardware.IDEAL, count, skips);
    Batch batch = engine.newBatch();
    examples.fill(batch, IntStream.range(0, count).toArray(), 0, count);
    double[] intensities = new double[count * order];
    engine.steerGains(1, drive);
    engine.setSkipWeight(Trainer.FIRST_SKIP_WEIGHT);
    engine.predict(batch, intensities, 0);
    double[] means = new double[order];
    double target = 0;
    for (int i = 0; i < intensities.length; i++) {
      means[i % order] += intensities[i] / count;
      target += Math.abs(examples.targets[i]) / intensities.length;
    }
    double mean = Arrays.stream(means).sum() / order;
    double ratio = Math.max(target, 1e-3) / mean;
    Parameters matched = engine.parameters().with(Part.LOG_OUTPUT_RATIO, Math.log(ratio));
    if (driven.network().detector() == Detector.RATIO) {
      return matched;
    }
    // The largest eigenvalue is convex in the matrix, like an intensity, and the smallest concave.
    double[] scales = new double[order];
    Arrays.setAll(
        scales, i -> i == 0 || random.nextDouble() > MOST_FLIPS * i / (order - 1) ? 1 : -1);
    double[] offsets = new double[order];
    Arrays.setAll(offsets, i -> -scales[i] * ratio * means[i]);
    return matched.with(Part.PORT_SCALES, scales).with(Part.PORT_OFFSETS, offsets);
  }
}
