package eigenlight.instruments;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Pairs commands with replies on a Qontrol chain.
 *
 * <p>Replies carry no tag, and an error can arrive during any later exchange. So every line is
 * classified, and after a doubtful one the session finds its place again before it asks for more.
 */
final class QontrolSession implements AutoCloseable {
  private static final String ID = "(\\w*\\d\\w*-[0-9a-fA-F*]+)";
  private static final Pattern OK = Pattern.compile("OK");
  private static final Pattern IDENTITY = Pattern.compile(ID);
  private static final Pattern ENTRY = Pattern.compile(ID + " *: *(\\d{1,3})");
  private static final Pattern VALUE = Pattern.compile("([+-]?\\d+(?:\\.\\d*)?) *(V|mA)");

  // A module that holds part of a frame would take our next letters as voltages. Zero bytes finish
  // the frame harmlessly, and otherwise make one line that the module rejects.
  private static final String PADDING = "\0".repeat(22);

  // A single write takes up to 30 ms, and the lines of one reply come within 50 ms of each other.
  private static final int BRIEF_MILLIS = 200;
  private static final int QUIET_MILLIS = 100;

  private static final int MOST_MODULES = Q8.HIGHEST_CHANNEL / Q8.CHANNELS + 1;

  private final Link link;
  private final int timeoutMillis;

  /** For each question put to all modules so far, whether the firmware has its "all" form. */
  private final Map<String, Boolean> hasAllForm = new HashMap<>();

  /** The questions without that form which only one module answers, so that each is asked. */
  private final Set<String> askedOfEach = new HashSet<>();

  private boolean inStep;
  private boolean guarded;
  private int glitches;
  private @Nullable QontrolError alarm;

  QontrolSession(Link link, int timeoutMillis) {
    this.link = link;
    this.timeoutMillis = timeoutMillis;
  }

  /** When guarded, a fault or restart ends the exchange. When not, nothing stops the zeroing. */
  void guard(boolean guarded) {
    this.guarded = guarded;
    raiseAlarm();
  }

  boolean isGuarded() {
    return guarded;
  }

  /** The first fault that the hardware reported. */
  @Nullable QontrolError alarm() {
    return alarm;
  }

  void forgetLeftOverAlarm() {
    if (alarm != null && alarm.mayBeLeftOver()) {
      alarm = null;
    }
  }

  /** How many exchanges have gone wrong. A lost or garbled line may have been an error report. */
  int glitches() {
    return glitches;
  }

  /** The first module's identity. */
  String identify() {
    return exchange(
        () -> {
          link.send("id?");
          return match(nextLine(timeoutMillis), IDENTITY, "id?").group(1);
        });
  }

  /** Numbers the modules along the cable. Each answers OK, and their count is not yet known. */
  void renumber() {
    exchange(
        () -> {
          link.send("nup=0");
          Matcher first = skipTo(OK, timeoutMillis, "nup=0");
          for (int line = 0; line < MOST_MODULES && nextLine(QUIET_MILLIS) != null; line++) {}
          return first;
        });
  }

  /** Every module's identity, in order. The list has no end marker, so it ends on silence. */
  List<String> enumerate(int atLeast) {
    return exchange(
        () -> {
          List<String> modules = callRoll(atLeast);
          String line;
          while ((line = lineFrom(modules.size(), "nup", QUIET_MILLIS)) != null) {
            modules.add(entry(line, modules.size()));
          }
          return modules;
        });
  }

  /**
   * Shows that these modules all still answer, and collects the errors that they have to report.
   */
  void confirmPresent(List<String> modules) {
    exchange(
        () -> {
          List<String> found = callRoll(modules.size());
          if (!found.equals(modules)) {
            throw new Glitch(link + " has changed its modules from " + modules + " to " + found);
          }
          return found;
        });
  }

  void write(Setting setting, int module, int[] words) {
    exchange(
        () -> {
          link.send(Q8.vector(setting, module, words));
          return match(nextLine(timeoutMillis), OK, "a write to module " + module);
        });
  }

  /** Writes once, whether or not the chain answers, and waits only briefly. */
  void writeRegardless(Setting setting, int module, int[] words) {
    if (!inStep) {
      link.send(PADDING);
    }
    link.send(Q8.vector(setting, module, words));
    try {
      skipTo(OK, BRIEF_MILLIS, "a write");
    } catch (Glitch e) {
      inStep = false;
    }
  }

  /** A channel's limit, or its measured output, in the setting's unit. */
  double read(Setting setting, int channel) {
    String query = setting.name().toLowerCase(Locale.ROOT) + channel + "?";
    String what = query + " for module " + channel / Q8.CHANNELS;
    return exchange(
        () -> {
          link.send(query);
          return value(nextLine(timeoutMillis), setting, what);
        });
  }

  /** The full scale of each of the first modules. */
  List<FullScale> fullScales(int modules) {
    double[] volts = readEachModule("vfull", Setting.V, modules);
    double[] milliamps = readEachModule("ifull", Setting.I, modules);
    return IntStream.range(0, modules)
        .mapToObj(m -> new FullScale(volts[m], milliamps[m]))
        .toList();
  }

