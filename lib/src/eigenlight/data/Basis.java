package eigenlight.data;

/** A change of basis that keeps a matrix's eigenvalues: a new order, and a phase on each vector. */
final class Basis {
  // A rephased element is real if rounding alone could have left its imaginary part.
  private static final double ROUNDING = 1e-14;

  // New basis vector i is the old vector rows[i] times cos[i] + i·sin[i].
  private final int[] rows;
  private final double[] cos;
  private final double[] sin;

  private Basis(int order) {
    rows = new int[order];
    cos = new double[order];
    sin = new double[order];
  }

  /**
   * Turns phases, which for a real matrix flips signs, so that the off-diagonal elements on a
   * spanning tree, grown from the first row, are real and positive. If any phases can make all of
   * them non-negative, these do.
   */
  static Placement rephased(SymmetricMatrix matrix) {
    int order = matrix.order();
    Basis basis = new Basis(order);
    boolean[] reached = new boolean[order];
    int[] queue = new int[order];
    for (int root = 0, next = 0, queued = 0; root < order; root++) {
      basis.rows[root] = root;
      if (!reached[root]) {
        reached[root] = true;
        basis.cos[root] = 1;
        queue[queued++] = root;
      }
      for (; next < queued; next++) {
        int from = queue[next];
        for (int to = 0; to < order; to++) {
          double size = reached[to] ? 0 : matrix.magnitude(from, to);
          if (size > 0) {
            double re = matrix.get(from, to) / size;
            double im = matrix.imaginary(from, to) / size;
            basis.cos[to] = basis.cos[from] * re + basis.sin[from] * im;
            basis.sin[to] = basis.sin[from] * re - basis.cos[from] * im;
            reached[to] = true;
            queue[queued++] = to;
          }
        }
      }
    }
    return Placement.inBasis(basis.apply(matrix), basis);
  }

  /** Relabels so that the diagonal falls. */
  static Placement sorted(SymmetricMatrix matrix) {
    Basis basis = new Basis(matrix.order());
    for (int row = 0; row < matrix.order(); row++) {
      int before = 0;
      for (int other = 0; other < matrix.order(); other++) {
        double gap = matrix.get(other, other) - matrix.get(row, row);
        before += gap > 0 || (gap == 0 && other < row) ? 1 : 0;
      }
      basis.rows[before] = row;
      basis.cos[row] = 1;
    }
    return Placement.inBasis(basis.apply(matrix), basis);
  }

  /** Both steps: sorted, and then rephased. */
  static Placement standard(SymmetricMatrix matrix) {
    Placement sorted = sorted(matrix);
    return sorted.then(rephased(sorted.matrix()));
  }

  /**
   * A vector in the old basis, from one in the new. Each has its real and then its imaginary parts.
   */
  double[] restore(double[] vector) {
    int order = rows.length;
    double[] old = new double[2 * order];
    for (int i = 0; i < order; i++) {
      old[rows[i]] = cos[i] * vector[i] - sin[i] * vector[order + i];
      old[order + rows[i]] = cos[i] * vector[order + i] + sin[i] * vector[i];
    }
    return old;
  }

  private SymmetricMatrix apply(SymmetricMatrix matrix) {
    int order = rows.length;
    double[] elements = new double[SymmetricMatrix.elements(order, matrix.isComplex())];
    for (int i = 0, at = 0, imaginaryAt = SymmetricMatrix.elements(order); i < order; i++) {
      elements[at++] = matrix.get(rows[i], rows[i]) + 0.0;
      for (int j = i + 1; j < order; j++) {
        double c = cos[i] * cos[j] + sin[i] * sin[j];
        double s = cos[i] * sin[j] - sin[i] * cos[j];
        double re = matrix.get(rows[i], rows[j]);
        double im = matrix.imaginary(rows[i], rows[j]);
        // Adding zero turns −0 into 0.
        elements[at++] = c * re - s * im + 0.0;
        if (matrix.isComplex()) {
          double turned = c * im + s * re;
          elements[imaginaryAt++] =
              Math.abs(turned) > ROUNDING * Math.abs(elements[at - 1]) ? turned : 0;
        }
      }
    }
    return SymmetricMatrix.ofRow(order, elements);
  }
}
