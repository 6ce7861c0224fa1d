package eigenlight.train;

import eigenlight.io.InputException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.function.IntFunction;

/** Runs independent jobs on threads. Results keep their order, so threads never change them. */
public final class Parallel {
  static volatile Function<String, Progress> defaultProgress = task -> Progress.NONE;

  private Parallel() {}

  public static int cores() {
    return Runtime.getRuntime().availableProcessors();
  }

  /**
   * The results of {@code job(0)} to {@code job(count - 1)}. Stopping the caller stops the jobs.
   */
  public static <T> List<T> map(int count, int threads, IntFunction<T> job) {
    InputException.require(threads >= 1, "threads must be at least 1, not " + threads);
    ExecutorService pool = Executors.newFixedThreadPool(threads, Parallel::daemon);
    try {
      List<Future<T>> futures = new ArrayList<>();
      for (int i = 0; i < count; i++) {
        int index = i;
        futures.add(pool.submit(() -> job.apply(index)));
      }
      List<T> results = new ArrayList<>();
      for (Future<T> future : futures) {
        results.add(future.get());
      }
      return results;
    } catch (InterruptedException e) {
      throw new CancellationException("stopped");
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
    } finally {
      pool.shutdownNow();
    }
  }

  /** Long loops call this, so that Ctrl-C in JShell or a notebook's stop button ends them. */
  public static void checkStopped() {
    if (Thread.interrupted()) {
      throw new CancellationException("stopped");
    }
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "eigenlight-worker");
    thread.setDaemon(true);
    return thread;
  }
}
