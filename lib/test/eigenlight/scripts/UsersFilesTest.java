package eigenlight.scripts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import eigenlight.Scripts;
import eigenlight.optics.Budget;
import eigenlight.optics.ChipDesign;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tech.tablesaw.api.Table;

/** The scripts read users' files, and lose none of them. */
class UsersFilesTest {
  @TempDir Path folder;

  @Test
  void aMatrixMayStartWithAMinusSign() throws IOException {
    Scripts.run(folder, "solve", "-2 1; 1 -2", "--out", ".").assertSucceeded();
    List<String> rows = Files.readAllLines(folder.resolve("eigenvalues.csv"));
    assertEquals(-1, Double.parseDouble(rows.get(1).split(",", -1)[3]), 1e-12);
    assertEquals(-3, Double.parseDouble(rows.get(2).split(",", -1)[3]), 1e-12);
  }

  @Test
  void idsReachTheResultsAsText() throws IOException {
    Files.writeString(folder.resolve("t.csv"), "\"a, b\",4,3,1\n=1+1,2,5,0\n");
    Scripts.run(folder, "solve", "t.csv", "--columns", "id,voigt", "--out", ".").assertSucceeded();
    Table results = Table.read().csv(folder.resolve("eigenvalues.csv").toFile());
    assertEquals(List.of("a, b", "a, b", "'=1+1", "'=1+1"), results.stringColumn("id").asList());
    assertEquals(5, results.numberColumn("exact").getDouble(2), 1e-12);
  }

  @Test
  void aStoppedSolveLeavesTheEarlierResultsAndNoDraft() throws Exception {
    Files.writeString(folder.resolve("eigenvalues.csv"), "earlier");
    Process solve = start("solve", "--out", ".");
    // More than one batch, so that the draft holds results while solve waits for further rows.
    solve.getOutputStream().write(("xx,xy,yy\n" + "4,1,3\n".repeat(5000)).getBytes(UTF_8));
    solve.getOutputStream().flush();
    stopWhen(
        solve,
        () ->
            files().stream()
                .anyMatch(f -> f.toString().endsWith(".part") && f.toFile().length() > 0));
    assertEquals(List.of(folder.resolve("eigenvalues.csv")), files());
    assertEquals("earlier", Files.readString(folder.resolve("eigenvalues.csv")));
  }

  @Test
  void aStoppedTrainingKeepsTheEarlierModel() throws Exception {
    Files.writeString(folder.resolve("mine.json"), "a good model");
    stopWhen(
        start("train", "--save", "mine.json", "--out", "."),
        () -> Files.exists(folder.resolve("mine.kept-1.json")));
    assertEquals("a good model", Files.readString(folder.resolve("mine.kept-1.json")));
    assertEquals(2, files().size(), files().toString());
  }

  @Test
  void theEmulatorLeavesAHandWrittenBenchFile() throws IOException {
    String mine = Files.readString(Path.of("data/bench.json")).replace("3.3", "2.5");
    Files.writeString(folder.resolve("bench.json"), mine);
    Scripts.run(folder, "emulate", "--save", "bench.json", "--no-pty")
        .assertRefused("another file");
    assertEquals(mine, Files.readString(folder.resolve("bench.json")));
  }

  @Test
  void trainingReplacesNeitherItsInputNorAReadOnlyFile() throws IOException {
    Path data = Files.writeString(folder.resolve("summary.csv"), "4,1\n1,3\n");
    Scripts.run(folder, "train", "--data", "summary.csv", "--out", ".")
        .assertRefused("also the input");
    assertTrue(data.toFile().setReadOnly());
    Scripts.run(folder, "train", "--save", "summary.csv").assertRefused("read-only");
    assertEquals("4,1\n1,3\n", Files.readString(data));
  }

  @Test
  void fig4ReportsOnlyWhatASweepDeterminesAndSavesTheAbsorbersChip() throws IOException {
    StringBuilder absorber = new StringBuilder("Input power (W),Transmission\n");
    for (int milliwatts = 1; milliwatts <= 20; milliwatts++) {
      absorber.append(milliwatts / 1e3 + "," + (0.7 - 0.2 / (1 + milliwatts / 3.0)) + "\n");
    }
    Files.writeString(folder.resolve("absorber.csv"), absorber);
    String sweep = Path.of("lib/test/inputs/heater-volts.csv").toAbsolutePath().toString();
    Scripts.run(folder, "fig4", "--heater", sweep, "--absorber", "absorber.csv", "--out", ".")
        .assertSucceeded();
    String summary = Files.readString(folder.resolve("summary.csv"));
    assertTrue(summary.contains("heater,v-pi,1.369"), summary);
    assertFalse(summary.contains("p-pi-mw"), summary);
    ChipDesign chip = ChipDesign.load(folder.resolve("chip.json"));
    assertEquals(3, chip.budget().get(Budget.Key.SATURATION_MILLIWATTS), 1e-6);
    assertEquals(20, chip.milliwatts(256), 1e-6);
  }

  private Process start(String script, String... args) throws IOException {
    return Scripts.command(folder, script, args)
        .redirectErrorStream(true)
        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
        .start();
  }

  /** Sends SIGTERM through the handle, since Process.destroy would also end the input. */
  private static void stopWhen(Process process, Callable<Boolean> ready) throws Exception {
    try {
      for (int waits = 0; !ready.call(); waits++) {
        assertTrue(process.isAlive() && waits < 6000, "the script never got that far");
        Thread.sleep(20);
      }
      process.toHandle().destroy();
      process.waitFor();
    } finally {
      process.destroyForcibly();
    }
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.toList();
    }
  }
}
