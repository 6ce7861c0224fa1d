package eigenlight.train;

import eigenlight.data.Dataset;
import eigenlight.data.Evaluation;
import eigenlight.data.Examples;
import eigenlight.data.Samples;
import eigenlight.engine.Perceptron;
import eigenlight.io.InputException;
import eigenlight.io.Text;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * The control for a photonic network: one with no light, with a layer for each pass, and with no
 * more multiplications than the other's own electronics. It trains with the recipe's steps, batch,
 * loss and optimiser, and with no noise. Rectifiers and sines each get a trial run at three rates,
 * and the best on validation data then has a full run.
 */
public final class ElectronicNetwork {
  private static final double[] RATE_FACTORS = {1, 3, 9};
  private static final int TRIALS_PER_RUN = 4;

  private record Candidate(Perceptron perceptron, boolean sines, double rate) {}

  private final Units units;
  private final @Nullable Model model;
  private final Candidate best;

  /** For a model of eigenvalues, after the same exact steps. */
  public ElectronicNetwork(Model model, Dataset data, Recipe recipe) {
    this(
        model,
        model.regressor(),
        model.examples(data.training()),
        model.examples(data.validation()),
        recipe,
        model.form().tolerance(data.domain()));
  }

  /** For any table. */
  public ElectronicNetwork(Regressor like, Examples training, Examples validation, Recipe recipe) {
    this(null, like, training, validation, recipe, Units.spread(training));
  }

  private ElectronicNetwork(
      @Nullable Model model,
      Regressor like,
      Examples training,
      Examples validation,
      Recipe recipe,
      double tolerance) {
    this.model = model;
    units = like.units;
    float[] inputs = units.inputs(training.inputs());
    float[] targets = units.targets(training.targets());
    double tail = units.tail(recipe.loss(), tolerance);
    int batch = Math.min(recipe.batchSize(), training.size());
    long steps = recipe.stepsFor(1 + (training.size() - 1) / batch);
    BiFunction<Integer, Long, Candidate> run =
        (choice, length) -> {
          SplittableRandom random = new SplittableRandom(recipe.seed());
          boolean sines = choice % 2 == 1;
          double factor = RATE_FACTORS[choice / 2];
          Perceptron perceptron = new Perceptron(like.network(), sines, recipe.beta2(), random);
          for (long step = 0; step < length; step++) {
            Parallel.checkStopped();
            double rate = factor * recipe.rateAt(step, length, like.network());
            perceptron.step(inputs, targets, batch, tail, rate, random);
          }
          return new Candidate(perceptron, sines, factor);
        };
    Comparator<Candidate> byError =
        Comparator.comparingDouble(each -> validation.rmse(predict(each, validation)));
    List<Candidate> trials =
        Parallel.map(
            2 * RATE_FACTORS.length,
            recipe.threads(),
            choice -> run.apply(choice, 1 + steps / TRIALS_PER_RUN));
    Candidate promising = Collections.min(trials, byError);
    best =
        Collections.min(List.of(promising, run.apply(trials.indexOf(promising), steps)), byError);
  }

  public int multiplications() {
    return best.perceptron.multiplications();
  }

  public Evaluation evaluate(Samples samples) {
    if (model == null) {
      throw new InputException("this network learnt a table and no matrices; call predict");
    }
    return model.evaluate(samples, this::predict);
  }

  /** The outputs for every example, row after row. */
  public double[] predict(Examples examples) {
    return predict(best, examples);
  }

  @Override
  public String toString() {
    return Text.format(
        "electronic network of %d %s a layer and %d multiplications, at %s times the rate",
        best.perceptron.width(),
        best.sines ? "sines" : "rectifiers",
        multiplications(),
        Text.brief(best.rate));
  }

  private double[] predict(Candidate candidate, Examples examples) {
    float[] outputs = candidate.perceptron.predict(units.inputs(examples.inputs()));
    double[] centres = units.outputCentres;
    double[] predicted = new double[outputs.length];
    Arrays.setAll(predicted, i -> centres[i % centres.length] + units.outputSpread * outputs[i]);
    return predicted;
  }
}
