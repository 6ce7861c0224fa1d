package eigenlight.chip;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableSortedSet;
import eigenlight.chip.fit.FittedChip;
import eigenlight.chip.fit.HeaterPlan;
import eigenlight.chip.fit.Noise;
import eigenlight.chip.fit.ParameterGroup;
import eigenlight.io.InputException;
import eigenlight.io.Names;
import eigenlight.io.Text;
import eigenlight.optics.ChipDesign;
import eigenlight.optics.Hardware;
import eigenlight.optics.Nonlinearity;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.commons.math3.complex.Complex;

/**
 * A fitted model of one chip: it predicts the powers for any settings, and finds the settings for
 * any phases. It keeps its readings, so that later ones can sharpen it. Immutable.
 *
 * <p>Settings are in the unit of its {@link #control}: that of the chip's drive, or of a user's
 * log.
 */
public final class Twin {
  /** The settings that the twin may ask for: those that calibration tried, within the rating. */
  record Range(double least, double greatest) {
    static Range of(Survey survey) {
      DoubleSummaryStatistics tried = survey.range();
      return survey.control() == Control.PHASE
          ? new Range(Math.min(0, tried.getMin()), tried.getMax())
          : new Range(0, Math.max(tried.getMax(), -tried.getMin()));
    }

    Range upTo(double limit) {
      return new Range(least, Math.min(greatest, limit));
    }
  }

  final Survey survey;
  final FittedChip device;
  final Range range;

  /** Each port's mean reading in calibration, which is the unit of its errors; 0 if it is dark. */
  final double[] meanWatts;

  final Noise noise;
  final Coverage coverage;
  private final double error;
  private final Supplier<HeaterPlan> plan;

  Twin(
      Survey survey,
      FittedChip device,
      Range range,
      double[] meanWatts,
      double error,
      Noise noise) {
    this(new Coverage(survey), device, range, meanWatts, error, noise);
  }

  Twin(
      Coverage coverage,
      FittedChip device,
      Range range,
      double[] meanWatts,
      double error,
      Noise noise) {
    this.coverage = coverage;
    survey = coverage.survey;
    this.device = device;
    this.range = range.upTo(survey.control().rating(survey.design()));
    this.meanWatts = meanWatts.clone();
    this.error = error;
    this.noise = noise.allowingFor(error);
    plan = Suppliers.memoize(() -> plan(List.of(device.design().lit())));
  }

  /** The twin of a chip that is exactly as designed. */
  static Twin nominal(ChipDesign design, String name, double wattsPerIntensity) {
    double[] each = new double[design.ports()];
    Arrays.fill(each, wattsPerIntensity);
    FittedChip device =
        FittedChip.of(design)
            .with(ParameterGroup.GAINS, Arrays.stream(each).map(Math::log).toArray());
    Survey none = new Survey(name, design, Control.of(design), List.of());
    return new Twin(none, device, new Range(0, design.maxSetting()), each, 0, Noise.even(0));
  }

  /** Reads a twin. If its chip has a nonlinearity of your own, pass that too. */
  public static Twin load(Path file, Nonlinearity... own) {
    return TwinFile.FORMAT.read(file, json -> TwinFile.read(json, own));
  }

  public static Twin load(String file, Nonlinearity... own) {
    return load(Path.of(file), own);
  }

  /** Any other file of this name is kept, as {@link eigenlight.io.Keeping} describes. */
  public void save(Path file) {
    TwinFile.FORMAT.write(file, TwinFile.write(this));
  }

  public void save(String file) {
    save(Path.of(file));
  }

  /** The chip's design, without its nonlinear layers if the readings showed none. */
  public ChipDesign design() {
    return device.design();
  }

  public String chipName() {
    return survey.chipName();
  }

  public Control control() {
    return survey.control();
  }

  /** The readings that it was fitted to. */
  public Survey survey() {
    return survey;
  }

  /** How many those are. */
  public int readings() {
    return survey.readings().size();
  }

  /** The root mean square error of its amplitudes, as {@link Calibration#error} gave it. */
  public double error() {
    return error;
  }

  /** The highest setting that it will ask for: the highest tried, or the chip's rating if lower. */
  public double maxSetting() {
    return range.greatest;
  }

  /** This twin for a chip whose rating may be lower. None of its settings will pass either. */
  public Twin limitedTo(ChipDesign design) {
    double limit = control().rating(design);
    return limit >= maxSetting()
        ? this
        : new Twin(coverage, device, range.upTo(limit), meanWatts, error, noise);
  }

  /** Whether these settings lie about within the range that the twin itself uses. */
  public boolean covers(double[] settings) {
    double margin = 0.02 * (range.greatest - range.least);
    return Arrays.stream(settings)
        .map(setting -> control() == Control.PHASE ? setting : Math.abs(setting))
        .allMatch(s -> s >= range.least - margin && s <= range.greatest + margin);
  }

