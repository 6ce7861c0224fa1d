//SOURCES ../lib/Fast.java

import eigenlight.cli.Cli;
import eigenlight.cli.ExperimentOptions;
import eigenlight.cli.ProgressBar;
import eigenlight.data.Baseline;
import eigenlight.data.Dataset;
import eigenlight.data.Datasets;
import eigenlight.data.Evaluation;
import eigenlight.data.Samples;
import eigenlight.io.Names;
import eigenlight.optics.Feed;
import eigenlight.optics.Light;
import eigenlight.optics.Mesh;
import eigenlight.optics.Network;
import eigenlight.optics.Networks;
import eigenlight.report.Figure;
import eigenlight.report.LightPlots;
import eigenlight.report.Output;
import eigenlight.report.Plot.Corner;
import eigenlight.report.Plots;
import eigenlight.report.Rows;
import eigenlight.report.Summary;
import eigenlight.train.Model;
import eigenlight.train.Parallel;
import eigenlight.train.Recipe;
import eigenlight.train.Repeats;
import eigenlight.train.Start;
import eigenlight.train.Training;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "fig6", description = "Figure 6: the paper's 8x8 networks, and one that learns.")
final class fig6 implements Runnable {
  // The panels use this many matrices of each set. The summary uses the whole test set.
  private static final int DRAWN = 4000;

  private record Trial(String name, Network network, Recipe recipe) {}

  @Mixin ExperimentOptions options;

  public static void main(String[] args) {
    Cli.run(new fig6(), args);
  }

  @Override
  public void run() {
    Output output = new Output(options.folder());
    Dataset data = options.quick ? Datasets.paper(8, 5000).first(5000) : Datasets.paper(8);

    List<Trial> trials = new ArrayList<>();
    for (int blocks = 0; blocks <= 6; blocks += 2) {
      trials.add(new Trial("paper-" + blocks, Networks.scaled(8, blocks), Recipe.paperScaled(8)));
    }
    trials.add(new Trial("best", Networks.bestScaled(), Recipe.bestScaled()));
    int main = trials.size();
    trials.addAll(ablations());
    List<Repeats> trained = train(trials, data);

    Summary summary = new Summary();
    for (Baseline baseline : Baseline.values()) {
      summary.add(8, Names.of(baseline), "rmse", baseline.evaluate(data, data.test()).rmse());
    }
    Rows ablation = new Rows("case", "phases", "validation rmse", "test rmse");
    Map<String, Light> lights = new LinkedHashMap<>();
    for (int i = 0; i < trained.size(); i++) {
      String name = trained.get(i).name();
      Model model = trained.get(i).model();
      Mesh mesh = model.network().mesh();
      double rmse = model.evaluate(data.test()).rmse();
      if (i < main) {
        Light light = model.light(data.validation().first(256));
        lights.put(name, light);
        summary
            .add(8, name, "rmse", rmse)
            .add(8, name, "layers", mesh.depth())
            .add(8, name, "phases", mesh.phases())
            .add(8, name, "output-rank", light.effectiveRank(light.outputDepth()));
      } else {
        summary.add(8, name, "ablation-rmse", rmse);
        ablation.add(name, mesh.phases(), model.origin().validationRmse(), rmse);
      }
    }
    output.save(summary);
    output.save("ablation", ablation.table("Ablation"));
    trained
        .get(main - 1)
        .model()
        .madeBy("jbang fig6.java")
        .save(output.folder().resolve("best.json"));

    List<Repeats> shown = trained.subList(0, main);
    Samples test = data.test().first(DRAWN);
    Map<String, Evaluation> tested = Plots.evaluate(shown, test);
    Evaluation constant = Baseline.CONSTANT.evaluate(data, test);
    double top = 1.3 * constant.loss();
    Figure figure =
        Figure.of(
            3,
            Plots.meanLosses("Training loss", shown, data, data.training().first(DRAWN))
                .yRange(0, top),
            Plots.meanLosses("Test loss", shown, data, test).yRange(0, top),
            Plots.correlation("True against predicted", tested),
            LightPlots.rank(lights).legend(Corner.OUTSIDE),
            LightPlots.power(lights).legend(Corner.OUTSIDE),
            Plots.centredCorrelation("With the mean spectrum taken off", tested, constant));
    output.save("fig6", figure.panelSize(440, 300));
    System.out.println(summary);
    System.out.println(output);
  }

  // Changes to the paper's networks, then to ours one at a time, ours at 8 rounds to save time.
  private static List<Trial> ablations() {
    Recipe paper = Recipe.paperScaled(8);
    Network best = Networks.bestScaled();
    Recipe brief = Recipe.bestScaled().epochs(8);
    Start start = brief.start();
    Mesh single = Mesh.parse("64" + " c22 a g".repeat(6) + " c38");
    Mesh first = Mesh.parse("64 a g a g a g c170");
    return List.of(
        new Trial("paper-0 with input bias", Networks.scaled(8, 0).with(Feed.SCALED), paper),
        new Trial("paper-6 with fading skips", Networks.scaled(8, 6), paper.skips(true)),
        new Trial("best at 8 rounds", best, brief),
        new Trial("no input bias", best.with(Feed.DIRECT), brief),
        new Trial("merging layers for couplers", best.with(Networks.scaled(8, 6).mesh()), brief),
        new Trial("single absorbers", best.with(single), brief),
        new Trial("absorbers at the inputs only", best.with(first), brief),
        new Trial("drive 1", best, brief.start(new Start(1, start.bias(), start.phaseSpread()))),
        new Trial("drive 40", best, brief.start(new Start(40, start.bias(), start.phaseSpread()))),
        new Trial(
            "random phases",
            best,
            brief.start(new Start(start.drive(), start.bias(), 2 * Math.PI))),
        new Trial("gains that follow the power", best, brief.gainsFollow(0.8)),
        new Trial("fading skips", best, brief.skips(true)));
  }

  private List<Repeats> train(List<Trial> trials, Dataset data) {
    try (ProgressBar bar = new ProgressBar("Training")) {
      return Parallel.map(
          trials.size(),
          options.threads(),
          i -> {
            Trial trial = trials.get(i);
            Recipe recipe = options.applyTo(trial.recipe()).progress(bar.part(1.0 / trials.size()));
            Training training =
                (options.quick ? recipe.epochs(3) : recipe).run(trial.network(), data);
            return new Repeats(trial.name(), List.of(training));
          });
    }
  }
}
