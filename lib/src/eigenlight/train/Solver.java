package eigenlight.train;

import com.google.common.base.Suppliers;
import eigenlight.data.Placement;
import eigenlight.data.SymmetricMatrix;
import eigenlight.io.InputException;
import eigenlight.optics.Hardware;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.Supplier;

/** Brings matrices into a model's domain, sends them through its optics, and scales back. */
public final class Solver {
  // A typical error, as a share of the largest element, that is not worth a second model.
  private static final double GOOD_ENOUGH = 0.015;

  /** Gives the eigenvalues of placed matrices, one matrix after another: a simulation or a chip. */
  @FunctionalInterface
  public interface Optics {
    double[] predict(List<SymmetricMatrix> placed);
  }

  private record Route(String name, Model model, Optics optics) {}

  /** A matrix with its model chosen and its place in that model's domain found. */
  public static final class Job {
    private final SymmetricMatrix matrix;
    private final Route route;
    private final Placement placement;

    private Job(SymmetricMatrix matrix, Route route, Placement placement) {
      this.matrix = matrix;
      this.route = route;
      this.placement = placement;
    }

    private boolean isRare() {
      return route.model().isRare(placement.matrix());
    }

    private double typicalError() {
      return placement.scale() * route.model().origin().validationRmse();
    }
  }

  private final Function<SymmetricMatrix, Job> planner;

  private Solver(Function<SymmetricMatrix, Job> planner) {
    this.planner = planner;
  }

  /** For any symmetric matrix of order 2 to 4, with the shipped models. */
  public static Solver shipped() {
    return shipped(0, 0);
  }

  /** The same under one draw of phase noise for each model. */
  public static Solver shipped(double phaseNoise, long seed) {
    Map<Integer, Route> chips = new HashMap<>();
    Map<Integer, Route> wide = new HashMap<>();
    Function<Integer, Route> chip =
        n -> simulated(Models.chipName(n) + " (paper's chip)", Models.chip(n), phaseNoise, seed);
    Function<Integer, Route> signed =
        n -> simulated(Models.signedName(n) + " (wider mesh)", Models.signed(n), phaseNoise, seed);
    return new Solver(
        matrix ->
            choose(
                matrix,
                chips.computeIfAbsent(matrix.order(), chip),
                () -> wide.computeIfAbsent(matrix.order(), signed)));
  }

  // The paper's chip takes what reaches its domain exactly, unless it would do much worse there.
  private static Job choose(SymmetricMatrix matrix, Route chip, Supplier<Route> wide) {
    Optional<Job> onChip = place(matrix, chip).filter(job -> !job.isRare());
    if (onChip.isPresent()
        && onChip.get().typicalError() <= GOOD_ENOUGH * matrix.largestElement()) {
      return onChip.get();
    }
    Job signed = place(matrix, wide.get()).orElseThrow();
    // A raised diagonal makes a matrix unlike the chip's examples, so it earns no allowance.
    return onChip
        .filter(
            job ->
                job.typicalError() <= (job.placement.shift() < 0 ? 1 : 3) * signed.typicalError())
        .orElse(signed);
  }

  /** With one model, in simulation. */
  public static Solver of(Model model, String name) {
    return of(model, name, 0, 0);
  }

  /** The same under one draw of phase noise. */
  public static Solver of(Model model, String name, double phaseNoise, long seed) {
    return of(model, name, simulated(name, model, phaseNoise, seed).optics());
  }

  /** With one model on other optics, such as a chip. */
  public static Solver of(Model model, String name, Optics optics) {
    Route route = new Route(name, model, optics);
    return new Solver(matrix -> new Job(matrix, route, model.place(matrix)));
  }

  /** Chooses a matrix's model, or refuses the matrix, without using the optics. */
  public Job plan(SymmetricMatrix matrix) {
    // An eigenvalue or a shift is at most the order times the largest element.
    if (Double.isInfinite(4.0 * matrix.order() * matrix.largestElement())) {
      throw new InputException("elements this near 1.8e308 could overflow an eigenvalue");
    }
    return planner.apply(matrix);
  }

  public Solution solve(String matrix) {
    return solve(SymmetricMatrix.parse(matrix));
  }

  public Solution solve(SymmetricMatrix matrix) {
    return run(List.of(plan(matrix))).get(0);
  }

  /** Solves planned matrices, each model's in one batch, and keeps their order. */
  public List<Solution> run(List<Job> jobs) {
    Map<String, List<Integer>> byModel = new LinkedHashMap<>();
    for (int i = 0; i < jobs.size(); i++) {
      byModel.computeIfAbsent(jobs.get(i).route.name(), name -> new ArrayList<>()).add(i);
    }
    Solution[] solutions = new Solution[jobs.size()];
    for (List<Integer> indices : byModel.values()) {
      List<SymmetricMatrix> placed = new ArrayList<>();
      for (int index : indices) {
        placed.add(jobs.get(index).placement.matrix());
      }
      Route route = jobs.get(indices.get(0)).route;
      double[] outputs = route.optics().predict(placed);
      int at = 0;
      for (int index : indices) {
        Job job = jobs.get(index);
        double[] predicted = new double[job.matrix.order()];
        for (int i = 0; i < predicted.length; i++) {
          predicted[i] = job.placement.restore(outputs[at++]);
        }
        solutions[index] =
            new Solution(job.matrix, predicted, route.name(), job.typicalError(), job.isRare());
      }
    }
    return Arrays.asList(solutions);
  }

  private static Optional<Job> place(SymmetricMatrix matrix, Route route) {
    return route.model().domain().place(matrix).map(placement -> new Job(matrix, route, placement));
  }

  private static Route simulated(String name, Model model, double phaseNoise, long seed) {
    // Many a model is only asked for its domain, so its engine waits for the first matrix.
    Supplier<Predictor> predictor =
        Suppliers.memoize(
            () ->
                new Predictor(model, Hardware.IDEAL)
                    .drawPhaseNoise(phaseNoise, new SplittableRandom(seed)));
    return new Route(name, model, placed -> predictor.get().predict(placed));
  }

  @Override
  public String toString() {
    return "a solver: try solve(\"4 1; 1 3\")";
  }
}
