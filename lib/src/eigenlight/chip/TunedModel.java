package eigenlight.chip;

import com.fasterxml.jackson.jr.ob.JSON;
import com.google.common.base.Suppliers;
import eigenlight.data.Evaluation;
import eigenlight.data.Samples;
import eigenlight.data.SymmetricMatrix;
import eigenlight.io.InputException;
import eigenlight.io.JsonFormat;
import eigenlight.io.JsonObject;
import eigenlight.io.Text;
import eigenlight.optics.ChipDesign;
import eigenlight.optics.Detector;
import eigenlight.optics.Network;
import eigenlight.optics.Nonlinearity;
import eigenlight.train.Model;
import eigenlight.train.ModelFile;
import eigenlight.train.Origin;
import eigenlight.train.Progress;
import eigenlight.train.Solution;
import eigenlight.train.Solver;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.Supplier;

/**
 * A model together with the twin that turns it into volts for one chip, and its error on that chip.
 * Immutable.
 */
public final class TunedModel {
  private static final JsonFormat FORMAT = new JsonFormat("eigenlight-tuned-model", 2);

  final Electronics electronics;
  private final Model model;
  private final Twin twin;
  private final OptionalDouble measured;
  private final Supplier<Samples> typical;
  private final Supplier<Double> forecast;

  private TunedModel(Model model, Twin twin, OptionalDouble measured) {
    this.model = model;
    this.twin = twin;
    this.measured = measured;
    electronics = new Electronics(model.regressor(), twin);
    typical = Suppliers.memoize(() -> Forecast.typicalMatrices(model));
    forecast = Suppliers.memoize(() -> Forecast.rmse(this, twin, typical.get(), 1));
  }

  /** Puts a model on a chip as it is. {@link Tuning} then adapts it to the chip's flaws. */
  public static TunedModel of(Model model, Twin twin) {
    Network network = model.network();
    InputException.require(
        fits(model, twin.design()),
        Text.format(
            "the model is for the mesh %s, and the chip is %s; train one with --chip, or give no"
                + " model",
            network.chip(), twin.design()));
    twin.requireVolts();
    for (int port : twin.darkPorts()) {
      InputException.require(
          port >= model.order() || network.detector() == Detector.AFFINE,
          "port " + port + " is dark and a model of order " + model.order() + " reads it");
    }
    return new TunedModel(model, twin, OptionalDouble.empty());
  }

  /** Whether a model was made for this mesh, with the light entering in the same way. */
  public static boolean fits(Model model, ChipDesign design) {
    ChipDesign own = model.network().chip();
    return model.network().detector() != Detector.NONE
        && own.mesh().equals(design.mesh())
        && own.heaters() == design.heaters()
        && own.lit().equals(design.lit());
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
    TunedModel tuned = of(model, twin);
    return json.has("measuredRmse") ? tuned.measuredAt(json.number("measuredRmse")) : tuned;
  }

