//SOURCES ../lib/Lib.java
//SOURCES ../lib/src/eigenlight/instruments/pty/PseudoTerminal.java

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.jr.ob.JSON;
import eigenlight.chip.Chip;
import eigenlight.cli.Cli;
import eigenlight.cli.VirtualChipOptions;
import eigenlight.instruments.Endpoint;
import eigenlight.instruments.Fault;
import eigenlight.instruments.Loopback;
import eigenlight.instruments.MeterModel;
import eigenlight.instruments.ModuleModel;
import eigenlight.instruments.VirtualBench;
import eigenlight.instruments.pty.PseudoTerminal;
import eigenlight.io.InputException;
import eigenlight.io.JsonFormat;
import eigenlight.io.JsonObject;
import eigenlight.io.Names;
import eigenlight.io.Text;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "emulate",
    description = "Serves a simulated chip behind the Qontrol and SCPI protocols until stopped.")
public final class emulate implements Runnable {
  private static final JsonFormat REQUEST = new JsonFormat("eigenlight-request", 1);

  @Option(names = "--save", paramLabel = "FILE", description = "The bench file to write.")
  Path save = Path.of("out", "emulate", "bench.json");

  @Option(
      names = "--meters",
      paramLabel = "MODEL",
      description =
          "n774x or n7745 on TCP, hp816x as if behind a GPIB adapter, or pm101 or pm103 on serial"
              + " ports.")
  MeterModel meters = MeterModel.N774X;

  @Option(
      names = "--modules",
      paramLabel = "MODEL",
      split = ",",
      description = "q8iv, q8a, q8b or q8b-24v, in turn along the chain.")
  List<String> modules = new ArrayList<>(List.of("q8iv"));

  @Option(
      names = "--fault",
      paramLabel = "NAME[=READING]",
      mapFallbackValue = "0",
      description = "A fault from the start or from a reading, such as reboot=20; see docs/lab.md.")
  Map<String, Long> faults = new LinkedHashMap<>();

  @Option(names = "--trace", description = "Print each command that the instruments receive.")
  boolean trace;

  @Option(names = "--no-pty", description = "Put the serial instruments on TCP, as Windows needs.")
  boolean noPty;

  @Option(
      names = "--as-bridge",
      description = "Serve the bridge's protocol on standard input and output instead.")
  boolean asBridge;

  @Spec CommandSpec spec;

  @Mixin VirtualChipOptions virtual;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  public static void main(String[] args) {
    Cli.run(new emulate(), args);
  }

  @Override
  public void run() {
    if (asBridge) {
      serveBridge();
    } else {
      serveInstruments();
    }
  }

  private void serveBridge() {
    for (String option :
        List.of("--save", "--meters", "--modules", "--fault", "--trace", "--no-pty")) {
      InputException.require(
          !spec.commandLine().getParseResult().hasMatchedOption(option),
          "--as-bridge serves no Qontrol modules or meters, so " + option + " cannot go with it");
    }
    Chip chip = virtual.chip();
    try (BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8))) {
      for (String line = requests.readLine(); line != null; line = requests.readLine()) {
        System.out.writeBytes((JSON.std.asString(answer(chip, line)) + "\n").getBytes(UTF_8));
      }
    } catch (IOException e) {
      throw InputException.of("cannot read a request", e);
    }
  }

  private static Map<String, Object> answer(Chip chip, String line) throws IOException {
    try (InputStream request = new ByteArrayInputStream(line.getBytes(UTF_8))) {
      double[] watts = REQUEST.read(request, "request", json -> read(chip, json));
      return Map.of("watts", watts, "name", chip.name());
    } catch (InputException e) {
      return Map.of("error", String.valueOf(e.getMessage()));
    }
  }

  private static double[] read(Chip chip, JsonObject request) {
    double[] settings = request.numbers(chip.design().drive());
    return request.has("lit") ? chip.read(settings, request.integers("lit")) : chip.read(settings);
  }

  private void serveInstruments() {
    Map<Fault, Long> plan = new EnumMap<>(Fault.class);
    faults.forEach(
        (name, reading) -> {
          InputException.require(reading >= 0, "--fault " + name + " needs a reading from 0 up");
          plan.put(Names.parse(Fault.class, name, "--fault"), reading);
        });
    List<ModuleModel> models =
        modules.stream().map(name -> Names.parse(ModuleModel.class, name, "--modules")).toList();
    Chip chip = virtual.chip();
    int chain = (chip.design().heaters() + 7) / 8;
    InputException.require(
        models.size() <= chain, "--modules names more models than the chip has modules: " + chain);

    Endpoint.Factory serial = noPty ? Loopback::new : PseudoTerminal::new;
    VirtualBench bench = VirtualBench.start(chip, meters, serial, models);
    if (trace) {
      bench.trace(System.out::println);
    }
    try {
      plan.forEach(bench::inject);
      bench.save(save);
    } catch (InputException e) {
      bench.close();
      throw e;
    }
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(bench)));
    System.out.println("Serving " + chip.name() + ". Stop with Ctrl-C.");
    String design =
        virtual.chipFile() == null ? "" : " (and calibrate: --chip " + virtual.chipFile() + ")";
    System.out.println("Give other scripts: --bench " + save + design);
    while (true) {
      LockSupport.park();
    }
  }

  private static void stop(VirtualBench bench) {
    bench.close();
    System.out.println(
        Text.format(
            "Readings: %d. Highest voltage asked for: %.2f V. Heaters left on: %d.",
            bench.readings(),
            bench.peakVolts(),
            Arrays.stream(bench.volts()).filter(v -> v > 0).count()));
  }
}
