import eigenlight.data.SymmetricMatrix;
import eigenlight.train.Solution;
import eigenlight.train.Solver;
import java.util.List;

/** What answers the matrices: the ideal simulation, a twin, or a chip. */
interface Backend extends AutoCloseable {
  /** Chooses a matrix's model, or refuses the matrix, with no reading. */
  Solver.Job plan(SymmetricMatrix matrix);

  /** Adds the jobs' answers to the tables, in order. */
  void solve(List<Solver.Job> jobs, AnswerTables answers);

  default boolean readsAChip() {
    return false;
  }

  /** Prints how the run went, if there is anything to say. */
  default void report() {}

  @Override
  default void close() {}

  /** The engine, which takes many matrices at once. */
  record Simulation(Solver solver) implements Backend {
    @Override
    public Solver.Job plan(SymmetricMatrix matrix) {
      return solver.plan(matrix);
    }

    @Override
    public void solve(List<Solver.Job> jobs, AnswerTables answers) {
      List<Solution> solutions = solver.run(jobs);
      for (int i = 0; i < jobs.size(); i++) {
        answers.add(solutions.get(i));
        if (answers.wantsSettings()) {
          answers.addSettings(
              jobs.get(i), jobs.get(i).model().regressor().phasesByPass(jobs.get(i).row()), null);
        }
      }
    }
  }
}
