package eigenlight.chip;

import eigenlight.chip.fit.Floorplan;
import eigenlight.optics.ChipDesign;
import java.util.List;

/** The thermal half of a simulated chip: from settings to phases. */
final class SimulatedHeaters {
  /** The step of the usual driver, which has 16 bits over 12 V. */
  private static final double VOLT_STEP = 12.0 / 65535;

  /** A current source's voltage limit lets a heater's resistance grow by at most this factor. */
  private static final double MAX_RUNAWAY = 2;

  private final ChipDesign design;
  private final List<Integer> dead;
  private final double rise;
  private final double efficiency;
  private final double[] offsets;
  private final double[][] crosstalk;
  private final double[] piPowers;
  private final double[] resistances;

  SimulatedHeaters(ChipDesign design, List<Integer> dead, Draws draws) {
    this.design = design;
    this.dead = dead;
    Floorplan plan = new Floorplan(design);
    int count = design.heaters();
    offsets = new double[count];
    crosstalk = new double[count][];
    for (int heater = 0; heater < count; heater++) {
      offsets[heater] = draws.phase(draws.first);
      crosstalk[heater] = draws.factors(count, Flaw.CROSSTALK_SCATTER);
      for (int source = 0; source < count; source++) {
        crosstalk[heater][source] *= leak(plan, heater, source, draws.flaws);
      }
      crosstalk[heater][heater] = 1;
    }
    piPowers = draws.factors(count, Flaw.PI_POWER);
    resistances = draws.factors(count, Flaw.RESISTANCE);
    rise = draws.flaws.size(Flaw.RESISTANCE_RISE);
    double guessError = draws.flaws.size(Flaw.GUESSED_EFFICIENCY) * draws.second.nextDouble(-1, 1);
    efficiency = isThePapers(design) ? 1 : 1 + guessError;
  }

  /** Each heater's power, in units of the mean Pπ. */
  double[] heats(double[] settings) {
    double usualStep = VOLT_STEP * (design.piSetting() / design.piVolts());
    double step = design.dacStep() > 0 ? design.dacStep() : usualStep;
    double[] heats = new double[offsets.length];
    for (int heater = 0; heater < heats.length; heater++) {
      double drive = Math.rint(settings[heater] / step) * step / design.piSetting();
      double power = dead.contains(heater) ? 0 : efficiency * drive * drive;
      heats[heater] =
          design.isCurrentDriven()
              ? byCurrent(power * resistances[heater])
              : byVoltage(power / resistances[heater]);
    }
    return heats;
  }

  // V²/R falls as the heater warms: this is the root of heat · (1 + rise · heat) = cold.
  private double byVoltage(double cold) {
    return 2 * cold / (1 + Math.sqrt(1 + 4 * rise * cold));
  }

  // I²·R rises: heat = cold · (1 + rise · heat), short of a thermal runaway.
  private double byCurrent(double cold) {
    return cold / Math.max(1 - rise * cold, 1 / MAX_RUNAWAY);
  }

  double[] phases(double[] heats) {
    double[] phases = new double[heats.length];
    for (int heater = 0; heater < heats.length; heater++) {
      double warmth = 0;
      for (int source = 0; source < heats.length; source++) {
        warmth += crosstalk[heater][source] * heats[source];
      }
      phases[heater] = offsets[heater] + Math.PI * warmth / piPowers[heater];
    }
    return phases;
  }

  private static boolean isThePapers(ChipDesign design) {
    ChipDesign paper = ChipDesign.paper();
    return design.hasModulators()
        && design.mesh().linear().equals(paper.mesh().linear())
        && design.piVolts() == paper.piVolts();
  }

  private static double leak(Floorplan plan, int heater, int source, Flaws flaws) {
    int rows = plan.rowsApart(heater, source);
    return rows == 0
        ? flaws.size(Flaw.CROSSTALK) / Math.pow(plan.placesApart(heater, source), 1.5)
        : flaws.size(Flaw.LAYER_CROSSTALK)
            / Math.hypot(rows, plan.channelsApart(heater, source) / 4);
  }
}
