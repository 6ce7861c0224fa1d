package eigenlight.chip;

import java.util.Arrays;

/** What a chip was told, in volts for each heater, and what it answered, in watts for each port. */
@SuppressWarnings("ArrayRecordComponent") // Readings are never compared or changed.
public record Reading(double[] volts, double[] watts) {
  static Reading take(Chip chip, double[] volts) {
    return new Reading(volts, chip.read(volts));
  }

  /** Rounds down to 0.1 mV, half the driver's step, so that logs are short and exact. */
  static double settable(double volts) {
    return Math.floor(volts * 1e4) / 1e4;
  }

  @Override
  public String toString() {
    return "Reading" + Arrays.toString(watts) + " W";
  }
}
