//JAVA 17+
//DEPS com.google.googlejavaformat:google-java-format:1.28.0
//RUNTIME_OPTIONS --add-exports=jdk.compiler/com.sun.tools.javac.api=ALL-UNNAMED
//RUNTIME_OPTIONS --add-exports=jdk.compiler/com.sun.tools.javac.code=ALL-UNNAMED
//RUNTIME_OPTIONS --add-exports=jdk.compiler/com.sun.tools.javac.file=ALL-UNNAMED
//RUNTIME_OPTIONS --add-exports=jdk.compiler/com.sun.tools.javac.parser=ALL-UNNAMED
//RUNTIME_OPTIONS --add-exports=jdk.compiler/com.sun.tools.javac.tree=ALL-UNNAMED
//RUNTIME_OPTIONS --add-exports=jdk.compiler/com.sun.tools.javac.util=ALL-UNNAMED
//RUNTIME_OPTIONS -XX:TieredStopAtLevel=1

import com.google.googlejavaformat.java.Formatter;
import com.google.googlejavaformat.java.FormatterException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Formats every Java file and rewrites each package's list of sources. With {@code --check} it only
 * names the files that would change. Run it from the project's root.
 */
final class Format {
  // The formatter would put a space after the slashes, and JBang would then ignore the line.
  private static final Pattern DIRECTIVES = Pattern.compile("(//.*\\R)*\\R?");

  private Format() {}

  public static void main(String[] args) throws IOException {
    boolean check = List.of(args).contains("--check");
    int faults = 0;
    for (Path file : javaFiles()) {
      String text = Files.readString(file);
      try {
        String formatted = format(file, text);
        if (check && !formatted.equals(text)) {
          System.err.println(file + " is not formatted: run ./jbang format");
          faults++;
        } else if (!formatted.equals(text)) {
          Files.writeString(file, formatted);
        }
      } catch (FormatterException e) {
        System.err.println(file + ":" + e.getMessage());
        faults++;
      }
    }
    System.exit(faults == 0 ? 0 : 1);
  }

  private static List<Path> javaFiles() throws IOException {
    try (Stream<Path> lib = Files.walk(Path.of("lib"));
        Stream<Path> scripts = Files.walk(Path.of("scripts"))) {
      return Stream.concat(lib, scripts).filter(f -> f.toString().endsWith(".java")).toList();
    }
  }

  private static String format(Path file, String text) throws IOException, FormatterException {
    Matcher header = DIRECTIVES.matcher(text);
    header.lookingAt();
    String directives = file.endsWith("package-info.java") ? sourcesBeside(file) : header.group();
    return directives + new Formatter().formatSourceAndFixImports(text.substring(header.end()));
  }

  // A file that Lib.java names itself is left out, so that a figure need not compile it.
  private static String sourcesBeside(Path packageInfo) throws IOException {
    Path lib = packageInfo.toAbsolutePath();
    while (!lib.endsWith("lib")) {
      lib = lib.resolve("..").normalize();
    }
    String named = Files.readString(lib.resolve("Lib.java"));
    String folder = lib.relativize(packageInfo.toAbsolutePath()).toString().replace('\\', '/');
    try (Stream<Path> files = Files.list(packageInfo.getParent())) {
      return files
          .filter(file -> file.toString().endsWith(".java") && !file.equals(packageInfo))
          .map(file -> file.getFileName().toString())
          .filter(name -> !named.contains(folder.replace("package-info.java", name)))
          .map(name -> "//SOURCES " + name + "\n")
          .sorted()
          .collect(Collectors.joining("", "", "\n"));
    }
  }
}
