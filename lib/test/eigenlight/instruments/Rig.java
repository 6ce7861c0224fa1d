package eigenlight.instruments;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.jr.ob.JSON;
import eigenlight.Scripts;
import eigenlight.chip.Chip;
import eigenlight.instruments.pty.PseudoTerminal;
import eigenlight.optics.ChipDesign;
import java.io.FilterInputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.junit.jupiter.api.function.Executable;

/** A virtual bench on pseudo-terminals, with a tap on its serial cables. */
final class Rig implements AutoCloseable {
  static final ChipDesign PAPER = ChipDesign.paper();

  final ChipDesign design;
  final VirtualBench bench;
  final Path file;
  final List<String> commands = Collections.synchronizedList(new ArrayList<>());

  /** Every byte sent down a serial cable, one character each. */
  @SuppressWarnings("JdkObsolete") // Emulator threads write it.
  final StringBuffer sent = new StringBuffer();

  /** Rewrites each reply on a serial cable. */
  volatile UnaryOperator<String> tamper = UnaryOperator.identity();

  /** A noiseless chip on which every heater moves every port, so any stale value shows. */
  record Probe(ChipDesign design) implements Chip {
    @Override
    public double[] read(double[] volts) {
      double[] watts = new double[design.ports()];
      for (int port = 0; port < design.ports(); port++) {
        for (int heater = 0; heater < design.heaters(); heater++) {
          watts[port] += 1e-6 * volts[heater] * (1 + (heater * (port + 2)) % 7 + port / 7);
        }
      }
      return watts;
    }

    @Override
    public String name() {
      return "simulated probe";
    }

    @Override
    public void close() {}
  }

  private final class Tap implements Endpoint {
    private final Endpoint terminal;

    Tap() throws IOException {
      terminal = new PseudoTerminal();
    }

    @Override
    public String address() {
      return terminal.address();
    }

    @Override
    public void serve(Conversation conversation) throws IOException {
      terminal.serve((in, out) -> conversation.run(tapped(in), tampered(out)));
    }

    @Override
    public void close() throws IOException {
      terminal.close();
    }
  }

  Rig(Path folder, MeterModel meters) {
    this(folder, meters, PAPER, ModuleModel.Q8IV);
  }

  Rig(Path folder, MeterModel meters, ChipDesign design, ModuleModel... modules) {
    this.design = design;
    bench = VirtualBench.start(new Probe(design), meters, Tap::new, List.of(modules));
    bench.trace(commands::add);
    file = folder.resolve("my bench.json");
    bench.save(file);
  }

  private InputStream tapped(InputStream source) {
    return new FilterInputStream(source) {
      @Override
      public int read(byte[] bytes, int from, int most) throws IOException {
        int count = in.read(bytes, from, most);
        sent.append(new String(bytes, from, Math.max(0, count), ISO_8859_1));
        return count;
      }
    };
  }

  private OutputStream tampered(OutputStream sink) {
    return new FilterOutputStream(sink) {
      @Override
      public void write(byte[] bytes, int from, int count) throws IOException {
        out.write(tamper.apply(new String(bytes, from, count, ISO_8859_1)).getBytes(ISO_8859_1));
      }
    };
  }

  Chip open() {
    return Bench.open(file, design);
  }

  Chip open(Map<String, Object> settings) {
    Map<String, Object> keys = bench.benchFile();
    keys.putAll(settings);
    write(keys);
    return open();
  }

  void write(Map<String, Object> keys) {
    try {
      Files.writeString(file, JSON.std.asString(keys));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** For tests that sit through several time-outs. */
  Chip openImpatiently() {
    return open(Map.of("timeoutMillis", 250));
  }

  /** Voltages far enough from zero that a lost output cannot pass for a set one. */
  static double[] volts(long seed) {
    return new SplittableRandom(seed).doubles(PAPER.heaters(), 0.5, 3.3).toArray();
  }

  static double[] expectedWatts(double[] volts) {
    return new Probe(PAPER)
        .read(Arrays.stream(volts).map(v -> Math.floor(v / 12 * 65535) * 12 / 65535).toArray());
  }

  static void assertReads(Chip chip, long seed) {
    assertArrayEquals(expectedWatts(volts(seed)), chip.read(volts(seed)), 1e-11);
  }

  static void assertFails(Executable action, String... phrases) {
    String message = assertThrows(InstrumentException.class, action).getMessage();
    for (String phrase : phrases) {
      assertTrue(message.contains(phrase), message);
    }
  }

  /** The test's own time-out ends a wait that is in vain. */
  static void await(BooleanSupplier condition) throws InterruptedException {
    while (!condition.getAsBoolean()) {
      Thread.sleep(10);
    }
  }

  /** A JVM that starts as cheaply as it can, since it has little to compute. */
  static ProcessBuilder java(Path folder, String mainClass, String... args) {
    ProcessBuilder process = Scripts.command(folder, mainClass, args);
    process.command().addAll(1, List.of("-XX:TieredStopAtLevel=1", "-XX:-UsePerfData"));
    // With an added module, a JVM cannot use its archive of the others.
    process.command().removeIf(option -> option.startsWith("--add-modules"));
    return process;
  }

  /** Sends a signal, such as HUP, to processes that a test started. */
  static void signal(String name, List<ProcessHandle> processes) {
    String pids = processes.stream().map(each -> " " + each.pid()).collect(Collectors.joining());
    Scripts.run(new ProcessBuilder("sh", "-c", "kill -" + name + pids), "");
  }

  static boolean isSuspended(Process process) {
    try {
      return Files.readString(Path.of("/proc/" + process.pid() + "/status")).contains("(stopped)");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void assertHeatersOff() {
    assertArrayEquals(new double[design.heaters()], bench.volts());
  }

  @Override
  public void close() {
    bench.close();
  }
}
