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

/**
 * A matrix that equals its conjugate transpose: a real symmetric one, or a complex Hermitian one.
 * Immutable.
 */
public final class SymmetricMatrix {
  private final int order;
  // As row() gives them.
  private final double[] elements;

  private SymmetricMatrix(int order, double[] elements) {
    this.order = order;
    this.elements = elements;
  }

  /** A real one from its upper triangle, row by row. */
  public static SymmetricMatrix ofUpper(double... upper) {
    int order = (int) Math.sqrt(2.0 * upper.length);
    if (order == 0 || elements(order) != upper.length) {
      throw new InputException(upper.length + " numbers are no upper triangle");
    }
    return ofRow(order, upper);
  }

  /** From the numbers that {@link #row} gives. If the imaginary parts are all zero, it is real. */
  static SymmetricMatrix ofRow(int order, double[] row) {
    boolean complex = false;
    for (int i = 0; i < row.length; i++) {
      if (!Double.isFinite(row[i])) {
        throw new InputException("a matrix cannot hold " + row[i]);
      }
      complex |= i >= elements(order) && row[i] != 0;
    }
    return new SymmetricMatrix(order, Arrays.copyOf(row, elements(order, complex)));
  }

  /** From text such as {@code "4 1; 1 3"}, {@code "[[4, 1], [1, 3]]"} or {@code "1 2i; -2i 1"}. */
  public static SymmetricMatrix parse(String text) {
    try (MatrixReader reader = MatrixReader.ofText(text)) {
      return reader.rest(1, SymmetricMatrix::of).get(0);
    }
  }

  /** From all its rows, which must be symmetric to within rounding. */
  public static SymmetricMatrix of(double[][] rows) {
    return of(rows, new double[rows.length][rows.length]);
  }

  /**
   * From all the rows of its real and imaginary parts, which must be Hermitian to within rounding.
   */
  public static SymmetricMatrix of(double[][] real, double[][] imaginary) {
    int order = real.length;
    for (int i = 0; i < order; i++) {
      if (real[i].length != order || imaginary.length != order || imaginary[i].length != order) {
        throw new InputException(
            "a matrix of " + order + " rows needs " + order + " numbers in each");
      }
    }
    SymmetricMatrix matrix = of(order, (i, j) -> real[i][j], (i, j) -> imaginary[i][j]);
    double rounding = 1e-9 * matrix.largestElement();
    for (int i = 0; i < order; i++) {
      for (int j = 0; j <= i; j++) {
        if (!(Math.abs(real[i][j] - real[j][i]) + Math.abs(imaginary[i][j] + imaginary[j][i])
            <= rounding)) {
          throw new InputException(
              Text.format(
                  "the matrix is not symmetric, or not Hermitian: [%d][%d] does not mirror"
                      + " [%2$d][%1$d]; average it with its conjugate transpose first",
                  i, j));
        }
      }
    }
    return matrix;
  }

  /** Gives the element at a row and a column. */
  @FunctionalInterface
  public interface Elements {
    double at(int row, int column);
  }

  /** From a function that is asked for the upper triangle only, row by row. */
  public static SymmetricMatrix of(int order, Elements elements) {
    return of(order, elements, (row, column) -> 0);
  }

  /** The same with imaginary parts, which are asked for above the diagonal only. */
  public static SymmetricMatrix of(int order, Elements real, Elements imaginary) {
    InputException.require(order > 0, "a matrix needs at least one row");
    double[] all = new double[order * order];
    for (int row = 0, at = 0, imaginaryAt = elements(order); row < order; row++) {
      for (int column = row; column < order; column++) {
        all[at++] = real.at(row, column);
        if (column > row) {
          all[imaginaryAt++] = imaginary.at(row, column);
        }
      }
    }
    return ofRow(order, all);
  }

  /** The size of the upper triangle. */
  public static int elements(int order) {
    return order * (order + 1) / 2;
  }

  /** The length of a {@link #row}. */
  static int elements(int order, boolean complex) {
    return complex ? order * order : elements(order);
  }

  public int order() {
    return order;
  }

  public boolean isComplex() {
    return elements.length > elements(order);
  }

