package eigenlight.instruments;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** The instrument's end of a cable. Closing it pulls the cable out. */
public interface Endpoint extends Closeable {
  /** Makes a new endpoint, such as {@code PseudoTerminal::new}. */
  @FunctionalInterface
  interface Factory {
    Endpoint open() throws IOException;
  }

  /** Talks with one client until its input ends. */
  @FunctionalInterface
  interface Conversation {
    void run(InputStream in, OutputStream out) throws IOException;
  }

  /** What a bench file calls the other end. */
  String address();

  /** Serves clients until closed. */
  void serve(Conversation conversation) throws IOException;
}
