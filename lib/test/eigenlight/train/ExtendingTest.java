package eigenlight.train;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import eigenlight.data.Dataset;
import eigenlight.data.Datasets;
import eigenlight.data.Examples;
import eigenlight.io.InputException;
import eigenlight.optics.Absorber;
import eigenlight.optics.ChipDesign;
import eigenlight.optics.Detector;
import eigenlight.optics.Encoding;
import eigenlight.optics.Feed;
import eigenlight.optics.Loss;
import eigenlight.optics.Network;
import eigenlight.optics.Networks;
import eigenlight.optics.Nonlinearities;
import eigenlight.optics.Nonlinearity;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tech.tablesaw.api.DoubleColumn;
import tech.tablesaw.api.StringColumn;
import tech.tablesaw.api.Table;

/** What a user adds or chooses without touching the library. */
class ExtendingTest {
  private static final Dataset DATA = Datasets.paper(2);
  private static final Recipe BRIEF = Recipe.best().restarts(1).steps(400);
  private static final Nonlinearity TWO_PHOTON =
      Nonlinearity.named("two-photon")
          .parameter("beta", 0.01)
          .trained("beta", 0, 0.1)
          .amplitude(
              (i, p) -> Math.pow(1 + p[0] * i, -0.5),
              (i, p) -> -0.5 * p[0] * Math.pow(1 + p[0] * i, -1.5));

  @TempDir Path folder;

  @Test
  void aNonlinearityOfOurOwnIsTrainedSavedAndAskedForByName() {
    ChipDesign chip = ChipDesign.of("4 m2 a m2").lit(1).with(TWO_PHOTON);
    Model model = BRIEF.train(Network.of(2, chip), DATA);
    double beta = model.network().chip().nonlinearity().value("beta");
    assertNotEquals(0.01, beta, 1e-4);
    assertTrue(beta >= 0 && beta <= 0.1, "beta " + beta);
    Path file = folder.resolve("model.json");
    model.save(file);
    assertArrayEquals(
        model.evaluate(DATA.test()).predicted(),
        Model.load(file, TWO_PHOTON).evaluate(DATA.test()).predicted());
    assertRefused("two-photon", () -> Model.load(file));
    Nonlinearity edited = TWO_PHOTON.amplitude((i, p) -> 1 / (1 + p[0] * i));
    assertRefused("another definition", () -> Model.load(file, edited));
  }

  @Test
  void aWrongDerivativeIsFound() {
    Nonlinearity wrong = TWO_PHOTON.amplitude((i, p) -> 1 / (1 + p[0] * i), (i, p) -> -p[0]);
    assertRefused("derivative", wrong::checkDerivative);
    assertRefused("derivative", () -> ChipDesign.paper().with(wrong));
    Loss halved = Loss.of((y, t) -> (y - t) * (y - t), (y, t) -> y - t);
    assertRefused("derivative", () -> BRIEF.loss(halved).train(Networks.paperChip(2), DATA));
  }

  @Test
  void builtInNonlinearitiesFollowTheirFormulas() {
    assertEquals(1 - 0.852 - 0.044, Nonlinearities.graphene().transmission(5.446), 1e-12);
    Nonlinearity activation = Nonlinearities.electroOptic(0.1, 0.02, Math.PI);
    assertEquals(0, activation.transmission(0), 1e-12);
    assertEquals(0.9, activation.transmission(Math.PI / 0.02), 1e-12);
    Nonlinearity kerr = Nonlinearities.selfPhaseModulation(0.01);
    assertEquals(1, kerr.transmission(200));
    assertEquals(2, kerr.phaseAt(200, kerr.values()), 1e-12);
  }

  /** The pinball loss at 0.9 is least where nine in ten targets lie below the prediction. */
  @Test
  void aLossOfOurOwnIsWhatTrainingMinimises() {
    Random random = new Random(1);
    double[][] x = new double[3000][];
    Arrays.setAll(x, i -> new double[] {random.nextDouble()});
    double[] y = Arrays.stream(x).mapToDouble(row -> 50 + row[0] + random.nextGaussian()).toArray();
    Loss pinball =
        Loss.of((p, t) -> Math.max(0.9 * (t - p), 0.1 * (p - t)), (p, t) -> p < t ? -0.9 : 0.1);
    Regressor fit = BRIEF.steps(1500).loss(pinball).fit(ChipDesign.clements(3), Examples.of(x, y));
    assertEquals(50.5 + 1.2816, fit.predict(0.5)[0], 0.15);
  }

  @Test
  void aTableOfOurOwnIsFittedAndSaved() {
    Random random = new Random(2);
    DoubleColumn a = DoubleColumn.create("a", random.doubles(1000, -1, 1).toArray());
    DoubleColumn b = DoubleColumn.create("b", random.doubles(1000, 1e6, 3e6).toArray());
    Table table = Table.create(a, b, a.multiply(b).setName("product"));
    Regressor fit = BRIEF.steps(3000).fit(ChipDesign.clements(4), Examples.of(table, "product"));
    assertEquals(-1.5e6, fit.predict(-0.6, 2.5e6)[0], 6e4);
    fit.save(folder.resolve("fit.json"));
    assertArrayEquals(
        fit.predict(0.1, 2e6), Regressor.load(folder.resolve("fit.json")).predict(0.1, 2e6));
    assertRefused("2 inputs", () -> fit.predict(1, 2, 3, 4));
    assertRefused("'y'", () -> Examples.of(table, "y"));
    Table named = table.copy().addColumns(StringColumn.create("name", 1000));
    assertRefused("'name'", () -> Examples.of(named, "product"));
    assertRefused("row 2", () -> Examples.of(new double[][] {{1}, {1, 2}}, new double[2]));
  }

  @Test
  void aModelKeepsTheAbsorberThatItWasTrainedFor() {
    ChipDesign chip = ChipDesign.paper().with(new Absorber(0.6, 0.1, 40));
    Model model = BRIEF.train(Network.of(2, chip), DATA);
    model.save(folder.resolve("model.json"));
    Model loaded = Model.load(folder.resolve("model.json"));
    assertEquals(chip, loaded.network().chip());
    assertEquals(model.origin().validationRmse(), loaded.evaluate(DATA.validation()).rmse());
  }

  @Test
  void aRecipeFillsInOnlyWhatIsOpen() {
    Network open = Networks.paperChip(2);
    assertEquals(Feed.PHASES, Recipe.best().adapt(open).feed());
    assertEquals(Detector.AFFINE, Recipe.best().adapt(open).detector());
    Network chosen = open.with(Encoding.AMPLITUDE).withFieldLimit(30).with(Detector.RATIO);
    assertEquals(chosen, BRIEF.train(chosen, DATA).network());
    assertEquals(
        Double.POSITIVE_INFINITY, Recipe.best().adapt(open.with(Feed.LINEAR)).fieldLimit());
  }

  private static void assertRefused(String cause, Runnable call) {
    InputException e = assertThrows(InputException.class, call::run);
    assertTrue(e.getMessage().contains(cause), e.getMessage());
  }
}
