package eigenlight.instruments;

import com.fazecast.jSerialComm.SerialPort;
import com.fazecast.jSerialComm.SerialPortInvalidPortException;
import com.sun.jna.Function;
import com.sun.jna.Memory;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import java.io.File;
import java.io.IOException;
import java.util.Optional;

/**
 * Opens serial ports with jSerialComm, and undoes the ways in which that would leave heaters on.
 */
final class SerialPorts {
  private static final int SIGHUP = 1;

  // More than a struct sigaction takes on any system. Its content is only handed back.
  private static final int ACTION_BYTES = 512;

  private static boolean loaded;

  private SerialPorts() {}

  /** Opens the port at a user's address, unless another program has it. */
  static SerialPort openIfFree(String address, int readMillis) throws IOException {
    return open(address.matches("(?i)COM\\d+") ? address : device(address), readMillis);
  }

  /** At 115200 baud, 8N1, with no flow control: Qontrol's and Thorlabs's setting. */
  static SerialPort open(String device, int readMillis) throws IOException {
    loadLibrary();
    SerialPort port;
    try {
      port = SerialPort.getCommPort(device);
    } catch (SerialPortInvalidPortException e) {
      throw new IOException("no such port", e);
    }
    port.setComPortParameters(115_200, 8, SerialPort.ONE_STOP_BIT, SerialPort.NO_PARITY);
    port.setComPortTimeouts(SerialPort.TIMEOUT_READ_SEMI_BLOCKING, readMillis, 0);
    if (!port.openPort(0)) {
      throw new IOException("another program is using it, or it is not a serial port");
    }
    return port;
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

  private static synchronized void loadLibrary() {
    if (loaded) {
      return;
    } else if (Platform.isWindows()) {
      addHook();
    } else {
      // On loading, jSerialComm makes the process ignore SIGHUP, so a run would outlive its
      // terminal. Java cannot handle an ignored signal again, so the C library puts the earlier
      // handler back.
      Function sigaction = NativeLibrary.getProcess().getFunction("sigaction");
      try (Memory earlier = new Memory(ACTION_BYTES)) {
        sigaction.invokeInt(new Object[] {SIGHUP, null, earlier});
        addHook();
        sigaction.invokeInt(new Object[] {SIGHUP, earlier, null});
      }
    }
    loaded = true;
  }

  // jSerialComm's own shutdown hook closes every port, but first waits for the hooks that it was
  // given.
  private static void addHook() {
    SerialPort.addShutdownHook(OpenBenches.exitHook());
  }
}
