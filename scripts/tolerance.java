//SOURCES ../lib/Fast.java

import eigenlight.chip.Calibration;
import eigenlight.chip.Flaw;
import eigenlight.chip.Flaws;
import eigenlight.chip.Trial;
import eigenlight.chip.TunedModel;
import eigenlight.chip.Tuning;
import eigenlight.chip.TuningResult;
import eigenlight.chip.VirtualChip;
import eigenlight.cli.Cli;
import eigenlight.cli.ExperimentOptions;
import eigenlight.cli.ProgressBar;
import eigenlight.cli.VirtualChipOptions;
import eigenlight.data.Dataset;
import eigenlight.data.Evaluation;
import eigenlight.data.Samples;
import eigenlight.io.InputException;
import eigenlight.io.Names;
import eigenlight.io.Text;
import eigenlight.report.Figure;
import eigenlight.report.HeatMap;
import eigenlight.report.Output;
import eigenlight.report.Panel;
import eigenlight.report.Plot;
import eigenlight.report.Plot.Corner;
import eigenlight.report.Plot.Mark;
import eigenlight.report.Rows;
import eigenlight.report.Style;
import eigenlight.report.Summary;
import eigenlight.train.Model;
import eigenlight.train.Models;
import eigenlight.train.Parallel;
import eigenlight.train.Progress;
import eigenlight.train.Seeds;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "tolerance", description = "How good must the fabrication be? All simulated.")
final class tolerance implements Runnable {
  private static final List<Double> MULTIPLES = List.of(0.0, 0.25, 0.5, 1.0, 2.0, 4.0);
  private static final int MAX_CHIPS = 10_000;

  /** How much of a chip has been corrected. */
  private enum Stage {
    SWEPT("offsets and Pπ", Trial::swept),
    CALIBRATED("calibrated", Trial::calibrated),
    TUNED("tuned", Trial::tuned);

    final String label;

    @SuppressWarnings("ImmutableEnumChecker") // A method reference.
    final Function<Trial, Evaluation> score;

    Stage(String label, Function<Trial, Evaluation> score) {
      this.label = label;
      this.score = score;
    }
  }

  @Option(
      names = "--order",
      split = ",",
      paramLabel = "N",
      description = "The shipped models to try.")
  List<Integer> orders = List.of(2, 3, 4);

  @Option(names = "--model", paramLabel = "FILE", description = "Your own model in their place.")
  @Nullable Path modelFile;

  @Option(
      names = "--pairs",
      split = ",",
      paramLabel = "A:B",
      description = "Flaws to map, for the last model.")
  List<String> pairs =
      List.of("crosstalk:mesh-arms", "pi-power:input-levels", "absorber-saturation:detector-gain");

  @Option(
      names = "--chips",
      paramLabel = "N",
      description = "Chips for the yield, from --chip-seed on.")
  int chipCount = 20;

  @Option(names = "--calibration-readings", paramLabel = "N", description = "For each chip.")
  int calibrationReadings = Calibration.DEFAULT_READINGS;

  @Option(names = "--tuning-readings", paramLabel = "N", description = "For each chip and model.")
  int tuningReadings = Tuning.DEFAULT_READINGS;

  @Mixin VirtualChipOptions chips;
  @Mixin ExperimentOptions options;

  public static void main(String[] args) {
    Cli.run(new tolerance(), args);
  }

