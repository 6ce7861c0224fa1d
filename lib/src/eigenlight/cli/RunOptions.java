package eigenlight.cli;

import eigenlight.io.InputException;
import eigenlight.report.Output;
import eigenlight.report.Page;
import eigenlight.train.Parallel;
import eigenlight.train.Recipe;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options of every script that writes results. */
public class RunOptions {
  private static final int MAX_THREADS = 1024;

  @Spec(Spec.Target.MIXEE)
  private CommandSpec script;

  @Option(names = "--out", paramLabel = "DIR", description = "Output folder (default out/SCRIPT).")
  private @Nullable Path out;

  @Option(names = "--seed", description = "Seed of all randomness but the fixed data splits.")
  public long seed = 1;

  @Option(names = "--threads", paramLabel = "N", description = "Threads; results do not change.")
  private int threads = Parallel.cores();

  @Option(
      names = "--figure-width",
      paramLabel = "MM",
      description = "Printed width of any figure, such as 85 for one column of a journal.")
  private @Nullable Double figureWidth;

  @Option(
      names = "--font-size",
      paramLabel = "PT",
      description = "Printed size of a figure's text (default 7).")
  private @Nullable Double fontSize;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  public int threads() {
    return threads;
  }

  /** Whether the command line names any of these options, even with its default value. */
  public boolean isGiven(String... names) {
    return Arrays.stream(names).anyMatch(name -> Cli.isGiven(script, name));
  }

  /**
   * Refuses options that cannot take effect in this run, and says why: {@code refuse("a tuned model
   * holds its own twin", "--twin")}.
   */
  public void refuse(String because, String... names) {
    for (String name : names) {
      if (Cli.isGiven(script, name)) {
        throw new InputException(name + " would have no effect: " + because);
      }
    }
  }

  /** For a script that draws nothing. */
  public void refuseFigureOptions() {
    refuse(script.name() + " draws no figure", "--figure-width", "--font-size");
  }

  /** The recipe with this run's seed and threads. */
  public Recipe applyTo(Recipe recipe) {
    return recipe.seed(seed).threads(threads);
  }

  /**
   * Checks these options, and gives what {@code new Output(...)} needs: the folder's {@code path()}
   * and the figures' page. Call it before any long work.
   */
  public Output.Folder folder() {
    InputException.require(
        threads >= 1 && threads <= MAX_THREADS,
        "--threads must be from 1 to " + MAX_THREADS + ", not " + threads);
    return new Output.Folder(
        out == null ? Path.of("out", script.name()) : out, script.name(), page());
  }

  Page page() {
    Page page = fontSize == null ? Page.PLAIN : Page.PLAIN.fontSize(fontSize);
    return figureWidth == null ? page : page.width(figureWidth);
  }
}
