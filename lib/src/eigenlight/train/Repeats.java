package eigenlight.train;

import eigenlight.data.Dataset;
import eigenlight.data.Evaluation;
import eigenlight.data.Samples;
import eigenlight.io.InputException;
import eigenlight.optics.Network;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.ToDoubleFunction;

/** Independent trainings of one named network, which differ only in their seeds. */
public record Repeats(String name, List<Training> trainings) {
  private static final int MAX_REPEATS = 100;

  public Repeats {
    trainings = List.copyOf(trainings);
  }

  /** Trains each network {@code count} times, on the recipe's threads. */
  public static List<Repeats> train(
      Map<String, Network> networks, Recipe recipe, Dataset data, int count) {
    InputException.require(
        count >= 1 && count <= MAX_REPEATS,
        "repeats must be 1 to " + MAX_REPEATS + ", not " + count);
    List<Network> all = List.copyOf(networks.values());
    int jobs = all.size() * count;
    Recipe each = recipe.threads(1).progress(recipe.listener().part(1.0 / jobs));
    // From the end, where the largest networks are, so that the threads finish together.
    List<Training> trainings =
        Parallel.map(
            jobs,
            recipe.threads(),
            reversed -> {
              int job = jobs - 1 - reversed;
              return each.seed(seedOf(recipe.seed(), job % count)).run(all.get(job / count), data);
            });
    Collections.reverse(trainings);
    List<Repeats> repeats = new ArrayList<>();
    for (String name : networks.keySet()) {
      int from = repeats.size() * count;
      repeats.add(new Repeats(name, List.copyOf(trainings.subList(from, from + count))));
    }
    return repeats;
  }

  /** The repeat with the least validation error. */
  public Model model() {
    return Collections.min(
        trainings.stream().map(Training::model).toList(),
        Comparator.comparingDouble(model -> model.origin().validationRmse()));
  }

  /** The epochs of the longest repeat's checkpoints. A repeat is shorter if its trial run won. */
  public double[] epochs() {
    return trainings.stream()
        .map(Training::epochs)
        .max(Comparator.comparingDouble(epochs -> epochs[epochs.length - 1]))
        .orElseThrow();
  }

  /** Each repeat's score at each of those epochs: that of its latest checkpoint by then. */
  public List<double[]> curves(Samples samples, ToDoubleFunction<Evaluation> score) {
    List<double[]> curves = new ArrayList<>();
    for (Training training : trainings) {
      double[] own = training.epochs();
      double[] scores = training.curve(samples, score);
      curves.add(
          Arrays.stream(epochs())
              .map(
                  epoch ->
                      scores[
                          (int) Math.max(1, Arrays.stream(own).filter(e -> e <= epoch).count())
                              - 1])
              .toArray());
    }
    return curves;
  }

  /** Each repeat's final accuracy. */
  public Spread accuracy(Samples samples) {
    return Spread.of(
        trainings.stream().mapToDouble(t -> t.model().evaluate(samples).accuracy()).toArray());
  }

  /** Each repeat's final loss, Eq. 2. */
  public Spread loss(Samples samples) {
    return Spread.of(
        trainings.stream().mapToDouble(t -> t.model().evaluate(samples).loss()).toArray());
  }

  @Override
  public String toString() {
    return trainings.size() + " repeats of " + name;
  }

  /** The seed of one numbered part of a seeded job. Neighbouring seeds share no part. */
  public static long seedOf(long seed, int part) {
    return new SplittableRandom(new SplittableRandom(seed).nextLong() + part).nextLong();
  }
}
