//SOURCES ../lib/Core.java ../lib/FastJvm.java
//SOURCES ../lib/src/eigenlight/train/ElectronicNetwork.java ../lib/src/eigenlight/engine/Perceptron.java

import eigenlight.cli.Cli;
import eigenlight.cli.ExperimentOptions;
import eigenlight.cli.ProgressBar;
import eigenlight.data.Baseline;
import eigenlight.data.Dataset;
import eigenlight.data.Datasets;
import eigenlight.data.Evaluation;
import eigenlight.data.Form;
import eigenlight.data.Samples;
import eigenlight.data.SymmetricMatrix;
import eigenlight.optics.ChipDesign;
import eigenlight.optics.Network;
import eigenlight.report.Figure;
import eigenlight.report.Output;
import eigenlight.report.Plot;
import eigenlight.report.Plot.Mark;
import eigenlight.report.Summary;
import eigenlight.train.ElectronicNetwork;
import eigenlight.train.Model;
import eigenlight.train.Parallel;
import eigenlight.train.Progress;
import eigenlight.train.Recipe;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "passes", description = "Depth from reading one small chip several times.")
final class passes implements Runnable {
  /** A dataset, and the error that its panel shows. */
  private record Task(Dataset data, ToDoubleFunction<Evaluation> error, String metric) {}

  /** One curve's errors, with the multiplications that each point takes. */
  private record Curve(List<Double> errors, List<Double> multiplications) {}

  private enum Kind {
    LIGHT,
    /** No pass sees another, so the network is wide and not deep. */
    INDEPENDENT,
    ELECTRONIC
  }

  @Mixin ExperimentOptions options;

  private final Summary summary = new Summary();
  private int[] counts = {};

  public static void main(String[] args) {
    Cli.run(new passes(), args);
  }

  @Override
  public void run() {
    Output output = new Output(options.folder());
    counts = options.quick ? new int[] {1, 2, 4} : new int[] {1, 2, 4, 8, 16};
    Dataset signed = options.quick ? Datasets.signed(4, 2000).first(1000) : Datasets.signed(4);
    Dataset papers = options.quick ? Datasets.paper(8, 1000).first(1000) : Datasets.paper(8);
    Task small = new Task(signed, scores -> 100 * scores.relativeError(), "relative-rmse-percent");
    Task large = new Task(papers, Evaluation::rmse, "rmse");

    String percent = "test RMSE / largest element (%)";
    Plot meshes = new Plot("Signed 4×4", "passes", percent).logX().logY();
    Plot deep = new Plot("The paper's 8×8 data, on 8 m8", "passes", "test RMSE").logX();
    Plot cost =
        new Plot("Signed 4×4, by electronic cost", "multiplications", percent).logX().logY();
    try (ProgressBar bar = new ProgressBar("Training")) {
      Progress each = bar.part(1.0 / 9);
      for (int modes : new int[] {4, 6, 8, 12}) {
        Curve light = add(meshes, small, modes, Kind.LIGHT, modes + " m" + modes, each);
        if (modes == 8) {
          add(cost, "8 m8", light);
        }
      }
      add(meshes, small, 8, Kind.INDEPENDENT, "8 m8, passes apart", each);
      add(cost, "electronic network", curve(small, 8, Kind.ELECTRONIC, "electronic network", each));
      add(deep, large, 8, Kind.LIGHT, "8 m8", each);
      add(deep, large, 8, Kind.INDEPENDENT, "8 m8, passes apart", each);
      add(deep, large, 8, Kind.ELECTRONIC, "electronic network", each);
    }
    add(cost, "Jacobi rotations", jacobi(small, 16));
    jacobi(large, 100);
    addBaselines(meshes, small);
    addBaselines(deep, large);

    output.save(summary);
    output.save(
        "passes",
        Figure.of(3, meshes, deep, cost).note("Ideal simulated meshes, lit at one input."));
    System.out.println(summary);
    System.out.println(output);
  }

  private Curve add(Plot plot, Task task, int modes, Kind kind, String name, Progress progress) {
    Curve curve = curve(task, modes, kind, name, progress);
    plot.line(name, Arrays.stream(counts).asDoubleStream().toArray(), values(curve.errors()));
    return curve;
  }

  private static void add(Plot plot, String name, Curve curve) {
    plot.line(name, values(curve.multiplications()), values(curve.errors()));
  }

