package eigenlight.cli;

import eigenlight.io.Text;
import eigenlight.train.Progress;
import java.util.function.Consumer;

/**
 * A job's progress as one line of text, which is erased at the end. It has no thread, so a job that
 * is stopped in the shell or a notebook leaves nothing running.
 */
public final class ProgressBar implements Progress, AutoCloseable {
  private static final int BAR = 25;

  private final String task;
  private final Consumer<String> sink;
  private final long start = System.nanoTime();
  private double done;
  private int shownPercent = -1;

  /** Redraws one line of standard error. */
  public ProgressBar(String task) {
    this(task, line -> System.err.print(Text.format("\r%-70s\r", line)));
  }

  /** The sink gets a line at the start and for each percent, and "" at the end. */
  public ProgressBar(String task, Consumer<String> sink) {
    this.task = task;
    this.sink = sink;
    advance(0);
  }

  @Override
  public synchronized void advance(double fraction) {
    done += fraction;
    int percent = (int) Math.min(100, 100 * done + 0.01);
    if (percent > shownPercent) {
      shownPercent = percent;
      sink.accept(percent == 100 ? "" : line(percent));
    }
  }

  @Override
  public void close() {
    advance(1);
  }

  private String line(int percent) {
    String bar = "=".repeat(BAR * percent / 100);
    long left = Math.round((System.nanoTime() - start) / 1e9 * (1 - done) / done);
    return Text.format("%s [%-" + BAR + "s] %d%%", task, bar, percent)
        + (percent == 0 ? "" : Text.format(", about %d:%02d left", left / 60, left % 60));
  }
}
