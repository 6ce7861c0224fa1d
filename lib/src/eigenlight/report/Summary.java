package eigenlight.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.univocity.parsers.csv.CsvParser;
import com.univocity.parsers.csv.CsvParserSettings;
import eigenlight.data.Evaluation;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import tech.tablesaw.api.Row;
import tech.tablesaw.api.Table;

/** An experiment's headline numbers, each beside the paper's where it gives one. */
public final class Summary {
  private static final Map<String, Double> PUBLISHED = readPublished();

  private final Rows rows = new Rows("order", "case", "metric", "value", "paper");

  /** The summary that a script left in its output folder. */
  public static Summary read(Path folder) throws IOException {
    Summary summary = new Summary();
    for (String[] cells : cells(Files.readString(folder.resolve("summary.csv")))) {
      double value = cells[3].isEmpty() ? Double.NaN : Double.parseDouble(cells[3]);
      summary.add(Integer.parseInt(cells[0]), cells[1], cells[2], value);
    }
    return summary;
  }

  /** Adds a number. The order is 0 where it concerns no matrix. */
  public Summary add(int order, String name, String metric, double value) {
    rows.add(order, name, metric, value, published(order, name, metric));
    return this;
  }

  /** Adds an evaluation's accuracy and RMSE. */
  public Summary add(String name, Evaluation scores) {
    int order = scores.samples().order();
    return add(order, name, "accuracy", scores.accuracy()).add(order, name, "rmse", scores.rmse());
  }

  /** The paper's number from {@code data/paper.csv}, or NaN if it has none. */
  public static double published(int order, String name, String metric) {
    return PUBLISHED.getOrDefault(order + "," + name + "," + metric, Double.NaN);
  }

  /** One of our numbers, or NaN if there is none. */
  public double value(int order, String name, String metric) {
    for (Row row : table()) {
      if (row.getLong("order") == order
          && row.getString("case").equals(name)
          && row.getString("metric").equals(metric)) {
        return row.getDouble("value");
      }
    }
    return Double.NaN;
  }

  public Table table() {
    return rows.table("Summary");
  }

  @Override
  public String toString() {
    return table().printAll();
  }

  // The rows below the header.
  private static List<String[]> cells(String csv) {
    CsvParserSettings settings = new CsvParserSettings();
    settings.setLineSeparatorDetectionEnabled(true);
    settings.setHeaderExtractionEnabled(true);
    settings.setNullValue("");
    return new CsvParser(settings).parseAll(new StringReader(csv));
  }

  private static Map<String, Double> readPublished() {
    Map<String, Double> values = new HashMap<>();
    try (InputStream in = Objects.requireNonNull(Summary.class.getResourceAsStream("/paper.csv"))) {
      cells(new String(in.readAllBytes(), UTF_8))
          .forEach(c -> values.put(c[0] + "," + c[1] + "," + c[2], Double.valueOf(c[3])));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return values;
  }
}
