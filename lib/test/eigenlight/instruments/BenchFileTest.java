package eigenlight.instruments;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import eigenlight.io.InputException;
import eigenlight.optics.ChipDesign;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** These tests only parse: no address here is opened. */
class BenchFileTest {
  private static final String PORTS =
      "\"driver\": \"/dev/ttyUSB0\", \"meters\": [\"tcp://127.0.0.1:5025\"]";
  @TempDir Path folder;

  private BenchFile read(String members) throws IOException {
    return read(members, Rig.PAPER);
  }

  private BenchFile read(String members, ChipDesign design) throws IOException {
    String fiftyTwo = IntStream.range(0, 52).mapToObj(c -> c + ",").collect(Collectors.joining());
    String text = "{" + members.replace("PORTS", PORTS).replace("0..51,", fiftyTwo) + "}";
    return BenchFile.read(Files.writeString(folder.resolve("bench.json"), text), design);
  }

  @Test
  void exampleSpellsOutTheDefaults() throws IOException {
    BenchFile example = BenchFile.read(Path.of("data", "bench.json"), Rig.PAPER);
    assertEquals(example, read("PORTS, \"name\": \"" + example.name() + "\""));
    assertEquals(3.3, example.limits().volts());
    assertEquals(8, example.limits().milliamps());
  }

  @Test
  void releasedFileOpensWhole() {
    List<Integer> channels = IntStream.range(0, 53).boxed().toList();
    assertEquals(
        new BenchFile(
            "wafer 3, die 12",
            "/dev/ttyUSB0",
            channels,
            new Bench.Limits(3.3, 8, 60_000),
            1,
            List.of("tcp://127.0.0.1:5025"),
            List.of(),
            1560,
            10,
            20,
            1000),
        BenchFile.read(Path.of("lib/test/released/bench.json"), Rig.PAPER));
  }

  @Test
  void limitsFollowTheChipAndTheLowerVoltageHolds() throws IOException {
    assertEquals(3.3, read("PORTS, \"maxVolts\": 5").limits().volts());
    String json =
        "{\"mesh\": \"8 m8\", \"lit\": [4], \"piVolts\": 6, \"ohms\": 500, \"maxVolts\": 10}";
    ChipDesign design = ChipDesign.load(Files.writeString(folder.resolve("chip.json"), json));
    assertEquals(10, read("PORTS", design).limits().volts());
    assertEquals(21, read("PORTS", design).limits().milliamps());
    assertEquals(9, read("PORTS, \"maxVolts\": 9", design).limits().volts());
  }

  @Test
  void switchedChipIsSentToTheBridge() {
    ChipDesign switched = ChipDesign.of("4 m4").switched();
    InputException e =
        assertThrows(InputException.class, () -> Bench.open(folder + "/bench.json", switched));
    assertTrue(e.getMessage().contains("--bridge"), e.getMessage());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          PORTS, "maxVolts": 12                            | 'maxVolts' must be from 0.1 to 5, not 12
          PORTS, "maxVolts": "3,3"                         | 'maxVolts' holds the text "3,3"
          PORTS, "maxvolts": 2                             | unknown key 'maxvolts'
          PORTS, "maxMilliamps": 0.008                     | 'maxMilliamps' must be from 0.1 to 12
          PORTS, "wavelengthNm": 1.56e-6                   | 'wavelengthNm' must be from 400
          PORTS, "settleMillis": 0.02                      | whole number
          PORTS, "name": " "                               | one line
          PORTS, "channels": [0, 1]                        | has 2 numbers, not 53
          PORTS, "channels": [0..51, 7]                    | gives 7 to two heaters
          PORTS, "channels": [0..51, -1]                   | not -1
          PORTS, "channels": [0..51, 52.5]                 | not 52.5
          "meters": ["COM4"]                               | 'driver' is missing
          "driver": "COM3", "meters": []                   | not 0
          "driver": "COM3", "meters": ["COM4", "COM5"], "ports": [1, 2, 1, 2] | not 2
          "driver": "COM3", "meters": ["COM4", "COM4"]     | two instruments
          PORTS, "ports": [1, 2]                           | has 2 numbers, not 4
          PORTS, "ports": [0, 1, 2, 3]                     | from 1 up
          PORTS, "ports": [1, 2, 3, 3.3]                   | not 3.3
          PORTS, "ports": [1, 2, 3, 3.1]                   | port 3 of tcp://127.0.0.1:5025 to two
          "driver": "COM3", "meters": ["/dev/usbtmc0"]     | for its USB port use --bridge
          "driver": "COM3", "meters": ["USB0::0x1313::0x8076::M1::INSTR"] | use --bridge
          "driver": "COM3", "meters": ["GPIB0::20::INSTR"] | on GPIB, such as an 816x
          "driver": "COM3", "meters": ["COM3"]             | two instruments
          "driver": "ttyUSB0", "meters": ["COM4"]          | 'ttyUSB0' is not an address
          "driver": "COM3", "meters": ["tcp://meter"]      | 'tcp://meter' is not an address
          "driver": "COM3", "meters": ["tcp://m:99999"]    | is not an address
          "driver": "COM3", "meters": ["127.0.0.1:5025"]   | is not an address
          """)
  void mistakeIsNamed(String members, String cause) {
    InputException e = assertThrows(InputException.class, () -> read(members));
    assertTrue(e.getMessage().contains("bench.json: "), e.getMessage());
    assertTrue(e.getMessage().contains(cause), e.getMessage());
  }
}
