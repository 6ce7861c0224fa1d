package eigenlight.data.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import eigenlight.data.Families;
import eigenlight.data.SymmetricMatrix;
import eigenlight.io.InputException;
import eigenlight.io.NumberRows;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MatrixReaderTest {
  private static final SymmetricMatrix EXPECTED = SymmetricMatrix.ofUpper(4.5, -1, 3);

  @ParameterizedTest
  @ValueSource(
      strings = {
        "4.5 -1\n-1 3",
        "# savetxt\n4.500000000000000000e+00 -1.000000000000000000e+00\n-1.0e+00 3.0e+00\n",
        "4.5,-1\n-1,3\n\n\n",
        "4.5, -1,\n-1, 3,\n",
        "\uFEFF4,5;-1\r\n-1;3\r\n;\r\n",
        "4,5\t-1\n-1\t3",
        "4,5 -1,0\n-1,0 3,0",
        "\"4,5\",\"-1\"\n\"-1\",\"3\"",
        "4.5,-1\r\r\n-1,3\r\r\n",
        "Stress [MPa], 12.03.2024\n\nx,y\n4.5,-1\n-1,3",
        "Matrix 1\n4.5 -1\n-1 3",
        "sep=;\n;x;y\nrow 1;4,5;-1\nrow 2;-1;3",
        ",0,1\n0,4.5,-1\n1,-1,3",
        "0,1\n4.5,-1\n-1,3",
        "id,a,b\n1,4.5,-1\n2,-1,3",
        ",,\n,4.5,-1\n,-1,3",
        "4.5 \u22121 # first\n% between\n\u22121 3",
        "4.5 -1; -1 3",
        "A = [4.5, -1; ...\n -1, 3]; % MATLAB",
        "[4.5,-1\n-1,3]",
        "array([[ 4.5, -1. ],\n       [-1. ,  3. ]])",
        "%%MatrixMarket matrix coordinate real symmetric\n% c\n2 2 3\n1 1 4.5\n2 1 -1\n2 2 3\n",
        "%%MatrixMarket matrix array real general\n2 2\n4.5\n-1\n-1\n3\n",
        "%%MatrixMarket matrix array real symmetric\n2 2\n4.5\n-1\n3\n"
      })
  void readsWhatPeopleSave(String text) {
    assertEquals(List.of(EXPECTED), read(text));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          1 2/3 4                     | line 2: not symmetric
          1 2/2                       | line 2: ragged
          1 2 3/2 1/3 1 1             | line 2: ragged
          1 2 3/2 1 1                 | line 1: not square
          1 2/2 1/1 2/2 1             | line 1: not square
          1 2/2 1//1 2/2 NaN          | line 5: NaN is not finite
          1 2/2 1e999                 | line 2: Infinity is not finite
          1,abc/2,1                   | line 1: 'abc' is not a number
          1,2/2,#N/A                  | line 2
          #DIV!,2/2,1                 | line 1: '#DIV!' is not a number
          1,2,3/,1,1/3,1,1            | line 2: cell 1 is empty
          1,2/x,y                     | line 2: 'x' is not a number
          1,2/2,1//1,x/x,1            | line 4: 'x' is not a number
          1,,3/0,1,0/3,0,1            | line 1: cell 2 is empty
          [1 2; 2 1                   | never closed
          [1 2; 2 1] * 3              | arithmetic
          3 * [1 2; 2 1]              | line 1
          [1 2+3i; 2 1]               | not Hermitian: row 2, column 1 is 2.0, but row 1, column 2 is 2.0+3.0i
          [1 2+3k; 2 1]               | '2+3k' is not a number
          1.234;2/2;1                 | thousands
          1,5;2.5/2.5;1               | decimal comma
          just words                  | no matrix found
          %%MatrixMarket matrix array quaternion general/2 2 | only real
          %%MatrixMarket matrix coordinate real general/99999 99999 1 | line 2: the order
          %%MatrixMarket matrix coordinate real general/2 2 1/1 2 5 | line 3: not symmetric
          %%MatrixMarket matrix array real general/2 2/1 | ends before
          """)
  void namesTheLineAndTheCause(String text, String cause) {
    InputException e = assertThrows(InputException.class, () -> read(text.replace('/', '\n')));
    assertTrue(e.getMessage().contains(cause), e.getMessage());
  }

  @Test
  void roundingIsAveragedAway() {
    assertEquals(1.00000005, read("4 1\n1.0000001 3").get(0).get(0, 1), 1e-15);
  }

  @Test
  void typedSemicolonsEndRows() {
    assertEquals(SymmetricMatrix.ofUpper(4, 1, 3), SymmetricMatrix.parse("4,1;1,3"));
  }

  @Test
  void groupedThousandsAreRead() {
    assertEquals(List.of(SymmetricMatrix.ofUpper(1234.5, 0, 2.5)), read("1.234,5;0\n0;2,5"));
  }

  @Property(tries = 100, seed = "1")
  void stacksComeBackExactlyAndInOrder(@ForAll long seed) {
    Random random = new Random(seed);
    String delimiter = List.of(" ", ",", ";", "\t").get(random.nextInt(4));
    List<SymmetricMatrix> matrices = new ArrayList<>();
    StringBuilder text = new StringBuilder();
    for (int count = 0; count < 4; count++) {
      SymmetricMatrix matrix = Families.normal(2 + random.nextInt(7), 1e3, random.nextLong()).get();
      matrices.add(matrix);
      for (int i = 0, n = matrix.order(); i < n * n; i++) {
        text.append(matrix.get(i / n, i % n)).append(i % n == n - 1 ? "\n" : delimiter);
      }
      text.append('\n');
    }
    assertEquals(
        matrices,
        read(delimiter.equals(";") ? text.toString().replace('.', ',') : text.toString()));
  }

  static List<SymmetricMatrix> read(String text) {
    try (MatrixReader reader =
        new MatrixReader(
            new NumberRows(new ByteArrayInputStream(text.getBytes(UTF_8)), "test"), null, false)) {
      return reader.rest(100, SymmetricMatrix::of);
    }
  }
}
