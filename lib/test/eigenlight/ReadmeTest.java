package eigenlight;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import jdk.jshell.JShell;
import jdk.jshell.Snippet;
import jdk.jshell.SnippetEvent;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReadmeTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"README.md docs/chips.md, two-photon", "lib/test/released/snippets.md, 6.828"})
  void theJavaSnippetsRunInJShell(String pages, String expected) {
    String root = Path.of("").toAbsolutePath().toString();
    Scripts.Result result =
        Scripts.run(folder, ReadmeTest.class.getName(), root, pages).assertSucceeded();
    assertTrue(result.out().contains("4.618") && result.out().contains(expected), result.out());
  }

  @Test
  void aCopyOfTheReleasedFig5StillRuns() throws IOException {
    Path source = Files.createDirectory(folder.resolve("copy")).resolve("fig5.java");
    Files.copy(Path.of("lib/test/released/fig5.java.txt"), source);
    String[] javac = {"-proc:none", "-encoding", "UTF-8", source.toString()};
    assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, javac));
    ProcessBuilder command = Scripts.command(folder, "fig5", "--quick");
    int path = command.command().indexOf("-cp") + 1;
    command.command().set(path, "copy" + File.pathSeparator + command.command().get(path));
    Scripts.run(command, "").assertSucceeded();
    assertTrue(Files.exists(folder.resolve("out/fig5/fig5.png")));
  }

  @Test
  void theShellHasTheLibrarysRunTimeOptions() throws IOException {
    List<String> expected = new ArrayList<>(options("lib/Lib.java"));
    expected.addAll(options("lib/Fast.java"));
    assertEquals(expected, options("lib/shell.jsh"));
  }

  @Test
  void linksInTheDocsLeadSomewhere() throws IOException {
    try (Stream<Path> docs = Files.list(Path.of("docs"))) {
      for (Path page :
          Stream.concat(
                  Stream.of(Path.of("README.md")), docs.filter(f -> f.toString().endsWith(".md")))
              .toList()) {
        Matcher link = Pattern.compile("]\\((?!http|#)([^)#]+)").matcher(Files.readString(page));
        while (link.find()) {
          assertTrue(Files.exists(page.resolveSibling(link.group(1))), page + ": " + link.group(1));
        }
      }
    }
  }

  /** Runs the snippets as a process of its own, since they write to the working folder. */
  public static void main(String[] args) throws IOException {
    System.setProperty("java.awt.headless", "true");
    StringBuilder source = new StringBuilder(Files.readString(Path.of(args[0], "lib/imports.jsh")));
    for (String page : args[1].split(" ", -1)) {
      Matcher block =
          Pattern.compile("(?s)```java\n(.*?)```")
              .matcher(Files.readString(Path.of(args[0], page)));
      while (block.find()) {
        source.append(block.group(1));
      }
    }
    try (JShell shell = JShell.builder().executionEngine("local").build()) {
      // A line that is indented goes on with the one before.
      for (String line : source.toString().split("\n(?=\\S)", -1)) {
        for (SnippetEvent event :
            shell.eval(shell.sourceCodeAnalysis().analyzeCompletion(line).source())) {
          assertEquals(
              Snippet.Status.VALID,
              event.causeSnippet() == null ? event.status() : Snippet.Status.VALID,
              line);
          assertNull(event.exception(), line);
          System.out.println(event.value());
        }
      }
    }
  }

  private static List<String> options(String file) throws IOException {
    return Files.readAllLines(Path.of(file)).stream()
        .filter(line -> line.startsWith("//RUNTIME_OPTIONS"))
        .toList();
  }
}
