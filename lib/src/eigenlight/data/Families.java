package eigenlight.data;

import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.RandomMatrices_DDRM;

/** Endless seeded streams of random matrices. */
public final class Families {
  private Families() {}

  /** Uniform real elements from 0 to {@code range}, with no negative eigenvalue. */
  public static Supplier<SymmetricMatrix> real(int order, double range, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    return () -> semidefinite(order, range, false, random);
  }

  /** Uniform whole elements from 0 to {@code range}, with no negative eigenvalue. */
  public static Supplier<SymmetricMatrix> integer(int order, int range, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    return () -> semidefinite(order, range + 1, true, random);
  }

  /** Independent normal elements. */
  public static Supplier<SymmetricMatrix> normal(int order, double sigma, long seed) {
    // Random's Gaussians are specified, so every Java version draws the same ones.
    Random random = new Random(seed);
    return () -> SymmetricMatrix.of(order, (i, j) -> sigma * random.nextGaussian());
  }

  /** Uniform elements from −1 to 1. */
  public static Supplier<SymmetricMatrix> uniform(int order, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    return () -> SymmetricMatrix.of(order, (i, j) -> 2 * random.nextDouble() - 1);
  }

  /**
   * Half uniform signed matrices, and half the kinds that people bring and uniform draws all but
   * never hit: sparse, nearly diagonal, small whole numbers, repeated eigenvalues, and all elements
   * nearly equal.
   */
  static Supplier<SymmetricMatrix> assorted(int order, long seed) {
    Random random = new Random(seed);
    Supplier<SymmetricMatrix> uniform = uniform(order, seed);
    return () -> {
      SymmetricMatrix a = uniform.get();
      double weak = Math.max(0, 1.3 * random.nextDouble() - 0.3);
      int side = random.nextBoolean() ? 1 : -1;
      return switch (random.nextInt(10)) {
        case 0 -> SymmetricMatrix.of(order, (i, j) -> random.nextBoolean() ? 0 : a.get(i, j));
        case 1 -> SymmetricMatrix.of(order, (i, j) -> a.get(i, j) * (i == j ? 1 : weak));
        case 2 -> SymmetricMatrix.of(order, (i, j) -> Math.rint(a.get(i, j) * (1 + weak)) + 0.0);
        case 3 -> degenerate(order, random);
        case 4 -> SymmetricMatrix.of(order, (i, j) -> side + 0.4 * weak * a.get(i, j));
        default -> a;
      };
    };
  }

  private static SymmetricMatrix degenerate(int order, Random random) {
    double[] spectrum = new double[order];
    for (int i = 0; i < order; i++) {
      spectrum[i] = i == 0 ? 2 : random.nextInt(3) - 1;
    }
    DMatrixRMaj a = RandomMatrices_DDRM.symmetricWithEigenvalues(order, random, spectrum);
    return SymmetricMatrix.of(order, a::get);
  }

  private static SymmetricMatrix semidefinite(
      int order, double bound, boolean whole, SplittableRandom random) {
    double[] upper = new double[SymmetricMatrix.elements(order)];
    double[] scratch = new double[upper.length];
    do {
      for (int i = 0; i < upper.length; i++) {
        double value = bound * random.nextDouble();
        upper[i] = whole ? Math.floor(value) : value;
      }
      System.arraycopy(upper, 0, scratch, 0, upper.length);
    } while (!SymmetricMatrix.isSemidefinite(order, scratch));
    return SymmetricMatrix.ofUpper(upper);
  }
}
