//SOURCES ../lib/Fast.java

import eigenlight.chip.Calibration;
import eigenlight.chip.Chip;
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
import eigenlight.cli.ProgressBar;
import eigenlight.data.Dataset;
import eigenlight.data.Datasets;
import eigenlight.data.Evaluation;
import eigenlight.io.AtomicFile;
import eigenlight.io.InputException;
import eigenlight.io.Names;
import eigenlight.report.Figure;
import eigenlight.report.Output;
import eigenlight.report.Plot;
import eigenlight.report.Plot.Corner;
import eigenlight.report.Plot.Mark;
import eigenlight.report.Plots;
import eigenlight.report.Style;
import eigenlight.report.Summary;
import eigenlight.train.Model;
import eigenlight.train.Models;
import eigenlight.train.Parallel;
import eigenlight.train.Progress;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "tune", description = "Adapts a model to one chip's flaws, from its readings.")
final class tune implements Runnable {
  private static final Path CALIBRATED = Path.of("out", "calibrate", "twin.json");
  private static final int[] BUDGETS = {
    10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000
  };
  private static final double[] PACES = {0.1, 0.3, 1, 3, 10};

  @Option(names = "--twin", paramLabel = "FILE", description = "(default out/calibrate/twin.json)")
  @Nullable Path twinFile;

  @Option(names = "--model", paramLabel = "FILE", description = "(default the shipped one)")
  @Nullable Path modelFile;

  @Option(names = "--order", paramLabel = "N", description = "Which shipped model: 2, 3 or 4.")
  int order = 4;

  @Option(names = "--matrices", paramLabel = "FILE", description = "Your own model's examples.")
  @Nullable Path matrices;

  @Option(names = "--method", description = "twin, finite-differences or spsa.")
  String method = "twin";

  @Option(names = "--readings", paramLabel = "N", description = "A hard cap, checks included.")
  int readings = Tuning.DEFAULT_READINGS;

  @Option(names = "--pace", paramLabel = "X", description = "Multiplies the learning rate.")
  double pace = 1;

  @Option(names = "--keep-worse", description = "Save the result even if it measures worse.")
  boolean keepWorse;

  @Option(
      names = "--save",
      paramLabel = "FILE",
      description = "The result (default DIR/tuned.json).")
  @Nullable Path save;

  @Option(names = "--compare", description = "Race the three methods on the simulated chip.")
  boolean compare;

  @Mixin ChipOptions chips;
  @Mixin ExperimentOptions options;

  public static void main(String[] args) {
    Cli.run(new tune(), args);
  }

  @Override
  public void run() {
    Tuning tuning =
        Tuning.by(Names.parse(Method.class, method, "--method"))
            .readings(readings)
            .pace(pace)
            .guarded(!keepWorse)
            .seed(options.seed);
    Output output = new Output(options.folder());
    Model model = modelFile == null ? Models.chip(order) : Model.load(modelFile);
    Dataset data = matrices == null ? Tuning.dataFor(model) : Datasets.read(matrices);
    if (compare) {
      compare(model, data, output);
    } else {
      tuneOnce(tuning, model, data, output);
    }
    System.out.println(output);
  }

