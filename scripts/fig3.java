//SOURCES ../lib/Core.java ../lib/FastJvm.java
//SOURCES fig3/SideBySide.java

import eigenlight.cli.Cli;
import eigenlight.cli.ExperimentOptions;
import eigenlight.cli.ProgressBar;
import eigenlight.data.Baseline;
import eigenlight.data.Dataset;
import eigenlight.data.Datasets;
import eigenlight.data.Evaluation;
import eigenlight.optics.Networks;
import eigenlight.report.Figure;
import eigenlight.report.Output;
import eigenlight.report.Panel;
import eigenlight.report.Plot;
import eigenlight.report.Plots;
import eigenlight.report.Summary;
import eigenlight.train.Recipe;
import eigenlight.train.Repeats;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "fig3", description = "Figure 3: the same three networks on 3x3 and 4x4 matrices.")
final class fig3 implements Runnable {
  @Mixin ExperimentOptions options;

  public static void main(String[] args) {
    Cli.run(new fig3(), args);
  }

  @Override
  public void run() {
    Output output = new Output(options.folder());
    Recipe recipe = options.paperRecipe();
    Summary summary = new Summary();
    // As in the paper, A and B show both orders of the chip with its absorber.
    Plot loss = new Plot("Training loss", "epoch", "training loss").logX().logY();
    Plot accuracy = new Plot("Test accuracy", "epoch", "test accuracy").logX().yRange(0, 1);
    Plot noise = Plots.noisePlot();
    List<Panel> panels = new ArrayList<>();
    panels.add(new SideBySide("5L-nonlinear: training loss and test accuracy", loss, accuracy));
    panels.add(noise);

    for (int order = 3; order <= 4; order++) {
      String size = order + "×" + order;
      Dataset data = Datasets.paper(order);
      List<Repeats> trained;
      try (ProgressBar bar = new ProgressBar("Order " + order)) {
        trained =
            Repeats.train(
                Networks.configurations(order), recipe.progress(bar), data, options.repeats());
      }
      for (Repeats repeats : trained) {
        summary.add(order, repeats.name(), "accuracy", repeats.accuracy(data.test()).mean());
      }
      Evaluation constant = Baseline.CONSTANT.evaluate(data, data.test());
      summary.add(order, "constant", "accuracy", constant.accuracy());
      summary.add(order, "test-set", "zero-eigenvalues", constant.zeroEigenvalues());

      Repeats chip = new Repeats(size, trained.get(2).trainings());
      Plots.addCurves(loss, List.of(chip), data.training(), Evaluation::loss);
      Plots.addCurves(accuracy, List.of(chip), data.test(), Evaluation::accuracy);
      Plots.addNoise(noise, size, chip.model(), data.test(), options.seed);

      Map<String, Evaluation> tested = Plots.evaluate(trained, data.test());
      panels.add(Plots.deviations(size + ": maximum deviation", tested));
      panels.add(Plots.correlation(size + ": true against predicted", tested));
      panels.add(Plots.relativeDeviations(size + ": relative deviation", tested));
    }

    output.save(summary);
    output.save("fig3", Figure.of(3, panels));
    System.out.println(summary);
    System.out.println(output);
  }
}
