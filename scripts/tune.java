//SOURCES ../lib/Fast.java
//SOURCES compare.java

import static java.util.Objects.requireNonNull;

import eigenlight.chip.Chip;
import eigenlight.chip.ReadingLog;
import eigenlight.chip.TunedModel;
import eigenlight.chip.TunedRegressor;
import eigenlight.chip.Tuning;
import eigenlight.chip.Tuning.Method;
import eigenlight.chip.TuningResult;
import eigenlight.chip.Twin;
import eigenlight.chip.VirtualChip;
import eigenlight.cli.ChipOptions;
import eigenlight.cli.Cli;
import eigenlight.cli.ExperimentOptions;
import eigenlight.cli.ModelOptions;
import eigenlight.cli.ProgressBar;
import eigenlight.data.Dataset;
import eigenlight.data.Evaluation;
import eigenlight.data.Examples;
import eigenlight.data.Samples;
import eigenlight.io.AtomicFile;
import eigenlight.io.InputException;
import eigenlight.io.Names;
import eigenlight.io.Text;
import eigenlight.optics.Detector;
import eigenlight.optics.Feed;
import eigenlight.optics.Network;
import eigenlight.report.Output;
import eigenlight.report.Plots;
import eigenlight.report.Summary;
import eigenlight.train.Model;
import eigenlight.train.ModelFile;
import eigenlight.train.Recipe;
import eigenlight.train.Regressor;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import tech.tablesaw.api.Table;

@Command(name = "tune", description = "Adapts a model to one chip's flaws, from its readings.")
final class tune implements Runnable {
  /** The steps of a training that shows what more passes would gain. */
  private static final int TRIAL_STEPS = 1500;

  /** For a network with more multiplications, such a trial would take minutes. */
  private static final int MOST_TRIED = 100_000;

  @Option(names = "--twin", paramLabel = "FILE", description = "The chip's twin, from calibrate.")
  Path twinFile = Path.of("out", "calibrate", "twin.json");

  @Option(names = "--method", description = "twin, finite-differences or spsa.")
  String method = "twin";

  @Option(
      names = "--readings",
      paramLabel = "N",
      description = "A hard cap, checks included (default 100 for each pass).")
  @Nullable Integer readings;

  @Option(names = "--pace", paramLabel = "X", description = "Multiplies the learning rate.")
  double pace = 1;

  @Option(
      names = "--table",
      paramLabel = "FILE",
      description = "The CSV of examples, if --model is a regressor of your own.")
  @Nullable Path table;

  @Option(
      names = "--targets",
      paramLabel = "NAME",
      split = ",",
      description = "That table's target columns (default: its last).")
  String @Nullable [] targets;

  @Option(
      names = "--keep-worse",
      description = "Save the result even if it measures worse, or fails.")
  boolean keepWorse;

  @Option(
      names = "--save",
      paramLabel = "FILE",
      description = "The result (default DIR/tuned.json).")
  @Nullable Path save;

  @Option(names = "--compare", description = "Run the compare script in place of this one.")
  boolean race;

  @Mixin ModelOptions models;
  @Mixin ChipOptions chips;
  @Mixin ExperimentOptions options;
  @Spec CommandSpec spec;

  public static void main(String[] args) {
    Cli.run(new tune(), args);
  }

  @Override
  public void run() {
    if (race) {
      race();
      return;
    }
    Tuning usual = Tuning.forExperiment(options.quick, options.seed).pace(pace).guarded(!keepWorse);
    Tuning tuning =
        (readings == null ? usual : usual.readings(readings))
            .method(Names.parse(Method.class, method, "--method"));
    @Nullable Path[] inputs = {twinFile, models.file, models.matrices, table, chips.chipFile()};
    Output output = new Output(options.folder(), inputs).expecting("tune");
    Path target = output.fileOr(save, "tuned.json");
    AtomicFile.checkWritable(target, inputs);
    Twin twin = ModelOptions.limited(Twin.load(twinFile), chips);
    Job job = new Job(tuning, twin, output, target);
    Path file = models.file;
    if (file != null && (ModelFile.REGRESSOR.isOf(file) || TunedRegressor.FORMAT.isOf(file))) {
      tuneRegressor(file, job);
    } else {
      tuneModel(job);
    }
    System.out.println("The tuned model is in " + target);
    System.out.println(output);
  }

  /** What a model's tuning and a regressor's have in common. */
  private record Job(Tuning tuning, Twin twin, Output output, Path target) {}

  private void tuneModel(Job job) {
    options.refuse("it is for a --model that is a regressor", "--table", "--targets");
    Model model = models.model(job.twin.design(), options);
    Dataset data = models.data(model);
    TunedModel start = TunedModel.of(model, job.twin);
    TuningResult result =
        tune(job, model, (tuning, chip) -> tuning.run(chip, job.twin, model, data));

    Summary summary = summary(model.order(), result);
    // Scoring the test set would take a lab 2,000 readings beyond the cap; a simulation's are free.
    Map<String, Evaluation> scores = new LinkedHashMap<>();
    if (chips.onBench()) {
      scores.put("ideal", requireNonNull(result.ideal().expected()));
      scores.put("before", requireNonNull(result.before().expected()));
      scores.put("after", requireNonNull(result.after().expected()));
    } else {
      Samples test = data.test().first(options.quick ? 200 : 5000 / model.network().passes());
      VirtualChip chip = chips.chip(chips.design(job.twin.survey().design()));
      scores.put("ideal", model.evaluate(test));
      scores.put("before", start.evaluateBlind(chip.rewound(), test));
      scores.put("after", result.model().evaluate(chip.rewound(), test));
      scores.forEach((name, score) -> summary.add(model.order(), name, "rmse", score.rmse()));
      scores.forEach((name, s) -> summary.add(model.order(), name, "accuracy", s.accuracy()));
      System.out.println("On the simulated chip, the test set gives " + scores.get("after"));
    }
    job.output.save(summary);
    String title =
        chips.onBench() ? "Deviations that the twin expects" : "Deviations on the simulated chip";
    job.output.save("tune", Plots.deviations(title, scores).figure());
    adviseOnPasses(
        model.regressor(), model.examples(data.training()), model.examples(data.validation()));
  }

