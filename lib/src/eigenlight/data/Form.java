package eigenlight.data;

/**
 * The exact steps that a matrix takes before a network sees it. None needs an eigenvalue, and each
 * leaves the network fewer different matrices to learn.
 */
public enum Form {
  /** None, as in the paper. */
  AS_GIVEN,
  /** The basis is reordered so that the diagonal falls. */
  SORTED,
  /**
   * Sorted, with signs or phases turned to make the first row real and non-negative, the trace
   * shifted to zero, and the elements scaled to a root mean square of 2.5. That scale would give
   * away a 2×2 matrix's eigenvalues, so there the largest element becomes 5.
   */
  CENTRED;

  private static final double RMS = 2.5;

  public Placement place(SymmetricMatrix matrix) {
    return switch (this) {
      case AS_GIVEN -> Placement.asItIs(matrix);
      case SORTED -> Basis.sorted(matrix);
      case CENTRED -> centred(Basis.standard(matrix));
    };
  }

  /** The deviation that training counts as large, for a domain's matrices in this form. */
  public double tolerance(Domain domain) {
    return this == CENTRED ? RMS : domain.tolerance();
  }

  private static Placement centred(Placement turned) {
    SymmetricMatrix matrix = turned.matrix();
    int order = matrix.order();
    // Counted from one element, so that a multiple of the identity leaves exactly zero.
    double first = matrix.get(0, 0);
    double excess = 0;
    for (int i = 1; i < order; i++) {
      excess += (matrix.get(i, i) - first) / order;
    }
    Placement bounded = turned.stretched(first + excess, SignedDomain.LARGEST);
    if (order == 2 || bounded.scale() == 0) {
      return bounded;
    }
    double squares = 0;
    for (int i = 0; i < order * order; i++) {
      double element = bounded.matrix().magnitude(i / order, i % order);
      squares += element * element;
    }
    double largest = SignedDomain.LARGEST * RMS * order / Math.sqrt(squares);
    return bounded.stretched(0, largest);
  }
}
