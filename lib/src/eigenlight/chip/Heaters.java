package eigenlight.chip;

import static eigenlight.chip.Chip.HEATERS;

import java.util.Set;

/**
 * The thermal half of the twin: from voltages to phases.
 *
 * <p>A heater's drive is (V / 2.11 V)², its heat is {@code efficiency·drive − sag·drive²} in units
 * of π, and each phase is its offset plus π times its own heat and the crosstalk of the others.
 */
final class Heaters {
  private static final int[][][] CROSSTALK_TERMS = Crosstalk.terms();

  private final double[] values;
  private final boolean[] dead = new boolean[HEATERS];
  private final double[][] coupling = new double[HEATERS][HEATERS];

  Heaters(double[] values, Set<Integer> deadHeaters) {
    this.values = values;
    for (int heater = 0; heater < HEATERS; heater++) {
      dead[heater] = deadHeaters.contains(heater);
      coupling[heater][heater] = 1;
      for (int source = 0; source < HEATERS; source++) {
        for (int term : CROSSTALK_TERMS[heater][source]) {
          coupling[heater][source] += values[term];
        }
      }
    }
  }

  double heat(int heater, double volts) {
    double drive = drive(heater, volts);
    return (efficiency(heater) - sag(heater) * drive) * drive;
  }

  double[] heats(double[] volts) {
    double[] heats = new double[HEATERS];
    for (int heater = 0; heater < HEATERS; heater++) {
      heats[heater] = heat(heater, volts[heater]);
    }
    return heats;
  }

  /** The inverse of {@link #heat}, for a heater that works. */
  double volts(int heater, double heat) {
    double efficiency = efficiency(heater);
    double root = Math.sqrt(Math.max(0, efficiency * efficiency - 4 * sag(heater) * heat));
    return heat <= 0 ? 0 : Layout.PI_VOLTS * Math.sqrt(2 * heat / (efficiency + root));
  }

  double[] phases(double[] heats) {
    double[] phases = new double[HEATERS];
    for (int heater = 0; heater < HEATERS; heater++) {
      double warmth = 0;
      for (int source = 0; source < HEATERS; source++) {
        warmth += coupling[heater][source] * heats[source];
      }
      phases[heater] = values[Term.OFFSET.at(heater)] + Math.PI * warmth;
    }
    return phases;
  }

  /**
   * Carries a power's slopes by each phase, found at the offsets, on to the other thermal terms.
   */
  void addSlopes(double[] volts, double[] slopes) {
    double[] heats = heats(volts);
    double[] byHeat = new double[HEATERS];
    for (int heater = 0; heater < HEATERS; heater++) {
      double byWarmth = Math.PI * slopes[Term.OFFSET.at(heater)];
      for (int source = 0; byWarmth != 0 && source < HEATERS; source++) {
        byHeat[source] += byWarmth * coupling[heater][source];
        for (int term : CROSSTALK_TERMS[heater][source]) {
          slopes[term] += byWarmth * heats[source];
        }
      }
    }
    for (int heater = 0; heater < HEATERS; heater++) {
      double drive = drive(heater, volts[heater]);
      slopes[Term.EFFICIENCIES.at(heater)] = byHeat[heater] * drive;
      slopes[Term.EFFICIENCY.at(0)] += byHeat[heater] * drive;
      slopes[Term.SAGS.at(heater)] = -byHeat[heater] * drive * drive;
      slopes[Term.SAG.at(0)] -= byHeat[heater] * drive * drive;
    }
  }

  private double drive(int heater, double volts) {
    return dead[heater] ? 0 : volts * volts / (Layout.PI_VOLTS * Layout.PI_VOLTS);
  }

  private double efficiency(int heater) {
    return 1 + values[Term.EFFICIENCY.at(0)] + values[Term.EFFICIENCIES.at(heater)];
  }

  private double sag(int heater) {
    return values[Term.SAG.at(0)] + values[Term.SAGS.at(heater)];
  }
}
