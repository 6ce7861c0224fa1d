package eigenlight.instruments;

import java.io.IOException;

/** Background work on a connection, which never keeps the JVM alive. */
final class Daemon {
  // Ctrl-C in JShell ends every thread of the snippet's own group, so ours must be in another.
  static final ThreadGroup GROUP = topGroup();

  private Daemon() {}

  private static ThreadGroup topGroup() {
    ThreadGroup group = Thread.currentThread().getThreadGroup();
    while (group.getParent() != null) {
      group = group.getParent();
    }
    return group;
  }

  @FunctionalInterface
  interface Work {
    void run() throws IOException;
  }

  static Thread start(String name, Work work) {
    Thread thread =
        new Thread(
            GROUP,
            () -> {
              try {
                work.run();
              } catch (IOException connectionGone) {
                // The work ends with its connection.
              }
            },
            name);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }
}
