package eigenlight.notebook;

import com.google.common.util.concurrent.Uninterruptibles;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ForkJoinPool;
import jdk.jshell.execution.LocalExecutionControl;
import jdk.jshell.spi.ExecutionControl;
import jdk.jshell.spi.ExecutionControlProvider;
import jdk.jshell.spi.ExecutionEnv;
import org.jspecify.annotations.Nullable;

/**
 * Runs JShell's snippets in this process. JShell reports only text, so this keeps what the kernel
 * needs besides: a snippet's value, what it threw, and its threads.
 */
public final class CellControl extends LocalExecutionControl implements ExecutionControlProvider {
  /** The one of this process. JShell can only be asked to call a static method. */
  static final CellControl INSTANCE = new CellControl();

  /** Where JShell keeps each variable. */
  private final Map<String, Field> variables = new HashMap<>();

  /** The variables that began with their earlier value when they were last declared. */
  final Set<String> kept = new HashSet<>();

  private volatile @Nullable Method snippet;
  volatile @Nullable ForkJoinPool threads;
  volatile @Nullable Object value;
  volatile @Nullable Throwable thrown;

  private CellControl() {}

  /**
   * What JShell calls in place of each snippet. A parallel stream works in the pool that it was
   * started from, so a pool for each snippet lets Stop reach all of its work.
   */
  public static void runSnippet() throws Throwable {
    ForkJoinPool pool = new ForkJoinPool();
    INSTANCE.threads = pool;
    pool.execute(() -> INSTANCE.runIn(pool));
    Uninterruptibles.awaitTerminationUninterruptibly(pool);
    if (INSTANCE.thrown != null) {
      throw INSTANCE.thrown;
    }
  }

  private void runIn(ForkJoinPool pool) {
    try {
      value = Objects.requireNonNull(snippet).invoke(null);
      pool.shutdown();
    } catch (ReflectiveOperationException | Error e) {
      thrown = e instanceof InvocationTargetException ? e.getCause() : e;
      pool.shutdownNow();
    }
  }

  /**
   * JShell gives a variable a new and empty field when it is declared again, and so too each {@code
   * var} that was computed from it. Here that field gets the earlier value, if the type is the
   * same.
   */
  @Override
  public void load(ClassBytecodes[] classes)
      throws ClassInstallException, NotImplementedException, EngineTerminationException {
    super.load(classes);
    try {
      for (ClassBytecodes loaded : classes) {
        if (loaded.name().matches("REPL\\.\\$JShell\\$\\w+")) {
          for (Field variable : findClass(loaded.name()).getFields()) {
            carryOver(variable);
          }
        }
      }
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot reach a snippet's variable", e);
    }
  }

  private void carryOver(Field variable) throws IllegalAccessException {
    variable.setAccessible(true);
    Field earlier = variables.put(variable.getName(), variable);
    kept.remove(variable.getName());
    if (earlier != null
        && earlier.getGenericType().equals(variable.getGenericType())
        && earlier.get(null) != null) {
      variable.set(null, earlier.get(null));
      kept.add(variable.getName());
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