  /**
   * The watts that the chip should give for these settings. A dark port gives 0. It refuses
   * settings far beyond the chip's range, and those that move a heater which calibration never
   * moved.
   */
  public double[] predict(double[] settings) {
    return predict(settings, design().lit());
  }

  /** The same with these inputs lit. */
  public double[] predict(double[] settings, List<Integer> lit) {
    coverage.requireKnown(lit);
    double[] watts = device.watts(phases(settings), lit);
    Arrays.setAll(watts, port -> meanWatts[port] > 0 ? watts[port] : 0);
    return watts;
  }

  /**
   * How far each port's reading lies above the prediction, in standard deviations of the noise and
   * the twin's error together. A dark port gives 0.
   */
  public double[] deviations(Reading reading) {
    double[] expected = predict(reading.settings(), reading.lit());
    double[] watts = reading.watts();
    InputException.require(watts.length == expected.length, "the reading is of another chip");
    double[] deviations = new double[watts.length];
    for (int port : litPorts().toArray()) {
      double amplitude = Noise.amplitude(expected[port] / meanWatts[port]);
      deviations[port] =
          (Noise.amplitude(watts[port] / meanWatts[port]) - amplitude) / noise.deviation(amplitude);
    }
    return deviations;
  }

  /** One such standard deviation in watts, where the twin predicts these watts. */
  double deviation(int port, double watts) {
    double mean = meanWatts[port];
    return mean == 0 ? 0 : mean * noise.powerDeviation(watts / mean);
  }

  /** Each shifter's phase in radians at these settings, with its offset and all crosstalk. */
  public double[] phases(double[] settings) {
    if (settings.length != design().heaters()
        || !Arrays.stream(settings).allMatch(Double::isFinite)) {
      throw new InputException("this twin needs " + design().heaters() + " finite settings");
    }
    double[] drives = survey.drives(settings);
    coverage.requireKnown(drives, control().drive(design(), maxSetting()));
    return device.phases(drives);
  }

  /**
   * The settings at which the usual inputs give the powers of these phases. Phases are wrapped, and
   * crosstalk is made up for. Spare heaters stay cold, so {@link #phases} of the result may differ
   * in ways that no detector sees. One of the {@link #shortHeaters} gets as near as it can.
   */
  public double[] settings(double[] phases) {
    return settingsOf(plan.get().drives(phases));
  }

  /** The same, for a twin that was calibrated in volts. */
  public double[] volts(double[] phases) {
    requireControl(Control.VOLTS);
    return settings(phases);
  }

  /** Random settings of the heaters that {@link #settings} moves, to check the chip by. */
  double[] randomSettings(SplittableRandom random) {
    double[] drives = new double[design().heaters()];
    double greatest = control().drive(design(), maxSetting());
    Arrays.setAll(drives, heater -> isSpare(heater) ? 0 : greatest * random.nextDouble());
    return settingsOf(drives);
  }

  /** The settings that make a switched mesh apply this unitary, {@code [port][input]}. */
  public Program program(Complex[][] unitary) {
    return Program.ofUnitary(this, unitary);
  }

  /** The settings that part the light among the ports in these proportions. */
  public Program program(double... powers) {
    return program(design().lit(), powers);
  }

  public Program program(List<Integer> lit, double... powers) {
    return Program.ofPowers(this, lit, powers);
  }

  /** The chip's optical flaws, fixed phases, laser level and stuck heaters, to train through. */
  public Hardware hardware() {
    return plan.get().hardware();
  }

  /** What a port's meter reads when the engine, with {@link #hardware}, gives this intensity. */
  double watts(int port, double intensity) {
    return device.meter(port).watts(intensity);
  }

  /** The inverse of {@link #watts}. */
  double intensity(int port, double watts) {
    return device.meter(port).intensity(watts);
  }

  /** A port's watts for each unit of a weak intensity, or 0 if it is dark. */
  double gain(int port) {
    return meanWatts[port] > 0 ? device.meter(port).slope(0) : 0;
  }

  public Set<Integer> deadHeaters() {
    return device.deadHeaters();
  }

  public Set<Integer> darkPorts() {
    return ImmutableSortedSet.copyOf(
        IntStream.range(0, meanWatts.length).filter(port -> meanWatts[port] == 0).iterator());
  }

  /** Whether the readings showed the design's absorbers, or its other nonlinearity. */
  boolean hasAbsorber() {
    return design().nonlinearElements() > 0;
  }

  /** The laser's power against the design's. Only a nonlinearity reveals it; otherwise it is 1. */
  public double laser() {
    return device.laser();
  }

