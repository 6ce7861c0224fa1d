package eigenlight.chip.fit;

import com.google.common.primitives.Ints;
import eigenlight.optics.ChipDesign;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Readings laid out for the engine, one array for each heater and port. They are shuffled, and each
 * array runs on into its own start, so that a batch that starts anywhere is a fair sample.
 */
public final class Observations {
  /** Drives that differ by less than this are one setting, as read back from a driver. */
  public static final double STILL = 0.02;

  final int count;

  /** Each port's mean reading, or zero for a dark port, which the fit leaves out. */
  final double[] meanWatts;

  /** For each place in the arrays, the number of its reading in the order that was given. */
  final int[] order;

  /**
   * Each heater's mean drive, and the mean age, which the arrays leave out. Measured from there, an
   * efficiency or a drift can change without moving the best offset.
   */
  final double[] meanDrives;

  final double meanAge;
  final float[][] drives;
  final float[][] amplitudes;

  /** For each input of a switched chip, 1 where it was closed. */
  final float[][] closed;

  final float[] ages;
  final float[] earlier;

  /**
   * Each table has a row for each reading.
   *
   * @param drives the phase that the design expects of each heater, in units of π
   * @param ages thousands of readings since the present, so negative in the past
   * @param earlier so many of the first readings belong to an earlier run than the present one
   */
  public Observations(
      ChipDesign design,
      double[][] drives,
      List<List<Integer>> lit,
      double[][] watts,
      double[] ages,
      int earlier,
      double[] meanWatts) {
    count = drives.length;
    this.meanWatts = meanWatts.clone();
    order = IntStream.range(0, count).toArray();
    Collections.shuffle(Ints.asList(order), new Random(count));
    meanDrives = new double[design.heaters()];
    Arrays.setAll(meanDrives, h -> Arrays.stream(drives).mapToDouble(row -> row[h]).sum() / count);
    meanAge = Arrays.stream(ages).sum() / count;
    this.drives = layOut(design.heaters(), order, (h, i) -> drives[i][h] - meanDrives[h]);
    amplitudes =
        layOut(
            design.ports(),
            order,
            (port, i) ->
                meanWatts[port] > 0 ? Noise.amplitude(watts[i][port] / meanWatts[port]) : 0);
    int switches = design.isSwitched() ? design.inputs() : 0;
    closed = layOut(switches, order, (input, i) -> lit.get(i).contains(input) ? 0 : 1);
    this.ages = layOut(1, order, (row, i) -> ages[i] - meanAge)[0];
    this.earlier = layOut(1, order, (row, i) -> i < earlier ? 1 : 0)[0];
  }

  private Observations(Observations all, int[] places) {
    count = places.length;
    meanWatts = all.meanWatts;
    order = Arrays.stream(places).map(at -> all.order[at]).toArray();
    meanDrives = all.meanDrives;
    meanAge = all.meanAge;
    drives = layOut(all.drives.length, places, (h, at) -> all.drives[h][at]);
    amplitudes = layOut(all.amplitudes.length, places, (port, at) -> all.amplitudes[port][at]);
    closed = layOut(all.closed.length, places, (input, at) -> all.closed[input][at]);
    ages = layOut(1, places, (row, at) -> all.ages[at])[0];
    earlier = layOut(1, places, (row, at) -> all.earlier[at])[0];
  }

  /** The readings with these numbers, which they keep. There must be one at least. */
  public Observations only(IntPredicate readings) {
    return at(IntStream.range(0, count).filter(at -> readings.test(order[at])).toArray());
  }

  private Observations at(int[] places) {
    return places.length == count ? this : new Observations(this, places);
  }

  /** A random sample of at most this many. */
  Observations sample(int most) {
    return at(IntStream.range(0, Math.min(count, most)).toArray());
  }

  int[] litPorts() {
    return IntStream.range(0, meanWatts.length).filter(port -> meanWatts[port] > 0).toArray();
  }

  /** The number of powers that a fit uses. */
  int powers() {
    return count * litPorts().length;
  }

  /** The root mean square error of each port's mean amplitude, which any twin must beat. */
  public double constantError() {
    double squares = 0;
    for (int port : litPorts()) {
      float[] row = amplitudes[port];
      double mean = IntStream.range(0, count).mapToDouble(i -> row[i]).average().orElse(0);
      squares += IntStream.range(0, count).mapToDouble(i -> Math.pow(row[i] - mean, 2)).sum();
    }
    return Math.sqrt(squares / powers());
  }

  @FunctionalInterface
  private interface Table {
    double at(int row, int column);
  }

  private static float[][] layOut(int rows, int[] columns, Table table) {
    float[][] laid = new float[rows][columns.length + Kernels.BATCH];
    for (int row = 0; row < rows; row++) {
      for (int at = 0; at < laid[row].length; at++) {
        laid[row][at] = (float) table.at(row, columns[at % columns.length]);
      }
    }
    return laid;
  }
}
