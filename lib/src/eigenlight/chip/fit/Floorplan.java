package eigenlight.chip.fit;

import eigenlight.io.InputException;
import eigenlight.optics.ChipDesign;
import eigenlight.optics.Section;
import java.util.stream.IntStream;

/**
 * Where each heater is taken to lie: in one row across the chip for each section with heaters. It
 * follows from the circuit alone, in whatever order the heaters are wired to the driver.
 */
public final class Floorplan {
  public static final int MAX_HEATERS = 2000;

  private final int[] rows;
  private final int[] places;
  private final double[] across;
  private final boolean inOrder;

  public Floorplan(ChipDesign design) {
    requireSize(design);
    rows = new int[design.heaters()];
    across = new double[design.heaters()];
    places = new int[design.heaters()];
    int row = 0;
    int place = 0;
    for (Section section : design.sections()) {
      double pitch = section.layer() < 0 ? 0.5 : 1; // A modulator's two arms share one channel.
      for (int shifter = 0; shifter < section.heaters().size(); shifter++) {
        int heater = section.heaters().get(shifter);
        rows[heater] = row;
        places[heater] = place++;
        across[heater] = pitch * (section.shifted().get(shifter) - (section.inputs() - 1) / 2.0);
      }
      row += section.shifted().isEmpty() ? 0 : 1;
    }
    inOrder = IntStream.range(0, places.length).allMatch(heater -> places[heater] == heater);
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

  /** Whether the heaters are numbered along each row, row after row. */
  boolean isInOrder() {
    return inOrder;
  }

  /** How far apart two heaters are when all are counted along each row, row after row. */
  public int placesApart(int heater, int other) {
    return Math.abs(places[heater] - places[other]);
  }

  /** The distance between two heaters across the chip, in channel pitches. */
  public double channelsApart(int heater, int other) {
    return Math.abs(across[heater] - across[other]);
  }
}
