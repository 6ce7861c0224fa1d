package eigenlight.instruments;

import static eigenlight.instruments.Rig.assertFails;
import static eigenlight.instruments.Rig.assertReads;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import eigenlight.chip.Chip;
import eigenlight.io.InputException;
import eigenlight.optics.ChipDesign;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A sound bench, driven through jSerialComm and pseudo-terminals. */
@Timeout(60)
class BenchTest {
  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource(MeterModel.class)
  void readsEachPortInWattsAndClosesAtZero(MeterModel meters) {
    try (Rig rig = new Rig(folder, meters)) {
      Chip chip = rig.open();
      for (int seed = 0; seed < 20; seed++) {
        assertReads(chip, seed);
      }
      chip.close();
      chip.close();
      assertEquals(20, rig.bench.readings());
      rig.assertHeatersOff();
      assertThrows(InputException.class, () -> chip.read(Rig.volts(1)));
    }
  }

  @Test
  void idleHeatersGoToZeroAndTheNextReadingIsRight() throws InterruptedException {
    try (Rig rig = new Rig(folder, MeterModel.N774X);
        Chip chip = rig.open(Map.of("idleMillis", 100))) {
      assertReads(chip, 1);
      Rig.await(() -> Arrays.stream(rig.bench.volts()).allMatch(volts -> volts == 0));
      assertReads(chip, 1);
      assertEquals(2, rig.bench.readings());
    }
  }

  @Test
  void zeroesThenReadsEveryLimitBackBeforeDriving() {
    try (Rig rig = new Rig(folder, MeterModel.N774X);
        Chip chip = rig.open()) {
      List<String> opening = List.copyOf(rig.commands);
      assertEquals(0, rig.bench.peakVolts());
      for (int channel = 0; channel < 56; channel++) {
        int zeroed = opening.indexOf(vector("v", channel, "0.0000"));
        for (String[] limit : new String[][] {{"vmax", "3.4020"}, {"imax", "8.0000"}}) {
          int written = opening.indexOf(vector(limit[0], channel, limit[1]));
          assertTrue(zeroed >= 0 && written > zeroed, limit[0] + channel);
          assertTrue(opening.indexOf(limit[0] + channel + "?") > written, limit[0] + channel);
        }
      }
      assertReads(chip, 1);
    }
  }

  private static String vector(String name, int channel, String value) {
    return name + "vec" + channel / 8 * 8 + "=" + (value + ",").repeat(7) + value;
  }

  @Test
  void neverSendsMoreThanTheLimit() {
    try (Rig rig = new Rig(folder, MeterModel.N774X);
        Chip chip = rig.open(Map.of("maxVolts", 2.5))) {
      double[] volts = new double[Chip.HEATERS];
      Arrays.fill(volts, 2.5);
      for (double bad : new double[] {Math.nextUp(2.5), -0.001, Double.NaN, 1e300}) {
        volts[52] = bad;
        assertThrows(InputException.class, () -> chip.read(volts));
      }
      assertThrows(InputException.class, () -> chip.read(new double[52]));
      assertEquals(0, rig.bench.peakVolts());
      volts[52] = 2.5;
      assertArrayEquals(Rig.expectedWatts(volts), chip.read(volts), 1e-11);
      assertTrue(rig.bench.peakVolts() <= 2.5);
    }
  }

  @Test
  void followsTheChannelMap() {
    int[] reversed = IntStream.range(0, Chip.HEATERS).map(heater -> 52 - heater).toArray();
    try (Rig rig = new Rig(folder, MeterModel.N774X);
        Chip chip = rig.open(Map.of("channels", reversed, "readBack", 53))) {
      double[] volts = Rig.volts(3);
      chip.read(volts);
      assertArrayEquals(
          Arrays.stream(reversed).mapToDouble(c -> volts[c]).toArray(), rig.bench.volts(), 2e-4);
    }
  }

  @Test
  void waitsForTheHeatersToSettleBeforeMeasuring() {
    try (Rig rig = new Rig(folder, MeterModel.N774X);
        Chip chip = rig.open(Map.of("settleMillis", 150))) {
      long[] times = new long[2];
      rig.bench.trace(
          command -> {
            if (command.startsWith("vvec48") || command.equals(":READ1:POW?")) {
              times[command.startsWith("v") ? 0 : 1] = System.nanoTime();
            }
          });
      assertReads(chip, 1);
      assertTrue(times[1] - times[0] >= 150e6);
    }
  }

