package eigenlight.chip.fit;

import java.util.EnumSet;
import java.util.Set;

/**
 * One kind of parameter in a twin. All zeros is the chip as designed. Each group has a Gaussian
 * prior about zero. Where the prior's width is learnt from the readings, a flaw that the chip lacks
 * costs no readings. The names are keys in a twin's file, so none may change.
 */
public enum ParameterGroup {
  /** Each heater's phase at 0 V, in radians. */
  OFFSETS(10, Prior.NONE),
  /** The relative error of the design's phase per V², for all heaters and then for each. */
  EFFICIENCY(0.5, Prior.FIXED),
  EFFICIENCIES(0.04, Prior.LEARNT),
  /** The loss of efficiency for each Pπ of heating, as the resistance rises. */
  SAG(0.03, Prior.FIXED),
  SAGS(0.002, Prior.LEARNT),
  /** The crosstalk of all pairs that lie alike: in one row, in nearby rows, and anywhere. */
  ROW_CROSSTALK(0.01, Prior.FIXED),
  LAYER_CROSSTALK(0.002, Prior.LEARNT),
  FAR_CROSSTALK(0.001, Prior.FIXED),
  /** In a long chip, the share of a whole row's heat that reaches a row 1, 2, … rows away. */
  ROW_HEAT(0.0003, Prior.FIXED),
  /** What a close pair adds of its own: next in number, next but one, or facing across rows. */
  NEIGHBOURS(0.001, Prior.LEARNT),
  SECOND_NEIGHBOURS(0.0004, Prior.LEARNT),
  LAYER_NEIGHBOURS(0.0003, Prior.LEARNT),
  /** Each heater's own response to the total heat of the others. */
  BACKGROUNDS(0.0001, Prior.LEARNT),
  /** The logarithm of each input's amplitude, and of the imbalance of its modulator's arms. */
  INPUT_LEVELS(0.03, Prior.LEARNT),
  INPUT_ARMS(0.005, Prior.LEARNT),
  /** The share of the field that each closed input lets through, as real and imaginary part. */
  SWITCH_LEAKS(0.02, Prior.LEARNT),
  /** The logarithm of each arm's amplitude in narrowing and widening layers. */
  ARM_AMPLITUDES(0.02, Prior.LEARNT),
  /** Radians off the 50:50 coupling angle of π/4, for all couplers and then for each. */
  SPLIT(0.05, Prior.FIXED),
  SPLITS(0.02, Prior.LEARNT),
  /** The logarithm of the amplitude that passes any coupler, and any shifter before one. */
  LOSS(0.02, Prior.FIXED),
  /** The same for each waveguide in a layer of couplers. */
  LOSSES(0.005, Prior.LEARNT),
  /** The phase of each waveguide that no heater's offset can stand in for, in radians. */
  FIXED_PHASES(10, Prior.NONE),
  /** A {@link Multiport}'s matrix. Its width is that of the matrix's departure from a unitary. */
  MULTIPORTS(0.03, Prior.NONE),
  /** The logarithm of the laser's power. Only a nonlinearity can tell it from the ports' gains. */
  LASER(3, Prior.FIXED),
  /** The logarithm of a factor on each parameter of the nonlinearity, and of each element's. */
  NONLINEARITY(0.2, Prior.FIXED),
  ELEMENTS(0.07, Prior.LEARNT),
  /** The logarithm of each port's watts for a unit of intensity, at the design's laser level. */
  GAINS(10, Prior.NONE),
  /** Each port's reading in the dark, as an intensity. Its width is against the mean intensity. */
  DARK_LEVELS(0.005, Prior.LEARNT),
  /** Each detector reads low by the factor 1 + this × the share of one input's power. */
  COMPRESSIONS(0.05, Prior.LEARNT),
  /** The change of each phase, and of the logarithm of each gain, in 1,000 readings. */
  PHASE_DRIFTS(0.02, Prior.LEARNT),
  GAIN_DRIFTS(0.02, Prior.LEARNT),
  /** How the phases and gains differed in an earlier run, for a refit on the readings of two. */
  PHASE_SHIFTS(0.01, Prior.LEARNT),
  GAIN_SHIFTS(0.01, Prior.LEARNT);

  /** What readings of one run can show. */
  public static final Set<ParameterGroup> ONE_RUN =
      Set.copyOf(EnumSet.complementOf(EnumSet.of(PHASE_SHIFTS, GAIN_SHIFTS)));

  /** With no prior, the width only limits the steps along directions that no detector sees. */
  enum Prior {
    NONE,
    FIXED,
    LEARNT
  }

  final double width;
  final Prior prior;

  ParameterGroup(double width, Prior prior) {
    this.width = width;
    this.prior = prior;
  }
}
