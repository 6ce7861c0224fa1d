package eigenlight.notebook;

import static java.nio.charset.StandardCharsets.UTF_8;

import eigenlight.report.Figure;
import eigenlight.train.Progress;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.dflib.jjava.jupyter.channels.JupyterConnection;
import org.dflib.jjava.jupyter.channels.ShellChannel;
import org.dflib.jjava.jupyter.channels.ShellHandler;
import org.dflib.jjava.jupyter.channels.ShellReplyEnvironment;
import org.dflib.jjava.jupyter.kernel.BaseKernel;
import org.dflib.jjava.jupyter.kernel.JupyterIO;
import org.dflib.jjava.jupyter.kernel.KernelConnectionProperties;
import org.dflib.jjava.jupyter.kernel.LanguageInfo;
import org.dflib.jjava.jupyter.kernel.ReplacementOptions;
import org.dflib.jjava.jupyter.kernel.comm.CommManager;
import org.dflib.jjava.jupyter.kernel.display.DisplayData;
import org.dflib.jjava.jupyter.kernel.display.Renderer;
import org.dflib.jjava.jupyter.kernel.util.StringStyler;
import org.dflib.jjava.jupyter.messages.Message;
import org.dflib.jjava.jupyter.messages.MessageType;
import org.dflib.jjava.jupyter.messages.publish.PublishStatus;
import org.dflib.jjava.jupyter.messages.reply.ErrorReply;
import org.dflib.jjava.jupyter.messages.request.ExecuteRequest;
import org.jspecify.annotations.Nullable;
import org.zeromq.ZMQ;

/**
 * The notebooks' kernel: JShell with the library imported, on JJava's side of Jupyter's protocol.
 */
public final class Kernel extends BaseKernel {
  // What JShell imports by default, and two helpers.
  private static final String PRELUDE =
      """
      import java.io.*; import java.math.*; import java.net.*; import java.nio.file.*;
      import java.util.concurrent.*; import java.util.function.*; import java.util.regex.*;
      import java.util.stream.*;
      void display(Object value) { eigenlight.notebook.Kernel.show(value); }
      void printf(String format, Object... values) { System.out.printf(format, values); }
      """;

  // What show() returns once it has drawn, which is not worth a line of output.
  private static final String SHOWN = "shown in the notebook";

  // Time for the last cells of a Run All to arrive, when the first fails at once.
  private static final long ARRIVAL_MILLIS = 200;

  // Time for the answer to a shutdown request to leave.
  private static final long LAST_REPLY_MILLIS = 500;

  private final JupyterConnection connection;
  private final Descriptions descriptions;
  private final History history = new History();
  private final Cells cells = new Cells();
  private final Outbox outbox = new Outbox(io);
  private boolean failed;

  private Kernel(JupyterConnection connection, Path sources) {
    super(
        "Eigenlight",
        "1",
        new LanguageInfo(
            "Java",
            System.getProperty("java.version"),
            "text/x-java-source",
            ".jshell",
            "java",
            "java",
            null),
        List.of(),
        /* historyManager= */ null,
        new JupyterIO(UTF_8),
        new CommManager(),
        new Renderer(),
        /* magicParser= */ null,
        /* magicsRegistry= */ null,
        /* extensionsEnabled= */ false,
        new StringStyler.Builder().build());
    this.connection = connection;
    descriptions = new Descriptions(sources);
  }

  /** Shows a value from the middle of a cell. */
  public static void show(Object value) {
    ((Kernel) notebookKernel()).outbox.show(Displays.of(value));
  }

  /** Answers Jupyter until it says to shut down. Shift-Tab reads the library's {@code sources}. */
  static void serve(Path connectionFile, Path sources)
      throws IOException, GeneralSecurityException {
    JupyterConnection connection =
        new JupyterConnection(KernelConnectionProperties.parse(Files.readString(connectionFile)));
    Kernel kernel = new Kernel(connection, sources);
    kernel.onStartup();
    Progress.setDefault(kernel.outbox::progress);
    Figure.showWith(
        figure -> {
          show(figure);
          return SHOWN;
        });
    try (InputStream imports = Kernel.class.getResourceAsStream("/imports.jsh")) {
      kernel.cells.run(PRELUDE + new String(Objects.requireNonNull(imports).readAllBytes(), UTF_8));
    }
    kernel.becomeHandlerForConnection(connection);
    connection.setHandler(MessageType.HISTORY_REQUEST, kernel.history::answer);
    connection.connect();
    connection.waitUntilClose();
  }

