package eigenlight.engine;

import static eigenlight.engine.Lanes.all;
import static eigenlight.engine.Tiles.CHANNEL;
import static eigenlight.engine.Tiles.ROW;
import static eigenlight.engine.Tiles.bounded;
import static eigenlight.engine.Tiles.load;
import static eigenlight.engine.Tiles.store;

import eigenlight.optics.Section;
import jdk.incubator.vector.FloatVector;

/**
 * A section's couplers, with the shifters that all samples share. A pass makes each output the sum
 * of two arms, and only a multiport coupler needs several. One kernel serves both directions:
 * backwards it runs on the transposed plan, conjugated.
 */
final class MixStage implements Stage {
  // A pass holds, for each channel that it writes: tap, source offset, tap, source offset.
  private static final int ENTRY = 4;

  private final Workspace work;
  private final ArmWeights taps;
  private final int width;
  private final int[] shifted;
  private final int[] phases;
  private final int[][] plan;
  private final int[][] transposed;
  private final float[][] out;
  private final float[] partial;
  private float[][] in = {};

  /** The parameters start with the phase of {@code firstHeater}. It is −1 if the phases are fed. */
  MixStage(Workspace work, ArmWeights taps, Section section, int firstHeater) {
    this.work = work;
    this.taps = taps;
    width = section.inputs();
    shifted = new int[firstHeater < 0 ? 0 : section.shifted().size()];
    phases = new int[shifted.length];
    for (int k = 0; k < shifted.length; k++) {
      shifted[k] = section.shifted().get(k);
      phases[k] = section.heaters().get(k) - firstHeater;
    }
    out = work.tile(2 * section.outputs());
    plan = plan(section, true);
    transposed = plan(section, false);
    partial = Tiles.block(plan.length > 1 ? Math.max(width, section.outputs()) * CHANNEL : 0);
  }

  private int[][] plan(Section section, boolean forwards) {
    int channels = forwards ? section.outputs() : width;
    int[][] passes = new int[(section.armsPerChannel() + 1) / 2][ENTRY * channels];
    for (int[] pass : passes) {
      for (int i = 0; i < pass.length; i += 2) {
        pass[i] = taps.dark();
      }
    }
    int[] used = new int[channels];
    for (int i = 0; i < section.arms().size(); i++) {
      Section.Arm arm = section.arms().get(i);
      if (!arm.isLost()) {
        int to = forwards ? arm.target() : arm.source();
        int[] pass = passes[used[to] / 2];
        int slot = ENTRY * to + 2 * (used[to]++ % 2);
        pass[slot] = taps.of(section.firstArm() + i);
        pass[slot + 1] = (forwards ? arm.source() : arm.target()) * CHANNEL;
      }
    }
    return passes;
  }

  @Override
  public float[][] forward(float[][] tile, int blocks) {
    in = tile;
    for (int b = 0; b < blocks; b++) {
      run(plan, taps.im, tile[b], out[b]);
    }
    return out;
  }

  @Override
  public float[][] backward(float[][] gradient, int blocks) {
    float[][] result = work.spare(gradient);
    for (int b = 0; b < blocks; b++) {
      run(transposed, taps.conjugateIm, gradient[b], result[b]);
      if (shifted.length > 0) {
        torque(in[b], result[b], b == 0 ? 0 : 1);
      }
    }
    for (int k = 0; k < shifted.length; k++) {
      work.gradient[phases[k]] += Tiles.sum(work.sums, shifted[k] * Lanes.COUNT);
    }
    return result;
  }

  private void run(int[][] passes, float[] im, float[] from, float[] to) {
    mix(passes[0], taps.re, im, from, to);
    for (int pass = 1; pass < passes.length; pass++) {
      mix(passes[pass], taps.re, im, from, partial);
      Tiles.combine(passes[pass].length / ENTRY, 1, to, 1, partial, to);
    }
  }

  private static void mix(int[] entries, float[] re, float[] im, float[] from, float[] to) {
    for (int e = 0; e < entries.length; e += ENTRY) {
      FloatVector aCos = all(re[entries[e]]);
      FloatVector aSin = all(im[entries[e]]);
      FloatVector bCos = all(re[entries[e + 2]]);
      FloatVector bSin = all(im[entries[e + 2]]);
      int a = bounded(entries[e + 1]);
      int b = bounded(entries[e + 3]);
      int at = e * (CHANNEL / ENTRY);
      for (int v = 0; v < ROW; v += Lanes.COUNT) {
        FloatVector aRe = load(from, a + v);
        FloatVector aIm = load(from, a + v + ROW);
        FloatVector bRe = load(from, b + v);
        FloatVector bIm = load(from, b + v + ROW);
        store(to, at + v, aRe.fma(aCos, bRe.mul(bCos)).sub(aIm.fma(aSin, bIm.mul(bSin))));
        store(to, at + v + ROW, aRe.fma(aSin, bRe.fma(bSin, aIm.fma(aCos, bIm.mul(bCos)))));
      }
    }
  }

  // dL/dφ = Im(conj(z)·g), with the field z and its gradient g before the shifter.
  private void torque(float[] z, float[] g, float keep) {
    float[] sums = work.sums;
    for (int channel = 0; channel < width; channel++) {
      int re = channel * CHANNEL;
      int im = re + ROW;
      FloatVector plus = load(sums, channel * Lanes.COUNT).mul(all(keep));
      plus = load(z, re).fma(load(g, im), plus);
      plus = load(z, re + Lanes.COUNT).fma(load(g, im + Lanes.COUNT), plus);
      FloatVector minus = load(z, im).mul(load(g, re));
      minus = load(z, im + Lanes.COUNT).fma(load(g, re + Lanes.COUNT), minus);
      store(sums, channel * Lanes.COUNT, plus.sub(minus));
    }
  }
}