  /** Whether a file holds a tuned model. If it cannot be read, loading it will say why. */
  public static boolean isSavedIn(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return JSON.std.anyFrom(in) instanceof Map<?, ?> json
          && FORMAT.name().equals(json.get("format"));
    } catch (IOException e) {
      return false;
    }
  }

  public static boolean isSavedIn(String file) {
    return isSavedIn(Path.of(file));
  }

  public void save(String file) {
    save(Path.of(file));
  }

  public void save(Path file) {
    Map<String, Object> json = new LinkedHashMap<>();
    measured.ifPresent(rmse -> json.put("measuredRmse", rmse));
    json.put("model", ModelFile.toJson(model));
    json.put("twin", TwinFile.write(twin));
    FORMAT.write(file, json);
  }

  /** The model alone. Its scores are those of its own simulation; the chip's is {@link #rmse}. */
  public Model model() {
    return model;
  }

  public Twin twin() {
    return twin;
  }

  /**
   * The validation RMSE on the chip, on which the intervals rest: as {@link Tuning} measured it, or
   * else as the twin expects it.
   */
  public double rmse() {
    return measured.orElseGet(this::forecast);
  }

  /** Whether {@link #rmse} was measured on the chip. */
  public boolean isMeasured() {
    return measured.isPresent();
  }

  /** Retrains through the twin, with no readings. {@link Tuning} also refits and checks. */
  public TunedModel retrained(long seed) {
    return retrained(seed, Progress.byDefault("Retraining"));
  }

  public TunedModel retrained(long seed, Progress progress) {
    return new Retraining(Tuning.dataFor(model), 1, Tuning.DEFAULT_STEPS, seed)
        .adapt(this, progress);
  }

  /** Takes a matrix through its exact steps, or refuses it, with no reading. */
  public Solver.Job plan(SymmetricMatrix matrix) {
    return solver(twin.chipName(), this::expected).plan(matrix);
  }

  /** The volts for each matrix, after the same exact steps that {@link #solve} takes. */
  public List<double[]> volts(List<SymmetricMatrix> matrices) {
    return matrices.stream().map(this::volts).toList();
  }

  public double[] volts(SymmetricMatrix matrix) {
    return twin.volts(phases(matrix));
  }

  /** The radians that {@link #volts} aims at, in heater order and not wrapped. */
  public double[] phases(SymmetricMatrix matrix) {
    return electronics.phases(model.place(matrix).matrix().upper());
  }

  /**
   * The answer from a reading that you took yourself, at {@link #volts} for this matrix. Nothing
   * checks or corrects such a reading.
   */
  public Solution answer(SymmetricMatrix matrix, double[] watts) {
    InputException.require(
        watts.length == twin.design().ports(),
        "the chip has " + twin.design().ports() + " ports, not " + watts.length);
    return plan(matrix).answer(electronics.outputs(watts));
  }

  /** What the twin expects the chip to answer, with no reading. */
  public Solution solve(SymmetricMatrix matrix) {
    return solver("the twin of " + twin.chipName(), this::expected).solve(matrix);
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

  /**
   * Solves any matrix that the model covers, as a {@link ChipRun} that prints the changes it
   * follows: {@code on(chip).solve("4 1; 1 3")}.
   */
  public Solver on(Chip chip) {
    ChipRun run = ChipRun.start(chip, twin, System.out::println);
    return solver(
        chip.name(), placed -> run.predict(this, placed.size(), i -> placed.get(i).upper()));
  }

  /** Scores the model on the chip, as a {@link ChipRun}, at about one reading for each matrix. */
  public Evaluation evaluate(Chip chip, Samples samples) {
    samples.requireWithin(model.domain());
    return ChipRun.start(chip, twin, note -> {}).evaluate(this, samples);
  }

  /** The same with no check and no correction, to study what a flaw or a poorer twin costs. */
  public Evaluation evaluateBlind(Chip chip, Samples samples) {
    return new ChipRun(Tracker.blind(chip, twin), note -> {}, false).evaluate(this, samples);
  }

  /** Other values for the same network, whose error on the chip is not yet measured. */
  TunedModel with(Model other) {
    return new TunedModel(other, twin, OptionalDouble.empty());
  }

  TunedModel measuredAt(double rmse) {
    InputException.require(rmse >= 0, "'measuredRmse' cannot be negative");
    return new TunedModel(model, twin, OptionalDouble.of(rmse));
  }

  /** The RMSE that the twin expects. */
  double forecast() {
    return forecast.get();
  }

  Samples typicalMatrices() {
    return typical.get();
  }

  private double[] expected(List<SymmetricMatrix> placed) {
    return placed.stream()
        .map(matrix -> twin.predict(twin.volts(electronics.phases(matrix.upper()))))
        .flatMapToDouble(watts -> Arrays.stream(electronics.outputs(watts)))
        .toArray();
  }

  private Solver solver(String name, Solver.Optics optics) {
    Origin own = model.origin();
    Origin onChip = new Origin(own.command(), own.seed(), rmse(), Double.NaN);
    return Solver.of(model.with(onChip), name, optics);
  }

  @Override
  public String toString() {
    return Text.format(
        "%dx%d model for %s: RMSE %s, %s%s",
        model.order(),
        model.order(),
        twin.chipName(),
        Text.rounded(rmse(), 3),
        isMeasured() ? "measured on the chip" : "as the twin expects",
        model.network().electronicNonlinearity().isEmpty()
            ? ""
            : "; " + model.network().electronicNonlinearity());
  }
}
