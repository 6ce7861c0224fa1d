//SOURCES ../lib/Fast.java
//SOURCES fig4/AbsorberSweep.java fig4/Column.java fig4/CurveFit.java fig4/Estimate.java
//SOURCES fig4/HeaterSweep.java fig4/SweepFile.java fig4/SweepTable.java

import eigenlight.chip.StagedScores;
import eigenlight.chip.Tuning;
import eigenlight.chip.VirtualChip;
import eigenlight.cli.Cli;
import eigenlight.cli.ExperimentOptions;
import eigenlight.cli.ProgressBar;
import eigenlight.data.Dataset;
import eigenlight.data.Datasets;
import eigenlight.data.Evaluation;
import eigenlight.io.InputException;
import eigenlight.io.Text;
import eigenlight.optics.Absorber;
import eigenlight.optics.Budget;
import eigenlight.optics.ChipDesign;
import eigenlight.optics.Network;
import eigenlight.optics.Networks;
import eigenlight.report.Bars;
import eigenlight.report.Figure;
import eigenlight.report.Output;
import eigenlight.report.Panel;
import eigenlight.report.Plot;
import eigenlight.report.Plot.Corner;
import eigenlight.report.Plot.Mark;
import eigenlight.report.Plots;
import eigenlight.report.Style;
import eigenlight.report.Summary;
import eigenlight.sweeps.AbsorberSweep;
import eigenlight.sweeps.Estimate;
import eigenlight.sweeps.HeaterSweep;
import eigenlight.sweeps.SweepFile;
import eigenlight.train.Parallel;
import eigenlight.train.Progress;
import eigenlight.train.Recipe;
import eigenlight.train.Repeats;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "fig4", description = "Figure 4: the absorber, a heater, and a simulated chip.")
final class fig4 implements Runnable {
  /** The most that a chip file holds. A pulse's peak power above it stays in the sweep's unit. */
  private static final double MAX_MILLIWATTS = 1e9;

  @Option(
      names = "--absorber",
      paramLabel = "CSV",
      description = "Fit only your own sweep of transmission or output against input.")
  @Nullable Path absorberFile;

  @Option(
      names = "--heater",
      paramLabel = "CSV",
      description = "Fit only your own sweep of light against voltage, current or power.")
  @Nullable Path heaterFile;

  @Option(names = "--ohms", description = "The heater's resistance, if its sweep does not give it.")
  @Nullable Double ohms;

  @Option(names = "--chip-seed", paramLabel = "N", description = "Which simulated chip.")
  long chipSeed = 1;

  @Mixin ExperimentOptions options;

  private final Summary summary = new Summary();
  private final List<Panel> panels = new ArrayList<>();

  public static void main(String[] args) {
    Cli.run(new fig4(), args);
  }

  @Override
  public void run() {
    InputException.require(
        ohms == null || (ohms > 5 && ohms < 100_000), "--ohms must be between 5 and 100000");
    InputException.require(ohms == null || heaterFile != null, "--ohms goes with --heater");
    if (absorberFile != null || heaterFile != null) {
      options.refuse("your own sweeps are only fitted", "--chip-seed", "--seed", "--quick");
    }
    Output output = new Output(options.folder(), absorberFile, heaterFile).expecting("fig4");
    // Both are fitted before anything is saved, so that a refusal leaves the last run whole.
    HeaterSweep heater =
        heaterFile == null ? null : new SweepFile(heaterFile, System.out::println).heater(ohms);
    if (absorberFile != null) {
      AbsorberSweep sweep = new SweepFile(absorberFile, System.out::println).absorber();
      absorber(sweep, "measured");
      sweep.absorber().ifPresent(fitted -> saveChip(sweep, fitted, output));
    }
    if (heater != null) {
      heater(heater, "measured");
    }
    if (panels.isEmpty()) {
      absorber(AbsorberSweep.simulated(options.seed), "simulated");
      heater(HeaterSweep.simulated(options.seed), "simulated");
      Bars accuracies =
          new Bars("The paper's chip and a simulated one", "order and network (+a: with absorber)");
      try (ProgressBar bar = new ProgressBar("Training and tuning")) {
        for (int order = 2; order <= 4; order++) {
          chip(order, accuracies, bar.part(1.0 / 3));
        }
      }
      panels.add(accuracies);
    }
    output.save(summary);
    output.save("fig4", Figure.of(3, panels));
    System.out.println(summary);
    System.out.println(output);
  }

  private void absorber(AbsorberSweep sweep, String source) {
    sweep.saturable().ifPresent(loss -> report("absorber", "alpha-s", loss));
    sweep.nonSaturable().ifPresent(loss -> report("absorber", "alpha-ns", loss));
    if (sweep.absorber().isEmpty()) {
      System.out.println("The transmission's scale is unknown, so the sweep gives only Is.");
    }
    report("absorber", "i-s", sweep.saturationIntensity());
    Plot plot = new Plot("Saturable absorber (" + source + ")", "intensity", "transmission");
    plot.points(source, sweep.intensities(), sweep.transmissions()).legend(Corner.BOTTOM_RIGHT);
    addFit(plot, sweep.toString(), sweep.intensities(), sweep::fitted);
  }

