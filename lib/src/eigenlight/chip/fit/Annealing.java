package eigenlight.chip.fit;

import eigenlight.train.Parallel;
import java.util.Arrays;
import java.util.SplittableRandom;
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

  /** The rate falls to this share over most of the steps, and then to zero. */
  private static final double COOLED = 0.25;

  private static final double COOLING_STEPS = 0.9;

  /** Rates against the offsets'. */
  private static final double COMMON_EFFICIENCY_RATE = 0.02;

  private static final double OWN_EFFICIENCY_RATE = 0.005;
  private static final double MULTIPORT_RATE = 0.1;

  /** Heaters that do nothing fit better than wrong offsets, so the efficiency is held this near. */
  private static final double EFFICIENCY_LEEWAY = 1.4;

  private Annealing() {}

  static Device run(Device start, Observations readings, int steps, SplittableRandom random) {
    Structure structure = start.structure;
    Misfit misfit =
        new Misfit(start, readings, false, structure.places(Group.MULTIPORTS).length > 0);
    double[] values = Warming.centred(start, readings);
    double[] rates = new double[values.length];
    setRate(structure, rates, Group.OFFSETS, 1);
    setRate(structure, rates, Group.EFFICIENCY, COMMON_EFFICIENCY_RATE);
    setRate(structure, rates, Group.EFFICIENCIES, OWN_EFFICIENCY_RATE);
    setRate(structure, rates, Group.MULTIPORTS, MULTIPORT_RATE);
    int[] moving = IntStream.range(0, rates.length).filter(i -> rates[i] > 0).toArray();
    int common = structure.at(Group.EFFICIENCY, 0);
    double least = (1 + values[common]) / EFFICIENCY_LEEWAY - 1;
    double greatest = (1 + values[common]) * EFFICIENCY_LEEWAY - 1;
    double[] gradient = new double[values.length];
    double[] means = new double[values.length];
    double[] squares = new double[values.length];
    double hottest = Math.min(HOTTEST, TOTAL_JITTER / Math.sqrt(structure.heaters));
    for (int step = 1; step <= steps; step++) {
      Parallel.checkStopped();
      misfit.use(values);
      misfit.window(
          random.nextInt(readings.count), Math.min(BATCH, 1 + readings.count / 2), null, gradient);
      double rate = hottest * cooling((double) step / steps);
      double unbiased = 1 / (1 - Math.pow(BETA2, step));
      for (int i : moving) {
        means[i] += (1 - BETA1) * (gradient[i] - means[i]);
        squares[i] += (1 - BETA2) * (gradient[i] * gradient[i] - squares[i]);
        // The constant keeps rounding errors from moving a heater that no detector sees.
        values[i] -= rate * rates[i] * means[i] / (Math.sqrt(unbiased * squares[i]) + 1e-4);
      }
      values[common] = Math.max(least, Math.min(greatest, values[common]));
      for (int i : structure.places(Group.EFFICIENCIES)) {
        values[i] *= 1 - rate * OWN_EFFICIENCY_RATE;
      }
    }
    return Warming.uncentred(start, values, readings);
  }

  private static double cooling(double progress) {
    return progress < COOLING_STEPS
        ? Math.pow(COOLED, progress / COOLING_STEPS)
        : COOLED * (1 - progress) / (1 - COOLING_STEPS);
  }

  private static void setRate(Structure structure, double[] rates, Group group, double rate) {
    Arrays.stream(structure.places(group)).forEach(place -> rates[place] = rate);
  }
}
