package eigenlight.instruments;

import eigenlight.io.Text;
import eigenlight.optics.ChipDesign;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.function.IntToDoubleFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The chip's heaters, on a chain of Q8 modules.
 *
 * <p>It sets volts or currents, as the design says. Nothing is driven until the outputs are zero
 * and the limits on both have been read back. Any thread may call {@link #shutDown}, after which
 * nothing is driven again.
 */
final class QontrolChain {
  // An output is measured, not recalled. Sound modules have read 0 V as 0.201, 0.2 V as 0.195 and
  // 5 V as 5.116, and the factory passes 0.1 V either way. Currents get the same figures, in mA.
  private static final double LARGEST_OFFSET = 0.25;
  private static final double OUTPUT_ERROR = 0.1;
  private static final double GAIN_ERROR = 0.05;

  // A module trips on what it measures, so a channel that reads high would trip when set right at
  // its limit. The limit is put this far above the highest setting that is ever sent.
  private static final double HEADROOM = 0.03;

  // In volts or milliamps. Limits are only quantised: 1 mA has read back as 0.9997.
  private static final double LIMIT_ERROR = 0.01;

  private final QontrolSession session;
  private final BenchFile file;
  private final ChipDesign design;

  /** What the heaters are set by: V or I. */
  private final Setting drive;

  /**
   * What is set to zero and checked, in order. 0 V comes last, as an open output floats at 0 mA.
   */
  private final List<Setting> zeroed;

  private final int modulesNeeded;
  private List<String> modules = List.of();
  private List<FullScale> scales = List.of();

  /** What each channel measured, in V and in mA, when it was last zeroed. */
  private final Map<Setting, double[]> offsets = new EnumMap<>(Setting.class);

  /** What each channel was last told. Empty until the port is known to be a Q8 chain. */
  private int[] words = new int[0];

  private boolean ready;
  private boolean stopped;
  private int glitchesAudited;
  private int nextReadBack;
  private @Nullable String danger;

  QontrolChain(BenchFile file, ChipDesign design) {
    this.file = file;
    this.design = design;
    drive = design.isCurrentDriven() ? Setting.I : Setting.V;
    zeroed = design.isCurrentDriven() ? List.of(Setting.I, Setting.V) : List.of(Setting.V);
    modulesNeeded = Collections.max(file.channels()) / Q8.CHANNELS + 1;
    session = new QontrolSession(Link.open("driver", file.driver()), file.timeoutMillis());
  }

  /** Zeroes the outputs and sets the limits. Returns the modules' identities. */
  List<String> connect() {
    return attempt(this::prepare);
  }

  /** Sets the heaters, and returns a measurement during which they are known to have held. */
  <T> T whileDriving(double[] settings, Supplier<T> measurement) {
    return attempt(
        () -> {
          send(settings);
          T result = measurement.get();
          confirm();
          return result;
        });
  }

  private <T> T attempt(Supplier<T> action) {
    try {
      return Glitch.retry(OutputsLost.class, action);
    } catch (InstrumentException e) {
      throw new InstrumentException(e.getMessage() + locateTrip(), e);
    }
  }

  private synchronized List<String> prepare() {
    requireRunning();
    if (!ready) {
      boolean first = modules.isEmpty();
      session.guard(false);
      findModules();
      zero();
      if (first) {
        session.forgetLeftOverAlarm();
      }
      session.guard(true);
      scales = session.fullScales(modules.size());
      file.channels().forEach(this::requireRange);
      limit(Setting.VMAX, channel -> tripLevel(Setting.V, file.limits().volts(), channel));
      double milliamps = file.limits().milliamps();
      limit(Setting.IMAX, c -> drive == Setting.I ? tripLevel(drive, milliamps, c) : milliamps);
      glitchesAudited = -1;
      ready = true;
    }
    return modules;
  }

  private double tripLevel(Setting output, double highest, int channel) {
    return highest / (1 - HEADROOM) + Math.max(0, offsets(output)[channel]);
  }

  /** Sends one vector to each module whose heaters change, then reads some heaters back. */
  private synchronized void send(double[] settings) {
    prepare();
    ready = false;
    int[] wanted = new int[words.length];
    for (int heater = 0; heater < settings.length; heater++) {
      int channel = file.channels().get(heater);
      wanted[channel] = scale(channel).word(drive, settings[heater]);
    }
    int[] before = words;
    words = wanted;
    for (int first = 0; first < words.length; first += Q8.CHANNELS) {
      int end = first + Q8.CHANNELS;
      if (!Arrays.equals(before, first, end, wanted, first, end)) {
        session.write(drive, first / Q8.CHANNELS, wanted);
      }
    }
    for (int i = 0; i < file.readBack(); i++) {
      verify(file.channels().get(nextReadBack));
      nextReadBack = (nextReadBack + 1) % settings.length;
    }
    ready = true;
  }

  /** Throws unless the outputs have held since {@link #send}, as far as the driver can tell. */
  private synchronized void confirm() {
    requireRunning();
    ready = false;
    session.confirmPresent(modules);
    // Reading every channel takes a second, so it is kept for a new start and for after a glitch.
    int glitches = session.glitches();
    if (glitches != glitchesAudited) {
      for (int channel = 0; channel < words.length; channel++) {
        verify(channel);
      }
      glitchesAudited = glitches;
    }
    ready = true;
  }

  /** Names the heater behind a trip, whose error line does not say which module it came from. */
  private synchronized String locateTrip() {
    QontrolError alarm = session.alarm();
    if (!session.isGuarded() || alarm == null || !alarm.isTrip()) {
      return "";
    }
    session.guard(false);
    int local = alarm.detail() % Q8.CHANNELS;
    try {
      for (int channel = local; channel < words.length; channel += Q8.CHANNELS) {
        if (!holds(drive, channel)) {
          return " on " + describe(channel);
        }
      }
    } catch (InstrumentException e) {
      // The trip is the news, and the zeroing that follows reports a chain that has gone silent.
    }
    return " on output " + local + " of one of its modules";
  }

  /** Zeroes every output and closes the port. Returns why 0 V was not confirmed, or null. */
  synchronized @Nullable String shutDown() {
    if (!stopped) {
      stopped = true;
      try (session) {
        session.guard(false);
        zero();
      } catch (InstrumentException e) {
        danger = e.getMessage();
      }
    }
    return danger;
  }

  /** Whether the port has answered as a Q8 chain, so that shutting down zeroes it. */
  synchronized boolean isIdentified() {
    return words.length > 0;
  }

  /** A fault that the hardware has reported, if any. */
  synchronized @Nullable String alarm() {
    return session.alarm() == null ? null : "the driver reports " + session.alarm();
  }

  private void findModules() {
    if (!isIdentified()) {
      requireQ8(session.identify());
      words = new int[modulesNeeded * Q8.CHANNELS];
    }
    session.renumber();
    if (modules.isEmpty()) {
      List<String> found = session.enumerate(modulesNeeded);
      found.forEach(this::requireQ8);
      modules = List.copyOf(found);
      words = new int[modules.size() * Q8.CHANNELS];
    } else {
      session.confirmPresent(modules);
    }
  }

  private void requireQ8(String identity) {
    if (!identity.startsWith("Q8")) {
      throw new InstrumentException(
          session
              + " has a module "
              + identity
              + ", which is no Q8; use --bridge or Bench.bridge for it");
    }
  }

  private void requireRange(int channel) {
    double most = scale(channel).of(drive);
    boolean volts = drive == Setting.V;
    if (most < (volts ? file.limits().volts() : file.limits().milliamps())) {
      throw new InstrumentException(
          Text.format(
              "%s gives at most %s %s on %s: lower the bench file's '%s' to that",
              session, most, drive.unit(), describe(channel), volts ? "maxVolts" : "maxMilliamps"));
    }
  }

  private FullScale scale(int channel) {
    return scales.get(channel / Q8.CHANNELS);
  }

  private void zero() {
    Arrays.fill(words, 0);
    // Every module is told before any is checked, so a silent one cannot keep the others on.
    for (Setting output : zeroed) {
      offsets.put(output, new double[words.length]);
      for (int module = 0; module < words.length / Q8.CHANNELS; module++) {
        session.writeRegardless(output, module, words);
      }
    }
    for (Setting output : zeroed) {
      for (int channel = 0; channel < words.length; channel++) {
        if (!holds(output, channel)) {
          // A module that has restarted may have forgotten its place in the chain.
          session.renumber();
          session.write(output, channel / Q8.CHANNELS, words);
          if (!holds(output, channel)) {
            throw new InstrumentException(mismatch(output, channel));
          }
        }
      }
    }
  }

  private void limit(Setting setting, IntToDoubleFunction limitOfChannel) {
    double[] limits = new double[words.length];
    int[] limitWords = new int[words.length];
    for (int channel = 0; channel < limits.length; channel++) {
      limits[channel] = Math.min(limitOfChannel.applyAsDouble(channel), scale(channel).of(setting));
      limitWords[channel] = scale(channel).word(setting, limits[channel]);
    }
    for (int module = 0; module < modules.size(); module++) {
      session.write(setting, module, limitWords);
    }
    for (int channel = 0; channel < limits.length; channel++) {
      double limit = limits[channel];
      if (measure(setting, channel, limit - LIMIT_ERROR, limit + LIMIT_ERROR).isEmpty()) {
        throw new InstrumentException(
            Text.format(
                "%s does not keep a limit of %.1f %s on %s",
                session, limit, setting.unit(), describe(channel)));
      }
    }
  }

  private void verify(int channel) {
    if (!holds(drive, channel)) {
      // After a glitch the reading is retaken. With none, the fault may have spoilt earlier
      // readings too, so the run stops.
      String message = mismatch(drive, channel);
      throw session.glitches() == glitchesAudited
          ? new InstrumentException(message)
          : new OutputsLost(message);
    }
  }

  private boolean holds(Setting output, int channel) {
    if (words[channel] == 0) {
      OptionalDouble offset = measure(output, channel, -LARGEST_OFFSET, LARGEST_OFFSET);
      offsets(output)[channel] = offset.orElse(0);
      return offset.isPresent();
    }
    // An offset may shift the whole range, or may show only near zero.
    double offset = offsets(output)[channel];
    double error = OUTPUT_ERROR + GAIN_ERROR * setting(channel);
    double low = setting(channel) - error + Math.min(0, offset);
    double high = setting(channel) + error + Math.max(0, offset);
    return measure(output, channel, low, high).isPresent();
  }

  private double[] offsets(Setting output) {
    return Objects.requireNonNull(offsets.get(output));
  }

  // Replies have no checksum, so a value outside the range earns a second look.
  private OptionalDouble measure(Setting setting, int channel, double low, double high) {
    for (int look = 0; look < 2; look++) {
      double value = session.read(setting, channel);
      if (value >= low && value <= high) {
        return OptionalDouble.of(value);
      }
    }
    return OptionalDouble.empty();
  }

  // Zeroing comes before the full scales are known.
  private double setting(int channel) {
    return words[channel] == 0 ? 0 : scale(channel).value(drive, words[channel]);
  }

  private String mismatch(Setting output, int channel) {
    return Text.format(
        "%s measures %.3f %s on %s, which was set to %.3f %3$s",
        session, session.read(output, channel), output.unit(), describe(channel), setting(channel));
  }

  private String describe(int channel) {
    int heater = file.channels().indexOf(channel);
    return "channel " + channel + (heater < 0 ? "" : " (" + design.describeHeater(heater) + ")");
  }

  private void requireRunning() {
    if (stopped) {
      throw new InstrumentException("the bench has been closed");
    }
  }
}
