package eigenlight.instruments.link;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** What must be done when the JVM ends, while its serial ports are still open. */
public final class ExitActions {
  private static final Set<Runnable> ACTIONS = ConcurrentHashMap.newKeySet();

  static {
    Runtime.getRuntime().addShutdownHook(hook());
  }

  private ExitActions() {}

  public static void add(Runnable action) {
    ACTIONS.add(action);
  }

  public static void remove(Runnable action) {
    ACTIONS.remove(action);
  }

  /** A thread that ends only when every action is done, by it or by another such thread. */
  static Thread hook() {
    return new Thread(Daemon.GROUP, ExitActions::runAll, "zero the heaters");
  }

  private static synchronized void runAll() {
    for (Runnable action : List.copyOf(ACTIONS)) {
      ACTIONS.remove(action);
      action.run();
    }
  }
}