  @Test
  void acceptsOtherSpellingsAndMeasuredVoltages() {
    try (Rig rig = new Rig(folder, MeterModel.PM101)) {
      rig.tamper =
          reply ->
              "\0"
                  + reply
                      .replace("+0.0000 V", "-0.0036 V")
                      .replace("+8.0000 mA", "7.9997 mA")
                      .replace("-0007", "-****")
                      .replace(": ", ":")
                      .replace("+0,", "0,")
                      .replace("\n", "\r\n\n");
      try (Chip chip = rig.open()) {
        assertReads(chip, 1);
      }
    }
  }

  @Test
  void smallestFileWorksAndNamesTheChipByItsDriver() throws IOException {
    try (Rig rig = new Rig(folder, MeterModel.N774X)) {
      BenchFile full = BenchFile.read(rig.file, Rig.PAPER);
      Files.writeString(
          rig.file,
          "{\"driver\": \"%s\", \"meters\": [\"%s\"]}"
              .formatted(full.driver(), full.meters().get(0)));
      try (Chip chip = rig.open()) {
        assertEquals("simulated chip on Q8iv-0001", chip.name());
        assertReads(chip, 1);
      }
    }
  }

  @Test
  void secondClientIsRefusedAndDisturbsNothing() {
    try (Rig rig = new Rig(folder, MeterModel.N774X);
        Chip chip = rig.open()) {
      assertReads(chip, 1);
      assertFails(rig::open, "another program is using it");
      assertReads(chip, 1);
    }
  }

  @Test
  void portThatAnotherProcessHoldsWithoutALockIsRefused() throws Exception {
    try (Rig rig = new Rig(folder, MeterModel.N774X)) {
      String port = BenchFile.read(rig.file, Rig.PAPER).driver();
      Process forgotten =
          new ProcessBuilder("sh", "-c", "exec 3<>\"$0\"; echo open; read line", port).start();
      try {
        assertEquals("open", forgotten.inputReader().readLine());
        assertFails(rig::open, "another program is using it (process " + forgotten.pid());
        assertEquals(List.of(), rig.commands);
      } finally {
        forgotten.destroyForcibly().waitFor();
      }
      try (Chip chip = rig.open()) {
        assertReads(chip, 1);
      }
    }
  }

  // A twin of the released version drives heaters right up to the bench file's 3.3 V.
  @Test
  void soundModulesThatReadHighAreDrivenToTheFullLimit() {
    try (Rig rig = new Rig(folder, MeterModel.N774X)) {
      rig.bench.inject(Fault.ZERO_OFFSET);
      rig.bench.inject(Fault.HIGH_READBACK);
      try (Chip chip = rig.open(Map.of("maxVolts", 3.3, "readBack", 53))) {
        assertEquals(3.3, chip.maxVolts());
        for (double level : new double[] {3.3, 0.05, 0, 1}) {
          double[] volts = new double[Chip.HEATERS];
          Arrays.fill(volts, level);
          assertArrayEquals(Rig.expectedWatts(volts), chip.read(volts), 1e-11);
        }
      }
      assertTrue(rig.bench.peakVolts() <= 3.3);
      rig.assertHeatersOff();
    }
  }

  @Test
  void eachModuleIsScaledByItsOwnFullScale() {
    try (Rig rig = new Rig(folder, MeterModel.N774X, Rig.PAPER, ModuleModel.values());
        Chip chip = rig.open(Map.of("maxMilliamps", 5))) {
      double[] volts = new SplittableRandom(1).doubles(53, 0.5, 2).toArray();
      chip.read(volts);
      assertArrayEquals(volts, rig.bench.volts(), 24.0 / 65535);
      // On this Q8a, a limit encoded with the Q8iv's scale would be 21 mA, and would not trip.
      volts[10] = 2.3;
      assertFails(() -> chip.read(volts), "over-current (E02:02) on channel 10");
    }
  }

  @ParameterizedTest
  @CsvSource({"2 m1, 0, N7745", "6 m6, 2, PM103", "12 m12, 5, HP816X", "20 m20, 9, N7745"})
  void anyMeshGetsItsModulesAndMeters(String mesh, int lit, MeterModel meters) {
    ChipDesign design = ChipDesign.of(mesh).lit(lit);
    try (Rig rig = new Rig(folder, meters, design, ModuleModel.Q8B)) {
      try (Chip chip = rig.open()) {
        assertEquals(design, chip.design());
        double[] volts = new SplittableRandom(1).doubles(design.heaters(), 0, 3.3).toArray();
        double[] watts = chip.read(volts);
        assertArrayEquals(volts, rig.bench.volts(), 2e-4);
        assertArrayEquals(new Rig.Probe(design).read(rig.bench.volts()), watts, 1e-10);
        assertEquals(1, rig.bench.readings());
      }
      rig.assertHeatersOff();
    }
  }

