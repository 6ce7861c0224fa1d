//DEPS org.jetbrains.pty4j:pty4j:0.13.12

package eigenlight.instruments.pty;

import com.pty4j.unix.Pty;
import eigenlight.instruments.Endpoint;
import java.io.FileOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A pseudo-terminal, which its clients take for a serial port.
 *
 * <p>Lib.java leaves this file out, so only a script that names it in a SOURCES line gets pty4j.
 */
public final class PseudoTerminal implements Endpoint {
  private final Pty pty;
  private final Path link;

  // With no one on the client's side, the terminal would hang up between two clients.
  private final OutputStream holdOpen;

  private final Object reading = new Object();
  private volatile boolean closed;

  public PseudoTerminal() throws IOException {
    if (System.getProperty("os.name").startsWith("Windows")) {
      throw new IOException("Windows has no pseudo-terminals; use --no-pty");
    }
    pty = new Pty();
    holdOpen = new FileOutputStream(pty.getSlaveName());
    // Terminal numbers are reused, so an old bench file must not name one directly.
    link = Files.createTempDirectory("eigenlight").resolve("tty");
    Files.createSymbolicLink(link, Path.of(pty.getSlaveName()));
  }

  @Override
  public String address() {
    return link.toString();
  }

  @Override
  public void serve(Conversation conversation) throws IOException {
    InputStream untilClosed =
        new FilterInputStream(pty.getInputStream()) {
          @Override
          public int read(byte[] bytes, int from, int most) throws IOException {
            synchronized (reading) {
              return closed ? -1 : in.read(bytes, from, most);
            }
          }
        };
    conversation.run(untilClosed, pty.getOutputStream());
  }

  @Override
  public synchronized void close() throws IOException {
    if (closed) {
      return;
    }
    closed = true;
    try (holdOpen) {
      // A read that outlived the terminal could take the bytes of the next file to get its number.
      // So a byte wakes the reader, and we wait for it to leave.
      holdOpen.write(0);
      synchronized (reading) {
        pty.close();
      }
      Files.deleteIfExists(link);
      Files.deleteIfExists(link.getParent());
    }
  }
}
