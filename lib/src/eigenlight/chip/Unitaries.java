package eigenlight.chip;

import eigenlight.data.files.MatrixReader;
import eigenlight.io.InputException;
import eigenlight.optics.Mesh;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import org.apache.commons.math3.complex.Complex;
import org.apache.commons.math3.complex.ComplexUtils;

/** Matrices to set a mesh to, each as {@code [port][input]}. */
public final class Unitaries {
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

  /**
   * Reads a matrix with a row for each port, in any form of docs/files.md, such as a CSV file of
   * numbers like 0.5-0.5j.
   */
  public static Complex[][] load(Path file) {
    MatrixReader.Entry read = MatrixReader.readSquare(file, Mesh.MAX_WIDTH);
    return of(read.real().length, (i, j) -> new Complex(read.real()[i][j], read.imaginary()[i][j]));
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
}
