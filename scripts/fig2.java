//SOURCES ../lib/Core.java ../lib/FastJvm.java

import eigenlight.cli.Cli;
import eigenlight.cli.ExperimentOptions;
import eigenlight.cli.ProgressBar;
import eigenlight.data.Baseline;
import eigenlight.data.Dataset;
import eigenlight.data.Datasets;
import eigenlight.data.Evaluation;
import eigenlight.optics.Encoding;
import eigenlight.optics.Network;
import eigenlight.optics.Networks;
import eigenlight.report.Figure;
import eigenlight.report.Output;
import eigenlight.report.Plot;
import eigenlight.report.Plots;
import eigenlight.report.Summary;
import eigenlight.train.Recipe;
import eigenlight.train.Repeats;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "fig2", description = "Figure 2: three networks learn 2x2 eigenvalues.")
final class fig2 implements Runnable {
  enum Drawn {
    AMPLITUDE,
    INTENSITY
  }

  @Option(names = "--encoding", description = "The one to draw: amplitude or intensity.")
  Drawn encoding = Drawn.AMPLITUDE;

  @Mixin ExperimentOptions options;

  public static void main(String[] args) {
    Cli.run(new fig2(), args);
  }

  @Override
  public void run() {
    Output output = new Output(options.folder());
    Dataset data = Datasets.paper(2);

    Map<String, Network> networks = Networks.configurations(2);
    networks.put("5L-intensity", Networks.linearChip(2).with(Encoding.INTENSITY));
    networks.put("5L-nonlinear-intensity", Networks.paperChip(2).with(Encoding.INTENSITY));

    Recipe recipe = options.paperRecipe();
    List<Repeats> trained;
    try (ProgressBar bar = new ProgressBar("Training")) {
      trained = Repeats.train(networks, recipe.progress(bar), data, options.repeats());
    }

    List<Repeats> drawn =
        encoding == Drawn.AMPLITUDE
            ? trained.subList(0, 3)
            : List.of(trained.get(0), trained.get(3), trained.get(4));
    Map<String, Evaluation> tested = Plots.evaluate(drawn, data.test());

    Summary summary = new Summary();
    for (Repeats repeats : trained) {
      summary.add(2, repeats.name(), "accuracy", repeats.accuracy(data.test()).mean());
    }
    summary.add(
        2, "constant", "accuracy", Baseline.CONSTANT.evaluate(data, data.test()).accuracy());
    output.save(summary);

    Plot loss = new Plot("Training loss", "epoch", "loss").logX().logY();
    Plots.addCurves(loss, drawn, data.training(), Evaluation::loss);
    Plot accuracy = new Plot("Test accuracy", "epoch", "accuracy").logX().yRange(0, 1);
    Plots.addCurves(accuracy, drawn, data.test(), Evaluation::accuracy);
    Plot noise = Plots.noisePlot();
    for (Repeats repeats : drawn) {
      Plots.addNoise(noise, repeats.name(), repeats.model(), data.test(), options.seed);
    }
    output.save(
        "fig2",
        Figure.of(
            3,
            loss,
            accuracy,
            Plots.deviations("Average deviation", tested),
            Plots.correlation("True against predicted", tested),
            Plots.relativeDeviations("Relative deviation", tested),
            noise));

    System.out.println(summary);
    System.out.println(output);
  }
}
