import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import eigenlight.chip.Twin;
import eigenlight.io.InputException;
import eigenlight.io.Names;
import eigenlight.io.Text;
import eigenlight.report.Output;
import eigenlight.train.Solution;
import eigenlight.train.Solver;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Writes each answer to solve's tables as it comes, and keeps only a summary of them. */
final class AnswerTables implements AutoCloseable {
  static final String EIGENVALUES = "eigenvalues.csv";

  private static final String EIGENVECTORS = "eigenvectors.csv";
  private static final String SETTINGS = "settings.csv";
  private static final int SHOWN = 5;
  private static final double[] NONE = {};

  private final Output output;
  private final @Nullable RaggedTable vectors;
  private final @Nullable RaggedTable settings;
  private final List<Solution> shown = new ArrayList<>();
  private final Map<String, Integer> counts = new LinkedHashMap<>();
  // The file's ids of the matrices that are planned and not yet answered, if it has ids.
  private final Queue<String> ids = new ArrayDeque<>();
  private OutputStream eigenvalues = OutputStream.nullOutputStream();
  private String drive = "";
  private boolean hasPasses;
  private long count;
  private double squaredErrors;

  /** Fails now if a table could not be written. */
  AnswerTables(Output output, boolean withVectors, boolean withSettings) {
    this.output = output;
    vectors = withVectors ? table(EIGENVECTORS) : null;
    settings = withSettings ? table(SETTINGS) : null;
  }

  private RaggedTable table(String name) {
    output.file(name);
    return new RaggedTable();
  }

  /** Runs the work that adds the answers. If it throws, the earlier run's tables stay. */
  void write(Runnable work) {
    output.write(
        EIGENVALUES,
        stream -> {
          eigenvalues = stream;
          work.run();
        });
    if (vectors != null) {
      output.write(
          EIGENVECTORS,
          out -> vectors.writeTo(out, "index", "component#", "degrees", "imaginary#"));
    }
    if (settings != null) {
      String[] groups = {"shift", "scale", "element#", "phase#", drive + "#"};
      output.write(SETTINGS, out -> settings.writeTo(out, hasPasses ? "pass" : null, groups));
    }
  }

  /** Notes the id of the next matrix to be planned, if the file gives it one. */
  void expect(@Nullable String id) {
    if (id != null) {
      ids.add(id);
    }
  }

  void add(Solution solution) {
    StringBuilder rows = new StringBuilder();
    if (count++ == 0) {
      rows.append("matrix,index,predicted,exact,low,high").append(ids.isEmpty() ? "\n" : ",id\n");
    }
    String id = ids.isEmpty() ? "" : "," + Text.csvCell(ids.remove());
    double[] predicted = solution.predicted();
    double[] exact = solution.exact();
    double[] low = solution.low();
    double[] high = solution.high();
    for (int i = 0; i < exact.length; i++) {
      rows.append(count).append(',').append(i + 1);
      appendCells(rows, predicted[i], exact[i], low[i], high[i]).append(id).append('\n');
    }
    try {
      eigenvalues.write(rows.toString().getBytes(UTF_8));
    } catch (IOException e) {
      throw InputException.of("cannot write " + EIGENVALUES, e);
    }
    for (int i = 0; vectors != null && i < exact.length; i++) {
      double[] degrees = {solution.degrees()[i]};
      double[] imaginary = solution.matrix().isComplex() ? solution.imaginaryVectors()[i] : NONE;
      vectors.add(count, i + 1, solution.vectors()[i], degrees, imaginary);
    }
    if (shown.size() < SHOWN) {
      shown.add(solution);
    }
    counts.put(solution.model(), counts.getOrDefault(solution.model(), 0) + 1);
    squaredErrors += Math.pow(solution.relativeError(), 2);
  }

  boolean wantsSettings() {
    return settings != null;
  }

  /** Each pass's phases for the answer that was added last, with the twin's settings if any. */
  void addSettings(Solver.Job job, List<double[]> passes, @Nullable Twin twin) {
    hasPasses |= passes.size() > 1;
    drive = twin == null ? drive : Names.of(twin.control());
    double[] shift = {job.placement().shift()};
    double[] scale = {job.placement().scale()};
    for (int pass = 0; settings != null && pass < passes.size(); pass++) {
      double[] phases = passes.get(pass);
      double[] driven = twin == null ? NONE : twin.settings(phases);
      settings.add(count, pass + 1, shift, scale, job.row(), phases, driven);
    }
  }

  long count() {
    return count;
  }

  void report() {
    for (Solution solution : shown) {
      System.out.println(solution);
    }
    if (count > 1) {
      System.out.println(Text.format("%d matrices, the first %d shown", count, shown.size()));
      counts.forEach((name, each) -> System.out.println("  " + each + " by " + name));
      double rmse = Math.sqrt(squaredErrors / (double) count);
      System.out.println("RMSE " + Text.percent(rmse) + " of each matrix's largest element");
    }
  }

  @Override
  public void close() {
    if (vectors != null) {
      vectors.close();
    }
    if (settings != null) {
      settings.close();
    }
  }

  /** Adds each number after a comma, in the fewest digits that give it back exactly. */
  static StringBuilder appendCells(StringBuilder row, double... values) {
    for (double value : values) {
      row.append(',').append(NumberOutput.toString(value, true));
    }
    return row;
  }
}
