package eigenlight.data.files;

import eigenlight.data.SymmetricMatrix;
import eigenlight.io.NumberRows;
import eigenlight.io.Text;

/** What every form of file asks of a square of numbers. */
final class Squares {
  static final int MAX_ORDER = 16;

  /** The end of an error that a file of one matrix a row, with no headings, may have caused. */
  static final String ROWS_HINT =
      "; if each row is a matrix, head its columns or give their order, as in --columns"
          + " xx,yy,zz,xy,xz,yz";

  // Of the largest element: passes single precision, and a last digit at six figures.
  private static final double ROUNDING = 1e-5;

  private Squares() {}

  /** Checks a full square of values, whose lines are known, and averages away rounding. */
  static SymmetricMatrix symmetric(NumberRows file, double[][] values, int[][] lines, String hint) {
    int order = values.length;
    double largest = 0;
    for (int i = 0; i < order; i++) {
      for (int j = 0; j < order; j++) {
        if (!Double.isFinite(values[i][j])) {
          throw file.error(lines[i][j], values[i][j] + " is not finite");
        }
        largest = Math.max(largest, Math.abs(values[i][j]));
      }
    }
    double[] upper = new double[SymmetricMatrix.elements(order)];
    for (int i = 0, at = 0; i < order; i++) {
      for (int j = i; j < order; j++) {
        if (Math.abs(values[i][j] - values[j][i]) > ROUNDING * largest) {
          throw file.error(
              Math.max(lines[i][j], lines[j][i]),
              Text.format(
                  "not symmetric: row %d, column %d is %s, but row %d, column %d is %s%s",
                  j + 1, i + 1, values[j][i], i + 1, j + 1, values[i][j], hint));
        }
        upper[at++] = values[i][j] + (values[j][i] - values[i][j]) / 2;
      }
    }
    return SymmetricMatrix.ofUpper(upper);
  }
}
