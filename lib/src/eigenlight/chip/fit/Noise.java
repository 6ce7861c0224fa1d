package eigenlight.chip.fit;

import eigenlight.io.InputException;
import java.util.Arrays;

/**
 * How far readings scatter about a twin. Powers are compared as amplitudes, in units of the root of
 * each port's mean power, so the meters' scale never matters and phase errors weigh alike at all
 * levels. At the amplitude a, the variance is {@code floor / a² + steady + proportional·a²}.
 *
 * @param floor from noise of a fixed power, such as a detector's thermal noise
 * @param steady from shot noise, and from errors of the twin's phases
 * @param proportional from noise in proportion to the reading, such as the laser's
 */
public record Noise(double floor, double steady, double proportional) {
  /** The power, against a port's mean, below which the square root is rounded off. */
  static final double ROUNDING = 1e-3;

  /** Single precision and a DAC's steps leave about this much in any fit. */
  private static final double LEAST_DEVIATION = 2e-4;

  /** Errors of more standard deviations count as this many, so a glitch does not set the noise. */
  private static final double GLITCH = 6;

  /** The least error of a dark port's power, against its mean power and the twin's own error. */
  private static final double DARK_ERROR = 0.025;

  public Noise {
    InputException.require(
        floor >= 0 && steady > 0 && proportional >= 0, "the noise must be positive");
  }

  /** The same standard deviation at every amplitude. */
  public static Noise even(double deviation) {
    return new Noise(0, Math.pow(Math.max(LEAST_DEVIATION, deviation), 2), 0);
  }

  /** A square root that stays smooth through zero, as a noisy meter can read below it. */
  public static double amplitude(double power) {
    return power / Math.sqrt(Math.abs(power) + ROUNDING);
  }

  /** The inverse of {@link #amplitude}. */
  public static double power(double amplitude) {
    return amplitude * (Math.abs(amplitude) + Math.sqrt(amplitude * amplitude + 4 * ROUNDING)) / 2;
  }

  /** The standard deviation of a reading's amplitude. */
  public double deviation(double amplitude) {
    double power = amplitude * amplitude;
    return Math.sqrt(floor / (power + ROUNDING) + steady + proportional * power);
  }

  /** The standard deviation of a reading of this power, both against the port's mean. */
  public double powerDeviation(double power) {
    double size = Math.abs(power);
    double slope = (size / 2 + ROUNDING) / Math.pow(size + ROUNDING, 1.5);
    return deviation(amplitude(power)) / slope;
  }

  /** The noise under which these errors are most likely, by multiplicative updates. */
  static Noise of(double[] amplitudes, double[] errors) {
    double square = Math.max(1e-12, Arrays.stream(errors).map(e -> e * e).average().orElse(0));
    Noise noise = new Noise(0.01 * square, 0.5 * square, 0.5 * square);
    // A few thousand errors fix three numbers well enough.
    int stride = 1 + errors.length / 5000;
    for (int pass = 0; pass < 25; pass++) {
      double[] found = new double[3];
      double[] expected = new double[3];
      for (int i = 0; i < errors.length; i += stride) {
        double power = amplitudes[i] * amplitudes[i];
        double variance = Math.pow(noise.deviation(amplitudes[i]), 2);
        double[] parts = {1 / (power + ROUNDING), 1, power};
        for (int k = 0; k < parts.length; k++) {
          found[k] +=
              parts[k] / variance * Math.min(GLITCH * GLITCH, errors[i] * errors[i] / variance);
          expected[k] += parts[k] / variance;
        }
      }
      noise =
          new Noise(
              noise.floor * found[0] / expected[0],
              Math.max(LEAST_DEVIATION * LEAST_DEVIATION, noise.steady * found[1] / expected[1]),
              noise.proportional * found[2] / expected[2]);
    }
    return noise;
  }

  /** The same shape, scaled so that these errors have a mean square of one standard deviation. */
  Noise scaledTo(double[] amplitudes, double[] errors) {
    double squares = 0;
    for (int i = 0; i < errors.length; i++) {
      squares += Math.min(GLITCH * GLITCH, Math.pow(errors[i] / deviation(amplitudes[i]), 2));
    }
    return times(Math.sqrt(squares / errors.length));
  }

  /**
   * This noise, but no less than a twin with this error has where a port is nearly dark. Random
   * settings seldom darken a port, so they can make far too little of the error there.
   */
  public Noise allowingFor(double error) {
    return new Noise(Math.max(floor, Math.pow(DARK_ERROR * error, 2)), steady, proportional);
  }

  /** Adds an independent error of this size at every amplitude. */
  public Noise plus(double error) {
    return new Noise(floor, steady + error * error, proportional);
  }

  /** Multiplies every standard deviation. */
  public Noise times(double factor) {
    double square = factor * factor;
    return new Noise(
        square * floor,
        Math.max(LEAST_DEVIATION * LEAST_DEVIATION, square * steady),
        square * proportional);
  }
}