  @Override
  public @Nullable Object evalRaw(String cell) {
    failed = true;
    outbox.beginCell();
    try {
      Object value = cells.run(cell);
      DisplayData shown = value == null || value.equals(SHOWN) ? null : Displays.of(value);
      failed = false;
      return shown;
    } catch (StackOverflowError | OutOfMemoryError e) {
      throw new CellFailure("error: cannot show the value: " + e);
    } finally {
      outbox.endCell();
    }
  }

  /** Plain text, which every theme shows in a colour that can be read. */
  @Override
  public List<String> formatError(Throwable error) {
    return (error instanceof CellFailure ? String.valueOf(error.getMessage()) : error.toString())
        .lines()
        .toList();
  }

  @Override
  public void interrupt() {
    cells.stop();
  }

  // Jupyter counts a cursor in code points, and Java in chars.
  @Override
  public ReplacementOptions complete(String cell, int cursor) {
    return cells.complete(cell, cell.offsetByCodePoints(0, cursor));
  }

  @Override
  public @Nullable DisplayData inspect(String cell, int cursor, boolean detailed) {
    String text =
        cells.documentation(cell, cell.offsetByCodePoints(0, cursor)).stream()
            .map(descriptions::of)
            .collect(Collectors.joining());
    return text.isEmpty() ? null : new DisplayData(text.strip());
  }

  /** JJava would wait for a busy cell to end. The exit zeroes the heaters of any open bench. */
  @Override
  public void onShutdown(boolean restarting) {
    cells.stop();
    CompletableFuture.delayedExecutor(LAST_REPLY_MILLIS, TimeUnit.MILLISECONDS)
        .execute(() -> System.exit(0));
  }

  @Override
  public String isComplete(String cell) {
    return IS_COMPLETE_MAYBE;
  }

  @Override
  protected void replaceOutputStreams(ShellReplyEnvironment env) {
    super.replaceOutputStreams(env);
    System.setOut(outbox.relay(io.out));
    System.setErr(outbox.relay(io.err));
  }

  /** After a failure, skips the cells that were waiting: they would show old results as new. */
  @Override
  protected synchronized void handleExecuteRequest(
      ShellReplyEnvironment env, Message<ExecuteRequest> request) {
    ExecuteRequest cell = request.getContent();
    if (cell.shouldStoreHistory() && !cell.isSilent()) {
      history.add(executionCount.get(), cell.getCode());
    } else {
      executionCount.decrementAndGet(); // JJava counts every cell, and this one must not count.
    }
    super.handleExecuteRequest(cell.isSilent() ? silenced(env) : env, request);
    if (failed && cell.shouldStopOnError() && !cell.isSilent()) {
      ShellChannel channel = (ShellChannel) env.getShell();
      // They are collected before the failure is answered, so a cell sent after that does run.
      List<Message<?>> waiting = waiting(channel);
      env.resolveDeferrals();
      waiting.forEach(message -> skipOrAnswer(channel, message));
    }
  }

  /** A silent cell tells the front end nothing but that the kernel is busy, and idle again. */
  private static ShellReplyEnvironment silenced(ShellReplyEnvironment env) {
    ShellReplyEnvironment silent =
        new ShellReplyEnvironment(
            (ShellChannel) env.getShell(), /* stdin= */ null, env.getIopub(), env.getContext()) {
          @Override
          public void publish(Message<?> message) {
            if (message.getContent() instanceof PublishStatus) {
              super.publish(message);
            }
          }
        };
    env.defer(silent::resolveDeferrals);
    return silent;
  }

  private static List<Message<?>> waiting(ShellChannel channel) {
    List<Message<?>> messages = new ArrayList<>();
    for (long last = System.nanoTime(); System.nanoTime() - last < ARRIVAL_MILLIS * 1e6; ) {
      if ((channel.getEvents() & ZMQ.Poller.POLLIN) != 0) {
        messages.add(channel.readMessage());
        last = System.nanoTime();
      } else {
        LockSupport.parkNanos(5_000_000);
      }
    }
    return messages;
  }

  private <T> void skipOrAnswer(ShellChannel channel, Message<T> message) {
    ShellReplyEnvironment env = connection.prepareReplyEnv(channel, message);
    ShellHandler<T> handler = connection.getHandler(message.getHeader().getType());
    if (message.getContent() instanceof ExecuteRequest) {
      env.setBusyDeferIdle();
      env.replyError(
          MessageType.EXECUTE_REPLY.error(),
          new ErrorReply("Skipped", "an earlier cell failed", List.of()));
    } else if (handler != null) {
      handler.handle(env, message);
    }
    env.resolveDeferrals();
  }
}
