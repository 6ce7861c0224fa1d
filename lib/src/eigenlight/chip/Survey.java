package eigenlight.chip;

import eigenlight.chip.fit.Observations;
import eigenlight.io.InputException;
import eigenlight.optics.ChipDesign;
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

  /** Each set of inputs that was lit. With no readings, as for a drawing, any may be lit. */
  List<List<Integer>> litSets() {
    if (readings.isEmpty()) {
      List<Integer> all = IntStream.range(0, design.inputs()).boxed().toList();
      return List.of(design.isSwitched() ? all : design.lit());
    }
    return readings.stream().map(Reading::lit).distinct().toList();
  }

  /** The phases that the design expects of these settings, in units of π. */
  double[] drives(double[] settings) {
    return Arrays.stream(settings).map(setting -> control.drive(design, setting)).toArray();
  }

  /** The same for each reading. */
  double[][] drives() {
    return readings.stream().map(reading -> drives(reading.settings())).toArray(double[][]::new);
  }

  /** The readings laid out for a fit. The first {@code earlier} of them are from another run. */
  Observations observations(int earlier, double[] meanWatts) {
    return observations(drives(), earlier, meanWatts);
  }

  /** The same, as if the heaters had had these drives. */
  Observations observations(double[][] drives, int earlier, double[] meanWatts) {
    double[] ages = new double[readings.size()];
    Arrays.setAll(
        ages, i -> inOrder || (earlier > 0 && i >= earlier) ? (i + 1 - ages.length) / 1000.0 : 0);
    return new Observations(
        design,
        drives,
        readings.stream().map(Reading::lit).toList(),
        readings.stream().map(Reading::watts).toArray(double[][]::new),
        ages,
        earlier,
        meanWatts);
  }

  @Override
  public String toString() {
    return readings.size() + " readings of " + chipName;
  }
}
