package eigenlight.data.files;

import eigenlight.data.SymmetricMatrix;
import eigenlight.io.NumberRows;
import eigenlight.io.NumberRows.Row;
import java.util.Locale;
import java.util.regex.Pattern;

/** Reads one matrix in NIST's Matrix Market format, dense or by coordinates. */
final class MatrixMarket {
  private static final Pattern BANNER =
      Pattern.compile(
          "(?i)\\s*+(%%matrixmarket|[%#]*+\\s*+matrix["
              + " _-]?market\\s++(matrix\\s++)?(array|coord))");

  private MatrixMarket() {}

  /** Writers differ in the case, the spaces and the number of percent signs. */
  static boolean opens(String line) {
    return BANNER.matcher(line).lookingAt();
  }

  /** Reads what follows the banner line. */
  static SymmetricMatrix read(String banner, NumberRows file) {
    String kind = banner.toLowerCase(Locale.ROOT).strip().replaceAll("\\s+", " ");
    if (!kind.matches(
        ".*market (matrix )?(array|coordinate) (real|double|float|(unsigned-)?integer|pattern)"
            + "( (general|symmetric|hermitian))?( %.*)?")) {
      throw file.error(file.line(), "only real matrices, general or symmetric, can be read");
    }
    kind = kind.replaceFirst(" %.*", "");
    boolean dense = kind.contains("array");
    boolean pattern = kind.contains("pattern") && !dense;
    boolean mirrored = kind.endsWith("symmetric") || kind.endsWith("hermitian");
    double[] size = numbers(file, dense ? 2 : 3);
    if (size[0] != size[1]) {
      throw file.error(file.line(), "not square");
    }
    int order = whole(file, size[0], 1, Squares.MAX_ORDER, "the order");
    int all = dense && mirrored ? SymmetricMatrix.elements(order) : order * order;
    int entries = dense ? all : whole(file, size[2], 0, all, "the number of entries");
    double[][] values = new double[order][order];
    int[][] lines = new int[order][order];
    for (int entry = 0, row = 0, column = 0; entry < entries; entry++) {
      double[] cells = numbers(file, dense ? 1 : pattern ? 2 : 3);
      if (!dense) {
        row = whole(file, cells[0], 1, order, "a row") - 1;
        column = whole(file, cells[1], 1, order, "a column") - 1;
      }
      if (lines[row][column] != 0) {
        throw file.error(file.line(), "line " + lines[row][column] + " set this element already");
      }
      values[row][column] = pattern ? 1 : cells[cells.length - 1];
      lines[row][column] = file.line();
      if (mirrored) {
        values[column][row] = values[row][column];
        lines[column][row] = file.line();
      }
      // Dense entries run down the columns, from the diagonal if symmetric.
      if (++row == order) {
        column++;
        row = mirrored ? column : 0;
      }
    }
    return Squares.symmetric(file, values, lines, "");
  }

  private static double[] numbers(NumberRows file, int count) {
    Row row;
    do {
      String line = file.nextLine();
      if (line == null || opens(line)) {
        throw file.error(file.line(), "the list ends before the size that its header declares");
      }
      // Writers mix tabs and spaces.
      row = file.split(line.replace('\t', ' '));
    } while (row.cells().isEmpty());
    if (row.cells().size() != count) {
      throw file.error(row.line(), "expected " + count + " number(s), found " + row.cells().size());
    }
    double[] values = new double[count];
    for (int i = 0; i < count; i++) {
      values[i] = file.number(row, i);
    }
    return values;
  }

  private static int whole(NumberRows file, double value, int least, int most, String what) {
    if (value != Math.rint(value) || value < least || value > most) {
      throw file.error(file.line(), what + " must be a whole number from " + least + " to " + most);
    }
    return (int) value;
  }
}
