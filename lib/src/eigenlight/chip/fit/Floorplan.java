package eigenlight.chip.fit;

import eigenlight.io.InputException;
import eigenlight.optics.ChipDesign;
import eigenlight.optics.Section;

/** Where each heater is taken to lie: in one row across the chip for each section with heaters. */
public final class Floorplan {
  public static final int MAX_HEATERS = 2000;

  private final int[] rows;
  private final double[] across;

  public Floorplan(ChipDesign design) {
    requireSize(design);
    rows = new int[design.heaters()];
    across = new double[design.heaters()];
    int row = 0;
    for (Section section : design.sections()) {
      int heater = section.firstHeater();
      double pitch = section.layer() < 0 ? 0.5 : 1; // A modulator's two arms share one channel.
      for (int channel : section.shifted()) {
        rows[heater] = row;
        across[heater++] = pitch * (channel - (section.inputs() - 1) / 2.0);
      }
      row += section.shifted().isEmpty() ? 0 : 1;
    }
  }

  /** Refuses a design that is too large to simulate with its crosstalk, or to calibrate. */
  public static void requireSize(ChipDesign design) {
    InputException.require(
        design.heaters() >= 1 && design.heaters() <= MAX_HEATERS,
        "a chip to read or calibrate has 1 to "
            + MAX_HEATERS
            + " heaters, and this one has "
            + design.heaters());
  }

  /** Each heater's row, counted from the inputs. */
  int[] rows() {
    return rows.clone();
  }

  public int rowsApart(int heater, int other) {
    return Math.abs(rows[heater] - rows[other]);
  }

  /** The distance between two heaters across the chip, in channel pitches. */
  public double channelsApart(int heater, int other) {
    return Math.abs(across[heater] - across[other]);
  }
}
