package eigenlight.instruments;

import static eigenlight.io.InputException.require;

import eigenlight.chip.Chip;
import eigenlight.io.JsonFormat;
import eigenlight.io.JsonObject;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Where a bench's instruments are, and how hard they may drive the chip. See docs/lab.md.
 *
 * @param channels the driver channel of each heater
 * @param readBack how many heaters are measured with each reading, in rotation
 * @param idleMillis how long the heaters may stay on after a reading
 */
record BenchFile(
    String driver,
    List<String> meters,
    @Nullable String name,
    List<Integer> channels,
    double maxVolts,
    double maxMilliamps,
    int settleMillis,
    int wavelengthNm,
    int averagingMillis,
    int timeoutMillis,
    int readBack,
    int idleMillis) {

  static final JsonFormat FORMAT = new JsonFormat("eigenlight-bench", 1);

  // A heater gives 2 pi at 3 V and 7 mA. At these ceilings it takes nearly three times that power.
  static final double CEILING_VOLTS = 5;
  private static final double CEILING_MILLIAMPS = 12;
  private static final int HIGHEST_CHANNEL = 255;

  static BenchFile read(Path file) {
    return FORMAT.read(file, BenchFile::parse);
  }

  private static BenchFile parse(JsonObject json) {
    String driver = json.text("driver").strip();
    List<String> meters = json.texts("meters").stream().map(String::strip).toList();
    require(
        meters.size() == 1 || meters.size() == Chip.PORTS,
        "'meters' must list one four-port meter or four single ones, not " + meters.size());
    checkAddresses(driver, meters);
    String name = json.has("name") ? json.text("name").strip() : null;
    require(name == null || name.matches("\\P{Cntrl}+"), "'name' must be one line of text");
    return new BenchFile(
        driver,
        meters,
        name,
        json.has("channels")
            ? channels(json.numbers("channels", Chip.HEATERS))
            : IntStream.range(0, Chip.HEATERS).boxed().toList(),
        number(json, "maxVolts", 3.3, 0.1, CEILING_VOLTS),
        number(json, "maxMilliamps", 8, 0.1, CEILING_MILLIAMPS),
        whole(json, "settleMillis", 20, 0, 60_000),
        whole(json, "wavelengthNm", 1560, 400, 2500),
        whole(json, "averagingMillis", 10, 1, 10_000),
        whole(json, "timeoutMillis", 1000, 200, 10_000),
        whole(json, "readBack", 1, 1, Chip.HEATERS),
        whole(json, "idleMillis", 60_000, 100, 3_600_000));
  }

  private static void checkAddresses(String driver, List<String> meters) {
    List<String> addresses = new ArrayList<>(meters);
    addresses.add(driver);
    Set<String> seen = new HashSet<>();
    for (String address : addresses) {
      boolean serial = address.matches("(?i)COM\\d+|[^\\p{Cntrl}]*/[^\\p{Cntrl}]+");
      require(
          address.contains("://") ? TcpTransport.handles(address) : serial,
          "'" + address + "' is not an address like /dev/ttyUSB0, COM3 or tcp://HOST:5025");
      require(seen.add(address), "two instruments have the address " + address);
    }
  }

  private static List<Integer> channels(double[] numbers) {
    Set<Double> seen = new HashSet<>();
    for (double channel : numbers) {
      require(
          channel == Math.rint(channel) && channel >= 0 && channel <= HIGHEST_CHANNEL,
          "'channels' takes whole numbers from 0 to "
              + HIGHEST_CHANNEL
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
