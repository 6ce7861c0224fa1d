package eigenlight.cli;

import eigenlight.chip.Tuning;
import eigenlight.report.Page;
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

  /** Tuning through the twin with this run's seed, and a short retraining in a quick run. */
  public Tuning tuning() {
    return Tuning.by(Tuning.Method.TWIN).steps(quick ? 1500 : Tuning.DEFAULT_STEPS).seed(seed);
  }
}
