package eigenlight.data;

import java.util.Arrays;
import java.util.Map;
import java.util.Optional;

/**
 * Every symmetric or Hermitian matrix, in a standard form: a falling diagonal centred on zero, a
 * non-negative first row, and a largest element of 5.
 */
record SignedDomain() implements Domain {
  /** As for the paper's 3×3 and 4×4 matrices, so that its tolerance of 1 means the same. */
  static final double LARGEST = 5;

  private static final double ROUNDING = 1e-9;

  @Override
  public boolean contains(SymmetricMatrix matrix) {
    double[] given = matrix.row();
    double[] standard = Arrays.copyOf(standardForm(matrix).matrix().row(), given.length);
    for (int i = 0; i < given.length; i++) {
      if (Math.abs(given[i] - standard[i]) > ROUNDING) {
        return false;
      }
    }
    return true;
  }

  @Override
  public Optional<Placement> place(SymmetricMatrix matrix) {
    return Optional.of(standardForm(matrix));
  }

  static Placement standardForm(SymmetricMatrix original) {
    Placement turned = Basis.standard(original);
    SymmetricMatrix matrix = turned.matrix();
    int last = matrix.order() - 1;
    return turned.stretched(matrix.get(0, 0) / 2 + matrix.get(last, last) / 2, LARGEST);
  }

  @Override
  public Map<String, Object> toJson() {
    return Map.of("kind", "signed");
  }

  @Override
  public String toString() {
    return "elements of any sign, in standard form";
  }
}