  private double[] readEachModule(String name, Setting quantity, int modules) {
    return exchange(
        () -> {
          double[] values = new double[modules];
          for (int module = 0; module < modules; module++) {
            values[module] = value(lineFrom(module, name, timeoutMillis), quantity, name + "?");
            if (values[module] <= 0) {
              throw unexpected(values[module] + " " + quantity.unit(), name + "?");
            }
          }
          return values;
        });
  }

  /**
   * One module's answer to a question that is put to them all, or null if it gives none. Call it
   * for each module in turn. Firmware that lacks {@code nupall?} is asked {@code nup?}, as the
   * vendor's client does. If only the first module answers that, {@code nup8?} asks the second.
   */
  private @Nullable String lineFrom(int module, String name, int millis) {
    boolean all = hasAllForm.getOrDefault(name, true);
    if (module == 0) {
      link.send(name + (all ? "all?" : "?"));
      String line = nextLine(millis);
      hasAllForm.putIfAbsent(name, isAnswer(line));
      return line;
    }
    if (!askedOfEach.contains(name)) {
      boolean inDoubt = !all && module == 1;
      String line = nextLine(inDoubt ? QUIET_MILLIS : millis);
      if (line != null || !inDoubt) {
        return line;
      }
      askedOfEach.add(name);
    }
    link.send(name + module * Q8.CHANNELS + "?");
    String line = nextLine(millis);
    return isAnswer(line) ? line : null;
  }

  private static boolean isAnswer(@Nullable String line) {
    return line != null && QontrolError.parse(line) == null;
  }

  private double value(@Nullable String line, Setting setting, String what) {
    Matcher value = match(line, VALUE, what);
    if (!value.group(2).equals(setting.unit())) {
      throw unexpected(value.group(), what);
    }
    return Double.parseDouble(value.group(1));
  }

  private <T> T exchange(Supplier<T> action) {
    return Glitch.retry(
        () -> {
          boolean wasInStep = inStep;
          inStep = false;
          try {
            if (!wasInStep) {
              // Replies come in order, so all that precedes the identity is old.
              link.send(PADDING);
              link.send("id?");
              skipTo(IDENTITY, timeoutMillis, "id?");
            }
            T result = action.get();
            requireNoFurtherReply();
            inStep = true;
            return result;
          } catch (Glitch e) {
            glitches++;
            askedOfEach.clear(); // The second module may only have been slow.
            throw e;
          }
        });
  }

  // An error often follows right behind a reply.
  private void requireNoFurtherReply() {
    String line = link.pollLine();
    if (line != null && !isNotice(line)) {
      throw unexpected(line, "once too often,");
    }
  }

  private List<String> callRoll(int count) {
    List<String> modules = new ArrayList<>();
    while (modules.size() < count) {
      String line = lineFrom(modules.size(), "nup", timeoutMillis);
      if (line == null) {
        throw missing(modules.size());
      }
      modules.add(entry(line, modules.size()));
    }
    return modules;
  }

  private String entry(String line, int position) {
    Matcher entry = ENTRY.matcher(line);
    if (!entry.matches()) {
      throw unexpected(line, "the roll call");
    } else if (Integer.parseInt(entry.group(2)) != position) {
      throw missing(position);
    }
    return entry.group(1);
  }

  private Matcher match(@Nullable String line, Pattern reply, String what) {
    if (line == null) {
      throw silent(what);
    }
    Matcher match = reply.matcher(line);
    if (!match.matches()) {
      throw unexpected(line, what);
    }
    return match;
  }

  private Matcher skipTo(Pattern reply, int millis, String what) {
    long end = Link.deadline(millis);
    for (String line = lineBefore(end); line != null; line = lineBefore(end)) {
      Matcher match = reply.matcher(line);
      if (match.matches()) {
        return match;
      }
    }
    throw silent(what);
  }

  private @Nullable String nextLine(int millis) {
    return lineBefore(Link.deadline(millis));
  }

  /** The next line that can be a reply: a value, an acknowledgement or a rejection. */
  private @Nullable String lineBefore(long deadline) {
    String line = link.readLine(deadline);
    while (line != null && isNotice(line)) {
      line = link.readLine(deadline);
    }
    return line;
  }

  /** Acts on a line that reports a fault or a restart, and says whether it was one. */
  private boolean isNotice(String line) {
    QontrolError error = QontrolError.parse(line);
    if (error == null || error.isRejection()) {
      return false;
    } else if (error.code() != QontrolError.STARTED) {
      alarm = alarm == null || (alarm.mayBeLeftOver() && !error.mayBeLeftOver()) ? error : alarm;
      raiseAlarm();
    } else if (guarded) {
      throw new OutputsLost(link + " reports " + error);
    }
    return true;
  }

  private void raiseAlarm() {
    if (guarded && alarm != null) {
      throw new InstrumentException(link + " reports " + alarm);
    }
  }

  private Glitch missing(int module) {
    return new Glitch(
        "module " + module + " (counting from 0) of " + link + " is missing or silent");
  }

  private Glitch silent(String what) {
    return new Glitch(link + " does not answer " + what);
  }

  private Glitch unexpected(String line, String what) {
    QontrolError error = QontrolError.parse(line);
    return new Glitch(
        link + " answers " + what + " with " + (error == null ? Link.quote(line) : error));
  }

  @Override
  public void close() {
    link.close();
  }

  @Override
  public String toString() {
    return link.toString();
  }
}
