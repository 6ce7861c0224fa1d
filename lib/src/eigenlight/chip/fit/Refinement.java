package eigenlight.chip.fit;

import eigenlight.chip.fit.ParameterGroup.Prior;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;

/**
 * Fits some groups of a device's parameters to readings, from a start in the right valley, under
 * Gaussian priors. The noise and the priors' widths are learnt on the way, by MacKay's evidence
 * updates (Neural Computation 4, 415).
 */
public final class Refinement {
  /** What readings of one run can show. */
  public static final Set<ParameterGroup> ONE_RUN =
      Set.copyOf(
          EnumSet.complementOf(
              EnumSet.of(ParameterGroup.PHASE_SHIFTS, ParameterGroup.GAIN_SHIFTS)));

  /** A width's first guess counts as this many devices, which steadies the small groups. */
  private static final double GUESS_WEIGHT = 0.5;

  private static final int CURVATURE_WINDOWS = 32;
  private static final int MAX_STEPS = 150;

  private final FittedChip start;
  private final Structure structure;
  private final Observations readings;
  private final Misfit misfit;
  private final Map<ParameterGroup, Double> widths = new EnumMap<>(ParameterGroup.class);
  private final SplittableRandom random = new SplittableRandom(1);
  private final double[] values;

  /** For each parameter, 1 / its prior's width², and the same where the prior pulls at all. */
  private final double[] precisions;

  private final double[] pulls;

  /** How far each parameter is set by the readings, from 0 to 1, and not by its prior. */
  private final double[] determined;

  private double[] curvatures;
  private Noise noise;

  Refinement(FittedChip start, Observations readings, Set<ParameterGroup> groups) {
    this.start = start;
    this.readings = readings;
    structure = start.structure;
    groups.forEach(group -> widths.put(group, group.width));
    values = Warming.centred(start, readings);
    precisions = new double[values.length];
    pulls = new double[values.length];
    determined = new double[values.length];
    curvatures = new double[values.length];
    misfit = new Misfit(start, readings, true, true);
    noise = Noise.even(Math.min(0.1, residuals().error() / 2));
  }

  /** Fits these groups, and learns the noise and the widths in this many rounds. */
  public static FittedChip fit(
      FittedChip start, Observations readings, Set<ParameterGroup> groups, int rounds) {
    Residuals.of(start, readings); // It refuses readings of another design.
    return new Refinement(start, readings, groups).learn(rounds).device();
  }

  FittedChip device() {
    return Warming.uncentred(start, values, readings);
  }

  Residuals residuals() {
    misfit.all(values, null);
    return new Residuals(misfit, readings);
  }

  Refinement learn(int rounds) {
    for (int round = 0; round < rounds; round++) {
      descend(round < rounds - 1 ? 3e-3 : 3e-4);
      reweigh();
    }
    return this;
  }

  /** Descends until ten steps gain less than this share of the cost. */
  Refinement descend(double share) {
    misfit.weigh(noise);
    widths.forEach(this::setPrior);
    curvatures = curvatures();
    double[] scales = new double[values.length];
    Arrays.setAll(scales, i -> precisions[i] == 0 ? 0 : 1 / (precisions[i] + curvatures[i]));
    Lbfgs.minimise(this::cost, values, scales, MAX_STEPS, 0.1, share);
    return this;
  }

  private double cost(double[] point, double[] gradient) {
    double cost = misfit.all(point, gradient);
    for (int i = 0; i < point.length; i++) {
      cost += pulls[i] * point[i] * point[i] / 2;
      gradient[i] += pulls[i] * point[i];
    }
    return cost;
  }

  // The diagonal of the Gauss–Newton matrix.
  private double[] curvatures() {
    int count = Math.min(Rows.LENGTH, readings.count);
    double[] gradient = new double[values.length];
    double[] squares = new double[values.length];
    misfit.use(values);
    for (int window = 0; window < CURVATURE_WINDOWS; window++) {
      misfit.window(
          (int) ((long) window * readings.count / CURVATURE_WINDOWS), count, random, gradient);
      for (int i = 0; i < squares.length; i++) {
        squares[i] += gradient[i] * gradient[i] * readings.count / (count * CURVATURE_WINDOWS);
      }
    }
    return squares;
  }

  private void reweigh() {
    double spare = spareShare();
    for (Map.Entry<ParameterGroup, Double> width : widths.entrySet()) {
      ParameterGroup group = width.getKey();
      double count = GUESS_WEIGHT;
      double squares = GUESS_WEIGHT * group.width * group.width;
      for (int member = 0; member < structure.places(group).length; member++) {
        count += determined[structure.at(group, member)];
        squares += Math.pow(values[structure.at(group, member)] / unit(group, member), 2);
      }
      if (group.prior == Prior.LEARNT) {
        width.setValue(Math.sqrt(squares / count));
      }
    }
    // A fit's own errors are smaller than the noise, by the share of the readings that it used up.
    noise = residuals().noise().times(1 / Math.sqrt(spare));
  }

  /**
   * The share of the powers that no parameter has used up. With random settings the parameters are
   * nearly independent, and each has just that share of its curvature to itself. So no matrix needs
   * inverting.
   */
  private double spareShare() {
    double low = 0.05;
    double high = 1;
    for (int halving = 0; halving < 12; halving++) {
      double spare = (low + high) / 2;
      double used = 0;
      for (int i = 0; i < values.length; i++) {
        double own = spare * curvatures[i];
        determined[i] = precisions[i] == 0 ? 0 : own / (own + precisions[i]);
        used += determined[i];
      }
      if (1 - used / readings.powers() > spare) {
        low = spare;
      } else {
        high = spare;
      }
    }
    return low;
  }

  private void setPrior(ParameterGroup group, double width) {
    for (int member = 0; member < structure.places(group).length; member++) {
      int place = structure.at(group, member);
      precisions[place] = Math.pow(width * unit(group, member), -2);
      pulls[place] = group.prior == Prior.NONE ? 0 : precisions[place];
    }
  }

  private double unit(ParameterGroup group, int member) {
    boolean ofTheMean = group == ParameterGroup.DARK_LEVELS && readings.meanWatts[member] > 0;
    return ofTheMean ? readings.meanWatts[member] / start.gain(member) : 1;
  }
}
