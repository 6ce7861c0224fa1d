package eigenlight.chip;

import eigenlight.chip.fit.HeaterPlan;
import eigenlight.chip.fit.ParameterGroup;
import eigenlight.io.Text;
import eigenlight.optics.ChipDesign;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Says what a twin has found wrong with its chip, one sentence each. */
final class Diagnosis {
  private static final int MAX_NAMED = 40;

  /** Less than this many radians in 1,000 readings is not worth a warning. */
  private static final double NOTABLE_DRIFT = 0.005;

  private Diagnosis() {}

  static List<String> of(Twin twin) {
    ChipDesign design = twin.design();
    Control control = twin.control();
    List<String> faults = new ArrayList<>();
    for (int heater : twin.deadHeaters()) {
      faults.add("H" + design.describeHeater(heater).substring(1) + " is dead.");
    }
    twin.darkPorts().forEach(port -> faults.add("Port " + port + " is dark."));
    twin.coverage.still.forEach(
        (heater, setting) ->
            faults.add(
                Text.format(
                    "The readings never move %s, so the twin keeps it at %s.",
                    design.describeHeater(heater), control.describe(setting))));
    List<Integer> weak =
        Arrays.stream(twin.coverage.moving)
            .filter(h -> !twin.deadHeaters().contains(h) && twin.reach(h) < HeaterPlan.FULL_TURN)
            .boxed()
            .toList();
    if (!weak.isEmpty()) {
      double least = weak.stream().mapToDouble(twin::reach).min().orElse(0);
      double enough = control.drive(design, twin.maxSetting()) * 2.02 * Math.PI / least;
      faults.add(
          Text.format(
              "Within %s, %s cannot reach 2π: the weakest reaches %.2fπ, and needs about %s.",
              control.describe(twin.maxSetting()),
              heaters(design, weak),
              Math.floor(100 * least / Math.PI) / 100,
              control.describe(control.setting(design, enough))));
    }
    if (drifts(twin)) {
      faults.add(
          Text.format(
              "The phases drift by at least %.3f rad in 1,000 readings: steady the chip's"
                  + " temperature.",
              drift(twin)));
    }
    if (twin.laser() < 0.5 || twin.laser() > 2) {
      faults.add(
          Text.format(
              "The laser is too %s: it gives %s times the power that the design assumes.",
              twin.laser() > 1 ? "strong" : "weak", Text.rounded(twin.laser(), 2)));
    }
    if (!twin.hasAbsorber() && twin.survey.design().nonlinearElements() > 0) {
      faults.add(
          "The readings show no nonlinearity: either the laser is too strong and bleaches the"
              + " absorbers, or it is far too weak, or the chip has none.");
    }
    return faults;
  }

  /** The phases' root mean square radians of drift in 1,000 readings. The prior makes it low. */
  static double drift(Twin twin) {
    double[] drifts = twin.device.get(ParameterGroup.PHASE_DRIFTS);
    return Math.sqrt(
        Arrays.stream(twin.coverage.moving)
            .mapToDouble(heater -> drifts[heater] * drifts[heater])
            .average()
            .orElse(0));
  }

  // Noise alone fits as a drift that moves the phases by about a third of the error.
  static boolean drifts(Twin twin) {
    return drift(twin) > NOTABLE_DRIFT && drift(twin) * twin.readings() / 1000 > 0.8 * twin.error();
  }

  /** Such as "heater 3" or "heaters 3 (A1), 8 (B2)". */
  static String heaters(ChipDesign design, List<Integer> numbers) {
    List<String> named =
        numbers.stream()
            .limit(MAX_NAMED)
            .map(heater -> design.describeHeater(heater).replaceFirst("heater ", ""))
            .toList();
    return (numbers.size() == 1 ? "heater " : "heaters ")
        + String.join(", ", named)
        + (named.size() < numbers.size() ? " and " + (numbers.size() - MAX_NAMED) + " more" : "");
  }
}
