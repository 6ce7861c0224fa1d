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
import eigenlight.optics.Detector;
import eigenlight.train.Model;
import eigenlight.train.Progress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/**
 * How to adapt a model to one chip: {@code Tuning.by(Method.TWIN).run(chip, twin, model)}.
 *
 * @param readings a hard cap, which counts the checks before and after
 * @param pace multiplies the method's learning rate
 * @param guarded whether a model that measures worse than the first is thrown away
 */
public record Tuning(
    Method method, int readings, double pace, boolean guarded, long seed, Progress progress) {
  public static final int DEFAULT_READINGS = 100;
  public static final int MIN_READINGS = 10;
  private static final int MAX_READINGS = 200_000;
  private static final int MAX_CHECK_READINGS = 200;
  private static final int MAX_REFIT_READINGS = 1000;
  private static final int SIGNED_MATRICES = 20_000;

  /** A way to tune. */
  public enum Method {
    /** Retrains through the twin, refits the twin at the working point, and retrains again. */
    TWIN,
    /** The paper's proposal: moves one setting at a time, at 54 readings a gradient. */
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
  }

  public static Tuning by(Method method) {
    return new Tuning(method, DEFAULT_READINGS, 1, true, 1, Progress.NONE);
  }

  public Tuning readings(int cap) {
    return new Tuning(method, cap, pace, guarded, seed, progress);
  }

  public Tuning pace(double factor) {
    return new Tuning(method, readings, factor, guarded, seed, progress);
  }

  public Tuning guarded(boolean value) {
    return new Tuning(method, readings, pace, value, seed, progress);
  }

  public Tuning seed(long value) {
    return new Tuning(method, readings, pace, guarded, value, progress);
  }

  public Tuning progress(Progress listener) {
    return new Tuning(method, readings, pace, guarded, seed, listener);
  }

  /** The matrices that a model of a standard domain was trained on. */
  public static Dataset dataFor(Model model) {
    if (model.domain() instanceof SignedDomain) {
      return Datasets.signed(model.order(), SIGNED_MATRICES);
    }
    InputException.require(
        model.domain() instanceof NonNegativeDomain,
        "the model was trained on your own matrices, and tuning needs them too (--matrices)");
    boolean papersKind = model.network().detector() == Detector.RATIO;
    return papersKind ? Datasets.paper(model.order()) : Datasets.extended(model.order());
  }

  /** Tunes on the matrices of {@link #dataFor}. */
  public TuningResult run(Chip chip, Twin twin, Model model) {
    return run(chip, twin, model, dataFor(model));
  }

  /** Learns on the training set and checks on the validation set. The test set is not used. */
  public TuningResult run(Chip chip, Twin twin, Model model, Dataset data) {
    TunedModel start = TunedModel.of(model, twin);
    Evaluation ideal = model.evaluate(data.validation());
    Sitting sitting = new Sitting(chip, readings, progress.part(0.5));
    twin.confirm(sitting);
    Samples checks = draw(data.validation(), checkReadings(sitting.left()));
    Evaluation before = start.evaluate(sitting, checks);
    int spare = sitting.left() - checks.size();
    TunedModel tuned =
        method == Method.TWIN
            ? throughTwin(start, sitting, data, Math.min(spare, MAX_REFIT_READINGS))
            : new Perturbation(this, sitting, start).descend(data.training(), spare);
    Evaluation after = tuned.evaluate(sitting, checks);
    Twin judge = tuned.twin();
    TuningResult.Score first = TuningResult.Score.of(start, before, judge, data.validation());
    TuningResult.Score last = TuningResult.Score.of(tuned, after, judge, data.validation());
    boolean kept = !guarded || last.rmse() <= first.rmse();
    List<String> faults = obstacles(tuned, Retraining.laserNeeded(model, data));
    if (tuned.model().parameters().equals(model.parameters())) {
      faults.add("There were too few readings for one step of this method.");
    }
    progress.advance(0.5 + 0.5 * sitting.left() / readings);
    return new TuningResult(
        kept ? tuned : start, sitting.readings.size(), ideal, first, last, kept, faults);
  }

  private int checkReadings(int left) {
    return guarded ? Math.max(2, Math.min(MAX_CHECK_READINGS, left / 4)) : 2;
  }

  private TunedModel throughTwin(TunedModel start, Sitting sitting, Dataset data, int spare) {
    Retraining retraining = new Retraining(start.model(), data, pace, seed);
    TunedModel adapted = retraining.adapt(start);
    adapted.predict(sitting, draw(data.training(), spare));
    Twin refitted = start.twin().refit(sitting.readings);
    return retraining.polish(TunedModel.of(adapted.model(), refitted));
  }

  private Samples draw(Samples samples, int count) {
    List<SymmetricMatrix> shuffled = new ArrayList<>(samples);
    Collections.shuffle(shuffled, new Random(seed));
    return Samples.of(shuffled.subList(0, Math.min(count, shuffled.size())));
  }

  private static List<String> obstacles(TunedModel tuned, double laserNeeded) {
    Twin twin = tuned.twin();
    List<String> obstacles = new ArrayList<>(twin.faults());
    List<Integer> stuck = twin.shortHeaters();
    if (!stuck.isEmpty()) {
      obstacles.add(
          Text.format(
              "Heaters %s cannot make a full turn within %.2f V, and no other can stand in.",
              stuck, twin.maxVolts()));
    }
    if (twin.hasAbsorber() && twin.laser() < 0.7 * laserNeeded) {
      obstacles.add(
          Text.format(
              "The model was made for %.1f times this laser power.", laserNeeded / twin.laser()));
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
