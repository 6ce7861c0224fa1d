package eigenlight.chip;

/**
 * A chip as the lab sees it: 53 heater voltages in, 4 optical powers out.
 *
 * <p>Heaters 2k and 2k+1 warm the two arms of input k's interferometer. Heaters 18 to 52 are the
 * mesh phases, layer by layer.
 */
public interface Chip extends AutoCloseable {
  int HEATERS = 53;
  int PORTS = 4;

  /** About how long real instruments take over one reading. */
  double SECONDS_PER_READING = 0.15;

  /** Takes one reading: sets every heater, in volts, and returns each port's power in watts. */
  double[] read(double[] volts);

  /** The highest voltage that {@link #read} accepts. */
  double maxVolts();

  /** Says which chip this is, for twins and logs. A simulated chip's name says "simulated". */
  String name();

  /** Sets every heater to 0 V and lets go of the instruments. */
  @Override
  void close();
}
