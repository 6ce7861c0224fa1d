//SOURCES ../lib/Fast.java

import eigenlight.chip.Flaw;
import eigenlight.chip.Flaws;
import eigenlight.chip.StagedScores;
import eigenlight.chip.TunedModel;
import eigenlight.chip.VirtualChip;
import eigenlight.cli.Cli;
import eigenlight.cli.ExperimentOptions;
import eigenlight.cli.ModelOptions;
import eigenlight.cli.ProgressBar;
import eigenlight.cli.VirtualChipOptions;
import eigenlight.data.Dataset;
import eigenlight.data.Datasets;
import eigenlight.data.Samples;
import eigenlight.io.InputException;
import eigenlight.io.Names;
import eigenlight.io.Text;
import eigenlight.optics.ChipDesign;
import eigenlight.optics.Network;
import eigenlight.optics.Networks;
import eigenlight.report.Figure;
import eigenlight.report.HeatMap;
import eigenlight.report.Output;
import eigenlight.report.Panel;
import eigenlight.report.Plot;
import eigenlight.report.Plot.Corner;
import eigenlight.report.Plot.Mark;
import eigenlight.report.Style;
import eigenlight.report.Summary;
import eigenlight.train.Model;
import eigenlight.train.Parallel;
import eigenlight.train.Progress;
import eigenlight.train.Recipe;
import eigenlight.train.Repeats;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.commons.math3.analysis.interpolation.LinearInterpolator;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "sensitivity", description = "What do flaws cost if left alone? All simulated.")
final class sensitivity implements Runnable {
  private static final List<Double> MULTIPLES = List.of(0.0, 0.25, 0.5, 1.0, 2.0, 4.0);

  /** Sizes of all flaws together, as multiples of their typical ones. */
  private static final double[] SIZES = {0.02, 0.04, 0.07, 0.1, 0.15, 0.2, 0.3, 0.45, 0.7, 1};

  /** The option that tolerance shares with this script. */
  static final class Pairs {
    @Option(
        names = "--pairs",
        split = ",",
        paramLabel = "A:B",
        description = "Flaws to map, such as crosstalk:mesh-arms (default: three pairs).")
    List<String> named = List.of();

    List<List<Flaw>> of(ChipDesign design) {
      List<String> usual =
          design.hasModulators()
              ? List.of(
                  "crosstalk:mesh-arms",
                  "pi-power:input-levels",
                  "absorber-saturation:detector-gain")
              : List.of(
                  "crosstalk:coupler-split", "pi-power:waveguide-loss", "noise:detector-gain");
      return (named.isEmpty() ? usual : named).stream().map(Pairs::parse).toList();
    }

    private static List<Flaw> parse(String pair) {
      List<Flaw> flaws =
          Arrays.stream(pair.split(":", -1))
              .map(name -> Names.parse(Flaw.class, name, "--pairs"))
              .toList();
      InputException.require(
          flaws.size() == 2 && flaws.get(0) != flaws.get(1),
          "--pairs takes two flaws, as in crosstalk:mesh-arms");
      for (Flaw flaw : flaws) {
        InputException.require(
            flaw.typical() > 0 && flaw != Flaw.PHASE_OFFSET,
            "--pairs scales a flaw's typical size, which " + Names.of(flaw) + " does not have");
      }
      return flaws;
    }
  }

  @Mixin Pairs pairs;
  @Mixin ModelOptions models;
  @Mixin VirtualChipOptions chips;
  @Mixin ExperimentOptions options;

  public static void main(String[] args) {
    Cli.run(new sensitivity(), args);
  }

  @Override
  public void run() {
    Output output =
        new Output(options.folder(), models.file, models.matrices, chips.chipFile())
            .expecting("sensitivity");
    InputException.require(
        !chips.choosesSimulatedChip(),
        "sensitivity draws its own chips and flaws; of a chip's options it takes only --chip");
    pairs.of(chips.design());
    Model model = models.model(chips.design(), options);
    ChipDesign design = chips.design(model.network().chip());
    List<Panel> panels = new ArrayList<>();
    Summary summary = new Summary();
    try (ProgressBar bar = new ProgressBar("Simulating")) {
      panels.addAll(
          maps(pairs.of(design), design, model, models.data(model), options, bar.part(0.3)));
      if (models.file == null && design.equals(ChipDesign.paper())) {
        panels.addAll(paperModels(List.of(2, 3, 4), summary, options, bar.part(0.7)));
        output.save(summary);
        System.out.println(summary);
      }
    }
    output.save("sensitivity", Figure.of(3, panels));
    System.out.println(output);
  }

