package eigenlight.chip;

import eigenlight.data.Examples;
import eigenlight.optics.ChipDesign;
import eigenlight.optics.Detector;
import eigenlight.optics.Feed;
import eigenlight.optics.Light;
import eigenlight.optics.Loss;
import eigenlight.optics.Network;
import eigenlight.optics.Parameters;
import eigenlight.optics.Part;
import eigenlight.train.Progress;
import eigenlight.train.Recipe;
import eigenlight.train.Regressor;
import java.util.List;

/** Goes on training a regressor with a twin's flaws built in. It takes no readings. */
final class Retraining {
  /** Radians. A refitted twin knows each phase to about a quarter of this. */
  private static final double PHASE_NOISE = 0.01;

  /** The paper's networks rely on near-perfect cancellation, which more noise would undo. */
  private static final double PAPER_PHASE_NOISE = 0.003;

  private static final double ADAPTING_RATE = 0.003;
  private static final double POLISHING_RATE = 0.0005;

  /** An RMSE within this factor of the ideal needs no bolder attempt. */
  private static final double RECOVERED = 1.05;

  private static final double MOST_STEPS_A_ROW = 15;

  private final double pace;
  private final int adaptingSteps;
  private final long seed;

  Retraining(double pace, int adaptingSteps, long seed) {
    this.pace = pace;
    this.adaptingSteps = adaptingSteps;
    this.seed = seed;
  }

  /** Moves as far as the flaws call for: gently first, and then boldly if that falls short. */
  TunedRegressor adapt(TunedRegressor start, Progress progress) {
    Network network = start.regressor().network();
    TunedRegressor best = retrain(start, start.regressor(), ADAPTING_RATE, 1, progress.part(0.4));
    List<Double> rates = boldRates(network);
    for (double rate : rates) {
      Progress part = progress.part(0.6 / rates.size());
      if (best.ownRmse() < RECOVERED * start.ownRmse()) {
        part.advance(1);
        continue;
      }
      Regressor from = best.regressor();
      if (!network.feed().setsPhases()) {
        // With too weak a laser most inputs are clipped, and a clipped input has little gradient.
        double needed = laserNeeded(start.regressor(), start.data().training());
        from = dimmed(start.regressor(), Math.min(1, start.twin().laser() / needed));
      }
      TunedRegressor bold = retrain(start, from, rate, 3, part);
      best = bold.ownRmse() < best.ownRmse() ? bold : best;
    }
    return best;
  }

  /**
   * The higher rates shake the phases loose, which amounts to a fresh start through the twin. That
   * is needed where waveguides have fixed phases that no heater makes up for, and where phases must
   * jump the gap in a weak heater's reach.
   */
  private static List<Double> boldRates(Network network) {
    if (network.passes() > 1) {
      return List.of(0.03);
    }
    return network.feed() == Feed.PHASES ? List.of(0.1, 0.01) : List.of(0.01);
  }

  /** Stays near the settings at which the twin was refitted. */
  TunedRegressor polish(TunedRegressor start, Progress progress) {
    return retrain(start, start.regressor(), POLISHING_RATE, 1.0 / 3, progress);
  }

  /**
   * Trains {@code from} for the twin and on the rows that {@code task} holds.
   *
   * @param length as a multiple of the first, gentle training's
   */
  private TunedRegressor retrain(
      TunedRegressor task, Regressor from, double rate, double length, Progress progress) {
    Twin twin = task.twin();
    Examples training = task.data().training();
    HeaterLimits limits = new HeaterLimits(onDesign(from, twin.design()), twin, training);
    int steps = (int) Math.ceil(length * steps(from.network(), training));
    Recipe recipe =
        Recipe.best(from.network().passes())
            .restarts(1)
            .gainsFollow(0)
            .phaseNoise(PHASE_NOISE)
            .seed(seed);
    // A power's relative noise is twice its amplitude's.
    double meters = 2 * Math.sqrt(twin.noise.proportional());
    if (meters > recipe.loss().detectorNoise()) {
      recipe = recipe.loss(recipe.loss().withDetectorNoise(Math.min(1, meters)));
    }
    if (from.network().detector() == Detector.RATIO) {
      recipe = recipe.loss(Loss.SQUARED).phaseNoise(PAPER_PHASE_NOISE);
    }
    Regressor start = limits.start;
    if (from.network().feed().setsPhases()) {
      start = start.forLight(light(start, training) / light(from, training));
    }
    recipe = recipe.rate(pace * rate).steps(steps).constraint(limits::constrain).progress(progress);
    return task.with(recipe.refit(start, training, task.data().validation()));
  }

  /**
   * A long training would learn a small table by heart. A step of several passes has a larger batch
   * and a better direction, so a tenth as many will do.
   */
  private double steps(Network network, Examples training) {
    double steps = network.passes() == 1 ? adaptingSteps : adaptingSteps / 10.0;
    return Math.min(steps, MOST_STEPS_A_ROW * training.size());
  }

  /**
   * The chip's own heaters, losses and nonlinearity, in place of those that training assumed. No
   * reading sets a gain, so the twin holds whatever the chip's amplifiers do, and each β is 1.
   */
  private static Regressor onDesign(Regressor regressor, ChipDesign design) {
    Network network = regressor.network().with(design);
    return regressor.with(
        Parameters.of(network, regressor.parameters().flat()).with(Part.GAINS, 1));
  }

  /** The mean light at all outputs together. */
  private static double light(Regressor regressor, Examples rows) {
    Light light = regressor.light(rows.first(200).inputs());
    return light.power(light.outputDepth());
  }

  /** The laser level at which the inputs reach every field that a feed of fields asks for. */
  static double laserNeeded(Regressor regressor, Examples rows) {
    Light light = regressor.light(rows.first(2500).inputs());
    double brightest = 0;
    for (int sample = 0; sample < light.samples(); sample++) {
      for (int k = 0; k < regressor.network().chip().inputs(); k++) {
        brightest = Math.max(brightest, light.intensity(0, sample, k));
      }
    }
    return brightest / (ChipDesign.FULL_FIELD * ChipDesign.FULL_FIELD);
  }

  /** A feed of fields with this share of its light. With no absorber or clip it is equivalent. */
  static Regressor dimmed(Regressor regressor, double share) {
    Parameters old = regressor.parameters();
    double ratio = old.get(Part.LOG_INPUT_RATIO)[0] + Math.log(share);
    return regressor.with(old.with(Part.LOG_INPUT_RATIO, ratio)).forLight(share);
  }
}
