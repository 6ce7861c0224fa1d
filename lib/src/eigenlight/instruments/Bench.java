package eigenlight.instruments;

import com.fazecast.jSerialComm.SerialPort;
import eigenlight.chip.Chip;
import eigenlight.io.InputException;
import eigenlight.io.Text;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A chip on a lab bench: a chain of Qontrol Q8iv modules drives it and power meters watch it.
 *
 * <p>The heaters go to 0 V on opening, on closing, when left idle, when a reading fails and when
 * the JVM ends. A failed reading closes the bench.
 */
public final class Bench implements Chip {
  static final String SIMULATED = "simulated";
  private static final long IDLE_CHECK_NANOS = 200_000_000;
  private static final Set<Bench> OPEN = ConcurrentHashMap.newKeySet();

  static {
    // An ordinary hook would race with jSerialComm's own, which closes every port.
    SerialPort.addShutdownHook(new Thread(Bench::zeroAll, "zero the heaters"));
  }

  private final BenchFile file;
  private final MeterModel model;
  private final QontrolChain chain;
  private final List<PowerMeter> meters = new CopyOnWriteArrayList<>();
  private String name = "";
  private long lastReadingNanos;
  private boolean heated;

  private Bench(BenchFile file) {
    this.file = file;
    model = file.meters().size() == 1 ? MeterModel.N774X : MeterModel.PM101;
    chain = new QontrolChain(file);
  }

  /** Connects to the instruments that a bench file names, and to no others. */
  public static Chip open(Path benchFile) {
    Bench bench = new Bench(BenchFile.read(benchFile));
    OPEN.add(bench);
    bench.name = bench.safely(bench::connect);
    Daemon.start("rest idle heaters", bench::restWhenIdle);
    return bench;
  }

  // The driver comes first, so that a faulty meter cannot leave a killed run's heaters on.
  private String connect() {
    List<String> modules = Glitch.retry(OutputsLost.class, chain::prepare);
    boolean simulated = false;
    for (String address : file.meters()) {
      PowerMeter meter = new PowerMeter(address, model, file);
      meters.add(meter);
      simulated |= Glitch.retry(meter::prepare).contains(SIMULATED);
    }
    String given = file.name() == null ? "chip on " + modules.get(0) : file.name();
    return simulated && !given.contains(SIMULATED) ? SIMULATED + " " + given : given;
  }

  @Override
  public synchronized double[] read(double[] volts) {
    double[] checked = volts.clone();
    InputException.require(OPEN.contains(this), "the bench has been closed");
    InputException.require(checked.length == HEATERS, "a reading takes " + HEATERS + " voltages");
    for (int heater = 0; heater < HEATERS; heater++) {
      if (!(checked[heater] >= 0 && checked[heater] <= maxVolts())) {
        throw new InputException(
            Text.format(
                "heater %d: %s V is outside 0 to %s V", heater, checked[heater], maxVolts()));
      }
    }
    double[] watts = safely(() -> Glitch.retry(OutputsLost.class, () -> takeReading(checked)));
    lastReadingNanos = System.nanoTime();
    heated = true;
    return watts;
  }

  // A bench left open in a shell or a notebook would otherwise hold its last voltages all night.
  private void restWhenIdle() {
    while (OPEN.contains(this)) {
      LockSupport.parkNanos(IDLE_CHECK_NANOS);
      try {
        restIfIdle();
      } catch (InstrumentException e) {
        System.err.println(e.getMessage());
      }
    }
  }

  private synchronized void restIfIdle() {
    long idleMillis = (System.nanoTime() - lastReadingNanos) / 1_000_000;
    if (heated && idleMillis > file.idleMillis() && OPEN.contains(this)) {
      heated = false;
      safely(() -> Glitch.retry(OutputsLost.class, this::driveZero));
    }
  }

  private double[] driveZero() {
    double[] zero = new double[HEATERS];
    chain.drive(zero);
    return zero;
  }

  private double[] takeReading(double[] volts) {
    chain.drive(volts);
    settle();
    double[] watts = Glitch.retry(this::measure);
    chain.confirm();
    return watts;
  }

  private void settle() {
    try {
      Thread.sleep(file.settleMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InstrumentException("the reading was interrupted", e);
    }
  }

  // Separate meters average at the same time. The ports of one meter take turns.
  private double[] measure() {
    double[] watts = new double[PORTS];
    for (int port = 1; port <= model.ports; port++) {
      for (PowerMeter meter : meters) {
        meter.trigger(port);
      }
      for (int m = 0; m < meters.size(); m++) {
        watts[m * model.ports + port - 1] = meters.get(m).collect(port);
      }
    }
    return watts;
  }

  /** Runs an action. If it fails in any way, zeroes the heaters and says how that went. */
  private <T> T safely(Supplier<T> action) {
    try {
      return action.get();
    } catch (InstrumentException e) {
      String cause = e.getMessage() + chain.locateTrip();
      String danger = release();
      String safe = chain.isIdentified() ? "Every heater is at 0 V" : "No output was changed";
      throw new InstrumentException(cause + ". " + (danger == null ? safe : danger) + ".", e);
    } catch (RuntimeException | Error e) {
      warn(release());
      throw e;
    }
  }

  @Override
  public double maxVolts() {
    return file.maxVolts();
  }

  @Override
  public String name() {
    return name;
  }

  /** Throws if 0 V cannot be confirmed, or if the driver reports a fault after the last reading. */
  @Override
  public void close() {
    if (!OPEN.contains(this)) {
      return;
    }
    String danger = release();
    // Printed too, since try-with-resources hides this exception behind an earlier one.
    warn(danger);
    if (danger != null) {
      throw new InstrumentException("the heaters could not be confirmed at 0 V");
    }
    QontrolError alarm = chain.alarm();
    if (alarm != null) {
      throw new InstrumentException(
          "the driver reports " + alarm + " after the last reading. Every heater is at 0 V.");
    }
  }

  // Takes only the chain's lock, so zeroing never waits for a slow meter or a long settling time.
  private @Nullable String release() {
    String danger = chain.shutDown();
    meters.forEach(PowerMeter::close);
    OPEN.remove(this);
    return danger;
  }

  private static void zeroAll() {
    for (Bench bench : OPEN) {
      warn(bench.chain.shutDown());
    }
  }

  private static void warn(@Nullable String danger) {
    if (danger != null) {
      System.err.println(danger + ".");
    }
  }

  @Override
  public String toString() {
    return name + " (driver at " + file.driver() + ")";
  }
}
