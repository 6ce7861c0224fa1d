//SOURCES EmulatedModule.java Emulator.java Fault.java MeterEmulator.java MeterModel.java
//SOURCES ModuleModel.java QontrolCommand.java QontrolEmulator.java

package eigenlight.instruments;

import eigenlight.chip.Chip;
import eigenlight.io.AtomicFile;
import eigenlight.io.InputException;
import eigenlight.io.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A simulated chip behind the real instruments' protocols. It serves until it is closed. */
public final class VirtualBench implements AutoCloseable {
  private final Chip chip;
  private final Set<Fault> faults = ConcurrentHashMap.newKeySet();
  private final MeterModel meters;
  private final QontrolEmulator driver;

  /** The driver's, then each meter's. */
  private final List<Endpoint> endpoints = new ArrayList<>();

  private final Map<Fault, Long> scheduled = new EnumMap<>(Fault.class);
  private volatile Consumer<String> trace = command -> {};

  // Meters ask one port at a time, so one reading of the chip serves each port once.
  private final BitSet unread = new BitSet();
  private double[] readAt = {};
  private double[] watts = {};
  private long readings;

  private VirtualBench(Chip chip, MeterModel meters, List<ModuleModel> modules) {
    this.chip = chip;
    this.meters = meters;
    driver = new QontrolEmulator(chip.design(), modules, faults, this::record);
  }

  /**
   * Starts as many Q8iv modules and meters as the chip needs. Keysight's meters are on loopback
   * ports, and the others on what {@code serial} makes: {@code PseudoTerminal::new}, or {@code
   * Loopback::new} to do without pty4j.
   */
  public static VirtualBench start(Chip chip, MeterModel meters, Endpoint.Factory serial) {
    return start(chip, meters, serial, List.of(ModuleModel.Q8IV));
  }

  /** As the shorter {@code start}, with these models of module in turn along the chain. */
  public static VirtualBench start(
      Chip chip, MeterModel meters, Endpoint.Factory serial, List<ModuleModel> modules) {
    InputException.require(
        !chip.design().isSwitched(),
        "this chip is switched, and a bench file's instruments have no optical switch: rehearse"
            + " it with --bridge \"./jbang emulate --as-bridge --chip FILE\"");
    InputException.require(!modules.isEmpty(), "the chain needs a model of module");
    VirtualBench bench = new VirtualBench(chip, meters, modules);
    try {
      bench.serve(serial.open(), bench.driver);
      for (int number = 0; number * meters.ports() < chip.design().ports(); number++) {
        bench.serve(
            meters.isThorlabs() ? serial.open() : new Loopback(),
            new MeterEmulator(meters, number, bench::light, bench.faults, bench::record));
      }
    } catch (IOException e) {
      bench.close();
      throw InputException.of("cannot start the emulator", e);
    }
    return bench;
  }

  private void serve(Endpoint endpoint, Emulator instrument) throws IOException {
    endpoints.add(endpoint);
    if (!(endpoint instanceof Loopback)) {
      // Opening it as a serial port turns off the echo, which would send our replies back to us.
      SerialPorts.open(endpoint.address(), 0).closePort();
    }
    Daemon.start("emulator at " + endpoint.address(), () -> endpoint.serve(instrument));
  }

  /**
   * Writes the bench file that {@link Bench#open} needs. It replaces only an emulator's own file.
   * If it replaced a real bench's, later runs would drive the emulator in the belief that it is the
   * chip.
   */
  public void save(Path file) {
    AtomicFile.checkWritable(file);
    if (Files.exists(file)) {
      InputException.require(
          isEmulatorsOwn(file),
          file + " was not written by the emulator, or has been edited; save to another file");
      try {
        // Its addresses ended with its emulator, so no copy of it is worth keeping.
        Files.delete(file);
      } catch (IOException e) {
        throw InputException.of("cannot write " + file, e);
      }
    }
    BenchFile.FORMAT.write(file, benchFile());
  }

  public void save(String file) {
    save(Path.of(file));
  }

  Map<String, Object> benchFile() {
    List<String> addresses = endpoints.stream().skip(1).map(Endpoint::address).toList();
    Map<String, Object> keys = new LinkedHashMap<>();
    keys.put("name", BuiltInInstruments.simulated(chip.name()));
    keys.put("driver", endpoints.get(0).address());
    keys.put("meters", addresses);
    if (meters.channelsPerSlot > 1) {
      int outputs = chip.design().ports();
      keys.put(
          "meters",
          IntStream.range(0, outputs).mapToObj(o -> addresses.get(o / meters.ports())).toList());
      keys.put("ports", dualSensorPorts(outputs));
    }
    if (chip.maxVolts() < chip.design().maxVolts()) {
      keys.put("maxVolts", chip.maxVolts());
    }
    keys.put("settleMillis", 0);
    return keys;
  }

  // 1.1, 1.2, 2.1 and so on, through each mainframe.
  private static double[] dualSensorPorts(int outputs) {
    return IntStream.range(0, outputs)
        .map(output -> output % MeterModel.HP816X.ports())
        .mapToDouble(port -> (10 * (port / 2 + 1) + port % 2 + 1) / 10.0)
        .toArray();
  }

  private boolean isEmulatorsOwn(Path file) {
    try {
      return BenchFile.FORMAT.read(file, this::isEmulatorsOwn);
    } catch (InputException otherKeysOrNoBenchFile) {
      return false;
    }
  }

  private boolean isEmulatorsOwn(JsonObject json) {
    double[] ports = json.has("ports") ? json.numbers("ports") : new double[0];
    return json.has("format")
        && json.text("name").contains(BuiltInInstruments.SIMULATED)
        && json.number("settleMillis") == 0
        && (!json.has("maxVolts") || json.number("maxVolts") >= chip.maxVolts())
        && Arrays.equals(ports, dualSensorPorts(ports.length))
        && Stream.concat(Stream.of(json.text("driver")), json.texts("meters").stream())
            .allMatch(address -> address.matches("tcp://127.0.0.1:\\d+|.*/eigenlight\\d+/tty"));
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
    InputException.require(
        fault != Fault.PEAK_MODE || meters == MeterModel.PM103, "only a PM103 has a peak mode");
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

  /** The highest voltage that any client has asked for, directly or as a current. */
  public double peakVolts() {
    return driver.peakVolts();
  }

  /** How many readings the meters have taken. */
  public synchronized long readings() {
    return readings;
  }

  private void record(Object command) {
    trace.accept(command.toString());
  }

  private synchronized double light(int port) {
    if (port >= chip.design().ports()) {
      return 0;
    }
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
      double perVolt = chip.design().isCurrentDriven() ? 1000 / chip.design().ohms() : 1;
      DoubleStream settings = Arrays.stream(readAt).map(v -> v * perVolt);
      watts = chip.read(settings.map(setting -> Math.min(setting, chip.maxSetting())).toArray());
      unread.set(0, watts.length);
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
