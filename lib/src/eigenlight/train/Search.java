package eigenlight.train;

import eigenlight.data.Examples;
import eigenlight.io.InputException;
import eigenlight.optics.Budget;
import eigenlight.optics.DetectorNoise;
import eigenlight.optics.Hardware;
import eigenlight.optics.Loss;
import eigenlight.optics.Network;
import eigenlight.optics.Parameters;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Carries out a recipe once. With several starts, each has a trial run, and the best few on
 * validation data then have a full run from where their trial ended.
 */
final class Search {
  // A trial run is an eighth of a full run.
  private static final int TRIALS_PER_RUN = 8;
  private static final int NOISE_DRAWS = 8;
  private static final int CHECKPOINTS = 100;
  private static final long OFFER_NANOS = 2_000_000_000;

  record Checkpoint(int epoch, Regressor regressor) {}

  private record Run(List<Checkpoint> course, double score) {
    Parameters end() {
      return course.get(course.size() - 1).regressor().parameters();
    }
  }

  private final Recipe recipe;
  private final Examples training;
  private final Examples validation;
  private final double tolerance;
  private final @Nullable Consumer<Regressor> onBest;
  private final Progress progress;
  private double bestScore = Double.POSITIVE_INFINITY;

  /** {@code tolerance} is the deviation that the loss's tail counts as 1. */
  Search(
      Recipe recipe,
      Examples training,
      Examples validation,
      double tolerance,
      @Nullable Consumer<Regressor> onBest) {
    this.recipe = recipe;
    this.training = training;
    this.validation = validation;
    this.tolerance = tolerance;
    this.onBest = onBest;
    recipe.loss().checkDerivative();
    progress = recipe.listener();
  }

  List<Checkpoint> fresh(Network network) {
    InputException.require(
        network.features() == training.features() && network.outputs() == training.outputs(),
        "a " + network + " cannot learn " + training);
    // Training would raise the inputs' fields until no noise was left, whatever the laser gives.
    Budget budget = network.chip().budget();
    InputException.require(
        network.feed().setsPhases()
            || (DetectorNoise.of(network.chip()).isZero() && !budget.has(Budget.Key.DAC_BITS)),
        "a feed of fields trains its own input power and sets the modulators exactly, so it cannot"
            + " keep to the chip's 'laserMilliwatts', noise or 'dacBits'; use the feed 'phases' or"
            + " 'modulators', or leave those keys out");
    Task task = task(Units.of(network, training, tolerance), recipe.hardware());
    return run(task, random -> recipe.start().draw(network, task, recipe.skips(), random));
  }

  List<Checkpoint> from(Regressor start) {
    return run(task(start.units, start.hardware()), random -> start.parameters());
  }

  private Task task(Units units, Hardware hardware) {
    Loss loss = recipe.loss();
    return new Task(
        units,
        hardware,
        new Loss(units.tail(loss, tolerance), loss.detectorNoise(), loss.custom()),
        training.size(),
        units.inputs(training.inputs()),
        units.targets(training.targets()));
  }

  private List<Checkpoint> run(Task task, Function<SplittableRandom, Parameters> starts) {
    long steps = recipe.stepsFor(1 + (task.size - 1) / recipe.batchSize());
    int restarts = recipe.restarts();
    if (restarts == 1) {
      SplittableRandom random = random(0);
      return descend(task, steps, starts.apply(random), random, 1, CHECKPOINTS).course();
    }
    int finalists = (int) Math.ceil(Math.sqrt(restarts) / 2);
    double trialsShare = (double) restarts / (restarts + TRIALS_PER_RUN * finalists);
    long trialSteps = Math.max(1, steps / TRIALS_PER_RUN);
    // A trial can win, and its loss curve is then the one that is drawn.
    int kept = Math.max(2, CHECKPOINTS / restarts);
    List<Run> trials =
        Parallel.map(
            restarts,
            recipe.threads(),
            i -> {
              SplittableRandom random = random(i);
              return descend(
                  task, trialSteps, starts.apply(random), random, trialsShare / restarts, kept);
            });
    trials.sort(Comparator.comparingDouble(Run::score));
    double share = (1 - trialsShare) / finalists;
    List<Run> finals =
        Parallel.map(
            finalists,
            recipe.threads(),
            i ->
                descend(
                    task, steps, trials.get(i).end(), random(restarts + i), share, CHECKPOINTS));
    finals.add(trials.get(0));
    finals.sort(Comparator.comparingDouble(Run::score));
    return finals.get(0).course();
  }

  private Run descend(
      Task task,
      long steps,
      Parameters start,
      SplittableRandom random,
      double share,
      int checkpoints) {
    Trainer trainer = new Trainer(recipe, task, steps, start, random);
    List<Checkpoint> course = new ArrayList<>();
    int epochs = trainer.epochs();
    int reported = 0;
    long lastOffer = System.nanoTime();
    for (int epoch = 1; epoch < epochs; epoch++) {
      trainer.epoch();
      // Evenly spaced on a logarithmic axis, and every epoch of a short run.
      if (epoch >= Math.pow(epochs, (double) course.size() / checkpoints)) {
        course.add(new Checkpoint(epoch, trainer.snapshot()));
      }
      if (100L * (epoch - reported) >= epochs) {
        progress.advance(share * (epoch - reported) / epochs);
        reported = epoch;
      }
      if (onBest != null && System.nanoTime() - lastOffer > OFFER_NANOS) {
        offer(trainer.snapshot());
        lastOffer = System.nanoTime();
      }
    }
    trainer.epoch();
    progress.advance(share * (epochs - reported) / epochs);
    Regressor end = trainer.snapshot();
    course.add(new Checkpoint(epochs, end));
    return new Run(course, offer(end));
  }

  // Scores by the validation error, without and with the recipe's noise: the same draws for each.
  private double offer(Regressor regressor) {
    double score = error(regressor);
    SplittableRandom random = random(-1);
    for (int draw = 0; recipe.phaseNoise() > 0 && draw < NOISE_DRAWS; draw++) {
      score += error(regressor.withPhaseNoise(recipe.phaseNoise(), random)) / NOISE_DRAWS;
    }
    synchronized (this) {
      if (onBest != null && score < bestScore) {
        bestScore = score;
        onBest.accept(regressor);
      }
    }
    return score;
  }

  // The RMSE, or the sum of a user's own loss.
  private double error(Regressor regressor) {
    Loss.Custom custom = recipe.loss().custom();
    if (custom == null) {
      return regressor.rmse(validation);
    }
    double[] predicted = regressor.predict(validation);
    double[] targets = validation.targets();
    double sum = 0;
    for (int i = 0; i < targets.length; i++) {
      sum += custom.value().applyAsDouble(predicted[i], targets[i]);
    }
    return sum;
  }

  private SplittableRandom random(int stream) {
    return new SplittableRandom(Repeats.seedOf(recipe.seed(), stream));
  }
}
