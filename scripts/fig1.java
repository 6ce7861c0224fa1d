//SOURCES ../lib/Lib.java

import eigenlight.cli.Cli;
import eigenlight.cli.ExperimentOptions;
import eigenlight.data.SymmetricMatrix;
import eigenlight.optics.Light;
import eigenlight.optics.Mesh;
import eigenlight.report.Figure;
import eigenlight.report.LightPlots;
import eigenlight.report.Output;
import eigenlight.report.Summary;
import eigenlight.train.Model;
import eigenlight.train.Models;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "fig1", description = "Figure 1: a network, shaded by the light of one matrix.")
final class fig1 implements Runnable {
  @Option(names = "--matrix", description = "Default: \"4 1; 1 3\", or one for the model's order.")
  @Nullable String matrix;

  @Option(names = "--model", paramLabel = "FILE", description = "Default: the shipped chip model.")
  @Nullable Path file;

  @Mixin ExperimentOptions options;

  public static void main(String[] args) {
    Cli.run(new fig1(), args);
  }

  @Override
  public void run() {
    Output output = new Output(options.folder());
    SymmetricMatrix given = SymmetricMatrix.parse(matrix == null ? "4 1; 1 3" : matrix);
    Model model = file == null ? Models.chip(given.order()) : Model.load(file);
    if (matrix == null && file != null) {
      given = model.domain().example(model.order());
    }
    Light light = model.light(List.of(model.place(given).matrix()));

    int order = model.order();
    Mesh mesh = model.network().mesh();
    Summary summary =
        new Summary()
            .add(order, "network", "layers", mesh.depth())
            .add(order, "network", "phases", mesh.phases())
            .add(order, "network", "light-in", light.power(0))
            .add(order, "network", "light-detected", light.power(light.outputDepth(), order));
    output.save(summary);

    boolean large = mesh.layers().size() > 16 || mesh.inputs() > 16;
    Figure figure =
        Figure.of(
            large ? 1 : 2, LightPlots.drawing(model, given), LightPlots.power(Map.of("", light)));
    output.save("fig1", large ? figure.panelSize(1100, 460) : figure.panelSize(520, 340));
    System.out.println(model.solve(given));
    System.out.println(summary);
    System.out.println(output);
  }
}
