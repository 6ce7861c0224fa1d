package eigenlight.chip.fit;

import com.google.common.primitives.Doubles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * Tries each heater in turn as dead, weak, usual and strong, with its best offset. Gradients cannot
 * cross from one of these to another, as the misfit ripples with a heater's efficiency.
 */
final class HeaterScan {
  /** Against the efficiency that all heaters share. */
  private static final double[] STRENGTHS = {0, 0.5, 1, 1.5};

  /** A heater with less than this share of the usual efficiency counts as dead. */
  private static final double DEAD = 0.15;

  /** A change must cut the cost to this share, which chance alone does not. */
  private static final double BETTER = 0.96;

  private static final int BATCHES = 2;

  private final FittedChip device;
  private final Observations readings;
  private final double[] values;
  private final Set<Integer> dead;

  /** One for each batch of readings, so that each keeps its phases. */
  private final List<Misfit> batches = new ArrayList<>();

  private HeaterScan(FittedChip device, Observations readings) {
    this.device = device;
    this.readings = readings;
    values = HeaterBatch.centred(device, readings);
    dead = new TreeSet<>(device.deadHeaters());
    for (int w = 0; w < BATCHES && w * Kernels.BATCH < readings.count; w++) {
      Misfit misfit = new Misfit(device, readings, true, false);
      misfit.use(values);
      misfit.heaters.forward(w * Kernels.BATCH);
      batches.add(misfit);
    }
  }

  /** A better device, or this very one if no heater gains by a change. */
  static FittedChip mend(FittedChip device, Observations readings) {
    HeaterScan scan = new HeaterScan(device, readings);
    boolean changed = false;
    for (int heater = 0; heater < device.layout.heaters; heater++) {
      changed |= scan.mend(heater);
    }
    return changed ? scan.device() : device;
  }

  /**
   * The device with one more heater dead: the one that the fit has made weakest, or else the one
   * whose loss the readings mind least. Each guess finds some that the other misses.
   */
  static FittedChip withOneMoreDead(FittedChip device, Observations readings, boolean weakest) {
    HeaterScan scan = new HeaterScan(device, readings);
    double[] scores = new double[device.layout.heaters];
    Arrays.setAll(
        scores,
        heater ->
            scan.dead.contains(heater)
                ? Double.POSITIVE_INFINITY
                : weakest ? scan.efficiency(heater) : scan.costIfDead(heater));
    int heater = Doubles.indexOf(scores, Doubles.min(scores));
    if (heater >= 0 && Double.isFinite(scores[heater])) {
      scan.set(heater, 0, scan.bestTurn(heater, -scan.efficiency(heater)));
    }
    return scan.device();
  }

  /** It is infinite for a heater whose phase hardly matters, whose loss would cost nothing. */
  private double costIfDead(int heater) {
    double now = cost(heater, 0, 0);
    double change = -efficiency(heater);
    return Math.abs(cost(heater, 0, Math.PI) - now) > (1 - BETTER) * now
        ? cost(heater, change, bestTurn(heater, change))
        : Double.POSITIVE_INFINITY;
  }

  private FittedChip device() {
    return HeaterBatch.uncentred(device.withDeadHeaters(dead), values, readings);
  }

  private double common() {
    return 1 + values[device.layout.at(ParameterGroup.EFFICIENCY, 0)];
  }

  private double efficiency(int heater) {
    return dead.contains(heater)
        ? 0
        : common() + values[device.layout.at(ParameterGroup.EFFICIENCIES, heater)];
  }

  private boolean mend(int heater) {
    double common = common();
    double now = efficiency(heater);
    boolean feeble = !dead.contains(heater) && Math.abs(now) < DEAD * common;
    double least = feeble ? Double.POSITIVE_INFINITY : BETTER * cost(heater, 0, 0);
    double bestStrength = Double.NaN;
    double bestTurn = 0;
    for (double strength : feeble ? new double[] {0} : STRENGTHS) {
      double change = strength * common - now;
      double turn = bestTurn(heater, change);
      double cost = cost(heater, change, turn);
      if (cost < least) {
        least = cost;
        bestStrength = strength;
        bestTurn = turn;
      }
    }
    if (Double.isNaN(bestStrength)) {
      return false;
    }
    set(heater, bestStrength, bestTurn);
    return true;
  }

  private void set(int heater, double strength, double turn) {
    move(heater, strength * common() - efficiency(heater), turn);
    values[device.layout.at(ParameterGroup.OFFSETS, heater)] += turn;
    values[device.layout.at(ParameterGroup.EFFICIENCIES, heater)] =
        strength == 0 ? 0 : (strength - 1) * common();
    dead.remove(heater);
    if (strength == 0) {
      dead.add(heater);
    }
  }

  // The cost is nearly a sinusoid in one phase, so three points place its minimum.
  private double bestTurn(int heater, double efficiencyChange) {
    double re = 0;
    double im = 0;
    for (int third = 0; third < 3; third++) {
      double turn = 2 * Math.PI * third / 3;
      double cost = cost(heater, efficiencyChange, turn);
      re -= cost * Math.cos(turn);
      im -= cost * Math.sin(turn);
    }
    return Math.atan2(im, re);
  }

  private double cost(int heater, double efficiencyChange, double turn) {
    move(heater, efficiencyChange, turn);
    double cost = 0;
    for (int w = 0; w < batches.size(); w++) {
      int from = w * Kernels.BATCH;
      cost += batches.get(w).shine(from, Math.min(Kernels.BATCH, readings.count - from), null);
    }
    move(heater, -efficiencyChange, -turn);
    return cost;
  }

  private void move(int heater, double efficiencyChange, double turn) {
    for (int w = 0; w < batches.size(); w++) {
      float[] phases = batches.get(w).heaters.phases[heater];
      for (int i = 0; i < Kernels.BATCH; i++) {
        double drive = readings.drives[heater][w * Kernels.BATCH + i];
        phases[i] += (float) (Math.PI * efficiencyChange * drive + turn);
      }
    }
  }
}
