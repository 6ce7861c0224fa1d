package eigenlight.data;

import java.util.Random;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.RandomMatrices_DDRM;

/** The kinds of matrix that the signed models train on. */
public enum MatrixKind {
  /** Elements from −1 to 1. */
  UNIFORM,
  /** Most elements are zero. */
  SPARSE,
  NEARLY_DIAGONAL,
  /** Small whole numbers. */
  WHOLE,
  /** Repeated eigenvalues, in a random basis. */
  REPEATED,
  /** Rank 1 or 2, of either sign. */
  LOW_RANK,
  /** Sample covariances of correlated variables with unlike scales. */
  COVARIANCE,
  /** The same with a diagonal of ones. */
  CORRELATION,
  /** A graph's adjacency matrix, weighted or not, of either sign. */
  ADJACENCY,
  /** A graph's Laplacian, weighted or not. */
  LAPLACIAN,
  /**
   * Sites on a line or a loop, coupled to their near neighbours, in order or with some disorder.
   */
  BANDED,
  /** Each diagonal is constant, and the far ones may fade. */
  TOEPLITZ;

  SymmetricMatrix draw(int order, Random random) {
    SymmetricMatrix a = SymmetricMatrix.of(order, (i, j) -> 2 * random.nextDouble() - 1);
    double share = random.nextDouble();
    int sign = random.nextBoolean() ? 1 : -1;
    return switch (this) {
      case UNIFORM -> a;
      case SPARSE ->
          SymmetricMatrix.of(
              order, (i, j) -> random.nextDouble() < 0.3 + 0.4 * share ? a.get(i, j) : 0);
      case NEARLY_DIAGONAL ->
          SymmetricMatrix.of(order, (i, j) -> a.get(i, j) * (i == j ? 1 : share * share));
      case WHOLE -> SymmetricMatrix.of(order, (i, j) -> Math.rint(a.get(i, j) * (1 + share)) + 0.0);
      case REPEATED -> repeated(order, random);
      case LOW_RANK -> gram(order, 1 + random.nextInt(2), 0, 0, sign, random);
      case COVARIANCE -> covariance(order, 1.5 * share, random);
      case CORRELATION -> {
        SymmetricMatrix c = covariance(order, 0, random);
        yield SymmetricMatrix.of(
            order, (i, j) -> i == j ? 1 : c.get(i, j) / Math.sqrt(c.get(i, i) * c.get(j, j)));
      }
      case ADJACENCY -> graph(order, sign, random);
      case LAPLACIAN -> {
        SymmetricMatrix edges = graph(order, -1, random);
        yield SymmetricMatrix.of(order, (i, j) -> i == j ? -rowSum(edges, i) : edges.get(i, j));
      }
      case BANDED -> banded(order, random);
      case TOEPLITZ -> {
        double fading = Math.min(1, 0.3 + share);
        yield SymmetricMatrix.of(order, (i, j) -> a.get(0, j - i) * Math.pow(fading, j - i));
      }
    };
  }

  /** A Hermitian one, with the kind's spectrum or else with its pattern of couplings. */
  SymmetricMatrix drawHermitian(int order, Random random) {
    SymmetricMatrix a = draw(order, random);
    if (this == UNIFORM || this == WHOLE) {
      return SymmetricMatrix.of(order, a::get, draw(order, random)::get);
    } else if (this == REPEATED || this == LOW_RANK || this == COVARIANCE) {
      double[] phases = random.doubles(order, 0, 2 * Math.PI).toArray();
      return rotated(turned(a, (i, j) -> phases[j] - phases[i]), random);
    }
    double flux = Math.PI * Math.min(1, 2 * random.nextDouble());
    return turned(a, SymmetricMatrix.of(order, (i, j) -> flux * random.nextDouble(-1, 1))::get);
  }

  private static SymmetricMatrix turned(SymmetricMatrix a, SymmetricMatrix.Elements radians) {
    return SymmetricMatrix.of(
        a.order(),
        (i, j) -> a.get(i, j) * (i == j ? 1 : Math.cos(radians.at(i, j))),
        (i, j) -> a.get(i, j) * Math.sin(radians.at(i, j)));
  }

