package eigenlight.optics;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import eigenlight.io.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ChipDesignTest {
  @TempDir Path folder;

  @Test
  void blocksHaveThePapersCounts() {
    assertEquals(35, Networks.paperChip(2).mesh().phases());
    assertEquals(11, Mesh.of(9).reduce(6).padded().reduce(4).depth());
    assertEquals(8 * 8 - 8 / 2, Mesh.of(8).padded().phases());
    assertEquals(4, Mesh.of(3).padded().depth());
    assertEquals(56, Networks.scaled(8, 0).mesh().depth());
    assertEquals(272, Networks.scaled(8, 6).mesh().depth());
    assertTrue(Networks.bestScaled().mesh().phases() <= 11_000);
  }

  @ParameterizedTest
  @CsvSource({"paper, 53, 4", "clements-8, 56, 8", "clements-12, 132, 12", "clements-16, 240, 16"})
  void shippedChipsHaveTheirHeatersAndPorts(String name, int heaters, int ports) {
    ChipDesign chip = ChipDesign.load("data/chips/" + name + ".json");
    assertEquals(List.of(heaters, ports), List.of(chip.heaters(), chip.ports()));
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 6, 9})
  void clementsAndReckHaveAnMziForEachPairOfModes(int modes) {
    assertEquals(modes * (modes - 1), Mesh.clements(modes).phases());
    assertEquals(modes * (modes - 1), Mesh.reck(modes).phases());
    assertEquals(2 * modes - 3, Mesh.reck(modes).depth());
  }

  @Property(tries = 50, seed = "4")
  void aShapeReadsBack(@ForAll long seed) {
    Random random = new Random(seed);
    Mesh mesh = RandomOptics.network(random).mesh();
    assertEquals(mesh, Mesh.parse(mesh.toString()));
    Mesh gapped = Mesh.reck(6).then(List.of(new Layer(Layer.Kind.MZIS, List.of(0, 4)))).mzis(2);
    assertEquals(gapped, Mesh.parse(gapped.toString()));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "n2",
        "9 x",
        "9 n9",
        "300",
        "9 c9999",
        "256 c999",
        "200 p99",
        "4 m[3]",
        "40 u"
      })
  void impossibleShapesAreRefused(String shape) {
    assertThrows(InputException.class, () -> Mesh.parse(shape));
  }

  @Test
  void wholeNumbersMayHaveAPoint() throws IOException {
    Path file = Files.writeString(folder.resolve("c.json"), "{\"mesh\": \"8 m8\", \"lit\": [4.0]}");
    assertEquals(ChipDesign.clements(8), ChipDesign.load(file));
  }

  @Test
  void aChipFileReadsBack() {
    for (int seed = 0; seed < 20; seed++) {
      ChipDesign chip = RandomOptics.network(new Random(7919L * seed)).chip();
      Path file = folder.resolve(seed + ".json");
      chip.save(file);
      assertEquals(chip, ChipDesign.load(file));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          {"lit": [4]}                                | 'mesh' is missing
          {"mesh": "8 m8", "lit": [8]}                | input 8
          {"mesh": "8 m8", "lit": []}                 | at least one
          {"mesh": "8 m8", "lit": "all"}              | switched
          {"mesh": "8 m8", "piVolt": 2}               | unknown key 'piVolt'
          {"mesh": "8 m8", "couplerLossDb": -1}       | couplerLossDb
          {"mesh": "8 m8", "maxVolts": "3 V"}         | maxVolts
          {"mesh": "8 m4 a m4", "nonlinearity": "x"}  | nonlinearity 'x'
          """)
  void aWrongChipFileNamesItsFault(String json, String cause) throws IOException {
    Path file = Files.writeString(folder.resolve("chip.json"), json);
    InputException e = assertThrows(InputException.class, () -> ChipDesign.load(file));
    assertTrue(e.getMessage().contains(cause), e.getMessage());
  }
}
