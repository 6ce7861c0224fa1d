//SOURCES ../lib/Core.java ../lib/FastJvm.java
//SOURCES ../lib/src/eigenlight/report/LightPlots.java ../lib/src/eigenlight/report/MeshDrawing.java

import eigenlight.cli.Cli;
import eigenlight.cli.ExperimentOptions;
import eigenlight.cli.ProgressBar;
import eigenlight.data.Baseline;
import eigenlight.data.Dataset;
import eigenlight.data.Datasets;
import eigenlight.data.Evaluation;
import eigenlight.data.Form;
import eigenlight.data.Samples;
import eigenlight.io.Names;
import eigenlight.optics.Light;
import eigenlight.optics.Mesh;
import eigenlight.optics.Network;
import eigenlight.optics.Networks;
import eigenlight.report.Figure;
import eigenlight.report.LightPlots;
import eigenlight.report.Output;
import eigenlight.report.Plot.Corner;
import eigenlight.report.Plots;
import eigenlight.report.Summary;
import eigenlight.train.Model;
import eigenlight.train.Parallel;
import eigenlight.train.Recipe;
import eigenlight.train.Repeats;
import eigenlight.train.Training;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "fig6", description = "Figure 6: the paper's 8x8 networks, and two that learn.")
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
    Dataset data = options.quick ? Datasets.paper(8, 2000).first(2000) : Datasets.paper(8);

    List<Trial> trials = new ArrayList<>();
    for (int blocks = 0; blocks <= 6; blocks += 2) {
      trials.add(new Trial("paper-" + blocks, Networks.scaled(8, blocks), Recipe.paperScaled(8)));
    }
    trials.add(new Trial("best", Networks.bestScaled(), Recipe.bestScaled()));
    trials.add(
        new Trial("phase-fed", Networks.phaseFedScaled(), Recipe.best().restarts(1).epochs(60)));
    List<Repeats> trained = train(trials, data);

    Summary summary = new Summary();
    for (Baseline baseline : Baseline.values()) {
      summary.add(8, Names.of(baseline), "rmse", baseline.evaluate(data, data.test()).rmse());
      // The phase-fed mesh takes each matrix centred and scaled, and that alone does much.
      double centred = baseline.evaluate(data, data.test(), Form.CENTRED).rmse();
      summary.add(8, Names.of(baseline) + "-centred", "rmse", centred);
    }
    List<Repeats> shown = new ArrayList<>(Plots.byParameters(trained));
    for (int ours = shown.size() - 2; ours < shown.size(); ours++) {
      Repeats repeats = trained.get(ours);
      String name = repeats.name() + ": " + repeats.model().network().mesh().phases() + " phases";
      shown.set(ours, new Repeats(name, repeats.trainings()));
    }
    Map<String, Light> lights = new LinkedHashMap<>();
    for (Repeats repeats : trained) {
      String name = repeats.name();
      Model model = repeats.model();
      Mesh mesh = model.network().mesh();
      Light light = model.light(data.validation().first(256));
      lights.put(shown.get(lights.size()).name(), light);
      summary
          .add(8, name, "rmse", model.evaluate(data.test()).rmse())
          .add(8, name, "layers", mesh.depth())
          .add(8, name, "phases", mesh.phases())
          .add(8, name, "output-rank", light.effectiveRank(light.outputDepth()));
      if (!name.startsWith("paper")) {
        output.keep(output.file(name + ".json"), model.madeBy("jbang fig6.java")::save);
      }
    }
    output.save(summary);

    // The paper's deeper networks repeat the saw-tooth of its first, and would hide all the others.
    Map<String, Light> powers = new LinkedHashMap<>(lights);
    shown.subList(1, shown.size() - 2).forEach(deeper -> powers.remove(deeper.name()));

    Samples test = data.test().first(DRAWN);
    Map<String, Evaluation> tested = Plots.evaluate(shown, test);
    Evaluation constant = Baseline.CONSTANT.evaluate(data, test);
    Figure figure =
        Figure.of(
            3,
            Plots.meanLosses("Training loss", shown, data, data.training().first(DRAWN)).logY(),
            Plots.meanLosses("Test loss", shown, data, test).logY(),
            Plots.correlation("True against predicted", tested),
            LightPlots.rank(lights).legend(Corner.OUTSIDE),
            LightPlots.power(powers).legend(Corner.OUTSIDE),
            Plots.centredCorrelation("With the mean spectrum taken off", tested, constant));
    output.save(
        "fig6",
        figure.note(
            "A to C and F use " + test.size() + " matrices of each set, and D and E use 256."));
    System.out.println(summary);
    System.out.println(output);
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
