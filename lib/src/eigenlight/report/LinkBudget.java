package eigenlight.report;

import eigenlight.data.Samples;
import eigenlight.io.InputException;
import eigenlight.io.Text;
import eigenlight.optics.Budget;
import eigenlight.optics.ChipDesign;
import eigenlight.optics.Detector;
import eigenlight.optics.DetectorNoise;
import eigenlight.optics.Layer;
import eigenlight.optics.Light;
import eigenlight.optics.Network;
import eigenlight.optics.Nonlinearities;
import eigenlight.train.Model;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import tech.tablesaw.api.Table;

/**
 * Where a model's light goes, and what one solve costs in time and energy. docs/design.md gives the
 * assumptions. A figure that needs the laser's power is NaN where that is not known. Immutable.
 */
public final class LinkBudget {
  // The mean powers come from this many matrices, since every waveguide's field is kept for each.
  private static final int PROBED = 500;
  // Time constants until a heater is within 0.1% of its step, which is under 0.007 rad.
  private static final double SETTLING = 7;
  // Light in a silicon strip waveguide, of group index 4.2.
  private static final double MICROMETRES_PER_SECOND = 299_792_458e6 / 4.2;

  private final Network network;
  private final ChipDesign chip;
  private final double error;
  // Mean intensities, in the mesh's units.
  private final double entering;
  private final double[] detected;

  private LinkBudget(Model model, Samples samples) {
    network = model.network();
    chip = network.chip();
    InputException.require(
        network.detector() != Detector.NONE, "a linear layer alone has no light, and so no budget");
    error = model.evaluate(samples).relativeError();
    Light light = model.light(samples.first(PROBED));
    double laser = chip.lit().size() * ChipDesign.FULL_FIELD * ChipDesign.FULL_FIELD;
    entering = network.feed().setsPhases() ? laser : light.power(0);
    detected = new double[network.detectors()];
    Arrays.setAll(detected, port -> light.meanIntensity(light.outputDepth(), port));
  }

  /** The budget of a model as it solves these matrices, which lie within its domain. */
  public static LinkBudget of(Model model, Samples samples) {
    return new LinkBudget(model, samples);
  }

  /** The root mean square deviation, over each matrix's largest element. */
  public double error() {
    return error;
  }

  /** From the laser's fibre to all the detectors. A feed of fields has no modulators' loss. */
  public double lossDb() {
    // To a float's precision, so that a lossless mesh shows neither loss nor gain.
    return Math.rint(1e4 * lossDb(Arrays.stream(detected).sum())) / 1e4 + 0.0;
  }

  /** The mean power at one detector. */
  public double detectorMilliwatts(int port) {
    return knowsLaser() ? chip.detectedMilliwatts(detected[port]) : Double.NaN;
  }

  /** The square of a detector's mean current, over the variance of its shot and thermal noise. */
  public double signalToNoiseDb(int port) {
    double noise = DetectorNoise.of(chip).deviation(detected[port]);
    return knowsLaser() ? 20 * Math.log10(detected[port] / noise) : Double.NaN;
  }

  /** The lowest of the detectors' signal-to-noise ratios. */
  public double leastSignalToNoiseDb() {
    double least = Double.POSITIVE_INFINITY;
    for (int port = 0; port < detected.length; port++) {
      least = Math.min(least, signalToNoiseDb(port));
    }
    return least;
  }

  /**
   * The mean power of all heaters. Fabrication gives each shifter a random offset, so whatever the
   * model asks, a heater adds any phase from 0 to 2π alike, and on average draws its power for π.
   */
  public double heaterMilliwatts() {
    return chip.heaters() * chip.piMilliwatts();
  }

  /** The light's time of flight from the inputs to the ports. */
  public double flightSeconds() {
    long sections = chip.sections().stream().filter(section -> section.kind().mixes()).count();
    return sections * figure(Budget.Key.SECTION_MICROMETRES) / MICROMETRES_PER_SECOND;
  }

  /** One solve: the two affine maps, the heaters' settling, the flight and one reading. */
  public double seconds() {
    return arithmeticSeconds() + settlingSeconds() + flightSeconds() + readingSeconds();
  }

  /** One solve, with everything on for all of its time. A laser of unknown power is left out. */
  public double joules() {
    return heaterJoules() + (knowsLaser() ? laserJoules() : 0) + electronicsJoules();
  }

  /** The part of {@link #joules} for the drivers, the receivers and the arithmetic. */
  public double electronicsJoules() {
    double milliwatts =
        chip.heaters() * figure(Budget.Key.DRIVER_MILLIWATTS)
            + detected.length * figure(Budget.Key.RECEIVER_MILLIWATTS);
    return 1e-3 * milliwatts * seconds()
        + 1e-12 * network.multiplications() * figure(Budget.Key.MULTIPLY_PICOJOULES);
  }

  /** The bits in an answer: log₂(1 / error) for each eigenvalue. */
  public double bits() {
    return error > 0 && error < 1 ? -network.outputs() * Math.log(error) / Math.log(2) : Double.NaN;
  }

  /** A row for each detector. */
  public Table detectors() {
    Rows rows = new Rows("port", "below input dB", "power mW", "signal-to-noise dB");
    for (int port = 0; port < detected.length; port++) {
      rows.add(port, lossDb(detected[port]), detectorMilliwatts(port), signalToNoiseDb(port));
    }
    return rows.table("Detectors");
  }

