package eigenlight.chip;

import static eigenlight.chip.Chip.HEATERS;

/**
 * How much of one heater's phase reaches another, in the twin. No law of distance is assumed: pairs
 * that lie alike share one free parameter, and near pairs add one of their own.
 */
final class Crosstalk {
  private static final int DISTANCES = 8;
  private static final int SIDESTEPS = 4;
  private static final int ROW_GAPS = 3;
  private static final int SAME_INPUT = 2 * DISTANCES + ROW_GAPS * SIDESTEPS;
  private static final int ROW_ENDS = SAME_INPUT + 1;

  /** The number of ways in which a pair can lie. */
  static final int KINDS = ROW_ENDS + 1;

  private Crosstalk() {}

  /** For each heater and source, the parameters whose sum is their crosstalk. */
  static int[][][] terms() {
    int[][][] terms = new int[HEATERS][HEATERS][];
    for (int heater = 0; heater < HEATERS; heater++) {
      for (int source = 0; source < HEATERS; source++) {
        int shared = Term.CROSSTALK.at(kind(heater, source));
        int background = Term.BACKGROUNDS.at(heater);
        int side = 2 * heater + (source < heater ? 0 : 1);
        terms[heater][source] =
            switch (Math.abs(heater - source)) {
              case 0 -> new int[0];
              case 1 -> new int[] {shared, Term.NEIGHBOURS.at(side)};
              case 2 -> new int[] {shared, Term.SECOND_NEIGHBOURS.at(side)};
              default -> new int[] {shared, background};
            };
      }
    }
    return terms;
  }

  private static int kind(int heater, int source) {
    int gap = Math.abs(Layout.row(heater) - Layout.row(source));
    int distance = Math.abs(heater - source);
    if (gap > 0) {
      int sidestep = (int) Math.abs(Layout.across(heater) - Layout.across(source));
      return distance == 1
          ? ROW_ENDS
          : 2 * DISTANCES
              + (Math.min(gap, ROW_GAPS) - 1) * SIDESTEPS
              + Math.min(sidestep, SIDESTEPS - 1);
    }
    boolean inputs = Layout.row(heater) == 0;
    if (inputs && heater / 2 == source / 2) {
      return SAME_INPUT;
    }
    return (inputs ? 0 : DISTANCES) + Math.min(distance, DISTANCES) - 1;
  }
}
