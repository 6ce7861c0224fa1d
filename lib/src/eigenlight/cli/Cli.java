package eigenlight.cli;

import eigenlight.io.InputException;
import java.util.Locale;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** Starts a script. It exits with 0, with 1 after a fault that it names, or 2 for a bad option. */
public final class Cli {
  private Cli() {}

  public static void run(Runnable script, String[] args) {
    System.exit(execute(script, args));
  }

  /** Runs a script within another, and returns its exit status. */
  public static int execute(Runnable script, String... args) {
    System.setProperty("java.awt.headless", "true");
    Locale.setDefault(Locale.ROOT);
    // Loading what no script uses would add a tenth to the start-up time.
    System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
    System.setProperty("picocli.disable.closures", "true");
    CommandLine command = new CommandLine(script);
    command.getCommandSpec().usageMessage().sortOptions(false).showDefaultValues(true);
    command.setCaseInsensitiveEnumValuesAllowed(true).setExpandAtFiles(false);
    command.setParameterExceptionHandler((e, unused) -> fail(e.getMessage() + " (see --help)", 2));
    command.setExecutionExceptionHandler(
        (e, unused, parsed) -> {
          if (e instanceof InputException) {
            return fail(String.valueOf(e.getMessage()), 1);
          }
          throw e;
        });
    try {
      return command.execute(withMatricesAsArguments(args));
    } catch (OutOfMemoryError e) {
      return fail(
          "out of memory; give Java more, as in: jbang run -R=-Xmx8g " + command.getCommandName(),
          1);
    }
  }

  /** Whether the script's command line names this option, even with its default value. */
  static boolean isGiven(CommandSpec script, String option) {
    Objects.requireNonNull(script.findOption(option), option);
    return script.commandLine().getParseResult().hasMatchedOption(option);
  }

  /** A space in front keeps a matrix such as "-2 1; 1 -2" from being taken for an option. */
  private static String[] withMatricesAsArguments(String[] args) {
    String[] marked = args.clone();
    for (int i = 0; i < args.length; i++) {
      if (args[i].matches("(?s)-[\\d.][^;\\s]*[;\\s].*")) {
        marked[i] = " " + args[i];
      }
    }
    return marked;
  }

  private static int fail(String message, int status) {
    System.err.println("error: " + message.replaceAll("\\s*\\R\\s*", " "));
    return status;
  }
}
