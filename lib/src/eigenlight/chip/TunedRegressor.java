package eigenlight.chip;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import com.google.common.primitives.Doubles;
import eigenlight.data.Examples;
import eigenlight.io.InputException;
import eigenlight.io.JsonFormat;
import eigenlight.io.JsonObject;
import eigenlight.io.Text;
import eigenlight.optics.ChipDesign;
import eigenlight.optics.Detector;
import eigenlight.optics.Network;
import eigenlight.optics.Nonlinearity;
import eigenlight.train.ModelFile;
import eigenlight.train.Parallel;
import eigenlight.train.Progress;
import eigenlight.train.Regressor;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * A regressor together with the twin of one chip, and its error on that chip. It takes a row of
 * inputs to a row of outputs, whatever they stand for. Immutable.
 */
public final class TunedRegressor {
  public static final JsonFormat FORMAT = new JsonFormat("eigenlight-tuned-regressor", 1);

  /** The validation rows over which the twin forecasts an error. A file keeps as many. */
  static final int FORECAST_ROWS = 300;

  /** A row's outputs, and the phases that each pass set on the way to them. */
  @SuppressWarnings("ArrayRecordComponent") // Each answer has arrays of its own.
  public record Answer(double[] outputs, List<double[]> phases) {}

  private final Regressor regressor;
  private final Twin twin;
  private final Electronics electronics;
  private final Supplier<TuningData> data;
  private final double ownRmse;
  private final OptionalDouble measured;
  private final Supplier<Double> expectedRmse;

  /**
   * Refuses a regressor that this chip cannot run.
   *
   * @param data is fetched only when a forecast or a retraining needs it
   * @param ownRmse the regressor's validation error in its own simulation
   */
  TunedRegressor(
      Regressor regressor,
      Twin twin,
      Supplier<TuningData> data,
      double ownRmse,
      OptionalDouble measured) {
    Network network = regressor.network();
    InputException.require(
        fits(network, twin.design()),
        Text.format(
            "the model is for the mesh %s, and the chip is %s; train one for this chip, or give no"
                + " model",
            network.chip(), twin.design()));
    twin.requireDrivable();
    for (int port : twin.darkPorts()) {
      InputException.require(
          port >= network.outputs() || network.detector() == Detector.AFFINE,
          "port " + port + " is dark, and the model reads one of its answers there");
    }
    InputException.require(measured.orElse(0) >= 0, "'measuredRmse' cannot be negative");
    this.regressor = regressor;
    this.twin = twin;
    this.data = Suppliers.memoize(data::get);
    this.ownRmse = ownRmse;
    this.measured = measured;
    electronics = new Electronics(regressor, twin);
    expectedRmse = Suppliers.memoize(() -> expectedRmse(twin, 1));
  }

  /** Puts a regressor on a chip as it is. The rows serve to forecast its error there. */
  public static TunedRegressor of(Regressor regressor, Twin twin, Examples validation) {
    return of(regressor, twin, TuningData.of(null, validation));
  }

  static TunedRegressor of(Regressor regressor, Twin twin, TuningData data) {
    double rmse = data.rmse(regressor.predict(data.validation()));
    return new TunedRegressor(regressor, twin, () -> data, rmse, OptionalDouble.empty());
  }

  /** Whether a network was made for this wiring, with the light entering in the same way. */
  public static boolean fits(Network network, ChipDesign design) {
    return network.detector() != Detector.NONE
        && network.chip().hasWiringOf(design)
        && network.chip().lit().equals(design.lit());
  }

  /** If the chip has a nonlinearity of your own, pass that too. */
  public static TunedRegressor load(Path file, Nonlinearity... own) {
    return FORMAT.read(file, json -> fromJson(json, own));
  }

  public static TunedRegressor load(String file, Nonlinearity... own) {
    return load(Path.of(file), own);
  }

  private static TunedRegressor fromJson(JsonObject json, Nonlinearity... own) {
    Regressor regressor = ModelFile.regressor(json.object("regressor"), own);
    Examples validation = examples(regressor, json.numbers("inputs"), json.numbers("targets"));
    return of(regressor, TwinFile.read(json.object("twin"), own), validation).asStoredIn(json);
  }

  /** Rows of a regressor's widths, from inputs and targets that lie end to end. */
  static Examples examples(Regressor regressor, double[] inputs, double[] targets) {
    Network network = regressor.network();
    return Examples.of(rows(inputs, network.features()), rows(targets, network.outputs()));
  }

  private static double[][] rows(double[] flat, int width) {
    return Lists.partition(Doubles.asList(flat), width).stream()
        .map(Doubles::toArray)
        .toArray(double[][]::new);
  }

  public void save(Path file) {
    Examples validation = data().validation().first(FORECAST_ROWS);
    Map<String, Object> json = toJson("regressor", ModelFile.toJson(regressor));
    json.put("inputs", validation.inputs());
    json.put("targets", validation.targets());
    FORMAT.write(file, json);
  }

  public void save(String file) {
    save(Path.of(file));
  }

