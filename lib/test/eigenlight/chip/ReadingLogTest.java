package eigenlight.chip;

import static eigenlight.chip.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import eigenlight.io.InputException;
import eigenlight.train.Progress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tech.tablesaw.api.Table;

class ReadingLogTest {
  @TempDir Path folder;

  private List<Reading> survey(Chip chip, String run, long seed) {
    try (ReadingLog log = ReadingLog.open(folder, chip, run)) {
      return Calibration.survey(log, 80, seed, Progress.NONE).readings();
    }
  }

  private Path failAfter(int readings) {
    AtomicInteger left = new AtomicInteger(readings);
    Chip failing =
        new AlteredChip(
            VirtualChip.of(1),
            volts -> volts,
            watts -> {
              InputException.require(left.getAndDecrement() > 0, "unplugged");
              return watts;
            });
    assertRefused("unplugged", () -> survey(failing, "run", 1));
    return folder.resolve("readings.csv");
  }

  @Test
  void opensInTablesaw() {
    List<Reading> readings = survey(VirtualChip.of(1), "run", 1);
    Table table = Table.read().csv(folder.resolve("readings.csv").toFile());
    assertEquals(80, table.rowCount());
    assertEquals(readings.get(59).watts()[3], table.doubleColumn("watts3").getDouble(59));
    assertEquals(readings.get(7).volts()[52], table.doubleColumn("volts52").getDouble(7));
  }

  @Test
  void resumesFromACutAtAnyByteWithoutRepeatingAReading() throws IOException {
    Path file = failAfter(25);
    byte[] whole = Files.readAllBytes(file);
    List<Reading> logged = ReadingLog.load(file).readings();
    for (int cut : new int[] {0, 1, 2, 5, 30, 300}) {
      Files.write(file, Arrays.copyOf(whole, whole.length - cut));
      AlteredChip chip = AlteredChip.counting(VirtualChip.of(1));
      List<Reading> resumed = survey(chip, "run", 1);
      assertEquals(cut == 0 ? 55 : 56, chip.readings);
      assertArrayEquals(logged.get(23).watts(), resumed.get(23).watts());
      List<Reading> reloaded = ReadingLog.load(file).readings();
      assertEquals(80, reloaded.size());
      assertArrayEquals(resumed.get(24).watts(), reloaded.get(24).watts());
    }
  }

  @Test
  void otherChipsOtherRunsAndFinishedRunsGetFilesOfTheirOwn() throws IOException {
    Path file = failAfter(25);
    String unfinished = Files.readString(file);
    survey(VirtualChip.of(2), "run", 1);
    survey(VirtualChip.of(1), "another run", 1);
    AlteredChip again = AlteredChip.counting(VirtualChip.of(2));
    survey(again, "run", 1);
    assertEquals(80, again.readings);
    assertEquals(unfinished, Files.readString(file));
    assertEquals(again.name(), ReadingLog.load(folder.resolve("readings-4.csv")).chipName());
  }

  @Test
  void twoLiveRunsDoNotShareAFile() {
    try (ReadingLog one = ReadingLog.open(folder, VirtualChip.of(1), "run");
        ReadingLog two = ReadingLog.open(folder, VirtualChip.of(1), "run")) {
      assertNotEquals(one.file(), two.file());
    }
  }

  @Test
  void loggedAnswersAreNeverGivenForOtherVoltages() {
    failAfter(25);
    assertRefused("cannot be resumed", () -> survey(VirtualChip.of(1), "run", 2));
    assertEquals(80, survey(VirtualChip.of(1), "run", 2).size());
  }

  @Test
  void damageAndLaterVersionsAreNamed() throws IOException {
    Path file = failAfter(3);
    String text = Files.readString(file);
    Files.writeString(file, text + "3,now,1.5\n");
    assertRefused("line 8", () -> ReadingLog.load(file));
    Files.writeString(file, text.replace("version 1", "version 2"));
    assertRefused("version", () -> ReadingLog.load(file));
    Files.writeString(file, "a,b\n1,2\n");
    assertRefused("not a log", () -> ReadingLog.load(file));
  }
}
