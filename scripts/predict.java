//SOURCES ../lib/Lib.java

import static java.nio.charset.StandardCharsets.UTF_8;

import eigenlight.chip.Reading;
import eigenlight.chip.ReadingTable;
import eigenlight.chip.Twin;
import eigenlight.cli.Cli;
import eigenlight.cli.RunOptions;
import eigenlight.io.InputException;
import eigenlight.io.Keeping;
import eigenlight.io.Text;
import eigenlight.report.Output;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.StringJoiner;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "predict", description = "Gives the powers that a twin expects for your settings.")
final class predict implements Runnable {
  @Parameters(
      paramLabel = "CSV",
      description = "A row for each setting: volts0,volts1,... and lit0,lit1,... with a switch.")
  Path settings;

  @Option(names = "--twin", paramLabel = "FILE", description = "From calibrate.")
  Path twinFile = Path.of("out", "calibrate", "twin.json");

  @Mixin RunOptions options;

  private long rows;
  private long beyondRange;

  public static void main(String[] args) {
    Cli.run(new predict(), args);
  }

  @Override
  public void run() {
    Twin twin = Twin.load(twinFile);
    Path powers = new Output(options.folder(), settings, twinFile).file("powers.csv");
    // Row by row, so that a file of any length needs no more memory than a short one.
    Keeping.writeResults(
        powers,
        out -> {
          write(out, String.join(",", ReadingTable.headings("watts", twin.design().ports())));
          ReadingTable.forEachSetting(settings, twin, row -> write(out, powers(twin, row)));
          InputException.require(rows > 0, settings + " has headings and no settings");
        });
    System.out.printf(
        "The powers for %d settings are in %s. The twin's held-out amplitude error was %.2f%%.%n",
        rows, powers, 100 * twin.error());
    if (beyondRange > 0) {
      System.out.printf(
          "%d of them lie outside the calibrated range, which ends at %s %s, and are"
              + " extrapolated.%n",
          beyondRange, Text.rounded(twin.maxSetting(), 3), twin.control().unit());
    }
  }

  private String powers(Twin twin, Reading row) {
    rows++;
    beyondRange += twin.covers(row.settings()) ? 0 : 1;
    StringJoiner cells = new StringJoiner(",");
    for (double watts : twin.predict(row.settings(), row.lit())) {
      cells.add(Text.rounded(watts, 7));
    }
    return cells.toString();
  }

  private static void write(OutputStream out, String line) {
    try {
      out.write((line + "\n").getBytes(UTF_8));
    } catch (IOException e) {
      throw InputException.of("cannot write the powers", e);
    }
  }
}
