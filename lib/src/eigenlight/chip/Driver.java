package eigenlight.chip;

import static eigenlight.chip.Chip.HEATERS;
import static eigenlight.chip.Layout.INPUTS;
import static eigenlight.chip.Layout.INPUT_HEATERS;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Inverts a twin: finds the volts that give wanted input fields and mesh phases, crosstalk and all.
 *
 * <p>No detector sees a phase added to a whole row of the mesh, or one moved from an input's two
 * arms to the mesh heater after them. So each of these 13 groups has a heater to spare. That one,
 * the anchor, stays at 0 V and the others follow it. A dead or weak heater is made its group's
 * anchor, and then costs nothing.
 */
final class Driver {
  /** A full turn, in units of π, and a margin. */
  private static final double ENOUGH_HEAT = 2.02;

  private static final int MAX_PASSES = 30;
  private static final double CLOSE_ENOUGH = 1e-6;

  private final Twin twin;
  private final Heaters heaters;
  private final double[] maxHeats = new double[HEATERS];
  private final int[] anchors = new int[HEATERS];

  /** 1, or −1 for a heater that must turn against its group for the light to stay the same. */
  private final int[] senses = new int[HEATERS];

  Driver(Twin twin) {
    this.twin = twin;
    heaters = twin.device.heaters;
    Arrays.setAll(maxHeats, heater -> heaters.heat(heater, twin.maxVolts()));
    Arrays.setAll(senses, heater -> Layout.row(heater) == 1 ? -1 : 1);
    for (int k = 0; k < INPUTS; k++) {
      anchor(INPUT_HEATERS + k, 2 * k, 2 * k + 1);
    }
    for (int row = 2; row < Layout.ROWS; row++) {
      anchor(IntStream.range(Layout.firstHeater(row), Layout.firstHeater(row + 1)).toArray());
    }
  }

  private void anchor(int... group) {
    int weakest = group[0];
    for (int heater : group) {
      if (maxHeats[heater] < Math.min(ENOUGH_HEAT, maxHeats[weakest])) {
        weakest = heater;
      }
    }
    for (int heater : group) {
      anchors[heater] = weakest;
    }
  }

  /** The heaters that are needed and cannot turn their phase all the way round. */
  List<Integer> shortHeaters() {
    List<Integer> found = new ArrayList<>();
    for (int heater = 0; heater < HEATERS; heater++) {
      if (anchors[heater] != heater && maxHeats[heater] < 1.98) {
        found.add(heater);
      }
    }
    return found;
  }

  /**
   * The volts for these fields, on the scale of {@link Waveguides}, and these 35 mesh phases. A
   * field out of an input's reach gets the nearest one within it.
   */
  double[] volts(Phasor[] fields, double[] meshPhases) {
    double[] wanted = new double[HEATERS];
    for (int k = 0; k < INPUTS; k++) {
      aim(k, fields[k], wanted);
    }
    System.arraycopy(meshPhases, 0, wanted, INPUT_HEATERS, HEATERS - INPUT_HEATERS);
    double[] heats = new double[HEATERS];
    for (int pass = 0; pass < MAX_PASSES; pass++) {
      if (correct(heats, wanted) < CLOSE_ENOUGH) {
        break;
      }
    }
    double[] volts = new double[HEATERS];
    Arrays.setAll(
        volts, h -> Reading.settable(Math.min(twin.maxVolts(), heaters.volts(h, heats[h]))));
    return volts;
  }

  /** Solves the triangle whose sides are the two arms' fields and their sum. */
  private void aim(int input, Phasor field, double[] wanted) {
    double a = twin.device.waveguides.inputArm(2 * input);
    double b = twin.device.waveguides.inputArm(2 * input + 1);
    double cosine = (field.intensity() - a * a - b * b) / (2 * a * b);
    double between = Math.acos(Math.max(-1, Math.min(1, cosine)));
    double sumPhase = Math.atan2(a * Math.sin(between), b + a * Math.cos(between));
    wanted[2 * input + 1] = field.phase() - sumPhase;
    wanted[2 * input] = wanted[2 * input + 1] + between;
  }

  /** Moves each heat as if there were no crosstalk, which is weak, and gives the largest move. */
  private double correct(double[] heats, double[] wanted) {
    double[] phases = heaters.phases(heats);
    double largest = 0;
    for (int heater = 0; heater < HEATERS; heater++) {
      int anchor = anchors[heater];
      double slack = senses[heater] * senses[anchor] * (phases[anchor] - wanted[anchor]);
      double miss = Math.IEEEremainder((wanted[heater] + slack - phases[heater]) / Math.PI, 2);
      double heat = withinReach(heats[heater] + miss, maxHeats[heater]);
      largest = Math.max(largest, Math.abs(heat - heats[heater]));
      heats[heater] = heat;
    }
    return largest;
  }

  /** A heat that is in range stays on its turn, or heaters near the seam would flip for ever. */
  private static double withinReach(double heat, double max) {
    if (heat >= 0 && heat <= max) {
      return heat;
    }
    double turned = heat - 2 * Math.floor(heat / 2);
    if (turned <= max) {
      return turned;
    }
    return turned - max < 2 - turned ? max : 0;
  }
}
