package eigenlight.chip;

import static eigenlight.chip.Chip.HEATERS;
import static eigenlight.chip.Chip.PORTS;

import eigenlight.io.InputException;
import eigenlight.io.JsonFormat;
import eigenlight.io.JsonObject;
import eigenlight.io.Names;
import eigenlight.io.Text;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** A fitted model of one chip. It keeps its readings, so that later ones can sharpen it. */
public final class Twin {
  private static final JsonFormat FORMAT = new JsonFormat("eigenlight-twin", 1);

  /** The readings that {@link #confirm} takes. */
  public static final int CONFIRMING_READINGS = 4;

  /** The right chip adds little to the twin's own misfit, and any other about 0.6. */
  private static final double OTHER_CHIP = 0.2;

  /** Less than this many radians in 1,000 readings is not worth a warning. */
  private static final double NOTABLE_DRIFT = 0.005;

  final Device device;
  private final String chipName;
  private final double maxVolts;
  private final Set<Integer> darkPorts;
  private final List<Reading> readings;

  Twin(
      String chipName,
      double maxVolts,
      Device device,
      Set<Integer> darkPorts,
      List<Reading> readings) {
    this.chipName = chipName;
    this.maxVolts = maxVolts;
    this.device = device;
    this.darkPorts = darkPorts;
    this.readings = List.copyOf(readings);
  }

  public static Twin load(Path file) {
    return FORMAT.read(file, Twin::fromJson);
  }

  public static Twin load(String file) {
    return load(Path.of(file));
  }

  public void save(String file) {
    save(Path.of(file));
  }

  public void save(Path file) {
    FORMAT.write(file, toJson());
  }

  /** The watts that the chip should give for these volts. */
  public double[] predict(double[] volts) {
    InputException.require(volts.length == HEATERS, "a prediction needs 53 voltages");
    return device.watts(volts, Device.Time.NOW);
  }

  public String chipName() {
    return chipName;
  }

  /** The highest voltage that calibration tried, and so the highest that the twin will ask for. */
  public double maxVolts() {
    return maxVolts;
  }

  /** How many readings it was fitted to. */
  public int readings() {
    return readings.size();
  }

  public Set<Integer> deadHeaters() {
    return device.deadHeaters;
  }

  public Set<Integer> darkPorts() {
    return darkPorts;
  }

  public boolean hasAbsorber() {
    return device.absorber;
  }

  /** The laser's power against the default. Only an absorber reveals it; without one it is 1. */
  public double laser() {
    return hasAbsorber() ? Math.exp(device.value(Term.LASER, 0)) : 1;
  }

  /** The radians that a heater adds to its own waveguide at this voltage. */
  public double phase(int heater, double volts) {
    return Math.PI * device.heaters.heat(heater, volts);
  }

  /** The voltage at which a heater adds π, or NaN if it is dead. */
  public double piVolts(int heater) {
    return deadHeaters().contains(heater) ? Double.NaN : device.heaters.volts(heater, 1);
  }

  /** The phases' root mean square radians of drift in 1,000 readings. The prior makes it low. */
  public double drift() {
    return Math.sqrt(
        Arrays.stream(device.values(Term.PHASE_DRIFTS)).map(d -> d * d).sum() / HEATERS);
  }

  // Noise alone fits as a drift that moves the phases by about a third of the misfit.
  boolean drifts() {
    double moved = drift() * readings.size() / 1000;
    return drift() > NOTABLE_DRIFT && moved > 0.8 * evidenceWith(List.of()).misfit(device);
  }

  /** What is wrong with the chip, one sentence each. */
  public List<String> faults() {
    List<String> faults = new ArrayList<>();
    deadHeaters().forEach(heater -> faults.add("Heater " + heater + " is dead."));
    darkPorts.forEach(port -> faults.add("Port " + port + " is dark."));
    if (drifts()) {
      faults.add(
          Text.format(
              "The phases drift by at least %.3f rad in 1,000 readings, which tuning cannot stop:"
                  + " steady the chip's temperature, or tune again often.",
              drift()));
    }
    if (laser() < 0.5 || laser() > 2) {
      faults.add(Text.format("The laser gives %.2g times the assumed power.", laser()));
    }
    return faults;
  }

  /**
   * Takes a few readings and throws unless they show that this is the twin's chip. Names are not
   * compared: a bench keeps its name when its chip is swapped.
   */
  public List<Reading> confirm(Chip chip) {
    InputException.require(
        chip.maxVolts() >= maxVolts,
        Text.format(
            "the twin drives heaters up to %s V and the chip's limit is %s V: calibrate again",
            maxVolts, chip.maxVolts()));
    InputException.require(!readings.isEmpty(), "a drawing is no twin of a chip: calibrate it");
    List<Reading> fresh = new ArrayList<>();
    for (int i = 1; i <= CONFIRMING_READINGS; i++) {
      fresh.add(Reading.take(chip, readings.get(i).volts()));
    }
    Evidence evidence = evidenceWith(fresh);
    double misfit = evidence.keep(i -> i >= readings.size()).misfit(device);
    InputException.require(
        misfit < OTHER_CHIP + evidence.keep(i -> i < readings.size()).misfit(device),
        Text.format(
            "the twin of %s misses the readings of %s by %s: this is another chip, or its laser or"
                + " temperature has changed; calibrate again",
            chipName, chip.name(), Text.percent(misfit)));
    return fresh;
  }

