package eigenlight.scripts;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import eigenlight.Scripts;
import eigenlight.data.Datasets;
import eigenlight.design.DesignResult;
import eigenlight.design.DesignSearch;
import eigenlight.io.InputException;
import eigenlight.optics.Budget;
import eigenlight.optics.ChipDesign;
import eigenlight.report.Summary;
import eigenlight.train.Model;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tech.tablesaw.api.Table;

class DesignTest {
  @TempDir Path folder;

  @Test
  void savesTheSmallestDesignThatMeetsTheTargetAndResumes() throws IOException {
    Path out = folder.resolve("out/design");
    search("\"laserMilliwatts\": 10, \"couplerLossDb\": 0.2, \"dacBits\": 8", "4%")
        .assertSucceeded();
    Model model = Model.load(out.resolve("model.json"));
    ChipDesign chip = ChipDesign.load(out.resolve("chip.json"));
    assertEquals(chip, model.network().chip());
    assertEquals(8, chip.budget().get(Budget.Key.DAC_BITS));
    assertTrue(model.evaluate(Datasets.extended(2).test()).relativeError() <= 0.04);
    Table designs = Table.read().csv(out.resolve("designs.csv").toFile());
    Table smaller = designs.where(designs.intColumn("heaters").isLessThan(chip.heaters()));
    assertTrue(smaller.doubleColumn("validation error").min() > 0.038, designs::printAll);
    assertEquals(chip.heaters(), ChipDesign.load(out.resolve("netlist.json")).heaters());

    Summary summary = Summary.read(out);
    double ideal = summary.value(2, "chosen", "relative-error");
    double built = summary.value(2, "chosen", "error-with-flaws-tuned");
    assertTrue(built > 0.8 * ideal && built < 1.5 * ideal, summary::toString);

    // As if it had been stopped before its last training.
    List<Path> trained;
    try (Stream<Path> files = Files.list(out.resolve("trained"))) {
      trained = files.sorted().toList();
    }
    Files.delete(trained.get(0));
    Files.delete(out.resolve("model.json"));
    Scripts.Result again =
        search("\"laserMilliwatts\": 10, \"couplerLossDb\": 0.2, \"dacBits\": 8", "0.04");
    assertTrue(again.out().contains("Resumed: " + (trained.size() - 1) + " "), again.out());
    assertEquals(model.parameters(), Model.load(out.resolve("model.json")).parameters());
  }

  @Test
  void namesWhatLimitsATargetThatNoDesignMeets() throws IOException {
    Scripts.Result result = search("\"laserMilliwatts\": 1e-5, \"dacBits\": 10", "2%");
    assertEquals(1, result.status());
    assertTrue(result.err().contains("The limit is detector noise"), result.err());
    assertFalse(Files.exists(folder.resolve("out/design/chip.json")));
    assertTrue(Files.exists(folder.resolve("out/design/design.pdf")));
  }

  @Test
  void passesMeetATargetThatTheSameHeatersMissInOne() {
    DesignSearch search =
        DesignSearch.of(ChipDesign.clements(3), Datasets.signed(3, 2000), 0.05)
            .recipes(recipe -> recipe.restarts(1))
            .maxHeaters(6)
            .steps(600);
    DesignResult once = search.run();
    String refusal = assertThrows(InputException.class, once::model).getMessage();
    assertTrue(refusal.contains("mesh's size"), refusal);
    DesignResult traded = search.passes(1, 6).run();
    assertEquals(6, traded.model().network().passes());
    assertTrue(traded.budget().error() < 0.05, traded::toString);
    assertEquals(6, traded.budget().cost().seconds() / once.budget().cost().seconds(), 0.1);
  }

  @Test
  void refusesAnAmbiguousTargetAndHeatersThatFallShort() throws IOException {
    search("\"dacBits\": 8", "2").assertRefused("0.02 or 2%");
    search("\"dacBits\": 8", "2% --passes 0").assertRefused("from 1 to");
    search("\"maxVolts\": 2.5", "2%").assertRefused("2.98 V");
  }

  private Scripts.Result search(String figures, String target) throws IOException {
    Files.writeString(
        folder.resolve("foundry.json"), "{\"mesh\": \"2 m\", \"lit\": [0], " + figures + "}");
    String arguments =
        "--quick --chip foundry.json --order 2 --max-heaters 12 --steps 2000 --target ";
    return Scripts.run(folder, "design", (arguments + target).split(" ", -1));
  }
}
