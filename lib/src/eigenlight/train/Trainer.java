package eigenlight.train;

import eigenlight.io.InputException;
import eigenlight.optics.Batch;
import eigenlight.optics.Engine;
import eigenlight.optics.Hardware;
import eigenlight.optics.Loss;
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
  private final Examples examples;
  private final Loss loss;
  private final SplittableRandom random;
  private final Engine engine;
  private final Batch batch;
  private final Adam adam;
  private final int[] sequence;
  private final int batchSize;
  private final long steps;
  private long step;

  Trainer(
      Recipe recipe,
      Parameters start,
      Hardware hardware,
      Examples examples,
      Loss loss,
      SplittableRandom random) {
    this.recipe = recipe;
    this.examples = examples;
    this.loss = loss;
    this.random = random;
    batchSize = Math.min(recipe.batchSize(), examples.size);
    engine = new Engine(start, hardware, batchSize, recipe.skips());
    batch = engine.newBatch();
    adam = new Adam(paces(start.network(), hardware), recipe.beta2());
    sequence = IntStream.range(0, examples.size).toArray();
    steps = (long) recipe.epochs() * ((examples.size + batchSize - 1) / batchSize);
    examples.fill(batch, sequence, 0, batchSize);
  }

  Parameters parameters() {
    return engine.parameters();
  }

  /** Trains for one epoch, allocating nothing, and returns the mean of its batches' losses. */
  double epoch() {
    boolean shuffles = batchSize < examples.size;
    if (shuffles) {
      shuffle();
    }
    double total = 0;
    for (int from = 0; from < examples.size; from += batchSize) {
      int count = Math.min(batchSize, examples.size - from);
      if (shuffles) {
        examples.fill(batch, sequence, from, count);
      }
      total += count * step();
    }
    return total / examples.size;
  }

  private double step() {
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
    double value = engine.differentiate(batch, loss);
    if (!Double.isFinite(value)) {
      throw new InputException(
          "training stopped at step "
              + step
              + ": the loss is not finite. A deep lossy mesh needs"
              + " gain layers, and any mesh may need a lower rate");
    }
    double decay = recipe.anneals() ? 0.5 + 0.5 * Math.cos(Math.PI * time) : 1;
    adam.step(engine.values(), engine.gradient(), recipe.rate() * decay);
    return value;
  }

  private void shuffle() {
    for (int i = sequence.length - 1; i > 0; i--) {
      int other = random.nextInt(i + 1);
      int held = sequence[i];
      sequence[i] = sequence[other];
      sequence[other] = held;
    }
  }

  private float[] paces(Network network, Hardware hardware) {
    float[] paces = new float[engine.values().length];
    Arrays.fill(paces, 1);
    for (int phase = 0, count = Part.PHASES.size(network); phase < count; phase++) {
      paces[phase] = hardware.isStuck(phase) ? 0 : (float) recipe.phasePace();
    }
    return paces;
  }
}