  /** Whether {@link #settings} leaves this heater alone, as others can stand in for it. */
  boolean isSpare(int heater) {
    return plan.get().isSpare(heater);
  }

  /** The radians over which {@link #settings} can move a heater's phase. */
  double reach(int heater) {
    return plan.get().reach(heater);
  }

  /** The heaters, dead ones included, that {@link #settings} needs and that cannot reach 2π. */
  public List<Integer> shortHeaters() {
    return plan.get().shortHeaters();
  }

  /** The radians that a heater adds to its own waveguide at this setting. */
  public double phase(int heater, double setting) {
    return device.heat(checked(heater), control().drive(design(), setting));
  }

  /** The setting at which a heater adds π, or NaN if it is dead, unseen or was never moved. */
  public double piSetting(int heater) {
    return coverage.hidden.isSeen(checked(heater)) && reach(heater) > 0
        ? control().setting(design(), device.drive(heater, Math.PI))
        : Double.NaN;
  }

  /** The same, for a twin that was calibrated in volts. */
  public double piVolts(int heater) {
    requireControl(Control.VOLTS);
    return piSetting(heater);
  }

  /** What is wrong with the chip, one sentence each. */
  public List<String> faults() {
    return Diagnosis.of(this);
  }

  /**
   * The twin that a lab gets by sweeping each heater in turn: every offset and Pπ, the laser's
   * level and one scale for all detectors. All else is taken to be as drawn.
   */
  public Twin offsetsAndPiPowersOnly() {
    return TwinUpdates.offsetsAndPiPowersOnly(this);
  }

  Twin with(FittedChip other) {
    return new Twin(coverage, other, range, meanWatts, error, noise);
  }

  /** How to drive the heaters while these sets of inputs are lit. */
  HeaterPlan plan(Collection<List<Integer>> lit) {
    double[] least = new double[design().heaters()];
    double[] greatest = new double[design().heaters()];
    Arrays.setAll(least, heater -> coverage.still.getOrDefault(heater, range.least));
    Arrays.setAll(greatest, heater -> coverage.still.getOrDefault(heater, range.greatest));
    return new HeaterPlan(device, survey.drives(least), survey.drives(greatest), lit);
  }

  /** The settings that the electronics can make for these drives, with still heaters kept. */
  double[] settingsOf(double[] drives) {
    double[] settings = new double[drives.length];
    Arrays.setAll(
        settings,
        h -> control().settable(design(), control().setting(design(), drives[h]), maxSetting()));
    for (Map.Entry<Integer, Double> still : coverage.still.entrySet()) {
      if (still.getValue() > maxSetting()) {
        throw new InputException(
            Text.format(
                "the twin knows %s only at %s, which passes the limit of %s",
                design().describeHeater(still.getKey()),
                control().describe(still.getValue()),
                control().describe(maxSetting())));
      }
      settings[still.getKey()] = still.getValue();
    }
    return settings;
  }

  /** Fails, with no reading, unless this twin's settings can go to that chip. */
  void requireFits(Chip chip) {
    ChipDesign other = chip.design();
    InputException.require(
        other.linear().hasWiringOf(design().linear())
            && (other.isSwitched() || other.lit().equals(design().lit())),
        "the twin is of " + design() + ", and the chip is " + other);
    requireControl(Control.of(other));
    InputException.require(
        chip.maxSetting() >= maxSetting(),
        Text.format(
            "the twin drives heaters up to %s and the chip's limit is %s: calibrate again",
            control().describe(maxSetting()), control().describe(chip.maxSetting())));
  }

  /** Fails unless the twin's settings are in the unit that its chip is driven in. */
  void requireDrivable() {
    requireControl(Control.of(design()));
  }

  void requireControl(Control needed) {
    if (control() != needed) {
      throw new InputException(
          "this twin was calibrated in "
              + control().unit()
              + ", so it knows no "
              + Names.of(needed));
    }
  }

  IntStream litPorts() {
    return IntStream.range(0, meanWatts.length).filter(port -> meanWatts[port] > 0);
  }

  private int checked(int heater) {
    InputException.require(
        heater >= 0 && heater < design().heaters(),
        "a heater must be from 0 to " + (design().heaters() - 1) + ", not " + heater);
    return heater;
  }

  @Override
  public String toString() {
    boolean drawnNonlinear = survey.design().nonlinearElements() > 0;
    return Text.format(
            "Twin of %s from %d readings%s. %s",
            chipName(),
            readings(),
            hasAbsorber()
                ? Text.format(": laser level %.2f", laser())
                : drawnNonlinear ? ": no absorber seen" : "",
            String.join(" ", faults()))
        .strip();
  }
}