  /** Accuracy on chips that have two flaws and no other, and are driven as if they had none. */
  static List<Panel> maps(
      List<List<Flaw>> pairs,
      ChipDesign design,
      Model model,
      Dataset data,
      ExperimentOptions options,
      Progress progress) {
    TunedModel asDrawn = TunedModel.of(model, VirtualChip.drawing(design));
    Samples matrices = data.test().first(options.quick ? 100 : 500);
    String title = Text.format("%d×%d accuracy (%%), uncorrected", model.order(), model.order());
    List<Panel> maps = new ArrayList<>();
    for (List<Flaw> pair : pairs) {
      Flaw across = pair.get(0);
      Flaw up = pair.get(1);
      List<Double> x = MULTIPLES.stream().map(multiple -> multiple * across.typical()).toList();
      List<Double> y = MULTIPLES.stream().map(multiple -> multiple * up.typical()).toList();
      List<Double> accuracies =
          Parallel.map(
              x.size() * y.size(),
              options.threads(),
              cell -> {
                Flaws flaws =
                    Flaws.none()
                        .with(across, x.get(cell % x.size()))
                        .with(up, y.get(cell / x.size()));
                return IntStream.range(0, options.quick ? 2 : 10)
                    .mapToObj(i -> VirtualChip.of(design, Repeats.seedOf(options.seed, i)))
                    .mapToDouble(
                        c -> asDrawn.evaluateBlind(c.withFlaws(flaws), matrices).accuracy())
                    .average()
                    .orElseThrow();
              });
      maps.add(new HeatMap(title, Names.of(across), x, Names.of(up), y, accuracies));
      progress.advance(1.0 / pairs.size());
    }
    return maps;
  }

  /**
   * The paper's models on chips with each heater's offset and Pπ known and all else uncorrected.
   * One size of the flaws is then fitted to the paper's measured accuracies, by least squares.
   */
  static List<Panel> paperModels(
      List<Integer> orders, Summary summary, ExperimentOptions options, Progress progress) {
    Recipe recipe = options.paperRecipe();
    List<Curve> curves = new ArrayList<>();
    for (int order : orders) {
      Dataset data = Datasets.paper(order);
      Map<String, Network> networks = new TreeMap<>(Networks.configurations(order));
      networks.remove("0L");
      Recipe each = recipe.progress(progress.part(0.5 / orders.size()));
      for (Repeats repeats : Repeats.train(networks, each, data, options.repeats())) {
        List<Double> means =
            Parallel.map(
                SIZES.length, options.threads(), i -> untuned(repeats, data, SIZES[i], options));
        curves.add(new Curve(order, repeats.name(), means.stream().mapToDouble(a -> a).toArray()));
        progress.advance(0.25 / orders.size());
      }
    }
    double fitted = bestSize(curves);
    List<Panel> panels = new ArrayList<>();
    for (int order : orders) {
      String title = Text.format("%d×%d paper recipe, untuned", order, order);
      Plot plot = new Plot(title, "size of the flaws (1 is typical)", "test accuracy");
      List<Curve> own = curves.stream().filter(curve -> curve.order == order).toList();
      for (Curve curve : own) {
        plot.add(curve.name, Mark.SOLID, SIZES, curve.accuracies);
        summary.add(order, curve.name, "fitted-flaw-size", bestSize(List.of(curve)));
        summary.add(order, curve.name, "accuracy-at-common-fitted-size", curve.at(fitted));
      }
      plot.points(
          "paper, measured",
          own.stream().mapToDouble(curve -> bestSize(List.of(curve))).toArray(),
          own.stream().mapToDouble(Curve::measured).toArray());
      plot.note("A fit: each point is put where it meets its curve.");
      String label = "fit to all six: " + Text.rounded(fitted, 2);
      plot.add(label, Mark.DASHED, Style.GREY, new double[] {fitted, fitted}, new double[] {0, 1});
      panels.add(plot.logX().yRange(0, 1).legend(Corner.BOTTOM_LEFT));
      summary.add(order, "paper-recipe", "common-fitted-flaw-size", fitted);
    }
    return panels;
  }

  /** One network's mean accuracy at each of the {@link #SIZES}. */
  @SuppressWarnings("ArrayRecordComponent") // It stays within this script.
  private record Curve(int order, String name, double[] accuracies) {
    double measured() {
      return Summary.published(order, name, "chip-accuracy");
    }

    /** Straight between the sizes tried, on their logarithmic axis. */
    double at(double size) {
      double[] logs = Arrays.stream(SIZES).map(Math::log).toArray();
      return new LinearInterpolator().interpolate(logs, accuracies).value(Math.log(size));
    }
  }

  private static double bestSize(List<Curve> curves) {
    double best = SIZES[0];
    for (double size = best; size <= SIZES[SIZES.length - 1]; size *= 1.01) {
      best = misfit(curves, size) < misfit(curves, best) ? size : best;
    }
    return best;
  }

  private static double misfit(List<Curve> curves, double size) {
    return curves.stream().mapToDouble(c -> Math.pow(c.at(size) - c.measured(), 2)).sum();
  }

  /** The mean over chips, which take the repeats in turn. */
  private static double untuned(
      Repeats repeats, Dataset data, double size, ExperimentOptions options) {
    Flaws flaws = Flaws.typical().times(size);
    for (Flaw known :
        List.of(Flaw.PHASE_OFFSET, Flaw.PI_POWER, Flaw.RESISTANCE, Flaw.RESISTANCE_RISE)) {
      flaws = flaws.with(known, 0);
    }
    Samples matrices = data.test().first(options.quick ? 100 : 400);
    int chips = options.quick ? 2 : 20;
    double sum = 0;
    for (int i = 0; i < chips; i++) {
      Model model = repeats.trainings().get(i % repeats.trainings().size()).model();
      VirtualChip chip = VirtualChip.of(Repeats.seedOf(options.seed, i)).withFlaws(flaws);
      sum += StagedScores.asDrawn(model, data, chip, matrices).accuracy();
    }
    return sum / chips;
  }
}