  // Qᵀ·A·Q for a random rotation Q.
  private static SymmetricMatrix rotated(SymmetricMatrix a, Random random) {
    if (!a.isComplex()) {
      return a;
    }
    int order = a.order();
    DMatrixRMaj rotation = RandomMatrices_DDRM.orthogonal(order, order, random);
    DMatrixRMaj q = CommonOps_DDRM.kron(CommonOps_DDRM.identity(2), rotation, null);
    DMatrixRMaj b = CommonOps_DDRM.multTransA(q, CommonOps_DDRM.mult(a.realForm(0), q, null), null);
    return SymmetricMatrix.of(order, b::get, (i, j) -> b.get(order + i, j));
  }

  private static SymmetricMatrix banded(int order, Random random) {
    // The coupling at a distance of 0, 1 and 2 sites. The site energies always vary freely.
    double[] bands = {
      random.nextBoolean() ? 0 : 3 * random.nextDouble(),
      random.nextBoolean() ? 1 : -1,
      random.nextInt(3) == 0 ? random.nextDouble(-1, 1) : 0
    };
    double disorder = 2 * Math.pow(Math.max(0, 1.2 * random.nextDouble() - 0.2), 2);
    boolean loop = random.nextBoolean();
    return SymmetricMatrix.of(
        order,
        (i, j) -> {
          int distance = loop ? Math.min(j - i, order + i - j) : j - i;
          double scatter = random.nextDouble(-1, 1);
          return distance >= bands.length
              ? 0
              : bands[distance] * (i == j ? scatter : 1 + disorder * scatter);
        });
  }

  private static SymmetricMatrix repeated(int order, Random random) {
    double[] spectrum = new double[order];
    for (int i = 0; i < order; i++) {
      boolean repeats = i > 0 && random.nextBoolean();
      spectrum[i] = repeats ? spectrum[i - 1] : random.nextGaussian();
    }
    DMatrixRMaj a = RandomMatrices_DDRM.symmetricWithEigenvalues(order, random, spectrum);
    // Rounding would otherwise be all that is left of a multiple of the identity.
    boolean flat = spectrum[0] == spectrum[order - 1];
    return SymmetricMatrix.of(order, (i, j) -> flat ? (i == j ? spectrum[0] : 0) : a.get(i, j));
  }

  private static SymmetricMatrix covariance(int order, double scatter, Random random) {
    double common = random.nextBoolean() ? 0 : 3 * random.nextDouble();
    return gram(order, order + random.nextInt(3 * order), common, scatter, 1, random);
  }

  // The sum of x·xᵀ over draws of x, whose entries share a common factor and differ in scale.
  private static SymmetricMatrix gram(
      int order, int draws, double common, double scatter, int sign, Random random) {
    double[][] x = new double[draws][order];
    double[] shared = random.doubles(draws, -1.7, 1.7).toArray();
    for (int i = 0; i < order; i++) {
      double scale = Math.exp(scatter * random.nextGaussian());
      for (int k = 0; k < draws; k++) {
        x[k][i] = scale * (random.nextGaussian() + common * shared[k]);
      }
    }
    return SymmetricMatrix.of(
        order,
        (i, j) -> {
          double sum = 0;
          for (double[] draw : x) {
            sum += draw[i] * draw[j];
          }
          return sign * sum;
        });
  }

  // Only a few unweighted graphs exist, so most have weights, from nearly equal to very unequal.
  private static SymmetricMatrix graph(int order, int sign, Random random) {
    double density = 0.3 + 0.7 * random.nextDouble();
    double scatter = Math.max(0, 1.3 * random.nextDouble() - 0.3);
    return SymmetricMatrix.of(
        order,
        (i, j) ->
            i == j || random.nextDouble() > density
                ? 0
                : sign * (1 - scatter * scatter * random.nextDouble()));
  }

  private static double rowSum(SymmetricMatrix matrix, int row) {
    double sum = 0;
    for (int column = 0; column < matrix.order(); column++) {
      sum += matrix.get(row, column);
    }
    return sum;
  }
}
