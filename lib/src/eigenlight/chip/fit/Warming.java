package eigenlight.chip.fit;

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
import java.util.Set;

/**
 * {@link Heaters} for a window of readings at once, with the derivatives by its parameters. Drives
 * and ages count from their means here, and so do the parameters: see {@link #centred}.
 */
final class Warming {
  private static final float PI = (float) Math.PI;

  final float[][] phases;
  final float[][] byPhases;
  final float[] ages = new float[Rows.LENGTH];
  final float[] earlier = new float[Rows.LENGTH];

  private final Structure structure;
  private final Crosstalk crosstalk;
  private final Observations readings;
  private final Set<Integer> dead;
  private final boolean detailed;
  private final int[] offsetPlaces;
  private final int[] efficiencyPlaces;
  private final float[][] drives;
  private final float[][] squares;
  private final float[][] heats;
  private final float[] ones = new float[Rows.LENGTH];
  private final float[] total = new float[Rows.LENGTH];
  private final float[] byTotal = new float[Rows.LENGTH];
  private final float[] scratch = new float[Rows.LENGTH];
  private final float[] sums;
  private final float[] offsets;
  private final float[] efficiencies;
  private final float[] sags;
  private final float[] backgrounds;
  private final float[] drifts;
  private final float[] shifts;
  private final float[][] shares;
  private final float[][] mirroredShares;
  private final float[][] rowShares;
  private final float[][] rowHeats;
  private final float[][] byRowPhases;
  private final float[][] reaching;

  /** Unless {@code detailed}, a phase is just its offset plus its efficiency times its drive. */
  Warming(Structure structure, Observations readings, Set<Integer> dead, boolean detailed) {
    this.structure = structure;
    this.readings = readings;
    this.dead = dead;
    this.detailed = detailed;
    crosstalk = structure.crosstalk;
    offsetPlaces = structure.places(OFFSETS);
    efficiencyPlaces = structure.places(EFFICIENCIES);
    int count = structure.heaters;
    phases = Rows.of(count);
    byPhases = Rows.of(count);
    drives = Rows.of(count);
    squares = Rows.of(count);
    heats = Rows.of(count);
    Arrays.fill(ones, 1);
    sums = Rows.sums(structure.size);
    offsets = new float[count];
    efficiencies = new float[count];
    sags = new float[count];
    backgrounds = new float[count];
    drifts = new float[count];
    shifts = new float[count];
    int rows = crosstalk.warmingRows.length;
    rowHeats = Rows.of(rows);
    byRowPhases = Rows.of(rows);
    reaching = Rows.of(rows);
    rowShares = new float[rows][];
    Arrays.setAll(rowShares, row -> new float[crosstalk.warmingRows[row].length]);
    shares = new float[count][];
    mirroredShares = new float[count][];
    Arrays.setAll(shares, h -> new float[crosstalk.sources[h].length]);
    Arrays.setAll(mirroredShares, h -> new float[crosstalk.sources[h].length]);
  }

  /** The device's values, with offsets and efficiencies as they are at the mean drive and age. */
  static double[] centred(FittedChip device, Observations readings) {
    double[] values = device.values();
    double[] phases = phasesAtTheMean(device, readings);
    for (int h = 0; h < phases.length; h++) {
      values[device.structure.at(OFFSETS, h)] = phases[h];
    }
    addSags(device.structure, values, -2 * readings.meanDrive);
    return values;
  }

  /** The inverse of {@link #centred}. */
  static FittedChip uncentred(FittedChip like, double[] centred, Observations readings) {
    double[] values = centred.clone();
    addSags(like.structure, values, 2 * readings.meanDrive);
    double[] phases = phasesAtTheMean(like.with(values), readings);
    for (int h = 0; h < phases.length; h++) {
      int place = like.structure.at(OFFSETS, h);
      values[place] = Math.IEEEremainder(2 * centred[place] - phases[h], 2 * Math.PI);
    }
    return like.with(values);
  }

