//SOURCES ../lib/Fast.java

import static eigenlight.io.InputException.require;

import eigenlight.cli.Cli;
import eigenlight.cli.MatrixOptions;
import eigenlight.cli.ProgressBar;
import eigenlight.cli.RunOptions;
import eigenlight.data.Baseline;
import eigenlight.data.Dataset;
import eigenlight.data.Datasets;
import eigenlight.data.Evaluation;
import eigenlight.data.Form;
import eigenlight.data.Question;
import eigenlight.data.Samples;
import eigenlight.data.SymmetricMatrix;
import eigenlight.data.files.MatrixReader;
import eigenlight.io.InputException;
import eigenlight.io.Keeping;
import eigenlight.io.Names;
import eigenlight.io.Text;
import eigenlight.optics.ChipDesign;
import eigenlight.optics.Encoding;
import eigenlight.optics.Feed;
import eigenlight.optics.Light;
import eigenlight.optics.Mesh;
import eigenlight.optics.Network;
import eigenlight.optics.Networks;
import eigenlight.report.Figure;
import eigenlight.report.LinkBudget;
import eigenlight.report.Output;
import eigenlight.report.Plots;
import eigenlight.report.Summary;
import eigenlight.train.Model;
import eigenlight.train.Models;
import eigenlight.train.Recipe;
import eigenlight.train.Solver;
import eigenlight.train.Training;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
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

  enum Choice {
    PAPER,
    BEST
  }

  @Option(
      names = "--order",
      description = "2, 3, 4 or 8; any from 2 to 16 with --signed (default 2, or that of --data).")
  @Nullable Integer order;

  @Option(names = "--recipe", description = "paper or best.")
  Choice choice = Choice.BEST;

  @Option(names = "--data", paramLabel = "FILE", description = "Learn your own family of matrices.")
  @Nullable String source;

  @Option(
      names = "--chip",
      paramLabel = "FILE",
      description =
          "The chip (default: the paper's; with --signed or above order 4, a Clements mesh).")
  @Nullable Path chipFile;

  @Option(
      names = "--signed",
      description =
          "Learn every symmetric matrix. With --data, start from the shipped model for them.")
  boolean signed;

  @Option(
      names = "--hermitian",
      description = "Learn every Hermitian matrix, as --signed does every real one.")
  boolean hermitian;

  @Option(
      names = "--vectors",
      description = "Learn the eigenvectors too. That takes several passes.")
  boolean vectors;

  @Option(
      names = "--passes",
      paramLabel = "K",
      description =
          "Readings of the chip for one answer. Each pass sees the powers of those before it.")
  int passes = 1;

  @Option(names = "--samples", paramLabel = "N", description = "Training matrices to draw.")
  @Nullable Integer samples;

  @Option(
      names = "--shape",
      description = {
        "The mesh: its inputs, then n (narrow), w (widen), c (couplers), m (MZIs), u (multiport),",
        "a (nonlinear), g (gain) or p (padded block), each with a count. The paper's is \"9 n2 a"
            + " n3\"."
      })
  @Nullable String shape;

  @Option(
      names = "--feed",
      description =
          "What the electronics set: phases or modulators, or the fields by linear, scaled or"
              + " direct.")
  @Nullable Feed feed;

  @Option(names = "--encoding", description = "For fields: amplitude, intensity or complex.")
  @Nullable Encoding encoding;

  @Option(names = "--epochs", description = "Passes over the training set.")
  @Nullable Integer epochs;

  @Option(names = "--steps", description = "Batches to train on, in place of --epochs.")
  @Nullable Integer steps;

  @Option(names = "--batch", paramLabel = "N", description = "Matrices in a batch.")
  @Nullable Integer batch;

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

  @Mixin MatrixOptions matrices;
  @Mixin RunOptions options;
  @Spec CommandSpec spec;

  public static void main(String[] args) {
    Cli.run(new train(), args);
  }

  @Override
  public void run() {
    Path file = MatrixOptions.file(source);
    Output output =
        new Output(options.folder(), file, chipFile).expecting("summary", "detectors", "train");
    Path target = output.fileOr(save, "model.json");
    Keeping claim = Keeping.claim(target, file, chipFile);
    Dataset data = data();
    Training training;
    try (claim) {
      training = learn(data, model -> output.keep(target, model.madeBy(command())::save));
    }
    Model model = training.model();

    Evaluation tested = model.evaluate(data.test());
    Map<String, Evaluation> baselines = new LinkedHashMap<>();
    for (Baseline baseline : Baseline.values()) {
      baselines.put(Names.of(baseline), baseline.evaluate(data, data.test()));
      if (model.form() != Form.AS_GIVEN) {
        baselines.put(
            Names.of(baseline) + "-" + Names.of(model.form()),
            baseline.evaluate(data, data.test(), model.form()));
      }
    }
    Summary summary = summary(model, tested, baselines);
    String verdict = source == null ? "" : againstShipped(model, data, summary);
    LinkBudget budget = LinkBudget.of(model, data.test());
    output.save(budget.addTo(summary, "model"));
    output.save("detectors", budget.detectors());
    Dataset drawn = data.first(PROBED);
    output.save(
        "train",
        Figure.of(
            3,
            Plots.loss(training, drawn),
            Plots.correlation(model, drawn.test()),
            Plots.noise(model, drawn.test())));
    System.out.println(summary + "\n" + budget);
    for (Map.Entry<String, Evaluation> baseline : baselines.entrySet()) {
      if (tested.rmse() > 0.98 * baseline.getValue().rmse()) {
        System.out.println(
            "This model is no better than the "
                + baseline.getKey()
                + " baseline. Try more matrices, more steps or a wider mesh.");
        break;
      }
    }
    System.out.println(verdict + output + ", and the model is " + target);
  }

  private Training learn(Dataset data, Consumer<Model> saver) {
    Model shipped =
        signed && source != null && chipFile == null && shape == null ? shipped(data) : null;
    Recipe recipe = recipe(data, shipped);
    Network network = shipped != null ? shipped.network() : recipe.adapt(network(data));
    System.out.println(data + ", with " + data.domain() + "\n" + network + "\n" + recipe);
    try (ProgressBar bar = new ProgressBar("Training")) {
      // Each improvement is saved at once, so an interrupted run keeps its best model.
      recipe = recipe.progress(bar).onBest(saver);
      Training training = shipped != null ? recipe.run(shipped, data) : recipe.run(network, data);
      saver.accept(training.model());
      return training;
    }
  }

  private Model shipped(Dataset data) {
    options.refuse(
        "--data with --signed starts from the shipped model, which has its own recipe and feed",
        "--recipe",
        "--feed",
        "--encoding",
        "--passes");
    Question question = data.question().withVectors(vectors);
    return Models.find(question)
        .orElseThrow(
            () ->
                new InputException(
                    "no " + question + " model is shipped to start from; leave --signed out"));
  }

  private Dataset data() {
    if (source != null) {
      options.refuse("--data gives the matrices", "--samples", "--hermitian");
      try (MatrixReader reader = matrices.open(source)) {
        Dataset own = Datasets.of(reader.rest(Datasets.MAX_TRAINING, SymmetricMatrix::of));
        require(
            order == null || order == own.order(),
            source + " holds matrices of order " + own.order() + ", not " + order);
        return own;
      }
    }
    matrices.requireUnused();
    int n = order == null ? 2 : order;
    if (hermitian) {
      return samples == null ? Datasets.hermitian(n) : Datasets.hermitian(n, samples);
    } else if (signed) {
      return samples == null ? Datasets.signed(n) : Datasets.signed(n, samples);
    } else if (choice == Choice.PAPER) {
      return samples == null ? Datasets.paper(n) : Datasets.paper(n, samples);
    }
    return samples == null ? Datasets.extended(n) : Datasets.extended(n, samples);
  }

  private Network network(Dataset data) {
    int n = data.order();
    Network network;
    if (chipFile != null) {
      ChipDesign chip = ChipDesign.load(chipFile);
      network =
          Network.of(
              SymmetricMatrix.elements(n),
              n,
              shape == null ? chip : chip.with(Mesh.parse(shape)),
              passes);
    } else if (isPapersDeepNetwork(data)) {
      network =
          shape == null ? Networks.scaled(n, 0) : Networks.scaled(n, 0).with(Mesh.parse(shape));
    } else if (shape != null) {
      network = Network.of(n, Mesh.parse(shape));
    } else if (data.domain().equals(Datasets.papersDomain(8))) {
      network = Networks.phaseFedScaled();
    } else {
      network = signed || hermitian || n > 4 ? Networks.general(n, passes) : Networks.paperChip(n);
    }
    network = network.withPasses(passes);
    // Only modulators can set fields, so a default mesh gets them if fields are asked for.
    if (chipFile == null && (encoding != null || (feed != null && feed != Feed.PHASES))) {
      network = network.with(network.chip().modulated());
    }
    network = feed == null ? network : network.with(feed);
    return encoding == null ? network : network.with(encoding);
  }

  private boolean isPapersDeepNetwork(Dataset data) {
    return choice == Choice.PAPER && data.domain().equals(Datasets.papersDomain(8));
  }

  private Recipe recipe(Dataset data, @Nullable Model shipped) {
    require(epochs == null || steps == null, "give --epochs or --steps, not both");
    Recipe recipe = choice == Choice.BEST ? Recipe.best(passes) : Recipe.paper();
    if (isPapersDeepNetwork(data)) {
      recipe = Recipe.paperScaled(data.order());
    } else if (shipped != null) {
      recipe = Recipe.refining(data);
    }
    recipe = recipe.vectors(vectors);
    recipe = epochs == null ? recipe : recipe.epochs(epochs);
    recipe = steps == null ? recipe : recipe.steps(steps);
    recipe = batch == null ? recipe : recipe.batchSize(batch);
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
    boolean asPaper = source == null && model.network().chip().equals(ChipDesign.paper());
    String name = asPaper && !signed && !hermitian && passes == 1 ? "5L-nonlinear" : "model";
    summary.add(name, tested);
    for (double radians : new double[] {0.01, 0.02, 0.05}) {
      double accuracy =
          model.accuracyUnderNoise(test.first(PROBED), radians, 20, options.seed).mean();
      summary.add(n, name, "accuracy-at-" + Text.brief(radians) + "-rad", accuracy);
    }
    Light light = model.light(test.first(200));
    double detected = light.detected(model.network());
    return summary
        .add(n, name, "light-in", light.power(0))
        .add(n, name, "light-detected", detected)
        .add(n, name, "light-detected-fraction", detected / light.power(0));
  }

  // Both are scored as solve would use them, on the user's own test matrices.
  private String againstShipped(Model model, Dataset data, Summary summary) {
    if (Models.find(data.question()).isEmpty()) {
      return "";
    }
    Evaluation shipped = Solver.shipped().evaluate(data.test(), data.domain().tolerance());
    Evaluation own = Solver.of(model, "own").evaluate(data.test(), data.domain().tolerance());
    summary.add("shipped", shipped);
    String scores =
        Text.format(
            "RMSE %s against %s", Text.rounded(own.rmse(), 3), Text.rounded(shipped.rmse(), 3));
    if (own.rmse() < shipped.rmse()) {
      return "This model beats the shipped one on your test matrices: " + scores + ".\n";
    }
    return "This model does not beat the shipped one on your test matrices: "
        + scores
        + ". Unless you need this chip, solve with no --model"
        + (signed ? ".\n" : ", or add --signed to start from the shipped one.\n");
  }

  // The options that decide the model, and none that only say where or how fast.
  private String command() {
    return spec.commandLine().getParseResult().matchedOptions().stream()
        .filter(
            option ->
                !Set.of("--out", "--save", "--threads", "--figure-width", "--font-size")
                    .contains(option.longestName()))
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
