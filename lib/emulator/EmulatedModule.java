package eigenlight.instruments;

import eigenlight.instruments.QontrolCommand.Rejected;
import eigenlight.io.Text;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One emulated module with a heater on each output. Channels here count within the module. */
final class EmulatedModule {
  private static final int LOG_LENGTH = 64;

  /** What a channel measures, given what it really puts out. */
  @FunctionalInterface
  interface Voltmeter {
    double measure(int channel, double volts);
  }

  final FullScale scale;
  private final double kilohms;
  private final Voltmeter voltmeter;
  private final int position;
  private final String identity;
  private final double[] volts = new double[Q8.CHANNELS];
  private final double[] maxVolts = new double[Q8.CHANNELS];
  private final double[] maxMilliamps = new double[Q8.CHANNELS];
  private final Map<String, Integer> options =
      new HashMap<>(Map.of("led", 1, "ok", 1, "safe", 1, "adct", 5, "adcn", 2));
  private final List<QontrolError> unreported = new ArrayList<>();
  private final Deque<QontrolError> log = new ArrayDeque<>();
  private final long started = System.nanoTime();

  EmulatedModule(int position, ModuleModel model, double kilohms, Voltmeter voltmeter) {
    scale = model.scale;
    this.kilohms = kilohms;
    this.voltmeter = voltmeter;
    this.position = position;
    identity = Text.format("%s-%04X", model.type, position + 1);
    reset();
  }

  // A real module should keep its limits. Losing them is the harder case for a client.
  void reboot() {
    reset();
    report(QontrolError.STARTED, 0);
  }

  private void reset() {
    Arrays.fill(volts, 0);
    Arrays.fill(maxVolts, scale.volts());
    Arrays.fill(maxMilliamps, scale.milliamps());
  }

  void set(Setting setting, int channel, double value) {
    double stepped = scale.value(setting, (int) Math.round(value / scale.value(setting, 1)));
    switch (setting) {
      case V -> volts[channel] = stepped;
      case I -> volts[channel] = stepped * kilohms;
      case VMAX -> maxVolts[channel] = stepped;
      case IMAX -> maxMilliamps[channel] = stepped;
    }
    if (get(Setting.V, channel) > maxVolts[channel]) {
      trip(QontrolError.OVER_VOLTAGE, channel);
    } else if (get(Setting.I, channel) > maxMilliamps[channel]) {
      trip(QontrolError.OVER_CURRENT, channel);
    }
  }

  /** The voltage that is really on a heater. */
  double output(int channel) {
    return volts[channel];
  }

  /** A limit, or what the module measures. */
  double get(Setting setting, int channel) {
    return switch (setting) {
      case V -> voltmeter.measure(channel, volts[channel]);
      case I -> volts[channel] / kilohms;
      case VMAX -> maxVolts[channel];
      case IMAX -> maxMilliamps[channel];
    };
  }

  void trip(int code, int channel) {
    volts[channel] = 0;
    report(code, channel);
  }

  private void report(int code, int detail) {
    unreported.add(new QontrolError(code, detail));
    log.addFirst(new QontrolError(code, detail));
    if (log.size() > LOG_LENGTH) {
      log.removeLast();
    }
  }

  /** The error lines that have yet to be sent. */
  String takeErrors() {
    StringBuilder lines = new StringBuilder();
    unreported.forEach(error -> lines.append(error.line()).append('\n'));
    unreported.clear();
    return lines.toString();
  }

  /** The line that answers {@code vip}. */
  String describe(int channel) {
    double v = get(Setting.V, channel);
    double i = get(Setting.I, channel);
    return Text.format("%d,%d: %s, %s", position, channel, show(Setting.V, v), show(Setting.I, i))
        + (v == 0 ? "" : Text.format(", %8.4f mW, %6.0f Ohm", v * i, 1000 * kilohms));
  }

  static String show(Setting setting, double value) {
    return Text.format("%+.4f %s", value, setting.unit());
  }

  /** Answers a query about the module as a whole. */
  String query(String name) throws Rejected {
    return switch (name) {
      case "id" -> identity + "\n";
      case "nup" -> identity + ": " + position + "\n";
      case "nchan" -> Q8.CHANNELS + "\n";
      case "vfull" -> show(Setting.V, scale.volts()) + "\n";
      case "ifull" -> show(Setting.I, scale.milliamps()) + "\n";
      case "firmware" -> "v2.4.1\n";
      case "lifetime" -> (System.nanoTime() - started) / 1_000_000_000 + " s\n";
      case "log" -> logLines();
      case "verr", "ierr", "rocom" -> throw new Rejected(0, 1);
      case "ccfn" -> throw new Rejected(10, 0);
      default -> option(name) + "\n";
    };
  }

  /** Answers a write to the module as a whole. */
  String write(String name, double value) throws Rejected {
    if (name.equals("nup")) {
      return "\u0006OK\n";
    }
    option(name);
    options.put(name, (int) value);
    return "OK\n";
  }

  private int option(String name) throws Rejected {
    Integer value = options.get(name);
    if (value == null) {
      throw new Rejected(10, 2);
    }
    return value;
  }

  private String logLines() {
    StringBuilder lines = new StringBuilder();
    int index = 0;
    for (QontrolError error : log) {
      lines.append(Text.format("#%3d, %s, 0 m ago\n", index++, error.line()));
    }
    return lines.toString();
  }
}
