package eigenlight.data;

import java.util.ArrayList;
import java.util.List;

/**
 * A matrix after exact steps, with the way back: each original eigenvalue is {@code shift + scale
 * ×} an eigenvalue of {@link #matrix}. Immutable.
 */
public final class Placement {
  private final SymmetricMatrix matrix;
  private final double scale;
  private final double shift;
  // The changes of basis, the last one first.
  private final List<Basis> bases;

  private Placement(SymmetricMatrix matrix, double scale, double shift, List<Basis> bases) {
    this.matrix = matrix;
    this.scale = scale;
    this.shift = shift;
    this.bases = bases;
  }

  static Placement asItIs(SymmetricMatrix matrix) {
    return new Placement(matrix, 1, 0, List.of());
  }

  static Placement inBasis(SymmetricMatrix matrix, Basis basis) {
    return new Placement(matrix, 1, 0, List.of(basis));
  }

  /**
   * Also subtracts {@code by} from the diagonal, then makes the largest element {@code largest}.
   */
  Placement stretched(double by, double largest) {
    int order = matrix.order();
    double[] elements = matrix.row();
    for (int row = 0, at = 0; row < order; at += order - row++) {
      elements[at] -= by;
    }
    double now = SymmetricMatrix.ofRow(order, elements).largestElement();
    for (int i = 0; now > 0 && i < elements.length; i++) {
      elements[i] = elements[i] / now * largest;
    }
    return new Placement(
        SymmetricMatrix.ofRow(order, elements), scale * (now / largest), restore(by), bases);
  }

  public SymmetricMatrix matrix() {
    return matrix;
  }

  public double scale() {
    return scale;
  }

  public double shift() {
    return shift;
  }

  /** These steps, and then further ones that were taken on {@link #matrix}. */
  public Placement then(Placement next) {
    List<Basis> all = new ArrayList<>(next.bases);
    all.addAll(bases);
    return new Placement(next.matrix, scale * next.scale, restore(next.shift), all);
  }

  /** An original eigenvalue, from one of the placed matrix. */
  public double restore(double eigenvalue) {
    return shift + scale * eigenvalue;
  }

  /** The same for an eigenvector, given as its real and then its imaginary parts. */
  public double[] restore(double[] vector) {
    double[] restored = vector;
    for (Basis basis : bases) {
      restored = basis.restore(restored);
    }
    return restored;
  }
}
