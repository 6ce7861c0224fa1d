package eigenlight.instruments;

/** What can go wrong on a {@link VirtualBench}. Each lasts, unless it says that it happens once. */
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
  /** Channel 28 acknowledges each new voltage and keeps its old one. */
  STUCK_OUTPUT,
  /** Channel 28 acknowledges each new limit and keeps its old one. */
  STUCK_LIMIT,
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
  /** The meters do not answer. */
  SILENT_METER,
  /** Once: a meter is overrange, as while it changes range. */
  OVERRANGE,
  /** The meters are overrange. */
  SATURATED_METER
}
