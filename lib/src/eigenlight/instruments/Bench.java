package eigenlight.instruments;

import static eigenlight.io.InputException.require;

import eigenlight.chip.Chip;
import eigenlight.instruments.bridge.Bridge;
import eigenlight.instruments.link.Daemon;
import eigenlight.instruments.link.ExitActions;
import eigenlight.instruments.link.InstrumentException;
import eigenlight.instruments.link.Instruments;
import eigenlight.io.InputException;
import eigenlight.io.Text;
import eigenlight.optics.ChipDesign;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A chip on a lab bench, behind the instruments of a bench file or behind a user's own program.
 *
 * <p>No voltage beyond the limit is ever sent. The heaters go to 0 V on opening, on closing, when
 * left idle, on a notebook's Stop, when a reading fails and when the JVM ends. A failed reading
 * closes the bench.
 */
public final class Bench implements Chip {
  /** How long a bridge may take over one reading, unless told otherwise. */
  public static final double BRIDGE_TIMEOUT_SECONDS = 10;

  private static final long IDLE_CHECK_NANOS = 50_000_000;

  /** Counts the calls of {@link #zeroAll}. */
  private static final AtomicLong STOPS = new AtomicLong();

  private final Instruments instruments;
  private final ChipDesign design;
  private final double maxVolts;
  private final int idleMillis;
  private final Runnable onExit = this::shutDownAndWarn;
  private volatile boolean open = true;
  private volatile boolean closing;
  private volatile String name = "";
  private boolean heated;
  private long lastReadingNanos;
  private long stopsBeforeLastReading;

  private Bench(Instruments instruments, ChipDesign design, double maxVolts, int idleMillis) {
    this.instruments = instruments;
    this.design = design;
    this.maxVolts = maxVolts;
    this.idleMillis = idleMillis;
  }

  /** Connects to the paper's chip, through the instruments that a bench file names. */
  public static Chip open(Path benchFile) {
    return open(benchFile, ChipDesign.paper());
  }

  public static Chip open(String benchFile) {
    return open(Path.of(benchFile));
  }

  /** Connects to a chip, through the instruments that a bench file names and no others. */
  public static Chip open(Path benchFile, ChipDesign design) {
    require(
        !design.isSwitched(),
        "this chip is switched, and a bench file's instruments have no optical switch: drive it"
            + " with --bridge, or Bench.bridge in the shell; see docs/lab.md");
    BenchFile file = BenchFile.read(benchFile, design);
    return connect(
        new BuiltInInstruments(file, design), design, file.chain().maxVolts(), file.idleMillis());
  }

  public static Chip open(String benchFile, ChipDesign design) {
    return open(Path.of(benchFile), design);
  }

  /** Starts a program such as {@code "python3 bridge.py"}, which drives the paper's chip. */
  public static Chip bridge(String command) {
    return bridge(command, ChipDesign.paper());
  }

  /** Starts a program that drives this chip. The chip's rating is the voltage limit. */
  public static Chip bridge(String command, ChipDesign design) {
    return bridge(command, design, BRIDGE_TIMEOUT_SECONDS);
  }

  /** As {@link #bridge(String, ChipDesign)}, for a program that needs another time to answer. */
  public static Chip bridge(String command, ChipDesign design, double timeoutSeconds) {
    require(
        timeoutSeconds >= 0.1 && timeoutSeconds <= 3600,
        "the bridge's time-out must be from 0.1 to 3600 s, not " + Text.brief(timeoutSeconds));
    Bridge bridge = new Bridge(command, design, Math.round(1000 * timeoutSeconds));
    return connect(bridge, design, design.maxVolts(), BenchFile.IDLE_MILLIS);
  }

  /**
   * Makes every open bench go to 0 V until its next reading, and does not wait for that. A
   * notebook's Stop calls it, as a cell that is stopped between readings tells no bench.
   */
  public static void zeroAll() {
    STOPS.incrementAndGet();
  }

  static Chip connect(Instruments instruments, ChipDesign design, double maxVolts, int idleMillis) {
    Bench bench = new Bench(instruments, design, maxVolts, idleMillis);
    ExitActions.add(bench.onExit);
    bench.name = bench.safely(instruments::connect);
    Daemon.start("zero idle heaters", bench::watchForIdling);
    return bench;
  }

