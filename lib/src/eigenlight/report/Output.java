package eigenlight.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import eigenlight.io.AtomicFile;
import java.io.OutputStreamWriter;
import java.nio.file.Path;
import tech.tablesaw.api.Table;

/** A script's output folder. Making one proves that it can be written, before any long work. */
public record Output(Path folder) {
  private static final String SUMMARY = "summary.csv";

  public Output {
    AtomicFile.checkWritable(folder.resolve(SUMMARY));
  }

  /** Writes {@code NAME.csv}. */
  public void save(String name, Table table) {
    AtomicFile.write(
        folder.resolve(name + ".csv"),
        out -> table.write().csv(new OutputStreamWriter(out, UTF_8)));
  }

  /** Writes each panel's table, as {@code fig2a.csv} and so on, and then the PNG and the SVG. */
  public void save(String name, Figure figure) {
    // Tables first: a fault in drawing then loses no result.
    for (int i = 0; i < figure.panels().size(); i++) {
      save(name + Character.toLowerCase(Figure.letter(i)), figure.panels().get(i).table());
    }
    figure.save(folder.resolve(name + ".png"));
    figure.save(folder.resolve(name + ".svg"));
  }

  /** Writes {@code summary.csv}. */
  public void save(Summary summary) {
    save("summary", summary.table());
  }

  /** For a script's last line. */
  @Override
  public String toString() {
    return "Results are in " + folder;
  }
}
