package eigenlight.instruments;

import static eigenlight.io.InputException.require;

import eigenlight.instruments.link.Addresses;
import eigenlight.instruments.qontrol.ChainSettings;
import eigenlight.instruments.qontrol.Q8;
import eigenlight.instruments.scpi.MeterPort;
import eigenlight.instruments.scpi.MeterSettings;
import eigenlight.io.JsonFormat;
import eigenlight.io.JsonObject;
import eigenlight.optics.ChipDesign;
import java.math.BigDecimal;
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
 * @param idleMillis how long the heaters may stay on after a reading
 */
record BenchFile(
    @Nullable String name,
    ChainSettings chain,
    MeterSettings meters,
    int settleMillis,
    int idleMillis) {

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
    int timeoutMillis = whole(json, "timeoutMillis", 1000, 200, 10_000);
    ChainSettings chain = chain(json, design, timeoutMillis);
    MeterSettings meters = meters(json, design.ports(), timeoutMillis);
    require(
        !meters.addresses().contains(chain.address()),
        "two instruments have the address " + chain.address());
    return new BenchFile(
        name,
        chain,
        meters,
        whole(json, "settleMillis", 20, 0, 60_000),
        whole(json, "idleMillis", IDLE_MILLIS, 100, 3_600_000));
  }

  private static ChainSettings chain(JsonObject json, ChipDesign design, int timeoutMillis) {
    String address = json.text("driver").strip();
    Addresses.check(address);
    double rating = design.maxVolts();
    // What a heater draws at its rating, with 5% to spare. For the paper's chip it is 8 mA.
    double milliamps = Math.ceil(1.05 * 1000 * rating / design.ohms());
    return new ChainSettings(
        address,
        json.has("channels")
            ? channels(json.numbers("channels", design.heaters()))
            : IntStream.range(0, design.heaters()).boxed().toList(),
        Math.min(rating, number(json, "maxVolts", rating, 0.1, Math.max(5, CEILING * rating))),
        number(json, "maxMilliamps", milliamps, 0.1, Math.max(12, CEILING * milliamps)),
        whole(json, "readBack", 1, 1, design.heaters()),
        timeoutMillis);
  }

  private static MeterSettings meters(JsonObject json, int outputs, int timeoutMillis) {
    List<String> addresses = json.texts("meters").stream().map(String::strip).toList();
    addresses.forEach(Addresses::check);
    List<MeterPort> ports = List.of();
    if (json.has("ports")) {
      ports = Arrays.stream(json.numbers("ports", outputs)).mapToObj(MeterPort::of).toList();
      require(
          addresses.size() == 1 || addresses.size() == outputs,
          "with 'ports', 'meters' must list one meter, or the meter of each of the "
              + outputs
              + " outputs, not "
              + addresses.size());
      addresses =
          addresses.size() == 1 ? Collections.nCopies(outputs, addresses.get(0)) : addresses;
    }
    require(
        !addresses.isEmpty() && addresses.size() <= outputs,
        "'meters' must list from 1 to " + outputs + " meters, not " + addresses.size());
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
    return new MeterSettings(
        addresses,
        ports,
        whole(json, "wavelengthNm", 1560, 400, 2500),
        whole(json, "averagingMillis", 10, 1, 10_000),
        timeoutMillis);
  }

  private static List<Integer> channels(double[] numbers) {
    Set<Double> seen = new HashSet<>();
    for (double channel : numbers) {
      require(
          channel == Math.rint(channel) && channel >= 0 && channel <= Q8.HIGHEST_CHANNEL,
          "'channels' takes whole numbers from 0 to "
              + Q8.HIGHEST_CHANNEL
              + ", not "
              + plain(channel));
      require(
          seen.add(Math.abs(channel)), "'channels' gives " + plain(channel) + " to two heaters");
    }
    return Arrays.stream(numbers).mapToObj(channel -> (int) channel).toList();
  }

  private static int whole(JsonObject json, String key, int usual, int min, int max) {
    double value = number(json, key, usual, min, max);
    require(value == Math.rint(value), "'" + key + "' must be a whole number, not " + value);
    return (int) value;
  }

  private static double number(JsonObject json, String key, double usual, double min, double max) {
    double value = json.has(key) ? json.number(key) : usual;
    require(
        value >= min && value <= max,
        "'" + key + "' must be from " + plain(min) + " to " + plain(max) + ", not " + plain(value));
    return value;
  }

  private static String plain(double value) {
    return Math.abs(value) < 1e9
        ? BigDecimal.valueOf(value).stripTrailingZeros().toPlainString()
        : String.valueOf(value);
  }
}
