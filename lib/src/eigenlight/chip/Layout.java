package eigenlight.chip;

/**
 * The paper's chip as drawn: where each heater sits, and its nominal constants.
 *
 * <pre>
 * row 0   heaters  0-17   two arms for each of 9 inputs
 * row 1           18-26   9 channels to 8
 * row 2           27-34   8 to 7, then the absorbers
 * row 3           35-41   7 to 6
 * row 4           42-47   6 to 5
 * row 5           48-52   5 to 4 ports
 * </pre>
 */
final class Layout {
  static final int INPUTS = 9;
  static final int INPUT_HEATERS = 2 * INPUTS;
  static final int ROWS = 6;
  static final int ABSORBER_ROW = 2;
  static final int ABSORBERS = INPUTS - ABSORBER_ROW;

  /** Two arms end in each Y junction. */
  static final int ARMS = 60;

  /** One input's field with both arms in phase, at the default laser power. */
  static final double FULL_FIELD = eigenlight.optics.ChipDesign.FULL_FIELD;

  static final double PI_VOLTS = 2.11;
  static final double PI_WATTS = 10.2e-3;

  private static final int[] FIRST_HEATER = {0, 18, 27, 35, 42, 48, Chip.HEATERS};

  private Layout() {}

  static int firstHeater(int row) {
    return FIRST_HEATER[row];
  }

  static int width(int row) {
    return FIRST_HEATER[row + 1] - FIRST_HEATER[row];
  }

  static int row(int heater) {
    int row = 0;
    while (heater >= FIRST_HEATER[row + 1]) {
      row++;
    }
    return row;
  }

  /** A heater's place in its row, from 0. */
  static int column(int heater) {
    return heater - firstHeater(row(heater));
  }

  /** A heater's distance from the chip's axis, signed, in channel pitches. */
  static double across(int heater) {
    int row = row(heater);
    return (column(heater) - (width(row) - 1) / 2.0) * (row == 0 ? 0.5 : 1);
  }
}