  private static double[] phasesAtTheMean(FittedChip device, Observations readings) {
    double[] drives = new double[device.structure.heaters];
    Arrays.fill(drives, readings.meanDrive);
    double[] phases = device.heaters().phases(device.heaters().heats(drives));
    double[] drifts = device.get(PHASE_DRIFTS);
    Arrays.setAll(phases, h -> phases[h] + readings.meanAge * drifts[h]);
    return phases;
  }

  private static void addSags(Structure structure, double[] values, double factor) {
    values[structure.at(EFFICIENCY, 0)] += factor * values[structure.at(SAG, 0)];
    for (int h = 0; h < structure.heaters; h++) {
      values[structure.at(EFFICIENCIES, h)] += factor * values[structure.at(SAGS, h)];
    }
  }

  void use(double[] values) {
    double common = 1 + values[structure.at(EFFICIENCY, 0)];
    for (int h = 0; h < offsets.length; h++) {
      offsets[h] = (float) values[offsetPlaces[h]];
      efficiencies[h] = PI * (float) (common + values[efficiencyPlaces[h]]);
    }
    for (int h = 0; detailed && h < offsets.length; h++) {
      sags[h] = PI * (float) structure.sum(values, SAG, SAGS, h);
      backgrounds[h] = (float) structure.sum(values, FAR_CROSSTALK, BACKGROUNDS, h);
      drifts[h] = (float) values[structure.at(PHASE_DRIFTS, h)];
      shifts[h] = (float) values[structure.at(PHASE_SHIFTS, h)];
      for (int i = 0; i < shares[h].length; i++) {
        shares[h][i] = (float) crosstalk.share(values, h, i);
        mirroredShares[crosstalk.sources[h][i]][crosstalk.mirrored[h][i]] = shares[h][i];
      }
    }
    for (int row = 0; detailed && row < rowShares.length; row++) {
      for (int i = 0; i < rowShares[row].length; i++) {
        rowShares[row][i] = (float) values[crosstalk.rowHeat(row, crosstalk.warmingRows[row][i])];
      }
    }
    for (int h : dead) {
      efficiencies[h] = 0;
      sags[h] = 0;
    }
  }

  /** Fills in the phases of the window that starts at this reading. */
  void forward(int from) {
    System.arraycopy(readings.ages, from, ages, 0, Rows.LENGTH);
    System.arraycopy(readings.earlier, from, earlier, 0, Rows.LENGTH);
    for (int h = 0; h < phases.length; h++) {
      System.arraycopy(readings.drives[h], from, drives[h], 0, Rows.LENGTH);
    }
    if (detailed) {
      forwardInDetail();
      return;
    }
    for (int h = 0; h < phases.length; h++) {
      Rows.combine(offsets[h], efficiencies[h], drives[h], 0, ones, phases[h]);
    }
  }

  private void forwardInDetail() {
    Arrays.fill(total, 0);
    for (int h = 0; h < phases.length; h++) {
      Rows.square(drives[h], squares[h]);
      Rows.combine(0, efficiencies[h], drives[h], -sags[h], squares[h], heats[h]);
      Rows.add(1, heats[h], total);
    }
    acrossRows(heats, rowHeats);
    for (int h = 0; h < phases.length; h++) {
      Rows.combine(offsets[h], 1 - backgrounds[h], heats[h], backgrounds[h], total, phases[h]);
      Rows.add(1, reaching[crosstalk.rows[h]], phases[h]);
      Rows.add(drifts[h], ages, phases[h]);
      Rows.add(shifts[h], earlier, phases[h]);
      Rows.addAll(shares[h], heats, crosstalk.sources[h], phases[h]);
    }
  }

