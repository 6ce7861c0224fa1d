package eigenlight.chip;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableSortedSet;
import eigenlight.chip.fit.FittedChip;
import eigenlight.chip.fit.HeaterPlan;
import eigenlight.chip.fit.HiddenPhases;
import eigenlight.chip.fit.Noise;
import eigenlight.chip.fit.Observations;
import eigenlight.chip.fit.ParameterGroup;
import eigenlight.chip.fit.Refinement;
import eigenlight.io.InputException;
import eigenlight.io.Text;
import eigenlight.optics.ChipDesign;
import eigenlight.optics.Hardware;
import eigenlight.optics.Nonlinearity;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.DoubleSummaryStatistics;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.commons.math3.complex.Complex;

/**
 * A fitted model of one chip: it predicts the powers for any settings, and finds the settings for
 * any phases. It keeps its readings, so that later ones can sharpen it. Immutable.
 *
 * <p>Settings are volts, unless the twin comes from a user's log in another {@link #control}.
 */
public final class Twin {
  /** The readings that {@link #confirm} takes. */
  public static final int CONFIRMING_READINGS = 4;

  /** The right chip adds little to the twin's own error, and any other about 0.6. */
  private static final double OTHER_CHIP = 0.2;

  /** Less than this many radians in 1,000 readings is not worth a warning. */
  private static final double NOTABLE_DRIFT = 0.005;

  /** What a lab finds by sweeping each heater in turn, and by measuring its laser. */
  private static final Set<ParameterGroup> SWEPT =
      Set.of(
          ParameterGroup.OFFSETS,
          ParameterGroup.GAINS,
          ParameterGroup.EFFICIENCY,
          ParameterGroup.EFFICIENCIES,
          ParameterGroup.MULTIPORTS,
          ParameterGroup.LASER);

  /** The settings that calibration tried, and so the only ones that the twin asks for. */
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
  private final double error;
  private final Supplier<HeaterPlan> driving;
  private final Supplier<HiddenPhases> calibrated;

  Twin(
      Survey survey,
      FittedChip device,
      Range range,
      double[] meanWatts,
      double error,
      Noise noise) {
    this.survey = survey;
    this.device = device;
    this.range = range.upTo(survey.control().rating(survey.design()));
    this.meanWatts = meanWatts.clone();
    this.error = error;
    this.noise = noise;
    driving = Suppliers.memoize(() -> driving(List.of(device.design().lit())));
    calibrated = Suppliers.memoize(() -> HiddenPhases.of(device.design(), litSets()));
  }

