package eigenlight.chip;

import com.google.common.primitives.Doubles;
import eigenlight.io.InputException;
import eigenlight.optics.ChipDesign;
import java.util.Arrays;
import java.util.List;

/**
 * What a chip was told, and what it answered.
 *
 * @param settings for each heater: in the unit of the chip's drive, or of a log's {@link Control}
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

  public static Reading take(Chip chip, double[] settings) {
    return take(chip, settings, chip.design().lit());
  }

  public static Reading take(Chip chip, double[] settings, List<Integer> lit) {
    return new Reading(settings, lit, chip.read(settings, lit));
  }

  @Override
  public double[] settings() {
    return settings.clone();
  }

  @Override
  public double[] watts() {
    return watts.clone();
  }

  /**
   * Equal for readings in which the chip was told the same, so that only noise and drift differ.
   */
  Object key() {
    return List.of(Doubles.asList(settings), lit);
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
