package eigenlight.chip;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.jr.ob.JSON;
import eigenlight.train.Progress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The first release's simulated chips, twins and log, against the answers that it gave. */
class ReleasedChipsTest {
  private static final Path RELEASED = Path.of("lib", "test", "released");

  @TempDir Path folder;

  private static Object answer(String... keys) throws IOException {
    Object found = JSON.std.anyFrom(RELEASED.resolve("answers.json").toFile());
    for (String key : keys) {
      found = Objects.requireNonNull(((Map<?, ?>) found).get(key));
    }
    return found;
  }

  private static List<double[]> table(String... keys) throws IOException {
    return ((List<?>) answer(keys))
        .stream()
            .map(
                row ->
                    ((List<?>) row).stream().mapToDouble(n -> ((Number) n).doubleValue()).toArray())
            .toList();
  }

  @Test
  void aSeedIsStillTheSameChip() throws IOException {
    Flaws doubled = Flaws.typical().times(2).with(Flaw.DRIFT, 0.5);
    Map<String, Chip> chips =
        Map.of(
            "seed-1", VirtualChip.of(1),
            "seed-1001", VirtualChip.of(1001),
            "altered", VirtualChip.of(7).withLaser(3).withDeadHeaters(5, 40).withFlaws(doubled),
            "no-absorber", VirtualChip.of(7).withoutAbsorber());
    List<double[]> volts = table("volts");
    for (Map.Entry<String, Chip> chip : chips.entrySet()) {
      List<double[]> watts = table("chips", chip.getKey());
      for (int i = 0; i < volts.size(); i++) {
        assertArrayEquals(watts.get(i), chip.getValue().read(volts.get(i)), 1e-17, chip.getKey());
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"twin", "twin-no-absorber"})
  void aTwinGivesItsOldAnswersBeforeAndAfterItIsSavedAgain(String name) throws IOException {
    Twin migrated = Twin.load(RELEASED.resolve(name + ".json"));
    migrated.save(folder.resolve("again.json"));
    List<double[]> volts = table("volts");
    for (Twin twin : List.of(migrated, Twin.load(folder.resolve("again.json")))) {
      assertEquals(((Number) answer("twins", name, "laser")).doubleValue(), twin.laser(), 1e-9);
      assertEquals(
          ((Number) answer("twins", name, "piVolts")).doubleValue(), twin.piVolts(20), 1e-9);
      assertTrue(twin.error() > 0.001 && twin.error() < 0.02, "error " + twin.error());
      for (int i = 0; i < volts.size(); i++) {
        double[] old = table("twins", name, "watts").get(i);
        double[] watts = twin.predict(volts.get(i));
        for (int port = 0; port < old.length; port++) {
          assertEquals(1, watts[port] / old[port], 3e-5);
        }
      }
    }
  }

  @Test
  void aLogOpensAndResumes() throws IOException {
    Survey whole = ReadingLog.load(RELEASED.resolve("readings.csv"));
    assertEquals(80, whole.readings().size());
    assertEquals(VirtualChip.of(1).name(), whole.chipName());
    assertTrue(Calibration.fit(whole).error() < 0.02);

    Path file = folder.resolve("readings.csv");
    Files.write(file, Files.readAllLines(RELEASED.resolve("readings.csv")).subList(0, 4 + 30));
    try (ReadingLog log =
        ReadingLog.open(folder, VirtualChip.of(1), "calibration with 80 readings, seed 1")) {
      assertEquals(30, log.resumed());
      Calibration.survey(log, 80, 1, Progress.NONE);
    }
    List<Reading> resumed = ReadingLog.load(file).readings();
    assertArrayEquals(whole.readings().get(29).watts(), resumed.get(29).watts());
    assertArrayEquals(whole.readings().get(78).settings(), resumed.get(78).settings());
  }
}
