package eigenlight.train;

import eigenlight.engine.Adam;
import eigenlight.engine.Engine;
import eigenlight.io.InputException;
import eigenlight.optics.Network;
import eigenlight.optics.Parameters;
import eigenlight.optics.Part;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** One descent from one start: Adam over the batches, epoch by epoch. */
final class Trainer {
  static final double FIRST_SKIP_WEIGHT = 0.5;
  // The share of a descent after which skips are gone.
  private static final double SKIPS_END = 0.4;
  private static final double FIRST_GAIN_RATE = 0.05;

  private final Recipe recipe;
  private final Task task;
  private final SplittableRandom random;
  private final Engine engine;
  private final Adam adam;
  private final int[] sequence;
  private final int batchSize;
  private final long steps;
  private final Network network;
  private long step;

  Trainer(Recipe recipe, Task task, long steps, Parameters start, SplittableRandom random) {
    this.recipe = recipe;
    this.task = task;
    this.steps = steps;
    this.random = random;
    network = start.network();
    batchSize = Math.min(recipe.batchSize(), task.size);
    engine = new Engine(start, task.hardware, batchSize, recipe.skips());
    engine.setOutputUnits(task.units.outputCentres, task.units.outputSpread);
    adam = new Adam(rateFactors(), recipe.beta2());
    if (recipe.followsAxes(network)) {
      for (int pass = 0; pass < network.passes(); pass++) {
        adam.followAxesOf(
            network.firstWeight(pass), network.fedHeaters(), network.feedInputs(pass));
      }
      adam.followAxesOf(Part.PORT_SCALES.start(network), network.outputs(), network.signals());
    }
    sequence = IntStream.range(0, task.size).toArray();
    engine.load(task.inputs, task.targets, sequence, 0, batchSize);
  }

  /** The epochs of the whole descent. The last may be cut short. */
  int epochs() {
    return (int) (1 + (steps - 1) / (1 + (task.size - 1) / batchSize));
  }

  Regressor snapshot() {
    return new Regressor(engine.parameters(), task.units, task.hardware);
  }

  /** Trains for one epoch, allocating nothing. */
  void epoch() {
    boolean shuffles = batchSize < task.size;
    if (shuffles) {
      shuffle();
    }
    for (int from = 0; from < task.size && step < steps; from += batchSize) {
      if (shuffles) {
        int count = Math.min(batchSize, task.size - from);
        engine.load(task.inputs, task.targets, sequence, from, count);
      }
      step();
    }
  }

  private void step() {
    Parallel.checkStopped();
    double time = (double) step++ / steps;
    engine.setSkipWeight(FIRST_SKIP_WEIGHT * Math.max(0, 1 - time / SKIPS_END));
    // Fading skips change the power, so gains follow at least until they are gone.
    double gainsEnd = Math.max(recipe.gainsFollow(), recipe.skips() ? SKIPS_END : 0);
    double alpha = time < gainsEnd ? FIRST_GAIN_RATE * (1 - time / gainsEnd) : 0;
    engine.steerGains(alpha, recipe.start().drive());
    if (recipe.phaseNoise() > 0) {
      engine.drawPhaseNoise(recipe.phaseNoise(), random);
    }
    if (!Double.isFinite(engine.differentiate(task.loss))) {
      throw new InputException(
          "training stopped at step "
              + step
              + ": the loss is not finite. A deep lossy mesh needs"
              + " gain layers, and any mesh may need a lower rate");
    }
    adam.step(engine.values(), engine.gradient(), recipe.rateAt(step - 1, steps, network));
    recipe.constraint().accept(engine.values());
  }

  private void shuffle() {
    for (int i = sequence.length - 1; i > 0; i--) {
      int other = random.nextInt(i + 1);
      int held = sequence[i];
      sequence[i] = sequence[other];
      sequence[other] = held;
    }
  }

  private float[] rateFactors() {
    float[] factors = new float[engine.values().length];
    Arrays.fill(factors, 1);
    for (Part part : Part.values()) {
      int start = part.start(network);
      Arrays.fill(factors, start, start + part.size(network), (float) recipe.rateFactor(part));
    }
    // Adam moves every weight by about the rate, and so a fed phase by √inputs times that.
    for (int pass = 0; !recipe.followsAxes(network) && pass < network.passes(); pass++) {
      for (int i = network.firstWeight(pass); i < network.firstWeight(pass + 1); i++) {
        factors[i] *= (float) (1 / Math.sqrt(network.feedInputs(pass)));
      }
    }
    return factors;
  }
}
