package eigenlight.instruments;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/** What emulated instruments share: the loop of command and reply, and a noisy cable. */
abstract class Emulator implements Endpoint.Conversation {
  private static final int LONGEST_LINE = 4096;
  private static final long SPLIT_NANOS = 500_000;

  /** Those in force. One that happens only once is removed when it does. */
  final Set<Fault> faults;

  private final Fault garbling;

  Emulator(Set<Fault> faults, Fault garbling) {
    this.faults = faults;
    this.garbling = garbling;
  }

  /** Reads the rest of a command, obeys it, and returns the reply's lines, which may be none. */
  abstract String answer(int firstByte, DataInputStream in) throws IOException;

  @Override
  public final void run(InputStream input, OutputStream out) throws IOException {
    DataInputStream in = new DataInputStream(new BufferedInputStream(input));
    for (int first = in.read(); first >= 0; first = in.read()) {
      byte[] reply = answer(first, in).getBytes(ISO_8859_1);
      if (reply.length == 0) {
        continue;
      }
      int middle = reply.length / 2;
      if (faults.remove(garbling)) {
        reply[middle] ^= (byte) 0xA5;
      }
      // Copies, because pty4j's stream mishandles an offset.
      if (faults.contains(Fault.SPLIT_REPLIES)) {
        out.write(Arrays.copyOf(reply, middle));
        LockSupport.parkNanos(SPLIT_NANOS);
        reply = Arrays.copyOfRange(reply, middle, reply.length);
      }
      out.write(reply);
    }
  }

  static String readLine(int firstByte, DataInputStream in) throws IOException {
    StringBuilder line = new StringBuilder();
    for (int next = firstByte; next != '\n'; next = in.readUnsignedByte()) {
      if (line.length() < LONGEST_LINE) {
        line.append((char) next);
      }
    }
    return line.toString().strip();
  }
}
