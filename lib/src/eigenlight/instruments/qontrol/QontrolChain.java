package eigenlight.instruments.qontrol;

import eigenlight.instruments.link.Glitch;
import eigenlight.instruments.link.InstrumentException;
import eigenlight.instruments.link.Link;
import eigenlight.io.Text;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.IntToDoubleFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The chip's heaters, on a chain of Q8 modules.
 *
 * <p>Nothing is driven until the outputs are zero and both limits have been read back. Any thread
 * may call {@link #shutDown}, after which nothing is driven again.
 */
public final class QontrolChain {
  // An output is measured, not recalled. Sound modules have read 0 V as 0.201, 0.2 V as 0.195 and
  // 5 V as 5.116, and the factory passes 0.1 V either way.
  private static final double LARGEST_OFFSET_VOLTS = 0.25;
  private static final double ERROR_VOLTS = 0.1;
  private static final double GAIN_ERROR = 0.05;

  // A module trips on the voltage that it measures, so a channel that reads high would trip when
  // set right at its limit. The limit is put this far above the highest voltage that is ever sent.
  private static final double HEADROOM = 0.03;

  // In volts or milliamps. Limits are only quantised: 1 mA has read back as 0.9997.
  private static final double LIMIT_ERROR = 0.01;

  private final QontrolSession session;
  private final ChainSettings settings;
  private final int modulesNeeded;
  private List<String> modules = List.of();
  private List<FullScale> scales = List.of();

  /** What each channel measured when it was last zeroed. */
  private double[] offsets = new double[0];

  /** What each channel was last told. Empty until the port is known to be a Q8 chain. */
  private int[] words = new int[0];

  private boolean ready;
  private boolean stopped;
  private int glitchesAudited;
  private int nextReadBack;
  private @Nullable String danger;

  public QontrolChain(ChainSettings settings) {
    this.settings = settings;
    modulesNeeded = Collections.max(settings.channels()) / Q8.CHANNELS + 1;
    session = new QontrolSession(Link.open("driver", settings.address()), settings.timeoutMillis());
  }

  /** Zeroes the outputs and sets the limits. Returns the modules' identities. */
  public List<String> connect() {
    return attempt(this::prepare);
  }

  /** Sets the heaters, and returns a measurement during which they are known to have held. */
  public <T> T whileDriving(double[] volts, Supplier<T> measurement) {
    return attempt(
        () -> {
          drive(volts);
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
      settings.channels().forEach(this::requireRange);
      limit(Setting.VMAX, c -> settings.maxVolts() / (1 - HEADROOM) + Math.max(0, offsets[c]));
      limit(Setting.IMAX, c -> settings.maxMilliamps());
      glitchesAudited = -1;
      ready = true;
    }
    return modules;
  }

  /** Sends one vector to each module whose heaters change, then reads some heaters back. */
  private synchronized void drive(double[] volts) {
    prepare();
    ready = false;
    int[] wanted = new int[words.length];
    for (int heater = 0; heater < volts.length; heater++) {
      int channel = settings.channels().get(heater);
      wanted[channel] = scale(channel).word(Setting.V, volts[heater]);
    }
    int[] before = words;
    words = wanted;
    for (int first = 0; first < words.length; first += Q8.CHANNELS) {
      int end = first + Q8.CHANNELS;
      if (!Arrays.equals(before, first, end, wanted, first, end)) {
        session.write(Setting.V, first / Q8.CHANNELS, wanted);
      }
    }
    for (int i = 0; i < settings.readBack(); i++) {
      verify(settings.channels().get(nextReadBack));
      nextReadBack = (nextReadBack + 1) % volts.length;
    }
    ready = true;
  }

  /** Throws unless the outputs have held since {@link #drive}, as far as the driver can tell. */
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
        if (!holds(channel)) {
          return " on " + describe(channel);
        }
      }
    } catch (InstrumentException e) {
      // The trip is the news, and the zeroing that follows reports a chain that has gone silent.
    }
    return " on output " + local + " of one of its modules";
  }

  /** Zeroes every output and closes the port. Returns why 0 V was not confirmed, or null. */
  public synchronized @Nullable String shutDown() {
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
  public synchronized boolean isIdentified() {
    return words.length > 0;
  }

  /** A fault that the hardware has reported, if any. */
  public synchronized @Nullable String alarm() {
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
          session + " has a module " + identity + ", which is no Q8; use --bridge for it");
    }
  }

  private void requireRange(int channel) {
    if (scale(channel).volts() < settings.maxVolts()) {
      throw new InstrumentException(
          Text.format(
              "%s gives at most %s V on %s: lower the bench file's 'maxVolts' to that",
              session, scale(channel).volts(), describe(channel)));
    }
  }

  private FullScale scale(int channel) {
    return scales.get(channel / Q8.CHANNELS);
  }

  private void zero() {
    Arrays.fill(words, 0);
    offsets = new double[words.length];
    // Every module is told before any is checked, so a silent one cannot keep the others on.
    for (int module = 0; module < words.length / Q8.CHANNELS; module++) {
      session.writeRegardless(Setting.V, module, words);
    }
    for (int channel = 0; channel < words.length; channel++) {
      if (!holds(channel)) {
        // A module that has restarted may have forgotten its place in the chain.
        session.renumber();
        session.write(Setting.V, channel / Q8.CHANNELS, words);
        if (!holds(channel)) {
          throw new InstrumentException(mismatch(channel));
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
    if (!holds(channel)) {
      // With no glitch to explain it, the fault may be older than this reading, and must be seen.
      String message = mismatch(channel);
      throw session.glitches() == glitchesAudited
          ? new InstrumentException(message)
          : new OutputsLost(message);
    }
  }

  private boolean holds(int channel) {
    if (words[channel] == 0) {
      OptionalDouble offset =
          measure(Setting.V, channel, -LARGEST_OFFSET_VOLTS, LARGEST_OFFSET_VOLTS);
      offsets[channel] = offset.orElse(0);
      return offset.isPresent();
    }
    // An offset may shift the whole range, or may show only near 0 V.
    double volts = setVolts(channel);
    double error = ERROR_VOLTS + GAIN_ERROR * volts;
    double low = volts - error + Math.min(0, offsets[channel]);
    double high = volts + error + Math.max(0, offsets[channel]);
    return measure(Setting.V, channel, low, high).isPresent();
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
  private double setVolts(int channel) {
    return words[channel] == 0 ? 0 : scale(channel).value(Setting.V, words[channel]);
  }

  private String mismatch(int channel) {
    return Text.format(
        "%s measures %.3f V on %s, which was set to %.3f V",
        session, session.read(Setting.V, channel), describe(channel), setVolts(channel));
  }

  private String describe(int channel) {
    int heater = settings.channels().indexOf(channel);
    return "channel " + channel + (heater < 0 ? "" : " (heater " + heater + ")");
  }

  private void requireRunning() {
    if (stopped) {
      throw new InstrumentException("the bench has been closed");
    }
  }
}
