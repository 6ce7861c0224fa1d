//SOURCES ../lib/Lib.java

import eigenlight.chip.Calibration;
import eigenlight.chip.ReadingLog;
import eigenlight.chip.Survey;
import eigenlight.chip.Twin;
import eigenlight.cli.ChipOptions;
import eigenlight.cli.Cli;
import eigenlight.cli.ProgressBar;
import eigenlight.cli.RunOptions;
import eigenlight.io.AtomicFile;
import eigenlight.io.InputException;
import eigenlight.optics.ChipDesign;
import eigenlight.report.Figure;
import eigenlight.report.Output;
import eigenlight.report.Plot;
import eigenlight.report.Plot.Corner;
import eigenlight.report.Plot.Mark;
import eigenlight.report.Summary;
import java.awt.Color;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "calibrate", description = "Fits a twin of a chip from its readings alone.")
final class calibrate implements Runnable {
  private static final int MAX_POINTS = 2000;

  @Option(
      names = "--readings",
      paramLabel = "N",
      description = "Readings in all, checks included (default: by the chip's size).")
  @Nullable Integer readings;

  @Option(names = "--save", paramLabel = "FILE", description = "The twin (default DIR/twin.json).")
  @Nullable Path save;

  @Option(
      names = "--from-log",
      paramLabel = "FILE",
      description = "Fit a log, or your own CSV of readings; uses no chip.")
  @Nullable Path fromLog;

  @Mixin ChipOptions chips;
  @Mixin RunOptions options;

  public static void main(String[] args) {
    Cli.run(new calibrate(), args);
  }

  @Override
  public void run() {
    InputException.require(
        fromLog == null || (!chips.isChosen() && readings == null),
        "--from-log uses no chip, so leave out --readings and the chip's options, but for --chip");
    ChipDesign design = chips.design();
    int count = readings == null ? Calibration.defaultReadings(design) : readings;
    Calibration.checkBudget(design, count);
    Output output = new Output(options.folder(), fromLog, chips.chipFile()).expecting("calibrate");
    Path twinFile = output.fileOr(save, "twin.json");
    AtomicFile.checkWritable(twinFile, fromLog, chips.chipFile());

    if (fromLog != null) {
      boolean named = chips.chipFile() != null;
      fit(named ? ReadingLog.load(fromLog, design) : ReadingLog.load(fromLog), twinFile, output);
      return;
    }
    String settings = "calibration with " + count + " readings, seed " + options.seed;
    // The log stays unfinished through the fit, so that a run killed then repeats no reading.
    try (ReadingLog log = chips.open(output.folder(), settings)) {
      AtomicFile.checkWritable(twinFile, log.file());
      Survey survey;
      try (ProgressBar bar = new ProgressBar("Reading")) {
        survey = Calibration.survey(log, count, options.seed, bar);
      }
      log.releaseChip();
      System.out.println(survey + " are in " + log.file());
      fit(survey, twinFile, output);
    }
  }

  private void fit(Survey survey, Path twinFile, Output output) {
    Calibration calibration;
    try (ProgressBar bar = new ProgressBar("Fitting")) {
      calibration = Calibration.fit(survey, options.seed, bar);
    }
    output.save(
        new Summary()
            .add(0, "twin", "readings", survey.readings().size())
            .add(0, "twin", "held-out-error", calibration.heldOutError())
            .add(0, "twin", "error", calibration.error())
            .add(0, "twin", "held-out-power-error", calibration.powerError())
            .add(0, "constant", "held-out-error", calibration.constantError())
            .add(0, "reference", "change", calibration.referenceChange()));
    Plot heldOut = heldOut(survey, calibration.checks());
    if (calibration.isPoor()) {
      output.save("calibrate", heldOut.figure());
    }

    Twin twin = calibration.twin();
    output.keep(twinFile, twin::save);
    output.save("calibrate", Figure.of(3, heldOut, responses(twin), piSettings(twin)));
    System.out.println(calibration);
    System.out.println("The twin is in " + twinFile + ". " + output);
  }

  private static Plot heldOut(Survey survey, List<Calibration.Check> checks) {
    String title =
        "Held-out readings" + (survey.chipName().contains("simulated") ? " (simulated chip)" : "");
    int stride = 1 + checks.size() / MAX_POINTS;
    List<Calibration.Check> shown =
        IntStream.range(0, checks.size())
            .filter(i -> i / 64 % stride == 0)
            .mapToObj(checks::get)
            .toList();
    // A log's powers may be in any linear unit, so they are shown against their mean.
    double mean = checks.stream().mapToDouble(Calibration.Check::measuredWatts).average().orElse(1);
    double[] measured = shown.stream().mapToDouble(c -> c.measuredWatts() / mean).toArray();
    double[] predicted = shown.stream().mapToDouble(c -> c.predictedWatts() / mean).toArray();
    double[] ends = {0, Arrays.stream(measured).max().orElse(1)};
    return new Plot(title, "measured power / mean", "predicted power / mean")
        .points("all ports", measured, predicted)
        .add("exact", Mark.DASHED, Color.BLACK, ends, ends)
        .legend(Corner.TOP_LEFT);
  }

  private static Plot responses(Twin twin) {
    Plot plot =
        new Plot(
            "Fitted heater response",
            "setting (" + twin.control().unit() + ")",
            "added phase (π rad)");
    double[] settings =
        IntStream.rangeClosed(0, 30).mapToDouble(i -> twin.maxSetting() * i / 30).toArray();
    List<Integer> byReach =
        IntStream.range(0, twin.design().heaters())
            .filter(h -> !Double.isNaN(twin.piSetting(h)) || twin.deadHeaters().contains(h))
            .boxed()
            .sorted(Comparator.comparingDouble(h -> twin.phase(h, twin.maxSetting())))
            .toList();
    String[] ranks = {"weakest", "median", "strongest"};
    for (int rank = 0; rank < ranks.length && !byReach.isEmpty(); rank++) {
      int heater = byReach.get(rank * (byReach.size() - 1) / 2);
      double[] phases = Arrays.stream(settings).map(s -> twin.phase(heater, s) / Math.PI).toArray();
      plot.line(ranks[rank] + ": " + twin.design().describeHeater(heater), settings, phases);
    }
    return plot.level("a full turn", Mark.DASHED, 2).legend(Corner.TOP_LEFT);
  }

  private static Plot piSettings(Twin twin) {
    int[] known =
        IntStream.range(0, twin.design().heaters())
            .filter(heater -> !Double.isNaN(twin.piSetting(heater)))
            .toArray();
    return new Plot(
            "Each heater's setting for π",
            "heater",
            "setting for π (" + twin.control().unit() + ")")
        .points(
            "fitted",
            Arrays.stream(known).asDoubleStream().toArray(),
            Arrays.stream(known).mapToDouble(twin::piSetting).toArray())
        .level("chip file", Mark.DASHED, twin.control().forPi(twin.design()));
  }
}
