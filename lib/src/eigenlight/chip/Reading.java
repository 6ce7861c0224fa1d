package eigenlight.chip;

import eigenlight.io.InputException;
import eigenlight.optics.ChipDesign;
import java.util.Arrays;
import java.util.List;

/**
 * What a chip was told, and what it answered.
 *
 * @param settings for each heater: its volts, unless a user's log gave another {@link Control}
 * @param lit the inputs that the laser entered
 * @param watts each port's power
 */
@SuppressWarnings("ArrayRecordComponent") // They are copied on the way in and out.
public record Reading(double[] settings, List<Integer> lit, double[] watts) {
  public Reading {
    settings = settings.clone();
    lit = List.copyOf(lit);
    watts = watts.clone();
  }

  public static Reading take(Chip chip, double[] volts) {
    return take(chip, volts, chip.design().lit());
  }

  public static Reading take(Chip chip, double[] volts, List<Integer> lit) {
    return new Reading(volts, lit, chip.read(volts, lit));
  }

  @Override
  public double[] settings() {
    return settings.clone();
  }

  @Override
  public double[] watts() {
    return watts.clone();
  }

  /** Whether the chip was told the same for both, so that only noise and drift part them. */
  boolean repeats(Reading other) {
    return Arrays.equals(settings, other.settings) && lit.equals(other.lit);
  }

  /** Fails unless a chip of this design can light just these inputs. */
  static void requireLit(ChipDesign design, List<Integer> lit) {
    if (!design.isSwitched() && !lit.equals(design.lit())) {
      throw new InputException(
          "the chip has no switch: it lights the inputs " + design.lit() + ", not " + lit);
    }
    for (int input : lit) {
      if (input < 0 || input >= design.inputs()) {
        throw new InputException(
            "the chip's inputs are 0 to " + (design.inputs() - 1) + ", not " + input);
      }
    }
  }

  @Override
  public String toString() {
    return "Reading" + Arrays.toString(watts) + " W";
  }
}
