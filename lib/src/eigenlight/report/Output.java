package eigenlight.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import eigenlight.io.AtomicFile;
import eigenlight.io.Keeping;
import java.io.OutputStreamWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tech.tablesaw.api.Table;

/**
 * A script's output folder. Making one proves that it can be written, before any long work. It
 * never replaces a read-only file or one of the run's inputs.
 */
public final class Output {
  /** Where a run's results go, and the page that its options ask of every figure. */
  public record Folder(Path path, Page page) {}

  private final Path folder;
  private final Page page;
  private final @Nullable Path[] inputs;

  /** The inputs are the files that the run reads. One that was not given may be null. */
  public Output(Path folder, @Nullable Path... inputs) {
    this(new Folder(folder, Page.PLAIN), inputs);
  }

  public Output(Folder folder, @Nullable Path... inputs) {
    this.folder = folder.path();
    page = folder.page();
    this.inputs = inputs.clone();
    file("summary.csv");
  }

  /**
   * Names the tables and figures that will be saved, so that a file in their way is refused now and
   * not after the work: {@code new Output(folder, dataFile).expecting("train")}.
   */
  public Output expecting(String... names) {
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
    return file;
  }

  /** Writes {@code NAME.csv}. */
  public void save(String name, Table table) {
    Keeping.writeResults(
        file(name + ".csv"), out -> table.write().csv(new OutputStreamWriter(out, UTF_8)));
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
      printed.save(file(name + ending));
    }
    for (int i = 0; i < figure.panels().size(); i++) {
      printed.panel(i).save(file(name + Character.toLowerCase(Figure.letter(i)) + ".pdf"));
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
