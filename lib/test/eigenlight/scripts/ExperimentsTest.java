package eigenlight.scripts;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import eigenlight.Scripts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tech.tablesaw.api.Table;

class ExperimentsTest {
  @TempDir Path folder;

  @Test
  void fig2BeatsThePaperWithItsRanking() {
    Scripts.run(folder, "fig2", "--seed", "41").assertSucceeded();
    Table summary = Table.read().csv(folder.resolve("out/fig2/summary.csv").toFile());
    assertEquals(List.of("order", "case", "metric", "value", "paper"), summary.columnNames());
    double previous = 0;
    for (int row = 0; row < 3; row++) {
      double ours = summary.doubleColumn("value").get(row);
      assertTrue(ours >= summary.doubleColumn("paper").get(row) && ours > previous, summary::print);
      previous = ours;
    }
    for (String file : List.of("fig2.png", "fig2.svg", "fig2a.csv", "fig2f.csv")) {
      assertTrue(Files.exists(folder.resolve("out/fig2").resolve(file)), file);
    }
  }

  @Test
  void tablesAreTheSameOnAnyNumberOfThreads() throws IOException {
    for (String threads : List.of("1", "3")) {
      Scripts.run(folder, "fig2", "--quick", "--threads", threads, "--out", threads)
          .assertSucceeded();
    }
    for (String name : List.of("summary", "fig2a", "fig2b", "fig2c", "fig2d", "fig2e", "fig2f")) {
      assertEquals(
          -1,
          Files.mismatch(
              folder.resolve("1/" + name + ".csv"), folder.resolve("3/" + name + ".csv")),
          name);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          fig2 --colour red                           | Unknown option
          fig2 --threads 0                            | --threads
          fig2 --figure-width 5                       | width must be
          fig2 --encoding complex                     | --encoding
          fig2 --out file/below                       | cannot write
          fig1 --model file                           | not valid JSON
          train --order 5                             | orders 2, 3, 4 and 8
          train --recipe paper --order 3 --samples 9999 | only 4620
          train --epochs 0                            | epochs
          train --data file --save file               | also the input
          solve missing.csv                           | no such file
          solve --phase-noise -1 [1,0;0,1]            | phase noise
          solve [5]                                   | no model for order 1
          """)
  void badInputGetsOneLine(String command, String cause) throws IOException {
    Files.writeString(folder.resolve("file"), "{ broken");
    String[] words = command.split(" ", -1);
    Scripts.run(folder, words[0], Arrays.copyOfRange(words, 1, words.length)).assertRefused(cause);
  }
}
