package eigenlight.chip.fit;

import static eigenlight.chip.fit.Kernels.BATCH;
import static eigenlight.chip.fit.ParameterGroup.BACKGROUNDS;
import static eigenlight.chip.fit.ParameterGroup.EFFICIENCIES;
import static eigenlight.chip.fit.ParameterGroup.EFFICIENCY;
import static eigenlight.chip.fit.ParameterGroup.FAR_CROSSTALK;
import static eigenlight.chip.fit.ParameterGroup.OFFSETS;
import static eigenlight.chip.fit.ParameterGroup.PHASE_DRIFTS;
import static eigenlight.chip.fit.ParameterGroup.PHASE_SHIFTS;
import static eigenlight.chip.fit.ParameterGroup.SAG;
import static eigenlight.chip.fit.ParameterGroup.SAGS;

import java.util.Arrays;

/**
 * Runs {@link Heaters} for a batch of readings at once, and carries derivatives back to their
 * parameters. Drives and ages count from their means here, and so do the parameters: see {@link
 * #centred}.
 */
final class HeaterBatch {
  final float[][] phases;
  final float[][] byPhases;
  final float[] ages = new float[BATCH];
  final float[] earlier = new float[BATCH];

  private final FittedChip device;
  private final Layout layout;
  private final Crosstalk crosstalk;
  private final Observations readings;
  private final boolean detailed;
  private final int[] offsetPlaces;
  private final int[] efficiencyPlaces;
  private final boolean[] dead;
  private final float[][] drives;
  private final float[][] squares;
  private final float[][] heats;
  private final float[] total = new float[BATCH];
  private final float[] byTotal = new float[BATCH];
  private final float[] scratch = new float[BATCH];
  private final float[] sums;
  private final float[][] rowHeats;
  private final float[][] byRowPhases;
  private final float[][] reaching;

  /** The share of each heater's heat that reaches each near one. */
  private final double[][] sharesGiven;

  private double[] values;
  private Heaters heaters;

  /** Unless {@code detailed}, a phase is just its offset plus its efficiency times its drive. */
  HeaterBatch(FittedChip device, Observations readings, boolean detailed) {
    this.device = device;
    this.readings = readings;
    this.detailed = detailed;
    layout = device.layout;
    crosstalk = layout.crosstalk;
    values = device.values();
    heaters = device.heaters();
    offsetPlaces = layout.places(OFFSETS);
    efficiencyPlaces = layout.places(EFFICIENCIES);
    dead = new boolean[layout.heaters];
    device.deadHeaters().forEach(heater -> dead[heater] = true);
    phases = Kernels.rows(layout.heaters);
    byPhases = Kernels.rows(layout.heaters);
    drives = Kernels.rows(layout.heaters);
    squares = Kernels.rows(layout.heaters);
    heats = Kernels.rows(layout.heaters);
    sums = Kernels.sums(layout.size);
    rowHeats = Kernels.rows(heaters.rowShares.length);
    byRowPhases = Kernels.rows(heaters.rowShares.length);
    reaching = Kernels.rows(heaters.rowShares.length);
    sharesGiven = Arrays.stream(heaters.shares).map(double[]::clone).toArray(double[][]::new);
  }

  /** The device's values, with offsets and efficiencies as they are at the mean drives and age. */
  static double[] centred(FittedChip device, Observations readings) {
    double[] values = device.with(OFFSETS, phasesAtTheMean(device, readings)).values();
    addSags(device.layout, values, readings, -2);
    return values;
  }

  /** The inverse of {@link #centred}. */
  static FittedChip uncentred(FittedChip like, double[] centred, Observations readings) {
    double[] values = centred.clone();
    addSags(like.layout, values, readings, 2);
    double[] phases = phasesAtTheMean(like.with(values), readings);
    for (int h = 0; h < phases.length; h++) {
      int place = like.layout.at(OFFSETS, h);
      values[place] = Math.IEEEremainder(2 * centred[place] - phases[h], 2 * Math.PI);
    }
    return like.with(values);
  }

  private static double[] phasesAtTheMean(FittedChip device, Observations readings) {
    double[] phases = device.phases(readings.meanDrives);
    double[] drifts = device.get(PHASE_DRIFTS);
    Arrays.setAll(phases, h -> phases[h] + readings.meanAge * drifts[h]);
    return phases;
  }

  // Adds factor × sag × mean drive to each efficiency, and the common part to the common one.
  private static void addSags(Layout layout, double[] values, Observations readings, int factor) {
    double common =
        values[layout.at(SAG, 0)] * Arrays.stream(readings.meanDrives).average().orElse(0);
    values[layout.at(EFFICIENCY, 0)] += factor * common;
    for (int h = 0; h < layout.heaters; h++) {
      values[layout.at(EFFICIENCIES, h)] +=
          factor * (layout.sum(values, SAG, SAGS, h) * readings.meanDrives[h] - common);
    }
  }

  void use(double[] centred) {
    values = centred;
    if (detailed) {
      heaters = new Heaters(layout, centred, device.deadHeaters());
      for (int h = 0; h < phases.length; h++) {
        for (int i = 0; i < sharesGiven[h].length; i++) {
          sharesGiven[crosstalk.sources[h][i]][crosstalk.mirrored[h][i]] = heaters.shares[h][i];
        }
      }
    }
  }

