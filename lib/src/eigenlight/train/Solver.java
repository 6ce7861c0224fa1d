package eigenlight.train;

import eigenlight.data.Evaluation;
import eigenlight.data.Placement;
import eigenlight.data.Samples;
import eigenlight.data.SymmetricMatrix;
import eigenlight.io.InputException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;

/** Brings matrices into a model's domain, sends them through its optics, and scales back. */
public final class Solver {
  /** Gives the eigenvalues of placed matrices, one matrix after another: a simulation or a chip. */
  @FunctionalInterface
  public interface Optics {
    double[] predict(List<SymmetricMatrix> placed);
  }

  private record Route(String name, Model model, Optics optics) {}

  /** A matrix with its model chosen, after the exact steps that bring it to that model. */
  public static final class Job {
    private final SymmetricMatrix matrix;
    private final Route route;
    private final Placement placement;
    private final double typicalError;

    private Job(SymmetricMatrix matrix, Route route) {
      this.matrix = matrix;
      this.route = route;
      Model model = route.model();
      Placement within = model.placeInDomain(matrix);
      placement = within.then(model.form().place(within.matrix()));
      typicalError = placement.scale() == 0 ? 0 : within.scale() * model.origin().validationRmse();
    }

    public Model model() {
      return route.model();
    }

    public Placement placement() {
      return placement;
    }

    /** Every heater's phase for this matrix, in radians and not wrapped. */
    public double[] phases() {
      return model().regressor().phases(placement.matrix().upper());
    }

    /** The answer that the placed matrix's eigenvalues stand for, in any order. */
    public Solution answer(double[] outputs) {
      model().requireOrder(outputs.length);
      double[] sorted = outputs.clone();
      Arrays.sort(sorted);
      double scale = placement.scale();
      double[] predicted = new double[sorted.length];
      for (int i = 0; i < sorted.length; i++) {
        if (!Double.isFinite(sorted[i])) {
          throw new InputException(route.name() + " gives no finite answer for " + matrix);
        }
        predicted[sorted.length - 1 - i] = placement.restore(sorted[i]);
      }
      // A checkpoint has no validation error.
      double typical = typicalError > 0 ? typicalError / scale : 0;
      double halfWidth = scale * ErrorBar.halfWidth(placement.matrix(), sorted, typical);
      return new Solution(matrix, predicted, halfWidth, route.name(), typicalError);
    }
  }

  private final IntFunction<Route> routes;

  private Solver(IntFunction<Route> routes) {
    this.routes = routes;
  }

  /** For any symmetric matrix of order 2 to 8, with the shipped signed models. */
  public static Solver shipped() {
    return shipped(0, 0);
  }

  /** The same under one draw of phase noise for each model. */
  public static Solver shipped(double phaseNoise, long seed) {
    Map<Integer, Route> known = new ConcurrentHashMap<>();
    return new Solver(
        order ->
            known.computeIfAbsent(
                order,
                n -> {
                  Model model = Models.signed(n);
                  String mesh = " (simulated mesh " + model.network().mesh() + ")";
                  return new Route(
                      Models.signedName(n) + mesh,
                      model,
                      model.withPhaseNoise(phaseNoise, seed)::predict);
                }));
  }

  /** With one model, in simulation. */
  public static Solver of(Model model, String name) {
    return of(model, name, model::predict);
  }

  /** The same under one draw of phase noise. */
  public static Solver of(Model model, String name, double phaseNoise, long seed) {
    return of(model, name, model.withPhaseNoise(phaseNoise, seed)::predict);
  }

  /** With one model on other optics, such as a chip. */
  public static Solver of(Model model, String name, Optics optics) {
    String electronics = model.network().electronicNonlinearity();
    Route route =
        new Route(electronics.isEmpty() ? name : name + " (" + electronics + ")", model, optics);
    return new Solver(order -> route);
  }

  /** Chooses a matrix's model, or refuses the matrix, without using the optics. */
  public Job plan(SymmetricMatrix matrix) {
    // An eigenvalue or a shift is at most the order times the largest element.
    if (Double.isInfinite(4.0 * matrix.order() * matrix.largestElement())) {
      throw new InputException("elements this near 1.8e308 could overflow an eigenvalue");
    }
    return new Job(matrix, routes.apply(matrix.order()));
  }

  public Solution solve(String matrix) {
    return solve(SymmetricMatrix.parse(matrix));
  }

  public Solution solve(SymmetricMatrix matrix) {
    return run(List.of(plan(matrix))).get(0);
  }

  /** Scores the sorted answers. A deviation from {@code tolerance} on counts as wrong. */
  public Evaluation evaluate(Samples samples, double tolerance) {
    List<Solution> solutions = run(samples.stream().map(this::plan).toList());
    double[] predicted =
        solutions.stream().flatMapToDouble(s -> Arrays.stream(s.predicted())).toArray();
    return new Evaluation(samples, predicted, tolerance);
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
      int order = route.model().order();
      double[] outputs = route.optics().predict(placed);
      if (outputs.length != order * placed.size()) {
        throw new InputException(
            outputs.length + " answers came for " + placed.size() + " matrices");
      }
      int at = 0;
      for (int index : indices) {
        solutions[index] = jobs.get(index).answer(Arrays.copyOfRange(outputs, at, at + order));
        at += order;
      }
    }
    return Arrays.asList(solutions);
  }

  @Override
  public String toString() {
    return "a solver: try solve(\"4 1; 1 3\")";
  }
}
