package eigenlight.train;

import eigenlight.data.Evaluation;
import eigenlight.data.Placement;
import eigenlight.data.Question;
import eigenlight.data.Samples;
import eigenlight.data.SymmetricMatrix;
import eigenlight.io.InputException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Brings matrices into a model's domain, sends them through its optics, and scales back. */
public final class Solver {
  /** A model, and what turns its rows of inputs, end to end, into its rows of outputs. */
  private record Route(String name, Model model, UnaryOperator<double[]> optics) {}

  /** A matrix with its model chosen, after the exact steps that bring it to that model. */
  public static final class Job {
    // Restoring an eigenvalue rounds it, and so does EJML, by a few units in the last place.
    private static final double ROUNDING = 1e-15;

    private final Solver planner;
    private final SymmetricMatrix matrix;
    private final Route route;
    private final Placement placement;
    private final double[] row;
    private final double typicalError;

    private Job(Solver planner, SymmetricMatrix matrix, Route route) {
      this.planner = planner;
      this.matrix = matrix;
      this.route = route;
      Model model = route.model();
      Placement within = model.placeInDomain(matrix);
      placement = within.then(model.form().place(within.matrix()));
      row = model.question().row(placement.matrix());
      typicalError = placement.scale() == 0 ? 0 : within.scale() * model.origin().validationRmse();
    }

    public Model model() {
      return route.model();
    }

    public Placement placement() {
      return placement;
    }

    /** The network's inputs. */
    public double[] row() {
      return row.clone();
    }

    /** The answer that the network's outputs stand for. Its eigenvalues may be in any order. */
    public Solution answer(double[] outputs) {
      Question question = model().question();
      boolean finite = outputs.length == question.outputs();
      for (double output : outputs) {
        finite &= Double.isFinite(output);
      }
      if (!finite) {
        throw new InputException(route.name() + " gives no finite answer for " + matrix);
      }
      int order = question.order();
      double[] rising = Arrays.copyOf(outputs, order);
      Arrays.sort(rising);
      double[] estimates = new double[order];
      for (int i = 0; i < order; i++) {
        estimates[i] = rising[order - 1 - i];
      }
      // A checkpoint has no validation error.
      double typical = typicalError > 0 ? typicalError / placement.scale() : 0;
      double[] widths = Intervals.halfWidths(placement.matrix(), estimates, typical);
      List<Direction> directions = new ArrayList<>();
      for (int i = 0; question.vectors() && i < order; i++) {
        directions.add(
            new Direction(placement, question.projector(outputs, i), i, estimates, widths));
      }
      double rounding = ROUNDING * order * matrix.largestElement();
      for (int i = 0; i < order; i++) {
        estimates[i] = placement.restore(estimates[i]);
        widths[i] = placement.scale() * widths[i] + rounding;
      }
      return new Solution(matrix, estimates, widths, directions, route.name(), typicalError);
    }
  }

  private final Function<Question, Route> routes;
  private final boolean vectors;

  private Solver(Function<Question, Route> routes, boolean vectors) {
    this.routes = routes;
    this.vectors = vectors;
  }

  /**
   * With the shipped models, for any real matrix of order 2 to 8 and the smaller Hermitian ones.
   */
  public static Solver shipped() {
    return shipped(0, 0);
  }

  /** The same under one draw of phase noise for each model. */
  public static Solver shipped(double phaseNoise, long seed) {
    Map<String, Route> known = new ConcurrentHashMap<>();
    return new Solver(
        question ->
            known.computeIfAbsent(
                Models.name(question),
                name -> {
                  Model model = Models.answering(question);
                  int passes = model.network().passes();
                  String chip =
                      "simulated mesh "
                          + model.network().mesh()
                          + (passes > 1 ? ", " + passes + " passes" : "");
                  return new Route(
                      name + " (" + chip + ")", model, simulation(model, phaseNoise, seed));
                }),
        false);
  }

  /** With one model, in simulation. */
  public static Solver of(Model model, String name) {
    return of(model, name, 0, 0);
  }