  private void tuneRegressor(Path file, Job job) {
    options.refuse(
        "the model is a regressor",
        "--order",
        "--passes",
        "--signed",
        "--hermitian",
        "--vectors",
        "--matrices");
    options.refuse("a regressor's tuning draws no figure", "--figure-width", "--font-size");
    if (table == null) {
      throw new InputException(file + " is a regressor: give its examples with --table FILE");
    }
    Regressor regressor =
        TunedRegressor.FORMAT.isOf(file)
            ? TunedRegressor.load(file).regressor()
            : Regressor.load(file);
    Table rows = read(table);
    InputException.require(rows.rowCount() > 0, table + " holds no rows under its headings");
    String[] last = {rows.column(rows.columnCount() - 1).name()};
    Examples examples = Examples.of(rows, targets == null ? last : targets);
    TuningResult result =
        tune(job, regressor, (tuning, chip) -> tuning.run(chip, job.twin, regressor, examples));
    job.output.save(summary(0, result));
  }

  private static Table read(Path file) {
    try {
      return Table.read().csv(file.toFile());
    } catch (RuntimeException e) {
      throw new InputException("cannot read " + file + " as a CSV table: " + e.getMessage(), e);
    }
  }

  /** Tunes with a log, from which a killed run resumes. A tuning that fails ends the script. */
  private TuningResult tune(Job job, Object model, BiFunction<Tuning, Chip, TuningResult> method) {
    String title = job.tuning + ", for a " + model + ", from " + twinFile;
    TuningResult result;
    try (ReadingLog log = chips.open(job.twin.survey().design(), job.output.folder(), title);
        ProgressBar bar = new ProgressBar("Tuning")) {
      result = method.apply(job.tuning.progress(bar), log);
      // Saved before the log is closed as finished, so that no stop between them loses both.
      if (result.recovered() || keepWorse) {
        job.output.keep(job.target, result::save);
      }
    }
    System.out.println(result);
    InputException.require(
        result.recovered(),
        "tuning could not restore the ideal accuracy. "
            + result.advice()
            + (keepWorse
                ? " The model is in " + job.target + ", with the error that it has on this chip."
                : " Nothing was saved; --keep-worse saves the model with its measured error."));
    return result;
  }

  private static Summary summary(int order, TuningResult result) {
    return new Summary()
        .add(order, "tuned", "readings", result.readings())
        .add(order, "ideal", "validation-rmse", result.ideal().rmse())
        .add(order, "before", "validation-rmse", result.before().rmse())
        .add(order, "after", "validation-rmse", result.after().rmse());
  }

  /** Says what twice the passes would cost, and what they gain in a short training. */
  private void adviseOnPasses(Regressor ideal, Examples training, Examples validation) {
    Network network = ideal.network();
    int passes = network.passes();
    if (network.feed() != Feed.PHASES || network.detector() != Detector.AFFINE) {
      return;
    }
    double seconds = passes * Chip.SECONDS_PER_READING;
    System.out.println(
        Text.format(
            "A matrix takes %d reading(s), about %.2f s in a lab, and %d multiplications.",
            passes, seconds, network.multiplications()));
    if (network.multiplications() > MOST_TRIED || 2 * passes > Network.MAX_PASSES) {
      return;
    }
    Network deeper = network.withPasses(2 * passes);
    int steps = options.quick && passes > 1 ? TRIAL_STEPS / 10 : TRIAL_STEPS;
    Recipe trial = options.applyTo(Recipe.best(deeper.passes()).steps(steps));
    // One pass learns too slowly for so short a trial, so the model itself stands for it.
    Regressor shallow = passes == 1 ? ideal : trial.fit(network, training, validation);
    double gain =
        trial.fit(deeper, training, validation).rmse(validation) / shallow.rmse(validation);
    System.out.println(
        Text.format(
            "With --passes %d it would take %.2f s and %d multiplications. In a short training on"
                + " the ideal chip, that had %.2f times the error.",
            deeper.passes(), 2 * seconds, deeper.multiplications(), gain));
  }

  private void race() {
    InputException.require(
        !chips.onBench(),
        "--compare takes over a million readings, so it runs on a simulated chip only");
    options.refuse(
        "--compare tries every method, budget and pace, and saves no model",
        "--method",
        "--readings",
        "--pace",
        "--keep-worse",
        "--save",
        "--table",
        "--targets");
    List<String> args = new ArrayList<>(spec.commandLine().getParseResult().originalArgs());
    args.remove("--compare");
    if (!options.isGiven("--out")) {
      args.add("--out=" + options.folder().path());
    }
    int status = Cli.execute(new compare(), args.toArray(String[]::new));
    InputException.require(status == 0, "compare failed");
  }
}
