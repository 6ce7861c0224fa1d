package eigenlight.instruments;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fazecast.jSerialComm.SerialPort;
import com.google.common.util.concurrent.Uninterruptibles;
import eigenlight.io.InputException;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A connection to one instrument: bytes go out, lines come back, and every wait has an end. */
final class Link implements AutoCloseable {
  /** The longest that one read blocks, which is the shortest that jSerialComm offers. */
  private static final int POLL_MILLIS = 100;

  private static final int CONNECT_MILLIS = 3000;
  private static final int LONGEST_LINE = 1024;
  private static final Pattern TCP =
      Pattern.compile("tcp://([\\w.-]+|\\[[\\w:.%]+]):([1-9]\\d{0,4})");

  private final String name;
  private final InputStream in;
  private final OutputStream out;
  private final Closeable port;
  private final byte[] buffer = new byte[LONGEST_LINE];
  private final StringBuilder received = new StringBuilder();

  private Link(String name, InputStream in, OutputStream out, Closeable port) {
    this.name = name;
    this.in = in;
    this.out = out;
    this.port = port;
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
    Matcher tcp = TCP.matcher(address);
    InputException.require(
        serial || (tcp.matches() && Integer.parseInt(tcp.group(2)) <= 0xFFFF),
        "'" + address + "' is not an address like /dev/ttyUSB0, COM3 or tcp://HOST:5025");
  }

  /** Opens exactly this address. {@code role} names the instrument in errors. */
  static Link open(String role, String address) {
    String name = "the " + role + " at " + address;
    Matcher tcp = TCP.matcher(address);
    try {
      if (tcp.matches()) {
        Socket socket =
            connect(new InetSocketAddress(tcp.group(1), Integer.parseInt(tcp.group(2))));
        return new Link(name, socket.getInputStream(), socket.getOutputStream(), socket);
      }
      SerialPort serial = SerialPorts.openIfFree(address, POLL_MILLIS);
      return new Link(name, serial.getInputStream(), serial.getOutputStream(), serial::closePort);
    } catch (IOException e) {
      throw new InstrumentException("cannot open " + name + ": " + e.getMessage(), e);
    }
  }

  // A socket that fails to connect closes itself.
  private static Socket connect(InetSocketAddress host) throws IOException {
    if (host.isUnresolved()) {
      throw new IOException("unknown host");
    }
    Socket socket = new Socket();
    socket.connect(host, CONNECT_MILLIS);
    socket.setSoTimeout(POLL_MILLIS);
    socket.setTcpNoDelay(true);
    return socket;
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
      out.write(bytes);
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
      int count = wait || in.available() > 0 ? in.read(buffer) : 0;
      if (count < 0) {
        throw new IOException("end of input");
      }
      received.append(new String(buffer, 0, count, US_ASCII));
    } catch (InterruptedIOException silence) {
      // Nothing came within POLL_MILLIS, and the caller's deadline says whether to wait on.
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
    Uninterruptibles.joinUninterruptibly(
        Daemon.start("close " + name, port::close), 2, TimeUnit.SECONDS);
  }

  @Override
  public String toString() {
    return name;
  }
}