  @Override
  public void run() {
    InputException.require(
        chipCount >= 1 && chipCount <= MAX_CHIPS, "--chips must be from 1 to " + MAX_CHIPS);
    InputException.require(!orders.isEmpty(), "--order needs 2, 3 or 4");
    Calibration.checkBudget(chips.design(), calibrationReadings);
    Tuning tuning = Tuning.by(Tuning.Method.TWIN).readings(tuningReadings).seed(options.seed);
    List<List<Flaw>> mapped = pairs.stream().map(tolerance::parsePair).toList();
    VirtualChip first = chips.chip();
    Output output = new Output(options.folder());
    List<Model> models =
        modelFile == null
            ? orders.stream().map(Models::chip).toList()
            : List.of(Model.load(modelFile));
    List<Dataset> data = models.stream().map(Tuning::dataFor).toList();
    int count = options.quick ? Math.min(2, chipCount) : chipCount;

    List<Panel> panels = new ArrayList<>();
    List<List<Trial>> trials;
    try (ProgressBar bar = new ProgressBar("Simulating")) {
      int last = models.size() - 1;
      for (List<Flaw> pair : mapped) {
        panels.add(map(pair.get(0), pair.get(1), models.get(last), data.get(last)));
        bar.advance(0.1 / mapped.size());
      }
      Progress each = bar.part(0.9 / count);
      trials =
          Parallel.map(
              count,
              options.threads(),
              i -> tryChip(first.withSeed(first.seed() + i), models, data, tuning, each));
    }

    Summary summary = new Summary();
    Rows rows = new Rows("order", "chip", "stage", "accuracy");
    for (int m = 0; m < models.size(); m++) {
      int order = models.get(m).order();
      double ideal = models.get(m).evaluate(data.get(m).test()).accuracy();
      summary.add(order, "ideal", "accuracy", ideal);
      String title = Text.format("%d×%d yield of %d simulated chips", order, order, count);
      Plot plot =
          new Plot(title, "test accuracy", "share of chips at or above").legend(Corner.BOTTOM_LEFT);
      int colour = 0;
      for (Stage stage : Stage.values()) {
        double[] accuracies = new double[count];
        for (int i = 0; i < count; i++) {
          accuracies[i] =
              trials.get(i).isEmpty() ? 0 : stage.score.apply(trials.get(i).get(m)).accuracy();
          rows.add(order, first.seed() + i, Names.of(stage), accuracies[i]);
        }
        Arrays.sort(accuracies);
        long good =
            Arrays.stream(accuracies).filter(a -> TuningResult.withinAPoint(a, ideal)).count();
        summary.add(order, Names.of(stage), "yield", (double) good / count);
        summary.add(order, Names.of(stage), "accuracy", Arrays.stream(accuracies).sum() / count);
        summary.add(order, Names.of(stage), "worst-accuracy", accuracies[0]);
        double[] shares =
            IntStream.range(0, count).mapToDouble(i -> 1 - (double) i / count).toArray();
        plot.add(stage.label, Mark.MARKED, Style.colour(colour++), accuracies, shares);
      }
      panels.add(
          plot.add(
                  "ideal",
                  Mark.DASHED,
                  Style.GREY,
                  new double[] {ideal, ideal},
                  new double[] {0, 1})
              .xRange(0, 1));
    }
    output.save(summary);
    output.save("chips", rows.table("Chips"));
    output.save("tolerance", Figure.of(3, panels));
    System.out.println(summary);
    System.out.println(
        "Yield is the share of simulated chips within a point of the ideal accuracy.");
    System.out.println(output);
  }

  /** Accuracy on chips that have these two flaws and no other, driven as if they had none. */
  private HeatMap map(Flaw across, Flaw up, Model model, Dataset data) {
    TunedModel asDrawn = TunedModel.of(model, VirtualChip.drawing());
    Samples matrices = data.test().first(options.quick ? 100 : 500);
    int draws = options.quick ? 2 : 10;
    List<Double> x = MULTIPLES.stream().map(multiple -> multiple * across.typical()).toList();
    List<Double> y = MULTIPLES.stream().map(multiple -> multiple * up.typical()).toList();
    List<Double> accuracies =
        Parallel.map(
            x.size() * y.size(),
            options.threads(),
            cell -> {
              Flaws flaws =
                  Flaws.none()
                      .with(across, x.get(cell % x.size()))
                      .with(up, y.get(cell / x.size()));
              return IntStream.range(0, draws)
                      .mapToObj(i -> VirtualChip.of(Seeds.of(options.seed, i)).withFlaws(flaws))
                      .mapToDouble(chip -> asDrawn.evaluate(chip, matrices).accuracy())
                      .sum()
                  / draws;
            });
    String title = Text.format("%d×%d accuracy (%%), uncorrected", model.order(), model.order());
    return new HeatMap(title, Names.of(across), x, Names.of(up), y, accuracies);
  }

  /** Calibrates once and tunes each model. A chip that cannot be calibrated scores nothing. */
  private List<Trial> tryChip(
      VirtualChip chip, List<Model> models, List<Dataset> data, Tuning tuning, Progress progress) {
    Calibration calibration = Calibration.of(chip, calibrationReadings, options.seed);
    List<Trial> trials = new ArrayList<>();
    for (int m = 0; !calibration.isPoor() && m < models.size(); m++) {
      trials.add(Trial.of(chip, calibration.twin(), models.get(m), data.get(m), tuning));
    }
    progress.advance(1);
    return trials;
  }

  private static List<Flaw> parsePair(String pair) {
    List<Flaw> flaws =
        Arrays.stream(pair.split(":", -1))
            .map(name -> Names.parse(Flaw.class, name, "--pairs"))
            .toList();
    InputException.require(
        flaws.size() == 2 && flaws.get(0) != flaws.get(1),
        "--pairs takes two flaws, as in crosstalk:mesh-arms");
    InputException.require(
        !flaws.contains(Flaw.PHASE_OFFSET) && !flaws.contains(Flaw.DRIFT),
        "--pairs scales a flaw's typical size, which phase-offset and drift do not have");
    return flaws;
  }
}
