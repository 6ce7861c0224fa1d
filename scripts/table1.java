//SOURCES ../lib/Fast.java

import eigenlight.chip.StagedScores;
import eigenlight.chip.Tuning;
import eigenlight.chip.VirtualChip;
import eigenlight.cli.Cli;
import eigenlight.cli.ExperimentOptions;
import eigenlight.cli.ProgressBar;
import eigenlight.data.Baseline;
import eigenlight.data.Dataset;
import eigenlight.data.Datasets;
import eigenlight.data.Evaluation;
import eigenlight.io.Text;
import eigenlight.optics.Networks;
import eigenlight.report.Bars;
import eigenlight.report.Figure;
import eigenlight.report.Output;
import eigenlight.report.Rows;
import eigenlight.report.Summary;
import eigenlight.train.Model;
import eigenlight.train.Parallel;
import eigenlight.train.Progress;
import eigenlight.train.Recipe;
import eigenlight.train.Repeats;
import eigenlight.train.Spread;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "table1", description = "Table 1: accuracy in theory and on simulated chips.")
final class table1 implements Runnable {
  private static final Spread NO_CHIP = new Spread(Double.NaN, Double.NaN);

  @Option(
      names = "--chip-seed",
      paramLabel = "N",
      description = "The first repeat's simulated chip.")
  long chipSeed = 1;

  @Mixin ExperimentOptions options;

  private final Summary summary = new Summary();
  private final Rows table =
      new Rows(
          "order",
          "case",
          "theory",
          "theory sd",
          "paper theory",
          "simulated chip",
          "simulated chip sd",
          "paper chip",
          "simulated tuned",
          "simulated tuned sd");

  public static void main(String[] args) {
    Cli.run(new table1(), args);
  }

  @Override
  public void run() {
    Output output = new Output(options.folder());
    Recipe recipe = options.paperRecipe();
    int chips = options.quick ? 1 : options.repeats();
    List<Bars> panels = new ArrayList<>();
    try (ProgressBar bar = new ProgressBar("Training and tuning")) {
      for (int order = 2; order <= 4; order++) {
        Dataset data = Datasets.paper(order);
        List<Repeats> trained =
            Repeats.train(
                Networks.configurations(order),
                recipe.progress(bar.part(0.1)),
                data,
                options.repeats());
        Bars bars = new Bars(Text.format("%d×%d matrices", order, order), "network");
        // The linear layer alone has no optics, so no chip.
        addRow(trained.get(0), List.of(), data, bars);
        List<Repeats> optical = trained.subList(1, trained.size());
        List<StagedScores> trials =
            onChips(optical, chips, options.quick ? data.first(500) : data, bar.part(0.7 / 3));
        for (int i = 0; i < optical.size(); i++) {
          addRow(optical.get(i), trials.subList(i * chips, (i + 1) * chips), data, bars);
        }
        summary.add(
            order,
            "constant",
            "accuracy",
            Baseline.CONSTANT.evaluate(data, data.test()).accuracy());
        panels.add(bars);
      }
    }
    output.save(summary);
    output.save("table1", table.table("Table 1"));
    output.save("table1", Figure.of(3, panels));
    System.out.println(table.table("Table 1: test accuracy").printAll());
    System.out.println(
        "A simulated chip has each heater's offset and Ppi calibrated, and nothing else.");
    System.out.println(output);
  }

  /** Network by network, each repeat on a simulated chip of its own. */
  private List<StagedScores> onChips(
      List<Repeats> networks, int count, Dataset data, Progress progress) {
    int jobs = networks.size() * count;
    return Parallel.map(
        jobs,
        options.threads(),
        job -> {
          Model model = networks.get(job / count).trainings().get(job % count).model();
          StagedScores trial =
              StagedScores.ofPaperModel(
                  model,
                  data,
                  VirtualChip.of(chipSeed + job % count),
                  Tuning.forExperiment(options.quick, options.seed));
          progress.advance(1.0 / jobs);
          return trial;
        });
  }

  private void addRow(Repeats repeats, List<StagedScores> trials, Dataset data, Bars bars) {
    int order = data.order();
    String name = repeats.name();
    Spread theory = repeats.accuracy(data.test());
    Spread chip = accuracy(trials, StagedScores::swept);
    Spread tuned = accuracy(trials, StagedScores::tuned);
    double paperTheory = Summary.published(order, name, "accuracy");
    double paperChip = Summary.published(order, name, "chip-accuracy");
    table.add(
        order,
        name,
        theory.mean(),
        theory.deviation(),
        paperTheory,
        chip.mean(),
        chip.deviation(),
        paperChip,
        tuned.mean(),
        tuned.deviation());
    summary.add(order, name, "accuracy", theory.mean());
    if (!trials.isEmpty()) {
      summary.add(order, name, "chip-accuracy", chip.mean());
      summary.add(order, name, "tuned-chip-accuracy", tuned.mean());
    }
    bars.add("paper, theory", name, paperTheory)
        .add("paper, measured", name, paperChip)
        .add("ours, theory", name, theory.mean())
        .add("ours, simulated chip", name, chip.mean())
        .add("ours, simulated and tuned", name, tuned.mean());
  }

  private static Spread accuracy(
      List<StagedScores> trials, Function<StagedScores, Evaluation> stage) {
    return trials.isEmpty()
        ? NO_CHIP
        : Spread.of(trials.stream().map(stage).mapToDouble(Evaluation::accuracy).toArray());
  }
}
