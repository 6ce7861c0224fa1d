package eigenlight.chip;

import eigenlight.chip.fit.HiddenPhases;
import eigenlight.chip.fit.Observations;
import eigenlight.io.InputException;
import eigenlight.io.Text;
import eigenlight.optics.ChipDesign;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.SortedMap;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.correlation.PearsonsCorrelation;
import org.apache.commons.math3.util.MathArrays;

/**
 * How a survey's settings cover the range in which a twin must be right. That range is the chip's
 * own, up to its rating or to one and a half turns, and wider only if the survey was. It is counted
 * in drives, which are the phases that the design expects, in units of π. Immutable.
 */
final class Coverage {
  /** A full turn on a heater that is a third weaker than guessed. */
  static final double ENOUGH_DRIVE = 3;

  /** A heater that moves must range over this much for a fit to know it. */
  static final double LEAST_RANGE = 0.5;

  // Settings pass for random if each fifth of every heater's range, and each input that is used,
  // has a quarter of its share of them; if no two heaters move together; and if they lie about as
  // far apart as random ones do.
  private static final int BINS = 5;
  private static final double LEAST_SHARE = 0.25;
  private static final double MOST_CORRELATION = 0.5;
  private static final double LEAST_SPACING = 0.7;

  /** So many readings show a correlation, and so many the spacing. */
  private static final int SAMPLE = 256;

  private static final int PROBES = 32;

  final Survey survey;
  final HiddenPhases hidden;

  /** The setting of each heater that matters and never moved. The twin knows it only there. */
  final SortedMap<Integer, Double> still = new TreeMap<>();

  /** The heaters that matter and moved, but too little to be fitted. */
  final List<Integer> nearlyStill = new ArrayList<>();

  /** The heaters that matter and moved. */
  final int[] moving;

  private final double leastDrive;
  private final double greatestDrive;

  Coverage(Survey survey) {
    this.survey = survey;
    ChipDesign design = survey.design();
    Control control = survey.control();
    hidden = HiddenPhases.of(design, survey.litSets());
    DoubleSummaryStatistics[] ranges = new DoubleSummaryStatistics[design.heaters()];
    Arrays.setAll(ranges, heater -> new DoubleSummaryStatistics());
    for (Reading reading : survey.readings()) {
      double[] drives = survey.drives(reading.settings());
      IntStream.range(0, drives.length).forEach(heater -> ranges[heater].accept(drives[heater]));
    }
    double least = 0;
    double greatest = 0;
    for (int heater = 0; heater < ranges.length && !survey.readings().isEmpty(); heater++) {
      least = Math.min(least, ranges[heater].getMin());
      greatest = Math.max(greatest, ranges[heater].getMax());
      double range = ranges[heater].getMax() - ranges[heater].getMin();
      if (hidden.isSeen(heater) && range <= Observations.STILL) {
        double setting = survey.readings().get(0).settings()[heater];
        still.put(heater, control == Control.PHASE ? setting : Math.abs(setting));
      } else if (hidden.isSeen(heater) && range < LEAST_RANGE) {
        nearlyStill.add(heater);
      }
    }
    double rated = Math.min(ENOUGH_DRIVE, control.drive(design, control.rating(design)));
    leastDrive = least;
    // A lab's own software sets any phase within one turn.
    greatestDrive = Math.max(greatest, control == Control.PHASE ? least + 2 : rated);
    moving =
        IntStream.range(0, ranges.length)
            .filter(heater -> hidden.isSeen(heater) && !still.containsKey(heater))
            .toArray();
  }

  /**
   * Refuses drives at which a twin would only be guessing: a still heater's that differs, or one
   * that lies half the range beyond it.
   *
   * @param allowed a drive that is in range whatever the survey covers
   */
  void requireKnown(double[] drives, double allowed) {
    ChipDesign design = survey.design();
    Control control = survey.control();
    double margin = (greatestDrive - leastDrive) / 2;
    for (int heater = 0; heater < drives.length; heater++) {
      double drive = drives[heater];
      Double kept = still.get(heater);
      boolean known =
          kept == null
              ? drive >= leastDrive - margin && drive <= Math.max(allowed, greatestDrive) + margin
              : Math.abs(drive - control.drive(design, kept)) <= Observations.STILL;
      if (!known) {
        throw new InputException(
            Text.format(
                "%s is set to %s, and the twin knows it only %s",
                design.describeHeater(heater),
                control.describe(control.setting(design, drive)),
                kept == null ? range() + "; check the unit" : "at " + control.describe(kept)));
      }
    }
  }

