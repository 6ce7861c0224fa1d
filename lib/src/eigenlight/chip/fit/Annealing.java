package eigenlight.chip.fit;

import eigenlight.engine.Adam;
import eigenlight.optics.ChipDesign;
import eigenlight.train.Parallel;
import eigenlight.train.Progress;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/**
 * Finds the valley that the true offsets lie in, from random ones. Adam on small batches at a high
 * rate jumps out of the many false valleys, and the rate then falls, as a temperature would. Only
 * the offsets, the efficiencies, any fixed phases and any multiport's matrix move.
 */
final class Annealing {
  private static final int BATCH = 32;
  private static final double BETA2 = 0.99;

  /**
   * Gradients are scaled down, so that Adam passes over the rounding errors of an unseen heater.
   */
  private static final double GRADIENT_SCALE = 1e-4;

  /** Radians a step. Every heater's jitter blurs the light, so more heaters must start cooler. */
  private static final double HOTTEST = 0.8;

  private static final double TOTAL_JITTER = 5.5;

  /** The signal of the first layers is faint in a large mesh, so it needs a lower rate still. */
  private static final double HOTTEST_INWARDS = 0.4;

  private static final double HEATERS_AT_HOTTEST = 80;

  /** A mesh of more layers is taken several layers at a time. */
  private static final int MAX_CUTS = 24;

  private static final int STEPS_A_REPORT = 100;

  /** The rate falls to this share over most of the steps, and then to zero. */
  private static final double COOLED = 0.25;

  private static final double COOLING_STEPS = 0.9;

  /** Rates against the offsets'. */
  private static final double COMMON_EFFICIENCY_RATE = 0.02;

  private static final double OWN_EFFICIENCY_RATE = 0.005;
  private static final double GAIN_RATE = 0.02;

  /** A multiport's matrix must move as fast as the offsets, and then they must start cooler. */
  private static final double HOTTEST_WITH_MULTIPORTS = 0.25;

  /** Heaters that do nothing fit better than wrong offsets, so the efficiency is held this near. */
  private static final double EFFICIENCY_LEEWAY = 1.4;

  private final FittedChip start;
  private final Layout layout;
  private final Observations readings;
  private final SplittableRandom random;
  private final Progress progress;
  private final double[] values;
  private final double[] rates;
  private final double firstEfficiency;

  Annealing(FittedChip start, Observations readings, SplittableRandom random, Progress progress) {
    this.progress = progress;
    this.start = start;
    this.readings = readings;
    this.random = random;
    layout = start.layout;
    values = HeaterBatch.centred(start, readings);
    rates = new double[values.length];
    setRate(ParameterGroup.OFFSETS, 1);
    setRate(ParameterGroup.FIXED_PHASES, 1);
    setRate(ParameterGroup.EFFICIENCY, COMMON_EFFICIENCY_RATE);
    setRate(ParameterGroup.EFFICIENCIES, OWN_EFFICIENCY_RATE);
    setRate(ParameterGroup.MULTIPORTS, 1);
    firstEfficiency = 1 + values[layout.at(ParameterGroup.EFFICIENCY, 0)];
  }

  /** Anneals all the layers at once. {@code effort} multiplies the steps. */
  FittedChip atOnce(double effort) {
    return whole(effort, 1, 1);
  }

  /** The same from a lower rate, which keeps what is already right. */
  FittedChip gently(double effort) {
    return whole(effort / 2, 0.5, 1);
  }

  /**
   * Anneals the first layer, then the first two, and so on. With many lit inputs nothing else
   * works, as their light arrives evenly spread whatever the later layers do.
   */
  FittedChip inputsFirst(double effort) {
    ChipDesign design = layout.design;
    double litShare = (double) design.lit().size() / design.inputs();
    int steps = (int) (effort * (500 + layout.heaters * (1 + 14 * litShare)));
    double hottest =
        HOTTEST_INWARDS
            * Math.pow(
                Math.min(1, HEATERS_AT_HOTTEST / (layout.heaters * Math.sqrt(litShare))), 0.9);
    int[] cuts = FirstLayers.cuts(design);
    int stride = 1 + (cuts.length + 1) / MAX_CUTS;
    for (int i = 0; i < cuts.length; i += stride) {
      FirstLayers first = new FirstLayers(start, readings, cuts[i]);
      cool(
          steps,
          hottest,
          0.5 / Math.ceil((double) cuts.length / stride),
          (at, gradient) -> first.gradient(at, random.nextInt(readings.count), gradient));
    }
    return whole(effort / 2, 0.5, 0.5);
  }

