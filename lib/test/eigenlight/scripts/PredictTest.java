package eigenlight.scripts;

import static org.junit.jupiter.api.Assertions.assertEquals;

import eigenlight.Scripts;
import eigenlight.chip.Calibration;
import eigenlight.chip.Twin;
import eigenlight.chip.VirtualChip;
import eigenlight.optics.ChipDesign;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tech.tablesaw.api.Table;

class PredictTest {
  @TempDir Path folder;

  @Test
  void eachRowGetsItsPowersAndItsNameAndNoMeasurementIsLost() throws IOException {
    Twin twin = twinOf(ChipDesign.clements(3));
    String measured = "watts0,watts1,watts2\n1,2,3\n";
    Files.writeString(folder.resolve("powers.csv"), measured);
    String settings = Path.of("lib/test/inputs/named-settings.csv").toAbsolutePath().toString();
    Table powers = predict(settings);
    assertEquals(
        List.of("bar", "sum", "difference", "max", "Total reflection", "#6", "cross"),
        powers.stringColumn("name").asList());
    double watts = twin.predict(new double[] {1, 1, 2, 2, 1, 1})[2];
    assertEquals(watts, powers.numberColumn("watts2").getDouble(5), 1e-6 * watts);
    assertEquals(measured, Files.readString(folder.resolve("powers.kept-1.csv")));
  }

  @Test
  void currentsMayStandUnderTheHeatersNamesAndMicroampsAreRefused() throws IOException {
    Twin twin =
        twinOf(
            ChipDesign.clements(2)
                .withHeaterNames(List.of("in", "mid"))
                .withCurrentDrive(8)
                .watched(1));
    double watts = twin.predict(new double[] {2, 5})[0];
    for (String table : List.of("milliamps0,milliamps1\n2,5\n", "mid (mA),in\n5,2\n")) {
      Files.writeString(folder.resolve("mine.csv"), table);
      assertEquals(watts, predict("mine.csv").numberColumn("watts0").getDouble(0), 1e-6 * watts);
    }
    String earlier = Files.readString(folder.resolve("powers.csv"));
    Files.writeString(folder.resolve("mine.csv"), "in,mid\n1,1\n2000,5000\n");
    Scripts.run(folder, "predict", "mine.csv", "--twin", "twin.json", "--out", ".")
        .assertRefused("line 3");
    assertEquals(earlier, Files.readString(folder.resolve("powers.csv")));
  }

  private Twin twinOf(ChipDesign design) {
    Twin twin = Calibration.of(VirtualChip.of(design, 1)).twin();
    twin.save(folder.resolve("twin.json"));
    return twin;
  }

  private Table predict(String settings) {
    Scripts.run(folder, "predict", settings, "--twin", "twin.json", "--out", ".").assertSucceeded();
    return Table.read().csv(folder.resolve("powers.csv").toFile());
  }
}
