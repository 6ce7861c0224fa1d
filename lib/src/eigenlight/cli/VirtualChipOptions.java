package eigenlight.cli;

import eigenlight.chip.Flaw;
import eigenlight.chip.Flaws;
import eigenlight.chip.VirtualChip;
import eigenlight.io.InputException;
import eigenlight.io.Names;
import eigenlight.optics.ChipDesign;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options that name a chip's design, and choose a simulated chip of it. */
public class VirtualChipOptions {
  private static final int MAX_ERROR_SCALE = 10;

  @Spec private CommandSpec spec;

  @Option(
      names = "--chip",
      paramLabel = "FILE",
      description = "The chip's design, such as data/chips/clements-8.json (default: the paper's).")
  private @Nullable Path chipFile;

  @Option(names = "--chip-seed", paramLabel = "N", description = "Which simulated chip.")
  private long seed = 1;

  @Option(names = "--error-scale", paramLabel = "X", description = "Multiplies its typical flaws.")
  private double errorScale = 1;

  @Option(
      names = "--flaw",
      paramLabel = "NAME=SIZE",
      description = "Sets one flaw, such as crosstalk=0.03; see docs/calibration.md.")
  private Map<String, Double> sizes = new LinkedHashMap<>();

  @Option(names = "--drift", paramLabel = "RAD", description = "Phase drift in 1,000 readings.")
  private double drift;

  @Option(
      names = "--dead-heaters",
      paramLabel = "N",
      split = ",",
      description = "Heaters, counted from 0, that do not work.")
  private int[] deadHeaters = {};

  @Option(names = "--laser", paramLabel = "X", description = "Multiplies the laser's power.")
  private double laser = 1;

  @Option(names = "--no-absorber", description = "The paper's linear chip.")
  private boolean noAbsorber;

  /** The file that --chip names, if any. */
  public @Nullable Path chipFile() {
    return chipFile;
  }

  /** The design that --chip names, or else the paper's. */
  public ChipDesign design() {
    return design(ChipDesign.paper());
  }

  /** The design that --chip names, or else this one, such as a twin's or a model's. */
  public ChipDesign design(ChipDesign otherwise) {
    return chipFile == null ? otherwise : ChipDesign.load(chipFile);
  }

  /**
   * Whether an option of the simulated chip was typed. --chip is none, as a real chip has it too.
   */
  public boolean choosesSimulatedChip() {
    return Stream.of(
            "--chip-seed",
            "--error-scale",
            "--flaw",
            "--drift",
            "--dead-heaters",
            "--laser",
            "--no-absorber")
        .anyMatch(this::isGiven);
  }

  /** Whether this option was typed, even with its default value. */
  boolean isGiven(String option) {
    return Cli.isGiven(spec, option);
  }

  public VirtualChip chip() {
    return chip(design());
  }

  /** The simulated chip of this design. */
  public VirtualChip chip(ChipDesign design) {
    InputException.require(
        errorScale >= 0 && errorScale <= MAX_ERROR_SCALE,
        "--error-scale must be from 0 to " + MAX_ERROR_SCALE + ", not " + errorScale);
    Flaws flaws = Flaws.typical().times(errorScale).with(Flaw.DRIFT, drift);
    for (Map.Entry<String, Double> size : sizes.entrySet()) {
      Flaw flaw = Names.parse(Flaw.class, size.getKey(), "--flaw");
      InputException.require(
          flaw != Flaw.DRIFT || !isGiven("--drift"), "give --drift or --flaw drift, not both");
      flaws = flaws.with(flaw, size.getValue());
    }
    InputException.require(
        !noAbsorber || design.nonlinearElements() > 0, "--no-absorber: this chip has no absorber");
    VirtualChip chip =
        VirtualChip.of(design, seed).withFlaws(flaws).withLaser(laser).withDeadHeaters(deadHeaters);
    return noAbsorber ? chip.withoutAbsorber() : chip;
  }
}
