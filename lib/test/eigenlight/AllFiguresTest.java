package eigenlight;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tech.tablesaw.api.Table;

/** The longest test. Classes start in the order of their names, so it runs beside the others. */
class AllFiguresTest {
  @TempDir Path folder;

  @Test
  void theReportHoldsEveryFigureAndEveryNumberOfThePaper() throws IOException {
    Scripts.run(folder, "paper", "--quick").assertSucceeded();
    assertPaddedBlocksLowerTheTestLoss();
    String page = Files.readString(folder.resolve("out/paper/report.html"));
    assertTrue(page.split("src=\"data:image/png;base64,", -1).length > 7);
    assertFalse(page.contains("src=\"http") || page.contains("{{"));
    assertEquals(page.split("<img ", -1).length, page.split("<figcaption>", -1).length);
    assertTrue(page.contains("<th>5L with nonlinear<td>93.6%<td>78.8%<td>82.3%<td>73.5%"));
    assertTrue(Pattern.compile("<th>0L<td>6[12]\\.\\d%<td>–").matcher(page).find());
    assertTrue(page.contains("fig3/fig3h.pdf"));
    for (MatchResult link : Pattern.compile("href=\"([^#\"]+)").matcher(page).results().toList()) {
      assertTrue(Files.exists(folder.resolve("out/paper").resolve(link.group(1))), link.group(1));
    }
    assertTrue(Files.readString(folder.resolve("out/paper/fig5/fig5.svg")).contains("Quick run"));
    Table ours = Table.read().csv(folder.resolve("out/paper/summary.csv").toFile());
    int published = Files.readAllLines(Path.of("data/paper.csv")).size() - 1;
    Table compared = ours.where(ours.numberColumn("paper").isNotMissing());
    assertEquals(
        published,
        compared.selectColumns("order", "case", "metric").dropDuplicateRows().rowCount());
    // Table 1 repeats the trainings of Figs. 2 and 3, and must give their accuracies.
    Table theory = compared.where(compared.stringColumn("metric").isEqualTo("accuracy"));
    assertEquals(
        theory.selectColumns("order", "case").dropDuplicateRows().rowCount(),
        theory.selectColumns("order", "case", "value").dropDuplicateRows().rowCount(),
        theory::printAll);
    assertTrue(page.contains("passes/passesc.pdf"));
  }

  private void assertPaddedBlocksLowerTheTestLoss() {
    Table summary = Table.read().csv(folder.resolve("out/paper/fig5/summary.csv").toFile());
    Table losses = summary.where(summary.stringColumn("metric").isEqualTo("test-loss"));
    for (int order = 2; order <= 4; order++) {
      Table padded =
          losses.where(
              losses
                  .intColumn("order")
                  .isEqualTo(order)
                  .and(losses.stringColumn("case").startsWith("padded")));
      assertTrue(
          padded.doubleColumn("value").min() < 0.8 * padded.doubleColumn("value").get(0),
          padded::print);
    }
  }
}
