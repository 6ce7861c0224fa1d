package eigenlight;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import jdk.jshell.JShell;
import jdk.jshell.Snippet;
import jdk.jshell.SnippetEvent;
import jdk.jshell.VarSnippet;
import org.apache.commons.math3.util.MathArrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReadmeTest {
  private static final String PREDICTED = "predicted: ";
  // A quarter of what the paper counts as a right answer.
  private static final double TOLERANCE = 0.25;

  @TempDir Path folder;

  /** In one process, since the compiler and the engine take seconds to warm up. */
  @Test
  void todaysSnippetsAndTheReleasedOnesAndItsFig5Run() throws IOException {
    String root = Path.of("").toAbsolutePath().toString();
    String out = Scripts.run(folder, ReadmeTest.class.getName(), root).assertSucceeded().out();
    assertTrue(out.contains("two-photon"), out);
    assertTheOpticsAnswered(out, (7 + Math.sqrt(5)) / 2, (7 - Math.sqrt(5)) / 2);
    assertTheOpticsAnswered(out, 4 + Math.sqrt(8), 4, 4 - Math.sqrt(8));
    assertTrue(Files.readString(folder.resolve("chart.pdf"), ISO_8859_1).strip().endsWith("%%EOF"));
    assertTrue(Files.readString(folder.resolve("chart.svg")).strip().endsWith("</svg>"));
    assertTrue(Files.exists(folder.resolve("out/fig5/fig5.png")));
  }

  @Test
  void theShellHasTheLibrarysRunTimeOptions() throws IOException {
    List<String> expected = new ArrayList<>(options("lib/Core.java"));
    expected.addAll(options("lib/FastJvm.java"));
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
  public static void main(String[] args) throws IOException, ReflectiveOperationException {
    System.setProperty("java.awt.headless", "true");
    StringBuilder source = new StringBuilder(Files.readString(Path.of(args[0], "lib/imports.jsh")));
    for (String page :
        List.of("README.md", "docs/chips.md", "docs/figures.md", "lib/test/released/snippets.md")) {
      Matcher block =
          Pattern.compile("(?s)```java\n(.*?)```")
              .matcher(Files.readString(Path.of(args[0], page)));
      while (block.find()) {
        source.append(block.group(1));
      }
    }
    source.append(
        """
        var chart = QuickChart.getChart("", "x", "y", "mine", new double[] {1, 2}, new double[] {3, 4});
        PdfboxGraphicsEncoder.savePdfboxGraphics(chart, "chart");
        VectorGraphicsEncoder.saveVectorGraphic(chart, "chart", VectorGraphicsEncoder.VectorGraphicsFormat.SVG);
        """);
    // Under another name, as today's fig5 is on the class path too.
    String script = Files.readString(Path.of(args[0], "lib/test/released/fig5.java.txt"));
    Files.writeString(Path.of("copy.java"), script.replaceAll("(class|new) fig5", "$1 copy"));
    String[] javac = {"-proc:none", "-encoding", "UTF-8", "copy.java"};
    assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, javac));
    try (JShell shell = JShell.builder().executionEngine("local").build()) {
      // A line that is indented, or closes a brace, goes on with the one before.
      for (String line :
          source.toString().replaceAll("(?m)^//.*\n", "").split("\n(?=[^\\s}])", -1)) {
        for (SnippetEvent event :
            shell.eval(shell.sourceCodeAnalysis().analyzeCompletion(line).source())) {
          assertEquals(
              Snippet.Status.VALID,
              event.causeSnippet() == null ? event.status() : Snippet.Status.VALID,
              line);
          assertNull(event.exception(), line);
          System.out.println(event.value());
          // A solution's own text also holds the exact eigenvalues, which prove nothing.
          if (event.snippet() instanceof VarSnippet result
              && result.typeName().endsWith("Solution")) {
            String call = "Arrays.toString(" + result.name() + ".predicted())";
            System.out.println(PREDICTED + shell.eval(call).get(0).value());
          }
        }
      }
    }
    try (URLClassLoader here = new URLClassLoader(new URL[] {Path.of("").toUri().toURL()})) {
      Method main = here.loadClass("copy").getMethod("main", String[].class);
      main.setAccessible(true);
      main.invoke(null, (Object) new String[] {"--quick", "--rounds=2"});
    }
  }

  private static void assertTheOpticsAnswered(String out, double... exact) {
    assertTrue(
        out.lines()
            .filter(line -> line.startsWith(PREDICTED))
            .map(line -> line.replaceAll(".*\\[|].*", "").split(", ", -1))
            .map(cells -> Arrays.stream(cells).mapToDouble(Double::parseDouble).toArray())
            .filter(predicted -> predicted.length == exact.length)
            .anyMatch(predicted -> MathArrays.distanceInf(predicted, exact) < TOLERANCE),
        out);
  }

  private static List<String> options(String file) throws IOException {
    return Files.readAllLines(Path.of(file)).stream()
        .filter(line -> line.startsWith("//RUNTIME_OPTIONS"))
        .toList();
  }
}
