package eigenlight.data;

import eigenlight.io.InputException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A user's own family: each element lies within the range that the examples spanned. */
final class FamilyDomain implements Domain {
  // Fresh members of a family fall a little outside any finite sample of it.
  private static final double MARGIN = 0.2;

  private final int order;
  // For each number of a matrix's row.
  private final double[] least;
  private final double[] greatest;

  FamilyDomain(int order, double[] least, double[] greatest) {
    this.order = order;
    this.least = least;
    this.greatest = greatest;
    InputException.require(tolerance() > 0, "a family's elements must span some range");
  }

  static FamilyDomain spanning(List<SymmetricMatrix> examples) {
    int order = examples.get(0).order();
    int length =
        SymmetricMatrix.elements(order, examples.stream().anyMatch(SymmetricMatrix::isComplex));
    double[] least = Arrays.copyOf(examples.get(0).row(), length);
    double[] greatest = least.clone();
    for (SymmetricMatrix example : examples) {
      double[] upper = Arrays.copyOf(example.row(), length);
      for (int i = 0; i < upper.length; i++) {
        least[i] = Math.min(least[i], upper[i]);
        greatest[i] = Math.max(greatest[i], upper[i]);
      }
    }
    return new FamilyDomain(order, least, greatest);
  }

  @Override
  public boolean contains(SymmetricMatrix matrix) {
    if (matrix.row().length > least.length) {
      return false;
    }
    double[] upper = Arrays.copyOf(matrix.row(), least.length);
    double rounding = 1e-6 * tolerance();
    for (int i = 0; i < upper.length; i++) {
      double margin = MARGIN * (greatest[i] - least[i]) + rounding;
      if (upper[i] < least[i] - margin || upper[i] > greatest[i] + margin) {
        return false;
      }
    }
    return true;
  }

  /** A stretched or shifted member need not be like the family, so none is tried. */
  @Override
  public Optional<Placement> place(SymmetricMatrix matrix) {
    return contains(matrix) ? Optional.of(Placement.asItIs(matrix)) : Optional.empty();
  }

  @Override
  public SymmetricMatrix example(int order) {
    double[] middle = new double[least.length];
    Arrays.setAll(middle, i -> (least[i] + greatest[i]) / 2);
    return SymmetricMatrix.ofRow(order, middle);
  }

  /** The paper's share of the elements' range: a tenth for 2×2 matrices, otherwise a fifth. */
  @Override
  public double tolerance() {
    double widest = 0;
    for (int i = 0; i < least.length; i++) {
      widest = Math.max(widest, greatest[i] - least[i]);
    }
    return widest / (order == 2 ? 10 : 5);
  }

  @Override
  public Map<String, Object> toJson() {
    return new TreeMap<>(
        Map.of("kind", "family", "least", least.clone(), "greatest", greatest.clone()));
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof FamilyDomain that
        && Arrays.equals(least, that.least)
        && Arrays.equals(greatest, that.greatest);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(least) ^ Arrays.hashCode(greatest);
  }

  @Override
  public String toString() {
    return "elements from "
        + SymmetricMatrix.ofRow(order, least)
        + " to "
        + SymmetricMatrix.ofRow(order, greatest);
  }
}
