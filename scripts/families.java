//SOURCES ../lib/Fast.java

import eigenlight.cli.Cli;
import eigenlight.cli.ExperimentOptions;
import eigenlight.data.Families;
import eigenlight.data.MatrixKind;
import eigenlight.data.SymmetricMatrix;
import eigenlight.io.Names;
import eigenlight.report.Output;
import eigenlight.report.Rows;
import eigenlight.report.Summary;
import eigenlight.train.Models;
import eigenlight.train.Solution;
import eigenlight.train.Solver;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import tech.tablesaw.api.Table;

@Command(
    name = "families",
    description = "The shipped models' errors and intervals, by kind of matrix.")
final class families implements Runnable {
  @Mixin ExperimentOptions options;

  public static void main(String[] args) {
    Cli.run(new families(), args);
  }

  @Override
  public void run() {
    Output output = new Output(options.folder());
    Solver solver = Solver.shipped();
    Summary summary = new Summary();
    Rows rows = new Rows("order", "family", "rmse", "half width", "inside");
    int count = options.quick ? 250 : 2000;
    for (int order = 2; order <= Models.HIGHEST_ORDER; order++) {
      for (Map.Entry<String, Supplier<SymmetricMatrix>> family : draws(order).entrySet()) {
        List<Solver.Job> jobs =
            Stream.generate(family.getValue()).limit(count).map(solver::plan).toList();
        double errors = 0;
        double widths = 0;
        double inside = 0;
        for (Solution s : solver.run(jobs)) {
          double largest = Math.max(Double.MIN_NORMAL, s.matrix().largestElement());
          errors += Math.pow(s.relativeError(), 2) / count;
          widths += Math.pow((s.high()[0] - s.low()[0]) / 2 / largest, 2) / count;
          for (int i = 0; i < order; i++) {
            inside += s.low()[i] <= s.exact()[i] && s.exact()[i] <= s.high()[i] ? 1 : 0;
          }
        }
        inside /= count * order;
        rows.add(order, family.getKey(), Math.sqrt(errors), Math.sqrt(widths), inside);
        summary.add(order, family.getKey(), "relative-rmse", Math.sqrt(errors));
        summary.add(order, family.getKey(), "inside-interval", inside);
      }
    }
    Table table = rows.table("As shares of each matrix's largest element, and of the eigenvalues");
    output.save(summary);
    output.save("families", table);
    System.out.println(table.printAll());
    System.out.println(output);
  }

  // The kinds that the models trained on, and five that they did not.
  private Map<String, Supplier<SymmetricMatrix>> draws(int n) {
    Map<String, Supplier<SymmetricMatrix>> draws = new LinkedHashMap<>();
    for (MatrixKind kind : MatrixKind.values()) {
      draws.put(Names.of(kind), Families.of(kind, n, options.seed));
    }
    Random r = new Random(options.seed);
    draws.put("unseen: signs", () -> SymmetricMatrix.of(n, (i, j) -> r.nextBoolean() ? 1 : -1));
    draws.put(
        "unseen: tridiagonal",
        () -> SymmetricMatrix.of(n, (i, j) -> j - i > 1 ? 0 : r.nextGaussian()));
    draws.put(
        "unseen: heavy tails",
        () -> SymmetricMatrix.of(n, (i, j) -> Math.tan(Math.PI * r.nextDouble())));
    draws.put(
        "unseen: Toeplitz",
        () -> {
          double[] bands = r.doubles(n, -1, 1).toArray();
          return SymmetricMatrix.of(n, (i, j) -> bands[j - i]);
        });
    draws.put(
        "unseen: Cauchy",
        () -> {
          double[] x = r.doubles(n, 0.1, 3).toArray();
          return SymmetricMatrix.of(n, (i, j) -> 1 / (x[i] + x[j]));
        });
    return draws;
  }
}
