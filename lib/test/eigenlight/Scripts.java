package eigenlight;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Runs a script in another process, from the classes that were compiled with the tests. */
public final class Scripts {
  private Scripts() {}

  /** What a finished process left behind. */
  public record Result(int status, String out, String err) {
    public Result assertSucceeded() {
      assertEquals(0, status, out + err);
      return this;
    }

    /** Asserts a non-zero exit with one line of error, which holds {@code cause}. */
    public void assertRefused(String cause) {
      assertNotEquals(0, status, out);
      List<String> lines = err.lines().filter(l -> !l.startsWith("WARNING: Using incub")).toList();
      assertEquals(1, lines.size(), err);
      assertTrue(lines.get(0).startsWith("error: ") && lines.get(0).contains(cause), err);
    }
  }

  /** The command for a main class, with this JVM's options, working in {@code folder}. */
  public static ProcessBuilder command(Path folder, String mainClass, String... args) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    // With this option a JVM cannot use its class archive, and these ones are short-lived.
    command.remove("-XX:ObjectAlignmentInBytes=64");
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), mainClass));
    command.addAll(List.of(args));
    return new ProcessBuilder(command).directory(folder.toFile());
  }

  /** Runs a script on a warm {@link Worker}, or any other main class as its own process. */
  public static Result run(Path folder, String mainClass, String... args) {
    try {
      return Runnable.class.isAssignableFrom(Class.forName(mainClass))
          ? Worker.run(folder, mainClass, args)
          : run(command(folder, mainClass, args), "");
    } catch (ClassNotFoundException | IOException | InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  /** Runs a command to its end, with {@code input} on its standard input. */
  public static Result run(ProcessBuilder command, String input) {
    try {
      Path out = Files.createTempFile("eigenlight", ".out");
      Path err = Files.createTempFile("eigenlight", ".err");
      Process process = command.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
      try {
        try (OutputStream stdin = process.getOutputStream()) {
          stdin.write(input.getBytes(UTF_8));
        }
        assertTrue(process.waitFor(10, TimeUnit.MINUTES), "hung: " + command.command());
        return new Result(
            process.exitValue(),
            new String(Files.readAllBytes(out), UTF_8),
            new String(Files.readAllBytes(err), UTF_8));
      } finally {
        process.destroyForcibly();
        Files.delete(out);
        Files.delete(err);
      }
    } catch (IOException | InterruptedException e) {
      throw new AssertionError(e);
    }
  }
}
