package eigenlight.notebook;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.Objects;
import jdk.jshell.execution.LocalExecutionControl;
import jdk.jshell.spi.ExecutionControl;
import jdk.jshell.spi.ExecutionControlProvider;
import jdk.jshell.spi.ExecutionEnv;
import org.jspecify.annotations.Nullable;

/**
 * Runs JShell's snippets in this process. JShell reports only text, so this keeps what the kernel
 * needs besides: a snippet's value, what it threw, and its thread.
 */
public final class CellControl extends LocalExecutionControl implements ExecutionControlProvider {
  /** The one of this process. JShell can only be asked to call a static method. */
  static final CellControl INSTANCE = new CellControl();

  private volatile @Nullable Method snippet;
  volatile @Nullable Thread thread;
  volatile @Nullable Object value;
  volatile @Nullable Throwable thrown;

  private CellControl() {}

  /** What JShell calls, on a new thread, in place of each snippet. */
  public static void runSnippet() throws Throwable {
    INSTANCE.thread = Thread.currentThread();
    try {
      INSTANCE.value = Objects.requireNonNull(INSTANCE.snippet).invoke(null);
    } catch (InvocationTargetException e) {
      INSTANCE.thrown = e.getCause();
      throw e.getCause();
    } finally {
      INSTANCE.thread = null;
    }
  }

  @Override
  protected String invoke(Method method) throws Exception {
    snippet = method;
    return super.invoke(CellControl.class.getMethod("runSnippet"));
  }

  @Override
  public String name() {
    return "eigenlight";
  }

  @Override
  public ExecutionControl generate(ExecutionEnv env, Map<String, String> parameters) {
    return this;
  }
}
