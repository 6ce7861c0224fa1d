//SOURCES ../lib/Fast.java
//SOURCES fig1.java fig2.java fig3.java fig4.java fig5.java fig6.java table1.java tolerance.java

import eigenlight.chip.Chip;
import eigenlight.cli.Cli;
import eigenlight.cli.ExperimentOptions;
import eigenlight.data.Families;
import eigenlight.data.Samples;
import eigenlight.data.SymmetricMatrix;
import eigenlight.io.AtomicFile;
import eigenlight.io.InputException;
import eigenlight.io.Text;
import eigenlight.report.Html;
import eigenlight.report.Output;
import eigenlight.report.Summary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import tech.tablesaw.api.Table;

@Command(name = "paper", description = "Runs every experiment and writes one HTML report.")
final class paper implements Runnable {
  private static final String PAGE =
      """
      <!DOCTYPE html>
      <html lang="en">
      <meta charset="utf-8">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <title>Eigenlight: the paper, reproduced</title>
      <style>
        body { font: 16px/1.5 system-ui, sans-serif; max-width: 72em; margin: 2em auto; padding: 0 1em }
        img { max-width: 100%% }
        table { border-collapse: collapse; margin: 1em 0; font-variant-numeric: tabular-nums }
        th, td { padding: .15em .8em; border-bottom: 1px solid #ddd; text-align: left }
      </style>
      <h1>Matrix eigenvalue solver based on reconfigurable photonic neural network</h1>
      <p>Liao et al., Nanophotonics 2022, doi:10.1515/nanoph-2022-0109, reproduced by Eigenlight.
      In each table, <i>value</i> is ours and <i>paper</i> the published one. Accuracies are fractions
      of the test set. <b>Every chip here is simulated</b>; the paper's chip figures were measured.</p>
      <p>%s</p>
      %s</html>
      """;

  private record Experiment(String name, Runnable script) {}

  @Mixin ExperimentOptions options;

  public static void main(String[] args) {
    Cli.run(new paper(), args);
  }

  @Override
  public void run() {
    Output output = new Output(options.folder());
    List<Experiment> experiments =
        List.of(
            new Experiment("fig1", new fig1()),
            new Experiment("fig2", new fig2()),
            new Experiment("fig3", new fig3()),
            new Experiment("fig4", new fig4()),
            new Experiment("table1", new table1()),
            new Experiment("fig5", new fig5()),
            new Experiment("fig6", new fig6()),
            new Experiment("tolerance", new tolerance()));
    Table speed = speed();
    Table all = speed.copy();
    StringBuilder sections = new StringBuilder();
    try {
      for (Experiment experiment : experiments) {
        Path folder = output.folder().resolve(experiment.name());
        sections.append(run(experiment, folder));
        all.append(Summary.read(folder).table());
      }
    } catch (IOException e) {
      throw InputException.of("cannot read an experiment's results", e);
    }
    sections
        .append("<h2>Speed</h2>\n<p>Light crosses the chip in the paper's time of flight, but")
        .append(" each matrix needs new input phases, so the heaters and instruments set the rate.")
        .append(
            " A reading's 0.15 s is our estimate for real instruments. The electronic times are")
        .append(" EJML's for one matrix, measured here, beside the paper's figure for NumPy.</p>\n")
        .append(Html.table(speed, speed.rowCount()));

    output.save("summary", all);
    String size = options.quick ? "A quick run, below the paper's size" : "At the paper's size";
    Path report = output.folder().resolve("report.html");
    AtomicFile.write(
        report, Text.format(PAGE, size + ", with seed " + options.seed + ".", sections));
    System.out.println("The report is " + report);
  }

  // Runs a script into its own folder, and returns its section of the page.
  private String run(Experiment experiment, Path folder) throws IOException {
    String title = experiment.script().getClass().getAnnotation(Command.class).description()[0];
    System.out.println("\n" + title);
    List<String> args = new ArrayList<>(List.of("--out=" + folder, "--seed=" + options.seed));
    args.add("--threads=" + options.threads());
    if (options.quick) {
      args.add("--quick");
    }
    int status = Cli.execute(experiment.script(), args.toArray(String[]::new));
    InputException.require(status == 0, experiment.name() + " failed, so there is no report");

    byte[] png = Files.readAllBytes(folder.resolve(experiment.name() + ".png"));
    StringBuilder html = new StringBuilder();
    html.append(
        Text.format(
            "<h2>%s</h2>\n<img alt=\"%1$s\" src=\"data:image/png;base64,%s\">\n",
            Html.escape(title), Base64.getEncoder().encodeToString(png)));
    html.append(Html.table(Summary.read(folder).table(), Integer.MAX_VALUE));
    return html.append('\n').toString();
  }

  private static Table speed() {
    Summary speed =
        new Summary()
            .add(0, "time-of-flight", "seconds", Double.NaN)
            .add(0, "heaters-and-instruments", "seconds", Chip.SECONDS_PER_READING)
            .add(0, "heaters-and-instruments", "matrices-per-second", 1 / Chip.SECONDS_PER_READING);
    for (int order : new int[] {2, 3, 4, 8}) {
      List<SymmetricMatrix> matrices =
          Stream.generate(Families.uniform(order, 1)).limit(10_000).toList();
      double fastest = Double.POSITIVE_INFINITY;
      for (int pass = 0; pass < 5; pass++) {
        long start = System.nanoTime();
        int solved = Samples.of(matrices).size();
        fastest = Math.min(fastest, (System.nanoTime() - start) / 1e9 / solved);
      }
      speed.add(order, "electronic", "seconds", fastest);
    }
    return speed.table();
  }
}
