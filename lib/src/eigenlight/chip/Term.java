package eigenlight.chip;

import static eigenlight.chip.Chip.HEATERS;
import static eigenlight.chip.Chip.PORTS;
import static eigenlight.chip.Layout.ABSORBERS;
import static eigenlight.chip.Layout.ARMS;
import static eigenlight.chip.Layout.INPUTS;

/**
 * A group of the twin's parameters, which lie end to end in one vector. All zeros is the chip as
 * drawn. Each group has a Gaussian prior about zero. A plural name is the scatter between devices,
 * whose width the fit learns, so that a flaw which a chip lacks costs no readings.
 */
@SuppressWarnings("EnumOrdinal") // Files name the groups, so their order is free to change.
enum Term {
  /** Radians at 0 V. The wide prior only pins the 14 directions that no detector can see. */
  OFFSET(HEATERS, 10, false),
  /** Relative phase per V², for all heaters and then for each. */
  EFFICIENCY(1, 0.3, false),
  EFFICIENCIES(HEATERS, 0.04, true),
  /** The loss of efficiency for each Pπ of heating, as the resistance rises. */
  SAG(1, 0.03, false),
  SAGS(HEATERS, 0.002, true),
  /** The crosstalk of all pairs that lie alike; see {@link Crosstalk}. */
  CROSSTALK(Crosstalk.KINDS, 0.01, false),
  /** Each heater's own crosstalk from the heater before it and the one after. */
  NEIGHBOURS(2 * HEATERS, 0.001, true),
  SECOND_NEIGHBOURS(2 * HEATERS, 0.0004, true),
  /** Each heater's own response to the chip's total heat. */
  BACKGROUNDS(HEATERS, 0.0002, true),
  /** Logarithms of each input's amplitude, and of the imbalance of its arms. */
  INPUT_LEVELS(INPUTS, 0.03, true),
  INPUT_ARMS(INPUTS, 0.005, true),
  /** The logarithm of each mesh arm's amplitude, and its phase in radians. */
  ARM_AMPLITUDES(ARMS, 0.02, true),
  ARM_PHASES(ARMS, 0.01, true),
  /** The logarithm of the laser's power against the absorbers' mean I_s. */
  LASER(1, 2, false),
  /** Relative α_S, for all absorbers and then for each. */
  DEPTH(1, 0.2, false),
  DEPTHS(ABSORBERS, 0.05, true),
  /** The logarithm of each absorber's I_s. */
  SATURATIONS(ABSORBERS, 0.1, true),
  /** The logarithm of each port's watts for a unit of intensity, with inputs of field 16. */
  GAIN(PORTS, 100, false),
  /** Each port's reading in the dark, as an intensity. */
  DARK_LEVELS(PORTS, 1e-3, true),
  /** The change of each phase, and of the logarithm of each gain, in 1,000 readings. */
  PHASE_DRIFTS(HEATERS, 0.02, true),
  GAIN_DRIFTS(PORTS, 0.02, true),
  /** How the phases and gains differed in an earlier sitting, at other settings. */
  PHASE_SHIFTS(HEATERS, 0.01, true),
  GAIN_SHIFTS(PORTS, 0.01, true);

  private static final int[] STARTS = new int[values().length + 1];

  static {
    for (Term term : values()) {
      STARTS[term.ordinal() + 1] = STARTS[term.ordinal()] + term.count;
    }
  }

  static final int TOTAL = STARTS[values().length];

  final int count;
  final double width;
  final boolean learnsWidth;

  Term(int count, double width, boolean learnsWidth) {
    this.count = count;
    this.width = width;
    this.learnsWidth = learnsWidth;
  }

  /** Where this group's member lies in the vector. */
  int at(int member) {
    return STARTS[ordinal()] + member;
  }
}
