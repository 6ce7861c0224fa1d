package eigenlight.data.files;

import eigenlight.io.NumberRows;
import eigenlight.io.NumberRows.Row;
import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads one matrix in NIST's Matrix Market format, dense or by coordinates. */
final class MatrixMarket {
  // Writers differ in the case, the spaces and the number of percent signs.
  private static final Pattern BANNER =
      Pattern.compile(
          "(?i)\\s*+(%%matrixmarket|[%#]*+\\s*+matrix["
              + " _-]?market\\s++(matrix\\s++)?(array|coord))");
  private static final Pattern KIND =
      Pattern.compile(
          "[^m]*matrix.?market (?:matrix )?(array|coordinate) (real|double|float|complex|pattern"
              + "|(?:unsigned-)?integer)(?: (general|(?:skew-)?symmetric|hermitian))?(?: %.*)?");

  private final NumberRows file;
  private final boolean dense;
  // The numbers in an element: two if it is complex, and none for a pattern's 1.
  private final int parts;
  private final String symmetry;
  private Row last;

  private MatrixMarket(NumberRows file, Row banner) {
    Matcher kind =
        KIND.matcher(banner.whole().toLowerCase(Locale.ROOT).strip().replaceAll("\\s+", " "));
    if (!kind.matches()) {
      throw banner.error("only real, integer, complex and pattern matrices can be read");
    }
    this.file = file;
    last = banner;
    dense = kind.group(1).equals("array");
    parts = kind.group(2).equals("complex") ? 2 : kind.group(2).equals("pattern") && !dense ? 0 : 1;
    symmetry = kind.group(3) == null ? "general" : kind.group(3);
  }

  static boolean opens(Row line) {
    // A line of numbers is spared the pattern.
    String text = line.whole();
    return (text.contains("ket") || text.contains("KET")) && BANNER.matcher(text).lookingAt();
  }

  /** Reads what follows the banner. */
  static Square read(NumberRows file, Row banner) {
    return new MatrixMarket(file, banner).matrix(banner);
  }

  private Square matrix(Row banner) {
    double[] size = numbers(dense ? 2 : 3);
    if (size[0] != size[1]) {
      throw last.error("not square");
    }
    int order = whole(size[0], 1, Square.MAX_ORDER, "the order");
    Square square = new Square(order, banner, null);
    if (dense) {
      // Entries run down the columns. What follows from the symmetry is left out.
      for (int column = 0; column < order; column++) {
        int top =
            symmetry.equals("general") ? 0 : symmetry.startsWith("skew") ? column + 1 : column;
        for (int row = top; row < order; row++) {
          set(square, row, column, numbers(parts));
        }
      }
      return square;
    }
    for (int left = whole(size[2], 0, order * order, "the number of entries"); left > 0; left--) {
      double[] cells = numbers(2 + parts);
      int row = whole(cells[0], 1, order, "a row") - 1;
      int column = whole(cells[1], 1, order, "a column") - 1;
      set(square, row, column, cells);
    }
    return square;
  }

  /** Sets an element, and any mirror image, from the last numbers of a line. */
  private void set(Square square, int row, int column, double[] numbers) {
    Row earlier = square.source(row, column);
    if (earlier != null) {
      throw last.error("line " + earlier.line() + " set this element already");
    }
    double re = parts > 0 ? numbers[numbers.length - parts] : 1;
    double im = parts > 1 ? numbers[numbers.length - 1] : 0;
    switch (symmetry) {
      case "symmetric" -> square.set(column, row, last, re, im);
      case "hermitian" -> square.set(column, row, last, re, -im);
      case "skew-symmetric" -> square.set(column, row, last, -re, -im);
      default -> {}
    }
    square.set(row, column, last, re, im);
  }

  private double[] numbers(int count) {
    do {
      Row line = file.next();
      if (line == null || opens(line)) {
        throw (line == null ? last : line)
            .error("the list ends before the size that its header declares");
      }
      // Writers mix tabs and spaces.
      last = line.with(line.text().replace('\t', ' '));
    } while (last.isEmpty());
    if (last.size() != count) {
      throw last.error("expected " + count + " number(s), found " + last.size());
    }
    double[] values = new double[count];
    Arrays.setAll(values, last::number);
    return values;
  }

  private int whole(double value, int least, int most, String what) {
    if (value != Math.rint(value) || value < least || value > most) {
      throw last.error(what + " must be a whole number from " + least + " to " + most);
    }
    return (int) value;
  }
}
