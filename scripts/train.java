//SOURCES ../lib/Fast.java

import static eigenlight.io.InputException.require;

import eigenlight.cli.Cli;
import eigenlight.cli.ProgressBar;
import eigenlight.cli.RunOptions;
import eigenlight.data.Baseline;
import eigenlight.data.Dataset;
import eigenlight.data.Datasets;
import eigenlight.data.Evaluation;
import eigenlight.data.NormalDomain;
import eigenlight.data.Samples;
import eigenlight.io.AtomicFile;
import eigenlight.io.Names;
import eigenlight.io.Text;
import eigenlight.optics.Encoding;
import eigenlight.optics.Feed;
import eigenlight.optics.Light;
import eigenlight.optics.Mesh;
import eigenlight.optics.Network;
import eigenlight.optics.Networks;
import eigenlight.report.Figure;
import eigenlight.report.Output;
import eigenlight.report.Plots;
import eigenlight.report.Summary;
import eigenlight.train.Model;
import eigenlight.train.Recipe;
import eigenlight.train.Training;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "train", description = "Trains one model, saves it, and reports how good it is.")
final class train implements Runnable {
  // Curves and noise take hundreds of evaluations, so they use this many matrices of a set.
  private static final int PROBED = 2000;

  enum Kind {
    PAPER,
    BEST
  }

  @Option(names = "--order", description = "2, 3, 4 or 8 (default 2, or that of --data).")
  @Nullable Integer order;

  @Option(names = "--recipe", description = "paper or best.")
  Kind kind = Kind.BEST;

  @Option(names = "--data", paramLabel = "FILE", description = "Learn your own family of matrices.")
  @Nullable Path file;

  @Option(names = "--signed", description = "Learn every symmetric matrix, on a wider mesh.")
  boolean signed;

  @Option(names = "--samples", paramLabel = "N", description = "Training matrices to draw.")
  @Nullable Integer samples;

  @Option(
      names = "--shape",
      description = {
        "The mesh: its inputs, then n (narrow), w (widen), c (couplers), a (absorber),",
        "g (gain) or p (padded block), each with a count. The chip is \"9 n2 a n3\"."
      })
  @Nullable String shape;

  @Option(names = "--feed", description = "Electronics before the mesh: linear, scaled or direct.")
  @Nullable Feed feed;

  @Option(names = "--encoding", description = "amplitude, intensity or complex.")
  @Nullable Encoding encoding;

  @Option(names = "--epochs", description = "Passes over the training set.")
  @Nullable Integer epochs;

  @Option(names = "--restarts", description = "Random starts, chosen among on validation data.")
  @Nullable Integer restarts;

  @Option(names = "--rate", description = "Adam's learning rate.")
  @Nullable Double rate;

  @Option(names = "--phase-noise", paramLabel = "RAD", description = "Noise to train under.")
  @Nullable Double phaseNoise;

  @Option(
      names = "--save",
      paramLabel = "FILE",
      description = "The model (default OUT/model.json).")
  @Nullable Path save;

  @Mixin RunOptions options;
  @Spec CommandSpec spec;

  public static void main(String[] args) {
    Cli.run(new train(), args);
  }

  @Override
  public void run() {
    Output output = new Output(options.folder());
    Path target = save != null ? save : output.folder().resolve("model.json");
    AtomicFile.checkWritable(target, file);
    Dataset data = data();
    Recipe recipe = recipe(data);
    Network network = recipe.adapt(network(data));
    System.out.println(data + ", with " + data.domain() + "\n" + network + "\n" + recipe);

    // Each improvement is saved at once, so an interrupted run keeps its best model.
    String command = command();
    Training training;
    try (ProgressBar bar = new ProgressBar("Training")) {
      training =
          recipe.progress(bar).onBest(best -> best.madeBy(command).save(target)).run(network, data);
    }
    Model model = training.model().madeBy(command);
    model.save(target);

    Evaluation tested = model.evaluate(data.test());
    Map<String, Evaluation> baselines = new LinkedHashMap<>();
    for (Baseline baseline : Baseline.values()) {
      baselines.put(Names.of(baseline), baseline.evaluate(data, data.test()));
    }
    Summary summary = summary(model, tested, baselines);
    output.save(summary);
    Dataset drawn = data.first(PROBED);
    output.save(
        "train",
        Figure.of(
            3,
            Plots.loss(training, drawn),
            Plots.correlation(model, drawn.test()),
            Plots.noise(model, drawn.test())));
    System.out.println(summary);
    for (Map.Entry<String, Evaluation> baseline : baselines.entrySet()) {
      if (tested.rmse() > 0.98 * baseline.getValue().rmse()) {
        System.out.println(
            "This model is no better than the "
                + baseline.getKey()
                + " baseline. Try more matrices, more epochs or another --shape.");
        break;
      }
    }
    System.out.println(output + ", and the model is " + target);
  }

