package eigenlight.chip.fit;

import eigenlight.optics.ChipDesign;
import eigenlight.train.Parallel;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/**
 * Finds the valley that the true offsets lie in, from random ones. Adam on small batches at a high
 * rate jumps out of the many false valleys, and the rate then falls, as a temperature would. Only
 * the offsets, the efficiencies and any multiport's matrix move.
 */
final class Annealing {
  private static final int BATCH = 32;
  private static final double BETA1 = 0.9;
  private static final double BETA2 = 0.99;

  /** Radians a step. Every heater's jitter blurs the light, so more heaters must start cooler. */
  private static final double HOTTEST = 0.8;

  private static final double TOTAL_JITTER = 5.5;

  /** The signal of the first layers is faint in a large mesh, so it needs a lower rate still. */
  private static final double HOTTEST_INWARDS = 0.4;

  private static final double HEATERS_AT_HOTTEST = 80;

  /** A mesh of more layers is taken several layers at a time. */
  private static final int MAX_FRONTS = 24;

  /** The rate falls to this share over most of the steps, and then to zero. */
  private static final double COOLED = 0.25;

  private static final double COOLING_STEPS = 0.9;

  /** Rates against the offsets'. */
  private static final double COMMON_EFFICIENCY_RATE = 0.02;

  private static final double OWN_EFFICIENCY_RATE = 0.005;
  private static final double MULTIPORT_RATE = 0.1;

  /** Heaters that do nothing fit better than wrong offsets, so the efficiency is held this near. */
  private static final double EFFICIENCY_LEEWAY = 1.4;

  private final FittedChip start;
  private final Structure structure;
  private final Observations readings;
  private final SplittableRandom random;
  private final double[] values;
  private final double[] rates;
  private final double firstEfficiency;

  Annealing(FittedChip start, Observations readings, SplittableRandom random) {
    this.start = start;
    this.readings = readings;
    this.random = random;
    structure = start.structure;
    values = Warming.centred(start, readings);
    rates = new double[values.length];
    setRate(ParameterGroup.OFFSETS, 1);
    setRate(ParameterGroup.EFFICIENCY, COMMON_EFFICIENCY_RATE);
    setRate(ParameterGroup.EFFICIENCIES, OWN_EFFICIENCY_RATE);
    setRate(ParameterGroup.MULTIPORTS, MULTIPORT_RATE);
    firstEfficiency = 1 + values[structure.at(ParameterGroup.EFFICIENCY, 0)];
  }

  /** Anneals all the layers at once. {@code effort} multiplies the steps. */
  FittedChip atOnce(double effort) {
    return whole(effort, 1);
  }

  /** The same from a lower rate, which keeps what is already right. */
  FittedChip gently(double effort) {
    return whole(effort / 2, 0.5);
  }

  /**
   * Anneals the first layer, then the first two, and so on. With many lit inputs nothing else
   * works, as their light arrives evenly spread whatever the later layers do.
   */
  FittedChip inwards(double effort) {
    ChipDesign design = structure.design;
    int layers = design.mesh().layers().size();
    double litShare = (double) design.lit().size() / design.inputs();
    int steps = (int) (effort * (500 + structure.heaters * (1 + 14 * litShare)));
    double hottest =
        HOTTEST_INWARDS
            * Math.pow(
                Math.min(1, HEATERS_AT_HOTTEST / (structure.heaters * Math.sqrt(litShare))), 0.9);
    for (int front = design.hasModulators() ? 0 : 1;
        front < layers;
        front += 1 + layers / MAX_FRONTS) {
      Frontier frontier = new Frontier(start, readings, front);
      cool(
          steps,
          hottest,
          (at, gradient) -> frontier.gradient(at, random.nextInt(readings.count), gradient));
    }
    return gently(effort);
  }

  private FittedChip whole(double effort, double warmth) {
    int steps = (int) (effort * (2500 + 40 * structure.heaters));
    Misfit misfit =
        new Misfit(start, readings, false, structure.places(ParameterGroup.MULTIPORTS).length > 0);
    int batch = Math.min(BATCH, 1 + readings.count / 2);
    cool(
        steps,
        warmth * Math.min(HOTTEST, TOTAL_JITTER / Math.sqrt(structure.heaters)),
        (at, gradient) -> {
          misfit.use(at);
          misfit.window(random.nextInt(readings.count), batch, null, gradient);
        });
    return Warming.uncentred(start, values, readings);
  }

  private void cool(int steps, double hottest, BiConsumer<double[], double[]> batchGradient) {
    int[] moving = IntStream.range(0, rates.length).filter(i -> rates[i] > 0).toArray();
    int common = structure.at(ParameterGroup.EFFICIENCY, 0);
    double least = firstEfficiency / EFFICIENCY_LEEWAY - 1;
    double greatest = firstEfficiency * EFFICIENCY_LEEWAY - 1;
    double[] gradient = new double[values.length];
    double[] means = new double[values.length];
    double[] squares = new double[values.length];
    for (int step = 1; step <= steps; step++) {
      Parallel.checkStopped();
      batchGradient.accept(values, gradient);
      double rate = hottest * cooling((double) step / steps);
      double unbiased = 1 / (1 - Math.pow(BETA2, step));
      for (int i : moving) {
        means[i] += (1 - BETA1) * (gradient[i] - means[i]);
        squares[i] += (1 - BETA2) * (gradient[i] * gradient[i] - squares[i]);
        // The constant keeps rounding errors from moving a heater that no detector sees.
        values[i] -= rate * rates[i] * means[i] / (Math.sqrt(unbiased * squares[i]) + 1e-4);
      }
      values[common] = Math.max(least, Math.min(greatest, values[common]));
      for (int i : structure.places(ParameterGroup.EFFICIENCIES)) {
        values[i] *= 1 - rate * OWN_EFFICIENCY_RATE;
      }
    }
  }

  private static double cooling(double progress) {
    return progress < COOLING_STEPS
        ? Math.pow(COOLED, progress / COOLING_STEPS)
        : COOLED * (1 - progress) / (1 - COOLING_STEPS);
  }

  private void setRate(ParameterGroup group, double rate) {
    Arrays.stream(structure.places(group)).forEach(place -> rates[place] = rate);
  }
}
