package eigenlight.instruments;

import eigenlight.Scripts;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/**
 * A user's program, in Python. It notes every setting of the heaters in a file, and port k of four
 * reads heater k's voltage less 0.001.
 */
record BridgeProgram(Path script, Path settings) {
  // Found once, as the python3 on the path may be a slow launcher.
  private static final String PYTHON =
      Scripts.run(new ProcessBuilder("python3", "-c", "import sys; print(sys.executable)"), "")
          .assertSucceeded()
          .out()
          .strip();

  private static final String INSTRUMENTS =
      """
      import json, os, sys, time
      with open(sys.argv[1] + ".starts", "a") as starts:
          starts.write("+")
      def note(volts):
          global now
          now = volts
          with open(sys.argv[1], "a") as file:
              file.write(" ".join(map(str, volts)) + "\\n")
      def powers():
          return [v - 0.001 for v in now[:4]]
      """;

  /**
   * The shipped template, filled in. {@code reading} is the body of read_watts. Currents are noted
   * with one more 0, which tells them from volts.
   */
  static BridgeProgram template(Path folder, String reading) throws IOException {
    return write(
        folder,
        Files.readString(Path.of("scripts/bridge.py"))
            .replaceFirst("raise NotImplementedError.*", "note(volts)")
            .replaceFirst("raise NotImplementedError.*", reading)
            .replaceFirst("raise NotImplementedError.*", "note(milliamps + [0])"));
  }

  /** A program with none of the template's care, which runs a statement once heater 0 is on. */
  static BridgeProgram bare(Path folder, String whenHeated) throws IOException {
    return write(
        folder,
        """
        sys.stderr = open(os.devnull, "w")
        for line in sys.stdin:
            note(json.loads(line)["volts"])
            answer = json.dumps({"watts": powers()})
            if now[0] > 0:
                WHEN_HEATED
            print(answer, flush=True)
        """
            .replace("WHEN_HEATED", whenHeated));
  }

  private static BridgeProgram write(Path folder, String source) throws IOException {
    return new BridgeProgram(
        Files.writeString(folder.resolve("my bridge.py"), INSTRUMENTS + source),
        Files.createFile(folder.resolve("heaters' settings")));
  }

  String command() {
    return PYTHON + " -S '" + script + "' \"" + settings + '"';
  }

  List<double[]> history() {
    try {
      String text = Files.readString(settings);
      return text.substring(0, text.lastIndexOf('\n') + 1)
          .lines()
          .map(line -> Arrays.stream(line.split(" ")).mapToDouble(Double::parseDouble).toArray())
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  long starts() throws IOException {
    return Files.size(Path.of(settings + ".starts"));
  }

  boolean wasHeatedAndIsOff() {
    List<double[]> history = history();
    return history.stream().anyMatch(volts -> volts[0] > 0)
        && Arrays.stream(history.get(history.size() - 1)).allMatch(volts -> volts == 0);
  }
}
