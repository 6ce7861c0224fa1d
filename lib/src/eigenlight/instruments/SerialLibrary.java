package eigenlight.instruments;

import com.fazecast.jSerialComm.SerialPort;
import com.sun.jna.Function;
import com.sun.jna.Memory;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;

/** Loads jSerialComm, and undoes the two ways in which it would leave the heaters on. */
final class SerialLibrary {
  private static final int SIGHUP = 1;

  // More than a struct sigaction takes on any system. Its content is only handed back.
  private static final int ACTION_BYTES = 512;

  private static boolean loaded;

  private SerialLibrary() {}

  static synchronized void load() {
    if (loaded) {
      return;
    } else if (Platform.isWindows()) {
      addHook();
    } else {
      // On loading, it makes the process ignore SIGHUP, so a run would outlive its terminal. Java
      // cannot handle an ignored signal again, so the C library puts the earlier handler back.
      Function sigaction = NativeLibrary.getProcess().getFunction("sigaction");
      try (Memory earlier = new Memory(ACTION_BYTES)) {
        sigaction.invokeInt(new Object[] {SIGHUP, null, earlier});
        addHook();
        sigaction.invokeInt(new Object[] {SIGHUP, earlier, null});
      }
    }
    loaded = true;
  }

  // Its own shutdown hook closes every port, but first waits for the hooks that it was given.
  private static void addHook() {
    SerialPort.addShutdownHook(OpenBenches.exitHook());
  }
}
