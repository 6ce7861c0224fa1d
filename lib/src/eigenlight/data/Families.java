package eigenlight.data;

import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Supplier;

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
   * Uniform signed matrices, mixed with the kinds that people bring and uniform draws never hit.
   */
  static Supplier<SymmetricMatrix> assorted(Question question, long seed) {
    Random random = new Random(seed);
    MatrixKind[] kinds = MatrixKind.values();
    return () -> {
      MatrixKind kind =
          random.nextInt(5) < 2 ? MatrixKind.UNIFORM : kinds[random.nextInt(kinds.length)];
      return question.hermitian()
          ? kind.drawHermitian(question.order(), random)
          : kind.draw(question.order(), random);
    };
  }

  /** Hermitian matrices of one kind. */
  public static Supplier<SymmetricMatrix> hermitian(MatrixKind kind, int order, long seed) {
    Random random = new Random(seed);
    return () -> kind.drawHermitian(order, random);
  }

  /** Matrices of one kind. */
  public static Supplier<SymmetricMatrix> of(MatrixKind kind, int order, long seed) {
    Random random = new Random(seed);
    return () -> kind.draw(order, random);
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
