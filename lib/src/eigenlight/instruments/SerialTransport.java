package eigenlight.instruments;

import com.fazecast.jSerialComm.SerialPort;
import com.fazecast.jSerialComm.SerialPortInvalidPortException;
import java.io.File;
import java.io.IOException;
import java.util.Optional;

/** A serial port at 115200 baud, 8N1, with no flow control: Qontrol's and Thorlabs's setting. */
final class SerialTransport implements Link.Transport {
  private final SerialPort port;

  SerialTransport(String address) throws IOException {
    SerialLibrary.load();
    try {
      port = SerialPort.getCommPort(address.matches("(?i)COM\\d+") ? address : device(address));
    } catch (SerialPortInvalidPortException e) {
      throw new IOException("no such port", e);
    }
    port.setComPortParameters(115_200, 8, SerialPort.ONE_STOP_BIT, SerialPort.NO_PARITY);
    port.setComPortTimeouts(SerialPort.TIMEOUT_READ_SEMI_BLOCKING, Link.POLL_MILLIS, 0);
    if (!port.openPort(0)) {
      throw new IOException("another program is using it, or it is not a serial port");
    }
  }

  // Given a missing path, jSerialComm would open the device of the same name under /dev.
  private static String device(String address) throws IOException {
    File device = new File(address).getAbsoluteFile();
    if (!device.exists()) {
      throw new IOException("no such port");
    } else if (device.isFile() || device.isDirectory()) {
      throw new IOException("it is not a serial port");
    } else if (!device.canRead() || !device.canWrite()) {
      throw new IOException("permission denied; on Linux, join the port's group (often dialout)");
    }
    Optional<String> holder = PortHolders.find(device.toPath());
    if (holder.isPresent()) {
      throw new IOException("another program is using it (" + holder.get() + "); end that first");
    }
    return device.getPath();
  }

  @Override
  public void write(byte[] bytes) throws IOException {
    if (port.writeBytes(bytes, bytes.length) != bytes.length) {
      throw new IOException("short write");
    }
  }

  @Override
  public int read(byte[] buffer) {
    return port.readBytes(buffer, buffer.length);
  }

  @Override
  public int available() {
    return port.bytesAvailable();
  }

  @Override
  public void close() {
    port.closePort();
  }
}
