package eigenlight.chip;

import eigenlight.data.Dataset;
import eigenlight.data.Evaluation;
import eigenlight.data.Samples;
import eigenlight.data.SymmetricMatrix;
import eigenlight.io.InputException;
import eigenlight.io.JsonFormat;
import eigenlight.io.JsonObject;
import eigenlight.optics.Nonlinearity;
import eigenlight.train.Model;
import eigenlight.train.ModelFile;
import eigenlight.train.Origin;
import eigenlight.train.Progress;
import eigenlight.train.Solution;
import eigenlight.train.Solver;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.UnaryOperator;

/**
 * A model on one chip: a {@link TunedRegressor}, with the exact steps that take a matrix to its row
 * and its outputs to an answer. Immutable.
 */
public final class TunedModel {
  public static final JsonFormat FORMAT = new JsonFormat("eigenlight-tuned-model", 2);

  private final Model model;
  private final TunedRegressor tuned;

  private TunedModel(Model model, TunedRegressor tuned) {
    this.model = model;
    this.tuned = tuned;
  }

  /** Puts a model on a chip as it is. {@link Tuning} then adapts it to the chip's flaws. */
  public static TunedModel of(Model model, Twin twin) {
    double rmse = model.origin().validationRmse();
    return new TunedModel(
        model,
        new TunedRegressor(
            model.regressor(), twin, () -> MatrixRows.of(model), rmse, OptionalDouble.empty()));
  }

  /** The model with a tuned regressor in place of its own, scored on these matrices. */
  static TunedModel of(Model model, TunedRegressor tuned, Samples validation) {
    if (tuned.regressor().equals(model.regressor())) {
      return new TunedModel(model, tuned);
    }
    Model changed = model.with(tuned.regressor());
    Evaluation score = changed.evaluate(validation);
    Origin first = model.origin();
    return new TunedModel(
        changed.with(new Origin(first.command(), first.seed(), score.rmse(), score.accuracy())),
        tuned);
  }

  /** If the chip has a nonlinearity of your own, pass that too. */
  public static TunedModel load(Path file, Nonlinearity... own) {
    return FORMAT.read(file, json -> fromJson(json, own));
  }

  public static TunedModel load(String file, Nonlinearity... own) {
    return load(Path.of(file), own);
  }

  private static TunedModel fromJson(JsonObject json, Nonlinearity... own) {
    Model model = ModelFile.fromJson(json.object("model"), own);
    Twin twin = TwinFile.read(json.object("twin"), own);
    if (!json.has("version") || json.integer("version") == 1) {
      // Version 1 scored the model with the twin's flaws, and did not store them with the model.
      return of(model.with(twin.device.hardware()), twin);
    }
    return new TunedModel(model, of(model, twin).tuned.asStoredIn(json));
  }

  /** Writes the model with its twin and its measured error. Another file of this name is kept. */
  public void save(Path file) {
    FORMAT.write(file, tuned.toJson("model", ModelFile.toJson(model)));
  }

  /** Writes the model with its twin and its measured error. */
  public void save(String file) {
    save(Path.of(file));
  }

  /** The model alone. Its scores are those of its own simulation; the chip's is {@link #rmse}. */
  public Model model() {
    return model;
  }

  /** The part from a planned matrix's row to the outputs. */
  public TunedRegressor regressor() {
    return tuned;
  }

  public Twin twin() {
    return tuned.twin();
  }

  /**
   * The validation RMSE on the chip, on which the intervals rest: as {@link Tuning} measured it, or
   * else as the twin expects it.
   */
  public double rmse() {
    return tuned.rmse();
  }

  /** Whether {@link #rmse} was measured on the chip. */
  public boolean isMeasured() {
    return tuned.isMeasured();
  }

  /** Retrains through the twin, with no readings. {@link Tuning} also refits and checks. */
  public TunedModel retrained(long seed) {
    return retrained(seed, Progress.byDefault("Retraining"));
  }

