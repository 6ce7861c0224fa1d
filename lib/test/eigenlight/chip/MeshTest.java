package eigenlight.chip;

import static eigenlight.chip.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import eigenlight.optics.Budget;
import eigenlight.optics.ChipDesign;
import eigenlight.optics.Mesh;
import eigenlight.train.Progress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import org.apache.commons.math3.complex.Complex;
import org.ejml.data.Complex_F64;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Calibrating and programming meshes other than the paper's. */
class MeshTest {
  private static final ChipDesign FOUR = ChipDesign.clements(4).withHeaters(2.11, 436, 4);
  private static final VirtualChip SWITCHED =
      VirtualChip.of(ChipDesign.of("6 m6").switched().withHeaters(2.11, 436, 4), 5);
  private static final Twin TWIN = Calibration.of(SWITCHED).twin();

  static List<ChipDesign> designs() {
    return List.of(
        ChipDesign.load("data/chips/butterfly-8.json"),
        ChipDesign.clements(5)
            .withCell(ChipDesign.Cell.SYMMETRIC)
            .watched(3, 0)
            .withCurrentDrive(7),
        ChipDesign.of("4 m4").lit(0, 1, 2, 3).withCell(ChipDesign.Cell.AFTER),
        ChipDesign.of(Mesh.reck(5)).lit(0, 1).withHeaters(6, 1500, 12),
        ChipDesign.of("4 m4").with(Budget.Key.COUPLER_LOSS_DB, 0.3).with(Budget.Key.DAC_BITS, 8),
        ChipDesign.of("8 m2").lit(3),
        ChipDesign.of("4 u").switched(),
        ChipDesign.of("3 c2 u2").lit(1));
  }

  @ParameterizedTest
  @MethodSource("designs")
  void theTwinPredictsFreshReadingsAndKnowsHowWell(ChipDesign design, @TempDir Path folder) {
    VirtualChip chip = VirtualChip.of(design, 21);
    Calibration.of(chip).twin().save(folder.resolve("twin.json"));
    Twin twin = Twin.load(folder.resolve("twin.json"));
    assertEquals(design, twin.design());
    assertEquals(Set.of(), twin.deadHeaters());
    List<Reading> fresh = Calibration.survey(chip, 200, 99, Progress.NONE).readings();
    assertTrue(CalibrationTest.powerError(twin, fresh) < 0.012, twin.toString());
    double squares =
        fresh.stream()
            .flatMapToDouble(r -> Arrays.stream(twin.deviations(r)))
            .map(z -> z * z)
            .sum();
    double deviation = Math.sqrt(squares / 200 / (design.ports() - twin.darkPorts().size()));
    assertEquals(1, deviation, 0.35);
  }

  @Test
  void aNoisyChipIsAcceptedWithOrWithoutRepeatedReadings() {
    VirtualChip chip = VirtualChip.of(FOUR, 22).withFlaws(Flaws.typical().with(Flaw.NOISE, 0.2));
    Survey survey = Calibration.survey(chip, 600, 1, Progress.NONE);
    List<Reading> unrepeated =
        survey.readings().stream()
            .filter(r -> !r.key().equals(survey.readings().get(0).key()))
            .toList();
    List<Reading> quiet =
        Calibration.survey(chip.withFlaws(Flaws.typical()), 100, 2, Progress.NONE).readings();
    for (Survey each : List.of(survey, new Survey("noisy", FOUR, Control.VOLTS, unrepeated))) {
      Calibration calibration = Calibration.fit(each);
      assertTrue(calibration.error() > 0.08, calibration.toString());
      assertTrue(CalibrationTest.powerError(calibration.twin(), quiet) < 0.06);
    }
  }

