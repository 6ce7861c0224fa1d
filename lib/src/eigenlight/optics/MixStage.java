package eigenlight.optics;

import static eigenlight.optics.Lanes.all;
import static eigenlight.optics.Tiles.CHANNEL;
import static eigenlight.optics.Tiles.ROW;
import static eigenlight.optics.Tiles.bounded;
import static eigenlight.optics.Tiles.load;
import static eigenlight.optics.Tiles.store;

import jdk.incubator.vector.FloatVector;

/**
 * Any layer with phase shifters. Each output is the sum of two arms and each input feeds two, so
 * one kernel serves both directions: backwards it runs on the transposed plan, conjugated.
 */
final class MixStage implements Stage {
  // A plan holds, for each channel that it writes: tap, source offset, tap, source offset.
  private static final int ENTRY = 4;

  private final Workspace work;
  private final Taps taps;
  private final int firstPhase;
  private final int width;
  private final int[] plan;
  private final int[] transposed;
  private final float[][] out;
  private float[][] in = {};

  MixStage(Workspace work, Taps taps, Hardware hardware, Layer layer, int width, int firstPhase) {
    this.work = work;
    this.taps = taps;
    this.firstPhase = firstPhase;
    this.width = width;
    out = work.tile(2 * layer.widthAfter(width));
    plan = new int[ENTRY * layer.widthAfter(width)];
    transposed = new int[ENTRY * width];
    for (int i = 0; i < plan.length; i += 2) {
      plan[i] = taps.dark();
    }
    for (int channel = 0; channel < width; channel++) {
      for (int side = 0; side < 2; side++) {
        Layer.Arm arm = layer.arm(width, channel, side);
        int phase = firstPhase + channel;
        int tap = taps.define(phase, side, arm, hardware.arm(phase, side));
        transposed[ENTRY * channel + 2 * side] = tap;
        transposed[ENTRY * channel + 2 * side + 1] = arm.target() * CHANNEL;
        if (arm.re() != 0 || arm.im() != 0) {
          int slot = ENTRY * arm.target() + (plan[ENTRY * arm.target()] == taps.dark() ? 0 : 2);
          plan[slot] = tap;
          plan[slot + 1] = channel * CHANNEL;
        }
      }
    }
  }

  @Override
  public float[][] forward(float[][] tile, int blocks) {
    in = tile;
    for (int b = 0; b < blocks; b++) {
      mix(plan, taps.re, taps.im, tile[b], out[b]);
    }
    return out;
  }

  @Override
  public float[][] backward(float[][] gradient, int blocks) {
    float[][] result = work.spare(gradient);
    for (int b = 0; b < blocks; b++) {
      mix(transposed, taps.re, taps.conjugateIm, gradient[b], result[b]);
      torque(in[b], result[b], b == 0 ? 0 : 1);
    }
    for (int channel = 0; channel < width; channel++) {
      work.gradient[firstPhase + channel] += Tiles.sum(work.sums, channel * Lanes.COUNT);
    }
    return result;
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
