package eigenlight.notebook;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import eigenlight.cli.ProgressBar;
import eigenlight.train.Progress;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import java.util.Arrays;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import org.dflib.jjava.jupyter.kernel.JupyterIO;
import org.dflib.jjava.jupyter.kernel.display.DisplayData;

/**
 * Carries what a cell prints and shows to Jupyter, ten times a second. The cell's own threads never
 * touch the connection, since Stop could end one of them halfway through a message.
 */
final class Outbox {
  private static final long PAUSE_MILLIS = 100;
  // A cell that ends sooner than this shows no progress.
  private static final long QUIET_NANOS = TimeUnit.SECONDS.toNanos(1);

  private record Printed(PrintStream to, String text) {}

  private final JupyterIO jupyter;
  // Each item is a Printed or a DisplayData.
  private final Queue<Object> items = new ConcurrentLinkedQueue<>();
  private volatile String progress = "";
  private String shownProgress = "";
  private String progressId = "";
  private long began;
  private boolean open;

  Outbox(JupyterIO jupyter) {
    this.jupyter = jupyter;
  }

  /** A stream whose text reaches one of Jupyter's in order with all else. */
  PrintStream relay(PrintStream to) {
    return new PrintStream(
        new OutputStream() {
          private final CharsetDecoder decoder =
              UTF_8.newDecoder().onMalformedInput(CodingErrorAction.REPLACE);

          /** The first bytes of a character that the next write will finish. */
          private byte[] unfinished = {};

          @Override
          public void write(int oneByte) {
            write(new byte[] {(byte) oneByte}, 0, 1);
          }

          @Override
          public void write(byte[] bytes, int from, int length) {
            byte[] all = Bytes.concat(unfinished, Arrays.copyOfRange(bytes, from, from + length));
            ByteBuffer rest = ByteBuffer.wrap(all);
            CharBuffer text = CharBuffer.allocate(all.length);
            decoder.decode(rest, text, /* endOfInput= */ false);
            unfinished = Arrays.copyOfRange(all, rest.position(), all.length);
            items.add(new Printed(to, text.flip().toString()));
          }
        },
        true,
        UTF_8);
  }

  void show(DisplayData data) {
    items.add(data);
  }

  /** All the tasks of a cell share one line, which goes when the cell ends. */
  Progress progress(String task) {
    return new ProgressBar(task, line -> progress = line);
  }

  synchronized void beginCell() {
    began = System.nanoTime();
    progress = "";
    progressId = "";
    open = true;
    sendAgainLater(began);
  }

  synchronized void endCell() {
    progress = "";
    send();
    open = false;
  }

  private synchronized void sendAgainLater(long cell) {
    if (open && cell == began) {
      send();
      CompletableFuture.delayedExecutor(PAUSE_MILLIS, TimeUnit.MILLISECONDS)
          .execute(() -> sendAgainLater(cell));
    }
  }

  private void send() {
    PrintStream to = jupyter.out;
    StringBuilder text = new StringBuilder();
    for (int left = items.size(); left > 0; left--) {
      Object item = items.remove();
      if (!(item instanceof Printed printed && printed.to().equals(to))) {
        print(to, text);
      }
      if (item instanceof Printed printed) {
        to = printed.to();
        text.append(printed.text());
      } else {
        jupyter.display.display((DisplayData) item);
      }
    }
    print(to, text);
    sendProgress(progress);
  }

  private void sendProgress(String line) {
    if (line.equals(shownProgress) || System.nanoTime() - began < QUIET_NANOS) {
      return;
    }
    shownProgress = line;
    DisplayData data = new DisplayData(line);
    if (progressId.isEmpty()) {
      progressId = UUID.randomUUID().toString();
      data.setDisplayId(progressId);
      jupyter.display.display(data);
    } else {
      jupyter.display.updateDisplay(progressId, data);
    }
  }

  // One write makes one message.
  private static void print(PrintStream to, StringBuilder text) {
    to.writeBytes(text.toString().getBytes(UTF_8));
    to.flush();
    text.setLength(0);
  }
}
