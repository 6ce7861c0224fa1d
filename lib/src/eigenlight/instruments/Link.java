package eigenlight.instruments;

import static java.nio.charset.StandardCharsets.US_ASCII;

import eigenlight.io.InputException;
import java.io.Closeable;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A connection to one instrument: bytes go out, lines come back, and every wait has an end. */
final class Link implements AutoCloseable {
  /** The longest that one read blocks, which is the shortest that jSerialComm offers. */
  static final int POLL_MILLIS = 100;

  private static final int LONGEST_LINE = 1024;

  /** A serial port or a socket. */
  interface Transport extends Closeable {
    void write(byte[] bytes) throws IOException;

    /** Returns the count read: 0 after {@link #POLL_MILLIS} of silence, -1 once disconnected. */
    int read(byte[] buffer) throws IOException;

    int available() throws IOException;
  }

  private final String name;
  private final Transport transport;
  private final byte[] buffer = new byte[LONGEST_LINE];
  private final StringBuilder received = new StringBuilder();

  private Link(String name, Transport transport) {
    this.name = name;
    this.transport = transport;
  }

  /** Throws unless this is the address of a serial port or a socket. Nothing is opened. */
  static void checkAddress(String address) {
    InputException.require(
        !address.matches("(?i).*usbtmc.*|(USB|GPIB|TCPIP|ASRL).*::.*"),
        "'"
            + address
            + "' is a USBTMC or VISA address, and a bench file takes serial ports and raw sockets."
            + " A Thorlabs meter needs its RS-232 or UART pins; for its USB port use --bridge or"
            + " Bench.bridge, and so too for a meter on GPIB, such as an 816x");
    boolean serial = address.matches("(?i)COM\\d+|(?!.*://)[^\\p{Cntrl}]*/[^\\p{Cntrl}]+");
    InputException.require(
        serial || TcpTransport.handles(address),
        "'" + address + "' is not an address like /dev/ttyUSB0, COM3 or tcp://HOST:5025");
  }

  /** Opens exactly this address. {@code role} names the instrument in errors. */
  static Link open(String role, String address) {
    String name = "the " + role + " at " + address;
    try {
      return new Link(
          name,
          TcpTransport.handles(address) ? new TcpTransport(address) : new SerialTransport(address));
    } catch (IOException e) {
      throw new InstrumentException("cannot open " + name + ": " + e.getMessage(), e);
    }
  }

  /** The {@link System#nanoTime} that lies this far ahead. */
  static long deadline(long millis) {
    return System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
  }

  /** Received text, made short and printable for an error message. */
  static String quote(String line) {
    return "'" + line.substring(0, Math.min(40, line.length())).replaceAll("[^ -~]", "?") + "'";
  }

  void send(String line) {
    send((line + "\n").getBytes(US_ASCII));
  }

  void send(byte[] bytes) {
    try {
      transport.write(bytes);
    } catch (IOException e) {
      throw disconnected(e);
    }
  }

  /** The next line that is not blank, or null once the deadline has passed. */
  @Nullable String readLine(long deadline) {
    while (deadline - System.nanoTime() > 0) {
      String line = takeLine();
      if (line != null) {
        return line;
      }
      receive(true);
    }
    return null;
  }

  /** A line that has already arrived, if any. */
  @Nullable String pollLine() {
    receive(false);
    return takeLine();
  }

  private @Nullable String takeLine() {
    for (int end = received.indexOf("\n"); end >= 0; end = received.indexOf("\n")) {
      // Unlike strip, trim also drops the NUL and 0x06 bytes that Qontrol modules send.
      String line = received.substring(0, end).trim();
      received.delete(0, end + 1);
      if (!line.isEmpty()) {
        return line;
      }
    }
    if (received.length() <= LONGEST_LINE) {
      return null;
    }
    String noise = received.toString();
    received.setLength(0);
    return noise;
  }

  private void receive(boolean wait) {
    try {
      int count = wait || transport.available() > 0 ? transport.read(buffer) : 0;
      if (count < 0) {
        throw new IOException("end of input");
      }
      received.append(new String(buffer, 0, count, US_ASCII));
    } catch (IOException e) {
      throw disconnected(e);
    }
  }

  private InstrumentException disconnected(IOException cause) {
    return new InstrumentException(name + " is disconnected: check its cable and power", cause);
  }

  /** Waits two seconds at most, since closing an unplugged serial port can hang. */
  @Override
  public void close() {
    Daemon.await(Daemon.start("close " + name, transport::close), 2000);
  }

  @Override
  public String toString() {
    return name;
  }
}
