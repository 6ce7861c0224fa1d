package eigenlight.chip.fit;

import eigenlight.io.InputException;
import eigenlight.optics.ChipDesign;
import eigenlight.optics.Hardware;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.math3.complex.Complex;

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

  /** After so many passes no heater jumps by a whole turn any more, so that the passes settle. */
  private static final int FREE_PASSES = 12;

  private static final double CLOSE_ENOUGH = 1e-6;

  final FittedChip device;
  final double[] leastHeats;
  private final double[] greatestHeats;
  private final HiddenPhases hidden;

  /**
   * The best drives that a search has found.
   *
   * @param fidelity |Σ conj(target)·field| over both norms, at the best phases of ports and inputs
   * @param amplitudeFidelity the same for the magnitudes alone, which is what power meters can test
   */
  @SuppressWarnings("ArrayRecordComponent") // Each result is new, and is the caller's own.
  public record Found(double[] drives, double fidelity, double amplitudeFidelity) {}

  /**
   * Drives each heater within its limits, which are equal for one that must stay where it is.
   *
   * @param lit each set of inputs that will be lit together
   */
  public HeaterPlan(
      FittedChip device,
      double[] leastDrives,
      double[] greatestDrives,
      Collection<List<Integer>> lit) {
    this.device = device;
    ChipDesign design = device.design();
    leastHeats = device.heaters().heats(leastDrives);
    greatestHeats = device.heaters().heats(greatestDrives);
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

  /**
   * The chip's optical flaws, for the engine. If a heater that cannot move is needed, all such
   * heaters are stuck at the phases that they have while the others are half on.
   */
  public Hardware hardware() {
    Hardware hardware = device.hardware();
    int[] fixed = IntStream.range(0, leastHeats.length).filter(h -> reach(h) == 0).toArray();
    if (!Arrays.stream(fixed).allMatch(this::isSpare)) {
      double[] heats = new double[leastHeats.length];
      Arrays.setAll(heats, h -> within(h, isSpare(h) ? 0 : Math.min(Math.PI, reach(h) / 2)));
      double[] phases = device.heaters().phases(heats);
      for (int heater : fixed) {
        hardware = hardware.withStuckHeater(heater, phases[heater]);
      }
    }
    return hardware;
  }

  /**
   * The drives for these phases. One that is out of a heater's reach gets the nearest within it.
   */
  public double[] drives(double[] phases) {
    return drivesOf(heats(phases));
  }

  /**
   * Searches for the mesh's own matrix, {@code [port][input]}, without the couplings in and out.
   */
  public Found forMatrix(Complex[][] matrix) {
    return SettingSearch.forMatrix(this, matrix);
  }

  /** Searches for each port's share of the power, as meters with these gains read it. */
  public Found forPowers(List<Integer> lit, double[] shares, double[] gains) {
    return SettingSearch.forPowers(this, lit, shares, gains);
  }

  double[] drivesOf(double[] heats) {
    double[] drives = new double[heats.length];
    Arrays.setAll(drives, heater -> device.drive(heater, heats[heater]));
    return drives;
  }

  double[] heats(double[] wanted) {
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
