package eigenlight.instruments;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.collect.Queues;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.File;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A running program that takes lines and gives lines. Even if it hangs, no call waits long. */
final class BridgeProcess {
  private static final int POLL_MILLIS = 20;
  private static final int LONGEST_LINE = 1 << 20;
  private static final int MOST_UNREAD_LINES = 100;
  private static final int NOT_FOUND = 127;
  private static final String END_OF_INPUT = "";

  private final Process process;
  private final BlockingQueue<String> toSend = new LinkedBlockingQueue<>();
  private final BlockingQueue<String> received = new LinkedBlockingQueue<>(MOST_UNREAD_LINES);
  private final StringBuilder unfinished = new StringBuilder();
  private final Thread receiver;

  BridgeProcess(String command) {
    try {
      // Its messages go straight to the terminal: a pipe would break if this process were killed,
      // just when the program has the heaters to zero.
      process =
          new ProcessBuilder(inShell(command))
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start();
    } catch (IOException e) {
      throw new InstrumentException("cannot start the bridge: " + e.getMessage(), e);
    }
    Daemon.start("write to the bridge", this::sendLines);
    receiver = Daemon.start("read from the bridge", this::receiveLines);
  }

  // Ctrl-C, Ctrl-Z and a closing terminal reach the program too. The shell makes it ignore them,
  // so that it lives to get the request that zeroes the heaters.
  private static List<String> inShell(String command) {
    return File.separatorChar == '/'
        ? List.of("/bin/sh", "-c", "trap '' INT HUP TSTP; " + command)
        : List.of("cmd", "/s", "/c", '"' + command + '"');
  }

  void send(String line) {
    toSend.add(line);
  }

  void closeInput() {
    toSend.add(END_OF_INPUT);
  }

  /** The next line that is not blank, or null after a brief silence. */
  @Nullable String nextLine() {
    // The heaters must be zeroed on an interrupted thread too.
    List<String> line = new ArrayList<>();
    Queues.drainUninterruptibly(received, line, 1, POLL_MILLIS, MILLISECONDS);
    return line.isEmpty() ? null : line.get(0);
  }

  /** Whether it has printed anything that is unread, be it only the start of a line. */
  synchronized boolean hasOutput() {
    return !received.isEmpty() || !unfinished.toString().isBlank();
  }

  /** Whether its output has ended and has all been read. */
  boolean isFinished() {
    return !receiver.isAlive() && received.isEmpty();
  }

  /** How a program that {@link #isFinished} went. */
  String ending() {
    if (!awaitExit(List.of(process.toHandle()), 1000)) {
      return "closed its output";
    }
    int status = process.onExit().join().exitValue();
    return "ended with status " + status + (status == NOT_FOUND ? " (command not found)" : "");
  }

  /** Closes its input, then asks it to end, then kills it, waiting this long before each step. */
  void stop(long graceMillis) {
    // The shell, or a launcher, may have a child that would keep the instruments.
    List<ProcessHandle> all =
        Stream.concat(Stream.of(process.toHandle()), process.descendants()).toList();
    closeInput();
    if (!awaitExit(List.of(process.toHandle()), graceMillis)) {
      all.forEach(ProcessHandle::destroy);
      if (!awaitExit(all, graceMillis)) {
        all.forEach(ProcessHandle::destroyForcibly);
        awaitExit(all, graceMillis);
      }
    }
  }

  private static boolean awaitExit(List<ProcessHandle> processes, long millis) {
    for (long waited = 0; processes.stream().anyMatch(ProcessHandle::isAlive); waited += 5) {
      if (waited >= millis) {
        return false;
      }
      Uninterruptibles.sleepUninterruptibly(5, MILLISECONDS);
    }
    return true;
  }

  private void sendLines() throws IOException {
    try (Writer input = process.outputWriter(UTF_8)) {
      for (String line = Uninterruptibles.takeUninterruptibly(toSend);
          !line.equals(END_OF_INPUT);
          line = Uninterruptibles.takeUninterruptibly(toSend)) {
        input.write(line + "\n");
        input.flush();
      }
    }
  }

  private void receiveLines() throws IOException {
    try (Reader output = process.inputReader(UTF_8)) {
      char[] chunk = new char[8192];
      for (int count = output.read(chunk); count >= 0; count = output.read(chunk)) {
        split(chunk, count);
      }
      split(new char[] {'\n'}, 1);
    }
  }

  // Lines that came together show together, or a second answer could pass for the next reading's.
  private synchronized void split(char[] chunk, int count) {
    for (int i = 0; i < count; i++) {
      if (unfinished.append(chunk[i]).length() == LONGEST_LINE || chunk[i] == '\n') {
        keep(unfinished.toString().strip());
        unfinished.setLength(0);
      }
    }
  }

  // A program that floods its output has failed already, and only its last lines still matter.
  private void keep(String line) {
    while (!line.isEmpty() && !received.offer(line)) {
      received.poll();
    }
  }
}
