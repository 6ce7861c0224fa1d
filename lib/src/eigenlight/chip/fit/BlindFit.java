package eigenlight.chip.fit;

import eigenlight.optics.ChipDesign;
import eigenlight.train.Progress;
import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * Finds the device behind readings of an unknown chip. Each attempt anneals the offsets and then
 * frees every parameter. Attempts go on, ever longer, until one leaves next to no error or three
 * from different starts agree, since a noisy chip and a false valley both leave a large error.
 *
 * @param confirmed whether it ended in one of those two ways
 */
public record BlindFit(FittedChip device, boolean confirmed) {
  /** The efficiency that each attempt starts from, against the design's. */
  private static final double[] GUESSES = {1, 1.2, 0.8, 1, 1.5, 0.6, 1.1, 0.9, 2, 0.4, 1.3, 0.7};

  /** Each attempt takes this many times the steps of the last. */
  private static final double LONGER = 1.15;

  /** No false valley leaves an error as small as this. */
  private static final double CLEAN = 0.01;

  /** Offsets that leave more than this share of a constant's error are not worth refining. */
  private static final double PROMISING = 0.75;

  /** The right offsets alone leave less than this share, unless a heater is dead. */
  private static final double ROUGHLY_RIGHT = 0.3;

  /** A heater is kept dead if that cuts the error to this share. */
  private static final double BETTER_DEAD = 0.97;

  /** So many attempts must end alike. Two now and then share a false valley. */
  private static final int ALIKE = 3;

  private static final int MAX_SCANS = 4;

  /** A nonlinearity that is not there can always fit a little of the noise. */
  private static final double NONLINEAR_GAIN = 1.1;

  /**
   * Searches with this seed.
   *
   * @param start the design, with each port's gain roughly right
   */
  public static BlindFit of(FittedChip start, Observations readings, long seed, Progress progress) {
    SplittableRandom random = new SplittableRandom(seed);
    FittedChip best = start;
    Observations sample = sample(start, readings);
    Residuals least = Residuals.of(start, sample);
    int alike = 0;
    boolean confirmed = false;
    double left = 1;
    for (int attempt = 0; attempt < GUESSES.length && !confirmed; attempt++) {
      FittedChip device = attempt(start, readings, attempt, random);
      Residuals residuals = Residuals.of(device, sample);
      boolean agrees = residuals.distance(least) < least.error() / 2;
      alike += agrees ? 1 : 0;
      if (residuals.error() < least.error()) {
        best = device;
        least = residuals;
        alike = agrees ? alike : 1;
      }
      confirmed =
          least.error() < CLEAN || (alike >= ALIKE && least.error() < readings.constantError() / 3);
      progress.advance(left / 2);
      left /= 2;
    }
    FittedChip finished = isPromising(best, readings) ? finish(best, readings) : best;
    progress.advance(left);
    return new BlindFit(finished, confirmed);
  }

  private static FittedChip attempt(
      FittedChip start, Observations readings, int attempt, SplittableRandom random) {
    ChipDesign design = start.design();
    double[] multiports = start.get(ParameterGroup.MULTIPORTS);
    Arrays.setAll(multiports, i -> random.nextGaussian() * Math.sqrt(0.5) - (i % 2 == 0 ? 1 : 0));
    FittedChip device =
        start
            .with(
                ParameterGroup.OFFSETS,
                random.doubles(design.heaters(), -Math.PI, Math.PI).toArray())
            .with(ParameterGroup.EFFICIENCY, GUESSES[attempt] - 1)
            .with(ParameterGroup.MULTIPORTS, multiports);
    double effort = Math.pow(LONGER, attempt);
    // The two ways have different false valleys, so they take turns.
    Annealing annealing = new Annealing(device, readings, random);
    device =
        Frontier.suits(design) && attempt % 3 != 2
            ? annealing.inwards(effort)
            : annealing.atOnce(effort);
    device = withDeadHeaters(device, readings, effort, random);
    Observations sample = sample(start, readings);
    for (int scan = 0; scan < MAX_SCANS && isPromising(device, sample); scan++) {
      FittedChip mended = HeaterScan.mend(device, readings);
      if (scan > 0 && mended == device) {
        break;
      }
      device = Refinement.fit(mended, sample, Refinement.ONE_RUN, 2);
    }
    return device;
  }

  // Enough to judge an attempt by, so that a long log costs only the last fit.
  private static Observations sample(FittedChip device, Observations readings) {
    return readings.sample(1000 + 4 * device.design().heaters());
  }

  // Several dead heaters bend all the offsets, so that none of them shows until those are refitted.
  private static FittedChip withDeadHeaters(
      FittedChip start, Observations readings, double effort, SplittableRandom random) {
    FittedChip device = start;
    double error = Residuals.of(device, readings).error();
    while (error > ROUGHLY_RIGHT * readings.constantError()) {
      FittedChip trial =
          new Annealing(HeaterScan.withLikeliestDead(device, readings), readings, random)
              .gently(effort);
      double trialError = Residuals.of(trial, readings).error();
      if (!(trialError < BETTER_DEAD * error)) {
        break;
      }
      device = trial;
      error = trialError;
    }
    return device;
  }

  private static boolean isPromising(FittedChip device, Observations readings) {
    return Residuals.of(device, readings).error() < PROMISING * readings.constantError();
  }

  // Whether the chip shows its nonlinearity is a yes-or-no question, so both answers are tried.
  private static FittedChip finish(FittedChip start, Observations readings) {
    FittedChip fitted = Refinement.fit(start, readings, Refinement.ONE_RUN, 4);
    if (start.design().nonlinearElements() == 0) {
      return fitted;
    }
    FittedChip linear = Refinement.fit(fitted.linear(), readings, Refinement.ONE_RUN, 5);
    double gain = Residuals.of(linear, readings).error() / Residuals.of(fitted, readings).error();
    return gain < NONLINEAR_GAIN ? linear : fitted;
  }
}
