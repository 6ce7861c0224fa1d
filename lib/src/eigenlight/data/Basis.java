package eigenlight.data;

/** Relabels a matrix's basis vectors and flips their signs, which keeps its eigenvalues. */
final class Basis {
  private Basis() {}

  /**
   * Flips signs so that the off-diagonal elements on a spanning tree, grown from the first row, are
   * positive. If any flips can make all of them non-negative, these do.
   */
  static SymmetricMatrix flipSigns(SymmetricMatrix matrix) {
    int order = matrix.order();
    int[] signs = new int[order];
    int[] queue = new int[order];
    int queued = 0;
    for (int root = 0, next = 0; root < order; root++) {
      if (signs[root] == 0) {
        signs[root] = 1;
        queue[queued++] = root;
      }
      for (; next < queued; next++) {
        for (int other = 0; other < order; other++) {
          double element = matrix.get(queue[next], other);
          if (signs[other] == 0 && element != 0) {
            signs[other] = element > 0 ? signs[queue[next]] : -signs[queue[next]];
            queue[queued++] = other;
          }
        }
      }
    }
    // Adding zero turns −0 into 0.
    return SymmetricMatrix.of(order, (i, j) -> signs[i] * signs[j] * matrix.get(i, j) + 0.0);
  }

  /** Relabels so that the diagonal falls. */
  static SymmetricMatrix sortDiagonal(SymmetricMatrix matrix) {
    int[] rows = new int[matrix.order()];
    for (int row = 0; row < rows.length; row++) {
      int before = 0;
      for (int other = 0; other < rows.length; other++) {
        double gap = matrix.get(other, other) - matrix.get(row, row);
        before += gap > 0 || (gap == 0 && other < row) ? 1 : 0;
      }
      rows[before] = row;
    }
    return SymmetricMatrix.of(matrix.order(), (i, j) -> matrix.get(rows[i], rows[j]));
  }
}
