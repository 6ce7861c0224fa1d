package eigenlight.chip;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import eigenlight.Scripts;
import eigenlight.data.SymmetricMatrix;
import eigenlight.instruments.MeterModel;
import eigenlight.instruments.VirtualBench;
import eigenlight.instruments.pty.PseudoTerminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tech.tablesaw.api.Table;

class TuningScriptsTest {
  @TempDir Path folder;

  private Scripts.Result run(String script, String arguments) {
    return Scripts.run(folder, script, arguments.split(" "));
  }

  private Table result(String name) {
    return Table.read().csv(folder.resolve("out/solve/" + name + ".csv").toFile());
  }

  private static void assertFails(String cause, Scripts.Result result) {
    assertNotEquals(0, result.status(), result.out());
    assertTrue(result.err().contains(cause) && !result.err().contains("\tat "), result.err());
  }

  @Test
  void aHeaterThatDiesStopsTheRunAndTheSoundAnswersAreKept() throws Exception {
    SmallMesh.TUNED.save(folder.resolve("tuned.json"));
    Files.writeString(folder.resolve("m.txt"), "1 -1 1\n-1 1 1\n1 1 1\n\n".repeat(40));
    AlteredChip opening = AlteredChip.counting(SmallMesh.CHIP.rewound());
    ChipRun.start(opening, SmallMesh.TUNED.twin(), note -> {});
    AtomicInteger readings = new AtomicInteger();
    Chip dying =
        new AlteredChip(
            SmallMesh.CHIP.rewound(),
            volts -> {
              // It dies at the eleventh matrix: a run opens with the same readings each time.
              volts[14] = readings.incrementAndGet() > opening.readings + 10 ? 0 : volts[14];
              return volts;
            },
            watts -> watts);
    try (VirtualBench bench = VirtualBench.start(dying, MeterModel.N774X, PseudoTerminal::new)) {
      bench.save(folder.resolve("bench.json"));
      Scripts.Result result = run("solve", "m.txt --model tuned.json --bench bench.json");
      result.assertRefused("heater 14 no longer responds");
      result.assertRefused("The first 10 of 40 answers were sound");
    }
    Table kept = result("eigenvalues");
    assertEquals(30, kept.rowCount());
    assertArrayEquals(
        kept.numberColumn("exact").asDoubleArray(),
        kept.numberColumn("predicted").asDoubleArray(),
        0.4);
  }

  @Test
  void solveTrainsASignedModelOnceAndItsVoltsGiveItsAnswers() throws IOException {
    SmallMesh.TWIN.save(folder.resolve("twin.json"));
    Files.writeString(folder.resolve("m.txt"), "-30 40\n40 30\n");
    assertTrue(run("solve", "m.txt --twin twin.json").assertSucceeded().out().contains("Trained"));
    double[] exact = {50, -50};
    assertArrayEquals(exact, result("eigenvalues").numberColumn("predicted").asDoubleArray(), 1);

    String again =
        run("solve", "m.txt --twin twin.json --settings --laser 0.5").assertSucceeded().out();
    assertFalse(again.contains("Trained"), again);
    assertTrue(again.contains("0.5 times as strong"), again);
    assertArrayEquals(exact, result("eigenvalues").numberColumn("predicted").asDoubleArray(), 1);
    Table settings = result("settings");
    double[] volts =
        IntStream.range(0, SmallMesh.DESIGN.heaters())
            .mapToDouble(heater -> settings.numberColumn("volts" + heater).getDouble(0))
            .toArray();
    Path cached =
        Arrays.stream(folder.resolve("out/solve").toFile().listFiles())
            .filter(file -> file.getName().startsWith("signed-2x2"))
            .findFirst()
            .orElseThrow()
            .toPath();
    double[] watts = SmallMesh.CHIP.rewound().read(volts);
    SymmetricMatrix matrix = SymmetricMatrix.parse("-30 40; 40 30");
    assertArrayEquals(exact, TunedModel.load(cached).answer(matrix, watts).predicted(), 1);
  }

  @Test
  void whatCannotTakeEffectOrIsNotCoveredIsRefused() throws IOException {
    SmallMesh.TUNED.save(folder.resolve("tuned.json"));
    Files.writeString(folder.resolve("m.txt"), "1 2 1\n2 0 1\n1 1 3\n");
    Files.writeString(folder.resolve("h.txt"), "1 2i 1\n-2i 0 1\n1 1 3\n");
    String tuned = " --model tuned.json";
    run("solve", "m.txt --twin missing.json" + tuned).assertRefused("--twin would have no effect");
    run("solve", "m.txt --phase-noise 0" + tuned).assertRefused("--phase-noise");
    run("solve", "m.txt --seed 2").assertRefused("--seed");
    run("solve", "m.txt --font-size 9").assertRefused("--font-size");
    run("solve", "m.txt --vectors" + tuned).assertRefused("tune.java --order 3 --signed --vectors");
    run("solve", "h.txt" + tuned).assertRefused("tune.java --order 3 --hermitian");
    SmallMesh.TWIN.save(folder.resolve("twin.json"));
    run("tune", "--twin twin.json --order 4" + tuned).assertRefused("has order 3");
    run("tune", "--twin twin.json --compare --readings 20").assertRefused("--readings");
  }

  @Test
  void aLowerRatingIsKeptAndTheNextRunLeavesNoOldSettings() throws IOException {
    SmallMesh.TUNED.save(folder.resolve("tuned.json"));
    SmallMesh.TWIN.save(folder.resolve("twin.json"));
    SmallMesh.MODEL.save(folder.resolve("model.json"));
    SmallMesh.DESIGN.withMaxSetting(2.5).save(folder.resolve("low.json"));
    Files.writeString(folder.resolve("m.txt"), "1 2 1\n2 0 1\n1 1 3\n");
    String low = "m.txt --settings --chip low.json --model ";
    run("solve", low + "tuned.json").assertRefused("the chip's limit is 2.5");
    run("solve", low + "model.json --twin twin.json").assertSucceeded();
    Table settings = result("settings");
    double highest =
        IntStream.range(0, SmallMesh.DESIGN.heaters())
            .mapToDouble(heater -> settings.numberColumn("volts" + heater).getDouble(0))
            .max()
            .orElseThrow();
    assertTrue(highest > 2.4 && highest <= 2.5, highest + " V");
    run("solve", "m.txt --model tuned.json").assertSucceeded();
    assertFalse(Files.exists(folder.resolve("out/solve/settings.csv")));
  }

  @Test
  void aTuningThatFailsSavesNothingAndSaysWhatToDo() {
    SmallMesh.TWIN.save(folder.resolve("twin.json"));
    SmallMesh.MODEL.save(folder.resolve("model.json"));
    String tune = "--twin twin.json --model model.json --save tuned.json";
    assertFails("heater 14 no longer responds", run("tune", tune + " --dead-heaters 14"));
    assertFalse(Files.exists(folder.resolve("tuned.json")));
    assertFails("could not restore", run("tune", tune + " --method spsa --pace 100 --keep-worse"));
    TunedModel kept = TunedModel.load(folder.resolve("tuned.json"));
    assertTrue(kept.isMeasured() && kept.rmse() > 2 * SmallMesh.MODEL.origin().validationRmse());
  }
}