  /** Carries {@link #byPhases} back, and keeps the sums for {@link #drain}. */
  void backward() {
    for (int h = 0; h < phases.length; h++) {
      Rows.dot(byPhases[h], ones, sums, offsetPlaces[h]);
      if (!detailed) {
        Rows.dot(byPhases[h], drives[h], sums, efficiencyPlaces[h]);
      }
    }
    if (detailed) {
      backwardInDetail();
    }
  }

  private void backwardInDetail() {
    Arrays.fill(byTotal, 0);
    for (int h = 0; h < phases.length; h++) {
      Rows.add(backgrounds[h], byPhases[h], byTotal);
      Rows.dot(byPhases[h], ages, sums, structure.at(PHASE_DRIFTS, h));
      Rows.dot(byPhases[h], earlier, sums, structure.at(PHASE_SHIFTS, h));
      Rows.combine(0, 1, total, -1, heats[h], scratch);
      Rows.dot(byPhases[h], scratch, sums, structure.at(BACKGROUNDS, h));
      sumCrosstalk(h);
    }
    acrossRows(byPhases, byRowPhases);
    for (int row = 0; row < rowHeats.length; row++) {
      for (int other : crosstalk.warmingRows[row]) {
        Rows.dot(byRowPhases[row], rowHeats[other], sums, crosstalk.rowHeat(row, other));
      }
    }
    for (int h = 0; h < phases.length; h++) {
      Rows.combine(0, 1 - backgrounds[h], byPhases[h], 1, byTotal, scratch);
      Rows.add(1, reaching[crosstalk.rows[h]], scratch);
      Rows.addAll(mirroredShares[h], byPhases, crosstalk.sources[h], scratch);
      Rows.dot(scratch, drives[h], sums, efficiencyPlaces[h]);
      Rows.dot(scratch, squares[h], sums, structure.at(SAGS, h));
    }
  }

  // Fills in each row's total, and what reaches each row of the others' totals.
  private void acrossRows(float[][] each, float[][] totals) {
    for (float[] row : totals) {
      Arrays.fill(row, 0);
    }
    for (int h = 0; h < each.length; h++) {
      Rows.add(1, each[h], totals[crosstalk.rows[h]]);
    }
    for (int row = 0; row < totals.length; row++) {
      Arrays.fill(reaching[row], 0);
      Rows.addAll(rowShares[row], totals, crosstalk.warmingRows[row], reaching[row]);
    }
  }

  private void sumCrosstalk(int h) {
    int[] sources = crosstalk.sources[h];
    for (int i = 0; i < sources.length; i++) {
      Rows.dot(byPhases[h], heats[sources[i]], sums, crosstalk.shared[h][i]);
      if (crosstalk.own[h][i] != Crosstalk.NONE) {
        Rows.dot(byPhases[h], heats[sources[i]], sums, crosstalk.own[h][i]);
      }
    }
  }

  /** Adds what {@link #backward} has summed to the gradient, and starts afresh. */
  void drain(double[] gradient) {
    for (int place : offsetPlaces) {
      gradient[place] += Rows.drain(sums, place);
    }
    drainHeat(EFFICIENCY, EFFICIENCIES, Math.PI, gradient);
    if (!detailed) {
      return;
    }
    drainHeat(SAG, SAGS, -Math.PI, gradient);
    for (int place : structure.places(BACKGROUNDS)) {
      double sum = Rows.drain(sums, place);
      gradient[place] += sum;
      gradient[structure.at(FAR_CROSSTALK, 0)] += sum;
    }
    for (int place = 0; place < gradient.length; place++) {
      gradient[place] += Rows.drain(sums, place);
    }
  }

  private void drainHeat(
      ParameterGroup all, ParameterGroup each, double factor, double[] gradient) {
    int[] places = structure.places(each);
    double common = 0;
    for (int h = 0; h < places.length; h++) {
      double sum = factor * Rows.drain(sums, places[h]);
      if (dead.isEmpty() || !dead.contains(h)) {
        gradient[places[h]] += sum;
        common += sum;
      }
    }
    gradient[structure.at(all, 0)] += common;
  }
}
