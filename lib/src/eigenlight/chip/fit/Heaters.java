package eigenlight.chip.fit;

import eigenlight.io.InputException;
import java.util.Set;

/**
 * The thermal half of a twin. A heater's <i>drive</i> is the phase that the design expects of it,
 * in units of π, such as (V / Vπ)². Its <i>heat</i> is the phase that it truly adds to its own
 * waveguide, {@code π·(efficiency − sag·drive)·drive} radians. Each phase is then its offset, plus
 * its own heat, plus a share of the others' heats. Immutable.
 */
public final class Heaters {
  private final Crosstalk crosstalk;
  private final double[] values;
  private final int[][] sources;
  private final double[] offsets;
  private final double[] efficiencies;
  private final double[] sags;
  private final double[] backgrounds;
  private final double[][] shares;

  Heaters(Structure structure, double[] values, Set<Integer> dead) {
    int count = structure.heaters;
    crosstalk = structure.crosstalk;
    this.values = values;
    sources = crosstalk.sources;
    offsets = new double[count];
    efficiencies = new double[count];
    sags = new double[count];
    backgrounds = new double[count];
    shares = new double[count][];
    for (int h = 0; h < count; h++) {
      offsets[h] = values[structure.at(ParameterGroup.OFFSETS, h)];
      if (!dead.contains(h)) {
        efficiencies[h] =
            1 + structure.sum(values, ParameterGroup.EFFICIENCY, ParameterGroup.EFFICIENCIES, h);
        sags[h] = structure.sum(values, ParameterGroup.SAG, ParameterGroup.SAGS, h);
      }
      backgrounds[h] =
          structure.sum(values, ParameterGroup.FAR_CROSSTALK, ParameterGroup.BACKGROUNDS, h);
      shares[h] = new double[sources[h].length];
      for (int i = 0; i < shares[h].length; i++) {
        shares[h][i] = structure.crosstalk.share(values, h, i);
      }
    }
  }

  public double heat(int heater, double drive) {
    return Math.PI * (efficiencies[heater] - sags[heater] * drive) * drive;
  }

  public double[] heats(double[] drives) {
    double[] heats = new double[sized(drives).length];
    for (int heater = 0; heater < heats.length; heater++) {
      heats[heater] = heat(heater, drives[heater]);
    }
    return heats;
  }

  /** The inverse of {@link #heat}, for a heater that works. */
  public double drive(int heater, double heat) {
    double efficiency = efficiencies[heater];
    double root =
        Math.sqrt(Math.max(0, efficiency * efficiency - 4 * sags[heater] * heat / Math.PI));
    return heat == 0 ? 0 : 2 * heat / Math.PI / (efficiency + root);
  }

  public double[] phases(double[] heats) {
    double total = 0;
    for (double heat : sized(heats)) {
      total += heat;
    }
    double[] fromRows = acrossRows(heats);
    double[] phases = new double[heats.length];
    for (int h = 0; h < phases.length; h++) {
      double phase = offsets[h] + heats[h] + backgrounds[h] * (total - heats[h]);
      phase += fromRows[crosstalk.rows[h]];
      for (int i = 0; i < sources[h].length; i++) {
        phase += shares[h][i] * heats[sources[h][i]];
      }
      phases[h] = phase;
    }
    return phases;
  }

  /** The derivatives by each heat, given those by each of the {@link #phases}. */
  double[] byHeats(double[] byPhases) {
    double[] byHeats = new double[byPhases.length];
    double byTotal = 0;
    for (int h = 0; h < byHeats.length; h++) {
      byTotal += backgrounds[h] * byPhases[h];
      byHeats[h] += (1 - backgrounds[h]) * byPhases[h];
      for (int i = 0; i < sources[h].length; i++) {
        byHeats[sources[h][i]] += shares[h][i] * byPhases[h];
      }
    }
    double[] byRows = acrossRows(byPhases);
    for (int h = 0; h < byHeats.length; h++) {
      byHeats[h] += byTotal + byRows[crosstalk.rows[h]];
    }
    return byHeats;
  }

  // What reaches each row of the other rows' totals. It is symmetric, so it serves both ways.
  private double[] acrossRows(double[] each) {
    double[] totals = new double[crosstalk.warmingRows.length];
    for (int h = 0; h < each.length; h++) {
      totals[crosstalk.rows[h]] += each[h];
    }
    double[] reaching = new double[totals.length];
    for (int row = 0; row < totals.length; row++) {
      for (int other : crosstalk.warmingRows[row]) {
        reaching[row] += values[crosstalk.rowHeat(row, other)] * totals[other];
      }
    }
    return reaching;
  }

  private double[] sized(double[] each) {
    if (each.length != offsets.length) {
      throw new InputException("the chip has " + offsets.length + " heaters, not " + each.length);
    }
    return each;
  }
}
