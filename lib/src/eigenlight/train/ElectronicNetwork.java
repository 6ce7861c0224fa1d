package eigenlight.train;

import eigenlight.data.Dataset;
import eigenlight.data.Evaluation;
import eigenlight.data.Examples;
import eigenlight.data.Samples;
import eigenlight.engine.Perceptron;
import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * The control for a photonic model: a network with one hidden layer and no light, which does no
 * more multiplications than the model's own electronics, after the same exact steps.
 */
public final class ElectronicNetwork {
  private final Model model;
  private final int hidden;
  private final Perceptron perceptron;

  /** Trains it once, with the recipe's steps, batch, rate and loss, and with no noise. */
  public ElectronicNetwork(Model model, Dataset data, Recipe recipe) {
    model.requireOrder(data.order());
    this.model = model;
    Examples training = data.training().in(model.form()).examples();
    hidden = Math.max(1, model.network().multiplications() / (training.features() + model.order()));
    SplittableRandom random = new SplittableRandom(recipe.seed());
    perceptron = new Perceptron(training.features(), hidden, model.order(), random);
    Units units = model.regressor().units;
    float[] inputs = units.inputs(training.inputs());
    float[] targets = units.targets(training.targets());
    double tail = units.tail(recipe.loss(), model.form().tolerance(data.domain()));
    int batch = Math.min(recipe.batchSize(), training.size());
    long steps = recipe.stepsFor(1 + (training.size() - 1) / batch);
    for (long step = 0; step < steps; step++) {
      Parallel.checkStopped();
      perceptron.step(inputs, targets, batch, tail, recipe.rateAt((double) step / steps), random);
    }
  }

  public int multiplications() {
    return hidden * (model.network().features() + model.order());
  }

  public Evaluation evaluate(Samples samples) {
    model.requireOrder(samples.order());
    return samples.in(model.form()).evaluate(this::predict, model.domain().tolerance());
  }

  @Override
  public String toString() {
    return "electronic network of "
        + hidden
        + " units and "
        + multiplications()
        + " multiplications";
  }

  private double[] predict(Examples examples) {
    Units units = model.regressor().units;
    float[] outputs = perceptron.predict(units.inputs(examples.inputs()));
    double[] predicted = new double[outputs.length];
    Arrays.setAll(
        predicted, i -> units.outputCentres[i % model.order()] + units.outputSpread * outputs[i]);
    return predicted;
  }
}