  @Test
  void currentsAreSetWithinALimitWithAVoltageLimitBehindIt() {
    ChipDesign design =
        ChipDesign.of("4 m4").lit(2).watched(3, 1).withHeaters(2, 400, 4).withCurrentDrive(9);
    try (Rig rig = new Rig(folder, MeterModel.PM101, design, ModuleModel.Q8IV, ModuleModel.Q8A)) {
      double[] milliamps = new SplittableRandom(1).doubles(12, 0, 8).toArray();
      try (Chip chip = rig.open(Map.of("maxMilliamps", 8, "readBack", 12))) {
        // 3% above 4 V and 8 mA.
        assertTrue(rig.commands.contains(vector("vmax", 0, "4.1236")), rig.commands::toString);
        assertTrue(rig.commands.contains(vector("imax", 0, "8.2472")), rig.commands::toString);
        milliamps[11] = Math.nextUp(8.0);
        assertThrows(InputException.class, () -> chip.read(milliamps));
        assertEquals(0, rig.bench.peakVolts());
        milliamps[11] = 8;
        assertArrayEquals(new Rig.Probe(design).read(milliamps), chip.read(milliamps), 1e-7);
        double[] byOhmsLaw = Arrays.stream(milliamps).map(i -> 0.4 * i).toArray();
        assertArrayEquals(byOhmsLaw, rig.bench.volts(), 1e-3);
        rig.commands.clear();
      }
      assertTrue(rig.commands.containsAll(List.of(vector("i", 8, "0.0000"), "i11?", "v11?")));
      rig.assertHeatersOff();
    }
  }

  @Test
  void heaterWithMoreResistanceThanDrawnTripsTheVoltageLimitAndIsNamed() {
    ChipDesign drawn = ChipDesign.of("2 m1").lit(0).withHeaterNames(List.of("in", "out"));
    ChipDesign real = drawn.withHeaters(2, 800, 4).withCurrentDrive(9);
    try (Rig rig = new Rig(folder, MeterModel.N774X, real, ModuleModel.Q8IV);
        Chip chip = Bench.open(rig.file, real.withHeaters(2, 400, 4))) {
      assertFails(() -> chip.read(new double[] {1, 8}), "over-voltage", "heater 1 (out)", "0 V");
      rig.assertHeatersOff();
    }
  }

  // The bench file uses three of the chain's seven modules, so the other modules must be found too.
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void firmwareWithNoRollCallOfAllModulesIsDriven(boolean onlyTheFirstAnswers) {
    try (Rig rig = new Rig(folder, MeterModel.N774X)) {
      if (onlyTheFirstAnswers) {
        rig.tamper = reply -> reply.contains(": 0\nQ8iv-0002") ? "E10:02\n" : reply;
      } else {
        rig.bench.inject(Fault.OLD_FIRMWARE);
      }
      try (Chip chip = Bench.open(rig.file, ChipDesign.of("4 m7").lit(0))) {
        double[] volts = Arrays.copyOf(Rig.volts(1), chip.design().heaters());
        assertArrayEquals(Rig.expectedWatts(Arrays.copyOf(volts, 53)), chip.read(volts), 1e-11);
        assertTrue(rig.commands.containsAll(List.of("nup?", "vmax55?")));
      }
      rig.assertHeatersOff();
    }
  }

  @Test
  void addressThatIsNoPortIsNeverWrittenTo() throws IOException {
    Path notes = Files.writeString(folder.resolve("notes"), "kept");
    try (Rig rig = new Rig(folder, MeterModel.N774X)) {
      assertFails(() -> rig.open(Map.of("driver", notes.toString())), "not a serial port");
      assertFails(() -> rig.open(Map.of("driver", folder + "/absent")), "no such port");
      assertEquals("kept", Files.readString(notes));
    }
  }

  @Test
  void otherModulesAreNeverDriven() {
    try (Rig rig = new Rig(folder, MeterModel.N774X)) {
      rig.tamper = reply -> reply.replace("Q8iv", "M2");
      assertFails(rig::open, "M2-0001", "No output was changed");
      assertFalse(rig.commands.stream().anyMatch(command -> command.contains("=")));
    }
  }
}
