//SOURCES ../lib/Fast.java

import eigenlight.chip.Calibration;
import eigenlight.chip.Tuning;
import eigenlight.chip.Twin;
import eigenlight.chip.VirtualChip;
import eigenlight.cli.Cli;
import eigenlight.cli.ExperimentOptions;
import eigenlight.data.Baseline;
import eigenlight.data.Dataset;
import eigenlight.data.Datasets;
import eigenlight.data.Evaluation;
import eigenlight.data.Samples;
import eigenlight.data.SymmetricMatrix;
import eigenlight.io.Names;
import eigenlight.optics.ChipDesign;
import eigenlight.optics.Network;
import eigenlight.report.Output;
import eigenlight.report.Plot;
import eigenlight.report.Plot.Mark;
import eigenlight.report.Style;
import eigenlight.report.Summary;
import eigenlight.train.Model;
import eigenlight.train.Recipe;
import eigenlight.train.Solution;
import eigenlight.train.Solver;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "bands", description = "A kagome lattice's bands, solved on a simulated chip.")
final class bands implements Runnable {
  // The wave vectors Γ, K, M and Γ, for a lattice constant of 1.
  private static final double[] KX = {0, 4 * Math.PI / 3, Math.PI, 0};
  private static final double[] KY = {0, 0, Math.PI / Math.sqrt(3), 0};

  @Mixin ExperimentOptions options;

  public static void main(String[] args) {
    Cli.run(new bands(), args);
  }

  /** The Bloch Hamiltonian, from 0 to 3 along the path. A flux of π/4 threads each triangle. */
  static SymmetricMatrix hamiltonian(double along) {
    int leg = (int) Math.min(2, along);
    double kx = KX[leg] + (along - leg) * (KX[leg + 1] - KX[leg]);
    double ky = KY[leg] + (along - leg) * (KY[leg + 1] - KY[leg]);
    double[] atSite = {0, kx / 2, kx / 4 + ky * Math.sqrt(3) / 4};
    SymmetricMatrix.Elements hop = (i, j) -> i == j ? 0 : -2 * Math.cos(atSite[i] - atSite[j]);
    return SymmetricMatrix.of(
        3,
        (i, j) -> hop.at(i, j) * Math.cos(Math.PI / 12),
        (i, j) -> hop.at(i, j) * Math.sin(j == i + 1 ? Math.PI / 12 : -Math.PI / 12));
  }

  @Override
  public void run() {
    Output output = new Output(options.folder()).expecting("bands");
    // The model learns Hermitian matrices of assorted kinds, and never sees this lattice.
    ChipDesign design = ChipDesign.clements(8);
    Dataset data = Datasets.hermitian(3, options.quick ? 5000 : 50_000);
    Recipe recipe = options.applyTo(Recipe.best(4).steps(options.quick ? 600 : 10_000));
    Model model = recipe.train(Network.of(3, design).withPasses(4), data);
    VirtualChip chip = VirtualChip.of(design, options.seed);
    Twin twin = Calibration.of(chip).twin();
    Tuning tuning = Tuning.forExperiment(options.quick, options.seed);
    Solver solver = tuning.run(chip, twin, model, data).model().on(chip);

    double[] path = IntStream.rangeClosed(0, 45).mapToDouble(i -> i / 15.0).toArray();
    Samples matrices = Samples.of(Arrays.stream(path).mapToObj(bands::hamiltonian).toList());
    List<Solution> found = matrices.stream().map(solver::solve).toList();
    Plot plot = new Plot("Kagome lattice with flux", "Γ (0), K (1), M (2), Γ (3)", "E / hopping");
    for (int band : new int[] {0, 1, 2}) {
      double[] exact = found.stream().mapToDouble(s -> s.exact()[band]).toArray();
      double[] light = found.stream().mapToDouble(s -> s.predicted()[band]).toArray();
      double[] bars =
          found.stream().mapToDouble(s -> (s.high()[band] - s.low()[band]) / 2).toArray();
      plot.add("exact, band " + (band + 1), Mark.SOLID, Style.GREY, path, exact);
      plot.add("simulated chip, band " + (band + 1), Mark.POINTS, path, light, bars);
    }
    double[] all = found.stream().flatMapToDouble(s -> Arrays.stream(s.predicted())).toArray();
    Summary summary = new Summary();
    summary.add(
        3, "simulated-chip", "relative-rmse", new Evaluation(matrices, all, 1).relativeError());
    for (Baseline fit : Baseline.values()) {
      double error = fit.evaluate(data, matrices, model.form()).relativeError();
      summary.add(3, Names.of(fit), "relative-rmse", error);
    }
    output.save(summary);
    output.save(
        "bands", plot.note("Each point has its interval as a bar.").figure().panelSize(520, 340));
    System.out.println(summary + "\n" + output);
  }
}
