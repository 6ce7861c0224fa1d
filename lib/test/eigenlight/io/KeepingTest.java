package eigenlight.io;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeepingTest {
  @TempDir Path folder;

  @Test
  void eachEarlierContentIsKeptOnce() throws IOException {
    for (String text : new String[] {"a", "a", "b", "a", "c"}) {
      Keeping.write(folder.resolve("m.json"), text);
    }
    assertEquals(Map.of("m.json", "c", "m.kept-1.json", "a", "m.kept-2.json", "b"), contents());
  }

  @Test
  void everyJsonFormatKeepsWhatItReplaces() throws IOException {
    Path file = Files.writeString(folder.resolve("bench.json"), "by hand");
    new JsonFormat("sample", 1).write(file, Map.of("x", 1));
    assertEquals("by hand", contents().get("bench.kept-1.json"));
  }

  @Test
  void aRunReplacesItsOwnSavesButNotAnothersAndRepeatingItAddsNothing() throws IOException {
    Path file = Files.writeString(folder.resolve("m.json"), "good");
    for (int run = 0; run < 2; run++) {
      Keeping claim = Keeping.claim(file);
      try (claim) {
        Keeping.write(file, "early");
        Keeping.write(file, "late");
      }
      assertEquals(Map.of("m.json", "late", "m.kept-1.json", "good"), contents());
    }
    Keeping claim = Keeping.claim(file);
    try (claim) {
      Keeping.write(file, "late");
      Files.writeString(file, "another run's");
      Keeping.write(file, "later");
    }
    assertEquals("another run's", contents().get("m.kept-2.json"));
  }

  @Test
  void inputsAndReadOnlyFilesAreRefused() throws IOException {
    Path file = Files.writeString(folder.resolve("m.json"), "mine");
    Path sameFile = folder.resolve(".").resolve("m.json");
    String input =
        assertThrows(InputException.class, () -> Keeping.claim(file, sameFile)).getMessage();
    assertTrue(input.contains("also the input"), input);
    assertTrue(file.toFile().setReadOnly());
    String locked =
        assertThrows(InputException.class, () -> Keeping.write(file, "new")).getMessage();
    assertTrue(locked.contains("read-only"), locked);
    assertEquals(Map.of("m.json", "mine"), contents());
  }

  @Test
  void noSpreadsheetRunsAnId() {
    assertEquals("node 7", Text.csvCell("node 7"));
    assertEquals("\"'=1+1\"", Text.csvCell("=1+1"));
    assertEquals("\"a;'@b, \"\"c\"\"\"", Text.csvCell("a;@b, \"c\""));
    assertFalse(Text.csvCell(" -2+3").startsWith("\" -"));
  }

  private Map<String, String> contents() throws IOException {
    Map<String, String> contents = new TreeMap<>();
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.toList()) {
        contents.put(file.getFileName().toString(), Files.readString(file));
      }
    }
    return contents;
  }
}
