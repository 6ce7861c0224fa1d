//SOURCES ../lib/Fast.java
//SOURCES ../lib/src/eigenlight/instruments/pty/PseudoTerminal.java
//FILES peers.py mesh_peers.py

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.management.ThreadMXBean;
import eigenlight.chip.Chip;
import eigenlight.chip.VirtualChip;
import eigenlight.cli.Cli;
import eigenlight.cli.ExperimentOptions;
import eigenlight.data.Dataset;
import eigenlight.data.Datasets;
import eigenlight.instruments.Bench;
import eigenlight.instruments.MeterModel;
import eigenlight.instruments.VirtualBench;
import eigenlight.instruments.pty.PseudoTerminal;
import eigenlight.io.InputException;
import eigenlight.optics.ChipDesign;
import eigenlight.optics.Loss;
import eigenlight.optics.Network;
import eigenlight.optics.Networks;
import eigenlight.report.Output;
import eigenlight.report.Summary;
import eigenlight.train.Model;
import eigenlight.train.Recipe;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "bench", description = "Times the engine on one core, beside PyTorch and JAX.")
final class bench implements Runnable {
  @Option(
      names = "--python",
      paramLabel = "FILE",
      description = "A Python with torch and jax. Without one, only Eigenlight is timed.")
  @Nullable String python;

  @Mixin ExperimentOptions options;

  private final Summary summary = new Summary();

  /** Seconds, and bytes that the job allocated. */
  private record Cost(double seconds, double bytes) {}

  public static void main(String[] args) {
    Cli.run(new bench(), args);
  }

  @Override
  public void run() {
    options.refuseFigureOptions();
    Output output = new Output(options.folder());
    Map<String, Double> chipPeers = peers("peers.py", "chip");
    Dataset small = Datasets.paper(2);
    Recipe paper = options.applyTo(Recipe.paper());
    Cost chip = cost(() -> paper.train(Networks.paperChip(2), small));
    compare(2, "chip", chip.seconds(), chipPeers);
    // Both keep a hundred checkpoints, so the difference is what the further steps allocate.
    Cost longer = cost(() -> paper.epochs(20_000).train(Networks.paperChip(2), small));
    summary.add(2, "chip", "bytes-per-step", bytesPerStep(chip, longer));
    timeToThePapersAccuracy(small, chip.seconds());

    timeThePhaseFeed("mesh", 12, 1);
    timeThePhaseFeed("4-passes", 8, 4);
    timeThePhaseFeed("16-passes", 8, 16);

    Map<String, Double> deepPeers = peers("peers.py", "deep");
    Dataset large = Datasets.paper(8);
    compare(8, "deep", round(Networks.scaled(8, 0), large), deepPeers);
    for (int blocks = 0; blocks <= (options.quick ? 0 : 6); blocks += 2) {
      Network network = Networks.scaled(8, blocks);
      for (int samples : new int[] {7500, 75_000}) {
        double each = round(network, large.first(samples)) / samples / network.mesh().phases();
        summary.add(8, "paper-" + blocks + "-on-" + samples, "ns-per-phase-and-sample", 1e9 * each);
      }
    }

    timeReadings(output.folder().resolve("emulated-bench.json"));
    output.save(summary);
    System.out.println(summary);
    System.out.println(output);
  }

  // As for the peers: plain Adam on batches of 128, the squared error and no noise. The times are
  // for 10,000 steps. Our recipe for passes steps along principal axes, and is timed too.
  private void timeThePhaseFeed(String workload, int modes, int passes) {
    Map<String, Double> peers =
        peers("mesh_peers.py", Integer.toString(modes), Integer.toString(passes));
    Network network = Network.of(4, ChipDesign.clements(modes)).withPasses(passes);
    Dataset data = Datasets.signed(4, 1280).first(1280);
    Recipe recipe = options.applyTo(Recipe.best()).restarts(1).phaseNoise(0).loss(Loss.SQUARED);
    Cost plain = perStep(recipe.principalAxes(false), network, data);
    compare(4, workload, 1e4 * plain.seconds(), peers);
    summary.add(4, workload, "bytes-per-step", Math.floor(plain.bytes()));
    if (passes > 1) {
      Cost axes = perStep(recipe, network, data);
      summary.add(4, workload + "-along-axes", "seconds", 1e4 * axes.seconds());
      summary.add(4, workload + "-along-axes", "bytes-per-step", Math.floor(axes.bytes()));
    }
  }

  // Both runs keep a hundred checkpoints, so the set-up drops out of the difference.
  private Cost perStep(Recipe recipe, Network network, Dataset data) {
    int steps = Math.max(1500, 10_000 / network.passes());
    Cost shorter = cost(() -> recipe.steps(steps).train(network, data));
    Cost longer = cost(() -> recipe.steps(2 * steps).train(network, data));
    return new Cost(
        (longer.seconds() - shorter.seconds()) / steps,
        Math.max(0, longer.bytes() - shorter.bytes()) / steps);
  }

