package eigenlight.optics;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import eigenlight.chip.Flaw;
import eigenlight.chip.Flaws;
import eigenlight.chip.VirtualChip;
import eigenlight.chip.fit.HiddenPhases;
import eigenlight.engine.Engine;
import eigenlight.engine.Propagator;
import eigenlight.optics.ChipDesign.Arm;
import eigenlight.optics.ChipDesign.Cell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.commons.math3.complex.Complex;
import org.apache.commons.math3.util.MathArrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The engine and the simulated chip on any cell and any netlist, against {@link PlainNetlist}. */
class AnyWiringTest {
  @TempDir Path folder;

  @Test
  void randomNetlistsRunAsTheirComponentsSay() throws IOException {
    for (int seed = 0; seed < 40; seed++) {
      Random random = new Random(seed);
      PlainNetlist plain = PlainNetlist.random(3 + seed % 3, 5 + seed, random);
      Map<String, Object> keys =
          Map.of("lit", List.of(0, 2), "heaters", shuffled(plain.shifters(), random));
      ChipDesign chip = plain.load(folder.resolve("given.json"), keys, random);
      assertEquals(chip, plain.load(folder.resolve("given.json"), keys, random));
      chip = seed % 2 == 0 ? chip : chip.with(Nonlinearities.electroOptic(0.1, 0.01, 1));
      chip = seed % 3 == 0 ? chip : chip.watched(chip.outputs() - 1, 0).withCurrentDrive(7);
      assertRunsAs(plain, chip, random);

      Path file = folder.resolve("saved.json");
      for (ChipDesign each : List.of(chip, chip.linear(), chip.modulated())) {
        each.save(file);
        assertEquals(each, ChipDesign.load(file));
        Files.delete(file);
      }
      chip.saveNetlist(file);
      assertEquals(chip, ChipDesign.load(file));
      Files.delete(file);
    }
  }

  @ParameterizedTest
  @EnumSource(Cell.class)
  void eachCellRunsAsItsExportSays(Cell cell) throws IOException {
    Random random = new Random(3);
    for (Arm arm : Arm.values()) {
      ChipDesign chip = ChipDesign.of("5 m3 a m c m2").lit(1, 2).withCell(cell).withArm(arm);
      chip = chip.withHeaterNames(shuffled(chip.schematic().heaters(), random)).watched(4, 1, 2);
      Path file = folder.resolve(arm + ".json");
      chip.saveNetlist(file);
      PlainNetlist plain = PlainNetlist.read(file);
      assertRunsAs(plain, chip, random);
      assertRunsAs(plain, ChipDesign.load(file), random);
      Files.delete(file);
      chip.save(file);
      assertEquals(chip, ChipDesign.load(file));
    }
  }

  @Test
  void sharedPhasesTrainInAnyOrderOfTheHeaters() throws IOException {
    for (int seed = 0; seed < 10; seed++) {
      Random random = new Random(seed);
      PlainNetlist plain = PlainNetlist.random(4, 30, random);
      ChipDesign chip = plain.load(folder.resolve("given.json"), Map.of(), random);
      assertGradientIsTheSlope(Network.of(3, 2, chip).with(Feed.MODULATORS), random);
      assertGradientIsTheSlope(Network.of(3, 2, chip.watched(1, 0)).with(Feed.LINEAR), random);
    }
  }

  @Test
  void hiddenPhasesAreThoseThatNoMeterSees() {
    for (int seed = 0; seed < 30; seed++) {
      Random random = new Random(seed);
      PlainNetlist plain = PlainNetlist.random(4, 40, random);
      ChipDesign all = plain.load(folder.resolve("given.json"), Map.of(), random).lit(0, 1, 2);
      ChipDesign chip = seed % 2 == 0 ? all : all.watched(0);
      HiddenPhases hidden = HiddenPhases.of(chip, List.of(chip.lit()));
      double[] phases = random.doubles(chip.heaters(), 0, 6).toArray();
      double[] powers = powers(plain, chip, phases);
      assertArrayEquals(powers, powers(plain, chip, hidden.withoutSpares(phases)), 1e-9);
      // As drawn, two couplers in a row can leave a waveguide dark, so this chip has fixed phases.
      VirtualChip built =
          VirtualChip.of(chip, seed).withFlaws(Flaws.none().with(Flaw.PHASE_OFFSET, 1));
      for (int heater = 0; heater < phases.length; heater++) {
        double[] volts = new double[phases.length];
        double[] cold = built.read(volts);
        volts[heater] = 1;
        double change = MathArrays.distanceInf(cold, built.read(volts));
        assertEquals(change > 1e-15, hidden.isSeen(heater), seed + ": " + chip.heaterName(heater));
      }
    }
  }

  // Stored twins and models number their arms by this layout.
  @Test
  void aNetlistIsLaidOutAsItAlwaysWas() {
    List<Section> sections = ChipDesign.load("data/chips/butterfly-8.json").sections();
    assertEquals(
        List.of(0, 1, 2, 3, 0, 1, 2, 3, 4, 5, 6, 7, 4, 5, 6, 7),
        sections.get(2).arms().stream().map(Section.Arm::target).toList());
    assertEquals(List.of(16, 20, 18, 22), sections.get(4).heaters());
  }

