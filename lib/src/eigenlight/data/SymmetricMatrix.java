package eigenlight.data;

import eigenlight.data.files.MatrixReader;
import eigenlight.io.InputException;
import eigenlight.io.Text;
import java.util.Arrays;
import java.util.Objects;
import java.util.StringJoiner;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.factory.DecompositionFactory_DDRM;
import org.ejml.interfaces.decomposition.EigenDecomposition_F64;

/** A real symmetric matrix. Immutable. */
public final class SymmetricMatrix {
  private final int order;
  private final double[] upper;

  private SymmetricMatrix(int order, double[] upper) {
    this.order = order;
    this.upper = upper;
  }

  /** From the upper triangle, row by row. */
  public static SymmetricMatrix ofUpper(double... upper) {
    int order = (int) Math.sqrt(2.0 * upper.length);
    if (order == 0 || elements(order) != upper.length) {
      throw new InputException(upper.length + " numbers are no upper triangle");
    }
    for (double value : upper) {
      if (!Double.isFinite(value)) {
        throw new InputException("a matrix cannot hold " + value);
      }
    }
    return new SymmetricMatrix(order, upper.clone());
  }

  /** From text such as {@code "4 1; 1 3"} or {@code "[[4, 1], [1, 3]]"}. */
  public static SymmetricMatrix parse(String text) {
    try (MatrixReader reader = MatrixReader.ofText(text)) {
      return reader.rest(1).get(0);
    }
  }

  /** Gives the element at a row and a column. */
  @FunctionalInterface
  public interface Elements {
    double at(int row, int column);
  }

  /** From a function that is asked for the upper triangle only, row by row. */
  public static SymmetricMatrix of(int order, Elements elements) {
    double[] upper = new double[elements(order)];
    for (int row = 0, at = 0; row < order; row++) {
      for (int column = row; column < order; column++) {
        upper[at++] = elements.at(row, column);
      }
    }
    return ofUpper(upper);
  }

  /** The size of the upper triangle. */
  public static int elements(int order) {
    return order * (order + 1) / 2;
  }

  public int order() {
    return order;
  }

  public double get(int row, int column) {
    int low = Math.min(Objects.checkIndex(row, order), Objects.checkIndex(column, order));
    return upper[low * order - elements(low) + Math.max(row, column)];
  }

  /** One element of the upper triangle, counted row by row. */
  public double element(int index) {
    return upper[index];
  }

  /** The upper triangle, row by row. */
  public double[] upper() {
    return upper.clone();
  }

  /** The greatest magnitude among the elements. */
  public double largestElement() {
    double largest = 0;
    for (double value : upper) {
      largest = Math.max(largest, Math.abs(value));
    }
    return largest;
  }

  /** The exact eigenvalues by EJML, from large to small. */
  public double[] eigenvalues() {
    // A power of two scales without rounding, and keeps squares of 1e±200 in range.
    int exponent = Math.getExponent(largestElement());
    DMatrixRMaj full = new DMatrixRMaj(order, order);
    for (int row = 0; row < order; row++) {
      for (int column = 0; column < order; column++) {
        full.set(row, column, Math.scalb(get(row, column), -exponent));
      }
    }
    EigenDecomposition_F64<DMatrixRMaj> solver = DecompositionFactory_DDRM.eig(order, false, true);
    if (!solver.decompose(full)) {
      throw new InputException("EJML found no eigenvalues for " + this);
    }
    double[] values = new double[order];
    for (int i = 0; i < order; i++) {
      values[i] = -solver.getEigenvalue(i).real;
    }
    Arrays.sort(values);
    for (int i = 0; i < order; i++) {
      values[i] = 0 - Math.scalb(values[i], exponent);
    }
    return values;
  }

  /**
   * Whether no eigenvalue is negative, by elimination that never divides inexactly on small
   * integers (Bareiss). So singular integer matrices pass, which rounded eigenvalues would lose.
   */
  public boolean isSemidefinite() {
    double[] scaled = new double[upper.length];
    int exponent = Math.getExponent(largestElement());
    for (int i = 0; i < scaled.length; i++) {
      scaled[i] = Math.scalb(upper[i], -exponent);
    }
    return isSemidefinite(order, scaled);
  }

  /** As {@link #isSemidefinite()}, on an upper triangle that it overwrites. */
  static boolean isSemidefinite(int order, double[] a) {
    double previous = 1;
    for (int k = 0, row = 0; k < order; row += order - k, k++) {
      double pivot = a[row];
      int at = row + order - k;
      if (pivot < 0) {
        return false;
      }
      for (int i = 1; i < order - k; i++) {
        if (pivot == 0 && a[row + i] != 0) {
          return false;
        }
        for (int j = i; pivot > 0 && j < order - k; j++, at++) {
          a[at] = (pivot * a[at] - a[row + i] * a[row + j]) / previous;
        }
      }
      previous = pivot > 0 ? pivot : previous;
    }
    return true;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof SymmetricMatrix that && Arrays.equals(upper, that.upper);
  }

  @Override
  public int hashCode() {
    long hash = 0;
    for (double value : upper) {
      // Small whole numbers differ in their top bits alone, so those are mixed downwards.
      hash = Long.rotateLeft(hash ^ Double.doubleToLongBits(value), 23) * 0x9E3779B97F4A7C15L;
    }
    return Long.hashCode(hash);
  }

  @Override
  public String toString() {
    StringJoiner rows = new StringJoiner("; ", "[", "]");
    for (int row = 0; row < order; row++) {
      StringJoiner cells = new StringJoiner(" ");
      for (int column = 0; column < order; column++) {
        cells.add(Text.brief(get(row, column)));
      }
      rows.add(cells.toString());
    }
    return rows.toString();
  }
}