  @Test
  void aWrongMeshOrOrderOfHeatersIsRefused() {
    Survey survey = Calibration.survey(VirtualChip.of(FOUR, 23), 200, 1, Progress.NONE);
    List<Reading> swapped = new ArrayList<>();
    List<Reading> otherInput = new ArrayList<>();
    for (Reading reading : survey.readings()) {
      double[] volts = reading.settings();
      volts[5] = reading.settings()[8];
      volts[8] = reading.settings()[5];
      swapped.add(new Reading(volts, reading.lit(), reading.watts()));
      otherInput.add(new Reading(reading.settings(), List.of(0), reading.watts()));
    }
    assertRefused("poor", Calibration.fit(new Survey("a", FOUR, Control.VOLTS, swapped))::twin);
    assertRefused(
        "The chip file may not match the chip",
        Calibration.fit(new Survey("b", FOUR.lit(0), Control.VOLTS, otherInput))::twin);
  }

  @Test
  void aPoorFitNamesTheCellThatFits() {
    ChipDesign drawn = ChipDesign.clements(3);
    Chip chip = VirtualChip.of(drawn.withCell(ChipDesign.Cell.SYMMETRIC), 25);
    List<Reading> readings = Calibration.survey(chip, 100, 1, Progress.NONE).readings();
    assertRefused(
        "\"cell\": \"symmetric\"",
        Calibration.fit(new Survey("c", drawn, Control.VOLTS, readings))::twin);
  }

  @Test
  void deadAndWeakHeatersAreNamed() {
    Chip chip =
        new AlteredChip(
            VirtualChip.of(FOUR, 24).withDeadHeaters(5),
            volts -> {
              volts[8] *= 0.65;
              return volts;
            },
            watts -> watts);
    Twin twin = Calibration.of(chip).twin();
    assertEquals(Set.of(5), twin.deadHeaters());
    assertTrue(twin.toString().contains("heater 8 cannot reach 2π"), twin.toString());
    assertTrue(twin.toString().matches(".*needs about [45]\\.\\d+ V\\..*"), twin.toString());
    // Heater 5 is within an MZI, where no other heater can stand in for it.
    assertTrue(twin.shortHeaters().contains(5), twin.shortHeaters().toString());
    assertEquals(Set.of(5), twin.hardware().stuckHeaters().keySet());
    assertTrue(Double.isNaN(twin.piVolts(0)), "no light reaches heater 0");
  }

