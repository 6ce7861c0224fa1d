package eigenlight.chip.fit;

import eigenlight.chip.fit.ParameterGroup.Prior;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;
import org.apache.commons.math3.util.MathArrays;

/**
 * Fits some groups of a device's parameters to readings, from a start in the right valley, under
 * Gaussian priors. The noise and the priors' widths are learnt on the way, by MacKay's evidence
 * updates (Neural Computation 4, 415).
 */
final class Refinement {
  /** A prior as wide as this only steadies a parameter that any readings settle. */
  private static final double LOOSE_WIDTH = 0.1;

  /** A width's first guess counts as this many devices, which steadies the small groups. */
  private static final double GUESS_WEIGHT = 0.5;

  private static final int CURVATURE_BATCHES = 32;
  private static final int MAX_STEPS = 150;

  /** A thorough fit may take this many times the steps, and goes on for gains that much smaller. */
  private static final int THOROUGH = 4;

  /** So many readings in a row share a random worth, since a real chip's errors come in runs. */
  private static final int RUN = 8;

  private final FittedChip start;
  private final Layout layout;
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

  /** Where each prior is centred. */
  private final double[] centres;

  private IntToDoubleFunction worth = reading -> 1;
  private int patience = 1;
  private int held = -1;
  private double[] curvatures;
  private Noise noise;

  Refinement(FittedChip start, Observations readings, Set<ParameterGroup> groups) {
    this.start = start;
    this.readings = readings;
    layout = start.layout;
    groups.forEach(group -> widths.put(group, group.width));
    values = HeaterBatch.centred(start, readings);
    precisions = new double[values.length];
    pulls = new double[values.length];
    determined = new double[values.length];
    centres = new double[values.length];
    curvatures = new double[values.length];
    misfit = new Misfit(start, readings, true, true);
    noise = Noise.even(Math.min(0.1, residuals().error() / 2));
  }

  /**
   * For readings that are not at random settings. The parameters are then far from independent, so
   * the descent is slow, and a flaw that seems absent may only be unseen. So no width is learnt.
   */
  Refinement thorough() {
    patience = THOROUGH;
    return this;
  }

  /**
   * Makes the fit one draw from the chips that the readings allow. Each prior's centre is drawn
   * from that prior, and each reading's worth as in a Bayesian bootstrap. Whatever the readings
   * settle returns to its place, and whatever they leave open stays where it was drawn.
   */
  Refinement perturbed(SplittableRandom draws) {
    for (ParameterGroup group : widths.keySet()) {
      boolean drawn = group.width < LOOSE_WIDTH;
      for (int member = 0; drawn && member < layout.places(group).length; member++) {
        int place = layout.at(group, member);
        centres[place] = group.width * unit(group, member) * draws.nextGaussian();
        values[place] += centres[place];
      }
    }
    long seed = draws.nextLong();
    worth = reading -> new SplittableRandom(seed + reading / RUN).nextExponential();
    return this;
  }

  /** Keeps the parameter at this place as it is. */
  Refinement holding(int place) {
    held = place;
    return this;
  }

  /** Fits the groups, and learns the noise and the widths in this many rounds. */
  FittedChip learn(int rounds) {
    for (int round = 0; round < rounds; round++) {
      descend((round < rounds - 1 ? 3e-3 : 3e-4) / patience);
      reweigh();
    }
    return HeaterBatch.uncentred(start, values, readings);
  }

  /** Minus the logarithm of the fit's posterior probability, up to a constant. */
  double surprise() {
    misfit.weigh(noise, worth);
    double surprise = cost(values, new double[values.length]);
    for (int port : readings.litPorts()) {
      for (int at = 0; at < readings.count; at++) {
        surprise += Math.log(noise.deviation(misfit.predicted[port][at]));
      }
    }
    return surprise;
  }

  private Residuals residuals() {
    misfit.all(values, null);
    return new Residuals(misfit, readings);
  }

  /** Descends until ten steps gain less than this share of the cost. */
  private void descend(double share) {
    misfit.weigh(noise, worth);
    widths.forEach(this::setPrior);
    curvatures = curvatures();
    double[] scales = new double[values.length];
    Arrays.setAll(
        scales, i -> precisions[i] == 0 || i == held ? 0 : 1 / (precisions[i] + curvatures[i]));
    Lbfgs.minimise(this::cost, values, scales, patience * MAX_STEPS, 0.1, share);
  }

  private double cost(double[] point, double[] gradient) {
    double cost = misfit.all(point, gradient);
    double[] off = MathArrays.ebeSubtract(point, centres);
    for (int i = 0; i < point.length; i++) {
      cost += pulls[i] * off[i] * off[i] / 2;
      gradient[i] += pulls[i] * off[i];
    }
    for (Multiport multiport : layout.optics.multiports) {
      cost += multiport.penalty(off, precisions[multiport.place(0)] / 2, gradient);
    }
    return cost;
  }

  // The diagonal of the Gauss–Newton matrix.
  private double[] curvatures() {
    int count = Math.min(Kernels.BATCH, readings.count);
    double[] gradient = new double[values.length];
    double[] squares = new double[values.length];
    misfit.use(values);
    for (int batch = 0; batch < CURVATURE_BATCHES; batch++) {
      misfit.batch(
          (int) ((long) batch * readings.count / CURVATURE_BATCHES), count, random, gradient);
      for (int i = 0; i < squares.length; i++) {
        squares[i] += gradient[i] * gradient[i] * readings.count / (count * CURVATURE_BATCHES);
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
      for (int member = 0; member < layout.places(group).length; member++) {
        int place = layout.at(group, member);
        count += determined[place];
        squares += Math.pow((values[place] - centres[place]) / unit(group, member), 2);
      }
      if (group.prior == Prior.LEARNT && patience == 1) {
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
    for (int member = 0; member < layout.places(group).length; member++) {
      int place = layout.at(group, member);
      precisions[place] = Math.pow(width * unit(group, member), -2);
      pulls[place] = group.prior == Prior.NONE ? 0 : precisions[place];
    }
  }

  private double unit(ParameterGroup group, int member) {
    boolean ofTheMean = group == ParameterGroup.DARK_LEVELS && readings.meanWatts[member] > 0;
    return ofTheMean ? readings.meanWatts[member] / start.meter(member).gain() : 1;
  }
}
