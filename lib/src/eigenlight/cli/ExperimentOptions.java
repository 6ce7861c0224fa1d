package eigenlight.cli;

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
}
