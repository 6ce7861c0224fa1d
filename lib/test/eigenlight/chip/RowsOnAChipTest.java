package eigenlight.chip;

import static eigenlight.chip.Refusals.assertRefused;
import static eigenlight.chip.SmallMesh.CHIP;
import static eigenlight.chip.SmallMesh.DATA;
import static eigenlight.chip.SmallMesh.DESIGN;
import static eigenlight.chip.SmallMesh.TWIN;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import eigenlight.Scripts;
import eigenlight.chip.Tuning.Method;
import eigenlight.data.Examples;
import eigenlight.data.Samples;
import eigenlight.data.SymmetricMatrix;
import eigenlight.optics.ChipDesign;
import eigenlight.optics.Network;
import eigenlight.report.Summary;
import eigenlight.train.Model;
import eigenlight.train.Recipe;
import eigenlight.train.Regressor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tech.tablesaw.api.Table;

/** Tasks other than one pass of eigenvalues: several passes, and a user's own table. */
class RowsOnAChipTest {
  private static final int PASSES = 3;
  private static final Model DEEP =
      Recipe.best(PASSES).steps(500).train(Network.of(3, DESIGN).withPasses(PASSES), DATA);
  private static final Tuning SHORT = Tuning.by(Method.TWIN).steps(2000);

  @TempDir Path folder;

  @Test
  void everyPassIsCheckedAndKeptWithinWeakHeatersReach() {
    Twin twin = TWIN.limitedTo(DESIGN.withMaxSetting(0.9 * TWIN.piVolts(20) * Math.sqrt(2)));
    assertTrue(twin.shortHeaters().size() > 10);
    Samples test = DATA.test().first(400);
    double ideal = DEEP.evaluate(test).rmse();
    assertTrue(TunedModel.of(DEEP, twin).rmse() > 2 * ideal, "the limit must matter");

    TunedModel tuned = SHORT.run(CHIP.rewound(), twin, DEEP, DATA).model();
    AlteredChip drifting =
        AlteredChip.counting(CHIP.withFlaws(Flaws.typical().with(Flaw.DRIFT, 0.05)));
    double rmse = tuned.evaluate(drifting, test).rmse();
    assertTrue(rmse < 1.3 * ideal, rmse + " against " + ideal);
    assertTrue(drifting.readings < 1.05 * PASSES * test.size(), drifting.readings + " readings");
  }

  @Test
  void aSymmetricMeshWithSomeMetersNamedHeatersAndCurrentDriveIsTunedAndFollowed() {
    ChipDesign plain = ChipDesign.clements(6).withCell(ChipDesign.Cell.SYMMETRIC);
    List<String> names = IntStream.range(0, plain.heaters()).mapToObj(h -> "H" + h).toList();
    ChipDesign design = plain.watched(4, 3, 2, 1).withHeaterNames(names).withCurrentDrive(7.5);
    VirtualChip chip = VirtualChip.of(design, 5);
    Twin twin = Calibration.of(chip).twin();
    Model model = Recipe.best().restarts(1).steps(6000).train(Network.of(3, design), DATA);
    Samples test = DATA.test().first(500);
    double ideal = model.evaluate(test).rmse();
    double untuned = TunedModel.of(model, twin).rmse();
    assertTrue(untuned > 1.5 * ideal, "the fixed phases must matter: " + untuned / ideal);

    TunedModel tuned = SHORT.run(chip, twin, model, DATA).model();
    Chip drifting = chip.withFlaws(Flaws.typical().with(Flaw.DRIFT, 0.1));
    assertTrue(tuned.evaluate(drifting, test).rmse() < 1.2 * ideal);
    int used = IntStream.range(10, 30).filter(h -> !twin.isSpare(h)).findFirst().orElseThrow();
    assertRefused("(H" + used + ") no longer responds", () -> tuned.on(chip.withDeadHeaters(used)));
    assertRefused("mA", () -> tuned.volts(test.get(0)));
  }

  @Test
  void gainsThatTrainingChoseGiveWayToTheChipsOwn() {
    ChipDesign design = ChipDesign.of("4 m2 a g m2").lit(0, 2);
    VirtualChip chip = VirtualChip.of(design, 2);
    Model model = Recipe.best().restarts(1).steps(2000).train(Network.of(3, design), DATA);
    TuningResult result = SHORT.run(chip, Calibration.of(chip).twin(), model, DATA);
    assertTrue(result.model().rmse() < 1.2 * result.ideal().rmse(), result.toString());
  }

