package eigenlight.chip;

import static eigenlight.chip.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.jr.ob.JSON;
import eigenlight.chip.Tuning.Method;
import eigenlight.data.Dataset;
import eigenlight.data.Datasets;
import eigenlight.data.Samples;
import eigenlight.data.SymmetricMatrix;
import eigenlight.optics.ChipDesign;
import eigenlight.optics.Networks;
import eigenlight.train.Model;
import eigenlight.train.Models;
import eigenlight.train.Recipe;
import eigenlight.train.Solution;
import eigenlight.train.Solver;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TuningTest {
  private static final Path RELEASED = Path.of("lib", "test", "released");

  /** The paper's chip, with a calibration that all tests share. */
  static final class Paper {
    static final VirtualChip CHIP = VirtualChip.of(3);
    static final Twin TWIN = Calibration.of(CHIP).twin();

    private Paper() {}
  }

  private static TuningResult assertRecovers(VirtualChip chip, Twin twin, Model model) {
    Dataset data = Tuning.dataFor(model);
    AlteredChip counted = AlteredChip.counting(chip.rewound());
    TuningResult result = Tuning.by(Method.TWIN).steps(10_000).run(counted, twin, model, data);
    assertEquals(result.readings(), counted.readings);
    assertTrue(counted.readings <= 100);
    assertTrue(result.kept() && result.recovered(), result.toString());
    double accuracy = result.model().evaluate(chip.rewound(), data.test()).accuracy();
    assertTrue(accuracy >= model.evaluate(data.test()).accuracy() - 0.01, "accuracy " + accuracy);
    return result;
  }

  /** The test RMSE on a small mesh after tuning, over the ideal model's. */
  private static double tunedOverIdeal(Chip chip, Twin twin) {
    TuningResult result =
        Tuning.by(Method.TWIN).steps(10_000).run(chip, twin, SmallMesh.MODEL, SmallMesh.DATA);
    Samples test = SmallMesh.DATA.test().first(1000);
    double rmse = result.model().evaluate(chip, test).rmse();
    assertEquals(1, result.model().rmse() / rmse, 0.2, "the stored error is the chip's");
    return rmse / SmallMesh.MODEL.evaluate(test).rmse();
  }

  @Test
  void theDefaultRestoresTheIdealAccuracyAfterTheLaserHasChanged() {
    TuningResult result = assertRecovers(Paper.CHIP.withLaser(0.7), Paper.TWIN, Models.chip(4));
    assertTrue(result.toString().contains("0.7 times as strong"), result.toString());
    assertEquals(0.7, result.model().twin().laser() / Paper.TWIN.laser(), 0.02);
  }

  @Test
  void aClippedModelIsTunedAroundDoubledFlawsAWeakLaserAndDeadHeaters() {
    VirtualChip chip =
        VirtualChip.of(4)
            .withFlaws(Flaws.typical().times(2))
            .withLaser(0.3)
            .withDeadHeaters(5, 37, 39);
    Model clipped = Model.load(RELEASED.resolve("clipped-3x3.json"));
    assertRecovers(chip, Calibration.of(chip).twin(), clipped);
  }

  @Test
  void aSignedModelOnAMeshComesNearItsIdealError() {
    assertTrue(tunedOverIdeal(SmallMesh.CHIP.rewound(), SmallMesh.TWIN) < 1.2);
  }

  @Test
  void heatersThatCannotReachAFullTurnAreTrainedAround() {
    ChipDesign weak = SmallMesh.DESIGN.withHeaters(2.11, 436, 2.75);
    VirtualChip chip =
        VirtualChip.of(weak, 2).withFlaws(Flaws.typical().with(Flaw.GUESSED_EFFICIENCY, 0));
    Twin twin = Calibration.of(chip).twin();
    assertTrue(twin.shortHeaters().size() > 10);
    Model unaware = SmallMesh.TUNED.model();
    assertTrue(
        TunedModel.of(unaware, twin).rmse() > 2 * unaware.origin().validationRmse(),
        "the limit must matter");
    double ratio = tunedOverIdeal(chip, twin);
    assertTrue(ratio < 1.2, "ratio " + ratio);
  }

  @Test
  void aDeadHeaterAndADarkPortThatTheTwinKnowsAreTrainedAround() {
    VirtualChip broken = SmallMesh.CHIP.withDeadHeaters(14);
    Chip chip =
        new AlteredChip(broken, v -> v, w -> new double[] {0, w[1], w[2], w[3], w[4], w[5]});
    Twin twin = Calibration.of(chip).twin();
    assertEquals(Set.of(0), twin.darkPorts());
    assertEquals(List.of(14), twin.shortHeaters());
    double ratio = tunedOverIdeal(chip, twin);
    assertTrue(ratio < 1.5, "ratio " + ratio);
  }

  @Test
  void aHeaterThatDiedAfterCalibrationStopsTheTuning() {
    Chip chip = Paper.CHIP.withDeadHeaters(5);
    assertRefused(
        "heater 5 no longer responds",
        () -> Tuning.by(Method.TWIN).run(chip, Paper.TWIN, Models.chip(2)));
  }

  @Test
  void whatCannotBeFixedIsNamedAndTheModelHoldsItsTrueError() {
    VirtualChip chip = Paper.CHIP.withDeadHeaters(8, 9);
    Twin twin = Paper.TWIN.with(Paper.TWIN.device.withDeadHeaters(Set.of(8, 9)));
    Model model = Models.chip(3);
    TuningResult result = Tuning.by(Method.SPSA).run(chip, twin, model);
    assertFalse(result.recovered());
    assertTrue(result.toString().contains("could not restore"), result.toString());
    assertTrue(result.advice().contains("stand in for heater 9"), result.advice());
    double rmse = result.model().evaluate(chip, Tuning.dataFor(model).test().first(500)).rmse();
    assertEquals(1, result.model().rmse() / rmse, 0.2);
    assertTrue(rmse > 3 * model.origin().validationRmse());
  }

  @Test
  void bothPerturbationMethodsLowerTheError() {
    Twin swept = SmallMesh.TWIN.offsetsAndPiPowersOnly();
    Samples test = SmallMesh.DATA.test().first(500);
    Chip chip = SmallMesh.CHIP.rewound();
    double before = TunedModel.of(SmallMesh.MODEL, swept).evaluateBlind(chip, test).rmse();
    for (Method method : List.of(Method.FINITE_DIFFERENCES, Method.SPSA)) {
      Tuning tuning = Tuning.by(method).tracked(false).readings(10_000);
      TunedModel tuned = tuning.run(chip, swept, SmallMesh.MODEL, SmallMesh.DATA).model();
      double after = tuned.evaluateBlind(chip, test).rmse();
      assertTrue(after < 0.85 * before, method + ": " + before + " to " + after);
    }
  }

  @Test
  void aModelThatMeasuresWorseIsNotKept() {
    Tuning reckless = Tuning.by(Method.SPSA).pace(100).readings(200);
    TuningResult result = SmallMesh.tune(reckless, SmallMesh.CHIP.rewound());
    assertFalse(result.kept());
    assertSame(SmallMesh.MODEL, result.model().model());
    assertTrue(SmallMesh.tune(reckless.guarded(false), SmallMesh.CHIP.rewound()).kept());
  }

  @Test
  void anUnguardedTuningMeasuresAsMuchAndATinyOneClaimsNoMeasurement() {
    Tuning tuning = Tuning.by(Method.TWIN).steps(300);
    TuningResult guarded = SmallMesh.tune(tuning, SmallMesh.CHIP.rewound());
    TuningResult unguarded = SmallMesh.tune(tuning.guarded(false), SmallMesh.CHIP.rewound());
    assertEquals(guarded.after().rmse(), unguarded.model().rmse());
    assertFalse(SmallMesh.tune(tuning.readings(12), SmallMesh.CHIP.rewound()).model().isMeasured());
  }

  @Property(tries = 8, seed = "1")
  void theCapIsNeverPassed(@ForAll @IntRange(min = 10, max = 900) int cap, @ForAll boolean spsa) {
    AlteredChip counted = AlteredChip.counting(SmallMesh.CHIP.rewound());
    Tuning tuning = Tuning.by(spsa ? Method.SPSA : Method.FINITE_DIFFERENCES).readings(cap);
    assertEquals(SmallMesh.tune(tuning, counted).readings(), counted.readings);
    assertTrue(counted.readings <= cap && counted.readings > cap - 64);
  }

  @Test
  void voltsAndSolveTakeOnePathAndSurviveSaving(@TempDir Path folder) {
    Path file = folder.resolve("tuned.json");
    SmallMesh.TUNED.save(file);
    TunedModel loaded = TunedModel.load(file);
    assertTrue(loaded.isMeasured() && loaded.rmse() == SmallMesh.TUNED.rmse());
    assertEquals(SmallMesh.TUNED.model().origin(), loaded.model().origin());

    SymmetricMatrix matrix = SymmetricMatrix.parse("40 20 0; 20 40 -20; 0 -20 40");
    double[] volts = loaded.volts(List.of(matrix)).get(0);
    assertArrayEquals(SmallMesh.TUNED.volts(matrix), volts);
    double[] exact = {40 + Math.sqrt(800), 40, 40 - Math.sqrt(800)};
    Chip chip = SmallMesh.CHIP.rewound();
    assertArrayEquals(exact, loaded.answer(matrix, chip.read(volts)).predicted(), 3);
    assertArrayEquals(loaded.solve(matrix).predicted(), loaded.solve(chip, matrix).predicted(), 1);
  }

  @Test
  void anUntunedModelGetsItsIntervalFromTheTwin() {
    TunedModel untuned = TunedModel.of(SmallMesh.MODEL, SmallMesh.TWIN);
    Samples test = SmallMesh.DATA.test().first(500);
    double rmse = untuned.evaluate(SmallMesh.CHIP.rewound(), test).rmse();
    assertTrue(rmse > 1.15 * SmallMesh.MODEL.origin().validationRmse(), "RMSE " + rmse);
    assertFalse(untuned.isMeasured());
    assertEquals(1, untuned.rmse() / rmse, 0.1);
    Solver solver = untuned.on(SmallMesh.CHIP.rewound());
    long inside = 0;
    for (Solution s : solver.run(test.stream().map(solver::plan).toList())) {
      inside +=
          IntStream.range(0, 3)
              .filter(i -> s.low()[i] <= s.exact()[i] && s.exact()[i] <= s.high()[i])
              .count();
    }
    assertTrue(inside > 0.85 * 3 * test.size(), inside + " inside");
  }

  @Test
  void aTunedModelOfTheFirstReleaseGivesItsAnswers(@TempDir Path folder) throws IOException {
    Map<?, ?> all = JSON.std.mapFrom(Files.readString(RELEASED.resolve("answers.json")));
    Map<?, ?> answers = (Map<?, ?>) all.get("tuned");
    Path again = folder.resolve("tuned.json");
    TunedModel.load(RELEASED.resolve("tuned.json")).save(again);
    TunedModel tuned = TunedModel.load(again);
    assertEquals(0.1944662644436747, tuned.model().origin().validationRmse());
    for (int i = 0; i < 3; i++) {
      double[] watts = row(answers, "watts", i);
      assertArrayEquals(watts, tuned.twin().predict(row(all, "volts", i)), 0.01 * watts[0]);
    }
    Chip chip = VirtualChip.of(1);
    for (int i = 0; i < 4; i++) {
      SymmetricMatrix matrix = SymmetricMatrix.ofUpper(row(answers, "matrices", i));
      double[] watts = tuned.twin().predict(row(answers, "volts", i));
      assertArrayEquals(watts, tuned.twin().predict(tuned.volts(matrix)), 0.01 * watts[0]);
      double[] eigenvalues = row(answers, "eigenvalues", i);
      assertArrayEquals(eigenvalues, tuned.answer(matrix, watts).predicted(), 0.02);
      assertArrayEquals(eigenvalues, tuned.solve(chip, matrix).predicted(), 0.25);
    }
  }

  private static double[] row(Map<?, ?> answers, String key, int index) {
    List<?> row = (List<?>) ((List<?>) answers.get(key)).get(index);
    return row.stream().mapToDouble(value -> ((Number) value).doubleValue()).toArray();
  }

  @Test
  void modelsThatDoNotFitTheChipAreRefused() {
    Twin twin = Paper.TWIN;
    Model linear = Recipe.paper().epochs(1).train(Networks.linearChip(2), Datasets.paper(2, 10));
    assertRefused("mesh", () -> TunedModel.of(linear, twin));
    double[] means = {1, 1, 0, 1};
    Twin dark = new Twin(twin.survey, twin.device, twin.range, means, 0, twin.noise);
    Model perPort = Model.load(RELEASED.resolve("clipped-3x3.json"));
    assertRefused("port 2 is dark", () -> TunedModel.of(perPort, dark));
    assertEquals(2, TunedModel.of(Models.chip(2), dark).model().order());
    assertRefused(
        "run calibrate", () -> TunedModel.of(perPort, VirtualChip.drawing()).on(Paper.CHIP));
  }
}
