package eigenlight.chip.fit;

import eigenlight.io.InputException;
import eigenlight.optics.ChipDesign;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Inverts a twin's heaters: finds the heats that give wanted phases, crosstalk and all. Spare
 * heaters (see {@link HiddenPhases}) stay cold and the others follow them. Dead and weak heaters
 * are the first to be made spare, and then cost nothing. Immutable.
 */
public final class HeaterPlan {
  /** A heater that falls short of a turn by this little costs no accuracy worth naming. */
  public static final double FULL_TURN = 1.98 * Math.PI;

  private static final double TURN_AND_MARGIN = 2.02 * Math.PI;
  private static final int MAX_PASSES = 30;

  /** After so many passes each heater stays on its side of the seam, so that the passes settle. */
  private static final int FREE_PASSES = 12;

  private static final double CLOSE_ENOUGH = 1e-6;

  final FittedChip device;
  final double[] leastHeats;
  final double[] greatestHeats;
  private final HiddenPhases hidden;

  /**
   * Drives the heaters within these limits.
   *
   * @param lit each set of inputs that will be lit together
   */
  public HeaterPlan(
      FittedChip device, double leastDrive, double greatestDrive, Collection<List<Integer>> lit) {
    this.device = device;
    ChipDesign design = device.design();
    leastHeats = new double[design.heaters()];
    greatestHeats = new double[design.heaters()];
    Arrays.setAll(leastHeats, heater -> device.heaters().heat(heater, leastDrive));
    Arrays.setAll(greatestHeats, heater -> device.heaters().heat(heater, greatestDrive));
    // A sound modulator is never spare: it alone sets its input, so it is the last to be moved.
    List<Integer> candidates =
        IntStream.range(0, design.heaters())
            .filter(
                heater -> heater >= design.modulatorHeaters() || reach(heater) < TURN_AND_MARGIN)
            .boxed()
            .sorted(Comparator.comparingDouble(heater -> Math.min(TURN_AND_MARGIN, reach(heater))))
            .toList();
    hidden = new HiddenPhases(design, lit, candidates);
  }

  /** The radians over which a heater can move its own phase. */
  public double reach(int heater) {
    return greatestHeats[heater] - leastHeats[heater];
  }

  public boolean isSpare(int heater) {
    return hidden.isSpare(heater);
  }

  /** The heaters that are needed and cannot turn their phase all the way round. */
  public List<Integer> shortHeaters() {
    return IntStream.range(0, leastHeats.length)
        .filter(heater -> !isSpare(heater) && reach(heater) < FULL_TURN)
        .boxed()
        .toList();
  }

  /** A phase that is out of a heater's reach gets the nearest one within it. */
  public double[] heats(double[] wanted) {
    InputException.require(
        wanted.length == leastHeats.length && Arrays.stream(wanted).allMatch(Double::isFinite),
        "each of the chip's " + leastHeats.length + " heaters needs a finite phase");
    double[] heats = new double[wanted.length];
    for (int pass = 0; pass < MAX_PASSES; pass++) {
      if (correct(heats, wanted, pass < FREE_PASSES) < CLOSE_ENOUGH) {
        break;
      }
    }
    return heats;
  }

  /** Moves each heat as if there were no crosstalk, which is weak, and gives the largest move. */
  private double correct(double[] heats, double[] wanted, boolean mayTurn) {
    double[] misses = device.heaters().phases(heats);
    Arrays.setAll(misses, heater -> wanted[heater] - misses[heater]);
    double[] moves = hidden.withoutSpares(misses);
    double largest = 0;
    for (int heater = 0; heater < heats.length; heater++) {
      double heat = heats[heater] + Math.IEEEremainder(moves[heater], 2 * Math.PI);
      heat = within(heater, mayTurn ? turned(heater, heat) : heat);
      largest = Math.max(largest, Math.abs(heat - heats[heater]));
      heats[heater] = heat;
    }
    return largest;
  }

  double within(int heater, double heat) {
    return Math.max(leastHeats[heater], Math.min(greatestHeats[heater], heat));
  }

  /** The same phase on the turn that is nearest the range. One in range stays on its turn. */
  private double turned(int heater, double heat) {
    if (heat == within(heater, heat)) {
      return heat;
    }
    double middle = leastHeats[heater] + Math.min(reach(heater), 2 * Math.PI) / 2;
    return middle + Math.IEEEremainder(heat - middle, 2 * Math.PI);
  }
}
