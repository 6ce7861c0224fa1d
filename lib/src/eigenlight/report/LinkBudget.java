package eigenlight.report;

import eigenlight.data.Baseline;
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
import eigenlight.optics.SolveCost;
import eigenlight.train.Model;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import tech.tablesaw.api.Table;

/**
 * A model's error, the light at its detectors and the {@link SolveCost} of its answers, as text and
 * tables. A figure that needs the laser's power is NaN where that is not known. Immutable.
 */
public final class LinkBudget {
  // The mean powers come from this many matrices, since every waveguide's field is kept for each.
  private static final int PROBED = 500;

  private final Network network;
  private final ChipDesign chip;
  private final SolveCost cost;
  private final int order;
  private final double error;
  private final double constantError;
  // Mean intensities over the matrices and the passes, in the mesh's units.
  private final double entering;
  private final double[] detected;

  private LinkBudget(Model model, Samples samples) {
    network = model.network();
    chip = network.chip();
    cost = new SolveCost(network);
    InputException.require(
        network.detector() != Detector.NONE, "a linear layer alone has no light, and so no budget");
    error = model.evaluate(samples).relativeError();
    constantError =
        model.evaluate(samples, rows -> Baseline.CONSTANT.predict(rows, rows)).relativeError();
    order = model.order();
    Light light = model.light(samples.first(PROBED));
    double laser = chip.lit().size() * ChipDesign.FULL_FIELD * ChipDesign.FULL_FIELD;
    entering = network.feed().setsPhases() ? laser : light.power(0);
    detected = new double[network.detectors()];
    Arrays.setAll(
        detected, port -> light.meanIntensity(light.outputDepth(), chip.watched().get(port)));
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

  /**
   * The square of the weakest detector's mean current, over the variance of its readings. No real
   * laser or converter is free of noise, so typical ones stand in for those that are not given.
   */
  public double leastSignalToNoiseDb() {
    return signalToNoiseDb(Arrays.stream(detected).min().orElseThrow());
  }

  public SolveCost cost() {
    return cost;
  }

  /** The energy of one solve. A laser of unknown power is left out. */
  public double joules() {
    return cost.joules();
  }

  /**
   * The bits that an answer adds to what a constant knows after the same exact steps: for each
   * eigenvalue, log₂ of the constant's error over the model's.
   */
  public double bits() {
    double gain = error > 0 ? Math.max(1, constantError / error) : 1;
    return order * Math.log(gain) / Math.log(2);
  }

  /** A row for each detector. */
  public Table detectors() {
    Rows rows = new Rows("port", "below input dB", "power mW", "signal-to-noise dB");
    for (int port = 0; port < detected.length; port++) {
      double light = detected[port];
      rows.add(port, lossDb(light), milliwatts(light), signalToNoiseDb(light));
    }
    return rows.table("Detectors");
  }

  /** Adds the headline figures under a case's name, and returns the summary. */
  public Summary addTo(Summary summary, String name) {
    summary
        .add(order, name, "relative-error", error)
        .add(order, name, "loss-db", lossDb())
        .add(order, name, "heater-mw", cost.staticMilliwatts());
    if (cost.knowsLaser()) {
      summary.add(order, name, "least-snr-db", leastSignalToNoiseDb());
    }
    return summary
        .add(order, name, "latency-us", 1e6 * cost.seconds())
        .add(order, name, "energy-uj", 1e6 * joules())
        .add(order, name, "electronics-energy-share", cost.electronicsJoules() / joules());
  }

  @Override
  public String toString() {
    List<String> lines = new ArrayList<>();
    int passes = network.passes();
    lines.add("Budget of " + chip + (passes == 1 ? "" : ", read in " + passes + " passes"));
    lines.add(line("error", "%s of the largest element", Text.percent(error)));
    lines.add(line("loss", "%.1f dB to the %d detectors together", lossDb(), detected.length));
    for (int port = 0; cost.knowsLaser() && port < detected.length; port++) {
      String power = si(1e-3 * milliwatts(detected[port]), "W");
      double ratio = signalToNoiseDb(detected[port]);
      lines.add(line("port " + port, "%s, signal-to-noise ratio %.1f dB", power, ratio));
    }
    lines.add(line("heaters", "%s mW on average", Text.rounded(cost.staticMilliwatts(), 3)));
    lines.add(
        line(
            "latency",
            "%s: heaters %s, reading %s, arithmetic %s, light %s",
            si(cost.seconds(), "s"),
            si(cost.settlingSeconds(), "s"),
            si(cost.readingSeconds(), "s"),
            si(cost.arithmeticSeconds(), "s"),
            si(cost.flightSeconds(), "s")));
    lines.add(
        line(
            "energy",
            "%s a solve: heaters %s, laser %s, electronics %s",
            si(joules(), "J"),
            Text.percent(cost.shifterJoules() / joules()),
            cost.knowsLaser() ? Text.percent(cost.laserJoules() / joules()) : "not counted",
            Text.percent(cost.electronicsJoules() / joules())));
    if (bits() >= 1) {
      String each = si(joules() / bits(), "J");
      lines.add(line("per bit", "%s, for %.0f bits an answer beyond a constant's", each, bits()));
    } else {
      lines.add(line("per bit", "none: an answer holds under one bit beyond a constant's"));
    }
    lines.add(line("paper", "%s", besideThePaper()));
    caveats().forEach(caveat -> lines.add(line("note", "%s", caveat)));
    return String.join("\n", lines);
  }

  private String besideThePaper() {
    double inFlight = 1e-3 * chip.budget().get(Budget.Key.LASER_MILLIWATTS) * cost.flightSeconds();
    return Text.format(
        "%s and \"hundreds of fJ/bit\", for the light alone; here the light alone takes %s%s",
        si(Summary.published(0, "time-of-flight", "seconds"), "s"),
        si(cost.flightSeconds(), "s"),
        cost.knowsLaser() && bits() >= 1 ? " and " + si(inFlight / bits(), "J") + "/bit" : "");
  }

  private List<String> caveats() {
    List<String> caveats = new ArrayList<>();
    if (!network.feed().setsPhases()) {
      caveats.add("this feed trains its own input power, so the detectors' powers are unknown");
    } else if (!cost.knowsLaser()) {
      caveats.add("give 'laserMilliwatts' in a chip file for the detectors' powers and noise");
    } else if (chip.nonlinearElements() > 0 && Nonlinearities.isAbsorber(chip.nonlinearity())) {
      double milliwatts = chip.milliwatts(chip.nonlinearity().value("saturationIntensity"));
      caveats.add(
          "the absorber saturates at "
              + si(1e-3 * milliwatts, "W")
              + (chip.budget().has(Budget.Key.SATURATION_MILLIWATTS)
                  ? ""
                  : ", which follows the laser's power unless you give 'saturationMilliwatts'"));
    }
    for (Budget.Key key : List.of(Budget.Key.INTENSITY_NOISE, Budget.Key.ADC_BITS)) {
      if (cost.knowsLaser() && !chip.budget().has(key)) {
        caveats.add(
            Text.format(
                "the signal-to-noise ratios assume '%s': %.0f; the error counts it once it is"
                    + " given",
                key, chip.budget().get(key)));
      }
    }
    if (chip.mesh().count(Layer.Kind.GAIN) > 0) {
      caveats.add("the gain layers' noise and power are not counted");
    }
    if (chip.maxRadians() < 2 * Math.PI) {
      caveats.add(
          Text.format(
              "at its limit a heater adds only %.2f rad, and the model may ask for up to 6.28",
              chip.maxRadians()));
    }
    return caveats;
  }

  private double lossDb(double intensity) {
    return chip.budget().outsideMeshDb(chip.lit().size()) + 10 * Math.log10(entering / intensity);
  }

  private double milliwatts(double intensity) {
    return cost.knowsLaser() ? chip.detectedMilliwatts(intensity) : Double.NaN;
  }

  private double signalToNoiseDb(double intensity) {
    return cost.knowsLaser() ? DetectorNoise.typical(chip).signalToNoiseDb(intensity) : Double.NaN;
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