  /** Refuses inputs whose levels, or whose phases against each other, no reading has shown. */
  void requireKnown(List<Integer> lit) {
    Reading.requireLit(survey.design(), lit);
    if (survey.design().isSwitched() && !hidden.areCoherent(lit)) {
      throw new InputException(
          lit.size() == 1
              ? "calibration never lit input " + lit.get(0)
              : "calibration never lit the inputs "
                  + lit
                  + " together, so the twin does not know their relative phases");
    }
  }

  /** Such as "from 0 to 3.3 V". */
  String range() {
    Control control = survey.control();
    return Text.format(
        "from %s to %s",
        Text.rounded(control.setting(survey.design(), leastDrive), 3),
        control.describe(control.setting(survey.design(), greatestDrive)));
  }

  /** Readings at random settings in the range, with the survey's inputs, and no light. */
  Survey elsewhere() {
    SplittableRandom random = new SplittableRandom(1);
    ChipDesign design = survey.design();
    List<List<Integer>> litSets = survey.litSets();
    List<Reading> readings = new ArrayList<>();
    for (int i = 0; i < SAMPLE; i++) {
      double[] settings =
          random
              .doubles(design.heaters(), leastDrive, greatestDrive)
              .map(drive -> survey.control().setting(design, drive))
              .toArray();
      still.forEach((heater, setting) -> settings[heater] = setting);
      readings.add(
          new Reading(settings, litSets.get(i % litSets.size()), new double[design.ports()]));
    }
    return new Survey(survey.chipName(), design, survey.control(), readings, false);
  }

  /**
   * Whether these readings, each of another setting, are like random ones over the whole range.
   * Only then does the error on some of them hold everywhere.
   */
  boolean isRandom(List<Reading> distinct) {
    double[][] points = distinct.stream().map(this::point).toArray(double[][]::new);
    return still.isEmpty()
        && IntStream.range(0, moving.length).allMatch(k -> fillsTheRange(points, k))
        && IntStream.range(0, survey.design().inputs()).allMatch(k -> hasItsShare(distinct, k))
        && areIndependent(points)
        && areFarApart(points);
  }

  private double[] point(Reading reading) {
    double[] drives = survey.drives(reading.settings());
    return Arrays.stream(moving).mapToDouble(heater -> drives[heater]).toArray();
  }

  private boolean fillsTheRange(double[][] points, int k) {
    int[] counts = new int[BINS];
    for (double[] point : points) {
      double share = (point[k] - leastDrive) / (greatestDrive - leastDrive);
      counts[Math.min(BINS - 1, (int) (BINS * share))]++;
    }
    return Arrays.stream(counts).allMatch(count -> count >= LEAST_SHARE * points.length / BINS);
  }

  private boolean hasItsShare(List<Reading> readings, int input) {
    long lit = readings.stream().filter(reading -> reading.lit().contains(input)).count();
    return lit == 0 || lit >= LEAST_SHARE * readings.size() / survey.design().inputs();
  }

  private boolean areIndependent(double[][] points) {
    int count = Math.min(SAMPLE, points.length);
    double[][] columns = new double[moving.length][count];
    for (int k = 0; k < moving.length; k++) {
      for (int i = 0; i < count; i++) {
        columns[k][i] = points[(int) ((long) i * points.length / count)][k];
      }
      for (int other = 0; other < k; other++) {
        double correlation = new PearsonsCorrelation().correlation(columns[k], columns[other]);
        if (!(Math.abs(correlation) < MOST_CORRELATION)) {
          return false;
        }
      }
    }
    return true;
  }

  // Repeats, sweeps and slow ramps all have nearer neighbours than a mix of their own values has.
  private boolean areFarApart(double[][] points) {
    SplittableRandom random = new SplittableRandom(1);
    double own = 0;
    double mixed = 0;
    for (int probe = 0; probe < PROBES; probe++) {
      double[] mix = new double[moving.length];
      Arrays.setAll(mix, k -> points[random.nextInt(points.length)][k]);
      own += nearest(points, points[random.nextInt(points.length)]);
      mixed += nearest(points, mix);
    }
    return own > LEAST_SPACING * mixed && mixed > 0;
  }

  private static double nearest(double[][] points, double[] to) {
    return Arrays.stream(points)
        .filter(point -> point != to)
        .mapToDouble(point -> MathArrays.distance(point, to))
        .min()
        .orElse(0);
  }
}
