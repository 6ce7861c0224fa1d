package eigenlight.data.files;

import eigenlight.io.NumberRows.Row;
import eigenlight.io.Text;
import org.jspecify.annotations.Nullable;

/** A matrix as any form of file gives it: complex elements, each with the row that it came from. */
final class Square {
  /** The largest order that is solved. A unitary in rows and columns may be larger. */
  static final int MAX_ORDER = 16;

  /** The end of an error that a file of one matrix a row, with no headings, may have caused. */
  static final String ROWS_HINT =
      "; if each row is a matrix, head its columns or give their order, as in --columns"
          + " xx,yy,zz,xy,xz,yz";

  // Of the largest element: passes single precision, and a last digit at six figures.
  private static final double ROUNDING = 1e-5;
  // Of the real part: what arithmetic in double precision leaves of an imaginary part of 0.
  private static final double RESIDUE = 1e-14;

  final double[][] real;
  final double[][] imaginary;
  final Row first;
  final @Nullable String id;
  private final @Nullable Row[] sources;

  Square(int order, Row first, @Nullable String id) {
    real = zeros(order);
    imaginary = zeros(order);
    sources = new Row[order * order];
    this.first = first;
    this.id = id;
  }

  /** The row that gave an element, or null if none has. */
  @Nullable Row source(int i, int j) {
    return sources[i * real.length + j];
  }

  void set(int i, int j, Row source, double re, double im) {
    if (!Double.isFinite(re) || !Double.isFinite(im)) {
      throw source.error(Text.complex(re, im) + " is not finite");
    }
    real[i][j] = re;
    imaginary[i][j] = im;
    sources[i * real.length + j] = source;
  }

  /** Takes an element from a cell. Until its mirror image is given too, that is its conjugate. */
  void read(int i, int j, Row row, int cell, double scale) {
    set(i, j, row, scale * row.real(cell), scale * row.imaginary(cell));
    if (source(j, i) == null) {
      set(j, i, row, real[i][j], 0 - imaginary[i][j]);
    }
  }

  /** Replaces A by (A + A†) / 2. Unless that is wanted, it may remove only rounding. */
  void makeHermitian(boolean wanted) {
    if (!wanted) {
      requireHermitian();
    }
    for (int i = 0; i < real.length; i++) {
      for (int j = 0; j <= i; j++) {
        double re = mean(real[i][j], real[j][i]);
        double im = mean(imaginary[i][j], -imaginary[j][i]);
        real[i][j] = re;
        real[j][i] = re;
        imaginary[i][j] = Math.abs(im) <= RESIDUE * Math.abs(re) ? 0 : im;
        imaginary[j][i] = 0 - imaginary[i][j];
      }
    }
  }

  private void requireHermitian() {
    double largest = 0;
    double worst = 0;
    int row = 0;
    int column = 0;
    for (int i = 0; i < real.length; i++) {
      for (int j = 0; j <= i; j++) {
        largest = Math.max(largest, size(real[i][j], imaginary[i][j]));
        largest = Math.max(largest, size(real[j][i], imaginary[j][i]));
        double gap = size(real[i][j] - real[j][i], imaginary[i][j] + imaginary[j][i]);
        if (gap > worst) {
          worst = gap;
          row = i;
          column = j;
        }
      }
    }
    if (worst > ROUNDING * largest) {
      // Three, six or nine unheaded rows of tensors look like one very asymmetric matrix.
      boolean mayBeRows =
          worst > largest / 4 && real.length % 3 == 0 && source(0, 0) != source(1, 1);
      Row source = source(row, column) != null ? source(row, column) : source(column, row);
      throw (source != null ? source : first)
          .error(mismatch(row, column) + (mayBeRows ? ROWS_HINT : ""));
    }
  }

  private String mismatch(int i, int j) {
    boolean isReal = imaginary[i][j] == 0 && imaginary[j][i] == 0;
    return (isReal ? "not symmetric: " : "not Hermitian: ")
        + element(i, j)
        + (i == j ? ", but the diagonal must be real" : ", but " + element(j, i))
        + (isReal || i == j ? "" : ", and not its conjugate")
        + "; to solve (A + A†) / 2, give --symmetrize or average the two yourself";
  }

  private String element(int i, int j) {
    return Text.format(
        "row %d, column %d is %s", i + 1, j + 1, Text.complex(real[i][j], imaginary[i][j]));
  }

  // Several times as quick as new double[order][order], which the JVM does not compile.
  private static double[][] zeros(int order) {
    double[][] rows = new double[order][];
    for (int i = 0; i < order; i++) {
      rows[i] = new double[order];
    }
    return rows;
  }

  private static double size(double re, double im) {
    return Math.max(Math.abs(re), Math.abs(im));
  }

  // Exact for equal values, and no overflow for large ones.
  private static double mean(double a, double b) {
    return a == b ? a : a / 2 + b / 2;
  }
}
