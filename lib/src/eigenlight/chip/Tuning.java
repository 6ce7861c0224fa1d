package eigenlight.chip;

import eigenlight.data.Dataset;
import eigenlight.data.Datasets;
import eigenlight.data.Evaluation;
import eigenlight.data.NonNegativeDomain;
import eigenlight.data.Samples;
import eigenlight.data.SignedDomain;
import eigenlight.data.SymmetricMatrix;
import eigenlight.io.InputException;
import eigenlight.io.Names;
import eigenlight.io.Text;
import eigenlight.optics.ChipDesign;
import eigenlight.optics.Detector;
import eigenlight.optics.Network;
import eigenlight.train.Model;
import eigenlight.train.Models;
import eigenlight.train.Progress;
import eigenlight.train.Recipe;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/**
 * How to adapt a model to one chip: {@code Tuning.by(Method.TWIN).run(chip, twin, model)}.
 *
 * @param readings a hard cap, which counts the checks before and after
 * @param pace multiplies the method's learning rate
 * @param steps the length of a retraining through the twin
 * @param guarded whether a model that measures worse than the first is thrown away
 * @param tracked whether readings are held against the twin, and the chip's changes followed
 */
public record Tuning(
    Method method,
    int readings,
    double pace,
    int steps,
    boolean guarded,
    boolean tracked,
    long seed,
    @Nullable Progress progress) {
  public static final int DEFAULT_READINGS = 100;
  public static final int DEFAULT_STEPS = 30_000;
  public static final int MIN_READINGS = 10;
  private static final int QUICK_STEPS = 1500;
  private static final int MAX_READINGS = 200_000;
  private static final int MAX_CHECK_READINGS = 200;
  private static final int MAX_REFIT_READINGS = 1000;
  private static final int MAX_VALIDATION = 2000;
  private static final int MOST_NAMED = 8;
  private static final int SIGNED_MATRICES = 50_000;
  private static final int SIGNED_STEPS = 50_000;

  /** A way to tune. */
  public enum Method {
    /** Retrains through the twin, refits the twin at the model's own settings, and retrains. */
    TWIN,
    /** The paper's proposal: moves one setting at a time, at 54 readings a gradient on its chip. */
    FINITE_DIFFERENCES,
    /** Spall's simultaneous perturbation: moves all settings at once, at 2 readings a gradient. */
    SPSA
  }

  public Tuning {
    InputException.require(
        readings >= MIN_READINGS && readings <= MAX_READINGS,
        Text.format(
            "tuning needs %d to %d readings, not %d", MIN_READINGS, MAX_READINGS, readings));
    InputException.require(
        pace > 0 && pace <= 100, "the pace must be above 0 and at most 100, not " + pace);
    InputException.require(steps >= 3, "a retraining needs at least 3 steps, not " + steps);
  }

  public static Tuning by(Method method) {
    return new Tuning(method, DEFAULT_READINGS, 1, DEFAULT_STEPS, true, true, 1, null);
  }

  /** Tuning through the twin for an experiment, with a short retraining in a quick run. */
  public static Tuning forExperiment(boolean quick, long seed) {
    return by(Method.TWIN).steps(quick ? QUICK_STEPS : DEFAULT_STEPS).seed(seed);
  }

  public Tuning readings(int cap) {
    return new Tuning(method, cap, pace, steps, guarded, tracked, seed, progress);
  }

  public Tuning pace(double factor) {
    return new Tuning(method, readings, factor, steps, guarded, tracked, seed, progress);
  }

  public Tuning steps(int count) {
    return new Tuning(method, readings, pace, count, guarded, tracked, seed, progress);
  }

  public Tuning guarded(boolean value) {
    return new Tuning(method, readings, pace, steps, value, tracked, seed, progress);
  }

  /** Without tracking, a twin that is wrong on purpose can stand for a lab that has none. */
  public Tuning tracked(boolean value) {
    return new Tuning(method, readings, pace, steps, guarded, value, seed, progress);
  }

  public Tuning seed(long value) {
    return new Tuning(method, readings, pace, steps, guarded, tracked, value, progress);
  }

  public Tuning progress(Progress listener) {
    return new Tuning(method, readings, pace, steps, guarded, tracked, seed, listener);
  }

  /** The shipped model for the paper's matrices, if this design is the paper's chip. */
  public static Optional<Model> shippedModel(ChipDesign design, int order) {
    return TunedModel.fits(Models.chip(2), design)
        ? Optional.of(Models.chip(order))
        : Optional.empty();
  }

  /**
   * A model for every symmetric matrix of one order on this design, ready to be tuned: the shipped
   * one if it fits, and otherwise one from a short training.
   */
  public static Model signedModel(ChipDesign design, int order, long seed, Progress progress) {
    InputException.require(
        order <= design.ports(),
        Text.format("a chip with %d ports cannot give %d eigenvalues", design.ports(), order));
    Model shipped = Models.signed(order);
    if (TunedModel.fits(shipped, design) && shipped.network().feed().setsPhases()) {
      progress.advance(1);
      return shipped;
    }
    Recipe recipe = Recipe.best().steps(SIGNED_STEPS).seed(seed).progress(progress);
    return recipe.train(Network.of(order, design), Datasets.signed(order, SIGNED_MATRICES));
  }

  /** The kind of matrices that a model of a standard domain was trained on. */
  public static Dataset dataFor(Model model) {
    InputException.require(
        hasStandardData(model),
        "the model was trained on your own matrices, and tuning needs them too (--matrices)");
    if (model.domain() instanceof SignedDomain) {
      return Datasets.signed(model.order(), SIGNED_MATRICES);
    }
    boolean papersKind = model.network().detector() == Detector.RATIO;
    return papersKind ? Datasets.paper(model.order()) : Datasets.extended(model.order());
  }

  /** The same validation set, without the time that drawing a large training set takes. */
  static Samples validationFor(Model model) {
    return model.domain() instanceof SignedDomain
        ? Datasets.signed(model.order(), 2).validation()
        : model.network().detector() == Detector.RATIO
            ? Datasets.paper(model.order(), 2).validation()
            : Datasets.extended(model.order(), 4).validation();
  }

  static boolean hasStandardData(Model model) {
    return model.domain() instanceof SignedDomain || model.domain() instanceof NonNegativeDomain;
  }

  /** Tunes on the matrices of {@link #dataFor}. */
  public TuningResult run(Chip chip, Twin twin, Model model) {
    return run(chip, twin, model, dataFor(model));
  }

  /**
   * Learns on the training set and checks on the validation set; the test set is not used. It
   * throws if the chip has changed in a way that cannot be followed.
   */
  public TuningResult run(Chip chip, Twin twin, Model model, Dataset data) {
    Progress listener = progress == null ? Progress.byDefault("Tuning") : progress;
    TunedModel start = TunedModel.of(model, twin);
    Samples validation = data.validation().first(MAX_VALIDATION);
    Evaluation ideal = model.evaluate(validation);
    CappedChip capped = new CappedChip(chip, readings, listener.part(0.3));
    List<String> notes = new ArrayList<>();
    Tracker tracker =
        tracked ? Tracker.start(capped, twin, notes::add) : Tracker.blind(capped, twin);
    if (method == Method.TWIN) {
      tracker.keepReadings();
    }
    Samples checks = draw(validation, checkReadings(capped.left()));
    Evaluation before = measure(start, tracker, checks);
    // The rest is kept for the last check, and for readings that have to be taken again.
    int kept = checks.size() + Math.min(capped.left() / 8, 16 + checks.size() / 16);
    TunedModel tuned;
    if (method == Method.TWIN) {
      Retraining retraining = new Retraining(data, pace, steps, seed);
      tuned = retraining.adapt(TunedModel.of(model, tracker.twin()), listener.part(0.5));
      int count = Math.min(MAX_REFIT_READINGS, Tracker.answersWithin(capped.left() - kept));
      if (count > 0) {
        measure(tuned, tracker, draw(data.training(), count));
      }
      tracker.refit();
      tuned = retraining.polish(TunedModel.of(tuned.model(), tracker.twin()), listener.part(0.2));
    } else {
      tuned = new Perturbation(this, tracker, start).descend(data.training(), capped, kept);
      listener.advance(0.7);
    }
    Evaluation after = measure(tuned, tracker, checks);
    listener.advance(0.3 * capped.left() / readings);

    Twin now = tracker.twin();
    TuningResult.Score first = TuningResult.Score.of(start, before, now, validation);
    TuningResult.Score last = TuningResult.Score.of(tuned, after, now, validation);
    boolean better = !guarded || last.rmse() <= first.rmse();
    TunedModel result =
        TunedModel.of(better ? tuned.model() : model, now)
            .measuredAt((better ? last : first).rmse());
    List<String> faults = obstacles(result, data);
    if (tuned.model().parameters().equals(model.parameters())) {
      faults.add("There were too few readings for one step of this method.");
    }
    return new TuningResult(result, capped.taken(), ideal, first, last, better, notes, faults);
  }

  private int checkReadings(int left) {
    return guarded ? Math.max(2, Math.min(MAX_CHECK_READINGS, left / 4)) : 2;
  }

  private static Evaluation measure(TunedModel tuned, Tracker tracker, Samples samples) {
    return new ChipRun(tracker, note -> {}, false).evaluate(tuned, samples);
  }

  private Samples draw(Samples samples, int count) {
    List<SymmetricMatrix> shuffled = new ArrayList<>(samples);
    Collections.shuffle(shuffled, new Random(seed));
    return Samples.of(shuffled.subList(0, Math.min(count, shuffled.size())));
  }

  private static List<String> obstacles(TunedModel tuned, Dataset data) {
    Twin twin = tuned.twin();
    List<String> obstacles = new ArrayList<>(twin.faults());
    List<Integer> needed = twin.shortHeaters();
    if (!needed.isEmpty()) {
      obstacles.add(
          Text.format(
              "No other heater can stand in for %s, so the model has fewer phases to work with.",
              needed.size() > MOST_NAMED
                  ? needed.size() + " of those"
                  : Diagnosis.heaters(needed)));
    }
    if (twin.hasAbsorber() && !tuned.model().network().feed().setsPhases()) {
      double laser = Retraining.laserNeeded(tuned.model(), data) / twin.laser();
      if (laser > 1.5) {
        obstacles.add(Text.format("The model was made for %.1f times this laser power.", laser));
      }
    }
    return obstacles;
  }

  @Override
  public String toString() {
    return Text.format(
        "tuning by %s with at most %d readings, pace %s, seed %d",
        Names.of(method), readings, Text.brief(pace), seed);
  }
}
