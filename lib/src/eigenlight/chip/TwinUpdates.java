package eigenlight.chip;

import eigenlight.chip.fit.FittedChip;
import eigenlight.chip.fit.ParameterGroup;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Makes one twin from another: after more readings, after drift, or with less knowledge. */
final class TwinUpdates {
  /** What a lab finds by sweeping each heater in turn, and by measuring its laser. */
  private static final Set<ParameterGroup> SWEPT =
      EnumSet.of(
          ParameterGroup.OFFSETS,
          ParameterGroup.GAINS,
          ParameterGroup.EFFICIENCY,
          ParameterGroup.EFFICIENCIES,
          ParameterGroup.FIXED_PHASES,
          ParameterGroup.MULTIPORTS,
          ParameterGroup.LASER);

  private TwinUpdates() {}

  /** The twin after further readings, all from one later run. It describes the end of that run. */
  static Twin refitted(Twin twin, List<Reading> later) {
    Survey old = twin.survey;
    List<Reading> all = new ArrayList<>(old.readings());
    all.addAll(later);
    Survey longer = new Survey(old.chipName(), old.design(), old.control(), all, old.inOrder());
    FittedChip fitted =
        twin.device.refitted(
            longer.observations(twin.readings(), twin.meanWatts),
            EnumSet.allOf(ParameterGroup.class),
            4);
    return new Twin(longer, fitted, twin.range, twin.meanWatts, twin.error(), twin.noise);
  }

  /**
   * The twin of its chip after that has drifted.
   *
   * @param radians added to each heater's offset
   * @param gains multiply what each port's meter gets
   * @param laser multiplies the laser's power
   */
  static Twin drifted(Twin twin, double[] radians, double[] gains, double laser) {
    double[] logs = Arrays.stream(gains).map(gain -> Math.log(gain * laser)).toArray();
    double[] darks = twin.device.get(ParameterGroup.DARK_LEVELS);
    Arrays.setAll(darks, port -> darks[port] / Math.exp(logs[port]));
    double[] lasers = twin.hasAbsorber() ? new double[] {Math.log(laser)} : new double[0];
    // The shifts keep the old readings explained, should the twin be refitted.
    return twin.with(
        twin.device
            .plus(ParameterGroup.OFFSETS, 1, radians)
            .plus(ParameterGroup.PHASE_SHIFTS, -1, radians)
            .plus(ParameterGroup.GAINS, 1, logs)
            .plus(ParameterGroup.GAIN_SHIFTS, -1, logs)
            .plus(ParameterGroup.LASER, 1, lasers)
            .with(ParameterGroup.DARK_LEVELS, darks));
  }

  /** See {@link Twin#offsetsAndPiPowersOnly}. */
  static Twin offsetsAndPiPowersOnly(Twin twin) {
    FittedChip swept = FittedChip.of(twin.design()).withDeadHeaters(twin.deadHeaters());
    for (ParameterGroup group : SWEPT) {
      swept = swept.with(group, twin.device.get(group));
    }
    swept = swept.refitted(twin.survey.observations(twin.readings(), twin.meanWatts), SWEPT, 1);
    double[] gains = swept.get(ParameterGroup.GAINS);
    Arrays.fill(gains, twin.litPorts().mapToDouble(port -> gains[port]).average().orElse(0));
    return twin.with(
        swept
            .with(ParameterGroup.GAINS, gains)
            .with(ParameterGroup.LASER, twin.device.get(ParameterGroup.LASER)));
  }
}