  // "First" is the shifter that light meets first, and in a symmetric cell the lower arm's.
  @Test
  void aColumnsFirstShiftersAreNumberedBeforeItsSecond() {
    ChipDesign chip = ChipDesign.of("4 m").lit(0);
    Section both = chip.withCell(Cell.SYMMETRIC).sections().get(1);
    assertEquals(List.of(0, 1, 2, 3), both.shifted());
    assertEquals(List.of(0, 2, 1, 3), both.heaters());
    assertEquals(
        List.of(List.of(), List.of(0, 1), List.of(2, 3)),
        chip.withCell(Cell.AFTER).sections().stream().map(Section::heaters).toList());
  }

  @Test
  void theSameWiringIgnoresNamesAndRatingsButNotOrders() {
    ChipDesign chip = ChipDesign.of("2 m").lit(0);
    assertTrue(chip.hasWiringOf(chip.withHeaterNames(List.of("A", "B")).withCurrentDrive(5)));
    assertFalse(chip.hasWiringOf(chip.withHeaterNames(List.of("shifter1", "shifter0"))));
    assertFalse(chip.hasWiringOf(chip.watched(1, 0)));
    assertFalse(chip.hasWiringOf(chip.withArm(Arm.UPPER)));
  }

  @Test
  void aSeedIsOneChipWhereverItsMetersAre() {
    ChipDesign design = ChipDesign.clements(4).withCell(Cell.SYMMETRIC);
    Flaws quiet = Flaws.typical().with(Flaw.NOISE, 0).with(Flaw.NOISE_FLOOR, 0);
    double[] volts = new Random(1).doubles(design.heaters(), 0, 3).toArray();
    double[] all = VirtualChip.of(design, 5).withFlaws(quiet).read(volts);
    assertArrayEquals(
        new double[] {all[3], all[1]},
        VirtualChip.of(design.watched(3, 1), 5).withFlaws(quiet).read(volts));
  }

  // With a rise of 0.1 for each Pπ, the nominal Pπ gives a heat h = 1 / (1 + 0.1·h) or 1 + 0.1·h.
  @Test
  void aRisingResistanceLowersTheHeatAtSetVoltsAndRaisesItAtASetCurrent() {
    ChipDesign byVolts = ChipDesign.of("2 m").lit(0).watched(1);
    Flaws rising = Flaws.none().with(Flaw.RESISTANCE_RISE, 0.1);
    for (ChipDesign design : List.of(byVolts, byVolts.withCurrentDrive(7))) {
      VirtualChip chip = VirtualChip.of(design, 1).withFlaws(rising);
      double heat = design.isCurrentDriven() ? 1 / 0.9 : (Math.sqrt(1.4) - 1) / 0.2;
      double crossed = chip.read(new double[] {0, design.piSetting()})[0];
      assertEquals(
          Math.pow(Math.cos(Math.PI * heat / 2), 2), crossed / chip.read(new double[2])[0], 1e-4);
    }
  }

  private static void assertRunsAs(PlainNetlist plain, ChipDesign chip, Random random) {
    double[] phases = random.doubles(chip.heaters(), 0, 6).toArray();
    Complex[] expected = plain.fields(chip, phases);
    double[] settings =
        Arrays.stream(phases).map(phase -> chip.piSetting() * Math.sqrt(phase / Math.PI)).toArray();
    double[] watts = VirtualChip.of(chip, 1).withFlaws(Flaws.none()).read(settings);
    float[][] rows = new float[phases.length][];
    Arrays.setAll(rows, heater -> new float[] {(float) phases[heater]});
    float[][] fields = new float[2 * chip.ports()][1];
    new Propagator(chip).forward(rows, null, 1, fields);
    for (int port = 0; port < chip.ports(); port++) {
      assertEquals(expected[port].getReal(), fields[2 * port][0], 1e-3, chip::toString);
      assertEquals(expected[port].getImaginary(), fields[2 * port + 1][0], 1e-3, chip::toString);
      // The simulated driver has steps of 16 bits, and a lit input of intensity 256 has 5.12 mW.
      assertEquals(expected[port].abs(), Math.sqrt(watts[port] / 2e-5), 0.05, chip::toString);
    }
    assertGradientIsTheSlope(Network.of(3, 1, chip), random);
  }

  // Through hardware with a phase and a loss on every arm.
  private static void assertGradientIsTheSlope(Network network, Random random) {
    Hardware hardware = RandomOptics.hardware(network.chip(), random);
    Engine engine = new Engine(RandomOptics.parameters(network, random), hardware, 1, false);
    float[] targets = new float[network.outputs()];
    engine.load(new float[] {0.3f, -1, 0.5f}, targets, new int[1], 0, 1);
    double loss = engine.differentiate(Loss.SQUARED);
    float[] gradient = engine.gradient().clone();
    for (int i = 0; i < Part.PHASES.size(network); i++) {
      float value = engine.values()[i];
      engine.values()[i] = value + 0.01f;
      double above = engine.differentiate(Loss.SQUARED);
      engine.values()[i] = value - 0.01f;
      double slope = (above - engine.differentiate(Loss.SQUARED)) / 0.02;
      engine.values()[i] = value;
      if (!hardware.stuckHeaters().containsKey(i + network.firstHeater())) {
        assertEquals(slope, gradient[i], 0.01 * Math.abs(slope) + 1e-3 * loss, network::toString);
      }
    }
  }

  private static double[] powers(PlainNetlist plain, ChipDesign chip, double[] phases) {
    return Arrays.stream(plain.fields(chip, phases)).mapToDouble(PlainModel::power).toArray();
  }

  private static List<String> shuffled(List<String> names, Random random) {
    List<String> order = new ArrayList<>(names);
    Collections.shuffle(order, random);
    return order;
  }
}
