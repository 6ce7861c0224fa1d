package eigenlight.instruments;

import static eigenlight.io.InputException.require;

import eigenlight.chip.Chip;
import eigenlight.io.Text;
import eigenlight.optics.ChipDesign;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A chip on a lab bench, behind the instruments of a bench file or behind a user's own program.
 *
 * <p>No setting beyond the limit is ever sent. The heaters go to 0 V on opening, on closing, when
 * left idle, on Ctrl-Z, on a notebook's Stop, when a reading fails and when the JVM ends. A failed
 * reading closes the bench.
 */
public final class Bench implements Chip {
  /** How long a bridge may take over one reading, unless told otherwise. */
  public static final double BRIDGE_TIMEOUT_SECONDS = 10;

  private static final long IDLE_CHECK_NANOS = 50_000_000;

  /** How hard the heaters may be driven, and how long they may stay on after a reading. */
  record Limits(double volts, double milliamps, int idleMillis) {}

  private final Instruments instruments;
  private final ChipDesign design;
  private final Limits limits;
  private volatile boolean open = true;
  private volatile boolean closing;
  private volatile boolean zeroWanted;
  private volatile String name = "";
  private boolean heated;
  private long lastReadingNanos;

  private Bench(Instruments instruments, ChipDesign design, Limits limits) {
    this.instruments = instruments;
    this.design = design;
    this.limits = limits;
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
    return connect(new BuiltInInstruments(file, design), design, file.limits());
  }

  public static Chip open(String benchFile, ChipDesign design) {
    return open(Path.of(benchFile), design);
  }

  /** Starts a program such as {@code "python3 bridge.py"}, which drives the paper's chip. */
  public static Chip bridge(String command) {
    return bridge(command, ChipDesign.paper());
  }

  /** Starts a program that drives this chip. The chip's rating is the limit. */
  public static Chip bridge(String command, ChipDesign design) {
    return bridge(command, design, BRIDGE_TIMEOUT_SECONDS);
  }

  /** As {@link #bridge(String, ChipDesign)}, for a program that needs another time to answer. */
  public static Chip bridge(String command, ChipDesign design, double timeoutSeconds) {
    require(
        timeoutSeconds >= 0.1 && timeoutSeconds <= 3600,
        "the bridge's time-out must be from 0.1 to 3600 s, not " + Text.brief(timeoutSeconds));
    Bridge bridge = new Bridge(command, design, Math.round(1000 * timeoutSeconds));
    Limits rating = new Limits(design.maxVolts(), design.maxMilliamps(), BenchFile.IDLE_MILLIS);
    return connect(bridge, design, rating);
  }

  /**
   * Makes every open bench go to 0 V until its next reading, and does not wait for that. A
   * notebook's Stop calls it, since a bench cannot tell that a cell was stopped between readings.
   */
  public static void zeroAll() {
    OpenBenches.ALL.forEach(bench -> bench.zeroWanted = true);
  }

  static Chip connect(Instruments instruments, ChipDesign design, Limits limits) {
    Bench bench = new Bench(instruments, design, limits);
    OpenBenches.ALL.add(bench);
    bench.name = OpenBenches.withoutSuspension(() -> bench.safely(instruments::connect));
    Daemon.start("zero idle heaters", bench::watchForIdling);
    return bench;
  }

  @Override
  public double[] read(double[] settings) {
    return read(settings, design.lit());
  }

  @Override
  public double[] read(double[] settings, List<Integer> lit) {
    // Copies, so that no other thread can change what has been checked.
    double[] values = settings.clone();
    List<Integer> inputs = List.copyOf(lit);
    requireInRange(values);
    requireLit(inputs);
    return OpenBenches.withoutSuspension(() -> take(values, inputs));
  }

  private void requireLit(List<Integer> lit) {
    require(
        design.isSwitched() || lit.equals(design.lit()),
        name + " can light only the inputs " + design.lit() + ", not " + lit);
    require(
        !lit.isEmpty()
            && lit.stream().filter(i -> i >= 0 && i < design.inputs()).distinct().count()
                == lit.size(),
        "the lit inputs must be different ones from 0 to " + (design.inputs() - 1) + ": " + lit);
  }

  private synchronized double[] take(double[] settings, List<Integer> lit) {
    require(open, "the bench has been closed");
    heated = true;
    zeroWanted = false;
    double[] watts = safely(() -> instruments.read(settings, lit));
    lastReadingNanos = System.nanoTime();
    return watts;
  }

  // A bench left open in a shell or a notebook would otherwise hold its last settings all night.
  private void watchForIdling() {
    while (open) {
      LockSupport.parkNanos(IDLE_CHECK_NANOS);
      synchronized (this) {
        if (zeroWanted || System.nanoTime() - lastReadingNanos > limits.idleMillis() * 1_000_000L) {
          zeroUntilNextReading();
        }
      }
    }
  }

  /** No caller waits for this, so a failure is printed. It also closes the bench. */
  synchronized void zeroUntilNextReading() {
    if (!open || !heated) {
      return;
    }
    heated = false;
    try {
      safely(
          () -> {
            instruments.zero();
            return true;
          });
    } catch (InstrumentException e) {
      // Closing cuts this zeroing short, and reports on its own.
      if (!closing) {
        System.err.println(e.getMessage());
      }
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
    return limits.volts();
  }

  /** A current is also held to what the highest voltage can drive through a heater. */
  @Override
  public double maxSetting() {
    return design.isCurrentDriven()
        ? Math.min(limits.milliamps(), 1e3 * limits.volts() / design.ohms())
        : limits.volts();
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
    // The warning is printed too, since try-with-resources can hide this exception behind another.
    if (!OpenBenches.withoutSuspension(this::shutDownAndWarn)) {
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
    OpenBenches.ALL.remove(this);
    return cause == null
        ? null
        : "HEATERS MAY STILL BE ON: switch off the driver's supply. Zeroing failed because "
            + cause;
  }

  /** Returns whether the heaters are known to be at 0 V. */
  boolean shutDownAndWarn() {
    String danger = shutDown();
    if (danger != null) {
      System.err.println(danger + ".");
    }
    return danger == null;
  }

  @Override
  public String toString() {
    return name + " (" + instruments + ")";
  }
}
