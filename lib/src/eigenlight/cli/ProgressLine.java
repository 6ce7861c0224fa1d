package eigenlight.cli;

import eigenlight.io.Text;
import eigenlight.train.Progress;
import java.util.function.Consumer;

/**
 * A job's progress as one line of text, for the shell and the notebooks. It has no thread and needs
 * no closing, so a job that is stopped leaves nothing running.
 */
public final class ProgressLine implements Progress {
  private static final int BAR = 25;

  private final String task;
  private final long showFrom;
  private final Consumer<String> sink;
  private double done;
  private int shownPercent = -1;

  /** The sink gets a line for each percent once the quiet time is over, and "" at the end. */
  public ProgressLine(String task, double quietSeconds, Consumer<String> sink) {
    this.task = task;
    this.sink = sink;
    showFrom = System.nanoTime() + (long) (quietSeconds * 1e9);
  }

  /** Redraws one line of the terminal, for a job that takes over a second. */
  public static Progress inTerminal(String task) {
    return new ProgressLine(task, 1, line -> System.err.print(Text.format("\r%-70s\r", line)));
  }

  @Override
  public synchronized void advance(double fraction) {
    done += fraction;
    int percent = (int) Math.min(100, 100 * done + 0.01);
    if (percent != shownPercent && System.nanoTime() - showFrom >= 0) {
      shownPercent = percent;
      String bar = "=".repeat(BAR * percent / 100);
      sink.accept(
          percent == 100 ? "" : Text.format("%s [%-" + BAR + "s] %d%%", task, bar, percent));
    }
  }
}
