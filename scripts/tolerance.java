//SOURCES ../lib/Fast.java
//SOURCES sensitivity.java

import static java.util.Objects.requireNonNullElse;

import eigenlight.chip.Calibration;
import eigenlight.chip.Flaw;
import eigenlight.chip.StagedScores;
import eigenlight.chip.Tuning;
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
import eigenlight.io.Text;
import eigenlight.optics.ChipDesign;
import eigenlight.report.Figure;
import eigenlight.report.Output;
import eigenlight.report.Panel;
import eigenlight.report.Plot;
import eigenlight.report.Plot.Corner;
import eigenlight.report.Plot.Mark;
import eigenlight.report.Rows;
import eigenlight.report.Style;
import eigenlight.report.Summary;
import eigenlight.train.Model;
import eigenlight.train.Parallel;
import eigenlight.train.Progress;
import eigenlight.train.Recipe;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.StatUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "tolerance", description = "How good must the fabrication be? All simulated.")
final class tolerance implements Runnable {
  private static final List<Integer> PAPER_ORDERS = List.of(2, 3, 4);
  private static final int MAX_CHIPS = 10_000;

  /** How much of a chip has been corrected. */
  private record Stage(String name, String label, Function<StagedScores, Evaluation> score) {}

  private static final List<Stage> STAGES =
      List.of(
          new Stage("swept", "offsets and Pπ", StagedScores::swept),
          new Stage("calibrated", "calibrated", StagedScores::calibrated),
          new Stage("tuned", "tuned", StagedScores::tuned));

  @Option(
      names = "--order",
      split = ",",
      paramLabel = "N",
      description = "The orders to try: shipped models, or signed ones on another chip.")
  List<Integer> orders = PAPER_ORDERS;

  @Option(names = "--model", paramLabel = "FILE", description = "Your own model in their place.")
  @Nullable Path modelFile;

  @Option(
      names = "--chips",
      paramLabel = "N",
      description = "Chips for the yield, from --chip-seed on.")
  int chipCount = 20;

  @Option(
      names = "--calibration-readings",
      paramLabel = "N",
      description = "For each chip (default: by its size).")
  @Nullable Integer calibrationReadings;

  @Option(
      names = "--tuning-readings",
      paramLabel = "N",
      description = "For each chip and model (default 100 for each pass).")
  @Nullable Integer tuningReadings;

  @Mixin sensitivity.Pairs pairs;
  @Mixin VirtualChipOptions chips;
  @Mixin ExperimentOptions options;

  public static void main(String[] args) {
    Cli.run(new tolerance(), args);
  }

  @Override
  public void run() {
    InputException.require(
        chipCount >= 1 && chipCount <= MAX_CHIPS, "--chips must be from 1 to " + MAX_CHIPS);
    InputException.require(!orders.isEmpty(), "--order needs at least one order");
    Tuning usual = Tuning.forExperiment(options.quick, options.seed);
    Tuning tuning = tuningReadings == null ? usual : usual.readings(tuningReadings);
    if (modelFile != null) {
      options.refuse("the model has its own order", "--order");
    }
    Model own = modelFile == null ? null : Model.load(modelFile);
    VirtualChip first =
        chips.chip(own == null ? chips.design() : chips.design(own.network().chip()));
    ChipDesign design = first.design();
    int readings = requireNonNullElse(calibrationReadings, Calibration.defaultReadings(design));
    Calibration.checkBudget(design, readings);
    List<List<Flaw>> mapped = pairs.of(design);
    Output output =
        new Output(options.folder(), modelFile, chips.chipFile()).expecting("tolerance", "chips");
    int count = options.quick ? Math.min(2, chipCount) : chipCount;

    Summary summary = new Summary();
    List<Panel> panels = new ArrayList<>();
    List<Panel> ofThePaper = List.of();
    Recipe recipe = options.applyTo(ModelOptions.recipe(1, options.quick));
    List<Model> models =
        own != null
            ? List.of(own)
            : orders.stream().map(order -> ModelOptions.usual(design, order, recipe)).toList();
    List<Dataset> data =
        models.stream()
            .map(Tuning::dataFor)
            .map(all -> options.quick ? all.first(1000) : all)
            .toList();
    List<List<StagedScores>> trials;
    try (ProgressBar bar = new ProgressBar("Simulating")) {
      int last = models.size() - 1;
      panels.addAll(
          sensitivity.maps(
              mapped, design, models.get(last), data.get(last), options, bar.part(0.1)));
      Progress each = bar.part(0.7 / count);
      trials =
          Parallel.map(
              count,
              options.threads(),
              i -> tryChip(first.withSeed(first.seed() + i), readings, models, data, tuning, each));
      // The fit is to all six of the paper's measurements, so it needs all three orders.
      if (own == null && design.equals(ChipDesign.paper()) && orders.equals(PAPER_ORDERS)) {
        ofThePaper = sensitivity.paperModels(orders, summary, options, bar.part(0.2));
      }
    }

    Rows rows = new Rows("order", "chip", "stage", "accuracy", "rmse");
    for (int m = 0; m < models.size(); m++) {
      Map<Long, StagedScores> bySeed = new TreeMap<>();
      for (int i = 0; i < count; i++) {
        if (m < trials.get(i).size()) {
          bySeed.put(first.seed() + i, trials.get(i).get(m));
        }
      }
      panels.add(curves(models.get(m).evaluate(data.get(m).test()), bySeed, count, summary, rows));
    }
    panels.addAll(ofThePaper);
    output.save(summary);
    output.save("chips", rows.table("Chips"));
    output.save("tolerance", Figure.of(3, panels));
    System.out.println(summary);
    System.out.println(
        "Yield is the share of simulated chips within a point of the ideal accuracy.");
    System.out.println(output);
  }

