package eigenlight.chip;

import eigenlight.io.InputException;
import eigenlight.io.NumberRows;
import eigenlight.io.NumberRows.Row;
import eigenlight.optics.Mesh;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.math3.complex.Complex;
import org.apache.commons.math3.complex.ComplexUtils;

/** Matrices to set a mesh to, each as {@code [port][input]}. */
public final class Unitaries {
  private static final String REAL = "(?:\\d+\\.?\\d*|\\.\\d+)(?:[eE][-+]?\\d+)?";

  // As Python, MATLAB and Julia print them: (0.5-0.5j), 0.5 - 0.5i, -1j, 0.5 - 0.5im.
  private static final Pattern COMPLEX =
      Pattern.compile(
          "\\(?(?<re>[-+]?"
              + REAL
              + "(?=[-+]))?\\+?(?<sign>-?)(?<im>"
              + REAL
              + ")?\\*?(?:[ij]|im)\\)?");

  private Unitaries() {}

  public static Complex[][] identity(int size) {
    return of(size, (row, column) -> row.equals(column) ? Complex.ONE : Complex.ZERO);
  }

  /** The discrete Fourier transform, with the elements e^(2πi·row·column/size) / √size. */
  public static Complex[][] fourier(int size) {
    return of(
        size,
        (row, column) ->
            ComplexUtils.polar2Complex(1 / Math.sqrt(size), 2 * Math.PI * row * column / size));
  }

  /** Drawn uniformly from all unitaries (the Haar measure). */
  public static Complex[][] random(int size, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    return orthonormal(
        of(size, (row, column) -> new Complex(random.nextGaussian(), random.nextGaussian())));
  }

  /** Reads a table with a row for each port, and complex numbers such as 0.5-0.5j or 0.5-0.5i. */
  public static Complex[][] load(Path file) {
    List<Complex[]> matrix = new ArrayList<>();
    try (NumberRows rows = NumberRows.open(file)) {
      int labels = 0;
      for (String text = rows.nextLine(); text != null; text = rows.nextLine()) {
        Row row = rows.split(text.replaceAll("(?<=[\\d.]) ([-+]) (?=[\\d.]+\\S*[ij])", "$1"));
        if (matrix.isEmpty() && row.start() == 1 && row.cell(1).equals("0")) {
          labels = 1; // The headings that pandas writes, over rows that each start with a label.
        } else if (!row.cells().isEmpty() && !(matrix.isEmpty() && isTitle(row))) {
          Complex[] elements = new Complex[row.cells().size() - labels];
          for (int i = 0; i < elements.length; i++) {
            elements[i] = element(rows, row, i + labels);
          }
          matrix.add(elements);
          if (matrix.size() > Mesh.MAX_WIDTH) {
            throw rows.error(row.line(), "no mesh has more than " + Mesh.MAX_WIDTH + " ports");
          }
        }
      }
    }
    return matrix.toArray(Complex[][]::new);
  }

  public static Complex[][] load(String file) {
    return load(Path.of(file));
  }

  /** Makes the rows orthonormal, in place, by Gram–Schmidt. */
  static Complex[][] orthonormal(Complex[][] rows) {
    for (int i = 0; i < rows.length; i++) {
      Complex[] row = rows[i];
      for (Complex[] earlier : Arrays.copyOf(rows, i)) {
        Complex overlap = innerProduct(earlier, row);
        Arrays.setAll(row, k -> row[k].subtract(earlier[k].multiply(overlap)));
      }
      double length = Math.sqrt(innerProduct(row, row).getReal());
      Arrays.setAll(row, k -> row[k].divide(length));
    }
    return rows;
  }

  static Complex innerProduct(Complex[] a, Complex[] b) {
    Complex sum = Complex.ZERO;
    for (int k = 0; k < a.length; k++) {
      sum = sum.add(a[k].conjugate().multiply(b[k]));
    }
    return sum;
  }

  static Complex[][] of(int size, BiFunction<Integer, Integer, Complex> element) {
    InputException.require(
        size >= 1 && size <= Mesh.MAX_WIDTH, "a unitary has 1 to " + Mesh.MAX_WIDTH + " rows");
    Complex[][] matrix = new Complex[size][size];
    for (int row = 0; row < size; row++) {
      for (int column = 0; column < size; column++) {
        matrix[row][column] = element.apply(row, column);
      }
    }
    return matrix;
  }

  private static boolean isTitle(Row row) {
    return row.isText() && row.cells().stream().noneMatch(cell -> parts(cell).matches());
  }

  private static Matcher parts(String cell) {
    return COMPLEX.matcher(cell.replace(" ", "").replace(',', '.').replace('−', '-'));
  }

  private static Complex element(NumberRows rows, Row row, int at) {
    Matcher parts = parts(row.cell(at));
    if (!parts.matches()) {
      return new Complex(rows.number(row, at));
    }
    String re = parts.group("re");
    String im = parts.group("im");
    return new Complex(
        re == null ? 0 : Double.parseDouble(re),
        Double.parseDouble(parts.group("sign") + (im == null ? "1" : im)));
  }
}
