//SOURCES ../lib/Core.java ../lib/FastJvm.java

import eigenlight.cli.Cli;
import eigenlight.cli.ExperimentOptions;
import eigenlight.cli.ProgressBar;
import eigenlight.data.Dataset;
import eigenlight.data.Datasets;
import eigenlight.optics.Feed;
import eigenlight.optics.Mesh;
import eigenlight.optics.Network;
import eigenlight.optics.Networks;
import eigenlight.report.Output;
import eigenlight.report.Rows;
import eigenlight.report.Summary;
import eigenlight.train.Model;
import eigenlight.train.Parallel;
import eigenlight.train.Recipe;
import eigenlight.train.Start;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import tech.tablesaw.api.Table;

@Command(name = "ablation", description = "What makes an all-optical 8x8 network learn?")
final class ablation implements Runnable {
  private record Change(String name, Network network, Recipe recipe) {}

  @Mixin ExperimentOptions options;

  public static void main(String[] args) {
    Cli.run(new ablation(), args);
  }

  @Override
  public void run() {
    options.refuseFigureOptions();
    Output output = new Output(options.folder());
    Dataset data = options.quick ? Datasets.paper(8, 2000).first(2000) : Datasets.paper(8);
    List<Change> changes = changes();
    List<Model> models;
    try (ProgressBar bar = new ProgressBar("Training")) {
      models =
          Parallel.map(
              changes.size(),
              options.threads(),
              i -> {
                Recipe recipe = options.applyTo(changes.get(i).recipe());
                return (options.quick ? recipe.epochs(2) : recipe)
                    .progress(bar.part(1.0 / changes.size()))
                    .train(changes.get(i).network(), data);
              });
    }
    Summary summary = new Summary();
    Rows rows = new Rows("case", "phases", "validation rmse", "test rmse");
    for (int i = 0; i < models.size(); i++) {
      Model model = models.get(i);
      String name = changes.get(i).name();
      double rmse = model.evaluate(data.test()).rmse();
      summary.add(8, name, "ablation-rmse", rmse);
      rows.add(name, model.network().mesh().phases(), model.origin().validationRmse(), rmse);
    }
    Table table = rows.table("Ablation");
    output.save(summary);
    output.save("ablation", table);
    System.out.println(table.printAll());
    System.out.println(output);
  }

  // Changes to the paper's networks, then to ours one at a time, ours at 8 rounds to save time.
  private static List<Change> changes() {
    Recipe paper = Recipe.paperScaled(8);
    Network ours = Networks.bestScaled();
    Recipe brief = Recipe.bestScaled().epochs(8);
    Start start = brief.start();
    Recipe dim = brief.start(new Start(1, start.bias(), start.phaseSpread()));
    Mesh single = Mesh.parse("64" + " c22 a g".repeat(6) + " c38");
    return List.of(
        new Change("plain block with input bias", Networks.scaled(8, 0).with(Feed.SCALED), paper),
        new Change("6 blocks with fading skips", Networks.scaled(8, 6), paper.skips(true)),
        new Change("ours at 8 rounds", ours, brief),
        new Change("no input bias", ours.with(Feed.DIRECT), brief),
        new Change("merging layers for couplers", ours.with(Networks.scaled(8, 6).mesh()), brief),
        new Change("no absorber", ours.with(Mesh.parse("64 c170")), brief),
        new Change(
            "absorbers at the inputs only", ours.with(Mesh.parse("64 a g a g a g c170")), brief),
        new Change("single absorbers", ours.with(single), brief),
        new Change("drive 1", ours, dim),
        new Change("drive 1 at a quarter of the rate", ours, dim.rate(0.005)),
        new Change("drive 40", ours, brief.start(new Start(40, start.bias(), start.phaseSpread()))),
        new Change(
            "random phases",
            ours,
            brief.start(new Start(start.drive(), start.bias(), 2 * Math.PI))),
        new Change("gains that follow the power", ours, brief.gainsFollow(0.8)),
        new Change("fading skips", ours, brief.skips(true)));
  }
}
