package eigenlight.chip;

import eigenlight.chip.fit.HiddenPhases;
import eigenlight.chip.fit.Observation;
import eigenlight.io.InputException;
import eigenlight.optics.ChipDesign;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Readings of one chip.
 *
 * @param inOrder whether they stand in the order taken, so that a fit can follow drift. A user's
 *     table may have been sorted, so its twin describes the chip on average.
 */
public record Survey(
    String chipName, ChipDesign design, Control control, List<Reading> readings, boolean inOrder) {
  /** A heater must range over this much phase, in units of π, for a fit to know it. */
  static final double LEAST_RANGE = 0.5;

  public Survey {
    readings = List.copyOf(readings);
    for (Reading reading : readings) {
      if (reading.settings().length != design.heaters()
          || reading.watts().length != design.ports()
          || !Arrays.stream(reading.settings()).allMatch(Double::isFinite)
          || !Arrays.stream(reading.watts()).allMatch(Double::isFinite)) {
        throw new InputException(
            "each reading must hold "
                + design.heaters()
                + " settings and "
                + design.ports()
                + " powers, all finite");
      }
      Reading.requireLit(design, reading.lit());
    }
  }

  /** Readings in the order taken. */
  public Survey(String chipName, ChipDesign design, Control control, List<Reading> readings) {
    this(chipName, design, control, readings, true);
  }

  /** The lowest and highest setting of any heater. */
  DoubleSummaryStatistics range() {
    return readings.stream().flatMapToDouble(r -> Arrays.stream(r.settings())).summaryStatistics();
  }

  /** Each set of inputs that was lit. */
  List<List<Integer>> litSets() {
    return readings.stream().map(Reading::lit).distinct().toList();
  }

  double[] drives(double[] settings) {
    return Arrays.stream(settings).map(setting -> control.drive(design, setting)).toArray();
  }

  /** For a fit. The first {@code earlier} readings are from another run. */
  List<Observation> observations(int earlier) {
    List<Observation> all = new ArrayList<>();
    for (Reading reading : readings) {
      boolean timed = inOrder || (earlier > 0 && all.size() >= earlier);
      double age = timed ? (all.size() + 1 - readings.size()) / 1000.0 : 0;
      all.add(
          new Observation(
              drives(reading.settings()),
              reading.lit(),
              reading.watts(),
              age,
              all.size() < earlier));
    }
    return all;
  }

  /** The heaters that matter and hardly move. A fit would hold at their one setting only. */
  List<Integer> stillHeaters() {
    DoubleSummaryStatistics[] drives = new DoubleSummaryStatistics[design.heaters()];
    Arrays.setAll(drives, heater -> new DoubleSummaryStatistics());
    for (Reading reading : readings) {
      double[] each = drives(reading.settings());
      for (int heater = 0; heater < each.length; heater++) {
        drives[heater].accept(each[heater]);
      }
    }
    return IntStream.range(0, drives.length)
        .filter(HiddenPhases.of(design, litSets())::isSeen)
        .filter(heater -> drives[heater].getMax() - drives[heater].getMin() < LEAST_RANGE)
        .boxed()
        .toList();
  }

  @Override
  public String toString() {
    return readings.size() + " readings of " + chipName;
  }
}
