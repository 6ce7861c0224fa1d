package eigenlight.chip;

import static eigenlight.chip.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import eigenlight.chip.Tuning.Method;
import eigenlight.data.Dataset;
import eigenlight.data.Datasets;
import eigenlight.optics.Networks;
import eigenlight.train.Model;
import eigenlight.train.Models;
import eigenlight.train.Recipe;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TuningTest {
  private static final VirtualChip CHIP = VirtualChip.of(3);
  private static final Twin TWIN = Calibration.of(CHIP).twin();
  private static final Model MODEL = Models.chip(3);
  private static final Dataset DATA = Tuning.dataFor(MODEL);

  private static void assertRecovers(VirtualChip chip, Twin twin, Model model) {
    Dataset data = Tuning.dataFor(model);
    AlteredChip counted = AlteredChip.counting(chip.rewound());
    TuningResult result = Tuning.by(Method.TWIN).run(counted, twin, model);
    assertEquals(Tuning.DEFAULT_READINGS, counted.readings);
    assertTrue(result.kept() && result.recovered(), result.toString());
    double accuracy = result.model().evaluate(chip, data.test()).accuracy();
    assertTrue(accuracy >= model.evaluate(data.test()).accuracy() - 0.01, "accuracy " + accuracy);
  }

  @Test
  void theDefaultRestoresTheIdealAccuracy() {
    assertRecovers(CHIP, TWIN, Models.chip(4));
  }

  @Test
  void doubledFlawsAWeakLaserAndDeadHeatersAreMadeUpFor() {
    VirtualChip chip =
        VirtualChip.of(4)
            .withFlaws(Flaws.typical().times(2))
            .withLaser(0.3)
            .withDeadHeaters(5, 37, 39);
    assertRecovers(chip, Calibration.of(chip).twin(), MODEL);
  }

  @Test
  void whatCannotBeFixedIsNamed() {
    VirtualChip chip = CHIP.withDeadHeaters(8, 9);
    Twin twin = TWIN.with(TWIN.device.withDeadHeaters(Set.of(8, 9)));
    TuningResult result = Tuning.by(Method.SPSA).run(chip, twin, MODEL, DATA);
    assertFalse(result.recovered());
    assertTrue(result.toString().contains("could not restore"), result.toString());
    assertTrue(
        result.toString().contains("Heaters [9] cannot make a full turn"), result.toString());
  }

  @Test
  void bothPerturbationMethodsLowerTheError() {
    Twin swept = TWIN.offsetsAndPiPowersOnly();
    double before = TunedModel.of(MODEL, swept).evaluate(CHIP, DATA.test()).rmse();
    for (Method method : List.of(Method.FINITE_DIFFERENCES, Method.SPSA)) {
      TunedModel tuned = Tuning.by(method).readings(6000).run(CHIP, swept, MODEL, DATA).model();
      double after = tuned.evaluate(CHIP, DATA.test()).rmse();
      assertTrue(after < 0.85 * before, method + ": " + before + " to " + after);
    }
  }

  @Test
  void aModelThatMeasuresWorseIsNotKept() {
    Tuning reckless = Tuning.by(Method.SPSA).pace(100).readings(200);
    TuningResult result = reckless.run(CHIP, TWIN, MODEL, DATA);
    assertFalse(result.kept());
    assertSame(MODEL, result.model().model());
    assertTrue(reckless.guarded(false).run(CHIP, TWIN, MODEL, DATA).kept());
  }

  @Property(tries = 12, seed = "1")
  void theCapIsNeverPassed(@ForAll @IntRange(min = 10, max = 900) int cap, @ForAll boolean spsa) {
    AlteredChip counted = AlteredChip.counting(CHIP);
    Tuning tuning = Tuning.by(spsa ? Method.SPSA : Method.FINITE_DIFFERENCES).readings(cap);
    assertEquals(tuning.run(counted, TWIN, MODEL, DATA).readings(), counted.readings);
    assertTrue(counted.readings <= cap && counted.readings > cap - 54);
  }

  @Test
  void aSavedModelGivesTheSameVoltsAndSolves(@TempDir Path folder) {
    TunedModel tuned = TunedModel.of(MODEL, TWIN);
    Path file = folder.resolve("tuned.json");
    tuned.save(file);
    TunedModel loaded = TunedModel.load(file);
    assertArrayEquals(
        tuned.volts(DATA.test().first(1)).get(0), loaded.volts(DATA.test().first(1)).get(0));
    double[] predicted = loaded.on(CHIP).solve("20 10 0; 10 20 10; 0 10 20").predicted();
    assertArrayEquals(new double[] {20 + Math.sqrt(200), 20, 20 - Math.sqrt(200)}, predicted, 4);
  }

  @Test
  void modelsThatDoNotFitTheChipAreRefused() {
    Model linear = Recipe.paper().epochs(1).train(Networks.linearChip(2), Datasets.paper(2, 10));
    assertRefused("mesh", () -> TunedModel.of(linear, TWIN));
    double[] means = {1, 1, 0, 1};
    Twin dark = new Twin(TWIN.survey, TWIN.device, TWIN.range, means, 0, TWIN.noise);
    assertRefused("port 2 is dark", () -> TunedModel.of(MODEL, dark));
    assertEquals(2, TunedModel.of(Models.chip(2), dark).model().order());
  }
}
