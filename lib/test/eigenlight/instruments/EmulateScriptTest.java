package eigenlight.instruments;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import eigenlight.Scripts;
import eigenlight.chip.Chip;
import eigenlight.chip.VirtualChip;
import eigenlight.io.InputException;
import eigenlight.optics.ChipDesign;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class EmulateScriptTest {
  @TempDir Path folder;

  @Test
  void scriptServesTheSeededChipUntilStopped() throws Exception {
    Path file = folder.resolve("a bench.json");
    Process emulator =
        Rig.java(
                folder,
                "emulate",
                "--save",
                file.toString(),
                "--chip-seed",
                "7",
                "--meters",
                "pm101",
                "--fault",
                "saturated-meter=3",
                "--fault",
                "split-replies")
            .start();
    try (BufferedReader output = emulator.inputReader()) {
      assertTrue(output.readLine().startsWith("Serving simulated chip 7"));
      Chip direct = VirtualChip.of(7);
      double[] volts = Arrays.stream(Rig.volts(1)).map(v -> v > 2 ? 2.11 : 0).toArray();
      for (int client = 0; client < 2; client++) {
        try (Chip chip = Bench.open(file)) {
          assertEquals(direct.name(), chip.name());
          assertArrayEquals(direct.read(volts), chip.read(volts), 1e-10);
        }
      }
      Rig.assertFails(() -> Bench.open(file).read(volts), "overrange");
      emulator.toHandle().destroy();
      assertTrue(output.lines().anyMatch(line -> line.endsWith("2.11 V. Heaters left on: 0.")));
      assertFalse(Files.exists(Path.of(BenchFile.read(file, Rig.PAPER).driver()).getParent()));
    } finally {
      emulator.destroyForcibly();
    }
  }

  @Test
  void scriptServesAChipFileAsABridge() throws IOException {
    ChipDesign design = ChipDesign.of("4 m4").switched().watched(3, 0).withCurrentDrive(7);
    Path file = folder.resolve("chip.json");
    design.save(file);
    String command =
        Rig.java(folder, "emulate", "--as-bridge", "--chip", file.toString()).command().stream()
            .collect(Collectors.joining("' '", "'", "' 2>/dev/null"));
    Chip direct = VirtualChip.of(design, 1);
    direct.read(new double[design.heaters()]); // As the bridge does on opening.
    double[] milliamps = Arrays.copyOf(Rig.volts(1), design.heaters());
    try (Chip chip = Bench.bridge(command, design)) {
      assertEquals(direct.name(), chip.name());
      for (int input = 0; input < 4; input++) {
        assertArrayEquals(
            direct.read(milliamps, List.of(input)), chip.read(milliamps, List.of(input)));
      }
    }
  }

  @Test
  void scriptListsTheFaultsForAnUnknownOne() {
    Scripts.run(folder, "emulate", "--fault", "fire").assertRefused("over-current");
    Scripts.run(folder, "emulate", "--no-pty", "--fault", "peak-mode").assertRefused("PM103");
  }

  @Test
  void scriptLeavesAHandWrittenBenchFileAlone() throws IOException {
    String mine = "{\"driver\": \"COM3\", \"meters\": [\"COM4\"], \"maxVolts\": 2.5}";
    Path file = Files.writeString(folder.resolve("bench.json"), mine);
    Scripts.run(folder, "emulate", "--no-pty", "--save", "bench.json")
        .assertRefused("not written by the emulator");
    assertEquals(mine, Files.readString(file));
  }

  @Test
  void onlyAnEmulatorsOwnUneditedFileIsReplaced() throws IOException {
    for (MeterModel meters : MeterModel.values()) {
      new Rig(folder, meters).close();
    }
    try (Rig rig = new Rig(folder, MeterModel.N774X);
        Stream<Path> files = Files.list(folder)) {
      assertEquals(List.of(rig.file), files.toList());
      String own = Files.readString(rig.file);
      String driver = BenchFile.read(rig.file, Rig.PAPER).driver();
      for (String edited :
          List.of(
              own.replaceFirst("\\{", "{\"maxVolts\": 2.5,"),
              own.replaceFirst("\\{", "{\"maxMilliamps\": 4,"),
              own.replace(driver, "COM3"),
              own.replace("simulated", "wafer"),
              "notes")) {
        Files.writeString(rig.file, edited);
        assertThrows(InputException.class, () -> rig.bench.save(rig.file));
        assertEquals(edited, Files.readString(rig.file));
      }
      // The released emulator also wrote the limit.
      Files.writeString(rig.file, own.replaceFirst("\\{", "{\"maxVolts\": 3.3,"));
      rig.bench.save(rig.file);
      assertEquals(own, Files.readString(rig.file));
    }
  }
}
