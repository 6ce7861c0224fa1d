package eigenlight.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import eigenlight.io.AtomicFile;
import java.io.OutputStreamWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tech.tablesaw.api.Table;

/**
 * A script's output folder, which never mixes two of its runs. Making one proves that it can be
 * written, before any long work.
 *
 * <p>The run before stays whole until this one has its first result. Then its tables and figures
 * are removed, and its models and twins become {@code NAME.kept-1.json}. A user's own file in the
 * way of a result is kept likewise. The run's inputs and read-only files are never touched.
 */
public final class Output {
  /** Where a script's results go, and the page that its options ask of every figure. */
  public record Folder(Path path, String script, Page page) {}

  private final Path folder;
  private final Page page;
  private final @Nullable Path[] inputs;
  private final RunRecord record;
  private final Set<Path> named = ConcurrentHashMap.newKeySet();

  /** The inputs are the files that the run reads. One that was not given may be null. */
  public Output(Path folder, @Nullable Path... inputs) {
    this(new Folder(folder, "", Page.PLAIN), inputs);
  }

  public Output(Folder folder, @Nullable Path... inputs) {
    this.folder = folder.path();
    page = folder.page();
    this.inputs = inputs.clone();
    record = new RunRecord(folder.path(), folder.script(), inputs);
    AtomicFile.checkWritable(this.folder.resolve("summary.csv"));
  }

  /**
   * Names the tables and figures that will be saved beside {@code summary.csv}, so that a file in
   * their way is refused now and not after the work: {@code expecting("train")}.
   */
  public Output expecting(String... names) {
    checkIfPresent("summary.csv");
    for (String name : names) {
      for (String ending : List.of(".csv", ".pdf", ".png", ".svg")) {
        checkIfPresent(name + ending);
      }
      for (char panel = 'a'; panel <= 'z'; panel++) {
        checkIfPresent(name + panel + ".csv");
        checkIfPresent(name + panel + ".pdf");
      }
    }
    return this;
  }

  public Path folder() {
    return folder;
  }

  /** A file in the folder, which is checked to be writable and to be none of the inputs. */
  public Path file(String name) {
    Path file = folder.resolve(name);
    AtomicFile.checkWritable(file, inputs);
    named.add(file);
    return file;
  }

  /** The user's choice of a file, if any. The folder's own of this name then stays where it is. */
  public Path fileOr(@Nullable Path chosen, String name) {
    if (chosen == null) {
      return file(name);
    }
    record.spare(name);
    return chosen;
  }

  /** Writes a result of any length, such as a table that is made row by row. */
  public Path write(String name, AtomicFile.Content content) {
    Path file = file(name);
    record.write(name, content);
    return file;
  }

  /**
   * Saves what cost training or lab time: {@code keep(output.file("model.json"), model::save)}. A
   * path that {@link #file} did not give is the user's choice, and no later run moves it.
   */
  public void keep(Path file, Consumer<Path> saver) {
    if (named.contains(file)) {
      record.keep(folder.relativize(file).toString(), saver);
    } else {
      saver.accept(file);
    }
  }

  /** Clears the earlier run away now, for a script whose first results another script writes. */
  public void clear() {
    record.begin();
  }

  /** Writes {@code NAME.csv}. */
  public void save(String name, Table table) {
    write(name + ".csv", out -> table.write().csv(new OutputStreamWriter(out, UTF_8)));
  }

  /**
   * Writes the figure as PDF, PNG and SVG, and each panel as {@code fig2a.csv} and {@code .pdf}.
   */
  public void save(String name, Figure figure) {
    // Tables first: a fault in drawing then loses no result.
    for (int i = 0; i < figure.panels().size(); i++) {
      save(name + Character.toLowerCase(Figure.letter(i)), figure.panels().get(i).table());
    }
    Figure printed = figure.on(page);
    for (String ending : List.of(".png", ".svg", ".pdf")) {
      write(name + ending, printed.contentOf(name + ending));
    }
    for (int i = 0; i < figure.panels().size(); i++) {
      String panel = name + Character.toLowerCase(Figure.letter(i)) + ".pdf";
      write(panel, printed.panel(i).contentOf(panel));
    }
  }

  /** Writes {@code summary.csv}. */
  public void save(Summary summary) {
    save("summary", summary.table());
  }

  private void checkIfPresent(String name) {
    if (Files.exists(folder.resolve(name))) {
      file(name);
    }
  }

  /** For a script's last line. */
  @Override
  public String toString() {
    return "Results are in " + folder;
  }
}
