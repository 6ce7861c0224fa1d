package eigenlight.train;

import eigenlight.data.Dataset;
import eigenlight.data.Evaluation;
import eigenlight.data.Samples;
import eigenlight.io.InputException;
import eigenlight.optics.Hardware;
import eigenlight.optics.Loss;
import eigenlight.optics.Network;
import eigenlight.optics.Parameters;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;

/**
 * Carries out a recipe. With several starts, each runs a short heat, and the best few on validation
 * data run the full length from where their heat ended.
 */
final class Search {
  // How many heats take as long as one final.
  private static final int HEATS_PER_FINAL = 8;
  private static final int NOISE_DRAWS = 16;
  private static final int CHECKPOINTS = 100;
  private static final long OFFER_NANOS = 1_000_000_000;

  private record Run(Training training, double score) {}

  private final Recipe recipe;
  private final Dataset data;
  private final Units units;
  private final Hardware hardware;
  private final Examples examples;
  private final Loss loss;
  private final Function<SplittableRandom, Parameters> starts;
  private double bestScore = Double.POSITIVE_INFINITY;

  private Search(
      Recipe recipe,
      Dataset data,
      Units units,
      Examples examples,
      Hardware hardware,
      Function<SplittableRandom, Parameters> starts) {
    this.recipe = recipe;
    this.data = data;
    this.units = units;
    this.examples = examples;
    this.hardware = hardware;
    this.starts = starts;
    double tolerances = units.eigenvalueSpread() / data.domain().tolerance();
    loss = new Loss(recipe.loss().tail() * tolerances * tolerances, recipe.loss().detectorNoise());
  }

  static Search fresh(Recipe recipe, Network network, Dataset data) {
    InputException.require(
        network.order() == data.order(),
        "the network is for order " + network.order() + ", and the data has order " + data.order());
    Units units = Units.of(network, data);
    Examples examples = new Examples(data.training(), units);
    return new Search(
        recipe,
        data,
        units,
        examples,
        Hardware.IDEAL,
        random -> recipe.start().draw(network, examples, recipe.skips(), random));
  }

  static Search from(Recipe recipe, Model model, Hardware hardware, Dataset data) {
    model.requireOrder(data.order());
    Examples examples = new Examples(data.training(), model.units());
    return new Search(recipe, data, model.units(), examples, hardware, r -> model.parameters());
  }

  Training run() {
    int restarts = recipe.restarts();
    if (restarts == 1) {
      SplittableRandom random = random(0);
      return descend(recipe, starts.apply(random), random, 1, CHECKPOINTS).training();
    }
    int finalists = (int) Math.ceil(Math.sqrt(restarts) / 2);
    double heatsShare = (double) restarts / (restarts + HEATS_PER_FINAL * finalists);
    Recipe heat = recipe.epochs(Math.max(1, recipe.epochs() / HEATS_PER_FINAL));
    List<Run> heats =
        Parallel.map(
            restarts,
            recipe.threads(),
            i -> {
              SplittableRandom random = random(i);
              return descend(heat, starts.apply(random), random, heatsShare / restarts, 1);
            });
    heats.sort(Comparator.comparingDouble(Run::score));
    List<Run> finals =
        Parallel.map(
            finalists,
            recipe.threads(),
            i -> {
              Parameters start = heats.get(i).training().model().parameters();
              double share = (1 - heatsShare) / finalists;
              return descend(recipe, start, random(restarts + i), share, CHECKPOINTS);
            });
    finals.add(heats.get(0));
    finals.sort(Comparator.comparingDouble(Run::score));
    return finals.get(0).training();
  }

  private Run descend(
      Recipe plan, Parameters start, SplittableRandom random, double share, int checkpoints) {
    Trainer trainer = new Trainer(plan, start, hardware, examples, loss, random);
    List<Training.Checkpoint> course = new ArrayList<>();
    int epochs = plan.epochs();
    int reported = 0;
    long lastOffer = System.nanoTime();
    for (int epoch = 1; epoch < epochs; epoch++) {
      trainer.epoch();
      // Evenly spaced on a logarithmic axis, and every epoch of a short run.
      if (checkpoints > 1 && epoch >= Math.pow(epochs, (double) course.size() / checkpoints)) {
        course.add(new Training.Checkpoint(epoch, snapshot(trainer)));
      }
      if (100L * (epoch - reported) >= epochs) {
        recipe.progress().advance(share * (epoch - reported) / epochs);
        reported = epoch;
      }
      if (System.nanoTime() - lastOffer > OFFER_NANOS) {
        offer(scored(snapshot(trainer)));
        lastOffer = System.nanoTime();
      }
    }
    trainer.epoch();
    recipe.progress().advance(share * (epochs - reported) / epochs);
    Model model = scored(snapshot(trainer));
    course.add(new Training.Checkpoint(epochs, model));
    return new Run(new Training(course), offer(model));
  }

  private Model snapshot(Trainer trainer) {
    return new Model(trainer.parameters(), units, data.domain(), Origin.UNSCORED);
  }

  private Model scored(Model model) {
    Evaluation validation = new Predictor(model, hardware).evaluate(data.validation());
    return model.with(
        new Origin(recipe.toString(), recipe.seed(), validation.rmse(), validation.accuracy()));
  }

  // Scores a model by its validation error under the recipe's noise, the same draws for each.
  private double offer(Model model) {
    double score = model.origin().validationRmse();
    if (recipe.phaseNoise() > 0) {
      Samples validation = data.validation();
      Predictor predictor = new Predictor(model, hardware);
      SplittableRandom random = random(-1);
      for (int draw = 0; draw < NOISE_DRAWS; draw++) {
        predictor.drawPhaseNoise(recipe.phaseNoise(), random);
        score += predictor.evaluate(validation).rmse() / NOISE_DRAWS;
      }
    }
    synchronized (this) {
      if (score < bestScore) {
        bestScore = score;
        recipe.onBest().accept(model);
      }
    }
    return score;
  }

  private SplittableRandom random(int stream) {
    return new SplittableRandom(Seeds.of(recipe.seed(), stream));
  }
}
