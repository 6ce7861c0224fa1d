package eigenlight.data.files;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import eigenlight.data.SymmetricMatrix;
import eigenlight.data.files.MatrixReader.Entry;
import eigenlight.io.InputException;
import eigenlight.io.NumberRows;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Complex numbers in every form, and what becomes of a matrix that is not Hermitian. */
class HermitianTest {
  private static final Path INPUTS = Path.of("lib", "test", "inputs");
  // The signs of the imaginary parts show a transposed reading, which no eigenvalue does.
  private static final SymmetricMatrix EXPECTED =
      SymmetricMatrix.of(
          new double[][] {{1, 2, 0}, {2, -3.5, 0}, {0, 0, 100}},
          new double[][] {{0, 1.25, -10}, {-1.25, 0, 0}, {10, 0, 0}});

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1 2+1.25i -10i; 2-1.25i -3.5 0; 10i 0 100",
        "[1, 2 + 1.25*i, -1e1i; 2 - 1.25*i, -3.5, 0; 1e+1i, 0, 100]",
        "[[(1+0j), (2+1.25j), (-0-10j)], [(2-1.25j), (-3.5+0j), 0j], [10j, 0j, (100+0j)]]",
        "[[  1.  +0.j     2.  +1.25j  -0. -10.j  ]\n [  2.  -1.25j  -3.5 +0.j\n 0.  +0.j  ]\n"
            + " [  0. +10.j     0.  +0.j   100.  +0.j  ]]",
        "array([[ 1. +0.j, 2. +1.25j, -0. -10.j],\n [2. -1.25j, -3.5 +0.j, 0. +0.j],\n"
            + " [0. +10.j, 0. +0.j, 100. +0.j]], dtype=complex64)",
        "H =\n\n 1.0e+01 *\n\n 0.1 + 0.000i  0.20 + 0.125i   0.0 - 1.000i\n"
            + " 0.2 - 0.125i -0.35 + 0.000i   0.0 + 0.000i\n 0.0 + 1.000i 0.00 + 0.000i 10.0 + 0i",
        "  [,1] [,2] [,3]\n[1,] 1+ 0i 2+1.25i 0-10i\n[2,] 2- 1.25i -3.5+0i 0+ 0i\n[3,] 0+10i 0 100",
        "3×3 Matrix{ComplexF64}:\n 1+0im 2+1.25im 0-10im\n 2-1.25im -3.5 0\n 0+10im 0 100",
        ",i,j,k\ni,(1+0j),(2+1.25j),-10j\nj,(2-1.25j),(-3.5+0j),0j\nk,10j,0j,(100+0j)",
        "1\n2-1.25i -3.5\n10i 0 100",
        "1,2+1.25i,-10i\n,-3.5,0\n,,100",
        "k,H11,H22,H33,H12,H31,H23\n0.5,1,-3.5,100,2+1.25i,10i,0",
        "%%MatrixMarket array complex hermitian\n3 3\n1 0\n2 -1.25\n0 10\n-3.5 0\n0 0\n100 0",
        "%%MatrixMarket matrix coordinate complex general\n3 3 7\n1 1 1 0\n1 2 2 1.25\n1 3 0 -10\n"
            + "2 1 2 -1.25\n2 2 -3.5 0\n3 1 0 10\n3 3 100 0"
      })
  void everyFormGivesTheSameMatrix(String text) {
    assertEquals(EXPECTED, SymmetricMatrix.parse(text));
  }

  @Test
  void arraysWorkbooksAndDecimalCommasGiveItToo() {
    for (String name : List.of("hermitian-single.npy", "hermitian.xlsx")) {
      try (MatrixReader reader = MatrixReader.open(INPUTS.resolve(name))) {
        assertEquals(List.of(EXPECTED), reader.rest(1, SymmetricMatrix::of));
      }
    }
    String commas = "1 + 0i;2 + 1,25i;-10i\n2 - 1,25i;-3,5;0\n10i;0;100";
    assertEquals(List.of(EXPECTED), MatrixReaderTest.read(commas));
  }

  /** A space before a sign parts two numbers. SciPy calls this matrix skew-symmetric. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "0 -i; i 0",
        "[0.0 -1.0j; 1.0j 0.0]",
        "0,-i\ni,0",
        "%%MatrixMarket matrix array complex skew-symmetric\n2 2\n0 1"
      })
  void paulisMatrixIsRead(String text) {
    double[][] imaginary = {{0, -1}, {1, 0}};
    assertEquals(SymmetricMatrix.of(new double[2][2], imaginary), SymmetricMatrix.parse(text));
  }

  @Test
  void aRealMatrixThatIsStoredAsComplexIsReal() {
    assertEquals(
        SymmetricMatrix.ofUpper(4, 1, 3), SymmetricMatrix.parse("4+0j 1-0j; 1+0j 3+1e-17j"));
    assertFalse(SymmetricMatrix.parse("4 1+1e-17j; 1-1e-17j 3").isComplex());
    assertTrue(SymmetricMatrix.parse("1e15 1j; -1j 1e15").isComplex());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1 2i/2i 1        | line 2: not Hermitian: row 2, column 1 is 0.0+2.0i
          1 0/0 1+1i       | line 2: not Hermitian: row 2, column 2
          1 2+3i4/2 1      | line 1: '2+3i4' is not a number
          1;2 3i/2 -3i;1   | line 1: '2 3i' is not a number
          1 nan+1j/1 1     | not finite
          5 1 0/2 4 0/0 0 9 | give --symmetrize
          %%MatrixMarket matrix array complex symmetric/2 2/0 0/0 1/0 0 | line 4: not Hermitian
          """)
  void aFaultIsRefusedWithItsCell(String text, String cause) {
    String message =
        assertThrows(InputException.class, () -> MatrixReaderTest.read(text.replace('/', '\n')))
            .getMessage();
    assertTrue(message.contains(cause), message);
    assertFalse(message.contains("--columns"), message);
  }

  @Test
  void symmetrizingGivesTheHermitianPart() {
    // The block [5 1.5; 1.5 4] has the eigenvalues 4.5 ± √2.5.
    double[] values = {9, 4.5 + Math.sqrt(2.5), 4.5 - Math.sqrt(2.5)};
    String shielding = "atom,XX,XY,XZ,YX,YY,YZ,ZX,ZY,ZZ\nC1,5,1,0,2,4,0,0,0,9";
    for (NumberRows file :
        List.of(
            NumberRows.open(INPUTS.resolve("slightly-asymmetric.txt")),
            MatrixReader.typed(shielding))) {
      assertArrayEquals(values, symmetrized(file).eigenvalues(), 1e-12);
    }
    assertEquals(
        SymmetricMatrix.parse("1 1+2i; 1-2i 0"), symmetrized(MatrixReader.typed("1+5i 2+4i; 0 0")));
  }

  @Test
  void aUnitaryIsReadAsItStands() {
    Entry stored = MatrixReader.readSquare(INPUTS.resolve("unitary.npy"), 8);
    Entry printed = MatrixReader.readSquare(INPUTS.resolve("unitary-printed.txt"), 8);
    assertEquals(-0.4603, printed.imaginary()[1][0]);
    for (int row = 0; row < 4; row++) {
      assertArrayEquals(stored.real()[row], printed.real()[row], 1e-4);
      assertArrayEquals(stored.imaginary()[row], printed.imaginary()[row], 1e-4);
    }
  }

  @Property(tries = 300, seed = "1")
  void anyNumberIsReadAsJavaReadsIt(@ForAll long seed) {
    Random random = new Random(seed);
    String format = "%+." + random.nextInt(20) + (random.nextBoolean() ? "f" : "e");
    String re =
        String.format(Locale.ROOT, format, Math.scalb(random.nextGaussian(), random.nextInt(30)));
    String im = String.format(Locale.ROOT, format, random.nextGaussian());
    NumberRows.Row row = MatrixReader.typed(re + "," + re + im + "j").next();
    assertEquals(Double.parseDouble(re), row.number(0));
    assertEquals(Double.parseDouble(re), row.real(1));
    assertEquals(Double.parseDouble(im), row.imaginary(1));
  }

  private static SymmetricMatrix symmetrized(NumberRows file) {
    try (MatrixReader reader = new MatrixReader(file, null, true)) {
      return reader.rest(1, SymmetricMatrix::of).get(0);
    }
  }
}
