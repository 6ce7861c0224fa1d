package eigenlight.engine;

import static eigenlight.engine.Tiles.CHANNEL;
import static eigenlight.engine.Tiles.ROW;

import eigenlight.optics.Hardware;
import eigenlight.optics.Network;

/**
 * Makes one pass's phases affine in its inputs, and sends the laser's light into the chip. The
 * gradient passes straight through the DAC's steps.
 */
final class PhaseFeed implements Stage {
  private final Shifters shifters;
  private final AffineStage affine;
  private final Phases.Dac dac;
  private final int sources;
  private final float[] laser;
  private final float[][] out;
  private final Gaussians gaussians = new Gaussians();
  private float noise;

  PhaseFeed(Workspace work, Network network, int pass, Hardware hardware, Shifters shifters) {
    this.shifters = shifters;
    affine =
        new AffineStage(
            work,
            network.feedInputs(pass),
            network.features(),
            network.firstWeight(pass),
            network.firstPhase(pass),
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
    gaussians.seed(seed);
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
        gaussians.add(noise, phases[b], shifters.count);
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
}
