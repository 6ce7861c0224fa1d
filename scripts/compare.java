//SOURCES ../lib/Fast.java

import eigenlight.chip.Calibration;
import eigenlight.chip.Chip;
import eigenlight.chip.ChipRun;
import eigenlight.chip.TunedModel;
import eigenlight.chip.Tuning;
import eigenlight.chip.Tuning.Method;
import eigenlight.chip.TuningResult;
import eigenlight.chip.Twin;
import eigenlight.chip.VirtualChip;
import eigenlight.cli.Cli;
import eigenlight.cli.ExperimentOptions;
import eigenlight.cli.ModelOptions;
import eigenlight.cli.ProgressBar;
import eigenlight.cli.VirtualChipOptions;
import eigenlight.data.Dataset;
import eigenlight.data.Evaluation;
import eigenlight.io.InputException;
import eigenlight.optics.ChipDesign;
import eigenlight.report.Figure;
import eigenlight.report.Output;
import eigenlight.report.Plot;
import eigenlight.report.Plot.Corner;
import eigenlight.report.Plot.Mark;
import eigenlight.report.Style;
import eigenlight.report.Summary;
import eigenlight.train.Model;
import eigenlight.train.Parallel;
import eigenlight.train.Progress;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "compare", description = "Races the three ways to tune, on a simulated chip.")
final class compare implements Runnable {
  private static final int[] BUDGETS = {
    10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000
  };
  private static final double CLOSE = 1.1;
  private static final double[] PACES = {0.1, 0.3, 1, 3, 10};

  @Option(names = "--twin", paramLabel = "FILE", description = "(default: calibrate the chip)")
  @Nullable Path twinFile;

  @Mixin ModelOptions models;
  @Mixin VirtualChipOptions chips;
  @Mixin ExperimentOptions options;

  public static void main(String[] args) {
    Cli.run(new compare(), args);
  }

  /** One way to tune, and the twin that turns its settings into volts. */
  private record Racer(String name, Method method, Twin twin, Mark mark, int colour) {}

  @Override
  public void run() {
    Output output =
        new Output(options.folder(), twinFile, models.file, models.matrices, chips.chipFile())
            .expecting("compare");
    Twin given = twinFile == null ? null : ModelOptions.limited(Twin.load(twinFile), chips);
    ChipDesign drawn = given == null ? chips.design() : chips.design(given.survey().design());
    Model model = models.model(given == null ? drawn : given.design(), options);
    InputException.require(model.network().passes() == 1, "two of the methods need one pass");
    VirtualChip chip = chips.chip(given == null ? chips.design(model.network().chip()) : drawn);
    int readings = Calibration.defaultReadings(chip.design());
    Twin twin = given == null ? Calibration.of(chip, readings, options.seed).twin() : given;
    ChipRun.start(chip.rewound(), twin, System.out::println);
    Dataset all = models.data(model).first(options.quick ? 500 : Integer.MAX_VALUE);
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

    Evaluation ideal = model.evaluate(data.test());
    int order = model.order();
    Summary summary = new Summary().add(order, "ideal", "accuracy", ideal.accuracy());
    summary.add(order, "ideal", "rmse", ideal.rmse());
    Plot byReadings = new Plot("Tuning a simulated chip", "tuning readings", "test RMSE");
    Plot byTime = new Plot("The same in lab time", "minutes, with calibration", "test RMSE");
    try (ProgressBar bar = new ProgressBar("Racing")) {
      for (Racer racer : racers) {
        double[] budgets = budgets(racer);
        Progress progress = bar.part(1.0 / racers.size() / budgets.length);
        List<Evaluation> scores =
            Parallel.map(
                budgets.length,
                options.threads(),
                i -> race(racer, (int) budgets[i], chip, model, data, progress));
        double[] rmses = scores.stream().mapToDouble(Evaluation::rmse).toArray();
        double[] minutes =
            Arrays.stream(budgets)
                .map(n -> (twin.readings() + n) * Chip.SECONDS_PER_READING / 60)
                .toArray();
        byReadings.add(racer.name, racer.mark, Style.colour(racer.colour), budgets, rmses);
        byTime.add(racer.name, racer.mark, Style.colour(racer.colour), minutes, rmses);
        IntPredicate accurate =
            i -> TuningResult.withinAPoint(scores.get(i).accuracy(), ideal.accuracy());
        IntPredicate close = i -> rmses[i] <= CLOSE * ideal.rmse();
        summary.add(order, racer.name, "readings-to-within-a-point", first(budgets, accurate));
        summary.add(order, racer.name, "readings-to-within-a-tenth-of-rmse", first(budgets, close));
        summary.add(order, racer.name, "accuracy", scores.get(budgets.length - 1).accuracy());
        summary.add(order, racer.name, "rmse", rmses[budgets.length - 1]);
      }
    }
    output.save(summary);
    for (Plot plot : List.of(byReadings, byTime)) {
      plot.level("ideal", Mark.DASH_DOT, ideal.rmse()).logX().legend(Corner.TOP_RIGHT);
    }
    output.save("compare", Figure.of(2, byReadings, byTime).panelSize(520, 360));
    System.out.println(summary);
    System.out.println(output);
  }

  /** The least budget that meets a mark, or NaN if none does. */
  private static double first(double[] budgets, IntPredicate meets) {
    return IntStream.range(0, budgets.length)
        .filter(meets)
        .mapToDouble(i -> budgets[i])
        .findFirst()
        .orElse(Double.NaN);
  }

  private double[] budgets(Racer racer) {
    int most = racer.method == Method.TWIN ? 1000 : 50_000;
    IntStream budgets = options.quick ? IntStream.of(10, 100, 2000) : Arrays.stream(BUDGETS);
    return budgets.filter(budget -> budget <= most).asDoubleStream().toArray();
  }

  /** Tunes at each pace, chooses on validation matrices, and scores the choice on the test set. */
  private Evaluation race(
      Racer racer, int budget, VirtualChip chip, Model model, Dataset data, Progress progress) {
    // Only the twin method pays for the checks before and after, and only it follows the chip.
    boolean byTwin = racer.method == Method.TWIN;
    Tuning usual = Tuning.forExperiment(options.quick, options.seed);
    Tuning tuning = usual.method(racer.method).readings(budget).guarded(byTwin).tracked(byTwin);
    TunedModel best =
        Arrays.stream(options.quick || byTwin ? new double[] {1} : PACES)
            .mapToObj(
                factor -> tuning.pace(factor).run(chip.rewound(), racer.twin, model, data).model())
            .map(
                tuned ->
                    Map.entry(tuned, tuned.evaluateBlind(chip.rewound(), data.validation()).rmse()))
            .min(Map.Entry.comparingByValue())
            .orElseThrow()
            .getKey();
    progress.advance(1);
    return best.evaluateBlind(chip.rewound(), data.test());
  }
}
