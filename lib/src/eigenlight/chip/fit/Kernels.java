package eigenlight.chip.fit;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;

/**
 * Vector kernels on rows that hold one number for each of {@link #BATCH} readings. Sums are kept
 * lane by lane until {@link #drain}, because the order of a vector's own reduction changes when the
 * JIT compiles it, and a fit would then depend on timing.
 */
final class Kernels {
  static final int BATCH = 64;

  private static final VectorSpecies<Float> SPECIES =
      FloatVector.SPECIES_PREFERRED.length() <= BATCH / 4
          ? FloatVector.SPECIES_PREFERRED
          : FloatVector.SPECIES_512;
  private static final int LANES = SPECIES.length();

  private Kernels() {}

  static float[][] rows(int count) {
    return new float[count][BATCH];
  }

  /** Room for this many sums. */
  static float[] sums(int count) {
    return new float[count * LANES];
  }

  /** {@code out = constant + a·x + b·y}. */
  static void combine(double constant, double a, float[] x, double b, float[] y, float[] out) {
    for (int i = 0; i < BATCH; i += LANES) {
      load(y, i).fma(all(b), load(x, i).fma(all(a), all(constant))).intoArray(out, i);
    }
  }

  /** {@code out += a·x}. */
  static void add(double a, float[] x, float[] out) {
    for (int i = 0; i < BATCH; i += LANES) {
      load(x, i).fma(all(a), load(out, i)).intoArray(out, i);
    }
  }

  static void square(float[] x, float[] out) {
    for (int i = 0; i < BATCH; i += LANES) {
      load(x, i).mul(load(x, i)).intoArray(out, i);
    }
  }

  /** {@code out += Σ weights[k]·rows[chosen[k]]}, four vectors at a time to hide the latency. */
  static void addAll(double[] weights, float[][] rows, int[] chosen, float[] out) {
    for (int i = 0; i < BATCH; i += 4 * LANES) {
      FloatVector a = load(out, i);
      FloatVector b = load(out, i + LANES);
      FloatVector c = load(out, i + 2 * LANES);
      FloatVector d = load(out, i + 3 * LANES);
      for (int k = 0; k < chosen.length; k++) {
        float[] row = rows[chosen[k]];
        FloatVector weight = all(weights[k]);
        a = load(row, i).fma(weight, a);
        b = load(row, i + LANES).fma(weight, b);
        c = load(row, i + 2 * LANES).fma(weight, c);
        d = load(row, i + 3 * LANES).fma(weight, d);
      }
      a.intoArray(out, i);
      b.intoArray(out, i + LANES);
      c.intoArray(out, i + 2 * LANES);
      d.intoArray(out, i + 3 * LANES);
    }
  }

  /** Adds {@code Σ x·y} to one of the sums. */
  static void dot(float[] x, float[] y, float[] sums, int which) {
    FloatVector sum = load(sums, which * LANES);
    for (int i = 0; i < BATCH; i += LANES) {
      sum = load(x, i).fma(load(y, i), sum);
    }
    sum.intoArray(sums, which * LANES);
  }

  /** Adds {@code Σ x} to one of the sums. */
  static void sum(float[] x, float[] sums, int which) {
    FloatVector sum = load(sums, which * LANES);
    for (int i = 0; i < BATCH; i += LANES) {
      sum = load(x, i).add(sum);
    }
    sum.intoArray(sums, which * LANES);
  }

  /** Returns one of the sums, and sets it back to zero. */
  static double drain(float[] sums, int which) {
    float even = 0;
    float odd = 0;
    for (int i = which * LANES; i < (which + 1) * LANES; i += 2) {
      even += sums[i];
      odd += sums[i + 1];
    }
    all(0).intoArray(sums, which * LANES);
    return even + odd;
  }

  private static FloatVector load(float[] array, int at) {
    return FloatVector.fromArray(SPECIES, array, at);
  }

  private static FloatVector all(double value) {
    return FloatVector.broadcast(SPECIES, (float) value);
  }
}