  private void tuneOnce(Tuning tuning, Model model, Dataset data, Output output) {
    Path twinSource = twinFile == null ? CALIBRATED : twinFile;
    TunedModel start = TunedModel.of(model, Twin.load(twinSource));
    Path tunedFile = save == null ? output.folder().resolve("tuned.json") : save;
    AtomicFile.checkWritable(tunedFile, twinSource);
    AtomicFile.checkWritable(tunedFile, modelFile);

    TuningResult result;
    String settings = tuning + ", for a " + model + ", from " + twinSource;
    try (ReadingLog log = chips.open(output.folder(), settings);
        ProgressBar bar = new ProgressBar("Tuning")) {
      result = tuning.progress(bar).run(log, start.twin(), model, data);
      result.model().save(tunedFile);
    }
    System.out.println(result);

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
      scores.put("before", start.evaluate(chips.chip(), data.test()));
      scores.put("after", result.model().evaluate(chips.chip(), data.test()));
      scores.forEach((name, score) -> summary.add(n, name, "accuracy", score.accuracy()));
      System.out.println("On the simulated chip, the test set gives " + scores.get("after"));
    }
    output.save(summary);
    String title =
        chips.onBench() ? "Deviations that the twin expects" : "Deviations on the simulated chip";
    output.save("tune", Plots.deviations(title, scores).figure());
    System.out.println("The tuned model is in " + tunedFile);
  }

  /** One way to tune, and the twin that turns its settings into volts. */
  private record Racer(String name, Method method, Twin twin, Mark mark, int colour) {}

  private void compare(Model model, Dataset all, Output output) {
    InputException.require(
        !chips.onBench(),
        "--compare takes over a million readings, so it runs on a simulated chip only");
    VirtualChip chip = chips.chip();
    Twin twin =
        twinFile == null
            ? Calibration.of(chip, Calibration.DEFAULT_READINGS, options.seed).twin()
            : Twin.load(twinFile);
    twin.confirm(chip.rewound());
    Dataset data =
        new Dataset(all.domain(), all.training(), all.validation().first(1000), all.test());

    // The paper has no twin, so its method starts from swept heaters. It also races with our twin.
    Twin swept = twin.offsetsAndPiPowersOnly();
    List<Racer> racers =
        List.of(
            new Racer("twin", Method.TWIN, twin, Mark.MARKED, 2),
            new Racer("spsa", Method.SPSA, swept, Mark.MARKED, 1),
            new Racer("finite-differences", Method.FINITE_DIFFERENCES, swept, Mark.MARKED, 3),
            new Racer("spsa-with-twin", Method.SPSA, twin, Mark.DASHED, 1),
            new Racer(
                "finite-differences-with-twin", Method.FINITE_DIFFERENCES, twin, Mark.DASHED, 3));

    double ideal = model.evaluate(data.test()).accuracy();
    Summary summary = new Summary().add(model.order(), "ideal", "accuracy", ideal);
    Plot byReadings = new Plot("Tuning a simulated chip", "tuning readings", "test accuracy");
    Plot byTime = new Plot("The same in lab time", "minutes, with calibration", "test accuracy");
    try (ProgressBar bar = new ProgressBar("Racing")) {
      for (Racer racer : racers) {
        double[] budgets = budgets(racer);
        Progress progress = bar.part(1.0 / racers.size() / budgets.length);
        double[] accuracies =
            Parallel.map(
                    budgets.length,
                    options.threads(),
                    i -> race(racer, (int) budgets[i], chip, model, data, progress))
                .stream()
                .mapToDouble(Evaluation::accuracy)
                .toArray();
        double[] minutes =
            Arrays.stream(budgets)
                .map(n -> (twin.readings() + n) * Chip.SECONDS_PER_READING / 60)
                .toArray();
        byReadings.add(racer.name, racer.mark, Style.colour(racer.colour), budgets, accuracies);
        byTime.add(racer.name, racer.mark, Style.colour(racer.colour), minutes, accuracies);
        double needed =
            IntStream.range(0, budgets.length)
                .filter(i -> TuningResult.withinAPoint(accuracies[i], ideal))
                .mapToDouble(i -> budgets[i])
                .findFirst()
                .orElse(Double.NaN);
        summary.add(model.order(), racer.name, "readings-to-within-a-point", needed);
        summary.add(model.order(), racer.name, "accuracy", accuracies[budgets.length - 1]);
      }
    }
    output.save(summary);
    for (Plot plot : List.of(byReadings, byTime)) {
      plot.level("ideal", Mark.DASH_DOT, ideal).logX().legend(Corner.BOTTOM_RIGHT);
    }
    output.save("compare", Figure.of(2, byReadings, byTime).panelSize(520, 360));
    System.out.println(summary);
  }

  private double[] budgets(Racer racer) {
    int most = racer.method == Method.TWIN ? 1000 : 50_000;
    IntStream budgets = options.quick ? IntStream.of(10, 100, 5000) : Arrays.stream(BUDGETS);
    return budgets.filter(budget -> budget <= most).asDoubleStream().toArray();
  }

  /** Tunes at each pace, chooses on validation matrices, and scores the choice on the test set. */
  private Evaluation race(
      Racer racer, int budget, VirtualChip chip, Model model, Dataset data, Progress progress) {
    // Only the twin method pays for the checks before and after.
    boolean byTwin = racer.method == Method.TWIN;
    Tuning tuning = Tuning.by(racer.method).readings(budget).guarded(byTwin).seed(options.seed);
    TunedModel best =
        Arrays.stream(options.quick || byTwin ? new double[] {1} : PACES)
            .mapToObj(
                factor -> tuning.pace(factor).run(chip.rewound(), racer.twin, model, data).model())
            .map(
                tuned -> Map.entry(tuned, tuned.evaluate(chip.rewound(), data.validation()).rmse()))
            .min(Map.Entry.comparingByValue())
            .orElseThrow()
            .getKey();
    progress.advance(1);
    return best.evaluate(chip.rewound(), data.test());
  }
}
