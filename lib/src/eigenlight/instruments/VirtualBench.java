package eigenlight.instruments;

import eigenlight.chip.Chip;
import eigenlight.io.InputException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A simulated chip behind the real instruments' protocols. It serves until it is closed. */
public final class VirtualBench implements AutoCloseable {
  private final Chip chip;
  private final Faults faults = new Faults();
  private final QontrolEmulator driver = new QontrolEmulator(faults, this::record);

  /** The driver's, then each meter's. */
  private final List<Endpoint> endpoints = new ArrayList<>();

  private final Map<Fault, Long> scheduled = new EnumMap<>(Fault.class);
  private volatile @Nullable Consumer<String> trace;

  // Meters ask one port at a time, so one reading of the chip serves each port once.
  private final BitSet unread = new BitSet();
  private double[] readAt = {};
  private double[] watts = {};
  private long readings;

  private VirtualBench(Chip chip) {
    this.chip = chip;
  }

  /**
   * Starts the instruments. The N774x is on a loopback port, and the others on what {@code serial}
   * makes: {@code PseudoTerminal::new}, or {@code Loopback::new} to do without pty4j.
   */
  public static VirtualBench start(Chip chip, MeterModel meters, Endpoint.Factory serial) {
    VirtualBench bench = new VirtualBench(chip);
    try {
      bench.serve(serial.open(), bench.driver);
      for (int number = 0; number < meters.count(); number++) {
        bench.serve(
            meters == MeterModel.N774X ? new Loopback() : serial.open(),
            new MeterEmulator(meters, number, bench::light, bench.faults, bench::record));
      }
    } catch (IOException e) {
      bench.close();
      throw InputException.of("cannot start the emulator", e);
    }
    return bench;
  }

  private void serve(Endpoint endpoint, Emulator instrument) {
    endpoints.add(endpoint);
    Daemon.start("emulator at " + endpoint.address(), () -> endpoint.serve(instrument));
  }

  /** Writes the bench file that {@link Bench#open} needs. */
  public void save(Path file) {
    BenchFile.FORMAT.write(file, benchFile());
  }

  Map<String, Object> benchFile() {
    List<String> addresses = endpoints.stream().map(Endpoint::address).toList();
    Map<String, Object> keys = new LinkedHashMap<>();
    keys.put("name", chip.name());
    keys.put("driver", addresses.get(0));
    keys.put("meters", addresses.subList(1, addresses.size()));
    keys.put("maxVolts", Math.min(chip.maxVolts(), BenchFile.CEILING_VOLTS));
    keys.put("settleMillis", 0);
    return keys;
  }

  /** Starts a fault now. */
  public void inject(Fault fault) {
    faults.add(fault);
    driver.sufferFaults();
    if (fault == Fault.UNPLUGGED_DRIVER) {
      unplug(endpoints.get(0));
    } else if (fault == Fault.UNPLUGGED_METER) {
      unplug(endpoints.get(endpoints.size() - 1));
    }
  }

  /** Starts a fault as the meters begin this reading, counted from 1. Reading 0 is now. */
  public synchronized void inject(Fault fault, long reading) {
    if (reading <= readings) {
      inject(fault);
    } else {
      scheduled.put(fault, reading);
    }
  }

  /** Passes on every command that an instrument understands. Binary ones are shown as ASCII. */
  public void trace(Consumer<String> listener) {
    trace = listener;
  }

  /** The voltage now on each heater. */
  public double[] volts() {
    return driver.volts();
  }

  /** The highest voltage that any client has asked for. */
  public double peakVolts() {
    return driver.peakVolts();
  }

  /** How many readings the meters have taken. */
  public synchronized long readings() {
    return readings;
  }

  private void record(Object command) {
    Consumer<String> listener = trace;
    if (listener != null) {
      listener.accept(command.toString());
    }
  }

  private synchronized double light(int port) {
    double[] volts = driver.volts();
    if (!unread.get(port) || !Arrays.equals(volts, readAt)) {
      readings++;
      scheduled.forEach(
          (fault, reading) -> {
            if (reading == readings) {
              inject(fault);
            }
          });
      readAt = driver.volts();
      // The chip's model ends at its limit, though another client may drive beyond it.
      watts = chip.read(Arrays.stream(readAt).map(v -> Math.min(v, chip.maxVolts())).toArray());
      unread.set(0, Chip.PORTS);
    }
    unread.clear(port);
    return watts[port];
  }

  @Override
  public void close() {
    endpoints.forEach(VirtualBench::unplug);
  }

  private static void unplug(Endpoint endpoint) {
    try {
      endpoint.close();
    } catch (IOException e) {
      throw InputException.of("cannot close " + endpoint.address(), e);
    }
  }
}
