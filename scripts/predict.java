//SOURCES ../lib/Lib.java

import static java.nio.charset.StandardCharsets.UTF_8;

import eigenlight.chip.Reading;
import eigenlight.chip.ReadingTable;
import eigenlight.chip.Twin;
import eigenlight.cli.Cli;
import eigenlight.cli.RunOptions;
import eigenlight.io.InputException;
import eigenlight.io.NumberRows;
import eigenlight.io.NumberRows.Row;
import eigenlight.io.Text;
import eigenlight.report.Output;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "predict", description = "Gives the powers that a twin expects for your settings.")
final class predict implements Runnable {
  @Parameters(
      paramLabel = "CSV",
      description = {
        "A row for each setting, under volts0,volts1,..., milliamps0,... or the heaters' names,",
        "and lit0,lit1,... with a switch."
      })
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
    options.refuseFigureOptions();
    options.refuse("a prediction draws no random numbers", "--seed");
    Twin twin = Twin.load(twinFile);
    Output output = new Output(options.folder(), settings, twinFile);
    Path powers;
    try (NumberRows file = NumberRows.open(settings)) {
      ReadingTable table = ReadingTable.ofSettings(file, twin);
      powers = output.write("powers.csv", out -> write(twin, table, out));
    }
    System.out.println(
        Text.format(
            "The powers for %d settings are in %s. The twin's amplitude error is %s.",
            rows, powers, Text.percent(twin.error())));
    List<Integer> watched = twin.design().watched();
    if (!watched.equals(IntStream.range(0, watched.size()).boxed().toList())) {
      System.out.println("From watts0 on, its columns are the outputs " + watched + ".");
    }
    if (beyondRange > 0) {
      System.out.printf(
          "%d of them lie a little outside the calibrated range, which ends at %s %s, and are"
              + " extrapolated.%n",
          beyondRange, Text.rounded(twin.maxSetting(), 3), twin.control().unit());
    }
  }

  /** Row by row, so that a file of any length needs no more memory than a short one. */
  private void write(Twin twin, ReadingTable table, OutputStream out) throws IOException {
    Row first = table.next();
    if (first == null) {
      throw new InputException(settings + " has headings and no settings");
    }
    // Row numbers are left out, so that NumPy loads the table as powers alone.
    int names =
        table.nameColumn() < 0 || first.isNumber(table.nameColumn()) ? -1 : table.nameColumn();
    String headings = String.join(",", ReadingTable.headings("watts", twin.design().ports()));
    out.write((headings + (names < 0 ? "\n" : ",name\n")).getBytes(UTF_8));
    for (Row row = first; row != null; row = table.next()) {
      StringJoiner cells = new StringJoiner(",", "", "\n");
      for (double watts : powers(twin, row, table.reading(row))) {
        cells.add(Text.rounded(watts, 7));
      }
      if (names >= 0) {
        cells.add(Text.csvCell(row.cell(names)));
      }
      out.write(cells.toString().getBytes(UTF_8));
    }
  }

  private double[] powers(Twin twin, Row row, Reading setting) {
    rows++;
    beyondRange += twin.covers(setting.settings()) ? 0 : 1;
    try {
      return twin.predict(setting.settings(), setting.lit());
    } catch (InputException e) {
      throw row.error(String.valueOf(e.getMessage()));
    }
  }
}
