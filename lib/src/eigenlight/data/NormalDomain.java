package eigenlight.data;

import eigenlight.io.InputException;
import eigenlight.io.Text;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Matrices that could pass for a draw of independent normal elements, as in the paper's Fig. 6. */
record NormalDomain(double sigma) implements Domain {
  // In standard deviations: wide enough for every one of a million draws.
  private static final double LIMIT = 6.5;

  NormalDomain {
    InputException.require(sigma > 0, "a domain's sigma must be positive");
  }

  /** Tests the elements' largest magnitude, mean and spread, and the diagonal's mean. */
  @Override
  public boolean contains(SymmetricMatrix matrix) {
    double[] upper = matrix.upper();
    double sum = 0;
    for (double element : upper) {
      sum += element;
    }
    double trace = 0;
    for (int i = 0; i < matrix.order(); i++) {
      trace += matrix.get(i, i);
    }
    return !matrix.isComplex()
        && matrix.largestElement() <= LIMIT * sigma
        && Math.abs(sum) <= LIMIT * sigma * Math.sqrt(upper.length)
        && Math.abs(trace) <= LIMIT * sigma * Math.sqrt(matrix.order())
        && Math.abs(spread(matrix) / sigma - 1) <= LIMIT / Math.sqrt(2.0 * upper.length);
  }

  @Override
  public Optional<Placement> place(SymmetricMatrix matrix) {
    Placement unit = Placement.asItIs(matrix).stretched(0, 1);
    if (unit.scale() == 0) {
      return Optional.of(unit);
    }
    double ratio = spread(unit.matrix()) * unit.scale() / sigma;
    Placement placement =
        Math.abs(ratio - 1) < 0.4
            ? Placement.asItIs(matrix)
            : Placement.asItIs(matrix).stretched(0, sigma / spread(unit.matrix()));
    return contains(placement.matrix()) ? Optional.of(placement) : Optional.empty();
  }

  @Override
  public SymmetricMatrix example(int order) {
    return Families.normal(order, sigma, 1).get();
  }

  private static double spread(SymmetricMatrix matrix) {
    double[] upper = matrix.upper();
    double squares = 0;
    for (double element : upper) {
      squares += element * element;
    }
    return Math.sqrt(squares / upper.length);
  }

  @Override
  public Map<String, Object> toJson() {
    return new TreeMap<>(Map.of("kind", "normal", "sigma", sigma));
  }

  @Override
  public String toString() {
    return "independent normal elements of sigma " + Text.brief(sigma);
  }
}
