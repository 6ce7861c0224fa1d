package eigenlight.data;

/**
 * A matrix brought into a domain by steps that change its eigenvalues in a known way: each original
 * eigenvalue is {@code shift + scale ×} an eigenvalue of {@code matrix}.
 */
public record Placement(SymmetricMatrix matrix, double scale, double shift) {

  static Placement asItIs(SymmetricMatrix matrix) {
    return new Placement(matrix, 1, 0);
  }

  /** Subtracts {@code shift} from the diagonal, then makes the largest element {@code largest}. */
  static Placement stretched(SymmetricMatrix matrix, double shift, double largest) {
    double[] upper = matrix.upper();
    for (int row = 0, at = 0; row < matrix.order(); at += matrix.order() - row++) {
      upper[at] -= shift;
    }
    double now = SymmetricMatrix.ofUpper(upper).largestElement();
    for (int i = 0; now > 0 && i < upper.length; i++) {
      upper[i] = upper[i] / now * largest;
    }
    return new Placement(SymmetricMatrix.ofUpper(upper), now / largest, shift);
  }

  /** These steps, and then further ones that were taken on {@link #matrix}. */
  public Placement then(Placement next) {
    return new Placement(next.matrix, scale * next.scale, restore(next.shift));
  }

  /** An original eigenvalue, from one of the placed matrix. */
  public double restore(double eigenvalue) {
    return shift + scale * eigenvalue;
  }
}