  /** Fills in the phases of the batch that starts at this reading. */
  void forward(int from) {
    System.arraycopy(readings.ages, from, ages, 0, BATCH);
    System.arraycopy(readings.earlier, from, earlier, 0, BATCH);
    for (int h = 0; h < phases.length; h++) {
      System.arraycopy(readings.drives[h], from, drives[h], 0, BATCH);
    }
    if (detailed) {
      forwardInDetail();
      return;
    }
    double common = 1 + values[layout.at(EFFICIENCY, 0)];
    for (int h = 0; h < phases.length; h++) {
      double efficiency = dead[h] ? 0 : Math.PI * (common + values[efficiencyPlaces[h]]);
      Kernels.combine(values[offsetPlaces[h]], efficiency, drives[h], 0, drives[h], phases[h]);
    }
  }

  private void forwardInDetail() {
    Arrays.fill(total, 0);
    for (int h = 0; h < phases.length; h++) {
      Kernels.square(drives[h], squares[h]);
      Kernels.combine(
          0, heaters.efficiencies[h], drives[h], -heaters.sags[h], squares[h], heats[h]);
      Kernels.add(1, heats[h], total);
    }
    acrossRows(heats, rowHeats);
    for (int h = 0; h < phases.length; h++) {
      double background = heaters.backgrounds[h];
      Kernels.combine(heaters.offsets[h], 1 - background, heats[h], background, total, phases[h]);
      Kernels.add(1, reaching[crosstalk.rows[h]], phases[h]);
      Kernels.add(values[layout.at(PHASE_DRIFTS, h)], ages, phases[h]);
      Kernels.add(values[layout.at(PHASE_SHIFTS, h)], earlier, phases[h]);
      Kernels.addAll(heaters.shares[h], heats, crosstalk.sources[h], phases[h]);
    }
  }

  /** Carries {@link #byPhases} back, and keeps the sums for {@link #drain}. */
  void backward() {
    for (int h = 0; h < phases.length; h++) {
      Kernels.sum(byPhases[h], sums, offsetPlaces[h]);
      if (!detailed) {
        Kernels.dot(byPhases[h], drives[h], sums, efficiencyPlaces[h]);
      }
    }
    if (detailed) {
      backwardInDetail();
    }
  }

  private void backwardInDetail() {
    Arrays.fill(byTotal, 0);
    for (int h = 0; h < phases.length; h++) {
      Kernels.add(heaters.backgrounds[h], byPhases[h], byTotal);
      Kernels.dot(byPhases[h], ages, sums, layout.at(PHASE_DRIFTS, h));
      Kernels.dot(byPhases[h], earlier, sums, layout.at(PHASE_SHIFTS, h));
      Kernels.combine(0, 1, total, -1, heats[h], scratch);
      Kernels.dot(byPhases[h], scratch, sums, layout.at(BACKGROUNDS, h));
      sumCrosstalk(h);
    }
    acrossRows(byPhases, byRowPhases);
    for (int row = 0; row < rowHeats.length; row++) {
      for (int other : crosstalk.warmingRows[row]) {
        Kernels.dot(byRowPhases[row], rowHeats[other], sums, crosstalk.rowHeat(row, other));
      }
    }
    for (int h = 0; h < phases.length; h++) {
      Kernels.combine(0, 1 - heaters.backgrounds[h], byPhases[h], 1, byTotal, scratch);
      Kernels.add(1, reaching[crosstalk.rows[h]], scratch);
      Kernels.addAll(sharesGiven[h], byPhases, crosstalk.sources[h], scratch);
      Kernels.dot(scratch, drives[h], sums, efficiencyPlaces[h]);
      Kernels.dot(scratch, squares[h], sums, layout.at(SAGS, h));
    }
  }

  // Fills in each row's total, and what reaches each row of the others' totals.
  private void acrossRows(float[][] each, float[][] totals) {
    for (float[] row : totals) {
      Arrays.fill(row, 0);
    }
    for (int h = 0; h < each.length; h++) {
      Kernels.add(1, each[h], totals[crosstalk.rows[h]]);
    }
    for (int row = 0; row < totals.length; row++) {
      Arrays.fill(reaching[row], 0);
      Kernels.addAll(heaters.rowShares[row], totals, crosstalk.warmingRows[row], reaching[row]);
    }
  }

  private void sumCrosstalk(int h) {
    int[] sources = crosstalk.sources[h];
    for (int i = 0; i < sources.length; i++) {
      Kernels.dot(byPhases[h], heats[sources[i]], sums, crosstalk.shared[h][i]);
      if (crosstalk.own[h][i] != Crosstalk.NONE) {
        Kernels.dot(byPhases[h], heats[sources[i]], sums, crosstalk.own[h][i]);
      }
    }
  }

  /** Adds what {@link #backward} has summed to the gradient, and starts afresh. */
  void drain(double[] gradient) {
    for (int place : offsetPlaces) {
      gradient[place] += Kernels.drain(sums, place);
    }
    drainHeat(EFFICIENCY, EFFICIENCIES, Math.PI, gradient);
    if (!detailed) {
      return;
    }
    drainHeat(SAG, SAGS, -Math.PI, gradient);
    for (int place : layout.places(BACKGROUNDS)) {
      double sum = Kernels.drain(sums, place);
      gradient[place] += sum;
      gradient[layout.at(FAR_CROSSTALK, 0)] += sum;
    }
    for (int place = 0; place < gradient.length; place++) {
      gradient[place] += Kernels.drain(sums, place);
    }
  }

  private void drainHeat(
      ParameterGroup all, ParameterGroup each, double factor, double[] gradient) {
    int[] places = layout.places(each);
    double common = 0;
    for (int h = 0; h < places.length; h++) {
      double sum = factor * Kernels.drain(sums, places[h]);
      if (!dead[h]) {
        gradient[places[h]] += sum;
        common += sum;
      }
    }
    gradient[layout.at(all, 0)] += common;
  }
}
