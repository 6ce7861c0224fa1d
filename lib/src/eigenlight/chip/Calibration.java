package eigenlight.chip;

import eigenlight.chip.fit.BlindFit;
import eigenlight.chip.fit.FittedChip;
import eigenlight.chip.fit.Floorplan;
import eigenlight.chip.fit.HiddenPhases;
import eigenlight.chip.fit.Noise;
import eigenlight.chip.fit.Observation;
import eigenlight.chip.fit.Observations;
import eigenlight.chip.fit.Refinement;
import eigenlight.chip.fit.Residuals;
import eigenlight.io.InputException;
import eigenlight.io.Text;
import eigenlight.optics.ChipDesign;
import eigenlight.optics.Layer.Kind;
import eigenlight.train.Parallel;
import eigenlight.train.Progress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * A twin fitted to readings of an unknown chip, with the checks on it.
 *
 * <p>{@code Calibration.of(chip).twin()}
 */
public final class Calibration {
  /** For the paper's chip. For any design, see {@link #defaultReadings}. */
  public static final int DEFAULT_READINGS = 200;

  static final int MAX_READINGS = 200_000;

  /** Of heaters times readings, which sets the memory that a fit needs. */
  private static final long MAX_SETTINGS = 20_000_000;

  /** In units of π: a full turn on a heater that is a third weaker than guessed. */
  private static final double ENOUGH_DRIVE = 3;

  private static final int REFERENCE_EVERY = 50;
  private static final int HOLD_OUT_EVERY = 8;

  /** The held-out error that any twin may have. A constant scores 0.45 or more. */
  private static final double ALWAYS_ALLOWED = 0.08;

  private static final double NOTABLE_CHANGE = 0.03;

  /** One held-out power, and what the twin made of it before it had seen it. */
  public record Check(int port, double measuredWatts, double predictedWatts) {}

  private final Twin twin;
  private final List<Check> checks = new ArrayList<>();
  private final Repeatability repeats;
  private final double error;
  private final double constantError;
  private final double allowed;
  private final int readings;

  private Calibration(Survey survey, long seed, Progress progress) {
    ChipDesign design = survey.design();
    readings = survey.readings().size();
    checkBudget(design, readings);
    List<Integer> still = survey.stillHeaters();
    InputException.require(
        still.isEmpty(),
        Text.format(
            "these readings leave %s nearly still, by the chip file's 'piVolts' and 'ohms'; each"
                + " heater must range widely, which it does not in a log from tune or solve",
            Diagnosis.heaters(still)));
    PortLevels levels = new PortLevels(survey);
    double[] meanWatts = levels.meanWatts();
    repeats = new Repeatability(survey.readings(), meanWatts);
    List<Observation> all = survey.observations(0);
    List<Observation> fitted = new ArrayList<>();
    List<Observation> heldOut = new ArrayList<>();
    for (int i = 0; i < readings; i++) {
      (isHeldOut(survey, i) ? heldOut : fitted).add(all.get(i));
    }
    InputException.require(!heldOut.isEmpty(), "nearly all these readings are of one setting");
    Observations training = new Observations(design, fitted, meanWatts);
    Observations testing = new Observations(design, heldOut, meanWatts);
    BlindFit fit = BlindFit.of(levels.start(), training, seed, progress.part(0.9));
    FittedChip device = fit.device();
    Residuals residuals = Residuals.of(device, testing);
    error = residuals.error();
    constantError = testing.constantError();
    allowed = allowed(fit.confirmed());
    keepChecks(heldOut, residuals, meanWatts);
    Noise noise = residuals.noise(Residuals.of(device, training).noise());
    if (!isPoor()) {
      device =
          Refinement.fit(device, new Observations(design, all, meanWatts), Refinement.ONE_RUN, 4);
    }
    progress.advance(0.1);
    twin = new Twin(survey, device, Twin.Range.of(survey), meanWatts, error, noise);
  }

  /** Takes the default number of readings for the chip's size, and fits them. */
  public static Calibration of(Chip chip) {
    return of(chip, defaultReadings(chip.design()), 1);
  }