  /** For readings that are not random, whose mean powers do not give the ports' gains. */
  FittedChip withGains(double effort) {
    setRate(ParameterGroup.GAINS, GAIN_RATE);
    return atOnce(effort);
  }

  private FittedChip whole(double effort, double warmth, double share) {
    int steps = (int) (effort * (2500 + 40 * layout.heaters));
    boolean optical =
        layout.places(ParameterGroup.MULTIPORTS).length > 0
            || layout.places(ParameterGroup.FIXED_PHASES).length > 0;
    Misfit misfit = new Misfit(start, readings, false, optical);
    int batch = Math.min(BATCH, 1 + readings.count / 2);
    double hottest = layout.optics.multiports.isEmpty() ? HOTTEST : HOTTEST_WITH_MULTIPORTS;
    cool(
        steps,
        warmth * Math.min(hottest, TOTAL_JITTER / Math.sqrt(layout.heaters)),
        share,
        (at, gradient) -> {
          misfit.use(at);
          misfit.batch(random.nextInt(readings.count), batch, null, gradient);
        });
    return HeaterBatch.uncentred(start, values, readings);
  }

  /** Takes these steps at a falling rate. They make up this share of the progress. */
  private void cool(
      int steps, double hottest, double share, BiConsumer<double[], double[]> batchGradient) {
    int[] moving = IntStream.range(0, rates.length).filter(i -> rates[i] > 0).toArray();
    float[] factors = new float[Adam.padded(moving.length)];
    for (int k = 0; k < moving.length; k++) {
      factors[k] = (float) rates[moving[k]];
    }
    Adam adam = new Adam(factors, BETA2);
    float[] slopes = new float[factors.length];
    float[] moves = new float[factors.length];
    double[] gradient = new double[values.length];
    for (int step = 1; step <= steps; step++) {
      Parallel.checkStopped();
      batchGradient.accept(values, gradient);
      for (int k = 0; k < moving.length; k++) {
        slopes[k] = (float) (GRADIENT_SCALE * gradient[moving[k]]);
      }
      double rate = hottest * cooling((double) step / steps);
      Arrays.fill(moves, 0);
      adam.step(moves, slopes, rate);
      for (int k = 0; k < moving.length; k++) {
        values[moving[k]] += moves[k];
      }
      restrain(rate);
      if (step % STEPS_A_REPORT == 0) {
        progress.advance(share * STEPS_A_REPORT / steps);
      }
    }
    progress.advance(share * (steps % STEPS_A_REPORT) / steps);
  }

  // In place of the priors: efficiencies stay near the guess, and multiports unitary.
  private void restrain(double rate) {
    int common = layout.at(ParameterGroup.EFFICIENCY, 0);
    double least = firstEfficiency / EFFICIENCY_LEEWAY - 1;
    double greatest = firstEfficiency * EFFICIENCY_LEEWAY - 1;
    values[common] = Math.max(least, Math.min(greatest, values[common]));
    for (int i : layout.places(ParameterGroup.EFFICIENCIES)) {
      values[i] *= 1 - rate * OWN_EFFICIENCY_RATE;
    }
    layout.optics.multiports.forEach(multiport -> multiport.straighten(values));
  }

  private static double cooling(double progress) {
    return progress < COOLING_STEPS
        ? Math.pow(COOLED, progress / COOLING_STEPS)
        : COOLED * (1 - progress) / (1 - COOLING_STEPS);
  }

  private void setRate(ParameterGroup group, double rate) {
    Arrays.stream(layout.places(group)).forEach(place -> rates[place] = rate);
  }
}
