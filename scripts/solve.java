//SOURCES ../lib/Lib.java
//SOURCES solve/AnswerTables.java solve/Backend.java solve/ChipBackend.java solve/RaggedTable.java
// A class archive shortens start-up. The JVM would log its making to standard output.
//CDS
//RUNTIME_OPTIONS -Xlog:disable -XX:-UsePerfData

import eigenlight.chip.TunedModel;
import eigenlight.cli.ChipOptions;
import eigenlight.cli.Cli;
import eigenlight.cli.MatrixOptions;
import eigenlight.cli.RunOptions;
import eigenlight.data.SymmetricMatrix;
import eigenlight.data.files.MatrixReader;
import eigenlight.io.InputException;
import eigenlight.io.Text;
import eigenlight.report.Output;
import eigenlight.train.Model;
import eigenlight.train.Solver;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "solve",
    description = "Estimates the eigenvalues of symmetric or Hermitian matrices with light.")
final class solve implements Runnable {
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
      description = "Also write the phases, and with a twin the volts, to settings.csv.")
  boolean withSettings;

  @Option(names = "--vectors", description = "Also find the eigenvectors, for eigenvectors.csv.")
  boolean withVectors;

  @Mixin MatrixOptions matrices;
  @Mixin ChipOptions chips;
  @Mixin RunOptions options;

  // Why a run on a chip had to stop, once it had given some sound answers.
  private @Nullable InputException stop;

  public static void main(String[] args) {
    Cli.run(new solve(), args);
  }

  @Override
  public void run() {
    options.refuseFigureOptions();
    Path file = MatrixOptions.file(source);
    Output output = new Output(options.folder(), file, model, twinFile, chips.chipFile());
    Path table = output.file(AnswerTables.EIGENVALUES);
    boolean tuned = model != null && TunedModel.FORMAT.isOf(model);
    try (Backend backend = tuned || twinFile != null ? onChip(tuned) : simulation();
        AnswerTables answers = new AnswerTables(output, withVectors, withSettings)) {
      // Each matrix of a file is checked before a chip is opened. A pipe can be read only once.
      boolean checksFirst = backend.readsAChip() && file != null && Files.isRegularFile(file);
      String ofAll = checksFirst ? " of " + countCovered(backend) : "";
      answers.write(() -> solveAll(backend, answers));
      if (stop != null) {
        throw new InputException(
            Text.format(
                "%s. The first %d%s answers were sound, and are in %s",
                stop.getMessage(), answers.count(), ofAll, table),
            stop);
      }
      backend.report();
      answers.report();
    }
    System.out.println("Results are in " + table);
  }

  private Backend simulation() {
    InputException.require(
        !chips.isChosen() && chips.chipFile() == null,
        "a chip needs --twin FILE from calibrate, or --model FILE from tune");
    if (!options.isGiven("--phase-noise")) {
      options.refuse("it draws the noise of --phase-noise, which is not given", "--seed");
    }
    Solver solver =
        model == null
            ? Solver.shipped(phaseNoise, options.seed)
            : Solver.of(Model.load(model), model.toString(), phaseNoise, options.seed);
    return new Backend.Simulation(withVectors ? solver.withVectors() : solver);
  }

  private Backend onChip(boolean tuned) {
    options.refuse("it is for the ideal simulation, and a chip has its own noise", "--phase-noise");
    if (tuned) {
      options.refuse("a tuned model holds its own twin; tune again to use another", "--twin");
    }
    if (model != null) {
      options.refuse("the model is given, so nothing is trained", "--seed");
    }
    String run = "solving the matrices from " + source + " with " + model;
    boolean reads = !withSettings || chips.isChosen();
    return new ChipBackend(model, twinFile, withVectors, chips, options, reads ? run : null);
  }

  private long countCovered(Backend backend) {
    long count = 0;
    try (MatrixReader reader = matrices.open(source)) {
      for (MatrixReader.Entry entry = reader.next(); entry != null; entry = reader.next()) {
        plan(backend, reader, entry);
        count++;
      }
    }
    return count;
  }

  /** Readings are costly, so a run on a chip that has to stop keeps the answers that it has. */
  private void solveAll(Backend backend, AnswerTables answers) {
    List<Solver.Job> jobs = new ArrayList<>();
    try (MatrixReader reader = matrices.open(source)) {
      for (MatrixReader.Entry entry = reader.next(); entry != null; entry = reader.next()) {
        jobs.add(plan(backend, reader, entry));
        answers.expect(entry.id());
        if (jobs.size() == CHUNK) {
          backend.solve(jobs, answers);
          jobs.clear();
        }
      }
      backend.solve(jobs, answers);
    } catch (InputException e) {
      if (!backend.readsAChip() || answers.count() == 0) {
        throw e;
      }
      stop = e;
    }
  }

  private static Solver.Job plan(Backend backend, MatrixReader reader, MatrixReader.Entry entry) {
    try {
      return backend.plan(SymmetricMatrix.of(entry.real(), entry.imaginary()));
    } catch (InputException e) {
      throw reader.error(entry, String.valueOf(e.getMessage()));
    }
  }
}
