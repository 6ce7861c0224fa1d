package eigenlight.cli;

import eigenlight.chip.Flaw;
import eigenlight.chip.Flaws;
import eigenlight.chip.VirtualChip;
import eigenlight.io.InputException;
import eigenlight.io.Names;
import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.Option;

/** The options that choose a simulated chip. */
public class VirtualChipOptions {
  private static final int MAX_ERROR_SCALE = 10;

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
      description = "Heaters, 0 to 52, that do not work.")
  private int[] deadHeaters = {};

  @Option(names = "--laser", paramLabel = "X", description = "Multiplies the laser's power.")
  private double laser = 1;

  @Option(names = "--no-absorber", description = "The paper's linear chip.")
  private boolean noAbsorber;

  boolean isDefault() {
    return seed == 1
        && errorScale == 1
        && sizes.isEmpty()
        && drift == 0
        && deadHeaters.length == 0
        && laser == 1
        && !noAbsorber;
  }

  public VirtualChip chip() {
    InputException.require(
        errorScale >= 0 && errorScale <= MAX_ERROR_SCALE,
        "--error-scale must be from 0 to " + MAX_ERROR_SCALE + ", not " + errorScale);
    Flaws flaws = Flaws.typical().times(errorScale).with(Flaw.DRIFT, drift);
    for (Map.Entry<String, Double> size : sizes.entrySet()) {
      flaws = flaws.with(Names.parse(Flaw.class, size.getKey(), "--flaw"), size.getValue());
    }
    VirtualChip chip =
        VirtualChip.of(seed).withFlaws(flaws).withLaser(laser).withDeadHeaters(deadHeaters);
    return noAbsorber ? chip.withoutAbsorber() : chip;
  }
}
