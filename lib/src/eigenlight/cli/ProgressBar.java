package eigenlight.cli;

import eigenlight.train.Progress;
import me.tongfei.progressbar.ConsoleProgressBarConsumer;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;

/** Draws a job's progress on standard error. */
public final class ProgressBar implements Progress, AutoCloseable {
  private static final int COLUMNS = 78;

  private final me.tongfei.progressbar.ProgressBar bar;
  private double done;

  public ProgressBar(String task) {
    bar =
        new ProgressBarBuilder()
            .setTaskName(task)
            .setInitialMax(100)
            .setStyle(ProgressBarStyle.ASCII)
            .setUpdateIntervalMillis(500)
            .setConsumer(new ConsoleProgressBarConsumer(System.err, COLUMNS))
            .build();
  }

  @Override
  public synchronized void advance(double fraction) {
    done += fraction;
    bar.stepTo(Math.min(100, Math.round(100 * done)));
  }

  @Override
  public void close() {
    bar.close();
  }
}
