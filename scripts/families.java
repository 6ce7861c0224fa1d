//SOURCES ../lib/Fast.java

import eigenlight.cli.Cli;
import eigenlight.cli.ExperimentOptions;
import eigenlight.data.Baseline;
import eigenlight.data.Examples;
import eigenlight.data.Families;
import eigenlight.data.MatrixKind;
import eigenlight.data.Question;
import eigenlight.data.SymmetricMatrix;
import eigenlight.io.Names;
import eigenlight.report.Output;
import eigenlight.report.Rows;
import eigenlight.report.Summary;
import eigenlight.train.Model;
import eigenlight.train.Models;
import eigenlight.train.Solution;
import eigenlight.train.Solver;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.factory.DecompositionFactory_DDRM;
import org.ejml.interfaces.decomposition.EigenDecomposition_F64;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import tech.tablesaw.api.Table;

@Command(
    name = "families",
    description = "The shipped models' errors and bounds, by kind of matrix.")
final class families implements Runnable {
  // A direction is scored where its eigenvalue's gap is at least this share of the spectrum's
  // spread.
  private static final double CLEAR_GAP = 0.2;

  @Mixin ExperimentOptions options;

  private final Summary summary = new Summary();
  private final Rows values =
      new Rows("model", "family", "rmse", "half width", "inside", "constant", "linear");
  private final Rows directions =
      new Rows("model", "family", "median", "99th percentile", "inside", "constant", "linear");

  public static void main(String[] args) {
    Cli.run(new families(), args);
  }

  @Override
  public void run() {
    options.refuseFigureOptions();
    Output output = new Output(options.folder());
    for (boolean vectors : List.of(false, true)) {
      for (boolean hermitian : List.of(false, true)) {
        for (int order = 2; order <= Models.HIGHEST_ORDER; order++) {
          Models.find(new Question(order, hermitian, vectors)).ifPresent(this::score);
        }
      }
    }
    Table errors = values.table("Eigenvalues: errors over each matrix's largest element");
    Table angles =
        directions.table(
            "Directions with a clear gap: errors in degrees, and the baselines' medians");
    output.save(summary);
    output.save("families", errors);
    output.save("directions", angles);
    System.out.println(errors.printAll() + "\n" + angles.printAll() + "\n" + output);
  }

  private void score(Model model) {
    Question question = model.question();
    int count = options.quick ? 60 : 2000;
    Examples training = model.examples(model.standardData(10 * count).orElseThrow().training());
    Solver solver = Solver.of(model, "light");
    Solver constant = Solver.on(model, "constant", Baseline.CONSTANT.fit(training));
    Solver linear = Solver.on(model, "linear", Baseline.LINEAR.fit(training));
    draws(question)
        .forEach(
            (family, draw) -> {
              List<Solver.Job> jobs = Stream.generate(draw).limit(count).map(solver::plan).toList();
              List<Solution> found = solver.run(jobs);
              List<Solution> flat = constant.run(jobs);
              List<Solution> fitted = linear.run(jobs);
              double rmse = rms(found, Solution::relativeError);
              double inside =
                  found.stream().mapToDouble(families::shareInside).average().orElseThrow();
              values.add(
                  question.toString(),
                  family,
                  rmse,
                  rms(found, families::relativeHalfWidth),
                  inside,
                  rms(flat, Solution::relativeError),
                  rms(fitted, Solution::relativeError));
              summary.add(question.order(), question + ": " + family, "relative-rmse", rmse);
              if (question.vectors()) {
                DescriptiveStatistics angles = clearAngles(found);
                directions.add(
                    question.toString(),
                    family,
                    angles.getPercentile(50),
                    angles.getPercentile(99),
                    found.stream().mapToDouble(families::shareWithinBounds).average().orElseThrow(),
                    clearAngles(flat).getPercentile(50),
                    clearAngles(fitted).getPercentile(50));
              }
            });
  }

