//SOURCES ../lib/Lib.java

import eigenlight.cli.Cli;
import eigenlight.cli.ExperimentOptions;
import eigenlight.data.Datasets;
import eigenlight.data.SymmetricMatrix;
import eigenlight.io.InputException;
import eigenlight.optics.ChipDesign;
import eigenlight.optics.Light;
import eigenlight.optics.Mesh;
import eigenlight.optics.Network;
import eigenlight.report.Figure;
import eigenlight.report.LightPlots;
import eigenlight.report.Netlist;
import eigenlight.report.Output;
import eigenlight.report.Panel;
import eigenlight.report.Summary;
import eigenlight.train.Model;
import eigenlight.train.Models;
import eigenlight.train.Recipe;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "fig1", description = "Figure 1: a network, shaded by the light of one matrix.")
final class fig1 implements Runnable {
  /** A drawing that is wider than this has the other panel below it. */
  private static final int WIDE_PANEL = 500;

  @Option(names = "--matrix", description = "Default: \"4 1; 1 3\", or one for the model's order.")
  @Nullable String matrix;

  @Option(names = "--model", paramLabel = "FILE", description = "Default: the shipped chip model.")
  @Nullable Path file;

  @Option(names = "--chip", paramLabel = "FILE", description = "A chip, to train briefly and draw.")
  @Nullable Path chipFile;

  @Mixin ExperimentOptions options;

  public static void main(String[] args) {
    Cli.run(new fig1(), args);
  }

  @Override
  public void run() {
    Output output = new Output(options.folder(), file, chipFile);
    SymmetricMatrix given = SymmetricMatrix.parse(matrix == null ? "4 1; 1 3" : matrix);
    Model model = model(given.order());
    if (matrix == null && file != null) {
      given = model.domain().example(model.order());
    }
    Light light = model.light(List.of(model.place(given).matrix()));

    int order = model.order();
    ChipDesign chip = model.network().chip();
    Mesh mesh = model.network().mesh();
    Summary summary =
        new Summary()
            .add(order, "network", "layers", mesh.depth())
            .add(order, "network", "phases", mesh.phases())
            .add(order, "network", "light-in", light.power(0))
            .add(order, "network", "light-detected", light.detected(model.network()));
    output.save(summary);

    Figure alone = LightPlots.drawing(model, given).figure();
    List<Panel> panels = List.of(alone.panels().get(0), LightPlots.power(Map.of("", light)));
    Figure figure = Figure.of(alone.panelWidth() > WIDE_PANEL ? 1 : 2, panels);
    output.save("fig1", figure.panelSize(alone.panelWidth(), alone.panelHeight()));
    output.save("components", Netlist.of(chip).table());
    System.out.println(model.solve(given));
    System.out.println(summary);
    System.out.println(output);
  }

  private Model model(int order) {
    if (chipFile == null) {
      return file != null
          ? Model.load(file)
          : order > 4 ? Models.signed(order) : Models.chip(order);
    }
    InputException.require(file == null, "a model holds its own chip, so give --chip or --model");
    Recipe brief = options.applyTo(Recipe.best()).restarts(1).steps(options.quick ? 500 : 5000);
    ChipDesign chip = ChipDesign.load(chipFile);
    // With fewer meters than eigenvalues, the chip is read several times.
    int passes = (order + chip.ports() - 1) / chip.ports();
    Network network = Network.of(SymmetricMatrix.elements(order), order, chip, passes);
    return brief.train(network, Datasets.signed(order, 10_000));
  }
}
