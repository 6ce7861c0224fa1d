package eigenlight.chip.fit;

import java.util.Arrays;
import java.util.stream.IntStream;

/** What a device predicts for some readings, each at its own time, beside what was measured. */
public final class Residuals {
  private final Observations readings;

  /** For each port, the predicted amplitudes, laid out as the readings' own. */
  private final float[][] predicted;

  /** For each reading's number, its place in those arrays. */
  private final int[] places;

  /** The predicted amplitudes and their errors, for every lit port of every reading. */
  private final double[] amplitudes;

  private final double[] errors;

  /** Takes the predictions of the misfit's last pass over all the readings. */
  Residuals(Misfit misfit, Observations readings) {
    this.readings = readings;
    predicted = Arrays.stream(misfit.predicted).map(float[]::clone).toArray(float[][]::new);
    places = new int[1 + Arrays.stream(readings.order).max().orElse(0)];
    amplitudes = new double[readings.powers()];
    errors = new double[readings.powers()];
    int next = 0;
    for (int port : readings.litPorts()) {
      for (int at = 0; at < readings.count; at++, next++) {
        places[readings.order[at]] = at;
        amplitudes[next] = predicted[port][at];
        errors[next] = predicted[port][at] - readings.amplitudes[port][at];
      }
    }
  }

  public static Residuals of(FittedChip device, Observations readings) {
    Misfit misfit = new Misfit(device, readings, true, false);
    misfit.all(HeaterBatch.centred(device, readings), null);
    return new Residuals(misfit, readings);
  }

  /** The root mean square error of the amplitudes, against each port's typical amplitude. */
  public double error() {
    return Math.sqrt(Arrays.stream(errors).map(e -> e * e).average().orElse(0));
  }

  /** The same measure between two devices' predictions, with these as the typical amplitudes. */
  double distance(Residuals other) {
    double squares = 0;
    for (int port : readings.litPorts()) {
      float[] own = predicted[port];
      float[] others = other.predicted[port];
      squares +=
          IntStream.range(0, readings.count).mapToDouble(i -> Math.pow(own[i] - others[i], 2)).sum()
              / IntStream.range(0, readings.count).mapToDouble(i -> own[i] * own[i]).sum();
    }
    return Math.sqrt(squares / readings.litPorts().length);
  }

  /** The amplitude that was predicted, as {@link Noise} defines it. */
  public double amplitude(int reading, int port) {
    return predicted[port][places[reading]];
  }

  /** The noise that explains these errors. */
  public Noise noise() {
    return Noise.of(amplitudes, errors);
  }

  /** The noise of this shape that explains them, where they are too few to show a shape. */
  public Noise noise(Noise shape) {
    return shape.scaledTo(amplitudes, errors).scaledTo(amplitudes, errors);
  }
}
