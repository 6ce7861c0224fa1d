package eigenlight.train;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import eigenlight.data.Datasets;
import eigenlight.data.Families;
import eigenlight.data.Samples;
import eigenlight.data.SymmetricMatrix;
import eigenlight.io.InputException;
import eigenlight.optics.Light;
import eigenlight.optics.Networks;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShippedModelsTest {
  @ParameterizedTest
  @CsvSource({"2, 0.995, 0.99", "3, 0.98, 0.96", "4, 0.93, 0.89"})
  void chipModelsMeetTheirTargetsWithinThePowerLimit(int order, double clean, double noisy) {
    Model model = Models.chip(order);
    assertEquals(Networks.paperChip(order).mesh(), model.network().mesh());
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
  @CsvSource({"2, 0.03", "3, 0.08", "4, 0.20"})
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
  void theEstimateComesFromTheOptics() {
    Solution noisy = Solver.shipped(1, 3).solve("4 1; 1 3");
    assertTrue(noisy.relativeError() > 0.05, noisy::toString);
  }

  @Test
  void theSignedModelsTakeWhatThePapersDomainCannot() {
    String frustrated = "3 1 1; 1 3 -1; 1 -1 3";
    assertTrue(Solver.shipped().solve(frustrated).model().startsWith("signed-3x3"));
    assertThrows(InputException.class, () -> Models.chip(3).solve(frustrated));
  }
}
