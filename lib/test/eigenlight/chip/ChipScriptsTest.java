package eigenlight.chip;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import eigenlight.Scripts;
import eigenlight.instruments.MeterModel;
import eigenlight.instruments.VirtualBench;
import eigenlight.instruments.pty.PseudoTerminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tech.tablesaw.api.Table;

class ChipScriptsTest {
  @TempDir Path folder;

  private Scripts.Result run(String script, String arguments) {
    return Scripts.run(folder, script, arguments.split(" "));
  }

  private double summary(String script, String name, String metric) {
    Table table = Table.read().csv(folder.resolve("out/" + script + "/summary.csv").toFile());
    Table row =
        table.where(
            table
                .stringColumn("case")
                .isEqualTo(name)
                .and(table.stringColumn("metric").isEqualTo(metric)));
    return row.numberColumn("value").getDouble(0);
  }

  @Test
  void aKilledCalibrationResumesAndTheChipIsTunedAndSolvesOverTheWire() throws Exception {
    CountDownLatch underWay = new CountDownLatch(40);
    Chip chip =
        new AlteredChip(
            VirtualChip.of(21),
            volts -> volts,
            watts -> {
              underWay.countDown();
              return watts;
            });
    try (VirtualBench bench = VirtualBench.start(chip, MeterModel.N774X, PseudoTerminal::new)) {
      bench.save(folder.resolve("bench.json"));
      String calibrate = "--bench bench.json --readings 150";
      Process killed = Scripts.command(folder, "calibrate", calibrate.split(" ")).start();
      assertTrue(underWay.await(2, TimeUnit.MINUTES));
      killed.destroyForcibly().waitFor();
      run("calibrate", calibrate).assertSucceeded();
      assertEquals(
          150, ReadingLog.load(folder.resolve("out/calibrate/readings.csv")).readings().size());
      assertTrue(
          bench.readings() <= 151 + ReadingLog.CONFIRMING_READINGS,
          "only a reading in flight may be lost");

      long before = bench.readings();
      run("tune", "--bench bench.json --order 3 --readings 50 --save tuned.json").assertSucceeded();
      long tuned = bench.readings();
      assertTrue(tuned > before + 40 && tuned <= before + 50);

      String solve = "m.txt --bench bench.json --model tuned.json";
      Files.writeString(folder.resolve("m.txt"), "2 1 0\n1 2 1\n0 1 2\n\n1 -1 1\n-1 1 1\n1 1 1\n");
      run("solve", solve).assertRefused("line 5");
      assertEquals(tuned, bench.readings());
      Files.writeString(folder.resolve("m.txt"), "4 2 0\n2 4 2\n0 2 4\n");
      run("solve", solve).assertSucceeded();
      Table solved = Table.read().csv(folder.resolve("out/solve/eigenvalues.csv").toFile());
      assertEquals(4 + Math.sqrt(8), solved.doubleColumn("predicted").getDouble(0), 1);
      assertEquals(4 - Math.sqrt(8), solved.doubleColumn("predicted").getDouble(2), 1);
    }
    run("calibrate", "--from-log out/calibrate/readings.csv --save again.json").assertSucceeded();
    assertEquals(
        -1,
        Files.mismatch(folder.resolve("again.json"), folder.resolve("out/calibrate/twin.json")));
    run("solve", "m.txt --model tuned.json --chip-seed 21").assertSucceeded();
    run("solve", "m.txt --model tuned.json --chip-seed 22").assertRefused("another chip");
  }

  @Test
  void toleranceMapsFlawsAndCountsTheYield() {
    run("tolerance", "--quick --order 3 --chips 1 --pairs mesh-arms:pi-power").assertSucceeded();
    assertEquals(1, summary("tolerance", "tuned", "yield"));
    Table map = Table.read().csv(folder.resolve("out/tolerance/tolerancea.csv").toFile());
    assertTrue(map.numberColumn("accuracy").getDouble(0) > 0.95);
    assertTrue(map.numberColumn("accuracy").getDouble(map.rowCount() - 1) < 0.5);
  }

  @Test
  void fig4FitsALabsOwnSweep() throws IOException {
    StringBuilder csv =
        new StringBuilder("\uFEFFSample 7, 12.03.2024\r\n\r\nTransmission;Voltage (V)\r\n");
    for (int i = 0; i <= 30; i++) {
      double fringe = Math.pow(Math.cos(Math.PI / 2 * Math.pow(i / 10.0 / 1.9, 2)), 2);
      csv.append((fringe + ";" + i / 10.0).replace('.', ',')).append("\r\n");
    }
    Files.writeString(folder.resolve("sweep.csv"), csv);
    run("fig4", "--heater sweep.csv --ohms 400").assertSucceeded();
    assertEquals(1.9, summary("fig4", "heater", "v-pi"), 1e-6);
    assertEquals(1.9 * 1.9 / 0.4, summary("fig4", "heater", "p-pi-mw"), 1e-5);
    Files.writeString(folder.resolve("sweep.csv"), csv + "#N/A;3,1\r\n0,5;\r\n");
    run("fig4", "--heater sweep.csv").assertRefused("sweep.csv, line");
  }

  @Test
  void badOptionsAreRefusedBeforeAnyReading() {
    run("calibrate", "--readings 5").assertRefused("80 to");
    run("calibrate", "--bench b.json --laser 2").assertRefused("--bench");
    run("tune", "--method newton").assertRefused("finite-differences");
    run("solve", "m.txt --bench b.json").assertRefused("--twin");
    assertFalse(Files.exists(folder.resolve("out/calibrate/readings.csv")));
  }
}
