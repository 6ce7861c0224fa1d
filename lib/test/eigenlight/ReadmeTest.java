package eigenlight;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jdk.jshell.JShell;
import jdk.jshell.Snippet;
import jdk.jshell.SnippetEvent;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReadmeTest {
  @TempDir Path folder;

  @Test
  void theJavaSnippetsRunInJShell() {
    String root = Path.of("").toAbsolutePath().toString();
    Scripts.Result result = Scripts.run(folder, ReadmeTest.class.getName(), root).assertSucceeded();
    assertTrue(result.out().contains("4.618"), result.out());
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
    Matcher block =
        Pattern.compile("(?s)```java\n(.*?)```")
            .matcher(Files.readString(Path.of(args[0], "README.md")));
    while (block.find()) {
      source.append(block.group(1));
    }
    try (JShell shell = JShell.builder().executionEngine("local").build()) {
      for (String line : source.toString().lines().toList()) {
        for (SnippetEvent event : shell.eval(line)) {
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
