package eigenlight.instruments;

import eigenlight.instruments.Q8iv.Setting;
import eigenlight.io.Text;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The chip's heaters, on a chain of Q8iv modules.
 *
 * <p>Nothing is driven until the outputs are zero and both limits have been read back. Any thread
 * may call {@link #shutDown}, after which nothing is driven again.
 */
final class QontrolChain {
  // An output is measured, not recalled: modules have read 0.2 V as 0.195 and 5 V as 5.116.
  private static final double OFFSET_VOLTS = 0.05;
  private static final double GAIN_ERROR = 0.05;

  // In volts or milliamps. Limits are only quantised: 1 mA has read back as 0.9997.
  private static final double LIMIT_ERROR = 0.01;

  private final QontrolSession session;
  private final BenchFile bench;
  private final int modulesNeeded;
  private List<String> modules = List.of();

  /** What each channel was last told. Empty until the port is known to be a Q8iv chain. */
  private int[] words = new int[0];

  private boolean ready;
  private boolean stopped;
  private int glitchesAudited;
  private int nextReadBack;
  private @Nullable String danger;

  QontrolChain(BenchFile bench) {
    this.bench = bench;
    modulesNeeded = Collections.max(bench.channels()) / Q8iv.CHANNELS + 1;
    session = new QontrolSession(Link.open("driver", bench.driver()), bench.timeoutMillis());
  }

  /** Zeroes the outputs and sets the limits, unless that still holds. Returns the modules. */
  synchronized List<String> prepare() {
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
      limit(Setting.VMAX, bench.maxVolts());
      limit(Setting.IMAX, bench.maxMilliamps());
      glitchesAudited = -1;
      ready = true;
    }
    return modules;
  }

  /** Sends one vector to each module whose heaters change, then reads some heaters back. */
  synchronized void drive(double[] volts) {
    prepare();
    ready = false;
    int[] wanted = new int[words.length];
    for (int heater = 0; heater < volts.length; heater++) {
      wanted[bench.channels().get(heater)] = Setting.V.word(volts[heater]);
    }
    int[] before = words;
    words = wanted;
    for (int first = 0; first < words.length; first += Q8iv.CHANNELS) {
      int end = first + Q8iv.CHANNELS;
      if (!Arrays.equals(before, first, end, wanted, first, end)) {
        session.write(Setting.V, first / Q8iv.CHANNELS, wanted);
      }
    }
    for (int i = 0; i < bench.readBack(); i++) {
      verify(bench.channels().get(nextReadBack));
      nextReadBack = (nextReadBack + 1) % volts.length;
    }
    ready = true;
  }

  /** Throws unless the outputs have held since {@link #drive}, as far as the driver can tell. */
  synchronized void confirm() {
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
  synchronized String locateTrip() {
    QontrolError alarm = session.alarm();
    if (!session.isGuarded() || alarm == null || !alarm.isTrip()) {
      return "";
    }
    session.guard(false);
    int local = alarm.detail() % Q8iv.CHANNELS;
    try {
      for (int channel = local; channel < words.length; channel += Q8iv.CHANNELS) {
        if (!holds(channel)) {
          return " on " + describe(channel);
        }
      }
    } catch (InstrumentException e) {
      // The trip is the news, and the zeroing that follows reports a chain that has gone silent.
    }
    return " on output " + local + " of one of its modules";
  }

  /** Zeroes every output and closes the port. Returns a warning if 0 V was not confirmed. */
  synchronized @Nullable String shutDown() {
    if (!stopped) {
      stopped = true;
      try (session) {
        session.guard(false);
        zero();
      } catch (InstrumentException e) {
        danger =
            "HEATERS MAY STILL BE ON: switch off the driver's supply. Zeroing failed because "
                + e.getMessage();
      }
    }
    return danger;
  }

  /** Whether the port has answered as a Q8iv chain, so that shutting down zeroes it. */
  synchronized boolean isIdentified() {
    return words.length > 0;
  }

  /** A fault that the hardware has reported, if any. */
  synchronized @Nullable QontrolError alarm() {
    return session.alarm();
  }

  private void findModules() {
    if (!isIdentified()) {
      requireQ8iv(session.identify());
      words = new int[modulesNeeded * Q8iv.CHANNELS];
    }
    session.renumber();
    if (modules.isEmpty()) {
      List<String> found = session.enumerate(modulesNeeded);
      found.forEach(this::requireQ8iv);
      modules = List.copyOf(found);
      words = new int[modules.size() * Q8iv.CHANNELS];
    } else {
      session.confirmPresent(modules);
    }
  }

  private void requireQ8iv(String identity) {
    if (!identity.startsWith(Q8iv.TYPE + "-")) {
      throw new InstrumentException(session + " has a module " + identity + ", which is no Q8iv");
    }
  }

  private void zero() {
    Arrays.fill(words, 0);
    // Every module is told before any is checked, so a silent one cannot keep the others on.
    for (int module = 0; module < words.length / Q8iv.CHANNELS; module++) {
      session.writeRegardless(Setting.V, module, words);
    }
    for (int channel = 0; channel < words.length; channel++) {
      if (!holds(channel)) {
        // A module that has restarted may have forgotten its place in the chain.
        session.renumber();
        session.write(Setting.V, channel / Q8iv.CHANNELS, words);
        if (!holds(channel)) {
          throw new InstrumentException(mismatch(channel));
        }
      }
    }
  }

  private void limit(Setting setting, double limit) {
    int[] limits = new int[words.length];
    Arrays.fill(limits, setting.word(limit));
    for (int module = 0; module < modules.size(); module++) {
      session.write(setting, module, limits);
    }
    for (int channel = 0; channel < limits.length; channel++) {
      if (!reads(setting, channel, limit, LIMIT_ERROR)) {
        throw new InstrumentException(
            Text.format(
                "%s does not keep a limit of %s %s on %s",
                session, limit, setting.unit, describe(channel)));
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
    double volts = Setting.V.value(words[channel]);
    return reads(Setting.V, channel, volts, OFFSET_VOLTS + GAIN_ERROR * volts);
  }

  // Replies have no checksum, so one wrong digit earns a second look.
  private boolean reads(Setting setting, int channel, double expected, double tolerance) {
    for (int look = 0; look < 2; look++) {
      if (Math.abs(session.read(setting, channel) - expected) <= tolerance) {
        return true;
      }
    }
    return false;
  }

  private String mismatch(int channel) {
    return Text.format(
        "%s measures %.3f V on %s, which was set to %.3f V",
        session,
        session.read(Setting.V, channel),
        describe(channel),
        Setting.V.value(words[channel]));
  }

  private String describe(int channel) {
    int heater = bench.channels().indexOf(channel);
    return "channel " + channel + (heater < 0 ? "" : " (heater " + heater + ")");
  }

  private void requireRunning() {
    if (stopped) {
      throw new InstrumentException("the bench has been closed");
    }
  }
}
