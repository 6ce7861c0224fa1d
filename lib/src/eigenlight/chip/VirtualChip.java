package eigenlight.chip;

import eigenlight.io.InputException;
import eigenlight.io.Text;
import eigenlight.optics.Absorber;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;

/**
 * A simulated chip with fabrication flaws and noisy detectors, all drawn from one seed.
 *
 * <p>It shares no arithmetic with the twin and has effects that the twin lacks, so calibration
 * cannot mark its own homework. Each {@code with} method gives a new chip that has not yet been
 * read. A seed keeps the pattern of its flaws when their sizes change.
 */
public final class VirtualChip implements Chip {
  private static final double MAX_VOLTS = 3.3;
  private static final double VOLT_STEP = 12.0 / 65535;
  private static final double WATTS_PER_INTENSITY = 2e-5;
  private static final double FULL_INTENSITY = Layout.FULL_FIELD * Layout.FULL_FIELD;

  private final long seed;
  private final Flaws flaws;
  private final double laser;
  private final boolean absorber;
  private final List<Integer> deadHeaters;

  private final SplittableRandom random;
  private final double[] offsets = new double[HEATERS];
  private final double[][] crosstalk = new double[HEATERS][HEATERS];
  private final double[] piPowers;
  private final double[] resistances;
  private final double[] inputArms;
  private final double[] inputLevels;
  private final double[] meshArms;
  private final double[] depths;
  private final double[] saturations;
  private final double[] gains;
  private final double[] stray;
  private final double[] driftRates;
  private long readings;

  private VirtualChip(
      long seed, Flaws flaws, double laser, boolean absorber, List<Integer> deadHeaters) {
    this.seed = seed;
    this.flaws = flaws;
    this.laser = laser;
    this.absorber = absorber;
    this.deadHeaters = deadHeaters;
    random = new SplittableRandom(seed).split();
    for (int heater = 0; heater < HEATERS; heater++) {
      offsets[heater] = flaws.size(Flaw.PHASE_OFFSET) * random.nextDouble(-Math.PI, Math.PI);
      double[] scatter = factors(HEATERS, Flaw.CROSSTALK_SCATTER);
      for (int source = 0; source < HEATERS; source++) {
        crosstalk[heater][source] = source == heater ? 1 : leak(heater, source) * scatter[source];
      }
    }
    piPowers = factors(HEATERS, Flaw.PI_POWER);
    resistances = factors(HEATERS, Flaw.RESISTANCE);
    inputArms = factors(Layout.INPUT_HEATERS, Flaw.INPUT_ARMS);
    inputLevels = factors(Layout.INPUTS, Flaw.INPUT_LEVELS);
    meshArms = factors(Layout.ARMS, Flaw.MESH_ARMS);
    depths = factors(Layout.ABSORBERS, Flaw.ABSORBER_DEPTH);
    saturations = factors(Layout.ABSORBERS, Flaw.ABSORBER_SATURATION);
    gains = factors(PORTS, Flaw.DETECTOR_GAIN);
    stray = normals(2 * PORTS * Layout.INPUTS, Flaw.STRAY_LIGHT);
    driftRates = normals(HEATERS + PORTS, Flaw.DRIFT);
  }

  /** A chip with typical flaws and its absorber. */
  public static VirtualChip of(long seed) {
    return new VirtualChip(seed, Flaws.typical(), 1, true, List.of());
  }

  public VirtualChip withFlaws(Flaws flaws) {
    return new VirtualChip(seed, flaws, laser, absorber, deadHeaters);
  }

  /** Sets the laser's power as a multiple of the default, which gives each input a field of 16. */
  public VirtualChip withLaser(double level) {
    InputException.require(
        level >= 1e-3 && level <= 1e3, "the laser level must be from 0.001 to 1000, not " + level);
    return new VirtualChip(seed, flaws, level, absorber, deadHeaters);
  }

  /** The paper's linear chip. */
  public VirtualChip withoutAbsorber() {
    return new VirtualChip(seed, flaws, laser, false, deadHeaters);
  }

  /** Breaks these heaters, so that they draw no current. */
  public VirtualChip withDeadHeaters(int... heaters) {
    for (int heater : heaters) {
      InputException.require(
          heater >= 0 && heater < HEATERS, "a dead heater must be from 0 to 52, not " + heater);
    }
    List<Integer> dead = Arrays.stream(heaters).sorted().distinct().boxed().toList();
    return new VirtualChip(seed, flaws, laser, absorber, dead);
  }

  /** Another chip from the same process. */
  public VirtualChip withSeed(long other) {
    return new VirtualChip(other, flaws, laser, absorber, deadHeaters);
  }

  /** This chip before its first reading, and so before any drift. */
  public VirtualChip rewound() {
    return withSeed(seed);
  }

  public long seed() {
    return seed;
  }

  /** The twin of the chip as drawn, which knows none of its flaws. It has no readings to save. */
  public static Twin drawing() {
    double[] values = new double[Term.TOTAL];
    Arrays.fill(values, Term.GAIN.at(0), Term.GAIN.at(PORTS), Math.log(WATTS_PER_INTENSITY));
    Device device = new Device(values, Set.of(), true);
    return new Twin("the simulated chip as drawn", MAX_VOLTS, device, Set.of(), List.of());
  }