  // The kinds that the models trained on, and some that they did not.
  private Map<String, Supplier<SymmetricMatrix>> draws(Question question) {
    int n = question.order();
    Map<String, Supplier<SymmetricMatrix>> draws = new LinkedHashMap<>();
    for (MatrixKind kind : MatrixKind.values()) {
      draws.put(
          Names.of(kind),
          question.hermitian()
              ? Families.hermitian(kind, n, options.seed)
              : Families.of(kind, n, options.seed));
    }
    Random r = new Random(options.seed);
    Map<String, Supplier<SymmetricMatrix>> unseen = new LinkedHashMap<>();
    unseen.put("signs", () -> SymmetricMatrix.of(n, (i, j) -> r.nextBoolean() ? 1 : -1));
    unseen.put(
        "heavy tails", () -> SymmetricMatrix.of(n, (i, j) -> Math.tan(Math.PI * r.nextDouble())));
    unseen.put(
        "arrowhead",
        () -> SymmetricMatrix.of(n, (i, j) -> i == 0 || i == j ? r.nextGaussian() : 0));
    unseen.put(
        "two sublattices", () -> SymmetricMatrix.of(n, (i, j) -> (j - i) % 2 * r.nextGaussian()));
    unseen.put(
        "Hankel",
        () -> {
          double[] sums = r.doubles(2L * n, -1, 1).toArray();
          return SymmetricMatrix.of(n, (i, j) -> sums[i + j]);
        });
    unseen.forEach(
        (name, draw) ->
            draws.put(
                "unseen: " + name,
                question.hermitian()
                    ? () -> SymmetricMatrix.of(n, draw.get()::get, draw.get()::get)
                    : draw));
    Iterator<SymmetricMatrix> textbook =
        Stream.generate(() -> textbook(n)).flatMap(List::stream).iterator();
    draws.put("textbook", textbook::next);
    return draws;
  }

  // A ring, a chain, a star, a string's stiffness, and Wilkinson's, Clement's, Hilbert's and
  // Lehmer's.
  private static List<SymmetricMatrix> textbook(int n) {
    return Stream.<SymmetricMatrix.Elements>of(
            (i, j) -> j - i == 1 || j - i == n - 1 ? -1 : 0,
            (i, j) -> j - i == 1 ? -1 : 0,
            (i, j) -> i == 0 && j > 0 ? 1 : 0,
            (i, j) -> i == j ? 2 : j - i == 1 ? -1 : 0,
            (i, j) -> i == j ? Math.abs(i - (n - 1) / 2.0) : j - i == 1 ? 1 : 0,
            (i, j) -> j - i == 1 ? Math.sqrt(j * (n - j)) : 0,
            (i, j) -> 1.0 / (i + j + 1),
            (i, j) -> (i + 1.0) / (j + 1))
        .map(elements -> SymmetricMatrix.of(n, elements))
        .toList();
  }

  private static double rms(List<Solution> solutions, ToDoubleFunction<Solution> error) {
    return Math.sqrt(solutions.stream().mapToDouble(error).map(e -> e * e).average().orElseThrow());
  }

  private static double relativeHalfWidth(Solution s) {
    double largest = s.matrix().largestElement();
    double sum = Arrays.stream(s.high()).sum() - Arrays.stream(s.low()).sum();
    return largest > 0 ? sum / (2 * s.matrix().order() * largest) : 0;
  }

  private static double shareInside(Solution s) {
    return IntStream.range(0, s.matrix().order())
        .mapToDouble(i -> s.low()[i] <= s.exact()[i] && s.exact()[i] <= s.high()[i] ? 1 : 0)
        .average()
        .orElseThrow();
  }

  private static double shareWithinBounds(Solution s) {
    return IntStream.range(0, s.matrix().order())
        .mapToDouble(i -> angle(s, i) <= s.degrees()[i] ? 1 : 0)
        .average()
        .orElseThrow();
  }

  private static DescriptiveStatistics clearAngles(List<Solution> solutions) {
    DescriptiveStatistics angles = new DescriptiveStatistics();
    for (Solution s : solutions) {
      double[] exact = s.exact();
      double least = CLEAR_GAP * (exact[0] - exact[exact.length - 1]);
      for (int i = 0; i < exact.length; i++) {
        if ((i == 0 || exact[i - 1] - exact[i] > least)
            && (i == exact.length - 1 || exact[i] - exact[i + 1] > least)) {
          angles.addValue(angle(s, i));
        }
      }
    }
    return angles;
  }

  // From a found vector to the space of EJML's vectors for that eigenvalue, in degrees.
  private static double angle(Solution s, int index) {
    DMatrixRMaj real = s.matrix().realForm(0);
    int n = s.matrix().order();
    EigenDecomposition_F64<DMatrixRMaj> exact =
        DecompositionFactory_DDRM.eig(real.numRows, true, true);
    exact.decompose(real);
    double[][] parts = {s.vectors()[index], s.imaginaryVectors()[index]};
    double inside = 0;
    for (int k = 0; k < real.numRows; k++) {
      if (Math.abs(exact.getEigenvalue(k).real - s.exact()[index])
          <= 1e-9 * s.matrix().largestElement()) {
        double[] v = exact.getEigenVector(k).data;
        inside +=
            Math.pow(
                IntStream.range(0, v.length).mapToDouble(i -> v[i] * parts[i / n][i % n]).sum(), 2);
      }
    }
    return Math.toDegrees(Math.acos(Math.min(1, Math.sqrt(inside))));
  }
}
