//SOURCES ../lib/Fast.java

import static eigenlight.io.InputException.require;

import eigenlight.chip.Calibration;
import eigenlight.chip.Survey;
import eigenlight.chip.TunedModel;
import eigenlight.chip.Tuning;
import eigenlight.chip.Twin;
import eigenlight.chip.VirtualChip;
import eigenlight.cli.Cli;
import eigenlight.cli.ExperimentOptions;
import eigenlight.cli.MatrixOptions;
import eigenlight.cli.ProgressBar;
import eigenlight.data.Dataset;
import eigenlight.data.Datasets;
import eigenlight.data.Samples;
import eigenlight.data.SymmetricMatrix;
import eigenlight.data.files.MatrixReader;
import eigenlight.design.DesignResult;
import eigenlight.design.DesignSearch;
import eigenlight.io.InputException;
import eigenlight.io.Text;
import eigenlight.optics.Budget;
import eigenlight.optics.ChipDesign;
import eigenlight.report.Netlist;
import eigenlight.report.Output;
import eigenlight.report.Summary;
import eigenlight.train.Model;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "design", description = "Finds the smallest mesh that meets a target error.")
final class design implements Runnable {
  // Each of these test matrices takes a reading of the simulated chip for each pass.
  private static final int ON_CHIP = 2000;

  @Option(
      names = "--chip",
      paramLabel = "FILE",
      description = {
        "The foundry's figures, as in data/chips/foundry.json. Its own mesh is tried too.",
        "(default: the paper's chip, with no loss and no noise)"
      })
  @Nullable Path chipFile;

  @Option(
      names = "--target",
      paramLabel = "ERROR",
      description = "The RMSE over each matrix's largest element, as 0.02 or 2%%.")
  String targetText = "0.02";

  @Option(
      names = "--order",
      description = "2, 3, 4 or 8; any from 2 to 8 with --signed (default 3, or that of --data).")
  @Nullable Integer order;

  @Option(names = "--signed", description = "Every symmetric matrix, and not only the paper's.")
  boolean signed;

  @Option(names = "--data", paramLabel = "FILE", description = "Your own family of matrices.")
  @Nullable String source;

  @Option(
      names = "--max-heaters",
      paramLabel = "N",
      description = "The largest mesh to try (default 600, or 150 with --quick).")
  @Nullable Integer maxHeaters;

  @Option(
      names = "--steps",
      description =
          "Batches in a full training (default 100000, or 20000 with passes; fewer with --quick).")
  @Nullable Integer steps;

  @Option(
      names = "--passes",
      paramLabel = "K",
      split = ",",
      description = "Readings of the chip for one answer. Several, such as 1,2,4, are compared.")
  int[] passes = {1};

  @Option(names = "--phase-noise", paramLabel = "RAD", description = "Noise to train under.")
  double phaseNoise = 0.015;

  @Mixin MatrixOptions matrices;
  @Mixin ExperimentOptions options;

  public static void main(String[] args) {
    Cli.run(new design(), args);
  }

