//SOURCES ../lib/Lib.java

import eigenlight.chip.Chip;
import eigenlight.chip.ChipRun;
import eigenlight.chip.Program;
import eigenlight.chip.ReadingTable;
import eigenlight.chip.Twin;
import eigenlight.chip.Unitaries;
import eigenlight.cli.ChipOptions;
import eigenlight.cli.Cli;
import eigenlight.cli.ModelOptions;
import eigenlight.cli.ProgressBar;
import eigenlight.cli.RunOptions;
import eigenlight.io.InputException;
import eigenlight.io.Names;
import eigenlight.io.Text;
import eigenlight.report.Output;
import eigenlight.report.Rows;
import eigenlight.report.Summary;
import eigenlight.train.Parallel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "program",
    description = "Finds the settings that give a calibrated mesh a unitary, or output powers.")
final class program implements Runnable {
  private static final int MAX_RANDOM = 10_000;

  @Option(names = "--twin", paramLabel = "FILE", description = "From calibrate.")
  Path twinFile = Path.of("out", "calibrate", "twin.json");

  @Option(
      names = "--unitary",
      paramLabel = "FILE",
      description = "A table with a row for each port, of numbers such as 0.5-0.5j.")
  @Nullable Path unitary;

  @Option(names = "--fourier", description = "The discrete Fourier transform.")
  boolean fourier;

  @Option(names = "--random", paramLabel = "N", description = "So many Haar-random unitaries.")
  @Nullable Integer random;

  @Option(
      names = "--powers",
      paramLabel = "P",
      split = "[, ]+",
      splitSynopsisLabel = ",",
      description = "Each port's share of the light, such as 1,0,0,1.")
  double @Nullable [] powers;

  @Option(
      names = "--lit",
      paramLabel = "N",
      split = ",",
      description = "For --powers on a switched chip, the lit inputs (default: the middle one).")
  @Nullable List<Integer> lit;

  @Option(
      names = "--min-fidelity",
      paramLabel = "F",
      description = "Fail, and save no settings, if the twin expects less.")
  double minFidelity = 0.98;

  @Option(names = "--measure", description = "Also set the chip, and measure the fidelity there.")
  boolean measure;

  @Mixin ChipOptions chips;
  @Mixin RunOptions options;

  public static void main(String[] args) {
    Cli.run(new program(), args);
  }

  @Override
  public void run() {
    checkOptions();
    Twin twin = ModelOptions.limited(Twin.load(twinFile), chips);
    Output output =
        new Output(options.folder(), twinFile, unitary, chips.chipFile()).expecting("settings");
    List<Program> programs = find(twin);
    double least = programs.stream().mapToDouble(Program::fidelity).min().orElse(0);
    InputException.require(
        least >= minFidelity,
        Text.format(
            "the best settings reach a fidelity of only %.2f%%, so this mesh cannot make that"
                + " target; lower --min-fidelity to take them. %s",
            100 * least, String.join(" ", twin.faults())));
    output.save("settings", settings(twin, programs).table("settings"));

    double[] expected = programs.stream().mapToDouble(Program::amplitudeFidelity).toArray();
    Summary summary = new Summary();
    report(
        summary,
        "expected",
        "fidelity",
        programs.stream().mapToDouble(Program::fidelity).toArray());
    report(summary, "expected", "amplitude-fidelity", expected);
    if (measure) {
      try (Chip chip = chips.open(twin.survey().design())) {
        ChipRun run = ChipRun.start(chip, twin, System.out::println);
        System.out.println("On " + chip.name() + ":");
        double[] measured = programs.stream().mapToDouble(each -> each.measure(run)).toArray();
        report(summary, "measured", "amplitude-fidelity", measured);
      }
    }
    output.save(summary);
    System.out.println("The settings are in " + output.file("settings.csv"));
  }

  private void checkOptions() {
    InputException.require(
        Stream.of(unitary != null, fourier, random != null, powers != null).filter(b -> b).count()
            == 1,
        "give one of --unitary FILE, --fourier, --random N and --powers P,P,...");
    InputException.require(lit == null || powers != null, "--lit goes with --powers");
    InputException.require(
        random == null || (random >= 1 && random <= MAX_RANDOM),
        "--random must be from 1 to " + MAX_RANDOM);
    InputException.require(
        minFidelity >= 0 && minFidelity <= 1, "--min-fidelity must be from 0 to 1");
    InputException.require(
        measure || !chips.isChosen(),
        "the chip's options, but for --chip, go with --measure; the settings come from the twin");
    if (random == null) {
      options.refuse("only --random draws its targets", "--seed");
    }
    options.refuseFigureOptions();
  }

  private List<Program> find(Twin twin) {
    int size = twin.design().inputs();
    if (powers != null) {
      return List.of(twin.program(lit == null ? twin.design().lit() : lit, powers));
    } else if (random == null) {
      return List.of(
          twin.program(unitary == null ? Unitaries.fourier(size) : Unitaries.load(unitary)));
    }
    long[] seeds = new SplittableRandom(options.seed).longs(random).toArray();
    try (ProgressBar bar = new ProgressBar("Searching")) {
      return Parallel.map(
          seeds.length,
          options.threads(),
          i -> {
            Program found = twin.program(Unitaries.random(size, seeds[i]));
            bar.advance(1.0 / seeds.length);
            return found;
          });
    }
  }

  // In the form that predict reads.
  private Rows settings(Twin twin, List<Program> programs) {
    int inputs = lit == null ? 0 : twin.design().inputs();
    List<String> columns = new ArrayList<>(List.of("target", "fidelity"));
    columns.addAll(ReadingTable.headings(Names.of(twin.control()), twin.design().heaters()));
    columns.addAll(ReadingTable.headings("lit", inputs));
    Rows rows = new Rows(columns.toArray(String[]::new));
    for (int i = 0; i < programs.size(); i++) {
      List<Object> cells = new ArrayList<>(List.of(i + 1, programs.get(i).fidelity()));
      Arrays.stream(programs.get(i).settings()).forEach(cells::add);
      for (int input = 0; lit != null && input < inputs; input++) {
        cells.add(lit.contains(input) ? 1 : 0);
      }
      rows.add(cells.toArray());
    }
    return rows;
  }

  private static void report(Summary summary, String name, String metric, double[] values) {
    double mean = Arrays.stream(values).average().orElse(0);
    double least = Arrays.stream(values).min().orElse(0);
    summary.add(0, name, metric, mean).add(0, name, "least-" + metric, least);
    System.out.println(
        Text.format("%s %s: %.3f%%", name, metric.replace('-', ' '), 100 * mean)
            + (values.length > 1 ? Text.format(" on average, %.3f%% at least", 100 * least) : ""));
  }
}
