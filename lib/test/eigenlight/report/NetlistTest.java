package eigenlight.report;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import eigenlight.data.Datasets;
import eigenlight.optics.Budget;
import eigenlight.optics.ChipDesign;
import eigenlight.optics.ChipDesign.Arm;
import eigenlight.optics.ChipDesign.Cell;
import eigenlight.optics.Hardware;
import eigenlight.optics.Network;
import eigenlight.optics.PlainModel;
import eigenlight.optics.PlainNetlist;
import eigenlight.optics.RandomOptics;
import eigenlight.train.Model;
import eigenlight.train.Recipe;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.commons.math3.complex.Complex;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tech.tablesaw.api.Table;

class NetlistTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "BEFORE | LOWER | in0; shifter0,out0 in1; coupler0,out0; shifter1,out0 coupler0,out1;"
            + " coupler1,out0; coupler1,out1",
        "BEFORE | UPPER | in1; in0 shifter0,out0; coupler0,out1; coupler0,out0 shifter1,out0;"
            + " coupler1,out0; coupler1,out1",
        "AFTER | LOWER | in0 in1; coupler0,out0; shifter0,out0 coupler0,out1; coupler1,out0;"
            + " shifter1,out0; coupler1,out1",
        "AFTER | UPPER | in0 in1; coupler0,out1; coupler0,out0 shifter0,out0; coupler1,out1;"
            + " coupler1,out0; shifter1,out0",
        "SYMMETRIC | UPPER | in0 in1; coupler0,out0; coupler0,out1; shifter0,out0 shifter1,out0;"
            + " coupler1,out0; coupler1,out1"
      })
  void anMziIsTwoShiftersAndTwoCouplersAsItsCellSays(Cell cell, Arm arm, String feeds) {
    Table table = Netlist.of(ChipDesign.of("2 m").lit(1).withCell(cell).withArm(arm)).table();
    assertEquals(List.of("dark-input", "input"), table.first(2).stringColumn("kind").asList());
    assertEquals(feeds, String.join("; ", table.last(6).stringColumn("fed by").asList()));
  }

  @Test
  void lightSentThroughTheComponentsLeavesAsTheModelSays() throws IOException {
    Random random = new Random(15);
    for (int trial = 0; trial < 200; trial++) {
      ChipDesign chip =
          RandomOptics.chip(RandomOptics.mesh(2 + trial % 5, 2, random), trial % 2 == 0, random)
              .with(Budget.IDEAL);
      double[] phases = random.doubles(chip.heaters(), 0, 7).toArray();
      Complex[] expected = PlainModel.of(chip, Hardware.IDEAL).ports(phases);
      Path file = folder.resolve(trial + ".json");
      Netlist.of(chip).save(file);
      Complex[] found = PlainNetlist.read(file).fields(chip, phases);
      for (int port = 0; port < chip.ports(); port++) {
        assertEquals(0, found[port].subtract(expected[port]).abs(), 1e-9, chip::toString);
      }
    }
  }

  // The same sections are the same work for the engine, so both train at one speed.
  @ParameterizedTest
  @ValueSource(strings = {"9 n2 a n3", "8 m8", "7 m7", "6 reck", "5 c3 a g c2", "4 u3", "6 p n"})
  void anExportReadsBackAsTheSameSections(String shape) {
    ChipDesign modulated = ChipDesign.of(shape).with(Budget.Key.COUPLER_LOSS_DB, 0.2);
    for (ChipDesign chip : List.of(modulated, modulated.lit(1).watched(2, 0).withCurrentDrive(7))) {
      Path file = folder.resolve(chip.heaters() + ".json");
      Netlist.of(chip).save(file);
      ChipDesign back = ChipDesign.load(file);
      assertTrue(back.mesh().isNetlist() && back.hasWiringOf(chip), back::toString);
      assertEquals(chip.lit(), back.lit());
      assertEquals(chip.budget(), back.budget());
      assertEquals(chip.maxSetting(), back.maxSetting());
    }
  }

  @Test
  void theDrawingNamesEachHeaterAndCountsFromZero() throws IOException {
    ChipDesign chip = ChipDesign.load("data/chips/butterfly-8.json").watched(7, 2);
    Model model =
        Recipe.best().restarts(1).steps(1).train(Network.of(2, chip), Datasets.signed(2, 50));
    Panel drawing = LightPlots.drawing(model, "4 1; 1 3");
    String svg = Files.readString(drawing.save(folder.resolve("mesh.svg")));
    List<String> labels =
        new ArrayList<>(List.of("in0", "in7", "out0", "out7", "port 0", "port 1"));
    labels.addAll(chip.schematic().heaters());
    labels.forEach(label -> assertTrue(svg.contains(">" + label + "<"), label));
    assertEquals(0, drawing.table().numberColumn("channel").min());
  }

  @Test
  void theNetlistOfTheLastReleaseOpens() {
    Path released = Path.of("lib/test/released/66e33c4");
    assertEquals(
        ChipDesign.load(released.resolve("chip-mzi.json")),
        ChipDesign.load(released.resolve("netlist.json")));
  }
}
