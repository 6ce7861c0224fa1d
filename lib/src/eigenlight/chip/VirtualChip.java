package eigenlight.chip;

import eigenlight.io.InputException;
import eigenlight.io.Text;
import eigenlight.optics.Budget;
import eigenlight.optics.ChipDesign;
import eigenlight.optics.DetectorNoise;
import java.util.Arrays;
import java.util.List;
import org.ejml.data.Complex_F64;

/**
 * A simulated chip of any design, with fabrication flaws and noisy detectors drawn from one seed.
 *
 * <p>It shares no arithmetic with the twin and has effects that the twin lacks, so calibration
 * cannot mark its own homework. Each {@code with} method gives a new chip that has not yet been
 * read. A seed keeps the pattern of its flaws when their sizes change.
 */
public final class VirtualChip implements Chip {
  /** Where the design gives no laser power. One lit input then carries 5 mW. */
  private static final double USUAL_WATTS_PER_INTENSITY = 2e-5;

  private static final double FULL_INTENSITY = ChipDesign.FULL_FIELD * ChipDesign.FULL_FIELD;

  private final ChipDesign drawn;
  private final long seed;
  private final Flaws flaws;
  private final double laser;
  private final boolean nonlinear;
  private final List<Integer> deadHeaters;

  private final ChipDesign design;
  private final Draws draws;
  private final SimulatedHeaters heaters;
  private final SimulatedOptics optics;
  private final DetectorNoise detectorNoise;
  private final double[] gains;
  private final double[] stray;

  /** For each heater and then each output: its steady drift's rate, and its random walk so far. */
  private final double[] driftRates;

  private final double[] walks;
  private long readings;

  private VirtualChip(
      ChipDesign drawn,
      long seed,
      Flaws flaws,
      double laser,
      boolean nonlinear,
      List<Integer> deadHeaters) {
    this.drawn = drawn;
    this.seed = seed;
    this.flaws = flaws;
    this.laser = laser;
    this.nonlinear = nonlinear;
    this.deadHeaters = deadHeaters;
    design = nonlinear ? drawn : drawn.linear();
    draws = new Draws(seed, flaws);
    heaters = new SimulatedHeaters(drawn, deadHeaters, draws);
    optics = new SimulatedOptics(drawn, draws);
    detectorNoise = DetectorNoise.of(drawn);
    // These are drawn for every output, so that a seed is one chip wherever its meters are.
    gains = draws.factors(drawn.outputs(), Flaw.DETECTOR_GAIN);
    stray = draws.normals(2 * drawn.outputs() * drawn.inputs(), Flaw.STRAY_LIGHT);
    driftRates = draws.normals(drawn.heaters() + drawn.outputs(), Flaw.DRIFT);
    walks = new double[driftRates.length];
  }

  /** The paper's chip, with typical flaws. */
  public static VirtualChip of(long seed) {
    return of(ChipDesign.paper(), seed);
  }

  /** A chip of this design, with typical flaws. */
  public static VirtualChip of(ChipDesign design, long seed) {
    return new VirtualChip(design, seed, Flaws.typical(), 1, true, List.of());
  }

  public VirtualChip withFlaws(Flaws flaws) {
    return new VirtualChip(drawn, seed, flaws, laser, nonlinear, deadHeaters);
  }

  /** Sets the laser's power as a multiple of the design's, which gives each input a field of 16. */
  public VirtualChip withLaser(double level) {
    InputException.require(
        level >= 1e-3 && level <= 1e3, "the laser level must be from 0.001 to 1000, not " + level);
    return new VirtualChip(drawn, seed, flaws, level, nonlinear, deadHeaters);
  }

  /** The same chip with no nonlinear layer, such as the paper's linear chip. */
  public VirtualChip withoutAbsorber() {
    return new VirtualChip(drawn, seed, flaws, laser, false, deadHeaters);
  }

  /** Breaks these heaters, so that they draw no current. */
  public VirtualChip withDeadHeaters(int... heaters) {
    for (int heater : heaters) {
      InputException.require(
          heater >= 0 && heater < drawn.heaters(),
          "a dead heater must be from 0 to " + (drawn.heaters() - 1) + ", not " + heater);
    }
    List<Integer> dead = Arrays.stream(heaters).sorted().distinct().boxed().toList();
    return new VirtualChip(drawn, seed, flaws, laser, nonlinear, dead);
  }

