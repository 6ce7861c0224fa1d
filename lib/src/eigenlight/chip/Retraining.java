package eigenlight.chip;

import eigenlight.data.Dataset;
import eigenlight.optics.ChipDesign;
import eigenlight.optics.Detector;
import eigenlight.optics.Light;
import eigenlight.optics.Loss;
import eigenlight.optics.Parameters;
import eigenlight.optics.Part;
import eigenlight.train.Model;
import eigenlight.train.Recipe;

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
  private static final int ADAPTING_SAMPLES = 6_000_000;

  /** An RMSE within this factor of the ideal needs no second, bolder attempt. */
  private static final double RECOVERED = 1.02;

  private final Dataset data;
  private final Recipe recipe;
  private final double pace;

  Retraining(Model model, Dataset data, double pace, long seed) {
    this.pace = pace;
    this.data = data;
    Recipe best = Recipe.best().restarts(1).phaseNoise(PHASE_NOISE).seed(seed);
    recipe =
        model.network().detector() == Detector.RATIO
            ? best.loss(Loss.SQUARED).phaseNoise(PAPER_PHASE_NOISE)
            : best;
  }

  /** Moves as far as the flaws call for. */
  TunedModel adapt(TunedModel start) {
    TunedModel adapted = retrain(start, ADAPTING_RATE, ADAPTING_SAMPLES);
    if (error(adapted) < RECOVERED * start.model().evaluate(data.validation()).rmse()) {
      return adapted;
    }
    // With too weak a laser most inputs are clipped, and a clipped input has little gradient.
    double share = Math.min(1, start.twin().laser() / laserNeeded(start.model(), data));
    TunedModel dimmed =
        retrain(start.with(dimmed(start.model(), share)), 3 * ADAPTING_RATE, 3 * ADAPTING_SAMPLES);
    return error(dimmed) < error(adapted) ? dimmed : adapted;
  }

  /** Stays near the settings at which the twin was refitted. */
  TunedModel polish(TunedModel start) {
    return retrain(start, POLISHING_RATE, ADAPTING_SAMPLES / 3);
  }

  private TunedModel retrain(TunedModel start, double rate, int samples) {
    Recipe plan = recipe.rate(pace * rate).epochs(Math.max(1, samples / data.training().size()));
    return start.with(plan.retrain(start.model(), start.hardware, data));
  }

  private static double error(TunedModel tuned) {
    return tuned.model().origin().validationRmse();
  }

  /** The laser level at which the inputs reach every field that the model asks for in training. */
  static double laserNeeded(Model model, Dataset data) {
    Light light = model.light(data.training().first(2500));
    double brightest = 0;
    for (int sample = 0; sample < light.samples(); sample++) {
      for (int k = 0; k < model.network().mesh().inputs(); k++) {
        brightest = Math.max(brightest, light.intensity(0, sample, k));
      }
    }
    return brightest / (ChipDesign.FULL_FIELD * ChipDesign.FULL_FIELD);
  }

  /** The model with this share of its light. Without an absorber or a limit it is equivalent. */
  static Model dimmed(Model model, double share) {
    Parameters old = model.parameters();
    return model.with(
        old.with(Part.LOG_INPUT_RATIO, old.get(Part.LOG_INPUT_RATIO)[0] + Math.log(share))
            .with(Part.LOG_OUTPUT_RATIO, old.get(Part.LOG_OUTPUT_RATIO)[0] - Math.log(share)));
  }
}
