package eigenlight.chip;

import eigenlight.data.Dataset;
import eigenlight.data.Examples;
import eigenlight.io.InputException;
import eigenlight.io.Names;
import eigenlight.io.Text;
import eigenlight.train.Model;
import eigenlight.train.Progress;
import eigenlight.train.Recipe;
import eigenlight.train.Regressor;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How to adapt a model, or any regressor, to one chip: {@code Tuning.by(Method.TWIN).run(chip,
 * twin, model)}. A run throws if the chip has changed in a way that cannot be followed.
 *
 * @param readings a hard cap, which counts the checks before and after; null for 100 a pass
 * @param pace multiplies the method's learning rate
 * @param steps the length of a retraining through the twin
 * @param guarded whether a model that measures worse than the first is thrown away
 * @param tracked whether readings are held against the twin, and the chip's changes followed
 */
public record Tuning(
    Method method,
    @Nullable Integer readings,
    double pace,
    int steps,
    boolean guarded,
    boolean tracked,
    long seed,
    @Nullable Progress progress) {
  static final int DEFAULT_STEPS = 30_000;
  static final int MAX_VALIDATION = 1000;

  private static final int DEFAULT_READINGS = 100;
  private static final int QUICK_STEPS = 1500;
  private static final int MIN_READINGS = 10;
  private static final int MAX_READINGS = 200_000;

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
        readings == null || (readings >= MIN_READINGS && readings <= MAX_READINGS),
        "tuning needs " + MIN_READINGS + " to " + MAX_READINGS + " readings, not " + readings);
    InputException.require(
        pace > 0 && pace <= 100, "the pace must be above 0 and at most 100, not " + pace);
    InputException.require(steps >= 3, "a retraining needs at least 3 steps, not " + steps);
  }

  /** This method with its defaults. {@link Method#TWIN} needs the fewest readings. */
  public static Tuning by(Method method) {
    return new Tuning(method, null, 1, DEFAULT_STEPS, true, true, 1, null);
  }

  /** Tuning through the twin for an experiment, with a short retraining in a quick run. */
  public static Tuning forExperiment(boolean quick, long seed) {
    return by(Method.TWIN).steps(quick ? QUICK_STEPS : DEFAULT_STEPS).seed(seed);
  }

  public Tuning method(Method other) {
    return new Tuning(other, readings, pace, steps, guarded, tracked, seed, progress);
  }

  /** The most readings that the tuning may take, with all its checks. */
  public Tuning readings(int cap) {
    return new Tuning(method, cap, pace, steps, guarded, tracked, seed, progress);
  }

  public Tuning pace(double factor) {
    return new Tuning(method, readings, factor, steps, guarded, tracked, seed, progress);
  }

  /** The steps of the first retraining through the twin. A model with passes takes a tenth. */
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

  /** Matrices of the standard kind that a model was trained on. It throws for a user's family. */
  public static Dataset dataFor(Model model) {
    return model
        .standardData(trainingMatrices(model.network().passes()))
        .orElseThrow(
            () ->
                new InputException(
                    "the model was trained on your own matrices, and tuning needs them too: give"
                        + " --matrices FILE, or call run(chip, twin, model, data)"));
  }

  /** How many matrices to train on. A network with more passes has more weights to fix. */
  public static int trainingMatrices(int passes) {
    return 50_000 * Math.min(4, passes);
  }

  /** Tunes a model on the matrices of {@link #dataFor}. */
  public TuningResult run(Chip chip, Twin twin, Model model) {
    return run(chip, twin, model, dataFor(model));
  }

  /** Learns on the training set and checks on the validation set; the test set is not used. */
  public TuningResult run(Chip chip, Twin twin, Model model, Dataset data) {
    data.validation().requireWithin(model.domain());
    return run(chip, twin, model.regressor(), MatrixRows.of(model, data))
        .of(model, data.validation());
  }

  /**
   * Tunes your own regressor. It checks on the 15% of the rows that {@code Recipe.fit} held out.
   */
  public TuningResult run(Chip chip, Twin twin, Regressor regressor, Examples examples) {
    List<Examples> parts = examples.split(Recipe.HELD_OUT);
    return run(chip, twin, regressor, parts.get(0), parts.get(1));
  }

  /**
   * The same with your own validation rows. The chip learns to give the regressor's own answers, in
   * place of the training targets. That keeps the effect of your loss, and fits no noise anew.
   */
  public TuningResult run(
      Chip chip, Twin twin, Regressor regressor, Examples training, Examples validation) {
    Examples taught =
        TunedRegressor.examples(regressor, training.inputs(), regressor.predict(training));
    return run(chip, twin, regressor, TuningData.of(taught, validation));
  }

  private TuningResult run(Chip chip, Twin twin, Regressor regressor, TuningData data) {
    InputException.require(
        method == Method.TWIN || regressor.network().passes() == 1,
        Names.of(method) + " tunes only a model of one pass; the method twin tunes any");
    Progress listener = progress == null ? Progress.byDefault("Tuning") : progress;
    return new Tuner(this, chip, TunedRegressor.of(regressor, twin, data), listener).tune();
  }

  /** The most readings for a network with this many passes. */
  int cap(int passes) {
    return readings == null ? DEFAULT_READINGS * passes : readings;
  }

  @Override
  public String toString() {
    return Text.format(
        "tuning by %s with at most %d readings%s, pace %s, seed %d",
        Names.of(method), cap(1), readings == null ? " a pass" : "", Text.brief(pace), seed);
  }
}
