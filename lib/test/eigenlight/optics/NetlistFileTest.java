package eigenlight.optics;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import eigenlight.io.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NetlistFileTest {
  private static final String MZI =
      """
      {"netlist": {
         "instances": {"dc2": {"component": "coupler"}, "A1": "shifter", "dc1": "coupler", "B1": "shifter"},
         "connections": {"A1,out0": "dc1,in0", "dc1,out0": "B1,in0", "B1,out0": "dc2,in0", "dc1,out1": "dc2,in1"},
         "ports": {"in0": "A1,in0", "in1": "dc1,in1", "out1": "dc2,out1", "out0": "dc2,out0"}},
       "lit": [0]}
      """;

  @TempDir Path folder;

  @Test
  void anMziIsTheSameHoweverItIsSpelt() throws IOException {
    ChipDesign shape = ChipDesign.of("2 m").lit(0);
    assertTrue(load(MZI).hasWiringOf(shape));
    assertEquals("heater 1 (B1)", load(MZI).describeHeater(1));
    // As a layout tool writes it: ports clockwise, nets either way round, and dc2 and wg mirrored.
    ChipDesign drawn =
        load(
            """
            {"instances": {
               "A1": {"component": "heater_tin", "settings": {"length": 320}, "info": {"ohms": 400}},
               "B1": "phase_shifter", "wg": "straight", "dc2": "mmi2x2",
               "dc1": {"component": "coupler_ideal", "settings": {"coupling": 0.5}}},
             "nets": [{"p1": "dc1,o1", "p2": "A1,o2"}, {"p1": "dc1,o4", "p2": "B1,o1", "name": "n"},
                      {"p1": "B1,o2", "p2": "dc2,o4"}, {"p1": "wg,o2", "p2": "dc1,o3"}],
             "routes": {"r": {"links": {"wg,o1": "dc2,o3"}}},
             "ports": {"o1": "A1,o1", "o2": "dc1,o2", "o3": "dc2,o2", "o4": "dc2,o1"},
             "placements": {"A1": {"x": 0}}, "name": "mzi",
             "components": {"heater_tin": "shifter"}, "lit": [0]}
            """);
    assertEquals(load(MZI), drawn);
  }

  @Test
  void aMirroredSplitterCombinesAndDrawnModulatorsAreNotAddedAgain() throws IOException {
    String modulator =
        """
        {"netlist": {
          "instances": {"a": "shifter", "b": "shifter", "y1": "mmi1x2", "y2": "mmi1x2"},
          "connections": {"y1,o3": "a,o1", "y1,o2": "b,o1", "a,o2": "y2,o3", "b,o2": "y2,o2"},
          "ports": {"o1": "y1,o1", "o2": "y2,o1"}}}
        """;
    assertTrue(load(modulator).hasWiringOf(ChipDesign.of("1")));
    assertEquals("b", load(modulator).heaterName(1));
    ChipDesign swapped = load(modulator.replace("}}}", "}}, \"heaters\": [\"b\", \"a\"]}"));
    assertFalse(swapped.hasModulators());
    assertEquals(2, swapped.heaters());
    assertEquals(6, load(MZI.replace("\"lit\": [0]", "\"ohms\": 400")).heaters());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          "dc1,out1": "dc2,in1" | "dc2,out1": "dc2,in1" | the port 'dc2,out1' is used twice
          "B1,out0": "dc2,in0" | "B1,out0": "dc2,in1" | the port 'dc2,in1' is used twice
          "B1,out0": "dc2,in0" | "dc1,out0": "dc2,in0" | dc1,out0
          "B1,out0": "dc2,in0" | "B1,out0": "dc2,in2" | no port 'dc2,in2': that coupler is 2×2
          "B1,out0": "dc2,in0" | "B1,out0": "dc3,in0" | 'dc3,in0' names an instance that
          "B1,out0": "dc2,in0" | "B1,out0": "dc2,e1" | 'dc2,e1' names an unknown port
          "B1,out0": "dc2,in0" | "B1,out0": "dc2" | 'dc2' is not an instance and its port
          "dc1,out0": "B1,in0", "B1,out0": "dc2,in0" | "dc1,out0": "B1,out0" | both are outputs
          "dc1,out0": "B1,in0", "B1,out0": "dc2,in0" | "B1,out0": "B1,in0" | instance 'B1' lies on a loop
          "dc1": "coupler" | "dc1": "ring" | instance 'dc1': the component 'ring' is unknown
          "coupler"} | "coupler", "settings": {"coupling": 0.1}} | instance 'dc2': its 'coupling' is 0.1
          "out1": "dc2,out1" | "out2": "dc2,out1" | number them from 0
          "in1": "dc1,in1" | "out2": "dc1,in1" | 'out2' is 'dc1,in1', which is an input
          [0] | [0], "heaters": ["B1"] | lacks the shifter 'A1'
          [0] | [0], "heaters": ["B1", "A1", "dc1"] | 'dc1', which is no shifter
          [0] | [0], "heaters": ["B1", "B1"] | 'B1' twice
          [0] | [0], "watched": [2] | 'watched' names output 2
          [0] | [0], "watched": [1, 1] | each only once
          [0] | [0], "cell": "after" | 'cell' is for the m columns
          [0] | [0], "mesh": "2 m" | not both
          [0] | [0], "maxMilliamps": 5 | needs "drive"
          [0] | [0], "drive": "amps" | volts or milliamps
          """)
  void aBadNetlistIsRefusedWithItsCause(String good, String bad, String cause) {
    assertTrue(MZI.contains(good));
    String message =
        assertThrows(InputException.class, () -> load(MZI.replace(good, bad))).getMessage();
    assertTrue(message.contains(cause), message);
  }

  @Test
  void eitherLimitOfACurrentDriveGivesTheOther() throws IOException {
    String chip = "{\"mesh\": \"2 m\", \"ohms\": 500, \"drive\": \"milliamps\", ";
    assertEquals(8, load(chip + "\"maxVolts\": 4}").maxSetting(), 1e-12);
    assertEquals(1.25 * 5, load(chip + "\"maxMilliamps\": 10}").maxVolts(), 1e-12);
    assertEquals(8, load(chip + "\"maxMilliamps\": 10, \"maxVolts\": 4}").maxSetting(), 1e-12);
  }

  @Test
  void anExportTakesTheUsersNamesIfSaxCan() {
    ChipDesign chip = ChipDesign.of("2 m").lit(0);
    assertEquals(List.of("A", "B"), chip.withHeaterNames(List.of("A", "B")).schematic().heaters());
    assertEquals(
        List.of("shifter0", "shifter1"),
        chip.withHeaterNames(List.of("coupler0", "ch 2")).schematic().heaters());
  }

  private ChipDesign load(String json) throws IOException {
    return ChipDesign.load(Files.writeString(folder.resolve("chip.json"), json));
  }
}
