package eigenlight.instruments;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * Finds another process that has a serial port open. jSerialComm's lock is only advisory, and
 * Qontrol's Python client ignores it, so a forgotten notebook could move the heaters in mid-run.
 *
 * <p>Only Linux lists open files under /proc. Windows gives a port to one program anyway.
 */
final class PortHolders {
  private PortHolders() {}

  /** Such as "process 4242, python3". */
  static Optional<String> find(Path address) throws IOException {
    Path device = address.toRealPath();
    String self = Long.toString(ProcessHandle.current().pid());
    for (String pid : names(Path.of("/proc"))) {
      // A program that is just being started holds its parent's files for a moment, so look twice.
      if (pid.matches("\\d+") && !pid.equals(self) && holds(pid, device) && holds(pid, device)) {
        String program =
            ProcessHandle.of(Long.parseLong(pid))
                .flatMap(process -> process.info().command())
                .map(command -> ", " + new File(command).getName())
                .orElse("");
        return Optional.of("process " + pid + program);
      }
    }
    return Optional.empty();
  }

  private static boolean holds(String pid, Path device) {
    Path folder = Path.of("/proc", pid, "fd");
    List<Path> open = new ArrayList<>();
    for (String descriptor : names(folder)) {
      try {
        open.add(Files.readSymbolicLink(folder.resolve(descriptor)));
      } catch (IOException closedMeanwhile) {
        // Then it is not held.
      }
    }
    // The program behind a pseudo-terminal, such as the emulator, is the instrument itself.
    return open.contains(device)
        && !(device.startsWith("/dev/pts") && open.stream().anyMatch(f -> f.endsWith("ptmx")));
  }

  // Empty for a folder that is absent, or is another user's.
  private static String[] names(Path folder) {
    return Objects.requireNonNullElse(folder.toFile().list(), new String[0]);
  }
}
