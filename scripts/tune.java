//SOURCES ../lib/Fast.java
//SOURCES compare.java

import eigenlight.chip.ReadingLog;
import eigenlight.chip.TunedModel;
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
import eigenlight.io.AtomicFile;
import eigenlight.io.InputException;
import eigenlight.io.Names;
import eigenlight.report.Output;
import eigenlight.report.Plots;
import eigenlight.report.Summary;
import eigenlight.train.Model;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "tune", description = "Adapts a model to one chip's flaws, from its readings.")
final class tune implements Runnable {
  private static final Path CALIBRATED = Path.of("out", "calibrate", "twin.json");

  @Option(names = "--twin", paramLabel = "FILE", description = "(default out/calibrate/twin.json)")
  @Nullable Path twinFile;

  @Option(names = "--method", description = "twin, finite-differences or spsa.")
  String method = "twin";

  @Option(names = "--readings", paramLabel = "N", description = "A hard cap, checks included.")
  int readings = Tuning.DEFAULT_READINGS;

  @Option(names = "--pace", paramLabel = "X", description = "Multiplies the learning rate.")
  double pace = 1;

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
    Tuning tuning =
        Tuning.by(Names.parse(Method.class, method, "--method"))
            .readings(readings)
            .pace(pace)
            .guarded(!keepWorse)
            .seed(options.seed);
    Path twinSource = twinFile == null ? CALIBRATED : twinFile;
    Output output = new Output(options.folder(), twinSource, models.matrices).expecting("tune");
    Path tunedFile = save == null ? output.folder().resolve("tuned.json") : save;
    AtomicFile.checkWritable(tunedFile, twinSource, models.file, models.matrices, chips.chipFile());
    Twin twin = Twin.load(twinSource);
    Model model = models.model(twin.design(), options.seed);
    Dataset data = models.data(model);
    TunedModel start = TunedModel.of(model, twin);

    TuningResult result;
    String settings = tuning + ", for a " + model + ", from " + twinSource;
    try (ReadingLog log = chips.open(twin.survey().design(), output.folder(), settings);
        ProgressBar bar = new ProgressBar("Tuning")) {
      result = tuning.progress(bar).run(log, twin, model, data);
      if (result.recovered() || keepWorse) {
        result.model().save(tunedFile);
      }
    }
    System.out.println(result);
    InputException.require(
        result.recovered(),
        "tuning could not restore the ideal accuracy. "
            + result.advice()
            + (keepWorse
                ? " The model is in " + tunedFile + ", with the error that it has on this chip."
                : " Nothing was saved; --keep-worse saves the model with its measured error."));
    report(result, start, data, output);
    System.out.println("The tuned model is in " + tunedFile);
    System.out.println(output);
  }

  private void race() {
    InputException.require(
        !chips.onBench(),
        "--compare takes over a million readings, so it runs on a simulated chip only");
    List<String> args = new ArrayList<>(spec.commandLine().getParseResult().originalArgs());
    args.remove("--compare");
    if (!spec.commandLine().getParseResult().hasMatchedOption("--out")) {
      args.add("--out=" + options.folder().path());
    }
    int status = Cli.execute(new compare(), args.toArray(String[]::new));
    InputException.require(status == 0, "compare failed");
  }

  private void report(TuningResult result, TunedModel start, Dataset data, Output output) {
    Model model = start.model();
    int n = model.order();
    Summary summary =
        new Summary()
            .add(n, "tuned", "readings", result.readings())
            .add(n, "ideal", "validation-rmse", result.ideal().rmse())
            .add(n, "before", "validation-rmse", result.before().rmse())
            .add(n, "after", "validation-rmse", result.after().rmse());
    // Scoring the test set would take a lab 2,000 readings beyond the cap; a simulation's are free.
    Map<String, Evaluation> scores = new LinkedHashMap<>();
    if (chips.onBench()) {
      scores.put("ideal", result.ideal());
      scores.put("before", result.before().expected());
      scores.put("after", result.after().expected());
    } else {
      scores.put("ideal", model.evaluate(data.test()));
      VirtualChip chip = chips.chip(chips.design(start.twin().survey().design()));
      scores.put("before", start.evaluateBlind(chip.rewound(), data.test()));
      scores.put("after", result.model().evaluate(chip.rewound(), data.test()));
      scores.forEach((name, score) -> summary.add(n, name, "rmse", score.rmse()));
      scores.forEach((name, score) -> summary.add(n, name, "accuracy", score.accuracy()));
      System.out.println("On the simulated chip, the test set gives " + scores.get("after"));
    }
    output.save(summary);
    String title =
        chips.onBench() ? "Deviations that the twin expects" : "Deviations on the simulated chip";
    output.save("tune", Plots.deviations(title, scores).figure());
  }
}