  /** The twin of a chip that is exactly as designed. */
  static Twin nominal(ChipDesign design, String name, double wattsPerIntensity) {
    double[] each = new double[design.ports()];
    Arrays.fill(each, wattsPerIntensity);
    FittedChip device =
        FittedChip.of(design)
            .with(ParameterGroup.GAINS, Arrays.stream(each).map(Math::log).toArray());
    Survey none = new Survey(name, design, Control.VOLTS, List.of());
    return new Twin(none, device, new Range(0, design.maxVolts()), each, 0, Noise.even(0));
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

  /** The root mean square error of held-out amplitudes, as {@link Calibration#error} gave it. */
  public double error() {
    return error;
  }

  /** The highest setting that calibration tried, and so the highest that the twin will ask for. */
  public double maxSetting() {
    return range.greatest;
  }

  /** The same, for a twin that was calibrated in volts. */
  public double maxVolts() {
    requireVolts();
    return maxSetting();
  }

  /** Whether calibration tried settings about as far out as these. */
  public boolean covers(double[] settings) {
    double margin = 0.02 * (range.greatest - range.least);
    return Arrays.stream(settings)
        .map(setting -> control() == Control.PHASE ? setting : Math.abs(setting))
        .allMatch(s -> s >= range.least - margin && s <= range.greatest + margin);
  }

  /** The watts that the chip should give for these settings. A dark port gives 0. */
  public double[] predict(double[] settings) {
    return predict(settings, design().lit());
  }

  /** The same with these inputs lit. */
  public double[] predict(double[] settings, List<Integer> lit) {
    requireKnown(lit);
    double[] watts = device.watts(phases(settings), lit);
    Arrays.setAll(watts, port -> meanWatts[port] > 0 ? watts[port] : 0);
    return watts;
  }

  /**
   * How far each port's reading lies above the prediction, in standard deviations of the noise and
   * the twin's error together, as the held-out readings showed them. A dark port gives 0.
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
  public double deviation(int port, double watts) {
    double mean = meanWatts[checkedPort(port)];
    return mean == 0 ? 0 : mean * noise.powerDeviation(watts / mean);
  }

  /** Each shifter's phase in radians at these settings, with its offset and all crosstalk. */
  public double[] phases(double[] settings) {
    if (settings.length != design().heaters()
        || !Arrays.stream(settings).allMatch(Double::isFinite)) {
      throw new InputException("this twin needs " + design().heaters() + " finite settings");
    }
    return device.heaters().phases(device.heaters().heats(survey.drives(settings)));
  }

  /**
   * The volts at which the usual inputs give the powers of these phases. Phases are wrapped, and
   * crosstalk is made up for. Spare heaters stay at 0 V, so {@link #phases} of the result may
   * differ in ways that no detector sees. One of the {@link #shortHeaters} gets as near as it can.
   */
  public double[] volts(double[] phases) {
    requireVolts();
    return settings(phases);
  }

  /** The same in the twin's own {@link #control}, such as milliamps. */
  public double[] settings(double[] phases) {
    return settingsOfHeats(driving.get().heats(phases));
  }

  /** This twin for a chip whose rating may be lower. None of its settings will pass either. */
  public Twin limitedTo(ChipDesign design) {
    double limit = control().rating(design);
    return limit >= maxSetting()
        ? this
        : new Twin(survey, device, range.upTo(limit), meanWatts, error, noise);
  }

  /** Random settings of the heaters that {@link #settings} moves, to check the chip by. */
  double[] randomSettings(SplittableRandom random) {
    double[] settings = new double[design().heaters()];
    for (int heater = 0; heater < settings.length; heater++) {
      double drawn = isSpare(heater) ? 0 : maxSetting() * Math.sqrt(random.nextDouble());
      settings[heater] = control().settable(design(), drawn, maxSetting());
    }
    return settings;
  }

  /** Fails unless the twin's settings are in the unit that its chip is driven in. */
  void requireDrivable() {
    requireVolts();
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

  /**
   * The chip's optical flaws and laser level, for the engine. If a dead heater is needed, the dead
   * ones are stuck at the phases that they have while the others are half on.
   */
  public Hardware hardware() {
    Hardware hardware = device.hardware();
    if (deadHeaters().stream().anyMatch(heater -> !isSpare(heater))) {
      double[] heats = new double[design().heaters()];
      Arrays.setAll(heats, heater -> isSpare(heater) ? 0 : Math.min(Math.PI, reach(heater) / 2));
      double[] phases = device.heaters().phases(heats);
      for (int heater : deadHeaters()) {
        hardware = hardware.withStuckHeater(heater, phases[heater]);
      }
    }
    return hardware;
  }

  /** What a port's meter reads when the engine, with {@link #hardware}, gives this intensity. */
  public double watts(int port, double intensity) {
    return device.watts(checkedPort(port), intensity);
  }

  /** The inverse of {@link #watts}. */
  public double intensity(int port, double watts) {
    return device.intensity(checkedPort(port), watts);
  }

  /** A port's watts for each unit of a weak intensity, or 0 if it is dark. */
  public double gain(int port) {
    return meanWatts[checkedPort(port)] > 0
        ? Math.exp(device.get(ParameterGroup.GAINS)[port]) / laser()
        : 0;
  }

  public Set<Integer> deadHeaters() {
    return device.deadHeaters();
  }

  public Set<Integer> darkPorts() {
    return ImmutableSortedSet.copyOf(
        IntStream.range(0, meanWatts.length).filter(port -> meanWatts[port] == 0).iterator());
  }

  /** Whether the readings showed the design's absorbers, or its other nonlinearity. */
  public boolean hasAbsorber() {
    return design().nonlinearElements() > 0;
  }

  /** The laser's power against the design's. Only a nonlinearity reveals it; otherwise it is 1. */
  public double laser() {
    return device.laser();
  }

  /** Whether a heater changed any power in calibration. If not, the twin only has its design. */
  public boolean isSeen(int heater) {
    return calibrated.get().isSeen(checkedHeater(heater));
  }

  /** Whether {@link #volts} leaves this heater at 0 V, as others can stand in for it. */
  public boolean isSpare(int heater) {
    return driving.get().isSpare(checkedHeater(heater));
  }

  /** The radians over which a heater can move its own phase, within {@link #maxSetting}. */
  public double reach(int heater) {
    return driving.get().reach(checkedHeater(heater));
  }

  /** The heaters, dead ones included, that {@link #volts} needs and that cannot reach 2π. */
  public List<Integer> shortHeaters() {
    return driving.get().shortHeaters();
  }

  /** The radians that a heater adds to its own waveguide at this setting. */
  public double phase(int heater, double setting) {
    return device.heaters().heat(checkedHeater(heater), control().drive(design(), setting));
  }

  /** The setting at which a heater adds π, or NaN if it is dead or no detector sees it. */
  public double piSetting(int heater) {
    return !isSeen(heater) || deadHeaters().contains(heater)
        ? Double.NaN
        : control().setting(design(), device.heaters().drive(heater, Math.PI));
  }

  /** The same, for a twin that was calibrated in volts. */
  public double piVolts(int heater) {
    requireVolts();
    return piSetting(heater);
  }

  /** The phases' root mean square radians of drift in 1,000 readings. The prior makes it low. */
  public double drift() {
    double[] drifts = device.get(ParameterGroup.PHASE_DRIFTS);
    return Math.sqrt(seenHeaters().mapToDouble(h -> drifts[h] * drifts[h]).average().orElse(0));
  }

  /** What is wrong with the chip, one sentence each. */
  public List<String> faults() {
    return Diagnosis.of(this);
  }

  /**
   * Takes a few readings and throws unless they show that this is the twin's chip. Names are not
   * compared: a bench keeps its name when its chip is swapped.
   */
  public List<Reading> confirm(Chip chip) {
    requireFits(chip);
    InputException.require(
        readings() > CONFIRMING_READINGS, "this twin holds only the design; run calibrate first");
    List<Reading> fresh = new ArrayList<>();
    double squares = 0;
    for (Reading old : survey.readings().subList(1, CONFIRMING_READINGS + 1)) {
      Reading reading = Reading.take(chip, old.settings(), old.lit());
      double[] expected = predict(old.settings(), old.lit());
      squares += Math.pow(Repeatability.distance(reading.watts(), expected, meanWatts), 2);
      fresh.add(reading);
    }
    double misfit = Math.sqrt(squares / CONFIRMING_READINGS);
    InputException.require(
        misfit < OTHER_CHIP + error,
        Text.format(
            "the twin of %s misses the readings of %s by %s: this is another chip, or its laser or"
                + " temperature has changed; calibrate again",
            chipName(), chip.name(), Text.percent(misfit)));
    return fresh;
  }

  /** Fails, with no reading, unless this twin's volts can go to that chip. */
  public void requireFits(Chip chip) {
    ChipDesign other = chip.design();
    InputException.require(
        other.mesh().linear().equals(design().mesh().linear())
            && other.heaters() == design().heaters()
            && (other.isSwitched() || other.lit().equals(design().lit())),
        "the twin is of " + design() + ", and the chip is " + other);
    InputException.require(
        chip.maxVolts() >= maxVolts(),
        Text.format(
            "the twin drives heaters up to %s V and the chip's limit is %s V: calibrate again",
            maxVolts(), chip.maxVolts()));
  }

  /** The twin after further readings, all from one later run. It describes the end of that run. */
  public Twin refit(List<Reading> later) {
    List<Reading> all = new ArrayList<>(survey.readings());
    all.addAll(later);
    Survey longer = new Survey(chipName(), survey.design(), control(), all, survey.inOrder());
    Observations both = new Observations(design(), longer.observations(readings()), meanWatts);
    FittedChip fitted = Refinement.fit(device, both, EnumSet.allOf(ParameterGroup.class), 4);
    return new Twin(longer, fitted, range, meanWatts, error, noise);
  }

  /**
   * The twin of this chip after it has drifted.
   *
   * @param radians added to each heater's offset
   * @param gains multiply what each port's meter gets
   * @param laser multiplies the laser's power
   */
  public Twin changed(double[] radians, double[] gains, double laser) {
    InputException.require(
        radians.length == design().heaters() && gains.length == design().ports(),
        "a change needs an angle for each heater and a factor for each port");
    double[] logs = Arrays.stream(gains).map(gain -> Math.log(gain * laser)).toArray();
    double[] darks = device.get(ParameterGroup.DARK_LEVELS);
    Arrays.setAll(darks, port -> darks[port] / Math.exp(logs[port]));
    // The shifts keep the old readings explained, should the twin be refitted.
    return with(
        device
            .plus(ParameterGroup.OFFSETS, 1, radians)
            .plus(ParameterGroup.PHASE_SHIFTS, -1, radians)
            .plus(ParameterGroup.GAINS, 1, logs)
            .plus(ParameterGroup.GAIN_SHIFTS, -1, logs)
            .plus(
                ParameterGroup.LASER,
                1,
                hasAbsorber() ? new double[] {Math.log(laser)} : new double[0])
            .with(ParameterGroup.DARK_LEVELS, darks));
  }

  /**
   * The twin that a lab gets by sweeping each heater in turn: every offset and Pπ, the laser's
   * level and one scale for all detectors. All else is taken to be as drawn.
   */
  public Twin offsetsAndPiPowersOnly() {
    FittedChip swept = FittedChip.of(design()).withDeadHeaters(deadHeaters());
    for (ParameterGroup group : SWEPT) {
      swept = swept.with(group, device.get(group));
    }
    Observations all = new Observations(design(), survey.observations(readings()), meanWatts);
    swept = Refinement.fit(swept, all, SWEPT, 1);
    double[] gains = swept.get(ParameterGroup.GAINS);
    Arrays.fill(gains, litPorts().mapToDouble(port -> gains[port]).average().orElse(0));
    return with(
        swept
            .with(ParameterGroup.GAINS, gains)
            .with(ParameterGroup.LASER, device.get(ParameterGroup.LASER)));
  }

  Twin with(FittedChip other) {
    return new Twin(survey, other, range, meanWatts, error, noise);
  }

  // Noise alone fits as a drift that moves the phases by about a third of the error.
  boolean drifts() {
    return drift() > NOTABLE_DRIFT && drift() * readings() / 1000 > 0.8 * error;
  }

  /** The heaters that calibration saw at work, and that fall short of 2π. */
  List<Integer> weakHeaters() {
    return seenHeaters()
        .filter(h -> !deadHeaters().contains(h) && reach(h) < HeaterPlan.FULL_TURN)
        .boxed()
        .toList();
  }

  HeaterPlan driving(Collection<List<Integer>> lit) {
    Control control = control();
    return new HeaterPlan(
        device, control.drive(design(), range.least), control.drive(design(), range.greatest), lit);
  }

  double[] settingsOfHeats(double[] heats) {
    double[] settings = new double[heats.length];
    for (int heater = 0; heater < heats.length; heater++) {
      double setting = control().setting(design(), device.heaters().drive(heater, heats[heater]));
      settings[heater] = control().settable(design(), setting, range.greatest);
    }
    return settings;
  }

  void requireVolts() {
    if (control() != Control.VOLTS) {
      throw new InputException(
          "this twin was calibrated in " + control().unit() + ", so it knows no volts");
    }
  }

  /** Refuses inputs whose levels, or whose phases against each other, no reading has shown. */
  void requireKnown(List<Integer> lit) {
    Reading.requireLit(design(), lit);
    if (design().isSwitched() && !calibrated.get().areCoherent(lit)) {
      throw new InputException(
          lit.size() == 1
              ? "calibration never lit input " + lit.get(0)
              : "calibration never lit the inputs "
                  + lit
                  + " together, so the twin does not know their relative phases");
    }
  }

  private List<List<Integer>> litSets() {
    return readings() > 0
        ? survey.litSets()
        : List.of(
            design().isSwitched()
                ? IntStream.range(0, design().inputs()).boxed().toList()
                : design().lit());
  }

  private IntStream seenHeaters() {
    return IntStream.range(0, design().heaters()).filter(this::isSeen);
  }

  private IntStream litPorts() {
    return IntStream.range(0, meanWatts.length).filter(port -> meanWatts[port] > 0);
  }

  private int checkedHeater(int heater) {
    return checked("heater", heater, design().heaters());
  }

  private int checkedPort(int port) {
    return checked("port", port, meanWatts.length);
  }

  private static int checked(String what, int index, int count) {
    if (index < 0 || index >= count) {
      throw new InputException(
          "a " + what + " must be from 0 to " + (count - 1) + ", not " + index);
    }
    return index;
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
