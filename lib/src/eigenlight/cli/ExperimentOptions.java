package eigenlight.cli;

import picocli.CommandLine.Option;

/** The options of every experiment. */
public final class ExperimentOptions extends RunOptions {
  @Option(names = "--quick", description = "A small run, to try things out; not the paper's size.")
  public boolean quick;
}
