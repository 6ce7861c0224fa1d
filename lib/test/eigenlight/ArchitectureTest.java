package eigenlight;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
  @ParameterizedTest
  @CsvSource({
    "io,",
    "data, io",
    "optics, io",
    "engine, io optics",
    "train, io data optics engine",
    "chip, io data optics engine train",
    "instruments, io optics chip",
    "report, io data optics train chip instruments",
    "cli, io data optics train chip instruments report"
  })
  void packagesDependOneWay(String name, String others) throws IOException {
    List<String> allowed = List.of((name + " " + others).split(" ", -1));
    try (Stream<Path> files = Files.walk(Path.of("lib/src/eigenlight", name))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        String source = Files.readString(file);
        Matcher use = Pattern.compile("\\beigenlight\\.([a-z]+)\\.").matcher(source);
        while (use.find()) {
          assertTrue(allowed.contains(use.group(1)), file + " uses " + use.group(1));
        }
        // It would take a shell or a notebook's kernel down with it.
        assertTrue(name.equals("cli") || !source.contains("System.exit("), file + " exits");
      }
    }
  }
}
