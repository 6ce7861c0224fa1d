package eigenlight.data;

import eigenlight.io.InputException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** A user's own family: each element lies within the range that the examples spanned. */
public final class FamilyDomain implements Domain {
  // Fresh members of a family fall a little outside any finite sample of it.
  private static final double MARGIN = 0.2;

  private final double[] least;
  private final double[] greatest;

  FamilyDomain(double[] least, double[] greatest) {
    this.least = least;
    this.greatest = greatest;
    InputException.require(tolerance() > 0, "a family's elements must span some range");
  }

  static FamilyDomain spanning(List<SymmetricMatrix> examples) {
    double[] least = examples.get(0).upper();
    double[] greatest = examples.get(0).upper();
    for (SymmetricMatrix example : examples) {
      double[] upper = example.upper();
      for (int i = 0; i < upper.length; i++) {
        least[i] = Math.min(least[i], upper[i]);
        greatest[i] = Math.max(greatest[i], upper[i]);
      }
    }
    return new FamilyDomain(least, greatest);
  }

  @Override
  public boolean contains(SymmetricMatrix matrix) {
    double[] upper = matrix.upper();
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
    return SymmetricMatrix.ofUpper(middle);
  }

  /** The paper's share of the elements' range: a tenth for 2×2 matrices, otherwise a fifth. */
  @Override
  public double tolerance() {
    double widest = 0;
    for (int i = 0; i < least.length; i++) {
      widest = Math.max(widest, greatest[i] - least[i]);
    }
    return widest / (least.length == SymmetricMatrix.elements(2) ? 10 : 5);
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
        + SymmetricMatrix.ofUpper(least)
        + " to "
        + SymmetricMatrix.ofUpper(greatest);
  }
}
