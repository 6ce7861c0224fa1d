package eigenlight.chip.fit;

import static eigenlight.chip.fit.BlindFit.ATTEMPTS;
import static eigenlight.chip.fit.ParameterGroup.OFFSETS;
import static eigenlight.chip.fit.ParameterGroup.ONE_RUN;

import com.google.common.primitives.Ints;
import eigenlight.train.Progress;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/**
 * Fits readings that are not at random settings, such as sweeps or slow ramps. Very different chips
 * can explain those equally well, so the search looks for rivals to its best fit: from other random
 * starts, with each heater's offset turned, and with the priors and the readings perturbed. How far
 * the rivals differ from the best at random settings is what the readings leave open.
 */
final class RivalFits {
  /**
   * Sweeps have many false valleys, so more attempts are made where few heaters make them cheap.
   */
  private static final int MOST_ATTEMPTS = 48;

  private static final int ATTEMPTS_TIMES_HEATERS = 1500;

  /** So many fits that agree end the search, and so many perturbed ones measure the doubt. */
  private static final int ENOUGH = 3;

  /** Fits whose amplitudes differ by less than this at random settings are in one valley. */
  private static final double SAME = 0.02;

  /** A fit within this factor of the least error may still reach it. */
  private static final double NEAR = 1.5;

  /** The other parameters cannot make up for offsets that leave more of a constant's error. */
  private static final double MENDABLE = 0.2;

  /** {@code surprise} is {@link Refinement#surprise}, or infinite for a fit that is no rival. */
  private record Fit(FittedChip device, double error, double surprise) {}

  private final BlindFit blind;
  private final Observations elsewhere;

  /** From the most probable down. */
  private final List<Fit> fits = new ArrayList<>();

  RivalFits(BlindFit blind, Observations elsewhere) {
    this.blind = blind;
    this.elsewhere = elsewhere;
    fits.add(new Fit(blind.start, Double.POSITIVE_INFINITY, Double.POSITIVE_INFINITY));
  }

  BlindFit.Result search(Progress progress) {
    int heaters = blind.start.layout.heaters;
    int most = Ints.constrainToRange(ATTEMPTS_TIMES_HEATERS / heaters, ATTEMPTS, MOST_ATTEMPTS);
    boolean swept = MultiportSweeps.suit(blind.start, blind.readings);
    double left = 1;
    for (int attempt = 0; attempt < most && !isSettled(ENOUGH); attempt++) {
      add(swept ? fromSweeps() : annealed(attempt, progress.part(left / 8)));
      progress.advance(swept ? left / 8 : 0);
      left -= left / 8;
    }
    // A multiport's matrix takes up any turn of an offset.
    for (int heater = 0; heater < heaters && !swept && isSettled(2); heater++) {
      tryTurned(heater);
      progress.advance(left / heaters / 2);
      left -= left / heaters / 2;
    }
    List<FittedChip> rivals = rivals();
    List<FittedChip> draws = new ArrayList<>();
    for (int i = 0; !rivals.isEmpty() && i < Math.max(ENOUGH, rivals.size()); i++) {
      Refinement draw = new Refinement(rivals.get(i % rivals.size()), blind.readings, ONE_RUN);
      draws.add(draw.thorough().perturbed(blind.random).learn(2));
    }
    if (rivals.isEmpty()) {
      // No fit is credible, and the next best show how much is open.
      fits.stream().skip(1).limit(ENOUGH).forEach(fit -> draws.add(fit.device));
    }
    progress.advance(left);
    return new BlindFit.Result(blind.orLinear(best()), isSettled(2), distance(draws));
  }

  private FittedChip best() {
    return fits.get(0).device;
  }

  // What the twin's model lacks can tip the balance, so a rival may be far less probable.
  private List<FittedChip> rivals() {
    double limit = fits.get(0).surprise + Math.sqrt(blind.readings.powers());
    return fits.stream().filter(fit -> fit.surprise < limit).map(Fit::device).toList();
  }

