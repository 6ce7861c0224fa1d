package eigenlight.optics;

import static eigenlight.optics.Lanes.all;
import static eigenlight.optics.Lanes.load;

import jdk.incubator.vector.FloatVector;

/** Every arm's weight times its shifter's {@code e^(iφ)}, worked out once a step. */
final class Taps {
  // Adding and subtracting 1.5·2²³ rounds a float to a whole number.
  private static final float ROUNDER = 12_582_912f;
  // 2π in two parts; the first is short, so that whole turns come off exactly.
  private static final float TURN_HIGH = 6.28125f;
  private static final float TURN_LOW = (float) (2 * Math.PI - TURN_HIGH);
  // Taylor series in h², highest term first: exact to a float for |h| ≤ π/2.
  private static final float[] SINE = series(1);
  private static final float[] COSINE = series(0);

  final float[] re;
  final float[] im;
  final float[] conjugateIm;

  /** Radians added to each phase. */
  final float[] noise;

  private final int padded;
  private final float[] armRe;
  private final float[] armIm;
  private final float[] halfAngle;
  private final float[] halfSine;
  private final float[] halfCosine;

  Taps(int phases) {
    padded = Lanes.roundUp(phases, Lanes.COUNT);
    re = new float[2 * padded + 1];
    im = new float[re.length];
    conjugateIm = new float[re.length];
    armRe = new float[2 * padded];
    armIm = new float[2 * padded];
    noise = new float[padded];
    halfAngle = new float[padded];
    halfSine = new float[padded];
    halfCosine = new float[padded];
  }

  /** Sets an arm's weight and returns the index of its tap. */
  int define(int phase, int side, Layer.Arm arm, Hardware.ArmError error) {
    double cos = error.amplitude() * Math.cos(error.radians());
    double sin = error.amplitude() * Math.sin(error.radians());
    int index = side * padded + phase;
    armRe[index] = (float) (arm.re() * cos - arm.im() * sin);
    armIm[index] = (float) (arm.re() * sin + arm.im() * cos);
    return index;
  }

  /** The index of a tap that is always zero. */
  int dark() {
    return 2 * padded;
  }

  /** Takes the phases from the start of a flat parameter vector. */
  void update(float[] values) {
    halve(values);
    evaluate(SINE, halfSine);
    evaluate(COSINE, halfCosine);
    rotate(0);
    rotate(padded);
  }

  private void halve(float[] phases) {
    for (int i = 0; i < padded; i += Lanes.COUNT) {
      FloatVector phase = load(phases, i).add(load(noise, i));
      FloatVector turns = phase.fma(all((float) (0.5 / Math.PI)), all(ROUNDER)).sub(all(ROUNDER));
      FloatVector rest = turns.fma(all(-TURN_LOW), turns.fma(all(-TURN_HIGH), phase));
      rest.mul(all(0.5f)).intoArray(halfAngle, i);
    }
  }

  private void evaluate(float[] c, float[] out) {
    for (int i = 0; i < padded; i += Lanes.COUNT) {
      FloatVector h = load(halfAngle, i);
      FloatVector x = h.mul(h);
      FloatVector high = all(c[0]).fma(x, all(c[1])).fma(x, all(c[2])).fma(x, all(c[3]));
      high.fma(x, all(c[4])).fma(x, all(c[5])).fma(x, all(c[6])).intoArray(out, i);
    }
  }

  private void rotate(int start) {
    for (int i = 0; i < padded; i += Lanes.COUNT) {
      FloatVector s = load(halfSine, i).mul(load(halfAngle, i));
      FloatVector c = load(halfCosine, i);
      FloatVector cos = c.sub(s).mul(c.add(s));
      FloatVector sin = s.mul(c.add(c));
      FloatVector a = load(armRe, start + i);
      FloatVector b = load(armIm, start + i);
      a.mul(cos).sub(b.mul(sin)).intoArray(re, start + i);
      FloatVector imaginary = a.fma(sin, b.mul(cos));
      imaginary.intoArray(im, start + i);
      imaginary.neg().intoArray(conjugateIm, start + i);
    }
  }

  private static float[] series(int lowestPower) {
    float[] terms = new float[7];
    double term = 1;
    for (int k = 0; k < terms.length; k++) {
      terms[terms.length - 1 - k] = (float) term;
      term /= -(2.0 * k + lowestPower + 1) * (2 * k + lowestPower + 2);
    }
    return terms;
  }
}
