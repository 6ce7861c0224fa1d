package eigenlight.chip.fit;

import static eigenlight.chip.fit.ParameterGroup.BACKGROUNDS;
import static eigenlight.chip.fit.ParameterGroup.EFFICIENCIES;
import static eigenlight.chip.fit.ParameterGroup.EFFICIENCY;
import static eigenlight.chip.fit.ParameterGroup.FAR_CROSSTALK;
import static eigenlight.chip.fit.ParameterGroup.OFFSETS;
import static eigenlight.chip.fit.ParameterGroup.SAG;
import static eigenlight.chip.fit.ParameterGroup.SAGS;

import java.util.Arrays;
import java.util.Set;

/**
 * The thermal half of a twin. A heater's <i>drive</i> is the phase that the design expects of it,
 * in units of π, such as (V / Vπ)². Its <i>heat</i> is the phase that it truly adds to its own
 * waveguide, {@code (efficiency − sag·drive)·drive} radians. Each phase is then its offset, plus
 * its own heat, plus a share of the others' heats. Immutable.
 */
final class Heaters {
  final double[] offsets;
  final double[] efficiencies;
  final double[] sags;

  /** The share that reaches each heater of all the others' heat, and of each near one's. */
  final double[] backgrounds;

  final double[][] shares;

  /** The share that reaches each row of heaters of each other row's heat. */
  final double[][] rowShares;

  private final Crosstalk crosstalk;

  Heaters(Layout layout, double[] values, Set<Integer> dead) {
    int count = layout.heaters;
    crosstalk = layout.crosstalk;
    offsets = new double[count];
    efficiencies = new double[count];
    sags = new double[count];
    backgrounds = new double[count];
    shares = new double[count][];
    for (int h = 0; h < count; h++) {
      offsets[h] = values[layout.at(OFFSETS, h)];
      if (!dead.contains(h)) {
        efficiencies[h] = Math.PI * (1 + layout.sum(values, EFFICIENCY, EFFICIENCIES, h));
        sags[h] = Math.PI * layout.sum(values, SAG, SAGS, h);
      }
      backgrounds[h] = layout.sum(values, FAR_CROSSTALK, BACKGROUNDS, h);
      shares[h] = new double[crosstalk.sources[h].length];
      for (int i = 0; i < shares[h].length; i++) {
        shares[h][i] = crosstalk.share(values, h, i);
      }
    }
    rowShares = new double[crosstalk.warmingRows.length][];
    Arrays.setAll(
        rowShares,
        row ->
            Arrays.stream(crosstalk.warmingRows[row])
                .mapToDouble(other -> values[crosstalk.rowHeat(row, other)])
                .toArray());
  }

  double heat(int heater, double drive) {
    return (efficiencies[heater] - sags[heater] * drive) * drive;
  }

  double[] heats(double[] drives) {
    double[] heats = new double[drives.length];
    Arrays.setAll(heats, heater -> heat(heater, drives[heater]));
    return heats;
  }

  /** The inverse of {@link #heat}, for a heater that works. */
  double drive(int heater, double heat) {
    double efficiency = efficiencies[heater];
    double root = Math.sqrt(Math.max(0, efficiency * efficiency - 4 * sags[heater] * heat));
    return heat == 0 ? 0 : 2 * heat / (efficiency + root);
  }

  double[] phases(double[] heats) {
    double total = Arrays.stream(heats).sum();
    double[] fromRows = acrossRows(heats);
    double[] phases = new double[heats.length];
    for (int h = 0; h < phases.length; h++) {
      double phase = offsets[h] + heats[h] + backgrounds[h] * (total - heats[h]);
      phase += fromRows[crosstalk.rows[h]];
      for (int i = 0; i < shares[h].length; i++) {
        phase += shares[h][i] * heats[crosstalk.sources[h][i]];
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
      for (int i = 0; i < shares[h].length; i++) {
        byHeats[crosstalk.sources[h][i]] += shares[h][i] * byPhases[h];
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
    double[] totals = new double[rowShares.length];
    for (int h = 0; h < each.length; h++) {
      totals[crosstalk.rows[h]] += each[h];
    }
    double[] reaching = new double[totals.length];
    for (int row = 0; row < totals.length; row++) {
      for (int i = 0; i < rowShares[row].length; i++) {
        reaching[row] += rowShares[row][i] * totals[crosstalk.warmingRows[row][i]];
      }
    }
    return reaching;
  }
}
