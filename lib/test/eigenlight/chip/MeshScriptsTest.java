package eigenlight.chip;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import eigenlight.Scripts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tech.tablesaw.api.Table;

class MeshScriptsTest {
  @TempDir Path folder;

  private Scripts.Result run(String script, String arguments) {
    return Scripts.run(folder, script, arguments.split(" "));
  }

  @Test
  void aMeshIsCalibratedProgrammedAndPredictedAndNoTwinIsLost() throws IOException {
    Files.writeString(folder.resolve("chip.json"), "{\"mesh\": \"3 m3\", \"lit\": \"switched\"}");
    Path twin = Files.writeString(folder.resolve("twin.json"), "an earlier twin");
    run("calibrate", "--chip chip.json --chip-seed 4 --save twin.json").assertSucceeded();
    assertEquals("an earlier twin", Files.readString(folder.resolve("twin.kept-1.json")));

    String out =
        run("program", "--twin twin.json --powers 3,0,1 --lit 0 --measure --chip-seed 4")
            .assertSucceeded()
            .out();
    assertTrue(out.matches("(?s).*measured amplitude fidelity: (99\\.9|100).*"), out);
    run("predict", "--twin twin.json out/program/settings.csv").assertSucceeded();
    Table powers = Table.read().csv(folder.resolve("out/predict/powers.csv").toFile());
    assertEquals(List.of("watts0", "watts1", "watts2"), powers.columnNames());
    assertEquals(
        3, powers.doubleColumn(0).getDouble(0) / powers.doubleColumn(2).getDouble(0), 0.02);

    Files.writeString(
        folder.resolve("low.json"), "{\"mesh\": \"3 m3\", \"lit\": \"switched\", \"maxVolts\": 2}");
    run("program", "--twin twin.json --fourier --chip low.json --min-fidelity 0").assertSucceeded();
    Table settings = Table.read().csv(folder.resolve("out/program/settings.csv").toFile());
    for (String heading : ReadingTable.headings("volts", 6)) {
      assertTrue(settings.numberColumn(heading).max() <= 2, settings.print());
    }
    run("program", "--twin twin.json --fourier --seed 2").assertRefused("--seed");

    // A user's table in which two meters' headings are swapped.
    List<String> rows =
        new ArrayList<>(Files.readAllLines(folder.resolve("out/calibrate/readings.csv")));
    rows.removeIf(row -> row.startsWith("#"));
    rows.set(0, rows.get(0).replace("watts0,watts1,watts2", "watts2,watts1,watts0"));
    Files.write(folder.resolve("mine.csv"), rows);
    String saved = Files.readString(twin);
    Scripts.Result poor = run("calibrate", "--chip chip.json --from-log mine.csv --save twin.json");
    assertTrue(poor.status() == 1 && poor.err().contains("error: the fit is poor"), poor.err());
    assertEquals(saved, Files.readString(twin));
  }
}
