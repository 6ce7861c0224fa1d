package eigenlight.instruments;

import eigenlight.io.InputException;
import eigenlight.io.Text;
import eigenlight.optics.ChipDesign;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A user's own program, which sets the heaters and measures the light. Each request is a line of
 * JSON on its input, and each answer a line on its output. See docs/lab.md.
 */
final class Bridge implements Instruments {
  // Before its first answer a program must also load its libraries and open its instruments.
  private static final int START_MILLIS = 20_000;
  private static final int EXIT_MILLIS = 2000;

  private final String command;
  private final ChipDesign design;
  private final long timeoutMillis;
  private volatile boolean stopping;

  private BridgeProcess program;
  private boolean hasAnswered;
  private int unanswered;
  private boolean overdue;

  /** Every request to a switched chip says which inputs are lit, even one that only zeroes. */
  private List<Integer> lit;

  private boolean hasControl;
  private boolean stopped;
  private @Nullable String danger;

  /** Starts the program, as the system's shell would. */
  Bridge(String command, ChipDesign design, long timeoutMillis) {
    InputException.require(!command.isBlank(), "the bridge's command is empty");
    this.command = command;
    this.design = design;
    this.timeoutMillis = timeoutMillis;
    lit = design.lit();
    program = new BridgeProcess(command);
  }

  @Override
  public synchronized String connect() {
    BridgeAnswer answer = ask(new double[design.heaters()]);
    answer.requireSet();
    hasControl = true;
    double[] watts = answer.watts(design.ports());
    // A dark port may read a little below zero, but a mean of −1 or less is no linear power.
    if (Arrays.stream(watts).sum() <= -watts.length) {
      throw new InstrumentException(
          "the bridge's powers are negative, as if in dBm; it must answer in a linear unit");
    }
    return oneLine(Objects.requireNonNullElse(answer.name(), "chip behind " + command));
  }

  @Override
  public synchronized double[] read(double[] settings, List<Integer> lit) {
    this.lit = lit;
    return ask(settings).watts(design.ports());
  }

  @Override
  public synchronized void zero() {
    ask(new double[design.heaters()]).requireSet();
  }

  @Override
  public synchronized String outcome() {
    return hasControl ? ZEROED : "No heater was switched on";
  }

  @Override
  public @Nullable String shutDown() {
    stopping = true; // Makes a reading that is waiting for its answer give up the lock.
    synchronized (this) {
      if (!stopped) {
        stopped = true;
        danger = hasControl ? zeroForGood() : null;
        program.stop(exitMillis());
      }
      return danger;
    }
  }

  // A program that has died or hung cannot zero the heaters, but a new copy of it can.
  private @Nullable String zeroForGood() {
    if (sendLastRequest() == null) {
      return null;
    }
    program.stop(exitMillis());
    try {
      program = new BridgeProcess(command);
    } catch (InstrumentException e) {
      return e.getMessage();
    }
    hasAnswered = false;
    unanswered = 0;
    overdue = false;
    return sendLastRequest();
  }

  /** Returns why the heaters are not known to be at 0 V, or null. */
  private @Nullable String sendLastRequest() {
    send(new double[design.heaters()]);
    program.closeInput();
    long millis = overdue ? exitMillis() : patienceMillis();
    long deadline = Link.deadline(millis);
    try {
      while (true) {
        // Answers to earlier requests come first, and stray text must not stop the zeroing.
        String line = nextLine(deadline, millis);
        BridgeAnswer answer = line == null ? null : BridgeAnswer.parse(line);
        if (answer != null && --unanswered == 0) {
          answer.requireSet();
          return null;
        }
      }
    } catch (InstrumentException e) {
      return e.getMessage();
    }
  }

  private BridgeAnswer ask(double[] settings) {
    requireRunning();
    requireSilence();
    send(settings);
    long millis = patienceMillis();
    long deadline = Link.deadline(millis);
    String line = null;
    while (line == null) {
      requireRunning();
      line = nextLine(deadline, millis);
    }
    BridgeAnswer answer = BridgeAnswer.parse(line);
    if (answer == null) {
      throw new InstrumentException(
          "the bridge prints "
              + Link.quote(line)
              + " where {\"watts\": [...]} belongs; other text must go to its standard error");
    }
    unanswered--;
    hasAnswered = true;
    requireSilence();
    return answer;
  }

  // A line too many would pass for the next reading's answer.
  private void requireSilence() {
    if (program.hasOutput()) {
      String extra = Link.quote(String.valueOf(program.nextLine()));
      throw new InstrumentException(
          "the bridge prints " + extra + " unasked; it must print one line for each request");
    }
  }

  private void send(double[] settings) {
    unanswered++;
    String switchSetting = design.isSwitched() ? ", \"lit\": " + lit : "";
    program.send("{\"" + design.drive() + "\": " + Arrays.toString(settings) + switchSetting + "}");
  }

  /** Null after a brief silence. Throws once no line can come in time. */
  private @Nullable String nextLine(long deadline, long millis) {
    if (program.isFinished()) {
      throw new InstrumentException("the bridge " + program.ending() + " before it answered");
    } else if (deadline - System.nanoTime() < 0) {
      overdue = true;
      throw new InstrumentException(
          "the bridge does not answer within "
              + Text.brief(millis / 1000.0)
              + " s: it must flush each line, and --bridge-timeout, or a third argument of"
              + " Bench.bridge, gives it longer");
    }
    return program.nextLine();
  }

  private void requireRunning() {
    if (stopping) {
      throw new InstrumentException("the bench has been closed");
    } else if (Thread.currentThread().isInterrupted()) {
      throw new InstrumentException("the reading was interrupted");
    }
  }

  private long patienceMillis() {
    return timeoutMillis + (hasAnswered ? 0 : START_MILLIS);
  }

  // A program that is sound may need as long to close its instruments as to read them.
  private long exitMillis() {
    return overdue ? Math.min(EXIT_MILLIS, timeoutMillis) : Math.max(EXIT_MILLIS, timeoutMillis);
  }

  static String oneLine(String text) {
    return text.replaceAll("\\p{Cntrl}+", " ").strip();
  }

  @Override
  public String toString() {
    return "bridge " + command;
  }
}
