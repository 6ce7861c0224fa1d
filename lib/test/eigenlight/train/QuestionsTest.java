package eigenlight.train;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import eigenlight.data.Families;
import eigenlight.data.Form;
import eigenlight.data.MatrixKind;
import eigenlight.data.Placement;
import eigenlight.data.Question;
import eigenlight.data.Samples;
import eigenlight.data.SymmetricMatrix;
import eigenlight.io.InputException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.apache.commons.math3.complex.Complex;
import org.junit.jupiter.api.Test;

/** Hermitian matrices, intervals and directions, apart from any trained model. */
class QuestionsTest {
  /** A ring of n sites, with the phase θ on each hop, has the levels 2·cos(2πk/n + θ). */
  @Property(tries = 30, seed = "1")
  void aRingWithFluxHasItsClosedFormSpectrum(
      @ForAll @IntRange(min = 3, max = 8) int n, @ForAll long seed) {
    double theta = new Random(seed).nextDouble(6);
    SymmetricMatrix ring =
        SymmetricMatrix.of(
            n,
            (i, j) -> j - i == 1 || j - i == n - 1 ? Math.cos(theta) : 0,
            (i, j) -> j - i == 1 ? Math.sin(theta) : j - i == n - 1 ? -Math.sin(theta) : 0);
    double[] levels =
        IntStream.range(0, n)
            .mapToDouble(k -> -2 * Math.cos(2 * Math.PI * k / n + theta))
            .sorted()
            .map(v -> -v)
            .toArray();
    assertArrayEquals(levels, ring.eigenvalues(), 1e-12);
    Placement placed = Form.CENTRED.place(ring);
    assertArrayEquals(
        levels, Arrays.stream(placed.matrix().eigenvalues()).map(placed::restore).toArray(), 1e-12);
    assertEquals(0, placed.matrix().imaginary(0, 1));
  }

  @Test
  void couplingsWithNoLoopAreMadeReal() {
    assertArrayEquals(
        new double[] {3, -1}, SymmetricMatrix.parse("1 2i; -2i 1").eigenvalues(), 1e-14);
    assertFalse(
        Question.about(SymmetricMatrix.parse("1 1+2j 0; 1-2j 0 3i; 0 -3i 2"), false).hermitian());
    assertTrue(
        Question.about(SymmetricMatrix.parse("1 1+2j 1; 1-2j 0 3i; 1 -3i 2"), false).hermitian());
    assertEquals(
        SymmetricMatrix.ofUpper(4, 1, 3), SymmetricMatrix.of(new double[][] {{4, 1}, {1, 3}}));
    assertThrows(InputException.class, () -> SymmetricMatrix.of(new double[][] {{4, 1}, {2, 3}}));
    assertThrows(InputException.class, () -> SymmetricMatrix.of(new double[][] {{4, 1}, {1}}));
  }

  @Property(tries = 400, seed = "2")
  void everyIntervalHoldsItsEigenvalueAndIsNearlyAsNarrowAsItsError(
      @ForAll MatrixKind kind,
      @ForAll @IntRange(min = 2, max = 8) int order,
      @ForAll long seed,
      @ForAll boolean complex) {
    SymmetricMatrix matrix =
        (complex ? Families.hermitian(kind, order, seed) : Families.of(kind, order, seed)).get();
    Random random = new Random(seed);
    double[] exact = matrix.eigenvalues();
    double unit = Math.max(1e-3, matrix.largestElement());
    double[] estimates =
        Arrays.stream(exact)
            .map(v -> -v + unit * random.nextGaussian() * Math.pow(10, -random.nextInt(4)))
            .sorted()
            .map(v -> -v)
            .toArray();
    double[] widths = Intervals.halfWidths(matrix, estimates, 1e-3 * unit);
    for (int i = 0; i < order; i++) {
      double error = Math.abs(estimates[i] - exact[i]);
      assertTrue(error <= widths[i] && widths[i] <= 1.51 * error + 1e-3 * unit, matrix::toString);
    }
  }

  @Test
  void anIntervalCountsRounding() {
    Solution solution = Solver.shipped().solve("1e15 1; 1 1e15");
    assertTrue(solution.low()[0] < 1e15 + 1 && solution.high()[0] > 1e15 + 1, solution::toString);
    assertTrue(solution.low()[1] < 1e15 - 1 && solution.high()[1] > 1e15 - 1, solution::toString);
  }

  /** The training targets stand in for a perfect network, so each vector must satisfy A·v = λ·v. */
  @Property(tries = 100, seed = "3")
  void perfectProjectorsGiveEigenvectorsInTheUsersBasis(
      @ForAll @IntRange(min = 2, max = 4) int order, @ForAll long seed, @ForAll boolean complex) {
    SymmetricMatrix a =
        (complex
                ? Families.hermitian(MatrixKind.UNIFORM, order, seed)
                : Families.of(MatrixKind.UNIFORM, order, seed))
            .get();
    double[] exact = a.eigenvalues();
    for (int k = 0; k < order; k++) {
      Direction found = direction(a, k, 0, seed);
      double gap =
          Math.min(
              k == 0 ? 9 : exact[k - 1] - exact[k], k == order - 1 ? 9 : exact[k] - exact[k + 1]);
      for (int i = 0; gap > 0.15 * (exact[0] - exact[order - 1]) && i < order; i++) {
        Complex sum = component(found, i).multiply(-exact[k]);
        for (int j = 0; j < order; j++) {
          sum = sum.add(new Complex(a.get(i, j), a.imaginary(i, j)).multiply(component(found, j)));
        }
        assertEquals(0, sum.abs(), 1e-9);
        assertTrue(found.degrees < 1e-3);
      }
    }
  }

  /** The tensor is diag(5, 1, −2), turned by 30° about z. */
  @Property(tries = 100, seed = "4")
  void theBoundHoldsTheAngleOfANoisyProjector(@ForAll long seed) {
    double cos = Math.sqrt(0.75);
    Direction found = direction(SymmetricMatrix.ofUpper(4, 2 * cos, 0, 2, 0, -2), 0, 0.1, seed);
    double angle = Math.toDegrees(Math.acos(cos * found.vector[0] + 0.5 * found.vector[1]));
    assertTrue(angle <= found.degrees && found.degrees < 2.5 * angle, angle + " " + found);
  }

  @Test
  void aRepeatedEigenvaluesDirectionIsOpenAndLiesInItsPlane() {
    Direction found = direction(SymmetricMatrix.parse("2 1 1; 1 2 1; 1 1 2"), 1, 0, 1);
    assertEquals(90, found.degrees);
    assertEquals(0, Arrays.stream(found.vector).sum(), 1e-9);
  }

  private static Direction direction(SymmetricMatrix a, int index, double noise, long seed) {
    Question question = Question.about(a, true);
    double[] outputs = Samples.of(List.of(a)).examples(Form.CENTRED, question).targets();
    Random random = new Random(seed);
    Arrays.setAll(outputs, i -> outputs[i] + (i < a.order() ? 0 : noise * random.nextGaussian()));
    double[] widths = new double[a.order()];
    Arrays.fill(widths, 1e-7);
    return new Direction(
        Form.CENTRED.place(a),
        question.projector(outputs, index),
        index,
        Arrays.copyOf(outputs, a.order()),
        widths);
  }

  private static Complex component(Direction direction, int index) {
    return new Complex(
        direction.vector[index], direction.vector[direction.vector.length / 2 + index]);
  }
}
