package eigenlight.instruments;

import static eigenlight.io.InputException.require;
import static eigenlight.io.Text.brief;

import eigenlight.io.JsonFormat;
import eigenlight.io.JsonObject;
import eigenlight.io.Text;
import eigenlight.optics.ChipDesign;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Where a bench's instruments are, and how hard they may drive the chip. See docs/lab.md.
 *
 * @param driver the address of the chain of Qontrol modules
 * @param channels the chain's channel for each heater
 * @param readBack how many heaters are measured with each reading, in rotation
 * @param meters their addresses; with {@code ports}, one for each watched output
 * @param ports the meter's port for each output; if empty, each meter's ports are taken in order
 */
record BenchFile(
    @Nullable String name,
    String driver,
    List<Integer> channels,
    Bench.Limits limits,
    int readBack,
    List<String> meters,
    List<MeterPort> ports,
    int wavelengthNm,
    int averagingMillis,
    int settleMillis,
    int timeoutMillis) {

  static final JsonFormat FORMAT = new JsonFormat("eigenlight-bench", 1);
  static final int IDLE_MILLIS = 60_000;

  // A limit half as high again as the chip needs is a slip, or belongs to another chip.
  private static final double CEILING = 1.5;

  /** Reads the bench for one chip, whose rating and heaters give the limits their defaults. */
  static BenchFile read(Path file, ChipDesign design) {
    return FORMAT.read(file, json -> parse(json, design));
  }

  private static BenchFile parse(JsonObject json, ChipDesign design) {
    String name = json.has("name") ? json.text("name").strip() : null;
    require(name == null || name.matches("\\P{Cntrl}+"), "'name' must be one line of text");
    String driver = json.text("driver").strip();
    Link.checkAddress(driver);
    List<MeterPort> ports =
        json.has("ports")
            ? Arrays.stream(json.numbers("ports", design.ports())).mapToObj(MeterPort::of).toList()
            : List.of();
    List<String> meters = meters(json, ports, design.ports());
    require(!meters.contains(driver), "two instruments have the address " + driver);
    return new BenchFile(
        name,
        driver,
        json.has("channels")
            ? channels(json.numbers("channels", design.heaters()))
            : IntStream.range(0, design.heaters()).boxed().toList(),
        limits(json, design),
        whole(json, "readBack", 1, 1, design.heaters()),
        meters,
        ports,
        whole(json, "wavelengthNm", 1560, 400, 2500),
        whole(json, "averagingMillis", 10, 1, 10_000),
        whole(json, "settleMillis", 20, 0, 60_000),
        whole(json, "timeoutMillis", 1000, 200, 10_000));
  }

  private static Bench.Limits limits(JsonObject json, ChipDesign design) {
    double ratedVolts = design.maxVolts();
    double volts = number(json, "maxVolts", ratedVolts, 0.1, Math.max(5, CEILING * ratedVolts));
    // Where volts are set, a heater may draw 5% more than the design says: 8 mA on the paper's
    // chip.
    double rated = design.maxMilliamps();
    double usual = design.isCurrentDriven() ? rated : Math.ceil(1.05 * rated);
    double milliamps = number(json, "maxMilliamps", usual, 0.1, Math.max(12, CEILING * usual));
    return new Bench.Limits(
        Math.min(ratedVolts, volts),
        design.isCurrentDriven() ? Math.min(rated, milliamps) : milliamps,
        whole(json, "idleMillis", IDLE_MILLIS, 100, 3_600_000));
  }

  private static List<String> meters(JsonObject json, List<MeterPort> ports, int outputs) {
    List<String> addresses = json.texts("meters").stream().map(String::strip).toList();
    addresses.forEach(Link::checkAddress);
    int count = addresses.size();
    if (ports.isEmpty()) {
      require(
          count >= 1 && count <= outputs,
          "'meters' must list from 1 to " + outputs + " meters, not " + count);
    } else if (count == 1) {
      addresses = Collections.nCopies(outputs, addresses.get(0));
    } else {
      require(
          count == outputs,
          "with 'ports', 'meters' must list 1 meter or all " + outputs + ", not " + count);
    }
    Set<String> seen = new HashSet<>();
    for (int i = 0; i < addresses.size(); i++) {
      String address = addresses.get(i);
      if (ports.isEmpty()) {
        require(seen.add(address), "two instruments have the address " + address);
      } else {
        String port = "port " + ports.get(i) + " of " + address;
        require(seen.add(port), "'ports' gives " + port + " to two outputs");
      }
    }
    return addresses;
  }

  private static List<Integer> channels(double[] numbers) {
    Set<Double> seen = new HashSet<>();
    for (double channel : numbers) {
      require(
          channel == Math.rint(channel) && channel >= 0 && channel <= Q8.HIGHEST_CHANNEL,
          "'channels' takes whole numbers from 0 to "
              + Q8.HIGHEST_CHANNEL
              + ", not "
              + brief(channel));
      require(
          seen.add(Math.abs(channel)), "'channels' gives " + brief(channel) + " to two heaters");
    }
    return Arrays.stream(numbers).mapToObj(channel -> (int) channel).toList();
  }

  private static int whole(JsonObject json, String key, int usual, int min, int max) {
    double value = number(json, key, usual, min, max);
    require(value == Math.rint(value), "'" + key + "' must be a whole number, not " + value);
    return (int) value;
  }

  private static double number(JsonObject json, String key, double usual, double min, double max) {
    double value = json.number(key, usual);
    require(
        value >= min && value <= max,
        Text.format(
            "'%s' must be from %s to %s, not %s", key, brief(min), brief(max), brief(value)));
    return value;
  }
}
