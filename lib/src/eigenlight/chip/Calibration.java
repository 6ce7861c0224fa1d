package eigenlight.chip;

import eigenlight.chip.fit.BlindFit;
import eigenlight.chip.fit.FittedChip;
import eigenlight.chip.fit.Floorplan;
import eigenlight.chip.fit.HiddenPhases;
import eigenlight.chip.fit.Noise;
import eigenlight.chip.fit.Observations;
import eigenlight.chip.fit.ParameterGroup;
import eigenlight.chip.fit.Residuals;
import eigenlight.io.InputException;
import eigenlight.io.Names;
import eigenlight.io.Text;
import eigenlight.optics.ChipDesign;
import eigenlight.optics.Layer.Kind;
import eigenlight.train.Parallel;
import eigenlight.train.Progress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * A twin fitted to readings of an unknown chip, with the checks on it. The twin is either right,
 * within its {@link #error} at any settings in range, or refused with what to do next.
 *
 * <p>{@code Calibration.of(chip).twin()}
 */
public final class Calibration {
  /** For the paper's chip. For any design, see {@link #defaultReadings}. */
  public static final int DEFAULT_READINGS = 200;

  private static final int MAX_READINGS = 200_000;

  /** Of heaters times readings, which sets the memory that a fit needs. */
  private static final long MAX_SETTINGS = 20_000_000;

  private static final int REFERENCE_EVERY = 50;
  private static final int HOLD_OUT_EVERY = 8;

  /** The held-out error that any twin may have. A constant scores 0.45 or more. */
  private static final double ALWAYS_ALLOWED = 0.08;

  /** Fits may differ by this much at other settings, or by the held-out error if that is more. */
  private static final double ALLOWED_DOUBT = 0.03;

  /** Lag that causes less amplitude error is not worth naming. */
  private static final double HARMLESS_LAG = 0.003;

  /** Lag may cause this much error, or a fifth of the held-out error if that is more. */
  private static final double ALLOWED_LAG = 0.01;

  /** Other cells are tried on a poor fit of up to so many heaters, with so many attempts each. */
  private static final int CHEAP_HEATERS = 100;

  private static final int CHEAP_ATTEMPTS = 2;

  /** One held-out power, and what the twin made of it before it had seen it. */
  public record Check(int port, double measuredWatts, double predictedWatts) {}

  private final Survey survey;
  private final Coverage coverage;
  private final Repeatability repeats;
  private final Settling settling;
  private final List<Check> checks = new ArrayList<>();
  private final boolean random;
  private final BlindFit.Result fit;
  private final double heldOutError;
  private final double constantError;
  private final Optional<String> refusal;
  private final Twin twin;

  private Calibration(Survey survey, long seed, Progress progress) {
    this.survey = survey;
    checkBudget(survey.design(), survey.readings().size());
    coverage = new Coverage(survey);
    List<Reading> distinct = new ArrayList<>();
    boolean[] heldOut = holdOut(distinct);
    requireEnough(distinct.size());
    random = coverage.isRandom(distinct);
    PortLevels levels = new PortLevels(survey, random);
    double[] meanWatts = levels.meanWatts();
    repeats = new Repeatability(survey.readings(), meanWatts);

    Observations all = survey.observations(0, meanWatts);
    Observations training = all.only(i -> !heldOut[i]);
    BlindFit search = new BlindFit(levels.start(), training, seed);
    fit =
        random
            ? search.ofRandomSettings(BlindFit.ATTEMPTS, progress.part(0.9))
            : search.ofAnySettings(
                coverage.elsewhere().observations(0, meanWatts), progress.part(0.9));

    Observations testing = all.only(i -> heldOut[i]);
    Residuals residuals = Residuals.of(fit.device(), testing);
    heldOutError = residuals.error();
    constantError = testing.constantError();
    keepChecks(heldOut, residuals, meanWatts);
    // Along a sweep, any fault of the model looks a little like lag.
    double harmless = Math.max(HARMLESS_LAG, random ? 0 : heldOutError / 2);
    settling = new Settling(survey, fit.device(), meanWatts, harmless);
    refusal = judge(training, seed);

    Noise noise = residuals.noise(Residuals.of(fit.device(), training).noise());
    // Where the settings were not random, the doubt holds only for the device that was judged.
    FittedChip device =
        random && !isPoor() ? fit.device().refitted(all, ParameterGroup.ONE_RUN, 4) : fit.device();
    progress.advance(0.1);
    twin =
        new Twin(
            coverage, device, Twin.Range.of(survey), meanWatts, error(), noise.plus(fit.doubt()));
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
    Control control = Control.of(design);
    double limit = Math.min(design.maxSetting(), chip.maxSetting());
    double top = Math.min(control.setting(design, Coverage.ENOUGH_DRIVE), limit);
    InputException.require(
        control.drive(design, top) > 1.1 * Coverage.LEAST_RANGE,
        Text.format(
            "the limit of %s is too low to calibrate heaters that need %s for a phase of π",
            control.describe(limit), control.describe(design.piSetting())));
    SplittableRandom random = new SplittableRandom(seed);
    boolean singly = showsHeatersSingly(design);
    List<Reading> readings = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      Parallel.checkStopped();
      double[] settings = new double[design.heaters()];
      Arrays.setAll(
          settings, h -> control.settable(design, top * Math.sqrt(random.nextDouble()), limit));
      List<Integer> lit = design.isSwitched() ? drawInputs(design, singly, random) : design.lit();
      boolean repeat = i > 0 && (i % REFERENCE_EVERY == 0 || i == count - 1);
      readings.add(
          repeat
              ? Reading.take(chip, readings.get(0).settings(), readings.get(0).lit())
              : Reading.take(chip, settings, lit));
      progress.advance(1.0 / count);
    }
    return new Survey(chip.name(), design, control, readings);
  }

  /**
   * Enough for nearly every chip of this size. Each heater needs a share of the powers, and a
   * larger one if some outputs are unwatched. The deeper a mesh is, the fainter is the trace of one
   * heater while the others are still unknown. It is faintest where many lit inputs share a mesh of
   * couplers, which evens their light out.
   */
  public static int defaultReadings(ChipDesign design) {
    double heaters = design.heaters();
    double powersEach = design.ports() < design.outputs() ? 40 : 15;
    double needed =
        Math.max(powersEach * heaters / design.ports(), Math.max(3, heaters / 60) * heaters);
    double crowding = 0;
    double crowded = Math.pow((double) design.lit().size() / design.inputs(), 2);
    if (design.mesh().count(Kind.MULTIPORT) > 2) {
      crowding = 3 * crowded;
    } else if (design.mesh().count(Kind.MZIS) + design.mesh().count(Kind.COUPLERS) > 0) {
      crowding = design.hasModulators() ? 0.14 : 0.6 * crowded;
    }
    needed = Math.max(needed, crowding * heaters * heaters);
    int readings = 100 * (int) Math.ceil(needed * (design.isSwitched() ? 2 : 1) / 100);
    return Math.min(mostReadings(design), Math.max(DEFAULT_READINGS, readings));
  }

  /** Refuses a number of readings that is too small or too large for the design. */
  public static void checkBudget(ChipDesign design, int readings) {
    Floorplan.requireSize(design);
    InputException.require(
        readings >= leastReadings(design) && readings <= mostReadings(design),
        Text.format(
            "calibrating this chip needs %d to %d readings, not %d",
            leastReadings(design), mostReadings(design), readings));
  }

  private static int leastReadings(ChipDesign design) {
    return Math.max(4 * HOLD_OUT_EVERY, (int) Math.ceil(6.0 * design.heaters() / design.ports()));
  }

  static int mostReadings(ChipDesign design) {
    return (int) Math.min(MAX_READINGS, MAX_SETTINGS / Math.max(1, design.heaters()));
  }

  /** The twin. Throws, with the cause and what to do, if it failed a check. */
  public Twin twin() {
    InputException.require(!isPoor(), refusal.orElse(""));
    return twin;
  }

  /** Whether the twin is refused. */
  public boolean isPoor() {
    return refusal.isPresent();
  }

  /**
   * The root mean square error of the amplitudes at any settings in range, against each port's
   * typical amplitude. It is the {@link #heldOutError}, and whatever the readings leave open.
   */
  public double error() {
    return Math.hypot(heldOutError, fit.doubt());
  }

  /** The same error at those of the readings' own settings that the fit did not see. */
  public double heldOutError() {
    return heldOutError;
  }

  /** The held-out error of the best constant. */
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

  /**
   * Holds out one setting of every eight with all its repeats, at a place that varies so that a
   * log's own rhythm cannot bias them. It also collects the first reading of each setting.
   */
  private boolean[] holdOut(List<Reading> distinct) {
    Map<Object, Integer> numbers = new HashMap<>();
    boolean[] heldOut = new boolean[survey.readings().size()];
    for (int i = 0; i < heldOut.length; i++) {
      Reading reading = survey.readings().get(i);
      int number = numbers.computeIfAbsent(reading.key(), unused -> distinct.size());
      if (number == distinct.size()) {
        distinct.add(reading);
      }
      int place = new SplittableRandom(number / HOLD_OUT_EVERY).nextInt(HOLD_OUT_EVERY);
      heldOut[i] = number > 0 && number % HOLD_OUT_EVERY == place;
    }
    return heldOut;
  }

  private void requireEnough(int settings) {
    ChipDesign design = survey.design();
    // A survey of the least size spends a few of its readings on repeats.
    InputException.require(
        settings >= 0.9 * leastReadings(design),
        Text.format(
            "these readings have too few different settings: %d, where this chip needs %d at"
                + " least. %s",
            settings, leastReadings(design), whatToMeasure()));
    List<Integer> still = new ArrayList<>(coverage.nearlyStill);
    if (coverage.still.size() > coverage.moving.length) {
      still.addAll(coverage.still.keySet());
    }
    InputException.require(
        still.isEmpty(),
        Text.format(
            "these readings leave %s still or nearly still, by the chip file's 'piVolts' and"
                + " 'ohms', so they show the chip at one working point only. %s",
            Diagnosis.heaters(design, still.stream().sorted().toList()), whatToMeasure()));
  }

  private void keepChecks(boolean[] heldOut, Residuals residuals, double[] meanWatts) {
    for (int i : IntStream.range(0, heldOut.length).filter(i -> heldOut[i]).toArray()) {
      double[] watts = survey.readings().get(i).watts();
      for (int port = 0; port < watts.length; port++) {
        if (meanWatts[port] > 0) {
          double predicted = meanWatts[port] * Noise.power(residuals.amplitude(i, port));
          checks.add(new Check(port, watts[port], predicted));
        }
      }
    }
  }

  /** Why the twin is refused, if it is. */
  private Optional<String> judge(Observations training, long seed) {
    if (settling.error() > Math.max(ALLOWED_LAG, heldOutError / 5)) {
      return Optional.of(settling.advice());
    } else if (!(heldOutError <= allowedError())) {
      return Optional.of(
          Text.format(
              "the fit is poor: it misses held-out readings by %s, where %s is allowed and a"
                  + " constant misses by %s. %s",
              Text.percent(heldOutError),
              Text.percent(allowedError()),
              Text.percent(constantError),
              causeOfPoorFit(training, seed)));
    } else if (!random && !(fit.doubt() <= Math.max(ALLOWED_DOUBT, heldOutError))) {
      return Optional.of(
          Text.format(
              "these readings leave the chip open: a fit misses the held-out ones by %s, but other"
                  + " good fits differ from it by %s at other settings. %s",
              Text.percent(heldOutError), Text.percent(fit.doubt()), whatToMeasure()));
    } else if (!random && !fit.confirmed()) {
      return Optional.of(
          "these readings leave the chip open: no two searches agree on a passive chip that"
              + " explains them, so the best fit may be wrong at other settings. "
              + whatToMeasure());
    }
    return Optional.empty();
  }

  // A large error is the chip's own if repeated readings show it, or if several starts end alike.
  private double allowedError() {
    double ofNoise =
        repeats.count() > 0 ? 1.5 * repeats.noise() : fit.confirmed() ? constantError / 3 : 0;
    return Math.min(Math.max(ALWAYS_ALLOWED, ofNoise), constantError / 2);
  }

  private String causeOfPoorFit(Observations training, long seed) {
    if (repeats.noise() > heldOutError / 3) {
      return repeats.describe(false)
          + " Lengthen the settling time, in case the heaters or the meters are slow, and steady"
          + " the chip and the laser.";
    }
    return "The chip file may not match the chip. "
        + cellThatFits(training, seed)
            .orElse(
                "Check its mesh, cell, arm, lit inputs and piVolts, the order of the heaters and"
                    + " the meters, and the settling time. "
                    + whatToMeasure());
  }

  /** Advice to use another cell or arm, if one of them explains the readings. */
  private Optional<String> cellThatFits(Observations training, long seed) {
    ChipDesign design = survey.design();
    if (!random || design.mesh().count(Kind.MZIS) == 0 || design.heaters() > CHEAP_HEATERS) {
      return Optional.empty();
    }
    FittedChip levels = new PortLevels(survey, true).start();
    List<ChipDesign> tried = new ArrayList<>(List.of(design));
    for (ChipDesign.Cell cell : ChipDesign.Cell.values()) {
      for (ChipDesign.Arm arm : ChipDesign.Arm.values()) {
        ChipDesign other = design.withCell(cell).withArm(arm);
        if (tried.stream().noneMatch(other::hasWiringOf)) {
          tried.add(other);
          FittedChip start =
              FittedChip.of(other).with(ParameterGroup.GAINS, levels.get(ParameterGroup.GAINS));
          BlindFit search = new BlindFit(start, training, seed);
          FittedChip found = search.ofRandomSettings(CHEAP_ATTEMPTS, Progress.NONE).device();
          if (Residuals.of(found, training).error() < ALWAYS_ALLOWED / 2) {
            return Optional.of(
                Text.format(
                    "The readings do fit \"cell\": \"%s\" with \"arm\": \"%s\". Put those in the"
                        + " chip file, and fit the same log again.",
                    Names.of(cell), Names.of(arm)));
          }
        }
      }
    }
    return Optional.empty();
  }

  private String whatToMeasure() {
    int count = Math.max(defaultReadings(survey.design()), random ? survey.readings().size() : 0);
    return Text.format(
        "Add %d readings in which every heater has a new random setting %s.",
        count, coverage.range());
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

  @Override
  public String toString() {
    if (isPoor()) {
      return "No twin of " + survey.chipName() + ", because " + refusal.orElseThrow();
    }
    StringBuilder text = new StringBuilder(twin + "\n");
    if (!random) {
      text.append(
          Text.format(
              "Amplitude error at any settings in range %.2f%%. The readings are not random over"
                  + " that range, so this counts how far independent fits differ.\n",
              100 * error()));
    }
    text.append(
        Text.format(
            "Held-out amplitude error %.2f%% (a constant: %s), power error %.2f%%. %s",
            100 * heldOutError,
            Text.percent(constantError),
            100 * powerError(),
            repeats.describe(Diagnosis.drifts(twin))));
    if (settling.error() > 0) {
      text.append(" Part of the error is because ").append(settling.advice());
    } else if (heldOutError > 0.02 && heldOutError > 3 * repeats.noise()) {
      text.append(
          Text.format(
              " The error is well above the chip's noise of %s, so the chip has an effect that the"
                  + " twin lacks, or more readings are needed.",
              Text.percent(repeats.noise())));
    }
    return text.toString();
  }
}