  private void addBaselines(Plot plot, Task task) {
    Dataset data = task.data();
    for (Baseline baseline : Baseline.values()) {
      String name = baseline == Baseline.LINEAR ? "linear fit" : "constant";
      double error =
          report(task, name + ", same steps", baseline.evaluate(data, data.test(), Form.CENTRED));
      plot.level(name, baseline == Baseline.LINEAR ? Mark.DASHED : Mark.DASH_DOT, error);
    }
  }

  private Curve curve(Task task, int modes, Kind kind, String name, Progress progress) {
    Dataset data = task.data();
    Network onePass = Network.of(data.order(), ChipDesign.clements(modes));
    List<Network> networks =
        Arrays.stream(counts)
            .mapToObj(onePass::withPasses)
            .map(n -> kind == Kind.INDEPENDENT ? n.withMemory(0) : n)
            .toList();
    List<Evaluation> scores =
        Parallel.map(
            counts.length,
            options.threads(),
            i -> {
              Evaluation tested = test(networks.get(i), data, kind);
              progress.advance(1.0 / counts.length);
              return tested;
            });
    return new Curve(
        IntStream.range(0, counts.length)
            .mapToObj(i -> report(task, name + ", " + counts[i] + " passes", scores.get(i)))
            .toList(),
        networks.stream().map(network -> (double) network.multiplications()).toList());
  }

  private Evaluation test(Network network, Dataset data, Kind kind) {
    // One pass has batches of half the size, and plain Adam needs more of them.
    int steps = (options.quick ? 150 : 5000) * (network.passes() == 1 ? 4 : 1);
    Recipe recipe =
        options.applyTo(Recipe.best(network.passes())).threads(1).progress(Progress.NONE);
    // The control takes only the model's size and exact steps, so that model needs no training.
    Model model = recipe.steps(kind == Kind.ELECTRONIC ? 1 : steps).train(network, data);
    return kind == Kind.ELECTRONIC
        ? new ElectronicNetwork(model, data, recipe.steps(steps)).evaluate(data.test())
        : model.evaluate(data.test());
  }

  /** The classical method, stopped after more and more rotations. */
  private Curve jacobi(Task task, int most) {
    Samples test = task.data().test();
    List<Integer> rotations = IntStream.rangeClosed(1, 4).mapToObj(i -> i * most / 4).toList();
    List<Double> errors =
        rotations.stream()
            .map(
                count -> {
                  double[] all =
                      test.stream()
                          .flatMapToDouble(a -> Arrays.stream(rotated(a, count)))
                          .toArray();
                  return report(
                      task, "Jacobi, " + count + " rotations", new Evaluation(test, all, 1));
                })
            .toList();
    // Four for each other row, and about ten for the angle, with its roots and divisions.
    double each = 4 * (test.order() - 2) + 10;
    return new Curve(errors, rotations.stream().map(count -> each * count).toList());
  }

  // Each rotation clears the next element of the upper triangle. The diagonal is the estimate.
  private static double[] rotated(SymmetricMatrix matrix, int rotations) {
    int n = matrix.order();
    DMatrixRMaj a = matrix.realForm(0);
    for (int done = 0, p = 0, q = 1; done < rotations; done++) {
      double angle =
          Math.atan(2 * a.get(p, q) / (a.get(p, p) - a.get(q, q) + Double.MIN_NORMAL)) / 2;
      DMatrixRMaj turn = CommonOps_DDRM.identity(n);
      turn.set(p, p, Math.cos(angle));
      turn.set(q, q, Math.cos(angle));
      turn.set(q, p, Math.sin(angle));
      turn.set(p, q, -Math.sin(angle));
      a = CommonOps_DDRM.multTransA(turn, CommonOps_DDRM.mult(a, turn, null), null);
      if (++q == n) {
        p = (p + 1) % (n - 1);
        q = p + 1;
      }
    }
    DMatrixRMaj last = a;
    return IntStream.range(0, n).mapToDouble(i -> -last.get(i, i)).sorted().map(v -> -v).toArray();
  }

  private double report(Task task, String name, Evaluation scores) {
    double error = task.error().applyAsDouble(scores);
    summary.add(task.data().order(), name, task.metric(), error);
    return error;
  }

  private static double[] values(List<Double> list) {
    return list.stream().mapToDouble(Double::doubleValue).toArray();
  }
}