  @Test
  void voltsGiveThePowersOfTheWantedPhases() {
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < 20; i++) {
      double[] wanted = random.doubles(30, -20, 20).toArray();
      double[] volts = TWIN.volts(wanted);
      assertTrue(Arrays.stream(volts).allMatch(v -> v >= 0 && v <= TWIN.maxSetting()));
      double[] watts = TWIN.device.watts(wanted, TWIN.design().lit());
      assertArrayEquals(watts, SWITCHED.read(volts), 0.02 * Arrays.stream(watts).sum());
    }
  }

  @Test
  void aChangedTwinFollowsTheChangeAndKeepsItThroughARefit() {
    double[] volts = new SplittableRandom(2).doubles(30, 0, 3).toArray();
    double[] radians = new double[30];
    radians[14] = 0.3;
    Twin changed = TwinUpdates.drifted(TWIN, radians, new double[] {1, 1, 0.5, 1, 1, 1}, 0.7);
    assertEquals(0.3, changed.phases(volts)[14] - TWIN.phases(volts)[14], 1e-12);
    assertEquals(0.35, changed.gain(2) / TWIN.gain(2), 1e-12);
    assertEquals(40, changed.intensity(2, changed.watts(2, 40)), 1e-9);
    List<Reading> later =
        TWIN.survey().readings().subList(0, 40).stream()
            .map(r -> new Reading(r.settings(), r.lit(), changed.predict(r.settings(), r.lit())))
            .toList();
    double[] watts = changed.predict(volts);
    assertArrayEquals(
        watts,
        TwinUpdates.refitted(changed, later).predict(volts),
        0.01 * Arrays.stream(watts).sum());
  }

  @Test
  void aUnitaryIsSetInPhaseAsWellAsInPower() {
    for (Complex[][] target : List.of(Unitaries.random(6, 1), Unitaries.fourier(6))) {
      Program program = TWIN.program(target);
      assertTrue(program.fidelity() > 0.999, program.toString());
      assertEquals(program.amplitudeFidelity(), program.measure(SWITCHED), 5e-4);
      // No phase of a port or an input changes the phase around a rectangle of elements.
      Complex[][] made = new Complex[6][6];
      for (int input = 0; input < 6; input++) {
        Complex_F64[] fields = SWITCHED.portFields(program.volts(), List.of(input));
        for (int port = 0; port < 6; port++) {
          made[port][input] = new Complex(fields[port].real, fields[port].imaginary);
        }
      }
      Complex sum = Complex.ZERO;
      double size = 0;
      for (int port = 1; port < 6; port++) {
        for (int input = 1; input < 6; input++) {
          Complex product =
              rectangle(target, port, input).conjugate().multiply(rectangle(made, port, input));
          sum = sum.add(product);
          size += product.abs();
        }
      }
      assertTrue(sum.getReal() > 0.995 * size, sum + " of " + size);
    }
  }

  private static Complex rectangle(Complex[][] matrix, int port, int input) {
    return matrix[0][0]
        .multiply(matrix[port][input])
        .multiply(matrix[port][0].multiply(matrix[0][input]).conjugate());
  }

  @Test
  void powersAreSetAsTheMetersReadThem() {
    double[] shares = {4, 0, 1, 2, 0, 1};
    double[] watts = SWITCHED.read(TWIN.program(List.of(1), shares).volts(), List.of(1));
    double total = Arrays.stream(watts).sum();
    assertArrayEquals(shares, Arrays.stream(watts).map(w -> 8 * w / total).toArray(), 0.15);
  }

  @Test
  void whatTheReadingsCannotShowIsRefused() {
    assertRefused("relative phases", () -> TWIN.predict(new double[30], List.of(0, 1)));
    assertRefused("30 finite", () -> TWIN.predict(new double[53]));
    assertRefused("0 to 29", () -> TWIN.piVolts(30));
    assertRefused("6 rows", () -> TWIN.program(Unitaries.identity(5)));
    Complex[][] lossy = Unitaries.identity(6);
    lossy[2][2] = new Complex(0.5);
    assertRefused("not unitary", () -> TWIN.program(lossy));
    assertRefused("6 powers", () -> TWIN.program(1, 1));
    assertRefused("switched", () -> VirtualChip.drawing(FOUR).program(Unitaries.identity(4)));
    assertRefused("the twin is of", () -> TWIN.requireFits(VirtualChip.of(1)));
    assertFalse(
        VirtualChip.drawing(ChipDesign.of("8 m2").lit(3)).program(1, 0, 0, 0, 0, 0, 0, 0).fidelity()
            > 0.1);
  }

  @Test
  void unitariesAreReadAsNumPyPandasAndMatlabWriteThem(@TempDir Path folder) throws IOException {
    for (String text :
        List.of(
            " (6.0e-01+0.0e+00j)  (0.0e+00-8.0e-01j)\n (-0.0e+00-8.0e-01j)  (6.0e-01+0.0e+00j)\n",
            ",0,1\n0,(0.6+0j),-0.8j\n1,-0.8j,(0.6+0j)\n",
            "0.6+0i,0-0.8i\r\n0-0.8i,0.6+0i\r\n",
            "0.6000 + 0.0000i   0.0000 - 0.8000i\n0.0000 - 0.8000i   0.6000 + 0.0000i\n",
            "Beam splitter\n0,6;-0,8i\n-0,8i;0,6\n")) {
      Complex[][] read = Unitaries.load(Files.writeString(folder.resolve("u.csv"), text));
      double[] parts =
          Arrays.stream(read)
              .flatMap(Arrays::stream)
              .flatMapToDouble(z -> Arrays.stream(new double[] {z.getReal(), z.getImaginary()}))
              .toArray();
      assertArrayEquals(new double[] {0.6, 0, 0, -0.8, 0, -0.8, 0.6, 0}, parts, 1e-12, text);
    }
  }
}
