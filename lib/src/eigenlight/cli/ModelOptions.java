package eigenlight.cli;

import eigenlight.chip.TunedModel;
import eigenlight.chip.TunedRegressor;
import eigenlight.chip.Tuning;
import eigenlight.chip.Twin;
import eigenlight.data.Dataset;
import eigenlight.data.Datasets;
import eigenlight.data.Question;
import eigenlight.io.InputException;
import eigenlight.io.Text;
import eigenlight.optics.ChipDesign;
import eigenlight.optics.Network;
import eigenlight.train.Model;
import eigenlight.train.Models;
import eigenlight.train.Recipe;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose a model to put on a chip, and the matrices that it is tuned on. */
public final class ModelOptions {
  private static final int STEPS = 50_000;
  private static final int STEPS_WITH_PASSES = 10_000;
  private static final int QUICK_SHARE = 16;

  @Option(
      names = "--model",
      paramLabel = "FILE",
      description = "(default: the shipped one for the paper's chip, and else a signed one)")
  public @Nullable Path file;

  @Option(names = "--order", paramLabel = "N", description = "Of the matrices (default 4).")
  private @Nullable Integer order;

  @Option(names = "--passes", paramLabel = "K", description = "Readings a matrix (default 1).")
  private @Nullable Integer passes;

  @Option(names = "--signed", description = "Train a model for every symmetric matrix first.")
  private boolean signed;

  @Option(names = "--hermitian", description = "The same for every Hermitian matrix.")
  private boolean hermitian;

  @Option(names = "--vectors", description = "Train it to find eigenvectors too; needs --passes.")
  private boolean vectors;

  @Option(names = "--matrices", paramLabel = "FILE", description = "Your own model's examples.")
  public @Nullable Path matrices;

  /** The model in the file, or else one for this design, which may have to be trained. */
  public Model model(ChipDesign design, ExperimentOptions options) {
    Path source = file;
    if (source == null) {
      InputException.require(matrices == null, "--matrices goes with --model, which they trained");
      int n = order == null ? 4 : order;
      int k = passes == null ? 1 : passes;
      Recipe recipe = options.applyTo(recipe(k, options.quick));
      // The exact steps make a Hermitian 2×2 matrix real.
      Question question = new Question(n, hermitian && n > 2, vectors);
      boolean general = signed || hermitian || vectors || k != 1;
      return general ? general(design, question, k, recipe) : usual(design, n, recipe);
    }
    options.refuse(
        "--model names the model, so none is trained", "--signed", "--hermitian", "--vectors");
    Model model =
        TunedModel.FORMAT.isOf(source) ? TunedModel.load(source).model() : Model.load(source);
    InputException.require(
        (order == null || order == model.order())
            && (passes == null || passes == model.network().passes()),
        Text.format(
            "%s has order %d and %d pass(es), which --order and --passes cannot change",
            source, model.order(), model.network().passes()));
    return model;
  }

  public Dataset data(Model model) {
    return matrices == null ? Tuning.dataFor(model) : Datasets.read(matrices);
  }

  /** The twin, held to the rating of the design that --chip names, which must be its own chip's. */
  public static Twin limited(Twin twin, VirtualChipOptions chips) {
    ChipDesign own = twin.survey().design();
    ChipDesign named = chips.design(own);
    InputException.require(
        named.linear().hasWiringOf(own.linear()) && named.drive().equals(own.drive()),
        "the twin is of " + own + ", and --chip names " + named + ", driven by " + named.drive());
    return twin.limitedTo(named);
  }

  /** The short training of a model for a chip that has no shipped one. */
  public static Recipe recipe(int passes, boolean quick) {
    int steps = passes == 1 ? STEPS : STEPS_WITH_PASSES;
    return Recipe.best(passes).steps(quick ? steps / QUICK_SHARE : steps);
  }

  /** The shipped model for the paper's matrices on the paper's chip, and else a signed one. */
  public static Model usual(ChipDesign design, int order, Recipe recipe) {
    return TunedRegressor.fits(Models.chip(2).network(), design)
        ? Models.chip(order)
        : general(design, new Question(order, false, false), 1, recipe);
  }

  /** The command that makes a tuned model for such matrices, with enough passes to be accurate. */
  public static String command(Question question, ChipDesign design) {
    return Text.format(
        "jbang tune.java --order %d %s%s --passes %d",
        question.order(),
        question.hermitian() ? "--hermitian" : "--signed",
        question.vectors() ? " --vectors" : "",
        amplePasses(question, design));
  }

  /** Eight passes, or more if so few readings would not hold all of an answer's numbers. */
  public static int amplePasses(Question question, ChipDesign design) {
    return Math.max(8, 1 + (question.outputs() - 1) / design.ports());
  }

  /** A model for every matrix of one kind: the shipped one if it fits, or else a new one. */
  public static Model general(ChipDesign design, Question question, int passes, Recipe recipe) {
    int order = question.order();
    InputException.require(
        passes < 1 || question.outputs() <= (long) passes * design.ports(),
        Text.format(
            "a chip with %d ports cannot give the %d numbers of a %s answer in %d pass(es); run:"
                + " %s",
            design.ports(), question.outputs(), question, passes, command(question, design)));
    Optional<Model> shipped =
        Models.find(question)
            .filter(model -> TunedRegressor.fits(model.network(), design))
            .filter(model -> model.network().passes() == passes);
    if (shipped.isPresent()) {
      return shipped.get();
    }
    Network network = Network.of(question.features(), question.outputs(), design, passes);
    int count = Tuning.trainingMatrices(passes);
    Dataset data =
        question.hermitian() ? Datasets.hermitian(order, count) : Datasets.signed(order, count);
    try (ProgressBar bar = new ProgressBar("Training " + question)) {
      return recipe.vectors(question.vectors()).progress(bar).train(network, data);
    }
  }
}
