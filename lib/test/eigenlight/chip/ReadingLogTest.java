package eigenlight.chip;

import static eigenlight.chip.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.univocity.parsers.csv.CsvParser;
import com.univocity.parsers.csv.CsvParserSettings;
import eigenlight.io.InputException;
import eigenlight.optics.ChipDesign;
import eigenlight.train.Progress;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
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
    assertEquals(readings.get(7).settings()[52], table.doubleColumn("volts52").getDouble(7));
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
      assertEquals((cut == 0 ? 55 : 56) + ReadingLog.CONFIRMING_READINGS, chip.readings);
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
  void aChipThatChangedUnderTheSameNameIsNotResumed() throws IOException {
    Path file = failAfter(25);
    String unfinished = Files.readString(file);
    List<UnaryOperator<double[]>> changes =
        List.of(
            w -> Arrays.stream(w).map(watts -> 0.9 * watts).toArray(),
            w -> new double[] {w[1], w[0], w[2], w[3]},
            w -> new double[] {w[0], w[1], w[2], 0.8 * w[3]});
    List<Chip> changed = new ArrayList<>();
    changes.forEach(meters -> changed.add(new AlteredChip(VirtualChip.of(1), v -> v, meters)));
    for (int heater = 0; heater < Chip.HEATERS; heater++) {
      int dead = heater;
      changed.add(
          new AlteredChip(
              VirtualChip.of(1),
              volts -> {
                volts[dead] = 0;
                return volts;
              },
              w -> w));
    }
    for (Chip chip : changed) {
      try (ReadingLog log = ReadingLog.open(folder, chip, "run")) {
        assertEquals(0, log.resumed(), "change " + changed.indexOf(chip));
        assertEquals(List.of(file), log.outdated());
      }
    }
    assertEquals(unfinished, Files.readString(file));
  }

  @Test
  void aLogOfAnyChipKeepsItsDesignAndItsLitInputs() {
    ChipDesign design = ChipDesign.of("3 m3").switched().withHeaters(5, 1000, 9);
    List<Reading> taken = survey(VirtualChip.of(design, 1), "run", 1);
    Survey loaded = ReadingLog.load(folder.resolve("readings.csv"));
    assertEquals(design, loaded.design());
    for (int i = 0; i < taken.size(); i++) {
      assertEquals(taken.get(i).key(), loaded.readings().get(i).key());
      assertArrayEquals(taken.get(i).watts(), loaded.readings().get(i).watts());
    }
  }

  @Test
  void aLogOfCurrentsAtSomePortsIsHeadedSoAndResumes() throws IOException {
    ChipDesign design = ChipDesign.of("3 m3").lit(1).watched(2, 0).withCurrentDrive(7);
    Chip chip = new NamedChip("mine", design);
    double[] milliamps = {6.5, 1, 2, 3, 4, 5};
    try (ReadingLog log = ReadingLog.open(folder, chip, "run")) {
      log.read(milliamps);
    }
    Path file = folder.resolve("readings.csv");
    assertTrue(Files.readString(file).contains(",milliamps5,watts0,watts1\n"));
    Survey loaded = ReadingLog.load(file);
    assertEquals(design, loaded.design());
    assertEquals(Control.MILLIAMPS, loaded.control());
    assertArrayEquals(milliamps, loaded.readings().get(0).settings());
    Files.writeString(file, Files.readString(file).replace("# finished\n", ""));
    try (ReadingLog log = ReadingLog.open(folder, chip, "run")) {
      assertEquals(1, log.resumed());
    }
  }

  /** Its ports repeat the first settings. */
  private record NamedChip(String name, ChipDesign design) implements Chip {
    @Override
    public double[] read(double[] settings) {
      return Arrays.copyOf(settings, design.ports());
    }

    @Override
    public void close() {}
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "x,=HYPERLINK(\"a\",\"b\")",
        "x,\"=1+1\"",
        "x; +1,,@SUM(A1),\t-2",
        "wafer 3,\"die 12",
        "x\n=1+1\r=2",
        "100%2C $1 \\ é"
      })
  void noTextBecomesAFormulaAndAllOfItComesBack(String text) throws IOException {
    ChipDesign design = ChipDesign.of("2 m1").lit(0).withHeaterNames(List.of("A1", "=B1"));
    Chip chip = new NamedChip(text, design);
    try (ReadingLog log = ReadingLog.open(folder, chip, text)) {
      log.read(new double[] {1, 2});
    }
    Path file = folder.resolve("readings.csv");
    for (char delimiter : ",;\t".toCharArray()) {
      CsvParserSettings spreadsheet = new CsvParserSettings();
      spreadsheet.setCommentProcessingEnabled(false);
      spreadsheet.getFormat().setDelimiter(delimiter);
      List<String[]> rows =
          new CsvParser(spreadsheet).parseAll(new StringReader(Files.readString(file)));
      assertEquals(7, rows.size());
      for (String[] row : rows) {
        Arrays.stream(row).forEach(cell -> assertFalse(("" + cell).matches("\"?[-+=@].*"), cell));
      }
    }
    assertEquals(text, ReadingLog.load(file).chipName());
    assertEquals(design, ReadingLog.load(file).design());
    Files.writeString(file, Files.readString(file).replace("# finished\n", ""));
    try (ReadingLog log = ReadingLog.open(folder, chip, text)) {
      assertEquals(1, log.resumed());
    }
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
    assertRefused("line 9", () -> ReadingLog.load(file));
    Files.writeString(file, text.replace("version 3", "version 4"));
    assertRefused("version", () -> ReadingLog.load(file));
    Files.writeString(file, "a,b\n1,2\n");
    assertRefused("volts0,volts1,...,volts52", () -> ReadingLog.load(file));
  }
}
