package eigenlight.cli;

import eigenlight.chip.Chip;
import eigenlight.chip.ReadingLog;
import eigenlight.instruments.Bench;
import eigenlight.io.InputException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose a chip: the one on a bench, or else a simulated one. */
public final class ChipOptions extends VirtualChipOptions {
  @Option(names = "--bench", paramLabel = "FILE", description = "A lab's chip; see docs/lab.md.")
  private @Nullable Path bench;

  public boolean onBench() {
    return bench != null;
  }

  /** Whether any of these options was given. */
  public boolean isChosen() {
    return onBench() || !isDefault();
  }

  /** Connects to the chip. The caller closes it. */
  public Chip open() {
    if (bench == null) {
      return chip();
    }
    InputException.require(
        isDefault(),
        "--bench chooses the chip, so the options of the simulated chip cannot go with it");
    return Bench.open(bench);
  }

  /** As {@link #open()}, with a log in this folder. A killed run with these settings resumes. */
  public ReadingLog open(Path folder, String settings) {
    Chip chip = open();
    try {
      ReadingLog log = ReadingLog.open(folder, chip, settings);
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