  @Override
  public synchronized double[] read(double[] volts) {
    double age = readings / 1000.0;
    double[] powers = intensities(phases(volts, age));
    for (int port = 0; port < PORTS; port++) {
      double light = powers[port] * gains[port] * Math.exp(age * driftRates[HEATERS + port]);
      light /= 1 + flaws.size(Flaw.DETECTOR_COMPRESSION) * light / (laser * FULL_INTENSITY);
      light *= 1 + flaws.size(Flaw.NOISE) * random.nextGaussian();
      light += flaws.size(Flaw.NOISE_FLOOR) * laser * FULL_INTENSITY * random.nextGaussian();
      powers[port] = WATTS_PER_INTENSITY * light;
    }
    readings++;
    return powers;
  }

  @Override
  public double maxVolts() {
    return MAX_VOLTS;
  }

  @Override
  public String name() {
    return Text.format("simulated chip %d (%s", seed, flaws)
        + (laser == 1 ? "" : "; laser " + (float) laser)
        + (absorber ? "" : "; no absorber")
        + (deadHeaters.isEmpty() ? "" : "; dead heaters " + deadHeaters)
        + ")";
  }

  @Override
  public void close() {}

  @Override
  public String toString() {
    return name();
  }

  private double[] phases(double[] volts, double age) {
    if (volts.length != HEATERS) {
      throw new InputException("a reading needs 53 voltages, not " + volts.length);
    }
    double rise = flaws.size(Flaw.RESISTANCE_RISE);
    double[] heat = new double[HEATERS]; // In units of the nominal Pπ.
    for (int heater = 0; heater < HEATERS; heater++) {
      if (!(volts[heater] >= 0 && volts[heater] <= MAX_VOLTS)) {
        throw new InputException(
            Text.format("heater %d takes 0 to %s V, not %s", heater, MAX_VOLTS, volts[heater]));
      }
      double drive = Math.rint(volts[heater] / VOLT_STEP) * VOLT_STEP / Layout.PI_VOLTS;
      double cold = deadHeaters.contains(heater) ? 0 : drive * drive / resistances[heater];
      // The root of heat · (1 + rise · heat) = cold.
      heat[heater] = 2 * cold / (1 + Math.sqrt(1 + 4 * rise * cold));
    }
    double[] phases = new double[HEATERS];
    for (int heater = 0; heater < HEATERS; heater++) {
      double warmth = 0;
      for (int source = 0; source < HEATERS; source++) {
        warmth += crosstalk[heater][source] * heat[source];
      }
      phases[heater] =
          offsets[heater] + age * driftRates[heater] + Math.PI * warmth / piPowers[heater];
    }
    return phases;
  }

  private double[] intensities(double[] phases) {
    Phasor[] inputs = new Phasor[Layout.INPUTS];
    for (int k = 0; k < inputs.length; k++) {
      inputs[k] =
          Phasor.polar(inputArms[2 * k], phases[2 * k])
              .plus(Phasor.polar(inputArms[2 * k + 1], phases[2 * k + 1]))
              .times(Math.sqrt(laser) * Layout.FULL_FIELD * inputLevels[k] / 2);
    }
    Phasor[] light = inputs.clone();
    int arm = 0;
    for (int row = 1; row < Layout.ROWS; row++) {
      for (int j = 0; j < Layout.width(row); j++) {
        light[j] = light[j].times(Phasor.polar(0.5, phases[Layout.firstHeater(row) + j]));
      }
      for (int j = 0; j < Layout.width(row) - 1; j++, arm += 2) {
        light[j] = light[j].times(meshArms[arm]).plus(light[j + 1].times(meshArms[arm + 1]));
        if (absorber && row == Layout.ABSORBER_ROW) {
          light[j] = absorb(light[j], j);
        }
      }
    }
    double[] intensities = new double[PORTS];
    for (int port = 0, path = 0; port < PORTS; port++) {
      for (Phasor input : inputs) {
        light[port] = light[port].plus(input.times(new Phasor(stray[path], stray[path + 1])));
        path += 2;
      }
      intensities[port] = light[port].intensity();
    }
    return intensities;
  }

  private Phasor absorb(Phasor field, int channel) {
    Absorber drawn = Absorber.GRAPHENE;
    double unbleached =
        1 / (1 + field.intensity() / (drawn.saturationIntensity() * saturations[channel]));
    double transmission =
        Math.max(0, 1 - drawn.nonSaturable() - drawn.saturable() * depths[channel] * unbleached);
    double phase = flaws.size(Flaw.ABSORBER_PHASE) * (1 - unbleached);
    return field.times(Phasor.polar(Math.sqrt(transmission), phase));
  }

  private double leak(int heater, int source) {
    int rows = Math.abs(Layout.row(heater) - Layout.row(source));
    if (rows == 0) {
      return flaws.size(Flaw.CROSSTALK) / Math.pow(Math.abs(heater - source), 1.5);
    }
    double aside = Layout.across(heater) - Layout.across(source);
    return flaws.size(Flaw.LAYER_CROSSTALK) / Math.hypot(rows, aside / 4);
  }

  private double[] normals(int count, Flaw flaw) {
    double[] values = new double[count];
    Arrays.setAll(values, i -> flaws.size(flaw) * random.nextGaussian());
    return values;
  }

  // Log-normal, so that a large flaw cannot make a resistance or a gain negative.
  private double[] factors(int count, Flaw flaw) {
    return Arrays.stream(normals(count, flaw)).map(Math::exp).toArray();
  }
}
