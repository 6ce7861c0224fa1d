package eigenlight.chip.fit;

import static eigenlight.chip.fit.ParameterGroup.ONE_RUN;

import eigenlight.train.Progress;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Finds the device behind readings of an unknown chip. Each attempt starts at random, anneals the
 * offsets and then frees every parameter. A noisy chip and a false valley both leave a large error,
 * so attempts go on, ever longer, until the search is sure of its result.
 */
public final class BlindFit {
  /** The efficiency that each attempt starts from, against the design's. */
  static final double[] GUESSES = {1, 1.2, 0.8, 1, 1.5, 0.6, 1.1, 0.9, 2, 0.4, 1.3, 0.7};

  public static final int ATTEMPTS = GUESSES.length;

  /** Each attempt takes this many times the steps of the last. */
  private static final double LONGER = 1.15;

  /** On a large chip the steps soon stop growing, so a failing fit costs less than its readings. */
  private static final double MOST_EFFORT_TIMES_HEATERS = 250;

  /** At random settings, no false valley leaves an error as small as this. */
  private static final double CLEAN = 0.01;

  /** Offsets that leave more than this share of a constant's error are not worth refining. */
  private static final double PROMISING = 0.75;

  /** The right offsets alone leave less than this share, unless a heater is dead. */
  static final double ROUGHLY_RIGHT = 0.25;

  /** A heater is kept dead if that cuts the error to this share. */
  private static final double BETTER_DEAD = 0.97;

  /** So many attempts must end alike. Two now and then share a false valley. */
  private static final int ALIKE = 3;

  /** In a chain of multiports, about one start in so many finds the right valley. */
  private static final int MULTIPORT_STARTS = 4;

  private static final int MAX_SCANS = 4;

  /** A nonlinearity that is not there can always fit a little of the noise. */
  private static final double NONLINEAR_GAIN = 1.1;

  /**
   * The best device that was found.
   *
   * @param confirmed whether it left next to no error, or several attempts ended alike
   * @param doubt the root mean square amplitude by which chips that fit the readings as well differ
   *     from it at other settings
   */
  public record Result(FittedChip device, boolean confirmed, double doubt) {}

  final FittedChip start;
  final Observations readings;
  final SplittableRandom random;

  /** Enough readings to judge an attempt by, so that a long log costs only the last fit. */
  final Observations sample;

  /** {@code start} is the design, with each port's gain roughly right. */
  public BlindFit(FittedChip start, Observations readings, long seed) {
    this.start = start;
    this.readings = readings;
    random = new SplittableRandom(seed);
    sample = readings.sample(1000 + 4 * start.layout.heaters);
  }

  /** For readings at random settings, where a fit that explains them explains all others. */
  public Result ofRandomSettings(int attempts, Progress progress) {
    FittedChip best = start;
    Residuals least = Residuals.of(start, sample);
    int alike = 0;
    boolean confirmed = false;
    double left = 1;
    for (int attempt = 0; attempt < attempts && !confirmed; attempt++) {
      FittedChip device =
          mended(withDeadHeaters(anneal(attempt, progress.part(left / 2)), attempt));
      left /= 2;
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
    }
    FittedChip finished = isPromising(best) ? orLinear(best.refitted(readings, ONE_RUN, 4)) : best;
    progress.advance(left);
    return new Result(finished, confirmed, 0);
  }

  /** For any other readings. The doubt is measured at the settings of {@code elsewhere}. */
  public Result ofAnySettings(Observations elsewhere, Progress progress) {
    return new RivalFits(this, elsewhere).search(progress);
  }

  private FittedChip anneal(int attempt, Progress progress) {
    double effort = effort(attempt);
    if (MultiportSweeps.suit(start, readings) && attempt % 3 != 2) {
      progress.advance(1);
      return new MultiportSweeps(start, readings).solve(random).refitted(sample, ONE_RUN, 2);
    }
    // The two ways have different false valleys, so they take turns.
    if (FirstLayers.suits(start.design()) && attempt % 3 != 2) {
      return fromRandom(GUESSES[attempt], progress).inputsFirst(effort);
    }
    FittedChip device = fromRandom(GUESSES[attempt], progress).atOnce(effort);
    boolean chained = start.layout.optics.multiports.size() > 1;
    for (int i = 1; chained && i < MULTIPORT_STARTS && !isPromising(device); i++) {
      device = fromRandom(GUESSES[attempt], Progress.NONE).atOnce(effort);
    }
    return device;
  }

  double effort(int attempt) {
    double most = Math.max(LONGER, MOST_EFFORT_TIMES_HEATERS / start.layout.heaters);
    return Math.min(most, Math.pow(LONGER, attempt));
  }

  Annealing fromRandom(double efficiency, Progress progress) {
    double[] values = start.with(ParameterGroup.EFFICIENCY, efficiency - 1).values();
    for (ParameterGroup group : List.of(ParameterGroup.OFFSETS, ParameterGroup.FIXED_PHASES)) {
      for (int place : start.layout.places(group)) {
        values[place] = random.nextDouble(-Math.PI, Math.PI);
      }
    }
    start.layout.optics.multiports.forEach(multiport -> multiport.randomise(values, random));
    return new Annealing(start.with(values), readings, random, progress);
  }

  /** Tries each heater as dead, weak and strong, and then frees every parameter. */
  FittedChip mended(FittedChip annealed) {
    FittedChip device = annealed;
    for (int scan = 0; scan < MAX_SCANS && isPromising(device); scan++) {
      FittedChip mended = HeaterScan.mend(device, readings);
      if (scan > 0 && mended == device) {
        break;
      }
      device = mended.refitted(sample, ONE_RUN, 2);
    }
    return device;
  }

  // Several dead heaters bend all the offsets, so that none of them shows until those are refitted.
  private FittedChip withDeadHeaters(FittedChip annealed, int attempt) {
    FittedChip device = annealed;
    double error = Residuals.of(device, sample).error();
    while (error > ROUGHLY_RIGHT * sample.constantError()) {
      FittedChip trial = HeaterScan.withOneMoreDead(device, readings, attempt % 2 == 1);
      trial = new Annealing(trial, readings, random, Progress.NONE).gently(effort(attempt));
      double trialError = Residuals.of(trial, sample).error();
      if (!(trialError < BETTER_DEAD * error)) {
        break;
      }
      device = trial;
      error = trialError;
    }
    return device;
  }

  boolean isPromising(FittedChip device) {
    return Residuals.of(device, sample).error() < PROMISING * sample.constantError();
  }

  // Whether the chip shows its nonlinearity is a yes-or-no question, so both answers are tried.
  FittedChip orLinear(FittedChip fitted) {
    if (fitted.design().nonlinearElements() == 0) {
      return fitted;
    }
    FittedChip linear = fitted.linear().refitted(readings, ONE_RUN, 5);
    double gain = Residuals.of(linear, readings).error() / Residuals.of(fitted, readings).error();
    return gain < NONLINEAR_GAIN ? linear : fitted;
  }
}