  private Dataset data() {
    if (file != null) {
      require(!signed && samples == null, "--data goes with neither --signed nor --samples");
      Dataset own = Datasets.read(file);
      require(
          order == null || order == own.order(),
          file + " holds matrices of order " + own.order() + ", not " + order);
      return own;
    }
    int n = order == null ? 2 : order;
    if (signed) {
      return Datasets.signed(n, samples == null ? 40_000 : samples);
    } else if (kind == Kind.PAPER) {
      return samples == null ? Datasets.paper(n) : Datasets.paper(n, samples);
    }
    return samples == null ? Datasets.extended(n) : Datasets.extended(n, samples);
  }

  private Network network(Dataset data) {
    int n = data.order();
    Network network;
    if (data.domain() instanceof NormalDomain) {
      network = kind == Kind.PAPER ? Networks.scaled(n, 0) : Networks.bestScaled();
    } else {
      network = signed || n > 4 ? Networks.wide(n) : Networks.paperChip(n);
    }
    return new Network(
        n,
        feed == null ? network.feed() : feed,
        encoding == null ? network.encoding() : encoding,
        shape == null ? network.mesh() : Mesh.parse(shape),
        network.detector(),
        network.fieldLimit());
  }

  private Recipe recipe(Dataset data) {
    Recipe recipe;
    if (data.domain() instanceof NormalDomain) {
      recipe = kind == Kind.PAPER ? Recipe.paperScaled(data.order()) : Recipe.bestScaled();
    } else {
      recipe = kind == Kind.PAPER ? Recipe.paper() : Recipe.best();
    }
    recipe = epochs == null ? recipe : recipe.epochs(epochs);
    recipe = restarts == null ? recipe : recipe.restarts(restarts);
    recipe = rate == null ? recipe : recipe.rate(rate);
    return options.applyTo(phaseNoise == null ? recipe : recipe.phaseNoise(phaseNoise));
  }

  private Summary summary(Model model, Evaluation tested, Map<String, Evaluation> baselines) {
    int n = model.order();
    Samples test = tested.samples();
    Summary summary = new Summary();
    baselines.forEach(summary::add);
    // On the paper's chip and data, the paper's name brings its number into the table.
    boolean asPaper = file == null && model.network().mesh().equals(Networks.paperChip(2).mesh());
    String name = asPaper && !signed ? "5L-nonlinear" : "model";
    summary.add(name, tested);
    for (double radians : new double[] {0.01, 0.02, 0.05}) {
      double accuracy =
          model.accuracyUnderNoise(test.first(PROBED), radians, 20, options.seed).mean();
      summary.add(n, name, "accuracy-at-" + Text.brief(radians) + "-rad", accuracy);
    }
    Light light = model.light(test.first(200));
    double detected = light.power(light.outputDepth(), n);
    return summary
        .add(n, name, "light-in", light.power(0))
        .add(n, name, "light-detected", detected)
        .add(n, name, "light-detected-fraction", detected / light.power(0));
  }

  // The options that decide the model, and none that only say where or how fast.
  private String command() {
    return spec.commandLine().getParseResult().matchedOptions().stream()
        .filter(option -> !Set.of("--out", "--save", "--threads").contains(option.longestName()))
        .map(
            option ->
                option.longestName()
                    + option.originalStringValues().stream()
                        .filter(value -> option.arity().max() > 0)
                        .map(value -> value.contains(" ") ? " \"" + value + '"' : " " + value)
                        .collect(Collectors.joining()))
        .collect(Collectors.joining(" ", "jbang train.java ", ""))
        .strip();
  }
}