  @Test
  void theExamplesBeatTheirLinearFits() throws IOException {
    Scripts.run(folder, "classify", "--quick").assertSucceeded();
    Summary irises = Summary.read(folder.resolve("out/classify"));
    assertTrue(
        irises.value(0, "simulated-chip", "accuracy") > irises.value(0, "linear", "accuracy"));

    Scripts.run(folder, "bands", "--quick").assertSucceeded();
    assertTrue(
        Summary.read(folder.resolve("out/bands")).value(3, "simulated-chip", "relative-rmse")
            < 0.03);
    // At the zone's centre the Hamiltonian is circulant, with the eigenvalues −4·cos(π/12 + 2πm/3).
    Table bands = Table.read().csv(folder.resolve("out/bands/bandsa.csv").toFile());
    assertEquals(2 * Math.sqrt(2), bands.numberColumn(2).getDouble(0), 1e-6);
  }

  @Test
  void callsThatNeedOnePassRefuseMore() {
    TunedModel tuned = TunedModel.of(DEEP, TWIN);
    SymmetricMatrix matrix = DATA.test().get(0);
    assertRefused("reads the chip 3 times", () -> tuned.volts(matrix));
    assertRefused("reads the chip 3 times", () -> tuned.answer(matrix, new double[6]));
    assertRefused("one pass", () -> Tuning.by(Method.SPSA).run(CHIP.rewound(), TWIN, DEEP, DATA));
  }

  @Test
  void eachPassesVoltsGiveTheAnswerOnTheChip() throws IOException {
    TunedModel tuned = TunedModel.of(DEEP, TWIN);
    tuned.save(folder.resolve("tuned.json"));
    Files.writeString(folder.resolve("m.txt"), "2 -1 1\n-1 0 3\n1 3 -2\n\n1 0 0\n0 2 1\n0 1 5\n");
    Scripts.run(folder, "solve", "m.txt", "--model", "tuned.json", "--settings").assertSucceeded();
    Table settings = Table.read().csv(folder.resolve("out/solve/settings.csv").toFile());
    assertEquals(List.of(1, 1, 1, 2, 2, 2), settings.intColumn("matrix").asList());
    assertEquals(List.of(1, 2, 3, 1, 2, 3), settings.intColumn("pass").asList());

    Chip chip = CHIP.rewound();
    int[] row = {0};
    double[] outputs =
        tuned
            .regressor()
            .answer(
                tuned.plan(SymmetricMatrix.parse("2 -1 1; -1 0 3; 1 3 -2")).row(),
                unused -> chip.read(volts(settings, row[0]++)))
            .outputs();
    Table answers = Table.read().csv(folder.resolve("out/solve/eigenvalues.csv").toFile());
    for (int i = 0; i < 3; i++) {
      double onChip =
          settings.numberColumn("shift").getDouble(0)
              + settings.numberColumn("scale").getDouble(0) * outputs[i];
      assertEquals(answers.doubleColumn("predicted").getDouble(i), onChip, 0.1);
    }
  }

  private static double[] volts(Table settings, int row) {
    return IntStream.range(0, DESIGN.heaters())
        .mapToDouble(heater -> settings.numberColumn("volts" + heater).getDouble(row))
        .toArray();
  }

  @Test
  void aUsersRegressorIsTunedFromItsTableSavedAndRun() throws IOException {
    SplittableRandom random = new SplittableRandom(4);
    StringBuilder csv = new StringBuilder("a,product,b\n");
    for (int i = 0; i < 200; i++) {
      double a = random.nextDouble(-1, 1);
      double b = random.nextDouble(0, 500);
      csv.append(a + "," + a * b + "," + b + "\n");
    }
    Path table = Files.writeString(folder.resolve("table.csv"), csv);
    Examples examples = Examples.of(Table.read().csv(table.toFile()), "product");
    Regressor regressor = Recipe.best().restarts(1).steps(2000).fit(DESIGN, examples);
    regressor.save(folder.resolve("mine.json"));
    TWIN.save(folder.resolve("twin.json"));
    String tune = "--twin twin.json --model mine.json";
    Scripts.run(folder, "tune", tune.split(" ")).assertRefused("--table");
    Scripts.run(folder, "tune", (tune + " --table table.csv --targets product").split(" "))
        .assertSucceeded();

    TunedRegressor tuned = TunedRegressor.load(folder.resolve("out/tune/tuned.json"));
    assertTrue(tuned.isMeasured());
    assertEquals(1, tuned.rmse() / examples.rmse(tuned.predict(CHIP.rewound(), examples)), 0.4);
    double[] product = tuned.on(CHIP.rewound()).apply(new double[] {-0.5, 300});
    assertArrayEquals(new double[] {-150}, product, 8);
    assertRefused("another chip", () -> tuned.on(CHIP.withSeed(2)));
  }
}
