package eigenlight.chip;

import eigenlight.io.InputException;
import eigenlight.optics.ChipDesign;
import java.util.List;

/** A chip as the lab sees it: a voltage for each heater in, an optical power for each port out. */
public interface Chip extends AutoCloseable {
  /** The size of the paper's chip. For any chip, ask its {@link #design}. */
  int HEATERS = 53;

  int PORTS = 4;

  /** About how long real instruments take over one reading. */
  double SECONDS_PER_READING = 0.15;

  /** How the chip was drawn, which also numbers its heaters and ports. */
  default ChipDesign design() {
    return ChipDesign.paper();
  }

  /**
   * Takes one reading: sets every heater, in volts, and returns each port's power in watts. The
   * laser enters the design's {@link ChipDesign#lit() usual inputs}.
   */
  double[] read(double[] volts);

  /** Takes one reading with these inputs lit. Only a chip with a switch has a choice. */
  default double[] read(double[] volts, List<Integer> lit) {
    if (!lit.equals(design().lit())) {
      throw new InputException(
          name() + " can light only the inputs " + design().lit() + ", not " + lit);
    }
    return read(volts);
  }

  /** The highest voltage that {@link #read} accepts. */
  double maxVolts();

  /** Says which chip this is, for twins and logs. A simulated chip's name says "simulated". */
  String name();

  /** Sets every heater to 0 V and lets go of the instruments. */
  @Override
  void close();
}