  // The longer run has 10,000 steps more.
  private static double bytesPerStep(Cost shorter, Cost longer) {
    return Math.floor(Math.max(0, longer.bytes() - shorter.bytes()) / 1e4);
  }

  private void compare(int order, String workload, double seconds, Map<String, Double> peers) {
    summary.add(order, workload, "seconds", seconds);
    peers.forEach(
        (name, theirs) ->
            summary
                .add(order, workload, name + "-seconds", theirs)
                .add(order, workload, "times-faster-than-" + name, theirs / seconds));
  }

  // The set-up drops out of the difference, as it is left out of the peers' times.
  private double round(Network network, Dataset data) {
    Recipe recipe = options.applyTo(Recipe.paperScaled(8));
    double three = cost(() -> recipe.epochs(3).train(network, data)).seconds();
    return (three - cost(() -> recipe.epochs(1).train(network, data)).seconds()) / 2;
  }

  // The shortest single start, doubling its epochs, that passes on validation data.
  private void timeToThePapersAccuracy(Dataset data, double paperSeconds) {
    double goal = Summary.published(2, "5L-nonlinear", "accuracy");
    for (int epochs = 5; epochs < 10_000; epochs *= 2) {
      Recipe recipe = options.applyTo(Recipe.best()).restarts(1).epochs(epochs);
      Model model = recipe.train(Networks.paperChip(2), data);
      if (model.origin().validationAccuracy() > goal) {
        double seconds = cost(() -> recipe.train(Networks.paperChip(2), data)).seconds();
        summary
            .add(2, "best-to-93.6%", "seconds", seconds)
            .add(2, "best-to-93.6%", "share-of-paper-recipe", seconds / paperSeconds)
            .add(2, "best-to-93.6%", "test-accuracy", model.evaluate(data.test()).accuracy());
        return;
      }
    }
  }

  private void timeReadings(Path file) {
    summary.add(0, "simulated-chip", "seconds-per-reading", reading(VirtualChip.of(options.seed)));
    try (VirtualBench bench =
        VirtualBench.start(VirtualChip.of(options.seed), MeterModel.N774X, PseudoTerminal::new)) {
      bench.save(file);
      try (Chip chip = Bench.open(file)) {
        summary.add(0, "emulated-bench", "seconds-per-reading", reading(chip));
      }
    }
  }

  private double reading(Chip chip) {
    Random random = new Random(options.seed);
    int count = options.quick ? 100 : 1000;
    Runnable readings =
        () -> {
          for (int i = 0; i < count; i++) {
            chip.read(random.doubles(Chip.HEATERS, 0, chip.maxVolts()).toArray());
          }
        };
    return cost(readings).seconds() / count;
  }

  // The median of several runs, after two that warm the JIT.
  private Cost cost(Runnable job) {
    ThreadMXBean thread = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    List<Cost> costs = new ArrayList<>();
    for (int run = -2; run < (options.quick ? 1 : 5); run++) {
      long bytes = thread.getCurrentThreadAllocatedBytes();
      long start = System.nanoTime();
      job.run();
      double seconds = (System.nanoTime() - start) / 1e9;
      if (run >= 0) {
        costs.add(new Cost(seconds, (double) (thread.getCurrentThreadAllocatedBytes() - bytes)));
      }
    }
    costs.sort(Comparator.comparingDouble(Cost::seconds));
    // The JIT's own work now and then adds bytes, and never takes any away.
    double bytes = costs.stream().mapToDouble(Cost::bytes).min().orElseThrow();
    return new Cost(costs.get(costs.size() / 2).seconds(), bytes);
  }

  // taskset holds the peers to one core, which no setting of theirs does in full.
  private Map<String, Double> peers(String file, String... arguments) {
    Map<String, Double> seconds = new LinkedHashMap<>();
    if (python == null) {
      return seconds;
    }
    try (InputStream script = Objects.requireNonNull(bench.class.getResourceAsStream("/" + file))) {
      Process process =
          new ProcessBuilder(
                  Stream.concat(Stream.of("taskset", "-c", "0", python, "-"), Stream.of(arguments))
                      .toList())
              .redirectErrorStream(true)
              .start();
      try (OutputStream stdin = process.getOutputStream()) {
        script.transferTo(stdin);
      }
      List<String> lines = process.inputReader(UTF_8).lines().toList();
      for (String line : lines) {
        String[] words = line.split(" ", -1);
        if (line.matches("(pytorch|jax) [\\d.]+")) {
          seconds.put(words[0], Double.valueOf(words[1]));
        }
      }
      String last = lines.isEmpty() ? "no output" : lines.get(lines.size() - 1);
      InputException.require(seconds.size() == 2, python + " could not time the peers: " + last);
      return seconds;
    } catch (IOException e) {
      throw InputException.of("cannot run " + python + " under taskset", e);
    }
  }
}