  public TunedModel retrained(long seed, Progress progress) {
    Dataset data = Tuning.dataFor(model);
    TunedRegressor start = TunedRegressor.of(model.regressor(), twin(), MatrixRows.of(model, data));
    return of(model, start.retrained(seed, progress), data.validation());
  }

  /** Takes a matrix through its exact steps, or refuses it, with no reading. */
  public Solver.Job plan(SymmetricMatrix matrix) {
    return expected(twin().chipName()).plan(matrix);
  }

  /** The volts for each matrix, after the same exact steps that {@link #solve} takes. */
  public List<double[]> volts(List<SymmetricMatrix> matrices) {
    return matrices.stream().map(this::volts).toList();
  }

  /** For a chip that is driven by current, use {@code twin().settings(phases(matrix))}. */
  public double[] volts(SymmetricMatrix matrix) {
    return twin().volts(phases(matrix));
  }

  /** The radians that {@link #volts} aims at, in heater order and not wrapped. */
  public double[] phases(SymmetricMatrix matrix) {
    requireOnePass();
    return tuned.expected(Solver.of(model, "").plan(matrix).row()).phases().get(0);
  }

  /**
   * The answer from a reading that you took yourself, at {@link #volts} for this matrix. Nothing
   * checks or corrects such a reading.
   */
  public Solution answer(SymmetricMatrix matrix, double[] watts) {
    requireOnePass();
    Solver.Job job = plan(matrix);
    return job.answer(tuned.answer(job.row(), phases -> watts).outputs());
  }

  /** What the twin expects the chip to answer, with no reading. */
  public Solution solve(SymmetricMatrix matrix) {
    return expected("the twin of " + twin().chipName()).solve(matrix);
  }

  public Solution solve(String matrix) {
    return solve(SymmetricMatrix.parse(matrix));
  }

  /** Solves one matrix on the chip. For several, {@link #on} saves readings. */
  public Solution solve(Chip chip, String matrix) {
    return solve(chip, SymmetricMatrix.parse(matrix));
  }

  public Solution solve(Chip chip, SymmetricMatrix matrix) {
    plan(matrix);
    return on(chip).solve(matrix);
  }

  /** Gives the answers that the twin expects, with no reading, under this name. */
  public Solver expected(String name) {
    return solver(name, row -> tuned.expected(row).outputs());
  }

  /**
   * Solves any matrix that the model covers, as a {@link ChipRun} that prints the changes it
   * follows: {@code on(chip).solve("4 1; 1 3")}.
   */
  public Solver on(Chip chip) {
    return solver(chip.name(), tuned.on(chip));
  }

  /** Scores the model on the chip, as a {@link ChipRun}, at about one reading for each pass. */
  public Evaluation evaluate(Chip chip, Samples samples) {
    samples.requireWithin(model.domain());
    ChipRun run = ChipRun.start(chip, twin(), note -> {});
    return evaluate(samples, row -> run.answer(tuned, row).outputs());
  }

  /** The same with no check and no correction, to study what a flaw or a poorer twin costs. */
  public Evaluation evaluateBlind(Chip chip, Samples samples) {
    ChipRun run = ChipRun.blind(chip, twin());
    return evaluate(samples, row -> tuned.answer(row, run::read).outputs());
  }

  private Evaluation evaluate(Samples samples, UnaryOperator<double[]> predictor) {
    return model.evaluate(samples, rows -> TuningData.outputs(rows, predictor));
  }

  private void requireOnePass() {
    int passes = model.network().passes();
    InputException.require(
        passes == 1,
        "this model reads the chip "
            + passes
            + " times for a matrix, and each pass's settings follow from the powers before it: use"
            + " solve(chip, matrix), or regressor().answer(plan(matrix).row(), optics) with"
            + " readings of your own");
  }

  private Solver solver(String name, UnaryOperator<double[]> predictor) {
    Origin own = model.origin();
    Origin onChip = new Origin(own.command(), own.seed(), rmse(), Double.NaN);
    return Solver.on(model.with(onChip), name, predictor);
  }

  @Override
  public String toString() {
    return model.question() + " model " + tuned.onChip();
  }
}
