package eigenlight.cli;

import eigenlight.report.Page;
import eigenlight.train.Recipe;
import picocli.CommandLine.Option;

/** The options of every experiment. */
public final class ExperimentOptions extends RunOptions {
  @Option(names = "--quick", description = "A small run, to try things out; not the paper's size.")
  public boolean quick;

  @Override
  Page page() {
    return quick
        ? super.page()
            .note("Quick run (--quick): smaller than the full experiment. Do not quote it.")
        : super.page();
  }

  /**
   * The paper's recipe with this run's seed, shortened in a quick run. Experiments share it and
   * {@link #repeats}, so that they agree on the numbers that several of them give.
   */
  public Recipe paperRecipe() {
    return applyTo(quick ? Recipe.paper().epochs(1000) : Recipe.paper());
  }

  /** How many trainings each of the paper's accuracies is the mean of. */
  public int repeats() {
    return quick ? 2 : 5;
  }
}
