package eigenlight.train;

import static eigenlight.io.InputException.require;

import eigenlight.data.Dataset;
import eigenlight.data.Evaluation;
import eigenlight.data.Examples;
import eigenlight.data.Form;
import eigenlight.data.Question;
import eigenlight.io.Text;
import eigenlight.optics.ChipDesign;
import eigenlight.optics.Hardware;
import eigenlight.optics.Loss;
import eigenlight.optics.Network;
import eigenlight.optics.Part;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How to train. Start from a named recipe and change what you like: {@code
 * Recipe.best().epochs(200).seed(7).train(network, data)}. Immutable.
 */
public final class Recipe implements Cloneable {
  public static final int FULL_BATCH = Integer.MAX_VALUE;
  private static final int MAX_EPOCHS = 100_000_000;
  private static final int MAX_RESTARTS = 10_000;

  /** The share of a table's rows that {@link #fit(ChipDesign, Examples)} holds out. */
  public static final double HELD_OUT = 0.15;

  // Full steps from the very start would throw a deep network off, while Adam knows no gradient.
  private static final double WARM_UP_STEPS = 300;

  // Written only on a fresh copy, in with().
  private int epochs = 10_000;
  // If positive, it holds in place of the epochs.
  private int steps;
  private int batchSize = FULL_BATCH;
  private double rate = 0.01;
  private Map<Part, Double> rateFactors = Map.of();
  private double beta2 = 0.999;
  private boolean anneals;
  private double phaseNoise;
  private Loss loss = Loss.SQUARED;
  private Start start = new Start(20, 2, 2 * Math.PI);
  private int restarts = 1;
  private double gainsFollow = 0.8;
  private boolean skips;
  private boolean completes;
  private @Nullable Form form;
  private boolean vectors;
  private boolean principalAxes = true;
  private Hardware hardware = Hardware.IDEAL;
  private long seed = 1;
  private int threads = Parallel.cores();
  private @Nullable Progress progress;
  private @Nullable Consumer<Model> onBest;
  private Consumer<float[]> constraint = values -> {};

  private Recipe() {}

  /**
   * Adam on the full batch for 10,000 epochs, from one start and with no noise, as in the paper.
   *
   * <p>The paper gives no rate or start. Ours were chosen on validation data: with large steps in
   * the phases, the models lose far less accuracy to phase noise. See docs/figures.md.
   */
  public static Recipe paper() {
    return new Recipe()
        .rate(0.02)
        .rateFactor(Part.PHASES, 3)
        .beta2(0.9)
        .start(new Start(5, 1, 2 * Math.PI));
  }

  /** The paper's recipe for its all-optical networks: small batches and a few rounds. */
  public static Recipe paperScaled(int order) {
    Recipe scaled = new Recipe().anneals(true).start(new Start(1, 1, 2 * Math.PI));
    return order > 4 ? scaled.batchSize(32).epochs(25) : scaled.batchSize(16).epochs(15);
  }

  /**
   * Our recipe: several starts, annealing, and training under phase and detector noise. It fills in
   * what the network leaves open with the most that the chip can do: see {@link #adapt}.
   */
  public static Recipe best() {
    return new Recipe()
        .batchSize(128)
        .steps(100_000)
        .beta2(0.99)
        .anneals(true)
        .phaseNoise(0.015)
        .loss(new Loss(3, 0.005))
        .start(new Start(80, 0.5, 2 * Math.PI))
        .restarts(4)
        .with(r -> r.completes = true);
  }

  /**
   * Our recipe for a network of this many passes. Several passes step along the gradient's
   * principal axes, which takes larger batches and fewer steps, and one start is as good as
   * another.
   */
  public static Recipe best(int passes) {
    return passes == 1
        ? best()
        : best().batchSize(256).steps(20_000).rate(0.03).loss(new Loss(0, 0.005)).restarts(1);
  }

  /** Our recipe for moving a trained model to a narrower family: gently, and briefly if few. */
  public static Recipe refining(Dataset data) {
    return best().restarts(1).rate(0.001).steps(Math.min(50_000, 10 * data.training().size()));
  }

  /** Our recipe for all-optical coupler networks. */
  public static Recipe bestScaled() {
    return paperScaled(8)
        .epochs(60)
        .batchSize(64)
        .rate(0.02)
        .rateFactor(Part.PHASES, 0.3)
        .gainsFollow(0)
        .beta2(0.99)
        .start(new Start(6, 1, 0.3));
  }

  /** Trains a network and returns its model. */
  public Model train(Network network, Dataset data) {
    return run(network, data).model();
  }

  /** Trains a network and keeps its course. */
  public Training run(Network network, Dataset data) {
    Question question = data.question().withVectors(vectors);
    require(
        network.isForMatrices()
            ? network.outputs() == data.order()
            : network.features() == question.features(),
        "the network is for order "
            + network.outputs()
            + ", and the data has order "
            + data.order());
    int needed = 1 + (question.outputs() - 1) / network.chip().ports();
    require(
        needed <= network.passes(),
        "the "
            + question.outputs()
            + " numbers of an answer with vectors need at least "
            + needed
            + " passes on this chip");
    Network adapted = adapt(network).resized(question.features(), question.outputs());
    Form usual =
        completes && adapted.feed().setsPhases() ? data.domain().bestForm() : Form.AS_GIVEN;
    return run(data, question, form == null ? usual : form, search -> search.fresh(adapted));
  }

