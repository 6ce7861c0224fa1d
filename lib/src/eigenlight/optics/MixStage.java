package eigenlight.optics;

import static eigenlight.optics.Lanes.all;
import static eigenlight.optics.Lanes.load;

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
  private final float[] out;
  private float[] in = {};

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
        transposed[ENTRY * channel + 2 * side + 1] = 2 * arm.target() * work.stride;
        if (arm.re() != 0 || arm.im() != 0) {
          int slot = ENTRY * arm.target() + (plan[ENTRY * arm.target()] == taps.dark() ? 0 : 2);
          plan[slot] = tap;
          plan[slot + 1] = 2 * channel * work.stride;
        }
      }
    }
  }

  @Override
  public float[] forward(float[] tile, int count) {
    in = tile;
    for (int s = 0; s < count; s += Lanes.COUNT) {
      mix(plan, 1, in, out, s);
    }
    return out;
  }

  @Override
  public float[] backward(float[] gradient, int count) {
    float[] result = work.spare(gradient);
    for (int s = 0; s < count; s += Lanes.COUNT) {
      mix(transposed, -1, gradient, result, s);
    }
    torque(result, count);
    for (int channel = 0; channel < width; channel++) {
      work.gradient[firstPhase + channel] += Lanes.sum(work.sums, channel * Lanes.COUNT);
    }
    return result;
  }

  private void mix(int[] entries, float sign, float[] from, float[] to, int sample) {
    int stride = work.stride;
    float[] re = taps.re;
    float[] im = taps.im;
    FloatVector plus = all(sign);
    for (int e = 0, at = sample; e < entries.length; e += ENTRY, at += 2 * stride) {
      int a = entries[e + 1] + sample;
      int b = entries[e + 3] + sample;
      FloatVector aRe = load(from, a);
      FloatVector aIm = load(from, a + stride);
      FloatVector bRe = load(from, b);
      FloatVector bIm = load(from, b + stride);
      FloatVector aCos = all(re[entries[e]]);
      FloatVector aSin = all(im[entries[e]]);
      FloatVector bCos = all(re[entries[e + 2]]);
      FloatVector bSin = all(im[entries[e + 2]]);
      aIm.fma(aSin, bIm.mul(bSin)).fma(all(-sign), aRe.fma(aCos, bRe.mul(bCos))).intoArray(to, at);
      aRe.fma(aSin, bRe.mul(bSin))
          .fma(plus, aIm.fma(aCos, bIm.mul(bCos)))
          .intoArray(to, at + stride);
    }
  }

  // dL/dφ = Im(conj(z)·g), with the field z and its gradient g before the shifter.
  private void torque(float[] g, int count) {
    int stride = work.stride;
    float[] z = in;
    float[] sums = work.sums;
    for (int s = 0; s < count; s += Lanes.COUNT) {
      FloatVector keep = all(s == 0 ? 0 : 1);
      for (int channel = 0; channel < width; channel++) {
        int at = 2 * channel * stride + s;
        FloatVector sum = load(z, at).mul(load(g, at + stride));
        sum = sum.sub(load(z, at + stride).mul(load(g, at)));
        load(sums, channel * Lanes.COUNT).fma(keep, sum).intoArray(sums, channel * Lanes.COUNT);
      }
    }
  }
}