  /** The regressor alone, which answers by its own simulation. */
  public Regressor regressor() {
    return regressor;
  }

  public Twin twin() {
    return twin;
  }

  /** The validation RMSE on the chip: as {@link Tuning} measured it, or as the twin expects it. */
  public double rmse() {
    return measured.orElseGet(this::expectedRmse);
  }

  /** Whether {@link #rmse} was measured on the chip. */
  public boolean isMeasured() {
    return measured.isPresent();
  }

  /** What the twin expects the chip to answer, with no reading. */
  public Answer expected(double... row) {
    return answer(row, phases -> twin.predict(twin.settings(phases)));
  }

  /**
   * Runs a row through readings of your own, which nothing checks.
   *
   * @param optics is called once for each pass, with every heater's phase, and gives the watts
   */
  public Answer answer(double[] row, UnaryOperator<double[]> optics) {
    return answer(row, optics, twin);
  }

  /** Gives the outputs for any row on the chip, as a {@link ChipRun} that prints its notes. */
  public UnaryOperator<double[]> on(Chip chip) {
    ChipRun run = ChipRun.start(chip, twin, System.out::println);
    return row -> run.answer(this, row).outputs();
  }

  /** The outputs on the chip for every example, row after row. */
  public double[] predict(Chip chip, Examples examples) {
    return TuningData.outputs(examples, on(chip));
  }

  @Override
  public String toString() {
    Network network = regressor.network();
    return Text.format(
        "regressor from %d inputs to %d outputs %s",
        network.features(), network.outputs(), onChip());
  }

  /** The chip and the error there, as the end of a sentence. */
  String onChip() {
    Network network = regressor.network();
    return Text.format(
        "for %s%s: RMSE %s, %s%s",
        twin.chipName(),
        network.passes() == 1 ? "" : ", with " + network.passes() + " passes",
        Text.rounded(rmse(), 3),
        isMeasured() ? "measured on the chip" : "as the twin expects",
        network.electronicNonlinearity().isEmpty() ? "" : "; " + network.electronicNonlinearity());
  }

  /** The same as the public one, for watts that are at the laser level and couplings of now. */
  Answer answer(double[] row, UnaryOperator<double[]> optics, Twin now) {
    List<double[]> passes = new ArrayList<>();
    double[] outputs =
        electronics.predict(
            row,
            phases -> {
              passes.add(phases.clone());
              return electronics.intensities(now, optics.apply(phases));
            });
    return new Answer(outputs, passes);
  }

  /**
   * What a twin expects for each validation row, from the settings to the meters' noise.
   *
   * @param noise multiplies the scatter of the twin's own readings
   */
  double[] forecast(Examples rows, Twin now, double noise) {
    SplittableRandom random = new SplittableRandom(1);
    UnaryOperator<double[]> optics =
        phases -> {
          Parallel.checkStopped();
          double[] watts = now.predict(now.settings(phases));
          for (int port = 0; port < watts.length; port++) {
            watts[port] += noise * now.deviation(port, watts[port]) * random.nextGaussian();
          }
          return watts;
        };
    return TuningData.outputs(rows, row -> answer(row, optics, now).outputs);
  }

  double expectedRmse() {
    return expectedRmse.get();
  }

  /**
   * The regressor's own error, and how far the chip takes the answers from the regressor's. That
   * needs no targets, so any typical rows will do.
   */
  double expectedRmse(Twin now, double noise) {
    Examples rows = data().validation().first(FORECAST_ROWS);
    return Math.hypot(
        ownRmse, data().distance(regressor.predict(rows), forecast(rows, now, noise)));
  }

  TuningData data() {
    return data.get();
  }

  double ownRmse() {
    return ownRmse;
  }

  TunedRegressor retrained(long seed, Progress progress) {
    return new Retraining(1, Tuning.DEFAULT_STEPS, seed).adapt(this, progress);
  }

  /** Other values for the same network, whose error on the chip is not yet measured. */
  TunedRegressor with(Regressor other) {
    return of(other, twin, data());
  }

  /** The same regressor on a later twin of the chip. */
  TunedRegressor with(Twin other) {
    return new TunedRegressor(regressor, other, data, ownRmse, OptionalDouble.empty());
  }

  TunedRegressor measuredAt(double rmse) {
    return new TunedRegressor(regressor, twin, data, ownRmse, OptionalDouble.of(rmse));
  }

  /** Takes the measured error from a file that {@link #toJson} began, if it has one. */
  TunedRegressor asStoredIn(JsonObject json) {
    return json.has("measuredRmse") ? measuredAt(json.number("measuredRmse")) : this;
  }

  /** The measured error and the twin, around the regressor or the model that holds it. */
  Map<String, Object> toJson(String key, Map<String, Object> trained) {
    Map<String, Object> json = new LinkedHashMap<>();
    measured.ifPresent(rmse -> json.put("measuredRmse", rmse));
    json.put(key, trained);
    json.put("twin", TwinFile.write(twin));
    return json;
  }
}