  /** An element, or its real part. */
  public double get(int row, int column) {
    int low = Math.min(Objects.checkIndex(row, order), Objects.checkIndex(column, order));
    return elements[low * order - elements(low) + Math.max(row, column)];
  }

  public double imaginary(int row, int column) {
    int low = Math.min(Objects.checkIndex(row, order), Objects.checkIndex(column, order));
    if (row == column || !isComplex()) {
      return 0;
    }
    double above =
        elements[elements(order) + low * order - elements(low + 1) + Math.max(row, column)];
    return row < column ? above : 0 - above;
  }

  double magnitude(int row, int column) {
    return isComplex()
        ? Math.hypot(get(row, column), imaginary(row, column))
        : Math.abs(get(row, column));
  }

  /** The upper triangle, or its real parts, row by row. */
  public double[] upper() {
    return Arrays.copyOf(elements, elements(order));
  }

  /** The upper triangle, and for a complex matrix then the imaginary parts above the diagonal. */
  public double[] row() {
    return elements.clone();
  }

  /** The greatest magnitude among the elements. */
  public double largestElement() {
    double largest = 0;
    for (int row = 0; row < order; row++) {
      for (int column = row; column < order; column++) {
        largest = Math.max(largest, magnitude(row, column));
      }
    }
    return largest;
  }

  /**
   * The matrix over 2^exponent, for EJML. A complex one, X + iY, becomes the real [X −Y; Y X],
   * which has each eigenvalue twice.
   */
  public DMatrixRMaj realForm(int exponent) {
    int size = isComplex() ? 2 * order : order;
    DMatrixRMaj full = new DMatrixRMaj(size, size);
    for (int row = 0; row < order; row++) {
      for (int column = 0; column < order; column++) {
        full.set(row, column, Math.scalb(get(row, column), -exponent));
        if (size > order) {
          full.set(order + row, order + column, full.get(row, column));
          full.set(order + row, column, Math.scalb(imaginary(row, column), -exponent));
          full.set(column, order + row, full.get(order + row, column));
        }
      }
    }
    return full;
  }

  EigenDecomposition_F64<DMatrixRMaj> decomposed(int exponent, boolean vectors) {
    DMatrixRMaj full = realForm(exponent);
    EigenDecomposition_F64<DMatrixRMaj> solver =
        DecompositionFactory_DDRM.eig(full.numRows, vectors, true);
    if (!solver.decompose(full)) {
      throw new InputException("EJML found no eigenvalues for " + this);
    }
    return solver;
  }

  /** The exact eigenvalues by EJML, from large to small. */
  public double[] eigenvalues() {
    // A power of two scales without rounding, and keeps squares of 1e±200 in range.
    int exponent = Math.getExponent(largestElement());
    EigenDecomposition_F64<DMatrixRMaj> solver = decomposed(exponent, false);
    double[] negated = new double[solver.getNumberOfEigenvalues()];
    for (int i = 0; i < negated.length; i++) {
      negated[i] = -solver.getEigenvalue(i).real;
    }
    Arrays.sort(negated);
    double[] values = new double[order];
    for (int i = 0; i < order; i++) {
      values[i] = 0 - Math.scalb(negated[i * negated.length / order], exponent);
    }
    return values;
  }

  /**
   * Whether no eigenvalue of the real part is negative, by elimination that never divides inexactly
   * on small integers (Bareiss). So singular integer matrices pass, which rounded eigenvalues would
   * lose.
   */
  public boolean isSemidefinite() {
    double[] scaled = upper();
    int exponent = Math.getExponent(largestElement());
    for (int i = 0; i < scaled.length; i++) {
      scaled[i] = Math.scalb(scaled[i], -exponent);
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
    return other instanceof SymmetricMatrix that
        && order == that.order
        && Arrays.equals(elements, that.elements);
  }

  @Override
  public int hashCode() {
    long hash = 0;
    for (double value : elements) {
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
        double im = imaginary(row, column);
        cells.add(
            Text.brief(get(row, column))
                + (im == 0 ? "" : (im > 0 ? "+" : "") + Text.brief(im) + "i"));
      }
      rows.add(cells.toString());
    }
    return rows.toString();
  }
}
