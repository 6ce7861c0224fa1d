package eigenlight.train;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import eigenlight.Scripts;
import eigenlight.data.Datasets;
import eigenlight.data.Families;
import eigenlight.data.MatrixKind;
import eigenlight.data.Samples;
import eigenlight.data.SymmetricMatrix;
import eigenlight.io.InputException;
import eigenlight.optics.ChipDesign;
import eigenlight.optics.Feed;
import eigenlight.optics.Light;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tech.tablesaw.api.Row;
import tech.tablesaw.api.Table;

class ShippedModelsTest {
  private static final Solver SHIPPED = Solver.shipped();
  // The most error on uniform matrices, over their largest element.
  private static final Map<String, Double> TARGETS =
      Map.of(
          "5x5", 0.02, "6x6", 0.035, "8x8", 0.11, "Hermitian 3x3", 0.003, "Hermitian 4x4", 0.012);

  @ParameterizedTest
  @CsvSource({"2, 0.999, 0.999", "3, 0.999, 0.999", "4, 0.997, 0.995"})
  void chipModelsMeetTheirTargetsWithinThePowerLimit(int order, double clean, double noisy) {
    Model model = Models.chip(order);
    assertEquals(ChipDesign.paper(), model.network().chip());
    assertEquals(Feed.PHASES, model.network().feed());
    Samples real = Datasets.realValued(order, 2).test();
    for (Samples test : List.of(Datasets.paper(order).test(), real)) {
      assertTrue(model.evaluate(test).accuracy() >= clean);
      assertTrue(model.accuracyUnderNoise(test, 0.02, 20, 1).mean() >= noisy);
    }
    Light light = model.light(real);
    for (int i = 0; i < 9 * light.samples(); i++) {
      assertTrue(light.intensity(0, i / 9, i % 9) < 256.001);
    }
  }

  @ParameterizedTest
  @CsvSource({"2, 0.001", "3, 0.0015", "4, 0.006"})
  void signedMatricesAreSolvedAtAnyScale(int order, double bound) {
    Solver solver = Solver.shipped();
    Supplier<SymmetricMatrix> family = Families.uniform(order, 77);
    for (double scale : new double[] {1e-200, 1, 1e200}) {
      List<Solver.Job> jobs =
          Stream.generate(family)
              .limit(1000)
              .map(a -> solver.plan(SymmetricMatrix.of(order, (i, j) -> scale * a.get(i, j))))
              .toList();
      double meanSquare =
          solver.run(jobs).stream().mapToDouble(s -> Math.pow(s.relativeError(), 2)).sum() / 1000;
      assertTrue(Math.sqrt(meanSquare) <= bound, "RMSE " + Math.sqrt(meanSquare));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "0 0; 0 0, 0",
    "-7 0 0; 0 -7 0; 0 0 -7, 0",
    "3 0; 0 -2, 0.03",
    "5 0 0; 0 1 0; 0 0 0, 0.08",
    "2 1 1; 1 2 1; 1 1 2, 0.08",
    "2 -1 -1; -1 2 -1; -1 -1 2, 0.08",
    "1 1 1 1; 1 1 1 1; 1 1 1 1; 1 1 1 1, 0.2",
    "9 0 0 0; 0 -3 0 0; 0 0 2 0; 0 0 0 2, 0.2",
    "1000001 1; 1 1000000, 1e-7"
  })
  void specialMatricesWork(String matrix, double bound) {
    Solution solution = Solver.shipped().solve(matrix);
    assertTrue(solution.relativeError() <= bound, solution::toString);
    assertTrue(Arrays.stream(solution.predicted()).allMatch(Double::isFinite));
  }