  /** The same under one draw of phase noise. */
  public static Solver of(Model model, String name, double phaseNoise, long seed) {
    return single(model, name, simulation(model, phaseNoise, seed));
  }

  /**
   * With one model on other optics, such as a chip, which give the outputs for one row of inputs.
   */
  public static Solver on(Model model, String name, UnaryOperator<double[]> outputs) {
    int width = model.question().features();
    return single(
        model,
        name,
        rows ->
            IntStream.range(0, rows.length / width)
                .mapToObj(i -> outputs.apply(Arrays.copyOfRange(rows, i * width, (i + 1) * width)))
                .flatMapToDouble(Arrays::stream)
                .toArray());
  }

  private static Solver single(Model model, String name, UnaryOperator<double[]> optics) {
    String electronics = model.network().electronicNonlinearity();
    Route route =
        new Route(electronics.isEmpty() ? name : name + " (" + electronics + ")", model, optics);
    return new Solver(question -> route, false);
  }

  private static UnaryOperator<double[]> simulation(Model model, double phaseNoise, long seed) {
    return (phaseNoise == 0 ? model : model.withPhaseNoise(phaseNoise, seed)).regressor()
        ::predictRows;
  }

  /** The same with models that find the eigenvectors too. It refuses a model that does not. */
  public Solver withVectors() {
    return new Solver(routes, true);
  }

  /** Chooses a matrix's model, or refuses the matrix, without using the optics. */
  public Job plan(SymmetricMatrix matrix) {
    // An eigenvalue or a shift is at most the order times the largest element.
    if (Double.isInfinite(4.0 * matrix.order() * matrix.largestElement())) {
      throw new InputException("elements this near 1.8e308 could overflow an eigenvalue");
    }
    Question question = Question.about(matrix, vectors);
    Route route = routes.apply(question);
    if (vectors && !route.model().question().vectors()) {
      throw new InputException(
          route.name() + " finds no vectors; train a model with: " + question.trainingCommand());
    }
    return new Job(this, matrix, route);
  }

  /** Solves a real matrix given by all its rows. */
  public Solution solve(double[][] matrix) {
    return solve(SymmetricMatrix.of(matrix));
  }

  /** Solves a matrix such as {@code "4 1; 1 3"} or {@code "1 2i; -2i 1"}. */
  public Solution solve(String matrix) {
    return solve(SymmetricMatrix.parse(matrix));
  }

  /** Solves one matrix. For many, {@link #plan} and {@link #run} are quicker. */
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

  /**
   * Solves planned matrices, each model's in one batch, and keeps their order. They run on this
   * solver's optics, whichever solver planned them.
   */
  public List<Solution> run(List<Job> jobs) {
    Job[] own = new Job[jobs.size()];
    Map<String, List<Integer>> byModel = new LinkedHashMap<>();
    for (int i = 0; i < own.length; i++) {
      Job job = jobs.get(i);
      own[i] = job.planner == this ? job : plan(job.matrix);
      byModel.computeIfAbsent(own[i].route.name(), name -> new ArrayList<>()).add(i);
    }
    Solution[] solutions = new Solution[own.length];
    for (List<Integer> indices : byModel.values()) {
      Route route = own[indices.get(0)].route;
      int width = route.model().question().features();
      double[] rows = new double[indices.size() * width];
      for (int k = 0; k < indices.size(); k++) {
        System.arraycopy(own[indices.get(k)].row, 0, rows, k * width, width);
      }
      double[] outputs = route.optics().apply(rows);
      int each = outputs.length / indices.size();
      for (int k = 0; k < indices.size(); k++) {
        int index = indices.get(k);
        solutions[index] = own[index].answer(Arrays.copyOfRange(outputs, k * each, (k + 1) * each));
      }
    }
    return Arrays.asList(solutions);
  }

  @Override
  public String toString() {
    return "a solver: try solve(\"4 1; 1 3\")";
  }
}