  /** One model's results. Of {@code count} chips, those with no trial had to stop, and score 0. */
  private static Plot curves(
      Evaluation ideal, Map<Long, StagedScores> trials, int count, Summary summary, Rows rows) {
    int order = ideal.samples().order();
    summary.add(order, "ideal", "accuracy", ideal.accuracy());
    summary.add(order, "ideal", "rmse", ideal.rmse());
    String title = Text.format("%d×%d on %d simulated chips", order, order, count);
    Plot plot = new Plot(title, "test RMSE over the ideal", "share of chips at or below");
    for (Stage stage : STAGES) {
      String name = stage.name;
      trials.forEach(
          (seed, trial) -> {
            Evaluation score = stage.score.apply(trial);
            rows.add(order, seed, name, score.accuracy(), score.rmse());
          });
      List<Evaluation> scores = trials.values().stream().map(stage.score).toList();
      double[] accuracies =
          Arrays.copyOf(scores.stream().mapToDouble(Evaluation::accuracy).toArray(), count);
      double[] ratios =
          scores.stream().mapToDouble(s -> s.rmse() / ideal.rmse()).sorted().toArray();
      long good =
          Arrays.stream(accuracies)
              .filter(accuracy -> TuningResult.withinAPoint(accuracy, ideal.accuracy()))
              .count();
      summary.add(order, name, "yield", (double) good / count);
      summary.add(order, name, "accuracy", StatUtils.mean(accuracies));
      summary.add(order, name, "worst-accuracy", StatUtils.min(accuracies));
      summary.add(order, name, "worst-rmse-over-ideal", StatUtils.max(ratios));
      double[] shares =
          IntStream.rangeClosed(1, ratios.length).mapToDouble(i -> (double) i / count).toArray();
      plot.add(stage.label, Mark.MARKED, ratios, shares);
    }
    plot.add("ideal", Mark.DASHED, Style.GREY, new double[] {1, 1}, new double[] {0, 1});
    return plot.logX().legend(Corner.BOTTOM_RIGHT);
  }

  /** Calibrates once and tunes each model. A chip on which either has to stop scores nothing. */
  private List<StagedScores> tryChip(
      VirtualChip chip,
      int readings,
      List<Model> models,
      List<Dataset> data,
      Tuning tuning,
      Progress progress) {
    List<StagedScores> trials = new ArrayList<>();
    try {
      Twin twin = Calibration.of(chip, readings, options.seed).twin();
      for (int m = 0; m < models.size(); m++) {
        trials.add(StagedScores.of(chip, twin, models.get(m), data.get(m), tuning));
      }
    } catch (InputException e) {
      System.out.println("Chip " + chip.seed() + " scores nothing: " + e.getMessage());
    }
    progress.advance(1);
    return trials;
  }
}
