package eigenlight.data;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import eigenlight.io.InputException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.apache.commons.math3.linear.Array2DRowRealMatrix;
import org.apache.commons.math3.linear.EigenDecomposition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DatasetsTest {
  @ParameterizedTest
  @ValueSource(ints = {2, 3, 4})
  void splitsAreDisjointAndShareThePapersTestSet(int order) {
    Dataset paper = Datasets.paper(order);
    assertEquals(2200, paper.training().size());
    assertEquals(2000, paper.test().size());
    for (Dataset data : List.of(paper, Datasets.extended(order))) {
      Set<SymmetricMatrix> all = new HashSet<>(data.training());
      all.addAll(data.validation());
      all.addAll(data.test());
      assertEquals(data.training().size() + data.validation().size() + 2000, all.size());
      assertEquals(paper.test(), data.test());
      assertTrue(all.stream().allMatch(data.domain()::contains));
      assertTrue(all.stream().allMatch(matrix -> matrix.eigenvalues()[order - 1] > -1e-9));
    }
  }

  /** A changed split would let the shipped models meet test matrices that they trained on. */
  @Test
  void theSplitsNeverChange() {
    assertEquals(
        "[[5.8949 2.1885; 2.1885 8.3096], [4 3 4; 3 5 4; 4 4 5],"
            + " [3 1 1 0; 1 5 2 1; 1 2 4 0; 0 1 0 5]]",
        Stream.of(2, 3, 4)
            .map(order -> Datasets.paper(order).test().get(1999))
            .toList()
            .toString());
  }

  @Test
  void exactly4620IntegerMatricesOfOrder3Exist() {
    int count = 0;
    int singular = 0;
    for (int code = 0; code < 46_656; code++) {
      double[] upper = new double[6];
      for (int i = 0, rest = code; i < 6; i++, rest /= 6) {
        upper[i] = rest % 6;
      }
      SymmetricMatrix matrix = SymmetricMatrix.ofUpper(upper);
      double least = matrix.eigenvalues()[2];
      assertEquals(least > -1e-9, matrix.isSemidefinite(), matrix::toString);
      count += least > -1e-9 ? 1 : 0;
      singular += Math.abs(least) < 1e-9 ? 1 : 0;
    }
    assertEquals(4620, count);
    assertEquals(756, singular);
    assertThrows(InputException.class, () -> Datasets.paper(3, 2201));
  }

  @Property(tries = 100, seed = "1")
  void labelsAgreeWithCommonsMath(
      @ForAll @IntRange(min = 2, max = 8) int order, @ForAll long seed) {
    SymmetricMatrix matrix = Families.uniform(order, seed).get();
    double[][] full = new double[order][order];
    for (int i = 0; i < order * order; i++) {
      full[i / order][i % order] = matrix.get(i / order, i % order);
    }
    double[] expected = new EigenDecomposition(new Array2DRowRealMatrix(full)).getRealEigenvalues();
    assertArrayEquals(expected, matrix.eigenvalues(), 1e-12);
  }

  @Property(tries = 300, seed = "2")
  void placingKeepsTheSpectrumAndLandsInTheDomain(
      @ForAll @IntRange(min = 2, max = 4) int order,
      @ForAll long seed,
      @ForAll @IntRange(min = -200, max = 200) int exponent) {
    SymmetricMatrix unit = Families.assorted(new Question(order, false, false), seed).get();
    double scale = Math.pow(10, exponent);
    SymmetricMatrix matrix = SymmetricMatrix.of(order, (i, j) -> scale * unit.get(i, j));
    for (Domain domain : List.of(new SignedDomain(), new NonNegativeDomain(5))) {
      domain
          .place(matrix)
          .ifPresent(
              placed -> {
                double[] spectrum = placed.matrix().eigenvalues();
                double[] restored =
                    Arrays.stream(spectrum).map(v -> placed.restore(v) / scale).toArray();
                assertArrayEquals(
                    unit.eigenvalues(), restored, 1e-12 * Math.max(1, unit.largestElement()));
                assertTrue(placed.matrix().largestElement() <= 5);
                assertTrue(domain instanceof SignedDomain || spectrum[order - 1] > -1e-12);
              });
    }
  }

  @Test
  void aFrustratedTriangleCannotBeStretchedIntoThePapersDomain() {
    Domain domain = new NonNegativeDomain(5);
    assertTrue(domain.place(SymmetricMatrix.parse("3 1 1; 1 3 -1; 1 -1 3")).isEmpty());
    assertTrue(domain.place(SymmetricMatrix.parse("3 -1 1; -1 3 -1; 1 -1 3")).isPresent());
  }

  @Test
  void scoresFollowThePapersRules() {
    SymmetricMatrix matrix = SymmetricMatrix.parse("4 0; 0 0");
    Samples samples = Samples.of(List.of(matrix, matrix, matrix));
    // Accurate; the sum of deviations is 1.4; one deviation is 1.
    Evaluation scores = new Evaluation(samples, new double[] {4.5, 0.5, 4.7, -0.7, 5, 0}, 1);
    assertEquals(1 / 3.0, scores.accuracy(), 1e-12);
    assertArrayEquals(new double[] {0.5, 0.7, 0.5}, scores.averageDeviations(), 1e-12);
    assertArrayEquals(new double[] {0.5, 0.7, 1}, scores.maxDeviations(), 1e-12);
    assertArrayEquals(new double[] {0.125, 0.175, 0.25}, scores.relativeDeviations(), 1e-12);
    assertEquals(3, scores.zeroEigenvalues());
    assertEquals((0.5 + 0.98 + 1) / 3, scores.loss(), 1e-12);
    Samples larger = Samples.of(List.of(SymmetricMatrix.parse("3 0 0; 0 2 0; 0 0 1")));
    assertEquals(1, new Evaluation(larger, new double[] {3.9, 2.9, 1.9}, 1).accuracy());
  }

  @Test
  void theLinearBaselineIsExactOnALinearFamily() {
    Random random = new Random(1);
    Dataset data =
        Datasets.of(
            Stream.generate(
                    () ->
                        SymmetricMatrix.ofUpper(1e9 + random.nextDouble(), 0, random.nextDouble()))
                .limit(100)
                .toList());
    assertEquals(0, Baseline.LINEAR.evaluate(data, data.test()).rmse(), 1e-5);
    assertEquals(Math.sqrt(1 / 12.0), Baseline.CONSTANT.evaluate(data, data.test()).rmse(), 0.08);
  }
}
