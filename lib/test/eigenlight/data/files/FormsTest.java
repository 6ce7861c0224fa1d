package eigenlight.data.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import eigenlight.data.SymmetricMatrix;
import eigenlight.data.files.MatrixReader.Entry;
import eigenlight.io.InputException;
import eigenlight.io.NumberRows;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Triangles, printouts, one matrix a row, and the files of NumPy and spreadsheets. */
class FormsTest {
  private static final Path INPUTS = Path.of("lib", "test", "inputs");
  // Every element differs, so that a wrong order shows.
  private static final SymmetricMatrix TENSOR = SymmetricMatrix.ofUpper(11, 12, 13, 22, 23, 33);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          matlab-scale.txt   |       | 0.004618 0.002382
          one-percent.mtx    |       | 5 1 -5
          indented.mtx       |       | 4.618 2.382
          zipped.mtx.gz      |       | 4.618 2.382
          r-console.txt      |       | 4.618 2.382
          pandas-print.txt   |       | 4.618 2.382
          lower-triangle.csv |       | 6.828 4 1.172
          tensor-rows.csv    |       | 6.828 4 1.172 3 2 1
          tensor-rows.xlsx   |       | 6.828 4 1.172 3 2 1
          fortran-rows.npy   | xx,yy,zz,xy,xz,yz | 6.828 4 1.172 3 2 1
          complex.npy        |       | 4.618 2.382
          stack.npy          |       | 4.618 2.382 5 2
          fortran-stack.npy  |       | 4.618 2.382 5 2
          hermitian.npy      |       | 3 -1
          isodate.xlsx       |       | 4.618 2.382
          corner.xlsx        |       | 4.618 2.382
          formats.xlsx       |       | 4.618 2.382 4 1
          sheets.xlsx        |       | 4.618 2.382 5 2
          """)
  void filesGiveTheirEigenvalues(String name, String columns, String values) {
    double[] right = Arrays.stream(values.split(" ")).mapToDouble(Double::parseDouble).toArray();
    double[] found =
        entries(new MatrixReader(NumberRows.open(INPUTS.resolve(name)), columns, false)).stream()
            .flatMapToDouble(entry -> Arrays.stream(matrix(entry).eigenvalues()))
            .toArray();
    assertArrayEquals(right, found, 1e-4 * right[0]);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          missing-block.csv    | line 4: '#N/A' is not a number
          fractions.csv        | line 4: '1/2' is not a number
          missing-variable.csv | line 1: 'NA' is not a number; a value is missing
          missing-block.xlsx   | sheet 'data', row 4: '#N/A'
          uncomputed.xlsx      | row 2: '#UNCOMPUTED!'
          stored-zeros.xlsx    | A1 has no value yet; open the workbook
          date.xlsx            | cell A1 holds the date or time 2027-01-02
          own-date-format.xlsx | cell B2 holds the date
          ansys-strain.txt     | 'EPELXY' is an engineering shear strain
          abaqus-strain.csv    | 'LE.LE12' is an engineering shear strain
          fortran-rows.npy     | --columns
          archive.npz          | python -m zipfile -e
          workspace.mat        | writematrix
          """)
  void filesAreRefusedWithTheCause(String name, String cause) {
    assertRefused(cause, () -> entries(MatrixReader.open(INPUTS.resolve(name))));
  }

  @ParameterizedTest
  @ValueSource(strings = {"stack.npy", "fortran-stack.npy", "zipped.mtx.gz", "sheets.xlsx"})
  void aFileThatIsCutShortIsRefused(String name) throws IOException {
    byte[] whole = Files.readAllBytes(INPUTS.resolve(name));
    for (int length = 1; length < whole.length; length += 1 + whole.length / 50) {
      InputStream part = new ByteArrayInputStream(whole, 0, length);
      assertRefused(name, () -> entries(new MatrixReader(new NumberRows(part, name), null, false)));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "11\n12 22\n13 23 33",
        "11,12,13\n,22,23\n,,33",
        "11 12 13\n22 23\n33",
        "11 12 13\n   22 23\n      33",
        "11\t12\t13\n\t22\t23\n\t\t33",
        "11,NA,NA\n12,22,NA\n13,23,33",
        "11,-,-\n12,22,-\n13,23,33",
        "a 11\nb 12 22\nc 13 23 33",
        "Covariances\n   a  b  c\na 11\nb 12 22\nc 13 23 33",
        "\"\",\"a\",\"b\",\"c\"\n\"a\",11,12,13\n\"b\",12,22,23\n\"c\",13,23,33",
        "\"a\" \"b\" \"c\"\n\"a\" 11 12 13\n\"b\" 12 22 23\n\"c\" 13 23 33",
        "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",11,12,13\n\"2\",12,22,23\n\"3\",13,23,33",
        ",c,a,b\na,13,11,12\nb,23,12,22\nc,33,13,23",
        ",1M,2Y,10Y\n1M,11,12,13\n2Y,12,22,23\n10Y,13,23,33",
        "label,400,500,600\n400,11,12,13\n500,12,22,23\n600,13,23,33",
        "ticker,A,B,C\nA,11,12,13\nB,12,22,23\nC,13,23,33",
        "> cov(x)\n     [,1] [,2] [,3]\n[1,] 11 12 13\n[2,] 12 22 23\n[3,] 13 23 33",
        "      a  b  c\n[1,] 11 12 13\n[2,] 12 22 23\n[3,] 13 23 33",
        "  [,1] [,2] [,3]\na 11 12 13\nb 12 22 23\nc 13 23 33",
        "## Sepal.L Sepal.W Petal.L\nSepal.L 11 12 13\nSepal.W 12 22 23\nPetal.L 13 23 33",
        ", , 1\n\n  [,1] [,2] [,3]\n[1,] 11 12 13\n[2,] 12 22 23\n[3,] 13 23 33\n",
        "    0   1   2\n0  11  12  13\n1  12  22  23\n2  13  23  33\n\n[3 rows x 3 columns]",
        "     x 1  x 2  x 3\nx 1   11   12   13\nx 2   12   22   23\nx 3   13   23   33",
        "Ticker   A   B   C\nTicker\nA       11  12  13\nB       12  22  23\nC       13  23  33",
        ">> A\n\nA =\n\n   1.0e+01 *\n\n    1.1 1.2 1.3\n    1.2 2.2 2.3\n    1.3 2.3 3.3\n",
        "3×3 Matrix{Float64}:\n 11 12 13\n 12 22 23\n 13 23 33",
        "# name: A\n# type: matrix\n# rows: 3\n# columns: 3\n 11 12 13\n 12 22 23\n 13 23 33",
        "[[11. 12. 13.]\n [12. 22. 23.]\n [13. 23. 33.]]",
        "tensor([[11., 12., 13.],\n [12., 22., 23.],\n [13., 23., 33.]], dtype=torch.float64)",
        "Stress report\nExported by the lab\n\n11 12 13\n12 22 23\n13 23 33\n\nSource: rig 4",
        "%%MatrixMarket MATRIX Array Real Symmetric \n%\n3 3\n11\n12\n13\n22\n23\n33",
        "#MatrixMarket array real symmetric\n3 3\n11\n12\n13\n22\n23\n33",
        "Dxx,Dxy,Dxz,Dyy,Dyz,Dzz\n11,12,13,22,23,33",
        "x,y,z,S11,S22,S33,S23,S13,S12,Mises\n0,0,1,11,22,33,23,13,12,",
        "Element Label;S.S11;S.S22;S.S33;S.S12;S.S13;S.S23\n7;11,0;22;33;12;13;23",
        "NODE  SX  SY  SZ  SXY  SYZ  SXZ\n 1  11 22 33 12 23 13",
        "sigma_x (MPa),sigma_y (MPa),sigma_z (MPa),tau_xy (MPa),tau_yz (MPa),tau_zx (MPa)\n"
            + "11,22,33,12,23,13",
        "link,ixx,ixy,ixz,iyy,iyz,izz\n,g*m2,g*m2,g*m2,g*m2,g*m2,g*m2\narm,11,12,13,22,23,33",
        "date,Mpp,Mrr,Mtt,Mrp,Mtp,Mrt\n2011-03-11 05:46,11,22,33,12,13,23",
        "# Dxx Dyy Dzz Dxy Dxz Dyz\n11 22 33 12 13 23",
        "U_11 U_22 U_33 U_23 U_13 U_12\nC1 11 22 33 23 13 12",
        ",xx,xy,xz,yx,yy,yz,zx,zy,zz\n0,11,12,13,12,22,23,13,23,33",
        "xx,yy,zz,xy,xz,yz\n11,22,33,12,13,23\n\nExported on 3 May\nby the rig",
        "Run 4\n\nc00,c01,c02,c11,c12,c22\n\n11,12,13,22,23,33\n,,,,,\n",
      })
  void everyFormGivesTheSameMatrix(String text) {
    List<Entry> found = entries(reader(text, null));
    assertEquals(1, found.size());
    assertArrayEquals(TENSOR.upper(), matrix(found.get(0)).upper(), 1e-12);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          upper                  | 11 12 13 22 23 33
          lower                  | 11 12 22 13 23 33
          voigt                  | 11,22,33,23,13,12
          full                   | 11 12 13 12 22 23 13 23 33
          id,upper               | 5 11 12 13 22 23 33
          id,_,xx,yy,zz,xy,yz,xz | n,t,a,b,c,d,e,f/5,0.1,11,22,33,12,23,13
          Sxx,Syy,Sxy,Szz,Sxz,Syz | Exx,Eyy,Exy,Sxx,Syy,Szz,Sxy,Sxz,Syz/1,2,3,11,22,33,12,13,23
          """)
  void anOptionGivesTheOrder(String columns, String text) {
    assertEquals(TENSOR, matrix(entries(reader(text.replace('/', '\n'), columns)).get(0)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          | 1 2 3 4 5 6/2 3 4 5 6 7                   | --columns
          | a,b,c,d,e,f/1,2,3,4,5,6                   | --columns
          | id,a,b,c,d,e,f/p,1,2,3,4,5,6/q,1,2,3,4,5,6 | --columns
          | Dxx,Dyy,Dzz,Dxy,Dxz/1,2,3,4,5             | no column holds the element 'dyz'
          | Sxx,Syy,Sxy,Exx,Eyy,Exy/1,2,3,4,5,6       | several tensors
          | Sxx (MPa),Syy (MPa),Sxy (kPa)/1,2,3       | line
          | exx,eyy,gxy/1,2,3                         | line
          | NODE EPTOX EPTOY EPTOXY/1 1 2 3           | engineering shear
          | E-E11,E-E22,E-E12/1,2,3                   | engineering shear
          | Element,E11,E22,E12/1,1,2,3               | engineering shear
          | Sxx,Syy,Sxy/MPa,MPa,kPa/1,2,3             | line 2: the elements differ in unit
          | id,xx,xy,yy/A,-,-,-/B,1,2,3               | line 2
          | xx,xy,yx,yy/1,2,3,4                       | line 2: not symmetric
          | id,xx,xy,yy/a,1,2,3/b,1,2                 | line 3
          | id,xx,xy,yy/a,1,2,3/Total,1,2,3           | line 3: this row sums up
          | ,400,500/400,1,2/500,2,1                  | line 1: cell 1 is empty; fill it, with
          | Dxx,Dyy,Dxy,Dxz,Dyz/1,2,3,4,5             | no column holds the element 'dzz'
          | x 1e-3/4 1/1 3                            | line 1: to scale
          | times 10^-3/4 1/1 3                       | line 1: to scale
          | scale = 0.001/4 1/1 3                     | line 1: to scale
          | ,a,b,c/b,1/c,2,3                          | lacks a row or its diagonal
          | ~   a   b  ...   z/a  1  2  ...  3/b  2  1  ...  3~ | '...'
          | Columns 1 through 2/1 2/2 1/3 3/Column 3/3/3/1 | line
          upper | 1 2 3 4 5 6 7                       | --columns id,upper
          upper | xx,yy,xy/1,2,3                      | --columns cannot change
          upper | %%MatrixMarket matrix array real general/1 1/1 | --columns cannot change
          xx,yy | 1 2                                 | --columns must be
          """)
  void doubtfulTablesAreRefused(String columns, String text, String cause) {
    assertRefused(cause, () -> entries(reader(text.replace('/', '\n'), columns)));
  }

  @Test
  void idsStayAsTheyWereWritten() {
    assertEquals(
        List.of("007", "=1+1", "", "1e3"),
        ids(reader("xx,xy,yy,Sample ID\n1,2,3,007\n1,2,3,=1+1\n1,2,3,\n1,2,3,1e3", null)));
    assertEquals(
        List.of("top, left", "007"), ids(MatrixReader.open(INPUTS.resolve("tensor-rows.xlsx"))));
    assertEquals(Arrays.asList((String) null), ids(reader("xx,xy,yy\n1,2,3", null)));
  }

  @Test
  void equalRowsAreNotTakenForRepeatedHeadings() {
    assertEquals(List.of("p", "p"), ids(reader("p,ok,1,2,3\np,ok,1,2,3", "id,_,upper")));
    assertEquals(List.of("p", "q"), ids(reader("n,a,b,c\np,1,2,3\nn,a,b,c\nq,1,2,3", "upper")));
  }

  @Test
  void anEndlessLineIsRefusedAtTheLimit() {
    long[] taken = {0};
    InputStream endless =
        new InputStream() {
          @Override
          public int read() {
            return taken[0]++ % 2 == 0 ? '1' : ',';
          }

          @Override
          public int read(byte[] bytes, int from, int count) {
            bytes[from] = (byte) read();
            return 1;
          }
        };
    assertRefused(
        "line 1: the line is longer",
        () -> entries(new MatrixReader(new NumberRows(endless, "test"), null, false)));
    assertTrue(taken[0] < 2 * NumberRows.MAX_LINE);
  }

  private static MatrixReader reader(String text, String columns) {
    return new MatrixReader(
        new NumberRows(new ByteArrayInputStream(text.getBytes(UTF_8)), "test"), columns, false);
  }

  private static List<Entry> entries(MatrixReader reader) {
    try (reader) {
      List<Entry> entries = new ArrayList<>();
      for (Entry entry = reader.next(); entry != null; entry = reader.next()) {
        entries.add(entry);
      }
      return entries;
    }
  }

  private static SymmetricMatrix matrix(Entry entry) {
    return SymmetricMatrix.of(entry.real(), entry.imaginary());
  }

  private static List<String> ids(MatrixReader reader) {
    return entries(reader).stream().map(Entry::id).toList();
  }

  private static void assertRefused(String cause, Executable reading) {
    String message = assertThrows(InputException.class, reading).getMessage();
    assertTrue(message.contains(cause), message);
  }
}