  /** The paper's chip with the measured absorber, for train --chip. */
  private static void saveChip(AbsorberSweep sweep, Absorber fitted, Output output) {
    Path file = output.file("chip.json");
    ChipDesign chip = ChipDesign.paper().with(fitted);
    String light = "A fully lit input has the intensity 256 in the sweep's unit.";
    double saturation = sweep.milliwatts(fitted.saturationIntensity());
    if (saturation <= MAX_MILLIWATTS) {
      // A real power needs a laser beside it. This one gives each input the sweep's highest power.
      double highest = sweep.milliwatts(Arrays.stream(sweep.intensities()).max().orElseThrow());
      double laser = Math.max(1e-6, Math.min(1e5, chip.inputs() * highest));
      chip =
          chip.with(Budget.Key.LASER_MILLIWATTS, laser)
              .with(Budget.Key.SATURATION_MILLIWATTS, saturation);
      light = "Its laser has " + Text.brief(laser) + " mW; set laserMilliwatts to yours.";
    }
    output.keep(file, chip::save);
    System.out.println("The paper's chip with this absorber is " + file + ". " + light);
  }

  private void heater(HeaterSweep sweep, String source) {
    sweep.piVolts().ifPresent(volts -> report("heater", "v-pi", volts));
    sweep.piMilliamps().ifPresent(milliamps -> report("heater", "i-pi-ma", milliamps));
    sweep.piMilliwatts().ifPresent(milliwatts -> report("heater", "p-pi-mw", milliwatts));
    if (sweep.piVolts().isEmpty() || sweep.piMilliwatts().isEmpty()) {
      System.out.println("The sweep gives only " + sweep + ". The rest needs --ohms.");
    }
    Plot plot =
        new Plot(
            "Test interferometer (" + source + ")", sweep.sweptLabel(), "normalised transmission");
    plot.points(source, sweep.swept(), sweep.transmissions()).legend(Corner.BOTTOM_LEFT);
    addFit(plot, sweep.toString(), sweep.swept(), sweep::fitted);
  }

  private void report(String part, String metric, Estimate estimate) {
    summary
        .add(0, part, metric, estimate.value())
        .add(0, part, metric + "-error", estimate.error());
  }

  private void addFit(Plot plot, String name, double[] swept, DoubleUnaryOperator curve) {
    DoubleSummaryStatistics range = Arrays.stream(swept).summaryStatistics();
    double[] x = new double[201];
    Arrays.setAll(x, i -> range.getMin() + (range.getMax() - range.getMin()) * i / (x.length - 1));
    panels.add(
        plot.add(
            name.replace(", ", "\n"),
            Mark.SOLID,
            Style.colour(2),
            x,
            Arrays.stream(x).map(curve).toArray()));
  }

  /** The best repeat of each network on the simulated chip, before and after tuning. */
  private void chip(int order, Bars accuracies, Progress progress) {
    Dataset data = Datasets.paper(order);
    Map<String, Network> networks = Networks.configurations(order);
    networks.remove("0L");
    Recipe recipe = options.paperRecipe();
    List<Repeats> trained =
        Repeats.train(networks, recipe.progress(progress.part(0.5)), data, options.repeats());
    Dataset onChip = options.quick ? data.first(500) : data;
    List<StagedScores> trials =
        Parallel.map(
            trained.size(),
            options.threads(),
            i ->
                StagedScores.ofPaperModel(
                    trained.get(i).model(),
                    onChip,
                    VirtualChip.of(chipSeed),
                    Tuning.forExperiment(options.quick, options.seed)));
    progress.advance(0.5);

    Map<String, Evaluation> drawn = new LinkedHashMap<>();
    for (int i = 0; i < trials.size(); i++) {
      String name = trained.get(i).name();
      StagedScores trial = trials.get(i);
      summary.add(order, name, "chip-accuracy", trial.swept().accuracy());
      summary.add(order, name, "tuned-chip-accuracy", trial.tuned().accuracy());
      drawn.put(name, trial.swept());
      drawn.put(name + ", tuned", trial.tuned());
      String group = Text.format("%d×%d%s", order, order, i == 0 ? "" : "+a");
      accuracies.add("paper, measured", group, Summary.published(order, name, "chip-accuracy"));
      accuracies.add("simulated chip", group, trial.swept().accuracy());
      accuracies.add("simulated chip, tuned", group, trial.tuned().accuracy());
    }
    Plot plot = Plots.deviations(Text.format("%d×%d on a simulated chip", order, order), drawn);
    panels.add(plot.legend(order == 4 ? Corner.TOP_LEFT : Corner.TOP_RIGHT));
  }
}
