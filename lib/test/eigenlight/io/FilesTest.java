package eigenlight.io;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FilesTest {
  private static final JsonFormat FORMAT = new JsonFormat("sample", 1);
  @TempDir Path folder;

  @Test
  void failedWriteKeepsTheOldFileAndLeavesNoDraft() throws IOException {
    Path file = folder.resolve("kept.txt");
    AtomicFile.write(file, "old");
    AtomicFile.Content failing =
        out -> {
          out.write(1);
          throw new IOException("disk full");
        };
    assertThrows(InputException.class, () -> AtomicFile.write(file, failing));
    assertEquals("old", Files.readString(file));
    try (Stream<Path> files = Files.list(folder)) {
      assertEquals(List.of(file), files.toList());
    }
  }

  @Test
  void numbersComeBackExactly() {
    double[] values = {0.1, -1e-300, Math.PI};
    FORMAT.write(folder.resolve("a.json"), Map.of("x", values));
    assertArrayEquals(values, FORMAT.read(folder.resolve("a.json"), json -> json.numbers("x")));
  }

  @Test
  void packedNumbersAreLittleEndianFloatsInBase64() throws IOException {
    // 1 is 0x3F800000, and -2.5 is 0xC0200000.
    assertEquals("AACAPwAAIMA=", JsonObject.packed(new double[] {1, -2.5}));
    Path file = Files.writeString(folder.resolve("a.json"), "{\"x\": \"AACAPwAAIMA=\"}");
    assertArrayEquals(new double[] {1, -2.5}, FORMAT.read(file, json -> json.numbers("x", 2)));
    // Cut short, not base64, and a NaN.
    for (String damaged : List.of("AACAPwAA", "1, 2", "AADAfw==")) {
      Files.writeString(file, "{\"x\": \"" + damaged + "\"}");
      assertThrows(InputException.class, () -> FORMAT.read(file, json -> json.numbers("x")));
    }
  }

  @ParameterizedTest
  @CsvSource({"0.936, 93.6%", "0.00996, 1.0%", "0.0003, 0.03%", "0.000324, 0.032%", "0, 0.0%"})
  void aSmallPercentageKeepsItsDigits(double fraction, String text) {
    assertEquals(text, Text.percent(fraction));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"x": 1, "y": 2}           | unknown key 'y'
          {"x": 1, "version": 2}     | version 2
          {"x": 1, "format": "twin"} | format is 'twin'
          {"x": "one"}               | finite number
          {"x": 1e999}               | finite number
          {"x": 1                    | not valid JSON
          {"x": 1} {"x": 2}          | follows
          {"x": 1, "x": 2}           | Duplicate
          [1]                        | JSON object
          ''                         | bad.json
          {}                         | is missing
          """)
  void damagedJsonNamesTheCause(String text, String cause) throws IOException {
    Path file = Files.writeString(folder.resolve("bad.json"), text);
    InputException e =
        assertThrows(InputException.class, () -> FORMAT.read(file, json -> json.number("x")));
    assertTrue(e.getMessage().contains(cause), e.getMessage());
  }
}