  @Test
  void intervalsHoldTheTruthForEveryFamilyAndAreNotWide(@TempDir Path folder) {
    Scripts.run(folder, "families", "--quick").assertSucceeded();
    Table table = Table.read().csv(folder.resolve("out/families/families.csv").toFile());
    assertEquals(15 * 18, table.rowCount());
    for (Row row : table) {
      double rmse = row.getNumber("rmse");
      assertEquals(1, row.getNumber("inside"), row::toString);
      assertTrue(row.getNumber("half width") < 8 * rmse, row::toString);
      if (row.getString("family").equals("textbook")) {
        assertTrue(rmse < 0.06, row::toString);
      } else if (row.getString("family").equals("uniform")) {
        assertTrue(rmse < TARGETS.getOrDefault(row.getString("model"), 0.06), row::toString);
      }
    }
    for (Row row : Table.read().csv(folder.resolve("out/families/directions.csv").toFile())) {
      assertTrue(row.getNumber("inside") >= 0.9, row::toString);
      if (row.getString("model").contains("3x3")) {
        assertTrue(row.getNumber("median") < 0.7, row::toString);
        assertTrue(row.getNumber("99th percentile") < 3, row::toString);
      }
    }
  }

  @Property(tries = 100, seed = "1")
  void answersAreSorted(@ForAll MatrixKind kind, @ForAll long seed) {
    double[] predicted = SHIPPED.solve(Families.of(kind, 5, seed).get()).predicted();
    for (int i = 1; i < predicted.length; i++) {
      assertTrue(predicted[i] <= predicted[i - 1]);
    }
  }

  @Test
  void anIntervalWidensWithTheErrorWhateverItsCause() {
    String cycle = "2 -1 0 -1; -1 2 -1 0; 0 -1 2 -1; -1 0 -1 2";
    Solution clean = Solver.shipped().solve(cycle);
    Solution noisy = Solver.shipped(0.3, 1).solve(cycle);
    assertArrayEquals(new double[] {4, 2, 2, 0}, clean.predicted(), 0.1);
    assertTrue(noisy.high()[0] - noisy.low()[0] > 3 * (clean.high()[0] - clean.low()[0]));
  }

  @Test
  void anIntervalHoldsAnEigenvalueAtItsVeryEdge() {
    for (double miss : new double[] {1e-3 + 1e-9, 1e-3 + 9e-9, -1e-3 - 1e-9, -1e-3 - 9e-9}) {
      double[] widths =
          Intervals.halfWidths(
              SymmetricMatrix.parse("1 0; 0 -1"), new double[] {1 + miss, -1}, 4e-3);
      assertTrue(widths[0] >= Math.abs(miss));
    }
  }

  @Test
  void aSharedSolverGivesEveryThreadTheSameAnswers() {
    Solver solver = Solver.shipped();
    List<SymmetricMatrix> matrices = Stream.generate(Families.uniform(2, 5)).limit(3000).toList();
    List<Solution> shared = matrices.parallelStream().map(solver::solve).toList();
    List<Solution> alone = solver.run(matrices.stream().map(solver::plan).toList());
    for (int i = 0; i < matrices.size(); i++) {
      assertArrayEquals(alone.get(i).predicted(), shared.get(i).predicted());
    }
  }

  @Test
  void wrongSizesAreRefused() {
    Model model = Models.signed(3);
    SymmetricMatrix small = SymmetricMatrix.parse("4 1; 1 3");
    assertThrows(InputException.class, () -> model.light(List.of(small, small)));
    assertThrows(InputException.class, () -> model.regressor().predict(small.upper()));
    assertThrows(InputException.class, () -> model.regressor().outputs(new double[3]));
    assertThrows(IndexOutOfBoundsException.class, () -> small.get(0, 2));
    assertThrows(
        IndexOutOfBoundsException.class, () -> Samples.of(List.of(small, small)).element(0, 3));
  }

  @Test
  void theEstimateComesFromTheOptics() {
    Solution noisy = Solver.shipped(1, 3).solve("4 1 0; 1 3 2; 0 2 -1");
    assertTrue(noisy.relativeError() > 0.05, noisy::toString);
  }

  @Test
  void theSignedModelsTakeWhatThePapersDomainCannot() {
    String frustrated = "3 1 1; 1 3 -1; 1 -1 3";
    assertTrue(Solver.shipped().solve(frustrated).model().startsWith("signed-3x3"));
    assertThrows(InputException.class, () -> Models.chip(3).solve(frustrated));
  }
}
