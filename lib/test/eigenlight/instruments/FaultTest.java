package eigenlight.instruments;

import static eigenlight.instruments.Rig.assertFails;
import static eigenlight.instruments.Rig.assertReads;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import eigenlight.chip.Chip;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each fault ends in the right numbers or in a clear error. */
@Timeout(60)
class FaultTest {
  private static final String SAFE = "Every heater is at 0 V";
  private static final String UNSAFE = "HEATERS MAY STILL BE ON";
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "REBOOT, N774X",
    "LOST_BYTE, N774X",
    "GARBLED_DRIVER, N774X",
    "GARBLED_METER, N774X",
    "GARBLED_METER, PM101",
    "SPLIT_REPLIES, PM101",
    "LATE_METER, N774X",
    "LATE_METER, PM101",
    "OVERRANGE, N774X",
    "OVERRANGE, PM101"
  })
  void passingFaultLosesNoReading(Fault fault, MeterModel meters) {
    try (Rig rig = new Rig(folder, meters)) {
      try (Chip chip = rig.openImpatiently()) {
        rig.commands.clear();
        rig.bench.inject(fault, 2);
        for (int seed = 1; seed <= 4; seed++) {
          assertReads(chip, seed);
        }
        boolean noticed = rig.commands.contains("id?") || rig.commands.contains("*IDN?");
        assertTrue(noticed || fault == Fault.SPLIT_REPLIES);
      }
      rig.assertHeatersOff();
      assertTrue(rig.bench.peakVolts() <= 3.3);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "OVER_CURRENT, N774X, over-current (E02:04) on channel 28 (heater 28)",
    "SILENT_METER, N774X, does not answer",
    "SATURATED_METER, N774X, overrange on port 1",
    "SATURATED_METER, PM101, overrange",
    "UNPLUGGED_METER, N774X, is disconnected",
    "UNPLUGGED_METER, PM101, is disconnected"
  })
  void lastingFaultIsNamedAndZeroesTheHeaters(Fault fault, MeterModel meters, String cause) {
    try (Rig rig = new Rig(folder, meters);
        Chip chip = rig.openImpatiently()) {
      assertReads(chip, 1);
      rig.bench.inject(fault, 2);
      assertFails(() -> chip.read(Rig.volts(2)), cause, SAFE);
      rig.assertHeatersOff();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "UNPLUGGED_DRIVER, is disconnected, 53",
    "SILENT_MODULE, module 3, 8",
    "MISSING_MODULE, module 6, 5"
  })
  void heatersOutOfReachAreReportedAndTheRestZeroed(Fault fault, String cause, int leftOn) {
    try (Rig rig = new Rig(folder, MeterModel.N774X);
        Chip chip = rig.openImpatiently()) {
      assertReads(chip, 1);
      rig.bench.inject(fault);
      // The same voltages again, so no write is there to find the fault.
      assertFails(() -> chip.read(Rig.volts(1)), cause, UNSAFE);
      assertEquals(leftOn, Arrays.stream(rig.bench.volts()).filter(v -> v > 0).count());
    }
  }

  @ParameterizedTest
  @CsvSource({
    "MISSING_MODULE, module 6",
    "STUCK_LIMIT, does not keep a limit of 3.4 V on channel 28"
  })
  void unsoundChainIsNeverDriven(Fault fault, String cause) {
    try (Rig rig = new Rig(folder, MeterModel.N774X)) {
      rig.bench.inject(fault);
      assertFails(rig::openImpatiently, cause);
      assertEquals(0, rig.bench.peakVolts());
    }
  }

  @Test
  void stuckOutputFailsTheFirstReading() {
    try (Rig rig = new Rig(folder, MeterModel.N774X);
        Chip chip = rig.open()) {
      rig.bench.inject(Fault.STUCK_OUTPUT);
      assertFails(() -> chip.read(Rig.volts(1)), "measures 0.000 V on channel 28", SAFE);
    }
  }

  @Test
  void fullReadBackCatchesAnOutputAsItSticks() {
    try (Rig rig = new Rig(folder, MeterModel.N774X);
        Chip chip = rig.open(Map.of("readBack", 53))) {
      assertReads(chip, 1);
      rig.bench.inject(Fault.STUCK_OUTPUT);
      assertFails(() -> chip.read(new double[Chip.HEATERS]), "channel 28", UNSAFE);
    }
  }

  @Test
  void heaterThatAnotherProgramMovesStopsTheRun() {
    try (Rig rig = new Rig(folder, MeterModel.N774X);
        Chip chip = rig.open(Map.of("readBack", 53))) {
      chip.read(new double[Chip.HEATERS]);
      rig.bench.inject(Fault.OTHER_PROGRAM);
      assertFails(() -> chip.read(new double[Chip.HEATERS]), "1.000 V on channel 28", SAFE);
      rig.assertHeatersOff();
    }
  }

  @Test
  void currentLimitTripsTheDriver() {
    try (Rig rig = new Rig(folder, MeterModel.N774X);
        Chip chip = rig.open(Map.of("maxMilliamps", 4))) {
      double[] volts = new double[Chip.HEATERS];
      volts[50] = 2.11;
      assertFails(() -> chip.read(volts), "over-current (E02:02) on channel 50", SAFE);
    }
  }

  @Test
  void tripAfterTheLastReadingIsReportedOnClosing() {
    try (Rig rig = new Rig(folder, MeterModel.N774X)) {
      Chip chip = rig.open();
      assertReads(chip, 1);
      rig.bench.inject(Fault.OVER_CURRENT);
      assertFails(chip::close, "over-current", SAFE);
      rig.assertHeatersOff();
    }
  }

  @Test
  void errorsFromBeforeConnectingAreHarmless() {
    try (Rig rig = new Rig(folder, MeterModel.N774X)) {
      rig.bench.inject(Fault.REBOOT);
      rig.bench.inject(Fault.OVER_CURRENT);
      try (Chip chip = rig.open()) {
        assertReads(chip, 1);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"E90:00", "E9?:00"})
  void rebootRestoresTheLimitsEvenIfItsNoticeIsGarbled(String notice) {
    try (Rig rig = new Rig(folder, MeterModel.N774X);
        Chip chip = rig.open()) {
      assertReads(chip, 1);
      rig.tamper = reply -> reply.replace("E90:00", notice);
      rig.commands.clear();
      rig.bench.inject(Fault.REBOOT);
      assertReads(chip, 1);
      assertTrue(rig.commands.contains("vmax28?"));
    }
  }

  @ParameterizedTest
  @CsvSource({"E01:07, over-voltage", "E03:00, supply", "E16:00, internal", "E30:00, more errors"})
  void faultAheadOfAReplyIsFatal(String error, String meaning) {
    try (Rig rig = new Rig(folder, MeterModel.N774X);
        Chip chip = rig.open()) {
      rig.tamper = once("OK\n", error + "\nOK\n");
      assertFails(() -> chip.read(Rig.volts(1)), meaning, SAFE);
      rig.assertHeatersOff();
    }
  }

  @Test
  void serialFaultIsRetriedOnlyAFewTimes() {
    try (Rig rig = new Rig(folder, MeterModel.N774X);
        Chip chip = rig.open()) {
      rig.tamper = once("OK\n", "E15:01\n");
      assertReads(chip, 1);
      rig.commands.clear();
      rig.tamper = reply -> reply.replace("OK", "E15:01");
      assertFails(() -> chip.read(Rig.volts(2)), "serial fault", SAFE);
      assertEquals(3, Collections.frequency(List.copyOf(rig.commands), rig.commands.get(0)));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "NAN",
        "-INFINITY",
        "9.9E37",
        "-31.5",
        "3.3\n4e-5",
        "1e-5\n2e-5",
        "1e-5d",
        "334e-5"
      })
  void unsoundMeterReplyIsNeverUsed(String bad) {
    try (Rig rig = new Rig(folder, MeterModel.PM101);
        Chip chip = rig.open()) {
      AtomicBoolean pending = new AtomicBoolean(true);
      rig.tamper = reply -> reply.contains("e-0") && pending.getAndSet(false) ? bad + "\n" : reply;
      assertReads(chip, 1);
      assertFalse(pending.get());
      assertReads(chip, 2);
    }
  }

  @Test
  void noisyCableGivesNoWrongNumber() {
    SplittableRandom random = new SplittableRandom(5);
    try (Rig rig = new Rig(folder, MeterModel.N774X)) {
      // Identities stay whole, since each one lost costs a time-out.
      rig.tamper =
          reply ->
              reply.matches("Q8iv-0001\n|(?s).*\u0006.*") || random.nextInt(60) > 0
                  ? reply
                  : random.nextBoolean() ? "\u00ff" + reply : reply + reply;
      try (Chip chip = rig.open()) {
        for (int seed = 0; seed < 100; seed++) {
          assertReads(chip, seed);
        }
      }
      rig.assertHeatersOff();
    }
  }

  @Test
  void interruptedReadingZeroesTheHeaters() {
    try (Rig rig = new Rig(folder, MeterModel.N774X);
        Chip chip = rig.open()) {
      Thread.currentThread().interrupt();
      assertFails(() -> chip.read(Rig.volts(1)), "interrupted", SAFE);
      assertTrue(Thread.interrupted());
      rig.assertHeatersOff();
    }
  }

  private static UnaryOperator<String> once(String reply, String replacement) {
    AtomicBoolean pending = new AtomicBoolean(true);
    return found -> found.equals(reply) && pending.getAndSet(false) ? replacement : found;
  }
}
