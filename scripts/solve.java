//SOURCES ../lib/Lib.java
// A class archive shortens start-up. The JVM would log its making to standard output.
//CDS
//RUNTIME_OPTIONS -Xlog:disable -XX:-UsePerfData

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.io.NumberOutput;
import com.google.common.hash.Hashing;
import eigenlight.chip.Chip;
import eigenlight.chip.ChipRun;
import eigenlight.chip.TunedModel;
import eigenlight.chip.Tuning;
import eigenlight.chip.Twin;
import eigenlight.cli.ChipOptions;
import eigenlight.cli.Cli;
import eigenlight.cli.MatrixOptions;
import eigenlight.cli.ProgressBar;
import eigenlight.cli.RunOptions;
import eigenlight.data.SymmetricMatrix;
import eigenlight.data.files.MatrixReader;
import eigenlight.io.AtomicFile;
import eigenlight.io.InputException;
import eigenlight.io.Keeping;
import eigenlight.io.Text;
import eigenlight.optics.ChipDesign;
import eigenlight.report.SettingsFile;
import eigenlight.train.Model;
import eigenlight.train.Solution;
import eigenlight.train.Solver;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "solve",
    description = "Estimates the eigenvalues of symmetric matrices with light.")
final class solve implements Runnable {
  private static final String SETTINGS = "settings.csv";
  private static final int SHOWN = 5;
  // Matrices held at once, so that memory does not grow with the file.
  private static final int CHUNK = 2048;

  @Parameters(
      arity = "0..1",
      paramLabel = "MATRICES",
      description = "A file, a matrix such as \"4 1; 1 3\", or - for standard input.")
  String source = "-";

  @Option(
      names = "--model",
      paramLabel = "FILE",
      description = "A model, tuned or not, in place of those shipped.")
  @Nullable Path model;

  @Option(
      names = "--phase-noise",
      paramLabel = "RAD",
      description = "Simulated noise on each phase.")
  double phaseNoise;

  @Option(
      names = "--twin",
      paramLabel = "FILE",
      description = "Run on the chip that this twin is of.")
  @Nullable Path twinFile;

  @Option(
      names = "--settings",
      description = "Also write each matrix's phases, and with a twin its volts, to settings.csv.")
  boolean withSettings;

  @Mixin MatrixOptions matrices;
  @Mixin ChipOptions chips;
  @Mixin RunOptions options;

  private final List<Solution> shown = new ArrayList<>();
  private final Map<String, Integer> counts = new LinkedHashMap<>();
  // The file's ids of the matrices that are planned and not yet written, if it has ids.
  private final Queue<String> ids = new ArrayDeque<>();
  private long solved;
  private double squaredErrors;

  public static void main(String[] args) {
    Cli.run(new solve(), args);
  }

  @Override
  public void run() {
    Path table = options.folder().path().resolve("eigenvalues.csv");
    if (model != null && TunedModel.isSavedIn(model)) {
      // It carries a later fit of its twin than any --twin file.
      TunedModel tuned = TunedModel.load(model);
      solveOnChip(tuned.twin(), order -> tuned, table);
    } else if (twinFile != null) {
      Path twinSource = twinFile;
      Twin twin = Twin.load(twinSource);
      solveOnChip(twin, order -> untuned(twin, twinSource, order), table);
    } else {
      simulate(table);
    }
    report();
    System.out.println("Results are in " + table);
  }

  private void simulate(Path table) {
    InputException.require(
        !chips.isChosen() && chips.chipFile() == null,
        "a chip needs --twin FILE from calibrate, or --model FILE from tune");
    Solver solver =
        model == null
            ? Solver.shipped(phaseNoise, options.seed)
            : Solver.of(Model.load(model), model.toString(), phaseNoise, options.seed);
    try (MatrixReader reader = open(table);
        SettingsFile file = withSettings ? new SettingsFile() : null) {
      Keeping.writeResults(table, out -> solveAll(reader, solver, file, out));
      if (file != null) {
        file.save(table.resolveSibling(SETTINGS));
      }
    }
  }

  /** Plans every matrix before the chip is opened, so that a refusal wastes no reading. */
  private void solveOnChip(Twin twin, Function<Integer, TunedModel> modelFor, Path table) {
    InputException.require(
        phaseNoise == 0, "--phase-noise is for the ideal simulation, not a chip");
    Map<Integer, TunedModel> models = new HashMap<>();
    List<Solver.Job> jobs = new ArrayList<>();
    List<Solution> expected = new ArrayList<>();
    boolean twinAlone = withSettings && !chips.isChosen();
    try (MatrixReader reader = open(table);
        SettingsFile file = withSettings ? new SettingsFile() : null) {
      for (MatrixReader.Entry entry = reader.next(); entry != null; entry = reader.next()) {
        jobs.add(plan(reader, entry, m -> models.computeIfAbsent(m.order(), modelFor).plan(m)));
        SymmetricMatrix matrix = SymmetricMatrix.of(entry.real(), entry.imaginary());
        TunedModel tuned = requireNonNull(models.get(matrix.order()));
        if (file != null) {
          file.add(tuned.model().place(matrix), tuned.phases(matrix), tuned.volts(matrix));
        }
        if (twinAlone) {
          expected.add(tuned.solve(matrix));
        }
      }
      if (file != null) {
        file.save(table.resolveSibling(SETTINGS));
      }
    }
    if (twinAlone) {
      System.out.println("No chip was chosen, so the answers are those that the twin expects.");
      Keeping.writeResults(table, out -> write(expected, out));
    } else {
      read(twin, jobs, order -> requireNonNull(models.get(order)), table);
    }
  }

