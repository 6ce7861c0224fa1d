package eigenlight.chip;

import eigenlight.data.Dataset;
import eigenlight.optics.ChipDesign;
import eigenlight.optics.Detector;
import eigenlight.optics.Light;
import eigenlight.optics.Loss;
import eigenlight.optics.Network;
import eigenlight.optics.Parameters;
import eigenlight.optics.Part;
import eigenlight.train.Model;
import eigenlight.train.Progress;
import eigenlight.train.Recipe;
import java.util.stream.IntStream;

/** Goes on training a model on the engine, with a twin's flaws built in. It takes no readings. */
final class Retraining {
  /** Radians. A refitted twin knows each phase to about a quarter of this. */
  private static final double PHASE_NOISE = 0.01;

  /**
   * A model of the paper's kind lives on near-perfect cancellation, which more noise would undo.
   */
  private static final double PAPER_PHASE_NOISE = 0.003;

  private static final double ADAPTING_RATE = 0.003;
  private static final double POLISHING_RATE = 0.0005;

  /** An RMSE within this factor of the ideal needs no second, bolder attempt. */
  private static final double RECOVERED = 1.05;

  private final Dataset data;
  private final double pace;
  private final int adaptingSteps;
  private final long seed;

  Retraining(Dataset data, double pace, int adaptingSteps, long seed) {
    this.data = data;
    this.adaptingSteps = adaptingSteps;
    this.pace = pace;
    this.seed = seed;
  }

  /** Moves as far as the flaws call for. */
  TunedModel adapt(TunedModel start, Progress progress) {
    TunedModel adapted = retrain(start, ADAPTING_RATE, adaptingSteps, progress.part(0.5));
    if (error(adapted) < RECOVERED * start.model().evaluate(data.validation()).rmse()) {
      progress.advance(0.5);
      return adapted;
    }
    TunedModel from = adapted;
    if (!start.model().network().feed().setsPhases()) {
      // With too weak a laser most inputs are clipped, and a clipped input has little gradient.
      double share = Math.min(1, start.twin().laser() / laserNeeded(start.model(), data));
      from = start.with(dimmed(start.model(), share));
    }
    TunedModel bold = retrain(from, 3 * ADAPTING_RATE, 3 * adaptingSteps, progress.part(0.5));
    return error(bold) < error(adapted) ? bold : adapted;
  }

  /** Stays near the settings at which the twin was refitted. */
  TunedModel polish(TunedModel start, Progress progress) {
    return retrain(start, POLISHING_RATE, adaptingSteps / 3, progress);
  }

  private TunedModel retrain(TunedModel start, double rate, int steps, Progress progress) {
    Model model = start.model();
    double[] row = model.form().place(data.training().get(0)).matrix().upper();
    HeaterLimits reach =
        new HeaterLimits(onDesign(model, start.twin().design()), start.twin(), row);
    Recipe recipe = Recipe.best().restarts(1).phaseNoise(PHASE_NOISE).seed(seed);
    // A power's relative noise is twice its amplitude's.
    double meters = 2 * Math.sqrt(start.twin().noise.proportional());
    if (meters > recipe.loss().detectorNoise()) {
      recipe = recipe.loss(recipe.loss().withDetectorNoise(Math.min(1, meters)));
    }
    if (model.network().detector() == Detector.RATIO) {
      recipe = recipe.loss(Loss.SQUARED).phaseNoise(PAPER_PHASE_NOISE);
    }
    Model levelled =
        model.network().feed().setsPhases()
            ? scaled(reach.start, Part.LOG_OUTPUT_RATIO, light(model) / light(reach.start))
            : reach.start;
    recipe = recipe.rate(pace * rate).steps(steps).constraint(reach::constrain).progress(progress);
    return start.with(recipe.run(levelled, data).model());
  }

  /** The chip's own heaters, losses and nonlinearity, in place of those that the model assumed. */
  private static Model onDesign(Model model, ChipDesign design) {
    Network network = model.network().with(design);
    return model.with(Parameters.of(network, model.parameters().flat()));
  }

  /** The mean light at all ports together. */
  private double light(Model model) {
    Light light = model.light(data.training().first(200));
    return IntStream.range(0, model.network().chip().ports())
        .mapToDouble(port -> light.meanIntensity(light.outputDepth(), port))
        .sum();
  }

  private static double error(TunedModel tuned) {
    return tuned.model().origin().validationRmse();
  }

  /** The laser level at which the inputs reach every field that a feed of fields asks for. */
  static double laserNeeded(Model model, Dataset data) {
    Light light = model.light(data.training().first(2500));
    double brightest = 0;
    for (int sample = 0; sample < light.samples(); sample++) {
      for (int k = 0; k < model.network().chip().inputs(); k++) {
        brightest = Math.max(brightest, light.intensity(0, sample, k));
      }
    }
    return brightest / (ChipDesign.FULL_FIELD * ChipDesign.FULL_FIELD);
  }

  /** A feed of fields with this share of its light. With no absorber or clip it is equivalent. */
  static Model dimmed(Model model, double share) {
    return scaled(scaled(model, Part.LOG_INPUT_RATIO, share), Part.LOG_OUTPUT_RATIO, 1 / share);
  }

  private static Model scaled(Model model, Part logRatio, double factor) {
    Parameters old = model.parameters();
    return model.with(old.with(logRatio, old.get(logRatio)[0] + Math.log(factor)));
  }
}
