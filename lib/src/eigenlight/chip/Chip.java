package eigenlight.chip;

import eigenlight.io.InputException;
import eigenlight.io.Text;
import eigenlight.optics.ChipDesign;
import java.util.List;

/** A chip as the lab sees it: a setting for each heater in, an optical power for each port out. */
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
   * Takes one reading: sets every heater, in the design's {@link ChipDesign#unit() unit}, and
   * returns the power in watts at each port that has a meter. The laser enters the design's {@link
   * ChipDesign#lit() usual inputs}.
   */
  double[] read(double[] settings);

  /** Takes one reading with these inputs lit. Only a chip with a switch has a choice. */
  default double[] read(double[] settings, List<Integer> lit) {
    if (!lit.equals(design().lit())) {
      throw new InputException(
          name() + " can light only the inputs " + design().lit() + ", not " + lit);
    }
    return read(settings);
  }

  /** The highest voltage that a heater may get, whether volts or currents are set. */
  default double maxVolts() {
    return design().maxVolts();
  }

  /** The highest setting that {@link #read} accepts, in the design's unit. */
  default double maxSetting() {
    return design().isCurrentDriven() ? design().maxSetting() : maxVolts();
  }

  /** Fails unless there is a setting for each heater, from 0 to {@link #maxSetting}. */
  default void requireInRange(double[] settings) {
    ChipDesign design = design();
    if (settings.length != design.heaters()) {
      String what = design.isCurrentDriven() ? "currents" : "voltages";
      throw new InputException(
          "a reading needs " + design.heaters() + " " + what + ", not " + settings.length);
    }
    double most = maxSetting();
    for (int heater = 0; heater < settings.length; heater++) {
      if (!(settings[heater] >= 0 && settings[heater] <= most)) {
        throw new InputException(
            Text.format(
                "%s takes 0 to %s %s, not %s",
                design.describeHeater(heater), most, design.unit(), settings[heater]));
      }
    }
  }

  /** Says which chip this is, for twins and logs. A simulated chip's name says "simulated". */
  String name();

  /** Switches every heater off and lets go of the instruments. */
  @Override
  void close();
}
