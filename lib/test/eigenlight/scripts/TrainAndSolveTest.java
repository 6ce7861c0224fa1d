package eigenlight.scripts;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import eigenlight.Scripts;
import eigenlight.io.InputException;
import eigenlight.train.Model;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tech.tablesaw.api.Table;

class TrainAndSolveTest {
  @TempDir Path folder;

  @Test
  void solvesMixedOrdersFromStandardInputInOrder() {
    String input = "4 1\n1 3\n\n2 -1 -1\n-1 2 -1\n-1 -1 2\n\n-8 0\n0 6\n";
    Scripts.Result result = Scripts.run(Scripts.command(folder, "solve"), input).assertSucceeded();
    assertTrue(result.out().contains("interval") && result.out().contains("signed-3x3"));
    Table table = Table.read().csv(folder.resolve("out/solve/eigenvalues.csv").toFile());
    assertEquals(
        List.of("matrix", "index", "predicted", "exact", "low", "high"), table.columnNames());
    assertEquals(List.of(1, 1, 2, 2, 2, 3, 3), table.intColumn("matrix").asList());
    double[] exact = {3.5 + Math.sqrt(1.25), 3.5 - Math.sqrt(1.25), 3, 3, 0, 6, -8};
    assertArrayEquals(exact, table.doubleColumn("exact").asDoubleArray(), 1e-13);
    assertArrayEquals(exact, table.doubleColumn("predicted").asDoubleArray(), 0.5);
  }

  @Test
  void aBadMatrixLateInAFileLeavesTheEarlierResults() throws IOException {
    Scripts.run(folder, "solve", "4 1; 1 3").assertSucceeded();
    String before = Files.readString(folder.resolve("out/solve/eigenvalues.csv"));
    Files.writeString(folder.resolve("m.txt"), "1 0\n0 1\n\n".repeat(3000) + "1 2\n3 4\n");
    Scripts.run(folder, "solve", "m.txt").assertRefused("line 9002: not symmetric");
    assertEquals(before, Files.readString(folder.resolve("out/solve/eigenvalues.csv")));
  }

  @Test
  void aModelRecordsTheCommandThatRemakesIt() throws IOException {
    for (String threads : List.of("1", "2")) {
      Scripts.run(
              folder,
              "train",
              "--epochs",
              "40",
              "--restarts",
              "4",
              "--threads",
              threads,
              "--save",
              threads + ".json")
          .assertSucceeded();
    }
    assertEquals(-1, Files.mismatch(folder.resolve("1.json"), folder.resolve("2.json")));
    assertEquals(
        "jbang train.java --epochs 40 --restarts 4",
        Model.load(folder.resolve("1.json")).origin().command());
    Scripts.run(folder, "solve", "4 1; 1 3", "--model", "1.json").assertSucceeded();
  }

  @Test
  void aModelOfOnesOwnFamilyIsComparedWithTheShippedOneAndRefusesAStranger() throws IOException {
    Random random = new Random(1);
    StringBuilder rows = new StringBuilder("Dxx,Dxy,Dxz,Dyy,Dyz,Dzz\n");
    for (int i = 0; i < 400; i++) {
      // One fibre along x, and nearly no coupling.
      double[] u = random.doubles(6, -1e-5, 1e-5).toArray();
      rows.append(
          "%s,%s,%s,%s,%s,%s\n"
              .formatted(2e-3 + 9 * u[0], u[1], u[2], 4e-4 + u[3], u[4], 4e-4 + u[5]));
    }
    Files.writeString(folder.resolve("d.csv"), rows);
    String[] weak = {"--data", "d.csv", "--steps", "1", "--restarts", "1", "--out", "weak"};
    String said = Scripts.run(folder, "train", weak).assertSucceeded().out();
    assertTrue(said.contains("does not beat the shipped one"), said);
    said = Scripts.run(folder, "train", "--data", "d.csv", "--signed").assertSucceeded().out();
    assertTrue(said.contains("This model beats the shipped one"), said);
    Model model = Model.load(folder.resolve("out/train/model.json"));
    assertThrows(InputException.class, () -> model.solve("1 2 3; 2 1 0; 3 0 1"));
  }

  @Test
  void aKilledTrainingKeepsItsBestModel() throws IOException, InterruptedException {
    Path file = folder.resolve("kept.json");
    Process training =
        Scripts.command(folder, "train", "--epochs", "10000000", "--save", "kept.json")
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    while (training.isAlive()
        && !(Files.exists(file) && Model.load(file).origin().validationAccuracy() > 0.5)) {
      Thread.sleep(50);
    }
    training.destroyForcibly().waitFor();
    assertTrue(Model.load(file).origin().validationAccuracy() > 0.5);
  }
}