  /** Whether so many fits are as good as the best, and all of them are in its valley. */
  private boolean isSettled(int count) {
    List<FittedChip> rivals = rivals();
    return rivals.size() >= count
        && rivals.stream().allMatch(rival -> distance(List.of(rival)) < sameValley());
  }

  /** A false fit of sweeps has one multiport amplify what the next one loses. */
  private static boolean isPassive(FittedChip device) {
    List<Multiport> multiports = device.layout.optics.multiports;
    return multiports.size() < 2 || multiports.stream().allMatch(m -> m.isEven(device.values()));
  }

  private double sameValley() {
    return Math.max(SAME, fits.get(0).error);
  }

  private FittedChip annealed(int attempt, Progress progress) {
    // Even a false fit has the right efficiency, if it is any good.
    boolean good =
        attempt >= ENOUGH
            && fits.get(0).error < BlindFit.ROUGHLY_RIGHT * blind.sample.constantError();
    double efficiency =
        good ? 1 + best().get(ParameterGroup.EFFICIENCY)[0] : BlindFit.GUESSES[attempt % ATTEMPTS];
    double effort = good ? 1 : blind.effort(attempt % ATTEMPTS);
    return blind.mended(blind.fromRandom(efficiency, progress).withGains(effort));
  }

  // The sweeps are read through the meters of the best fit so far, as compression bends a fringe.
  private FittedChip fromSweeps() {
    FittedChip metered =
        blind
            .start
            .with(ParameterGroup.GAINS, best().get(ParameterGroup.GAINS))
            .with(ParameterGroup.COMPRESSIONS, best().get(ParameterGroup.COMPRESSIONS));
    return new MultiportSweeps(metered, blind.readings)
        .solve(blind.random)
        .refitted(blind.sample, ONE_RUN, 2);
  }

  /**
   * Holds one heater's offset half a turn from the best fit's, and lets the others make up for it.
   * Sweeps can hardly tell an MZI from its mirror image, which this finds and random starts miss.
   */
  private void tryTurned(int heater) {
    double[] offsets = best().get(OFFSETS);
    offsets[heater] += Math.PI;
    FittedChip turned =
        new Refinement(best().with(OFFSETS, offsets), blind.sample, Set.of(OFFSETS))
            .holding(best().layout.at(OFFSETS, heater))
            .learn(1);
    double mendable = NEAR * fits.get(0).error + MENDABLE * blind.sample.constantError();
    if (Residuals.of(turned, blind.sample).error() < mendable
        && distance(List.of(turned)) > sameValley()) {
      FittedChip refitted = turned.refitted(blind.sample, ONE_RUN, 2);
      if (distance(List.of(refitted)) > sameValley()) {
        add(refitted);
      }
    }
  }

  /** Keeps a fit, and takes it further unless it is far worse than the best. */
  private void add(FittedChip device) {
    double error = Residuals.of(device, blind.readings).error();
    if (error < NEAR * fits.get(0).error && blind.isPromising(device) && isPassive(device)) {
      Refinement refinement = new Refinement(device, blind.readings, ONE_RUN).thorough();
      FittedChip fitted = refinement.learn(2);
      double surprise = isPassive(fitted) ? refinement.surprise() : Double.POSITIVE_INFINITY;
      fits.add(new Fit(fitted, Residuals.of(fitted, blind.readings).error(), surprise));
    } else {
      fits.add(new Fit(device, error, Double.POSITIVE_INFINITY));
    }
    fits.sort(Comparator.comparingDouble(Fit::surprise).thenComparing(Fit::error));
  }

  /** The root mean square distance of these devices' amplitudes from the best's, elsewhere. */
  private double distance(List<FittedChip> others) {
    Residuals own = Residuals.of(best(), elsewhere);
    return Math.sqrt(
        others.stream()
            .mapToDouble(other -> Math.pow(own.distance(Residuals.of(other, elsewhere)), 2))
            .average()
            .orElse(0));
  }
}
