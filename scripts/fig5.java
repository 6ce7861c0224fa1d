//SOURCES ../lib/Core.java ../lib/FastJvm.java

import eigenlight.cli.Cli;
import eigenlight.cli.ExperimentOptions;
import eigenlight.cli.ProgressBar;
import eigenlight.data.Baseline;
import eigenlight.data.Dataset;
import eigenlight.data.Datasets;
import eigenlight.data.Evaluation;
import eigenlight.io.Names;
import eigenlight.optics.Network;
import eigenlight.optics.Networks;
import eigenlight.report.Figure;
import eigenlight.report.Output;
import eigenlight.report.Panel;
import eigenlight.report.Plots;
import eigenlight.report.Summary;
import eigenlight.train.Recipe;
import eigenlight.train.Repeats;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "fig5", description = "Figure 5: all-optical networks with 0 to 4 padded blocks.")
final class fig5 implements Runnable {
  @Option(names = "--rounds", description = "Passes over the training set.")
  int rounds = 15;

  @Mixin ExperimentOptions options;

  public static void main(String[] args) {
    Cli.run(new fig5(), args);
  }

  @Override
  public void run() {
    Output output = new Output(options.folder());
    Summary summary = new Summary();
    List<Panel> trainingLoss = new ArrayList<>();
    List<Panel> testLoss = new ArrayList<>();
    List<Panel> correlation = new ArrayList<>();

    for (int order = 2; order <= 4; order++) {
      Dataset data = Datasets.paper(order);
      Map<String, Network> networks = new LinkedHashMap<>();
      for (int blocks = 0; blocks <= 4; blocks++) {
        networks.put("padded-" + blocks, Networks.scaled(order, blocks));
      }
      Recipe recipe = options.applyTo(Recipe.paperScaled(order).epochs(rounds));
      List<Repeats> trained;
      try (ProgressBar bar = new ProgressBar("Order " + order)) {
        trained = Repeats.train(networks, recipe.progress(bar), data, options.quick ? 1 : 5);
      }

      for (Baseline baseline : Baseline.values()) {
        double loss = baseline.evaluate(data, data.test()).loss();
        summary.add(order, Names.of(baseline), "test-loss", loss);
      }
      for (Repeats repeats : trained) {
        summary
            .add(order, repeats.name(), "phases", repeats.model().network().mesh().phases())
            .add(order, repeats.name(), "training-loss", repeats.loss(data.training()).mean())
            .add(order, repeats.name(), "test-loss", repeats.loss(data.test()).mean());
      }
      String size = order + "×" + order;
      List<Repeats> drawn = Plots.byParameters(trained);
      trainingLoss.add(Plots.meanLosses(size + ": training loss", drawn, data, data.training()));
      testLoss.add(Plots.meanLosses(size + ": test loss", drawn, data, data.test()));
      Map<String, Evaluation> tested = Plots.evaluate(drawn, data.test());
      correlation.add(Plots.correlation(size + ": true against predicted", tested));
    }

    output.save(summary);
    List<Panel> panels =
        Stream.of(trainingLoss, testLoss, correlation).flatMap(List::stream).toList();
    output.save("fig5", Figure.of(3, panels));
    System.out.println(summary);
    System.out.println(output);
  }
}