  /** Another chip from the same process. */
  public VirtualChip withSeed(long other) {
    return new VirtualChip(drawn, other, flaws, laser, nonlinear, deadHeaters);
  }

  /** This chip before its first reading, and so before any drift. */
  public VirtualChip rewound() {
    return withSeed(seed);
  }

  public long seed() {
    return seed;
  }

  /** The twin of the paper's chip as drawn. */
  public static Twin drawing() {
    return drawing(ChipDesign.paper());
  }

  /** The twin that knows the design and none of a chip's flaws. It has no readings to save. */
  public static Twin drawing(ChipDesign design) {
    return Twin.nominal(design, "the simulated chip as drawn", wattsPerIntensity(design));
  }

  @Override
  public ChipDesign design() {
    return design;
  }

  @Override
  public double[] read(double[] settings) {
    return read(settings, design.lit());
  }

  @Override
  public synchronized double[] read(double[] settings, List<Integer> lit) {
    Complex_F64[] fields = portFields(settings, lit);
    double full = laser * FULL_INTENSITY;
    List<Integer> watched = design.watched();
    double[] watts = new double[fields.length];
    for (int port = 0; port < watts.length; port++) {
      double light = fields[port].getMagnitude2() * gains[watched.get(port)];
      light *= Math.exp(drift(design.heaters() + watched.get(port)));
      double budgetNoise = detectorNoise.deviation(light) * draws.second.nextGaussian();
      light /= 1 + flaws.size(Flaw.DETECTOR_COMPRESSION) * light / full;
      light *= 1 + flaws.size(Flaw.NOISE) * draws.first.nextGaussian();
      light += flaws.size(Flaw.NOISE_FLOOR) * full * draws.first.nextGaussian();
      watts[port] = wattsPerIntensity(design) * (light + budgetNoise);
    }
    readings++;
    double stride = flaws.size(Flaw.RANDOM_DRIFT) / Math.sqrt(1000);
    for (int i = 0; stride > 0 && i < walks.length; i++) {
      walks[i] += stride * draws.second.nextGaussian();
    }
    return watts;
  }

  /** The fields at the ports, which no real bench can see. */
  synchronized Complex_F64[] portFields(double[] settings, List<Integer> lit) {
    requireInRange(settings);
    Reading.requireLit(design, lit);
    double[] heats = heaters.heats(settings);
    double[] phases = heaters.phases(heats);
    Arrays.setAll(phases, heater -> phases[heater] + drift(heater));
    Complex_F64[] inputs = optics.inputs(phases, heats, lit, laser);
    Complex_F64[] fields = optics.outputs(inputs, phases, heats, nonlinear);
    List<Integer> watched = design.watched();
    for (int port = 0; port < fields.length; port++) {
      int path = 2 * watched.get(port) * inputs.length;
      for (Complex_F64 input : inputs) {
        fields[port] =
            fields[port].plus(input.times(new Complex_F64(stray[path], stray[path + 1])));
        path += 2;
      }
    }
    return fields;
  }

  @Override
  public double maxVolts() {
    return design.maxVolts();
  }

  @Override
  public String name() {
    return Text.format("simulated chip %d (", seed)
        + (drawn.equals(ChipDesign.paper()) ? "" : drawn.mesh() + "; ")
        + flaws
        + (laser == 1 ? "" : "; laser " + (float) laser)
        + (nonlinear ? "" : "; no absorber")
        + (deadHeaters.isEmpty() ? "" : "; dead heaters " + deadHeaters)
        + ")";
  }

  @Override
  public void close() {}

  @Override
  public String toString() {
    return name();
  }

  private double drift(int index) {
    return readings / 1000.0 * driftRates[index] + walks[index];
  }

  private static double wattsPerIntensity(ChipDesign design) {
    return design.budget().has(Budget.Key.LASER_MILLIWATTS)
        ? 1e-3 * design.detectedMilliwatts(1)
        : USUAL_WATTS_PER_INTENSITY;
  }
}
