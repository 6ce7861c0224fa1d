package eigenlight;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.MutableGraph;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The library's shape, as its sources give it. */
class ArchitectureTest {
  private static final Path LIBRARY = Path.of("lib/src/eigenlight");
  private static final Pattern COMMENTS_AND_TEXT =
      Pattern.compile(
          "(?s)\"\"\".*?\"\"\"|\"(?:[^\"\\\\]|\\\\.)*+\"|'\\\\?.'|/\\*.*?\\*/|//[^\n]*");

  // The library's files that each file's code names.
  private static final Map<Path, Set<Path>> USES = uses();

  @Test
  void noPackageOrSubpackageDependsOnItself() {
    MutableGraph<Path> packages = GraphBuilder.directed().build();
    USES.forEach(
        (file, used) ->
            used.stream()
                .filter(other -> !other.getParent().equals(file.getParent()))
                .forEach(other -> packages.putEdge(file.getParent(), other.getParent())));
    assertEquals(
        List.of(),
        packages.edges().stream()
            .filter(edge -> Graphs.reachableNodes(packages, edge.target()).contains(edge.source()))
            .toList());
  }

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
    "design, io data optics train report",
    "cli, io data optics train chip instruments report"
  })
  void eachLayerUsesOnlyThoseBelowIt(String name, String others) {
    List<String> allowed = List.of((name + " " + others).split(" ", -1));
    for (Path file : javaFiles(LIBRARY.resolve(name))) {
      for (Path used : USES.get(file)) {
        assertTrue(allowed.contains(layer(used)), file + " uses " + used);
      }
      // It would take a shell or a notebook's kernel down with it.
      assertTrue(name.equals("cli") || !read(file).contains("System.exit("), file + " exits");
    }
  }

  @Test
  void theCoreHoldsNothingOfTheLab() {
    for (Path file : compiledWith(Path.of("lib/Core.java"))) {
      assertFalse(file.startsWith(LIBRARY) && layer(file).matches("chip|instruments"), "" + file);
    }
  }

  /** The tests compile everything at once, so they would not miss a file as JBang does. */
  @Test
  void everyScriptOfTheCatalogNamesAllTheFilesThatItNeeds() {
    for (String script : find("\"((?:scripts|lib)/\\w+\\.java)", Path.of("jbang-catalog.json"))) {
      Set<Path> compiled = compiledWith(Path.of(script));
      for (Path file : compiled) {
        for (Path used : USES.getOrDefault(file, Set.of())) {
          assertTrue(compiled.contains(used), script + " lacks " + used + ", for " + file);
        }
      }
    }
  }

  private static String layer(Path file) {
    return LIBRARY.relativize(file).getName(0).toString();
  }

  // A file and all that its SOURCES lines lead to.
  private static Set<Path> compiledWith(Path file) {
    Set<Path> all = new HashSet<>(Set.of(file));
    for (String line : find("(?m)^//SOURCES (.+)", file)) {
      for (String name : line.split(" ", -1)) {
        all.addAll(compiledWith(file.resolveSibling(name).normalize()));
      }
    }
    return all;
  }

  private static Map<Path, Set<Path>> uses() {
    Map<Path, Set<Path>> uses = new HashMap<>();
    for (Path folder : List.of(LIBRARY, Path.of("scripts"))) {
      javaFiles(folder).forEach(file -> uses.put(file, new HashSet<>()));
    }
    Pattern type =
        Pattern.compile("\\beigenlight\\.((?:[a-z]+\\.)+[A-Z]\\w*)|(?<![\\w.])[A-Z]\\w*");
    uses.forEach(
        (file, used) -> {
          String code = COMMENTS_AND_TEXT.matcher(read(file)).replaceAll("");
          type.matcher(code)
              .results()
              .map(
                  name ->
                      name.group(1) == null
                          ? file.resolveSibling(name.group() + ".java")
                          : LIBRARY.resolve(name.group(1).replace('.', '/') + ".java"))
              .filter(uses::containsKey)
              .forEach(used::add);
        });
    return uses;
  }

  private static List<String> find(String pattern, Path file) {
    return Pattern.compile(pattern).matcher(read(file)).results().map(m -> m.group(1)).toList();
  }

  private static List<Path> javaFiles(Path folder) {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.filter(file -> file.toString().endsWith(".java")).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