  /** If the run has to stop, the answers that were sound until then are still written. */
  private void read(Twin twin, List<Solver.Job> jobs, IntFunction<TunedModel> models, Path table) {
    ChipDesign design = twin.survey().design();
    String settings = "solving " + jobs.size() + " matrices from " + source + " with " + model;
    List<Solution> solutions = new ArrayList<>();
    try (Chip chip =
        chips.onBench()
            ? chips.open(design, options.folder().path(), settings)
            : chips.open(design)) {
      ChipRun run = ChipRun.start(chip, twin, System.out::println);
      run.solve(jobs, models, solutions::add);
      System.out.println(run);
    } catch (InputException e) {
      if (solutions.isEmpty()) {
        throw e;
      }
      throw new InputException(
          Text.format(
              "%s. The first %d of %d answers were sound, and are in %s",
              e.getMessage(), solutions.size(), jobs.size(), table),
          e);
    } finally {
      if (!solutions.isEmpty()) {
        Keeping.writeResults(table, out -> write(solutions, out));
      }
    }
  }

  /** The given model as it is, or else a signed one for this chip, kept for the next run. */
  private TunedModel untuned(Twin twin, Path twinSource, int order) {
    if (model != null) {
      TunedModel asItIs = TunedModel.of(Model.load(model), twin);
      System.out.println(model + " is not tuned to this chip. It is run as a " + asItIs);
      return asItIs;
    }
    String name =
        Text.format("signed-%dx%d-%s-%d.json", order, order, digest(twinSource), options.seed);
    Path cached = options.folder().path().resolve(name);
    if (Files.exists(cached)) {
      return TunedModel.of(TunedModel.load(cached).model(), twin);
    }
    TunedModel tuned;
    try (ProgressBar bar = new ProgressBar(Text.format("Training %dx%d", order, order))) {
      Model signed = Tuning.signedModel(twin.design(), order, options.seed, bar.part(0.7));
      tuned = TunedModel.of(signed, twin).retrained(options.seed, bar.part(0.3));
    }
    tuned.save(cached);
    System.out.println("Trained a " + tuned + ". It is kept in " + cached);
    return tuned;
  }

  private static String digest(Path file) {
    try {
      return Hashing.sha256().hashBytes(Files.readAllBytes(file)).toString().substring(0, 12);
    } catch (IOException e) {
      throw InputException.of("cannot read " + file, e);
    }
  }

  private Solver.Job plan(
      MatrixReader reader,
      MatrixReader.Entry entry,
      Function<SymmetricMatrix, Solver.Job> planner) {
    if (entry.id() != null) {
      ids.add(entry.id());
    }
    try {
      return planner.apply(SymmetricMatrix.of(entry.real(), entry.imaginary()));
    } catch (InputException e) {
      throw reader.error(entry, String.valueOf(e.getMessage()));
    }
  }

  private MatrixReader open(Path table) {
    AtomicFile.checkWritable(table, MatrixOptions.file(source), model, twinFile);
    if (withSettings) {
      AtomicFile.checkWritable(table.resolveSibling(SETTINGS), MatrixOptions.file(source));
    }
    return matrices.open(source);
  }

  private void solveAll(
      MatrixReader reader, Solver solver, @Nullable SettingsFile settings, OutputStream out)
      throws IOException {
    List<Solver.Job> jobs = new ArrayList<>();
    for (MatrixReader.Entry entry = reader.next(); entry != null; entry = reader.next()) {
      Solver.Job job = plan(reader, entry, solver::plan);
      jobs.add(job);
      if (settings != null) {
        settings.add(job.placement(), job.phases());
      }
      if (jobs.size() == CHUNK) {
        write(solver.run(jobs), out);
        jobs.clear();
      }
    }
    write(solver.run(jobs), out);
  }

  private void write(List<Solution> solutions, OutputStream out) throws IOException {
    StringBuilder rows = new StringBuilder();
    if (solved == 0) {
      rows.append("matrix,index,predicted,exact,low,high").append(ids.isEmpty() ? "\n" : ",id\n");
    }
    for (Solution solution : solutions) {
      solved++;
      String id = ids.isEmpty() ? "" : "," + Text.csvCell(ids.remove());
      double[] predicted = solution.predicted();
      double[] exact = solution.exact();
      double[] low = solution.low();
      double[] high = solution.high();
      for (int i = 0; i < exact.length; i++) {
        rows.append(solved).append(',').append(i + 1).append(',');
        rows.append(NumberOutput.toString(predicted[i], true)).append(',');
        rows.append(NumberOutput.toString(exact[i], true)).append(',');
        rows.append(NumberOutput.toString(low[i], true)).append(',');
        rows.append(NumberOutput.toString(high[i], true)).append(id).append('\n');
      }
      if (shown.size() < SHOWN) {
        shown.add(solution);
      }
      counts.put(solution.model(), counts.getOrDefault(solution.model(), 0) + 1);
      squaredErrors += Math.pow(solution.relativeError(), 2);
    }
    out.write(rows.toString().getBytes(UTF_8));
  }

  private void report() {
    for (Solution solution : shown) {
      System.out.println(solution);
    }
    if (solved > 1) {
      System.out.println(Text.format("%d matrices, the first %d shown", solved, shown.size()));
      counts.forEach((name, count) -> System.out.println("  " + count + " by " + name));
      double rmse = Math.sqrt(squaredErrors / (double) solved);
      System.out.println("RMSE " + Text.percent(rmse) + " of each matrix's largest element");
    }
  }
}