  /** Goes on training a model, on the hardware that it holds. Its domain becomes the data's. */
  public Training run(Model model, Dataset data) {
    return run(data, model.question(), model.form(), search -> search.from(model.regressor()));
  }

  private Training run(
      Dataset data,
      Question question,
      Form used,
      Function<Search, List<Search.Checkpoint>> descent) {
    Function<Regressor, Model> unscored =
        r -> new Model(r, question, data.domain(), used, Origin.UNSCORED);
    Function<Regressor, Model> scored = unscored.andThen(model -> scored(model, data));
    Consumer<Model> listener = onBest;
    List<Search.Checkpoint> course =
        descent.apply(
            new Search(
                this,
                data.training().examples(used, question),
                data.validation().examples(used, question),
                used.tolerance(data.domain()),
                listener == null ? null : best -> listener.accept(scored.apply(best))));
    List<Training.Checkpoint> models = new ArrayList<>();
    for (Search.Checkpoint each : course) {
      boolean last = models.size() == course.size() - 1;
      models.add(
          new Training.Checkpoint(
              each.epoch(), (last ? scored : unscored).apply(each.regressor())));
    }
    return new Training(models);
  }

  /** Goes on training a model as it behaves on imperfect hardware, which the new model holds. */
  public Model retrain(Model model, Hardware hardware, Dataset data) {
    return run(model.with(hardware), data).model();
  }

  /** Fits any table on a chip. 15% of the rows are held out, to choose among the starts. */
  public Regressor fit(ChipDesign chip, Examples examples) {
    List<Examples> parts = examples.split(HELD_OUT);
    return fit(
        Network.of(examples.features(), examples.outputs(), chip), parts.get(0), parts.get(1));
  }

  /** The same with your own network and your own validation rows. */
  public Regressor fit(Network network, Examples training, Examples validation) {
    return fit(training, validation, search -> search.fresh(adapt(network)));
  }

  /** Goes on fitting a regressor, on the hardware that it holds. */
  public Regressor refit(Regressor start, Examples training, Examples validation) {
    return fit(training, validation, search -> search.from(start));
  }

  private Regressor fit(
      Examples training, Examples validation, Function<Search, List<Search.Checkpoint>> descent) {
    double spread = Units.spread(training);
    require(spread > 0, "the targets are all the same, so there is nothing to learn");
    List<Search.Checkpoint> course =
        descent.apply(new Search(this, training, validation, spread, null));
    return course.get(course.size() - 1).regressor();
  }

  private Model scored(Model model, Dataset data) {
    Evaluation validation = model.evaluate(data.validation());
    return model.with(new Origin(toString(), seed, validation.rmse(), validation.accuracy()));
  }

  /**
   * The network that this recipe trains when given one. Where nothing else was chosen, the best
   * recipe feeds every phase and reads every detector. No recipe changes what was chosen.
   */
  public Network adapt(Network network) {
    return completes ? network.completedForBest() : network;
  }

  /** The exact steps before the network, in place of those that the recipe would choose. */
  public Recipe form(Form value) {
    return with(r -> r.form = value);
  }

  /** Whether a model learns each eigenvalue's vector too. That takes several passes. */
  public Recipe vectors(boolean value) {
    return with(r -> r.vectors = value);
  }

  /**
   * Whether a network of several passes steps along the principal axes of each weight matrix's
   * gradient, as it does by default, or weight by weight as plain Adam does.
   */
  public Recipe principalAxes(boolean value) {
    return with(r -> r.principalAxes = value);
  }

  boolean followsAxes(Network network) {
    return principalAxes && network.passes() > 1;
  }

  /** The flaws that a fresh network is trained through, such as a twin's. */
  public Recipe hardware(Hardware value) {
    return with(r -> r.hardware = value);
  }

  Hardware hardware() {
    return hardware;
  }

  /** Batches, for each start that reaches the end. It replaces {@link #epochs(int)}. */
  public Recipe steps(int count) {
    require(count >= 1, "steps must be at least 1, not " + count);
    return with(r -> r.steps = count);
  }

  /** The steps of a full run, if an epoch has this many batches. */
  long stepsFor(int batches) {
    return steps > 0 ? steps : (long) epochs * batches;
  }

  /** Passes over the training set, by each start that reaches the end. */
  public Recipe epochs(int count) {
    require(
        count >= 1 && count <= MAX_EPOCHS, "epochs must be 1 to " + MAX_EPOCHS + ", not " + count);
    return with(r -> r.epochs = count).with(r -> r.steps = 0);
  }

  public Recipe batchSize(int samples) {
    require(samples >= 1, "the batch size must be at least 1, not " + samples);
    return with(r -> r.batchSize = samples);
  }

