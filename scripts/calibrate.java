//SOURCES ../lib/Lib.java

import eigenlight.chip.Calibration;
import eigenlight.chip.Chip;
import eigenlight.chip.ReadingLog;
import eigenlight.chip.Survey;
import eigenlight.chip.Twin;
import eigenlight.cli.ChipOptions;
import eigenlight.cli.Cli;
import eigenlight.cli.ProgressBar;
import eigenlight.cli.RunOptions;
import eigenlight.io.AtomicFile;
import eigenlight.io.InputException;
import eigenlight.report.Figure;
import eigenlight.report.Output;
import eigenlight.report.Plot;
import eigenlight.report.Plot.Corner;
import eigenlight.report.Plot.Mark;
import eigenlight.report.Style;
import eigenlight.report.Summary;
import java.awt.Color;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "calibrate", description = "Fits a twin of a chip from its readings alone.")
final class calibrate implements Runnable {
  @Option(names = "--readings", paramLabel = "N", description = "Readings in all, checks included.")
  int readings = Calibration.DEFAULT_READINGS;

  @Option(names = "--save", paramLabel = "FILE", description = "The twin (default DIR/twin.json).")
  @Nullable Path save;

  @Option(names = "--from-log", paramLabel = "FILE", description = "Refit a log; uses no chip.")
  @Nullable Path fromLog;

  @Mixin ChipOptions chips;
  @Mixin RunOptions options;

  public static void main(String[] args) {
    Cli.run(new calibrate(), args);
  }

  @Override
  public void run() {
    Calibration.checkBudget(readings);
    InputException.require(
        fromLog == null || !chips.isChosen(),
        "--from-log uses no chip, so leave out the chip's options");
    Output output = new Output(options.folder());
    Path twinFile = save == null ? output.folder().resolve("twin.json") : save;
    AtomicFile.checkWritable(twinFile, fromLog);

    if (fromLog != null) {
      fit(ReadingLog.load(fromLog), twinFile, output);
      return;
    }
    String settings = "calibration with " + readings + " readings, seed " + options.seed;
    // The log stays unfinished through the fit, so that a run killed then repeats no reading.
    try (ReadingLog log = chips.open(output.folder(), settings)) {
      Survey survey;
      try (ProgressBar bar = new ProgressBar("Reading")) {
        survey = Calibration.survey(log, readings, options.seed, bar);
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
            .add(0, "twin", "held-out-error", calibration.error())
            .add(0, "constant", "held-out-error", calibration.constantError())
            .add(0, "reference", "change", calibration.referenceChange()));
    Plot heldOut = heldOut(survey, calibration.checks());
    if (calibration.isPoor()) {
      output.save("calibrate", heldOut.figure());
    }

    Twin twin = calibration.twin();
    twin.save(twinFile);
    output.save("calibrate", Figure.of(3, heldOut, responses(twin), piVolts(twin)));
    System.out.println(calibration);
    System.out.println("The twin is in " + twinFile + ". " + output);
  }

  private static Plot heldOut(Survey survey, List<Calibration.Check> checks) {
    String title =
        "Held-out readings" + (survey.chipName().contains("simulated") ? " (simulated chip)" : "");
    Plot plot =
        new Plot(title, "measured power (µW)", "predicted power (µW)").legend(Corner.TOP_LEFT);
    for (int port : checks.stream().map(Calibration.Check::port).distinct().toList()) {
      List<Calibration.Check> own = checks.stream().filter(check -> check.port() == port).toList();
      plot.points(
          "port " + port,
          own.stream().mapToDouble(check -> 1e6 * check.measuredWatts()).toArray(),
          own.stream().mapToDouble(check -> 1e6 * check.predictedWatts()).toArray());
    }
    DoubleSummaryStatistics lit =
        checks.stream()
            .mapToDouble(c -> 1e6 * c.measuredWatts())
            .filter(p -> p > 0)
            .summaryStatistics();
    double[] ends = {lit.getMin(), lit.getMax()};
    return plot.add("exact", Mark.DASHED, Color.BLACK, ends, ends).logX().logY();
  }

  private static Plot responses(Twin twin) {
    Plot plot = new Plot("Each heater's fitted response", "voltage (V)", "added phase (π rad)");
    double[] volts =
        IntStream.rangeClosed(0, 30)
            .mapToDouble(i -> twin.maxVolts() * Math.pow(i / 30.0, 0.9))
            .toArray();
    for (int heater : IntStream.range(0, Chip.HEATERS).toArray()) {
      double[] phases = Arrays.stream(volts).map(v -> twin.phase(heater, v) / Math.PI).toArray();
      boolean dead = twin.deadHeaters().contains(heater);
      String name = "heater " + heater + (dead ? " (dead)" : "");
      plot.add(name, dead ? Mark.SOLID : Mark.DOTTED, Style.colour(dead ? 3 : 2), volts, phases);
    }
    return plot.legend(Corner.TOP_LEFT);
  }

  private static Plot piVolts(Twin twin) {
    return new Plot("Each heater's Vπ", "heater", "Vπ (V)")
        .add(
            "fitted",
            Mark.POINTS,
            Style.colour(2),
            IntStream.range(0, Chip.HEATERS).asDoubleStream().toArray(),
            IntStream.range(0, Chip.HEATERS).mapToDouble(twin::piVolts).toArray())
        .xRange(0, 55)
        .level("paper", Mark.DASHED, Summary.published(0, "heater", "v-pi"));
  }
}
