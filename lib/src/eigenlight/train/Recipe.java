package eigenlight.train;

import static eigenlight.io.InputException.require;

import eigenlight.data.Dataset;
import eigenlight.io.Text;
import eigenlight.optics.Detector;
import eigenlight.optics.Encoding;
import eigenlight.optics.Feed;
import eigenlight.optics.Hardware;
import eigenlight.optics.Loss;
import eigenlight.optics.Network;
import java.util.function.Consumer;

/**
 * How to train. Start from a named recipe and change what you like: {@code
 * Recipe.best().epochs(200).seed(7).train(network, data)}. Immutable.
 */
public final class Recipe implements Cloneable {
  public static final int FULL_BATCH = Integer.MAX_VALUE;
  private static final int MAX_EPOCHS = 100_000_000;
  private static final int MAX_RESTARTS = 10_000;

  // Written only on a fresh copy, in with(). The defaults are the paper recipe.
  private int epochs = 10_000;
  // If positive, sets the epochs from the size of the data.
  private int steps;
  private int batchSize = FULL_BATCH;
  private double rate = 0.01;
  private double phasePace = 1;
  private double beta2 = 0.999;
  private boolean anneals;
  private double phaseNoise;
  private Loss loss = Loss.SQUARED;
  private Start start = new Start(20, 2, 2 * Math.PI);
  private int restarts = 1;
  private double gainsFollow = 0.8;
  private boolean skips;
  private boolean upgrades;
  private long seed = 1;
  private int threads = Parallel.cores();
  private Progress progress = Progress.NONE;
  private Consumer<Model> onBest = model -> {};

  private Recipe() {}

  /** Adam on the full batch for 10,000 epochs, from one start. */
  public static Recipe paper() {
    return new Recipe();
  }

  /** The paper's recipe for its all-optical networks: small batches and a few rounds. */
  public static Recipe paperScaled(int order) {
    Recipe scaled = paper().anneals(true).start(new Start(1, 1, 2 * Math.PI));
    return order > 4 ? scaled.batchSize(32).epochs(25) : scaled.batchSize(16).epochs(15);
  }

  /**
   * Our recipe for networks with a linear layer: many starts, annealing, and training under phase
   * and detector noise. It also uses all that the chip can do: see {@link #adapt}.
   */
  public static Recipe best() {
    return paper()
        .batchSize(128)
        .rate(0.02)
        .beta2(0.99)
        .anneals(true)
        .phaseNoise(0.015)
        .loss(new Loss(3, 0.005))
        .start(new Start(80, 0.5, 2 * Math.PI))
        .restarts(64)
        .with(r -> r.upgrades = true)
        .with(r -> r.steps = 100_000);
  }

  /** Our recipe for all-optical coupler networks. */
  public static Recipe bestScaled() {
    return paperScaled(8)
        .epochs(60)
        .batchSize(64)
        .rate(0.02)
        .phasePace(0.3)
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
    return Search.fresh(sizedFor(data), adapt(network), data).run();
  }

  /** Goes on training a model as it would behave on imperfect hardware. */
  public Model retrain(Model model, Hardware hardware, Dataset data) {
    return Search.from(sizedFor(data), model, hardware, data).run().model();
  }

  /**
   * The network that this recipe trains when given one. The best recipe gives each detector a scale
   * and an offset; behind a linear layer it also sets both parts of each input field, within the
   * chip's power limit.
   */
  public Network adapt(Network network) {
    if (!upgrades || network.detector() == Detector.NONE) {
      return network;
    }
    Network adapted = network.with(Detector.PER_PORT);
    if (network.feed() != Feed.LINEAR) {
      return adapted;
    }
    return adapted
        .with(network.encoding() == Encoding.AMPLITUDE ? Encoding.COMPLEX : network.encoding())
        .withFieldLimit(Math.min(network.fieldLimit(), Network.CHIP_FIELD_LIMIT));
  }

  /** Passes over the training set, by each start that reaches the end. */
  public Recipe epochs(int count) {
    require(
        count >= 1 && count <= MAX_EPOCHS, "epochs must be 1 to " + MAX_EPOCHS + ", not " + count);
    return with(r -> r.epochs = count).with(r -> r.steps = 0);
  }

  int epochs() {
    return epochs;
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

  double rate() {
    return rate;
  }

  /** The phases' rate over the other parameters'. A deep mesh needs small steps; 0 holds it. */
  public Recipe phasePace(double factor) {
    require(factor >= 0 && factor <= 100, "the phase pace must be 0 to 100, not " + factor);
    return with(r -> r.phasePace = factor);
  }

  double phasePace() {
    return phasePace;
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

  boolean anneals() {
    return anneals;
  }

  /** The σ of Gaussian noise on every mesh phase, drawn anew for each step. */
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

  Loss loss() {
    return loss;
  }

  public Recipe start(Start value) {
    return with(r -> r.start = value);
  }

  public Start start() {
    return start;
  }

  /** Random starts. Each gets a short heat, and the best on validation data go on. */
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

  public Recipe progress(Progress listener) {
    return with(r -> r.progress = listener);
  }

  Progress progress() {
    return progress;
  }

  /** Hears of each model that beats all before it on validation data, so it can be saved early. */
  public Recipe onBest(Consumer<Model> listener) {
    return with(r -> r.onBest = listener);
  }

  Consumer<Model> onBest() {
    return onBest;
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

  private Recipe sizedFor(Dataset data) {
    int batches = 1 + (data.training().size() - 1) / batchSize;
    return steps > 0 ? epochs(1 + (steps - 1) / batches) : this;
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