  /** Takes exactly this many readings and fits them. */
  public static Calibration of(Chip chip, int readings, long seed) {
    Survey survey = survey(chip, readings, seed, Progress.byDefault("Reading"));
    return fit(survey, seed, Progress.byDefault("Fitting"));
  }

  /** Fits readings taken before, such as those of {@link ReadingLog#load}. */
  public static Calibration fit(Survey survey, long seed, Progress progress) {
    return new Calibration(survey, seed, progress);
  }

  public static Calibration fit(Survey survey) {
    return fit(survey, 1, Progress.byDefault("Fitting"));
  }

  /** Reads the chip at random heater powers. The first setting comes round again, to show drift. */
  public static Survey survey(Chip chip, int count, long seed, Progress progress) {
    ChipDesign design = chip.design();
    checkBudget(design, count);
    double limit = Math.min(design.maxVolts(), chip.maxVolts());
    double top = Math.min(Control.VOLTS.setting(design, ENOUGH_DRIVE), limit);
    InputException.require(
        Control.VOLTS.drive(design, top) > 1.1 * Survey.LEAST_RANGE,
        Text.format(
            "the limit of %s V is too low to calibrate heaters that need %s V for a phase of π",
            Text.brief(limit), Text.brief(design.piVolts())));
    SplittableRandom random = new SplittableRandom(seed);
    boolean singly = showsHeatersSingly(design);
    List<Reading> readings = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      Parallel.checkStopped();
      double[] volts = new double[design.heaters()];
      Arrays.setAll(
          volts, h -> Control.VOLTS.settable(design, top * Math.sqrt(random.nextDouble()), limit));
      List<Integer> lit = design.isSwitched() ? drawInputs(design, singly, random) : design.lit();
      boolean repeat = i > 0 && (i % REFERENCE_EVERY == 0 || i == count - 1);
      readings.add(
          repeat
              ? Reading.take(chip, readings.get(0).settings(), readings.get(0).lit())
              : Reading.take(chip, volts, lit));
      progress.advance(1.0 / count);
    }
    return new Survey(chip.name(), design, Control.VOLTS, readings);
  }

  /**
   * Enough for nearly every chip of this size. Each heater needs a share of the powers, and the
   * deeper a mesh is, the fainter is the trace of one heater while the others are still unknown. It
   * is faintest where many lit inputs share a mesh of couplers, which evens their light out.
   */
  public static int defaultReadings(ChipDesign design) {
    double heaters = design.heaters();
    double needed = Math.max(15 * heaters / design.ports(), Math.max(3, heaters / 60) * heaters);
    if (design.mesh().count(Kind.MZIS) + design.mesh().count(Kind.COUPLERS) > 0) {
      double litShare = (double) design.lit().size() / design.inputs();
      double crowding = design.hasModulators() ? 0.14 : 0.6 * litShare * litShare;
      needed = Math.max(needed, crowding * heaters * heaters);
    }
    int readings = 100 * (int) Math.ceil(needed * (design.isSwitched() ? 2 : 1) / 100);
    return Math.min(mostReadings(design), Math.max(DEFAULT_READINGS, readings));
  }

  /** Refuses a number of readings that is too small or too large for the design. */
  public static void checkBudget(ChipDesign design, int readings) {
    Floorplan.requireSize(design);
    int least =
        Math.max(4 * HOLD_OUT_EVERY, (int) Math.ceil(6.0 * design.heaters() / design.ports()));
    InputException.require(
        readings >= least && readings <= mostReadings(design),
        Text.format(
            "calibrating this chip needs %d to %d readings, not %d",
            least, mostReadings(design), readings));
  }

  static int mostReadings(ChipDesign design) {
    return (int) Math.min(MAX_READINGS, MAX_SETTINGS / Math.max(1, design.heaters()));
  }

  /** The twin, refitted with the held-out readings too. Throws if it failed its check. */
  public Twin twin() {
    InputException.require(!isPoor(), verdict());
    return twin;
  }

  public boolean isPoor() {
    return !(error <= allowed);
  }

  /** The root mean square error of held-out amplitudes, against each port's typical amplitude. */
  public double error() {
    return error;
  }

  /** The same error for the best constant. */
  public double constantError() {
    return constantError;
  }

  /** The root mean square error of the held-out powers, over their root mean square. */
  public double powerError() {
    return Math.sqrt(
        checks.stream().mapToDouble(c -> Math.pow(c.predictedWatts - c.measuredWatts, 2)).sum()
            / checks.stream().mapToDouble(c -> c.measuredWatts * c.measuredWatts).sum());
  }

  public List<Check> checks() {
    return Collections.unmodifiableList(checks);
  }

  /** The largest change of a repeated reading's powers, as a share of their sum; NaN if none. */
  public double referenceChange() {
    return repeats.largestChange();
  }

  // A large error is the chip's own if repeated readings show it, or if several starts end alike.
  private double allowed(boolean confirmed) {
    double ofNoise =
        repeats.count() > 0 ? 1.5 * repeats.noise() : confirmed ? constantError / 3 : 0;
    return Math.min(Math.max(ALWAYS_ALLOWED, ofNoise), constantError / 2);
  }

  // Each block holds one out, at a place that varies, so that a log's own rhythm cannot bias them.
  private static boolean isHeldOut(Survey survey, int index) {
    int place = new SplittableRandom(index / HOLD_OUT_EVERY).nextInt(HOLD_OUT_EVERY);
    return index % HOLD_OUT_EVERY == place
        && !survey.readings().get(index).repeats(survey.readings().get(0));
  }

  private void keepChecks(List<Observation> heldOut, Residuals residuals, double[] meanWatts) {
    for (int i = 0; i < heldOut.size(); i++) {
      double[] watts = heldOut.get(i).watts();
      for (int port = 0; port < watts.length; port++) {
        if (meanWatts[port] > 0) {
          checks.add(new Check(port, watts[port], residuals.predictedWatts(i, port)));
        }
      }
    }
  }

  // Most switches light one input at a time. Shifters right on the inputs show only with several.
  private static boolean showsHeatersSingly(ChipDesign design) {
    if (!design.isSwitched()) {
      return true;
    }
    HiddenPhases hidden =
        HiddenPhases.of(design, IntStream.range(0, design.inputs()).mapToObj(List::of).toList());
    return IntStream.range(0, design.heaters()).anyMatch(hidden::isSeen);
  }

  private static List<Integer> drawInputs(
      ChipDesign design, boolean singly, SplittableRandom random) {
    int one = random.nextInt(design.inputs());
    return IntStream.range(0, design.inputs())
        .filter(input -> input == one || (!singly && random.nextBoolean()))
        .boxed()
        .toList();
  }

  private String verdict() {
    int usual = defaultReadings(twin.design());
    return Text.format(
        "the fit is poor: it misses held-out readings by %s, where %s is allowed and a constant"
            + " misses by %s. %s",
        Text.percent(error),
        Text.percent(allowed),
        Text.percent(constantError),
        repeats.noise() > error / 3
            ? describeRepeats() + " Steady the chip and the laser."
            : "Check the chip file's mesh, lit inputs and piVolts, the order of the heaters and the"
                + " meters, and the settling time; or take "
                + Math.max(usual, 2 * readings)
                + " readings at random settings.");
  }

  private String describeRepeats() {
    return repeats.count() == 0
        ? "No reading was repeated."
        : "A repeated reading moved by up to "
            + Text.percent(referenceChange())
            + (referenceChange() <= NOTABLE_CHANGE
                ? "."
                : twin.drifts() ? ", so the chip drifts." : ", by noise or drift.");
  }

  @Override
  public String toString() {
    boolean unexplained = error > 0.02 && error > 3 * repeats.noise();
    return Text.format(
        "%s\nHeld-out amplitude error %.2f%% (a constant: %s), power error %.2f%%. %s%s",
        isPoor() ? "A poor fit of " + twin.chipName() + "." : twin,
        100 * error,
        Text.percent(constantError),
        100 * powerError(),
        describeRepeats(),
        unexplained && !isPoor()
            ? " The error is well above the chip's noise of "
                + Text.percent(repeats.noise())
                + ", so the chip has an effect that the twin lacks, or more readings are needed."
            : "");
  }
}
