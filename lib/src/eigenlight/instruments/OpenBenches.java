package eigenlight.instruments;

import java.io.IOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;
import org.jline.utils.Signals;

/** Zeroes the heaters of every open bench before the process ends, or is suspended by Ctrl-Z. */
final class OpenBenches {
  static final Set<Bench> ALL = ConcurrentHashMap.newKeySet();

  /** Benches share the read lock while they work. A suspension holds the write lock. */
  private static final ReadWriteLock WORKING = new ReentrantReadWriteLock(/* fair= */ true);

  private static final AtomicBoolean SUSPENSION_WANTED = new AtomicBoolean();

  static {
    Runtime.getRuntime().addShutdownHook(exitHook());
    // Windows has neither signal, and there these calls do nothing.
    Signals.register("TSTP", OpenBenches::suspend);
    // In a pipeline the prompt returns at once, so `fg` can come while we are still zeroing.
    Signals.register("CONT", () -> SUSPENSION_WANTED.set(false));
  }

  private OpenBenches() {}

  /** Puts off Ctrl-Z until this work is done, so that no reply times out while we are suspended. */
  static <T> T withoutSuspension(Supplier<T> work) {
    WORKING.readLock().lock();
    try {
      return work.get();
    } finally {
      WORKING.readLock().unlock();
    }
  }

  /** A thread that ends only when every bench is shut down, by it or by another such thread. */
  static Thread exitHook() {
    return new Thread(Daemon.GROUP, OpenBenches::shutDownAll, "zero the heaters");
  }

  private static synchronized void shutDownAll() {
    ALL.forEach(Bench::shutDownAndWarn);
  }

  private static void suspend() {
    SUSPENSION_WANTED.set(true);
    WORKING.writeLock().lock();
    try {
      ALL.forEach(Bench::zeroUntilNextReading);
      if (SUSPENSION_WANTED.getAndSet(false)) {
        // Java cannot signal itself, so a shell does. The wait ends when we are continued.
        new ProcessBuilder("/bin/sh", "-c", "kill -STOP $PPID").start().onExit().join();
      }
    } catch (IOException e) {
      System.err.println("cannot suspend, so the run goes on: " + e.getMessage());
    } finally {
      WORKING.writeLock().unlock();
    }
  }
}