  int batchSize() {
    return batchSize;
  }

  /** Adam's learning rate. */
  public Recipe rate(double value) {
    require(value > 0 && value <= 10, "the rate must be above 0 and at most 10, not " + value);
    return with(r -> r.rate = value);
  }

  /** The rate at one of a run's steps, counted from 0. */
  double rateAt(long step, long steps, Network network) {
    double warmUp = network.passes() > 1 ? Math.min(WARM_UP_STEPS, steps / 10.0) : 1;
    double annealed = anneals ? 0.5 + 0.5 * Math.cos(Math.PI * ((double) step / steps)) : 1;
    return rate * annealed * Math.min(1, (step + 1) / warmUp);
  }

  /** Multiplies the rate for one part. A deep mesh's phases need small steps; 0 holds a part. */
  public Recipe rateFactor(Part part, double factor) {
    require(factor >= 0 && factor <= 100, "a rate's factor must be 0 to 100, not " + factor);
    Map<Part, Double> more = new HashMap<>(rateFactors);
    more.put(part, factor);
    return with(r -> r.rateFactors = Map.copyOf(more));
  }

  double rateFactor(Part part) {
    return rateFactors.getOrDefault(part, 1.0);
  }

  /** Adam's decay of the squared gradient. */
  public Recipe beta2(double value) {
    require(value >= 0 && value < 1, "beta2 must be from 0 to below 1, not " + value);
    return with(r -> r.beta2 = value);
  }

  double beta2() {
    return beta2;
  }

  /** Whether the rate falls to zero along a cosine. */
  public Recipe anneals(boolean value) {
    return with(r -> r.anneals = value);
  }

  /** The σ of Gaussian noise on every phase that the network sets, drawn anew for each step. */
  public Recipe phaseNoise(double radians) {
    require(radians >= 0 && radians <= 1, "phase noise in training is 0 to 1 rad, not " + radians);
    return with(r -> r.phaseNoise = radians);
  }

  double phaseNoise() {
    return phaseNoise;
  }

  /** The loss, with deviations in units of the accuracy rule's tolerance. */
  public Recipe loss(Loss value) {
    return with(r -> r.loss = value);
  }

  public Loss loss() {
    return loss;
  }

  public Recipe start(Start value) {
    return with(r -> r.start = value);
  }

  public Start start() {
    return start;
  }

  /** Random starts. Each gets a short trial run, and the best on validation data go on. */
  public Recipe restarts(int count) {
    require(
        count >= 1 && count <= MAX_RESTARTS,
        "restarts must be 1 to " + MAX_RESTARTS + ", not " + count);
    return with(r -> r.restarts = count);
  }

  int restarts() {
    return restarts;
  }

  /**
   * The share of a training over which α falls to zero. At 0, each β keeps the value that the start
   * gave it: the gradient takes β for a constant, and in a stack of absorbers the two can fight.
   */
  public Recipe gainsFollow(double share) {
    require(share >= 0 && share <= 1, "gains follow for a share of 0 to 1, not " + share);
    return with(r -> r.gainsFollow = share);
  }

  double gainsFollow() {
    return gainsFollow;
  }

  /** Whether blocks begin with skip connections, which have faded to nothing before half-way. */
  public Recipe skips(boolean value) {
    return with(r -> r.skips = value);
  }

  boolean skips() {
    return skips;
  }

  /**
   * Is called after every step with the parameters, in the order of {@link Part}, and may move them
   * back within what a chip can do.
   */
  public Recipe constraint(Consumer<float[]> projection) {
    return with(r -> r.constraint = projection);
  }

  Consumer<float[]> constraint() {
    return constraint;
  }

  /** The seed of the starts, the batches and the noise. */
  public Recipe seed(long value) {
    return with(r -> r.seed = value);
  }

  long seed() {
    return seed;
  }

  /** Threads for the restarts. They never change the result. */
  public Recipe threads(int count) {
    return with(r -> r.threads = count);
  }

  int threads() {
    return threads;
  }

  /** Who hears how far the training has come; {@code Progress.NONE} keeps it quiet. */
  public Recipe progress(Progress listener) {
    return with(r -> r.progress = listener);
  }

  Progress listener() {
    return progress == null ? Progress.byDefault("Training") : progress;
  }

  /** Hears of each model that beats all before it on validation data, so it can be saved early. */
  public Recipe onBest(Consumer<Model> listener) {
    return with(r -> r.onBest = listener);
  }

  @Override
  public String toString() {
    return Text.format(
        "Adam for %s, %s, rate %s%s, phase noise %s rad, %d start(s), seed %d",
        steps > 0 ? steps + " steps" : epochs + " epochs",
        batchSize == FULL_BATCH ? "full batch" : "batches of " + batchSize,
        Text.brief(rate),
        anneals ? " annealed" : "",
        Text.brief(phaseNoise),
        restarts,
        seed);
  }

  private Recipe with(Consumer<Recipe> change) {
    try {
      Recipe copy = (Recipe) clone();
      change.accept(copy);
      return copy;
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }
}
