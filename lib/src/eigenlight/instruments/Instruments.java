package eigenlight.instruments;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Whatever sets a chip's heaters and measures its light. {@code Bench} checks the settings first,
 * makes one call at a time, and calls {@link #shutDown} after any failure.
 */
interface Instruments {
  String ZEROED = "Every heater is at 0 V";

  /** Makes contact, sets every heater to 0 V, and returns the chip's name. */
  String connect();

  /**
   * Sets the heaters, in the design's unit, and returns each port's power. Only a switch needs
   * {@code lit}.
   */
  double[] read(double[] settings, List<Integer> lit);

  /** Sets every heater to 0 V, and stays ready for another reading. */
  void zero();

  /**
   * Sets every heater to 0 V for good, and lets go. Any thread may call it, even amid a reading,
   * and more than once.
   *
   * @return why 0 V could not be confirmed, or null if it was
   */
  @Nullable String shutDown();

  /** How a sound {@link #shutDown} left the heaters: {@link #ZEROED}, if contact was ever made. */
  String outcome();

  /** A fault that came to light only while shutting down. */
  default @Nullable String lateFault() {
    return null;
  }
}
