package eigenlight.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import eigenlight.io.AtomicFile;
import eigenlight.io.InputException;
import eigenlight.io.Keeping;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each {@code run(...)} stands for one run of a script. One that does no more was stopped. */
class OutputTest {
  @TempDir Path folder;

  @Test
  void theEarlierRunStaysWholeUntilTheNextHasAResultAndThenGoes() throws IOException {
    write(write(run("solve"), "answers.csv", "1"), "settings.csv", "1");
    AtomicFile.Content failing =
        out -> {
          out.write('2');
          throw new InputException("a bad row");
        };
    assertThrows(InputException.class, () -> run("solve").write("answers.csv", failing));
    assertEquals(Map.of("answers.csv", "1", "settings.csv", "1"), contents());
    write(run("solve"), "answers.csv", "3");
    assertEquals(Map.of("answers.csv", "3"), contents());
  }

  @Test
  void aCheckpointClearsTheEarlierTablesAndNoModelIsLost() throws IOException {
    write(keep(run("train"), "model.json", "first"), "summary.csv", "first");
    keep(run("train"), "model.json", "second");
    assertEquals(Map.of("model.json", "second", "model.kept-1.json", "first"), contents());
    write(run("train"), "summary.csv", "failed");
    assertEquals(
        Map.of(
            "summary.csv", "failed", "model.kept-1.json", "first", "model.kept-2.json", "second"),
        contents());
  }

  @Test
  void repeatingARunAddsNoCopy() throws IOException {
    for (int repeat = 0; repeat < 3; repeat++) {
      keep(write(run("calibrate"), "summary.csv", "s"), "twin.json", "t");
      assertEquals(Map.of("summary.csv", "s", "twin.json", "t"), contents());
    }
  }

  @Test
  void aUsersOwnFileIsKeptWhateverItsHeading() throws IOException {
    Files.writeString(folder.resolve("powers.csv"), "watts0\n1");
    Files.writeString(folder.resolve("notes.csv"), "mine");
    write(write(run("predict"), "powers.csv", "watts0\n2"), "extra.csv", "result");
    Files.writeString(folder.resolve("extra.csv"), "edited");
    write(run("predict"), "powers.csv", "watts0\n3");
    assertEquals(
        Map.of(
            "powers.csv", "watts0\n3",
            "powers.kept-1.csv", "watts0\n1",
            "notes.csv", "mine",
            "extra.csv", "edited"),
        contents());
  }

  @Test
  void inputsReadOnlyFilesChosenNamesAndOtherScriptsResultsStay() throws IOException {
    keep(write(run("calibrate"), "summary.csv", "calibrate"), "twin.json", "t");
    Output first = write(write(run("tune"), "input.csv", "i"), "locked.csv", "l");
    first.keep(folder.resolve("chosen.json"), file -> Keeping.write(file, "c"));
    assertTrue(folder.resolve("locked.csv").toFile().setReadOnly());
    write(run("tune", folder.resolve("input.csv")), "summary.csv", "tune");
    assertEquals(
        Map.of(
            "summary.csv", "tune",
            "twin.json", "t",
            "input.csv", "i",
            "locked.csv", "l",
            "chosen.json", "c"),
        contents());
  }

  private Output run(String script, Path... inputs) {
    return new Output(new Output.Folder(folder, script, Page.PLAIN), inputs);
  }

  private static Output write(Output output, String name, String text) {
    output.write(name, out -> out.write(text.getBytes(UTF_8)));
    return output;
  }

  private static Output keep(Output output, String name, String text) {
    output.keep(output.file(name), file -> Keeping.write(file, text));
    return output;
  }

  private Map<String, String> contents() throws IOException {
    Map<String, String> contents = new TreeMap<>();
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.filter(file -> !file.endsWith(".results")).toList()) {
        contents.put(file.getFileName().toString(), Files.readString(file));
      }
    }
    return contents;
  }
}
