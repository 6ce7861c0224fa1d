package eigenlight.cli;

import eigenlight.chip.Chip;
import eigenlight.chip.ReadingLog;
import eigenlight.instruments.Bench;
import eigenlight.io.InputException;
import eigenlight.optics.ChipDesign;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose a chip: the one on a bench or a bridge, or else a simulated one. */
public final class ChipOptions extends VirtualChipOptions {
  @Option(names = "--bench", paramLabel = "FILE", description = "A lab's chip; see docs/lab.md.")
  private @Nullable Path bench;

  @Option(
      names = "--bridge",
      paramLabel = "COMMAND",
      description = "A lab's chip behind your own program, such as \"python3 bridge.py\".")
  private @Nullable String bridge;

  @Option(
      names = "--bridge-timeout",
      paramLabel = "SECONDS",
      description = "How long that program may take over one reading.")
  private double bridgeTimeout = Bench.BRIDGE_TIMEOUT_SECONDS;

  /** Whether the chip is a lab's, behind a bench file or a bridge. */
  public boolean onBench() {
    return bench != null || bridge != null;
  }

  /** Whether any of these options was given. */
  public boolean isChosen() {
    return onBench() || choosesSimulatedChip() || isGiven("--bridge-timeout");
  }

  /** Connects to a chip of this design, unless --chip names another. The caller closes it. */
  public Chip open(ChipDesign otherwise) {
    InputException.require(
        bench == null || bridge == null, "give either --bench or --bridge, not both");
    InputException.require(
        bridge != null || !isGiven("--bridge-timeout"),
        "--bridge-timeout needs --bridge; a bench file has 'timeoutMillis'");
    InputException.require(
        !onBench() || !choosesSimulatedChip(),
        (bench != null ? "--bench" : "--bridge")
            + " chooses the chip, so the options of the simulated chip cannot go with it");
    ChipDesign design = design(otherwise);
    if (bridge != null) {
      return Bench.bridge(bridge, design, bridgeTimeout);
    }
    return bench != null ? Bench.open(bench, design) : chip(design);
  }

  /** As below, for the paper's chip. */
  public ReadingLog open(Path folder, String settings) {
    return open(ChipDesign.paper(), folder, settings);
  }

  /** The same, with a log in this folder. A killed run with these settings resumes. */
  public ReadingLog open(ChipDesign otherwise, Path folder, String settings) {
    Chip chip = open(otherwise);
    try {
      ReadingLog log = ReadingLog.open(folder, chip, settings);
      for (Path outdated : log.outdated()) {
        System.out.println("The chip has changed since " + outdated + ", so that is not resumed");
      }
      if (log.resumed() > 0) {
        System.out.println("Resuming after the " + log.resumed() + " readings in " + log.file());
      }
      return log;
    } catch (InputException e) {
      chip.close();
      throw e;
    }
  }
}
