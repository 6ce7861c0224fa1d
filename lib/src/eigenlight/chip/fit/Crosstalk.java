package eigenlight.chip.fit;

import com.google.common.primitives.Ints;
import eigenlight.optics.ChipDesign;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Which parameters say how much of one heater's phase reaches another. No law of distance is
 * assumed: pairs that lie alike share a parameter, and close pairs add one of their own. Distant
 * heaters act only through their row's and the chip's total heat, so the work grows in line with
 * the heaters.
 */
final class Crosstalk {
  static final int NONE = -1;

  private static final int MAX_ROWS_APART = 5;
  private static final int MAX_CHANNELS_APART = 8;

  /** Rows that lie further apart count only in the total heat. */
  private static final int MAX_ROW_HEAT_GAP = 64;

  /** Heaters of one row that are this many places apart, or more, share a parameter. */
  private static final int FAR_ALONG_ROW = 8;

  /** A netlist has no geometry, so any two heaters within this many rows may be neighbours. */
  private static final int UNSURE_ROWS = 2;

  /** Heaters whose settings are at most this far apart count as wired side by side. */
  private static final int WIRED_APART = 8;

  /** For each heater, the others that warm it. If a warms b, then b warms a. */
  final int[][] sources;

  /**
   * For each of those pairs, the place of its shared parameter, and of a second one or NONE. That
   * is its own, or else the one of all pairs that are wired as far apart.
   */
  final int[][] shared;

  final int[][] own;

  /** For each of those pairs, where the heater stands among the sources of its source. */
  final int[][] mirrored;

  /** Each heater's row, and for each row the others that warm it as a whole. */
  final int[] rows;

  final int[][] warmingRows;

  private final int firstRowHeat;

  Crosstalk(ChipDesign design, Numbering numbering) {
    int heaters = design.heaters();
    Floorplan plan = new Floorplan(design);
    sources = new int[heaters][];
    shared = new int[heaters][];
    own = new int[heaters][];
    mirrored = new int[heaters][];
    rows = plan.rows();
    int lastRow = Ints.max(rows);
    int gaps = lastRow > MAX_ROWS_APART ? Math.min(lastRow, MAX_ROW_HEAT_GAP) : 0;
    firstRowHeat = numbering.add(ParameterGroup.ROW_HEAT, gaps);
    warmingRows = new int[lastRow + 1][];
    Arrays.setAll(
        warmingRows,
        row ->
            IntStream.rangeClosed(Math.max(0, row - gaps), Math.min(lastRow, row + gaps))
                .filter(other -> other != row)
                .toArray());
    int firstWired =
        numbering.add(ParameterGroup.ROW_CROSSTALK, plan.isInOrder() ? 0 : WIRED_APART);
    Map<List<Integer>, Integer> kinds = new HashMap<>();
    for (int heater = 0; heater < heaters; heater++) {
      sources[heater] = near(plan, heater, heaters);
      shared[heater] = new int[sources[heater].length];
      own[heater] = new int[sources[heater].length];
      for (int i = 0; i < sources[heater].length; i++) {
        int source = sources[heater][i];
        ParameterGroup group =
            plan.rowsApart(heater, source) == 0
                ? ParameterGroup.ROW_CROSSTALK
                : ParameterGroup.LAYER_CROSSTALK;
        shared[heater][i] =
            kinds.computeIfAbsent(
                kind(design, plan, heater, source), unused -> numbering.add(group));
        own[heater][i] = ownPlace(design, plan, heater, source, numbering);
        if (own[heater][i] == NONE && wiredBeside(plan, heater, source)) {
          own[heater][i] = firstWired + Math.abs(heater - source) - 1;
        }
      }
    }
    for (int h = 0; h < heaters; h++) {
      int heater = h;
      mirrored[h] = new int[sources[h].length];
      Arrays.setAll(mirrored[h], i -> Arrays.binarySearch(sources[sources[heater][i]], heater));
    }
  }

  /** The share of the phase of a heater's i-th source that reaches it. */
  double share(double[] values, int heater, int i) {
    return values[shared[heater][i]] + (own[heater][i] == NONE ? 0 : values[own[heater][i]]);
  }

  /** The place of the share of heat that passes between two rows. */
  int rowHeat(int row, int other) {
    return firstRowHeat + Math.abs(row - other) - 1;
  }

  private static int[] near(Floorplan plan, int heater, int heaters) {
    List<Integer> near = new ArrayList<>();
    for (int source = 0; source < heaters; source++) {
      boolean within =
          plan.rowsApart(heater, source) <= MAX_ROWS_APART
              && (int) plan.channelsApart(heater, source) <= MAX_CHANNELS_APART;
      if (source != heater
          && (within
              || plan.placesApart(heater, source) <= 2
              || wiredBeside(plan, heater, source))) {
        near.add(source);
      }
    }
    return Ints.toArray(near);
  }

  // Equal for pairs that lie alike.
  private static List<Integer> kind(ChipDesign design, Floorplan plan, int heater, int source) {
    int rows = plan.rowsApart(heater, source);
    int places = plan.placesApart(heater, source);
    if (rows > 0) {
      // The last heater of one row may well be wired beside the first of the next.
      return List.of(rows, places == 1 ? -1 : (int) plan.channelsApart(heater, source));
    }
    boolean modulators = heater < design.modulatorHeaters();
    boolean sameInput = modulators && heater / 2 == source / 2;
    return List.of(modulators ? -1 : 0, sameInput ? 0 : Math.min(places, FAR_ALONG_ROW));
  }

  // Heaters on neighbouring channels of the driver may share a lead, wherever they lie.
  private static boolean wiredBeside(Floorplan plan, int heater, int source) {
    return !plan.isInOrder() && Math.abs(heater - source) <= WIRED_APART;
  }

  private static int ownPlace(
      ChipDesign design, Floorplan plan, int heater, int source, Numbering numbering) {
    int places = plan.placesApart(heater, source);
    int rows = plan.rowsApart(heater, source);
    if (places <= 2) {
      return numbering.add(
          places == 1 ? ParameterGroup.NEIGHBOURS : ParameterGroup.SECOND_NEIGHBOURS);
    } else if (design.mesh().isNetlist() && rows <= UNSURE_ROWS) {
      return numbering.add(
          rows == 0 ? ParameterGroup.SECOND_NEIGHBOURS : ParameterGroup.LAYER_NEIGHBOURS);
    }
    boolean facing = rows == 1 && plan.channelsApart(heater, source) <= 1;
    return facing ? numbering.add(ParameterGroup.LAYER_NEIGHBOURS) : NONE;
  }
}
