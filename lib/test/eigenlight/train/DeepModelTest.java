package eigenlight.train;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import eigenlight.data.Dataset;
import eigenlight.data.Datasets;
import eigenlight.data.Evaluation;
import eigenlight.data.Examples;
import eigenlight.data.SymmetricMatrix;
import eigenlight.io.InputException;
import eigenlight.optics.Budget;
import eigenlight.optics.ChipDesign;
import eigenlight.optics.Feed;
import eigenlight.optics.Hardware;
import eigenlight.optics.Network;
import eigenlight.optics.Networks;
import eigenlight.optics.Parameters;
import eigenlight.optics.PlainModel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tech.tablesaw.api.DoubleColumn;
import tech.tablesaw.api.StringColumn;
import tech.tablesaw.api.Table;

/** Models that read their chip several times. */
class DeepModelTest {
  private static final Dataset DATA = Datasets.signed(3, 5000).first(2000);
  private static final Network NETWORK = Network.of(3, ChipDesign.clements(4)).withPasses(4);
  private static final Recipe BRIEF = Recipe.best(4).batchSize(64).steps(1200);
  private static final Model MODEL = BRIEF.train(NETWORK, DATA);

  @TempDir Path folder;

  @Test
  void passesThatSeeEachOtherBeatOnePassAndPassesApart() {
    double deep = MODEL.evaluate(DATA.test()).rmse();
    assertTrue(deep < 0.8 * BRIEF.train(NETWORK.withMemory(0), DATA).evaluate(DATA.test()).rmse());
    assertTrue(deep < 0.5 * BRIEF.train(NETWORK.withPasses(1), DATA).evaluate(DATA.test()).rmse());
  }

  @Test
  void anyOpticsCanRunItPassByPass() {
    Regressor regressor = MODEL.regressor();
    PlainModel light = PlainModel.of(NETWORK.chip(), Hardware.IDEAL);
    double[] row = MODEL.examples(DATA.test()).row(7);
    List<double[]> asked = new ArrayList<>();
    double[] outputs =
        regressor
            .forLight(3)
            .predict(
                row,
                phases -> {
                  asked.add(phases);
                  return Arrays.stream(light.ports(phases))
                      .mapToDouble(z -> 3 * PlainModel.power(z))
                      .toArray();
                });
    assertArrayEquals(regressor.predict(row), outputs, 1e-3);
    assertEquals(4, asked.size());
    assertArrayEquals(asked.get(3), regressor.phasesByPass(row).get(3), 1e-3);
    assertEquals(4, regressor.light(row).samples());
    assertRefused("4 passes", () -> regressor.phases(row));
  }

  @Test
  void itLoadsBackToTheSameNumbers() {
    MODEL.save(folder.resolve("deep.json"));
    assertEquals(MODEL.parameters(), Model.load(folder.resolve("deep.json")).parameters());
    Model apart = BRIEF.steps(2).train(NETWORK.withMemory(1), DATA);
    apart.save(folder.resolve("apart.json"));
    assertEquals(apart.parameters(), Model.load(folder.resolve("apart.json")).parameters());
  }

  @Test
  void aBudgetsNoiseReachesEveryPassAndFollowsTheRow() {
    Network dim = NETWORK.with(NETWORK.chip().with(Budget.Key.LASER_MILLIWATTS, 1e-4));
    Model noisy = MODEL.with(Parameters.of(dim, MODEL.parameters().flat()));
    assertTrue(noisy.evaluate(DATA.test()).rmse() > 1.1 * MODEL.evaluate(DATA.test()).rmse());
    Examples rows = MODEL.examples(DATA.test());
    assertArrayEquals(
        Arrays.copyOfRange(noisy.regressor().predict(rows), 3 * 77, 3 * 78),
        noisy.regressor().predict(rows.row(77)));
  }

  @Test
  void theControlIsAsDeepAndCostsNoMore() {
    ElectronicNetwork control = new ElectronicNetwork(MODEL, DATA, BRIEF.steps(600));
    assertEquals(12 * (6 + 10 + 14 + 18) + 3 * 16, NETWORK.multiplications());
    // Seven units a layer see 6, 13, 20 and 27 inputs. Eight would take 672 multiplications.
    assertEquals(7 * (6 + 13 + 20 + 27) + 3 * 28, control.multiplications());
    assertTrue(control.evaluate(DATA.test()).rmse() < 2 * MODEL.evaluate(DATA.test()).rmse());
  }

  @Test
  void whatPassesCannotDoIsRefused() {
    assertRefused("1 to 64", () -> NETWORK.withPasses(0));
    assertRefused("feed 'phases'", () -> Networks.paperChip(3).with(Feed.LINEAR).withPasses(2));
    assertRefused("at least 6 passes", () -> BRIEF.vectors(true).train(NETWORK, DATA));
    assertRefused("--hermitian", () -> MODEL.solve("1 1 1i; 1 2 1; -1i 1 3"));
    assertRefused(
        "--vectors", () -> Solver.of(MODEL, "it").withVectors().solve("1 0 0; 0 2 0; 0 0 3"));
  }

  @Test
  void aSolverRunsOtherSolversJobsOnItsOwnOptics() {
    SymmetricMatrix matrix = SymmetricMatrix.parse("3 1 0; 1 0 0; 0 0 -3");
    Solver dark = Solver.on(MODEL, "same name", row -> new double[3]);
    Solution solution = dark.run(List.of(Solver.of(MODEL, "same name").plan(matrix))).get(0);
    assertArrayEquals(new double[3], solution.predicted(), 1e-12);
  }

  @Test
  void repeatsOfUnequalLengthShareTheLongestsEpochs() {
    Recipe paper = Recipe.paper();
    Dataset data = Datasets.paper(2, 50).first(50);
    Training brief = paper.epochs(3).run(Networks.linear(2), data);
    Repeats repeats =
        new Repeats("both", List.of(brief, paper.epochs(5).run(Networks.linear(2), data)));
    double[] own = brief.curve(data.test(), Evaluation::rmse);
    assertArrayEquals(new double[] {1, 2, 3, 4, 5}, repeats.epochs());
    assertArrayEquals(
        new double[] {own[0], own[1], own[2], own[2], own[2]},
        repeats.curves(data.test(), Evaluation::rmse).get(0));
  }

  @Test
  void labelsBecomeTargetsOfZeroOrOne() {
    Table table =
        Table.create(
            DoubleColumn.create("x", 1.0, 2, 3), StringColumn.create("kind", "b", "a", "b"));
    Examples examples = Examples.of(table, "kind");
    assertEquals(List.of("a", "b"), examples.labels());
    assertArrayEquals(new double[] {0, 1, 1, 0, 0, 1}, examples.targets());
  }

  private static void assertRefused(String cause, Runnable call) {
    InputException e = assertThrows(InputException.class, call::run);
    assertTrue(e.getMessage().contains(cause), e.getMessage());
  }
}
