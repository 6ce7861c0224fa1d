package eigenlight.chip;

import static eigenlight.chip.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import eigenlight.data.Datasets;
import eigenlight.optics.ChipDesign;
import eigenlight.train.Models;
import eigenlight.train.Progress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CalibrationTest {
  private static final AlteredChip CHIP = AlteredChip.counting(VirtualChip.of(11));
  private static final Calibration TYPICAL = Calibration.of(CHIP, 120, 1);

  /** The summed error of the powers over their sum, at settings that no fit has seen. */
  private static double powerError(Twin twin, Chip chip) {
    SplittableRandom random = new SplittableRandom(99);
    List<Reading> fresh = new ArrayList<>();
    for (int i = 0; i < 100; i++) {
      fresh.add(Reading.take(chip, random.doubles(Chip.HEATERS, 0, 3.2).toArray()));
    }
    return powerError(twin, fresh);
  }

  static double powerError(Twin twin, List<Reading> readings) {
    double error = 0;
    double total = 0;
    for (Reading reading : readings) {
      double[] watts = reading.watts();
      double[] predicted = twin.predict(reading.settings(), reading.lit());
      for (int port = 0; port < watts.length; port++) {
        error += Math.abs(predicted[port] - watts[port]);
        total += watts[port];
      }
    }
    return error / total;
  }

  @Test
  void theTwinPredictsItsChipAndFindsNoFault() {
    assertEquals(120, CHIP.readings);
    assertTrue(powerError(TYPICAL.twin(), VirtualChip.of(11)) < 0.015);
    assertTrue(TYPICAL.error() < 0.01 && TYPICAL.constantError() > 0.3, TYPICAL.toString());
    assertTrue(TYPICAL.twin().hasAbsorber());
    assertEquals(List.of(), TYPICAL.twin().faults());
    assertTrue(TYPICAL.referenceChange() < 0.02);
  }

  @Test
  void offsetsAndPiPowersAloneLeaveTheOtherFlaws() {
    double error = powerError(TYPICAL.twin().offsetsAndPiPowersOnly(), VirtualChip.of(11));
    assertTrue(error > 0.03 && error < 0.25, "error " + error);
  }

  @Test
  void namesDeadHeatersADarkPortAndTheLaserAtAnyMeterScale() {
    SplittableRandom noise = new SplittableRandom(1);
    Chip chip =
        new AlteredChip(
            VirtualChip.of(12).withDeadHeaters(0, 38).withLaser(5),
            volts -> volts,
            w -> new double[] {1e4 * w[0], 3e3 * w[1], 1e-9 * noise.nextGaussian(), 1e4 * w[3]});
    Twin twin = Calibration.of(chip, 160, 1).twin();
    assertEquals(Set.of(0, 38), twin.deadHeaters());
    assertEquals(Set.of(2), twin.darkPorts());
    assertEquals(5, twin.laser(), 1.5);
  }

  @Test
  void findsHeatersUnlikeThePapersAndAMissingAbsorber() {
    Chip chip =
        new AlteredChip(
            VirtualChip.of(13).withoutAbsorber().withFlaws(Flaws.none().with(Flaw.PHASE_OFFSET, 1)),
            volts -> Arrays.stream(volts).map(v -> 0.85 * v).toArray(),
            watts -> watts);
    List<Reading> readings = Calibration.survey(chip, 120, 1, Progress.NONE).readings();
    Twin twin =
        Calibration.fit(new Survey("a", ChipDesign.paper(), Control.VOLTS, readings)).twin();
    assertFalse(twin.hasAbsorber());
    assertEquals(2.11 / 0.85, twin.piVolts(30), 0.005);
  }

  @Test
  void saysThatALaserIsTooStrong() {
    Twin twin = Calibration.of(VirtualChip.of(1).withLaser(100)).twin();
    assertTrue(twin.toString().contains("laser is too strong"), twin.toString());
  }

  @Test
  void reportsDrift() {
    Chip chip = VirtualChip.of(14).withFlaws(Flaws.typical().with(Flaw.DRIFT, 0.2));
    Calibration calibration = Calibration.of(chip, 160, 1);
    assertEquals(0.2, Diagnosis.drift(calibration.twin()), 0.08);
    assertTrue(calibration.toString().contains("the chip drifts"), calibration.toString());
  }

  @Test
  void swappedMetersAndADarkChipFailClearly() {
    Chip swapped =
        new AlteredChip(
            VirtualChip.of(ChipDesign.of("6 n2"), 15),
            v -> v,
            w -> new double[] {w[2], w[0], w[3], w[1]});
    assertRefused("the fit is poor", Calibration.of(swapped, 80, 1)::twin);
    Chip dark = new AlteredChip(VirtualChip.of(15), v -> v, w -> new double[Chip.PORTS]);
    assertRefused("every port is dark", () -> Calibration.of(dark));
  }

  @Test
  void readingsAtOneWorkingPointAreNoSurvey() {
    Chip chip = VirtualChip.of(11);
    List<double[]> volts =
        TunedModel.of(Models.chip(2), TYPICAL.twin()).volts(Datasets.paper(2).test().first(100));
    Survey narrow =
        new Survey(
            "narrow",
            chip.design(),
            Control.VOLTS,
            volts.stream().map(v -> Reading.take(chip, v)).toList());
    assertRefused("nearly still", () -> Calibration.fit(narrow, 1, Progress.NONE));
  }

  @Test
  void aSavedTwinIsTheSameAndKnowsItsChip(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("a twin.json");
    TYPICAL.twin().save(file);
    Twin twin = Twin.load(file);
    double[] volts = new SplittableRandom(1).doubles(Chip.HEATERS, 0, 3).toArray();
    assertArrayEquals(TYPICAL.twin().predict(volts), twin.predict(volts));
    List<String> notes = new ArrayList<>();
    ChipRun.start(VirtualChip.of(11), twin, notes::add);
    assertEquals(List.of(), notes);
    assertRefused("another chip", () -> ChipRun.start(VirtualChip.of(12), twin, notes::add));
    ChipRun.start(VirtualChip.of(11).withLaser(2), twin, notes::add);
    assertTrue(notes.toString().contains("laser"), notes.toString());
    Files.writeString(file, Files.readString(file).replace("\"sags\"", "\"sogs\""));
    assertRefused("'sags' is missing", () -> Twin.load(file));
  }
}
