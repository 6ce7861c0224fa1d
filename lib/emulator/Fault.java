package eigenlight.instruments;

/**
 * What can go wrong on a virtual bench. Each lasts, unless it says that it happens once. On a chip
 * of fewer than 29 heaters, the last heater's channel and module stand for channel 28 and module 3.
 */
public enum Fault {
  /** The driver's cable is pulled out. Its outputs stay as they were. */
  UNPLUGGED_DRIVER,
  /** The last meter's cable is pulled out. */
  UNPLUGGED_METER,
  /** Module 3 neither obeys nor answers. */
  SILENT_MODULE,
  /** The last module is not in the chain. */
  MISSING_MODULE,
  /** Once: module 3 restarts, with its outputs at zero and its limits at full scale. */
  REBOOT,
  /** Once: channel 28 trips to zero, and says so only after a later reply. */
  OVER_CURRENT,
  /** Channel 28 acknowledges each new setting and keeps its old one. */
  STUCK_OUTPUT,
  /** Channel 28 acknowledges each new limit and keeps its old one. */
  STUCK_LIMIT,
  /** Channel 28 measures 0.201 V too much, as a sound module has. */
  ZERO_OFFSET,
  /** Every channel measures 2.3% too much, as a sound module has, and trips on that. */
  HIGH_READBACK,
  /** The firmware lacks {@code nupall?}. Every module answers {@code nup?} instead. */
  OLD_FIRMWARE,
  /** Once: another program that has the port open sets channel 28 to 1 V. */
  OTHER_PROGRAM,
  /** Once: the last byte of a binary frame does not reach the driver. */
  LOST_BYTE,
  /** Once: a byte of the driver's next reply is noise. */
  GARBLED_DRIVER,
  /** Once: a byte of a meter's next reply is noise. */
  GARBLED_METER,
  /** Every reply comes in two pieces. */
  SPLIT_REPLIES,
  /** Once: a meter holds a reading back until it is sent another command. */
  LATE_METER,
  /** Once: a meter has been left in relative mode. It gives dB, or watts less a reference. */
  RELATIVE_MODE,
  /** Once: a PM103 has been left in peak mode, where it waits for a pulse and never answers. */
  PEAK_MODE,
  /** The meters do not answer. */
  SILENT_METER,
  /** Once: a meter is overrange, as while it changes range. */
  OVERRANGE,
  /** The meters are overrange. */
  SATURATED_METER
}
