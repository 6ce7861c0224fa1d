package eigenlight.chip.fit;

import eigenlight.io.InputException;
import java.util.Arrays;

/** What a device predicts for some readings, each at its own time, beside what was measured. */
public final class Residuals {
  private final Observations readings;
  private final float[][] predicted;
  private final int[] places;

  /** The predicted amplitudes and their errors, for every lit port of every reading. */
  private final double[] amplitudes;

  private final double[] errors;

  /** Takes the predictions of the misfit's last pass over all the readings. */
  Residuals(Misfit misfit, Observations readings) {
    this.readings = readings;
    predicted = Arrays.stream(misfit.predicted).map(float[]::clone).toArray(float[][]::new);
    places = new int[readings.count];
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
    InputException.require(
        readings.drives.length == device.structure.heaters
            && readings.meanWatts.length == device.structure.ports,
        "these readings are of another design");
    Misfit misfit = new Misfit(device, readings, true, false);
    misfit.all(Warming.centred(device, readings), null);
    return new Residuals(misfit, readings);
  }

  /** The root mean square error of the amplitudes, against each port's typical amplitude. */
  public double error() {
    return Math.sqrt(Arrays.stream(errors).map(e -> e * e).average().orElse(0));
  }

  /** The same measure between the predictions of two devices. */
  double distance(Residuals other) {
    double squares = 0;
    for (int i = 0; i < amplitudes.length; i++) {
      squares += Math.pow(amplitudes[i] - other.amplitudes[i], 2);
    }
    return Math.sqrt(squares / amplitudes.length);
  }

  public double predictedWatts(int reading, int port) {
    // The root of amplitude² · (power + ROUNDING) = power².
    double amplitude = predicted[port][places[reading]];
    double root = Math.sqrt(amplitude * amplitude + 4 * Noise.ROUNDING);
    return readings.meanWatts[port] * amplitude * (Math.abs(amplitude) + root) / 2;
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