  @Override
  public double[] read(double[] volts) {
    return take(volts.clone(), design.lit());
  }

  @Override
  public double[] read(double[] volts, List<Integer> lit) {
    List<Integer> inputs = List.copyOf(lit);
    if (!design.isSwitched()) {
      return Chip.super.read(volts, inputs);
    }
    require(
        !inputs.isEmpty()
            && inputs.stream().filter(i -> i >= 0 && i < design.inputs()).distinct().count()
                == inputs.size(),
        "the lit inputs must be different ones from 0 to " + (design.inputs() - 1) + ": " + inputs);
    return take(volts.clone(), inputs);
  }

  private synchronized double[] take(double[] volts, List<Integer> lit) {
    require(open, "the bench has been closed");
    require(
        volts.length == design.heaters(),
        "a reading takes " + design.heaters() + " voltages, not " + volts.length);
    for (int heater = 0; heater < volts.length; heater++) {
      if (!(volts[heater] >= 0 && volts[heater] <= maxVolts)) {
        throw new InputException(
            Text.format("heater %d: %s V is outside 0 to %s V", heater, volts[heater], maxVolts));
      }
    }
    heated = true;
    stopsBeforeLastReading = STOPS.get();
    double[] watts = safely(() -> instruments.read(volts, lit));
    lastReadingNanos = System.nanoTime();
    return watts;
  }

  // A bench left open in a shell or a notebook would otherwise hold its last voltages all night.
  private void watchForIdling() {
    while (open) {
      LockSupport.parkNanos(IDLE_CHECK_NANOS);
      try {
        zeroIfIdle();
      } catch (InstrumentException e) {
        // Closing cuts this zeroing short, and reports on its own.
        if (!closing) {
          System.err.println(e.getMessage());
        }
      }
    }
  }

  private synchronized void zeroIfIdle() {
    boolean idle = System.nanoTime() - lastReadingNanos > idleMillis * 1_000_000L;
    if (open && heated && (idle || STOPS.get() > stopsBeforeLastReading)) {
      heated = false;
      safely(
          () -> {
            instruments.zero();
            return true;
          });
    }
  }

  /** Runs an action. If it fails in any way, zeroes the heaters and says how that went. */
  private <T> T safely(Supplier<T> action) {
    try {
      return action.get();
    } catch (InstrumentException e) {
      String danger = shutDown();
      throw new InstrumentException(
          e.getMessage() + ". " + (danger == null ? instruments.outcome() : danger) + ".", e);
    } catch (RuntimeException | Error e) {
      shutDownAndWarn();
      throw e;
    }
  }

  @Override
  public ChipDesign design() {
    return design;
  }

  /** The lower of the chip's rating and the bench file's limit. */
  @Override
  public double maxVolts() {
    return maxVolts;
  }

  @Override
  public String name() {
    return name;
  }

  /** Throws if 0 V cannot be confirmed, or if the driver reports a fault after the last reading. */
  @Override
  public void close() {
    if (!open) {
      return;
    }
    closing = true;
    String danger = shutDown();
    // Printed too, since try-with-resources hides this exception behind an earlier one.
    warn(danger);
    if (danger != null) {
      throw new InstrumentException("the heaters could not be confirmed at 0 V");
    }
    String fault = instruments.lateFault();
    if (fault != null) {
      throw new InstrumentException(fault + " after the last reading. Every heater is at 0 V.");
    }
  }

  /** Takes no lock, so that it need not wait for a reading. Returns a warning, or null. */
  private @Nullable String shutDown() {
    String cause = instruments.shutDown();
    open = false;
    ExitActions.remove(onExit);
    return cause == null
        ? null
        : "HEATERS MAY STILL BE ON: switch off the driver's supply. Zeroing failed because "
            + cause;
  }

  private void shutDownAndWarn() {
    warn(shutDown());
  }

  private static void warn(@Nullable String danger) {
    if (danger != null) {
      System.err.println(danger + ".");
    }
  }

  @Override
  public String toString() {
    return name + " (" + instruments + ")";
  }
}
