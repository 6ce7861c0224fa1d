package eigenlight.data;

import eigenlight.io.InputException;
import eigenlight.io.Text;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The paper's domain: elements from 0 to {@code range}, and no negative eigenvalue. */
record NonNegativeDomain(double range) implements Domain {
  NonNegativeDomain {
    InputException.require(range > 0, "a domain's range must be positive");
  }

  @Override
  public boolean contains(SymmetricMatrix matrix) {
    for (double element : matrix.upper()) {
      if (element < 0 || element > range) {
        return false;
      }
    }
    return !matrix.isComplex() && matrix.isSemidefinite();
  }

  /**
   * Flips signs, shifts and stretches. It fails where a loop of off-diagonal elements has a
   * negative product, since no flip changes that product.
   */
  @Override
  public Optional<Placement> place(SymmetricMatrix original) {
    Placement flipped = Basis.rephased(original);
    SymmetricMatrix matrix = flipped.matrix();
    // Gershgorin's bound: with this taken off the diagonal, no eigenvalue is negative.
    double bound = Double.POSITIVE_INFINITY;
    for (int row = 0; row < matrix.order(); row++) {
      double margin = matrix.get(row, row);
      for (int column = 0; column < matrix.order(); column++) {
        if (matrix.isComplex() || (column != row && matrix.get(row, column) < 0)) {
          return Optional.empty();
        }
        margin -= column == row ? 0 : matrix.get(row, column);
      }
      bound = Math.min(bound, margin);
    }
    // A model's error does not shrink with the matrix, so a small one is stretched.
    if (matrix.largestElement() >= range / 2 && contains(matrix)) {
      return Optional.of(flipped);
    }
    double shift = bound < 0 && matrix.isSemidefinite() ? 0 : bound;
    return Optional.of(flipped.stretched(shift, range));
  }

  /** No shift or scale, so that the paper's task keeps its difficulty. */
  @Override
  public Form bestForm() {
    return Form.SORTED;
  }

  @Override
  public boolean isJudgedByAccuracy() {
    return true;
  }

  @Override
  public Map<String, Object> toJson() {
    return new TreeMap<>(Map.of("kind", "non-negative", "range", range));
  }

  @Override
  public String toString() {
    return "elements from 0 to " + Text.brief(range) + " and no negative eigenvalue";
  }
}
