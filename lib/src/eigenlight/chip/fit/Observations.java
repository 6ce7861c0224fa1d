package eigenlight.chip.fit;

import eigenlight.io.InputException;
import eigenlight.optics.ChipDesign;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Readings laid out for the engine, one array for each heater and port. They are shuffled, and each
 * array runs on into its own start, so that any window of {@link Rows#LENGTH} is a fair batch.
 */
public final class Observations {
  final int count;

  /** Each port's mean reading, or zero for a dark port, which the fit leaves out. */
  final double[] meanWatts;

  /** For each place in the arrays, the reading's place in the list that was given. */
  final int[] order;

  /**
   * The mean drive and age, which the arrays leave out. Measured from there, an efficiency or a
   * drift can change without moving the best offset.
   */
  final double meanDrive;

  final double meanAge;
  final float[][] drives;
  final float[][] amplitudes;

  /** For each input of a switched chip, 1 where it was closed. */
  final float[][] closed;

  final float[] ages;
  final float[] earlier;

  public Observations(ChipDesign design, List<Observation> readings, double[] meanWatts) {
    InputException.require(
        !readings.isEmpty() && meanWatts.length == design.ports(),
        "a fit needs readings, and a mean power for each port");
    count = readings.size();
    this.meanWatts = meanWatts.clone();
    List<Integer> shuffled = new ArrayList<>(IntStream.range(0, count).boxed().toList());
    Collections.shuffle(shuffled, new Random(count));
    order = shuffled.stream().mapToInt(i -> i).toArray();
    meanDrive =
        readings.stream().flatMapToDouble(r -> Arrays.stream(r.drives())).average().orElse(0);
    meanAge = readings.stream().mapToDouble(Observation::age).average().orElse(0);
    int length = count + Rows.LENGTH;
    drives = new float[design.heaters()][length];
    amplitudes = new float[design.ports()][length];
    closed = new float[design.isSwitched() ? design.inputs() : 0][length];
    ages = new float[length];
    earlier = new float[length];
    for (int at = 0; at < length; at++) {
      put(at, readings.get(order[at % count]));
    }
  }

  private Observations(Observations all, int count) {
    this.count = count;
    meanWatts = all.meanWatts;
    order = IntStream.range(0, count).toArray();
    meanDrive = all.meanDrive;
    meanAge = all.meanAge;
    drives = all.drives;
    amplitudes = all.amplitudes;
    closed = all.closed;
    ages = all.ages;
    earlier = all.earlier;
  }

  /** A random sample of at most this many. It shares the arrays. */
  Observations sample(int most) {
    return count <= most + Rows.LENGTH ? this : new Observations(this, most);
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

  private void put(int at, Observation reading) {
    double[] given = reading.drives();
    double[] watts = reading.watts();
    InputException.require(
        given.length == drives.length && watts.length == amplitudes.length,
        "a reading does not have the chip's numbers of heaters and ports");
    for (int heater = 0; heater < given.length; heater++) {
      drives[heater][at] = (float) (given[heater] - meanDrive);
    }
    for (int port = 0; port < watts.length; port++) {
      amplitudes[port][at] =
          meanWatts[port] > 0 ? (float) Noise.amplitude(watts[port] / meanWatts[port]) : 0;
    }
    for (int input = 0; input < closed.length; input++) {
      closed[input][at] = reading.lit().contains(input) ? 0 : 1;
    }
    ages[at] = (float) (reading.age() - meanAge);
    earlier[at] = reading.earlier() ? 1 : 0;
  }
}
