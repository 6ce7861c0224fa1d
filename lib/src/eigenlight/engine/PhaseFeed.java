package eigenlight.engine;

import static eigenlight.engine.Lanes.all;
import static eigenlight.engine.Tiles.CHANNEL;
import static eigenlight.engine.Tiles.ROW;
import static eigenlight.engine.Tiles.bounded;
import static eigenlight.engine.Tiles.load;
import static eigenlight.engine.Tiles.store;

import eigenlight.optics.Hardware;
import eigenlight.optics.Network;
import eigenlight.optics.Part;
import java.util.SplittableRandom;

/**
 * Makes the shifters' phases affine in the features, and sends the laser's light into the chip. The
 * gradient passes straight through the DAC's steps.
 */
final class PhaseFeed implements Stage {
  private static final int NOISE_BITS = 12;

  /** A row of noise is a run of this table from a random place, which costs one load a vector. */
  private static final class Noise {
    static final float[] GAUSSIANS = Tiles.block((1 << NOISE_BITS) + ROW);

    static {
      SplittableRandom random = new SplittableRandom(0);
      // Each value has its negative half the table away, so the noise has no mean.
      int half = 1 << (NOISE_BITS - 1);
      for (int i = 0; i < 2 * half + ROW; i++) {
        float value = i < half ? (float) random.nextGaussian() : -Tiles.at(GAUSSIANS, i - half);
        Tiles.put(GAUSSIANS, i, value);
      }
    }

    private Noise() {}
  }

  private final Shifters shifters;
  private final AffineStage affine;
  private final Phases.Dac dac;
  private final int sources;
  private final float[] laser;
  private final float[][] out;
  private float noise;
  private long state;

  PhaseFeed(Workspace work, Network network, Hardware hardware, Shifters shifters) {
    this.shifters = shifters;
    affine =
        new AffineStage(
            work,
            network.features(),
            Part.WEIGHTS.start(network),
            Part.PHASES.start(network),
            shifters.count,
            shifters.phases);
    dac = Phases.Dac.of(work.chip);
    sources = work.chip.sources();
    out = work.tile(2 * sources);
    laser = Tiles.block(sources * CHANNEL);
    for (int source = 0; source < sources; source++) {
      double field = work.chip.sourceField(source);
      int at = source * CHANNEL;
      Tiles.fill(laser, at, at + ROW, (float) (field * hardware.sourceRe(source)));
      Tiles.fill(laser, at + ROW, at + CHANNEL, (float) (field * hardware.sourceIm(source)));
    }
  }

  /** Gives every phase of every sample a Gaussian error of its own from now on. */
  void setNoise(double radians, long seed) {
    noise = (float) radians;
    state = seed;
  }

  @Override
  public void prepare() {
    affine.prepare();
  }

  @Override
  public float[][] forward(float[][] tile, int blocks) {
    float[][] phases = affine.forward(tile, blocks);
    for (int b = 0; b < blocks; b++) {
      Phases.quantise(phases[b], shifters.count * ROW, dac);
      if (noise > 0) {
        addNoise(phases[b]);
      }
      shifters.update(b);
      Tiles.copy(laser, 0, out[b], 0, sources * CHANNEL);
    }
    return out;
  }

  @Override
  public float[][] backward(float[][] gradient, int blocks) {
    return affine.backward(shifters.phases, blocks);
  }

  @Override
  public void collect() {
    affine.collect();
  }

  private void addNoise(float[] phases) {
    long next = state;
    for (int row = 0; row < shifters.count * ROW; row += ROW) {
      // Knuth's linear congruential generator, whose top bits are its best.
      next = next * 6364136223846793005L + 1442695040888963407L;
      int from = bounded((int) (next >>> (Long.SIZE - NOISE_BITS)));
      for (int v = 0; v < ROW; v += Lanes.COUNT) {
        store(
            phases,
            row + v,
            load(Noise.GAUSSIANS, from + v).fma(all(noise), load(phases, row + v)));
      }
    }
    state = next;
  }
}