  /**
   * The twin after further readings, all from one sitting. It describes the end of that sitting.
   */
  Twin refit(List<Reading> sitting) {
    Evidence evidence = evidenceWith(sitting);
    Device fitted = new DeviceFit(evidence, device, EnumSet.allOf(Term.class)).learn(4).device();
    List<Reading> all = evidence.items.stream().map(Evidence.Item::reading).toList();
    return new Twin(chipName, maxVolts, fitted, darkPorts, all);
  }

  /**
   * The twin that a lab gets by sweeping each heater in turn: every offset and Pπ, the laser's
   * level and one scale for all detectors. All else is taken to be as drawn.
   */
  public Twin offsetsAndPiPowersOnly() {
    double[] values = new double[Term.TOTAL];
    for (Term term : DeviceSearch.SWEPT) {
      System.arraycopy(device.values(term), 0, values, term.at(0), term.count);
    }
    Device swept =
        DeviceSearch.fit(evidenceWith(List.of()), device.withValues(values), DeviceSearch.SWEPT);
    values = swept.values();
    double gain = litPorts().mapToDouble(port -> swept.value(Term.GAIN, port)).average().orElse(0);
    Arrays.fill(values, Term.GAIN.at(0), Term.GAIN.at(PORTS), gain);
    values[Term.LASER.at(0)] = Math.log(laser());
    return new Twin(chipName, maxVolts, swept.withValues(values), darkPorts, readings);
  }

  private IntStream litPorts() {
    return IntStream.range(0, PORTS).filter(port -> !darkPorts.contains(port));
  }

  private Evidence evidenceWith(List<Reading> sitting) {
    List<Reading> all = new ArrayList<>(readings);
    all.addAll(sitting);
    return Evidence.of(all, readings.size(), darkPorts);
  }

  Map<String, Object> toJson() {
    Map<String, Object> terms = new LinkedHashMap<>();
    for (Term term : Term.values()) {
      terms.put(Names.of(term), device.values(term));
    }
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("chip", chipName);
    json.put("maxVolts", maxVolts);
    json.put("absorber", hasAbsorber());
    json.put("deadHeaters", List.copyOf(deadHeaters()));
    json.put("darkPorts", List.copyOf(darkPorts));
    json.put("terms", terms);
    json.put("volts", readings.stream().flatMapToDouble(r -> Arrays.stream(r.volts())).toArray());
    json.put("watts", readings.stream().flatMapToDouble(r -> Arrays.stream(r.watts())).toArray());
    return json;
  }

  static Twin fromJson(JsonObject json) {
    JsonObject terms = json.object("terms");
    double[] values = new double[Term.TOTAL];
    for (Term term : Term.values()) {
      System.arraycopy(
          terms.numbers(Names.of(term), term.count), 0, values, term.at(0), term.count);
    }
    double maxVolts = json.number("maxVolts");
    double[] watts = json.numbers("watts");
    int count = watts.length / PORTS;
    InputException.require(count >= Calibration.MIN_READINGS, "'watts' holds too few readings");
    double[] volts = json.numbers("volts", count * HEATERS);
    InputException.require(
        Arrays.stream(volts).allMatch(v -> v >= 0 && v <= maxVolts),
        "'volts' must lie from 0 to 'maxVolts'");
    List<Reading> readings = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      readings.add(
          new Reading(
              Arrays.copyOfRange(volts, i * HEATERS, (i + 1) * HEATERS),
              Arrays.copyOfRange(watts, i * PORTS, (i + 1) * PORTS)));
    }
    Device device =
        new Device(values, indices(json, "deadHeaters", HEATERS), json.flag("absorber"));
    return new Twin(
        json.text("chip"), maxVolts, device, indices(json, "darkPorts", PORTS), readings);
  }

  private static Set<Integer> indices(JsonObject json, String key, int count) {
    Set<Integer> indices = new TreeSet<>();
    for (double index : json.numbers(key)) {
      InputException.require(
          index == (int) index && index >= 0 && index < count,
          "'" + key + "' must hold whole numbers from 0 to " + (count - 1));
      indices.add((int) index);
    }
    return Collections.unmodifiableSet(indices);
  }

  @Override
  public String toString() {
    return Text.format(
            "Twin of %s from %d readings: %s. %s",
            chipName,
            readings.size(),
            hasAbsorber() ? Text.format("laser level %.2f", laser()) : "no absorber",
            String.join(" ", faults()))
        .strip();
  }
}