  /** Adds the headline figures under a case's name, and returns the summary. */
  public Summary addTo(Summary summary, String name) {
    int order = network.outputs();
    summary
        .add(order, name, "relative-error", error)
        .add(order, name, "loss-db", lossDb())
        .add(order, name, "heater-mw", heaterMilliwatts());
    if (knowsLaser()) {
      summary.add(order, name, "least-snr-db", leastSignalToNoiseDb());
    }
    return summary
        .add(order, name, "latency-us", 1e6 * seconds())
        .add(order, name, "energy-uj", 1e6 * joules())
        .add(order, name, "electronics-energy-share", electronicsJoules() / joules());
  }

  @Override
  public String toString() {
    List<String> lines = new ArrayList<>();
    lines.add("Budget of " + chip);
    lines.add(line("error", "%.2f%% of the largest element", 100 * error));
    lines.add(line("loss", "%.1f dB to the %d detectors together", lossDb(), detected.length));
    for (int port = 0; knowsLaser() && port < detected.length; port++) {
      lines.add(
          line(
              "port " + port,
              "%s, signal-to-noise ratio %.1f dB",
              si(1e-3 * detectorMilliwatts(port), "W"),
              signalToNoiseDb(port)));
    }
    lines.add(line("heaters", "%s mW on average", Text.rounded(heaterMilliwatts(), 3)));
    lines.add(
        line(
            "latency",
            "%s: heaters %s, reading %s, arithmetic %s, light %s",
            si(seconds(), "s"),
            si(settlingSeconds(), "s"),
            si(readingSeconds(), "s"),
            si(arithmeticSeconds(), "s"),
            si(flightSeconds(), "s")));
    lines.add(
        line(
            "energy",
            "%s a solve: heaters %s, laser %s, electronics %s",
            si(joules(), "J"),
            Text.percent(heaterJoules() / joules()),
            knowsLaser() ? Text.percent(laserJoules() / joules()) : "not counted",
            Text.percent(electronicsJoules() / joules())));
    if (!Double.isNaN(bits())) {
      lines.add(line("per bit", "%s, for %.0f bits an answer", si(joules() / bits(), "J"), bits()));
    }
    lines.add(line("paper", "%s", besideThePaper()));
    caveats().forEach(caveat -> lines.add(line("note", "%s", caveat)));
    return String.join("\n", lines);
  }

  private String besideThePaper() {
    double joulesInFlight = 1e-3 * figure(Budget.Key.LASER_MILLIWATTS) * flightSeconds();
    return Text.format(
        "%s and \"hundreds of fJ/bit\", for the light alone; here the light alone takes %s%s",
        si(Summary.published(0, "time-of-flight", "seconds"), "s"),
        si(flightSeconds(), "s"),
        knowsLaser() && bits() > 0 ? " and " + si(joulesInFlight / bits(), "J") + "/bit" : "");
  }

  private List<String> caveats() {
    List<String> caveats = new ArrayList<>();
    boolean nonlinear = chip.nonlinearElements() > 0;
    if (!network.feed().setsPhases()) {
      caveats.add("this feed trains its own input power, so the detectors' powers are unknown");
    } else if (!knowsLaser()) {
      caveats.add("give 'laserMilliwatts' in a chip file for the detectors' powers and noise");
    } else if (nonlinear && Nonlinearities.isAbsorber(chip.nonlinearity())) {
      double milliwatts = chip.milliwatts(chip.nonlinearity().value("saturationIntensity"));
      caveats.add(
          "the absorber saturates at "
              + si(1e-3 * milliwatts, "W")
              + (chip.budget().has(Budget.Key.SATURATION_MILLIWATTS)
                  ? ""
                  : ", which follows the laser's power unless you give 'saturationMilliwatts'"));
    }
    if (chip.mesh().count(Layer.Kind.GAIN) > 0) {
      caveats.add("the gain layers' noise and power are not counted");
    }
    if (chip.maxRadians() < 2 * Math.PI) {
      caveats.add(
          Text.format(
              "at 'maxVolts' a heater adds only %.2f rad, and the model may ask for up to 6.28",
              chip.maxRadians()));
    }
    return caveats;
  }

  // A feed of fields scales its inputs freely, so no laser's power is behind them.
  private boolean knowsLaser() {
    return network.feed().setsPhases() && chip.budget().has(Budget.Key.LASER_MILLIWATTS);
  }

  private double lossDb(double intensity) {
    return 2 * figure(Budget.Key.FACET_LOSS_DB) + 10 * Math.log10(entering / intensity);
  }

  private double settlingSeconds() {
    return 1e-6 * SETTLING * figure(Budget.Key.HEATER_MICROSECONDS);
  }

  // Averaging for a time T has the noise bandwidth 1 / 2T.
  private double readingSeconds() {
    return 0.5 / figure(Budget.Key.BANDWIDTH_HERTZ);
  }

  private double arithmeticSeconds() {
    return 1e-9 * network.multiplications() * figure(Budget.Key.MULTIPLY_NANOSECONDS);
  }

  private double heaterJoules() {
    return 1e-3 * heaterMilliwatts() * seconds();
  }

  private double laserJoules() {
    return 1e-3
        * figure(Budget.Key.LASER_MILLIWATTS)
        / figure(Budget.Key.LASER_EFFICIENCY)
        * seconds();
  }

  private double figure(Budget.Key key) {
    return chip.budget().get(key);
  }

  private static String line(String label, String pattern, Object... values) {
    return Text.format("  %-8s ", label) + Text.format(pattern, values);
  }

  // Three digits with an SI prefix. Micro is u, which every terminal can show.
  private static String si(double value, String unit) {
    List<String> prefixes = List.of("", "m", "u", "n", "p", "f");
    int step = 0;
    while (value > 0 && value * Math.pow(1e3, step) < 1 && step < prefixes.size() - 1) {
      step++;
    }
    return Text.rounded(value * Math.pow(1e3, step), 3) + " " + prefixes.get(step) + unit;
  }
}