  @Override
  public void run() {
    Output output =
        new Output(options.folder(), MatrixOptions.file(source), chipFile)
            .expecting("designs", "detectors", "design");
    List<Path> files =
        List.of(output.file("chip.json"), output.file("model.json"), output.file("netlist.json"));
    ChipDesign foundry = chipFile == null ? ChipDesign.paper() : ChipDesign.load(chipFile);
    double target = target();
    Dataset data = data();
    DesignSearch search =
        DesignSearch.of(foundry, data, target)
            .maxHeaters(maxHeaters != null ? maxHeaters : options.quick ? 150 : 600)
            .passes(passes)
            .recipes(recipe -> options.applyTo(recipe).phaseNoise(phaseNoise))
            .threads(options.threads())
            .savingIn(output.folder().resolve("trained"));
    if (steps != null) {
      search.steps(steps);
    } else if (options.quick) {
      search.steps(IntStream.of(passes).anyMatch(count -> count > 1) ? 3000 : 25_000);
    }
    System.out.println(data + ", with " + data.domain());
    if (!foundry.budget().has(Budget.Key.LASER_MILLIWATTS)) {
      System.out.println("With no 'laserMilliwatts' in --chip, loss costs no accuracy.");
    }
    DesignResult result;
    try (ProgressBar bar = new ProgressBar("Training")) {
      result = search.progress(bar).run();
    }

    Summary summary = result.summary();
    output.save(summary);
    output.save("designs", result.table());
    output.save("detectors", result.budget().detectors());
    output.save("design", result.figure());
    System.out.println(result.tradeOffs().printAll() + "\n" + result.budget());

    Model model = result.model();
    ChipDesign chip = model.network().chip();
    output.keep(files.get(0), chip::save);
    output.keep(files.get(1), model::save);
    output.keep(files.get(2), Netlist.of(chip)::save);
    summary.add(data.order(), "chosen", "error-at-0.015-rad", underPhaseNoise(model, data.test()));
    String asBuilt = asBuilt(model, data, summary);
    output.save(summary);
    System.out.println(summary + "\n" + result + "\n" + asBuilt);
    System.out.println(output + ", with its chip.json, model.json and netlist.json");
  }

  // No chip holds its phases exactly, and the budget has no figure for that.
  private double underPhaseNoise(Model model, Samples test) {
    return Math.sqrt(
        IntStream.range(0, 20)
            .mapToObj(draw -> model.withPhaseNoise(0.015, options.seed + draw))
            .mapToDouble(noisy -> Math.pow(noisy.evaluate(test).relativeError(), 2))
            .average()
            .orElseThrow());
  }

  /** Makes a simulated chip of the design with typical flaws, calibrates it, tunes and scores. */
  private String asBuilt(Model model, Dataset data, Summary summary) {
    ChipDesign design = model.network().chip();
    Samples test = data.test().first(ON_CHIP);
    try (VirtualChip chip = VirtualChip.of(design, options.seed);
        ProgressBar bar = new ProgressBar("Calibrating and tuning")) {
      int readings = Calibration.defaultReadings(design);
      Survey survey = Calibration.survey(chip, readings, options.seed, bar.part(0.1));
      Twin twin = Calibration.fit(survey, options.seed, bar.part(0.6)).twin();
      Tuning tuning = Tuning.forExperiment(options.quick, options.seed).progress(bar.part(0.3));
      TunedModel tuned = tuning.run(chip, twin, model, data).model();
      double error = tuned.evaluate(chip, test).relativeError();
      summary.add(data.order(), "chosen", "error-with-flaws-tuned", error);
      return Text.format(
          "On a simulated chip with typical fabrication flaws, calibrated from %d readings and then"
              + " tuned, its error on %d test matrices is %s%%.",
          readings, test.size(), Text.rounded(100 * error, 3));
    } catch (InputException refusal) {
      return "A simulated chip of it, with typical flaws, could not be calibrated and tuned: "
          + refusal.getMessage();
    }
  }

  private double target() {
    String text = targetText.strip();
    double value =
        text.matches("\\d*\\.?\\d+([eE]-?\\d+)? ?%?")
            ? Double.parseDouble(text.replace("%", "")) / (text.endsWith("%") ? 100 : 1)
            : Double.NaN;
    require(
        value > 0 && value < 1,
        "--target is a fraction below 1 or a percentage, such as 0.02 or 2%, and not " + text);
    return value;
  }

  private Dataset data() {
    if (source == null) {
      matrices.requireUnused();
      int n = order == null ? 3 : order;
      Dataset data = signed ? Datasets.signed(n) : Datasets.extended(n);
      return options.quick ? data.first(20_000) : data;
    }
    require(!signed, "give --signed or --data, not both");
    try (MatrixReader reader = matrices.open(source)) {
      Dataset own = Datasets.of(reader.rest(Datasets.MAX_TRAINING, SymmetricMatrix::of));
      require(
          order == null || order == own.order(),
          source + " holds matrices of order " + own.order() + ", not " + order);
      return own;
    }
  }
}
