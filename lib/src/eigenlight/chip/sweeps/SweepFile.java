package eigenlight.chip.sweeps;

import eigenlight.io.InputException;
import eigenlight.io.NumberRows;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Reads a measured sweep. Columns are found by their headings, or else by their order. */
public final class SweepFile {
  private static final Pattern INTENSITY = heading("intensity|fluence|input");
  private static final Pattern TRANSMISSION = heading("transm|output");
  private static final Pattern VOLTS = heading("volt|^v\\b");
  private static final Pattern CURRENT = heading("current|milliamp|\\bma\\b");

  private SweepFile() {}

  /** Intensity in any unit, then transmission from 0 to 1. */
  public static AbsorberSweep absorber(Path file) {
    return read(file, List.of(INTENSITY, TRANSMISSION), c -> new AbsorberSweep(c.get(0), c.get(1)));
  }

  /**
   * Volts, transmission and, if it was measured, current in mA; {@code ohms} stands in for that.
   */
  public static HeaterSweep heater(Path file, double ohms) {
    return read(
        file,
        List.of(VOLTS, TRANSMISSION, CURRENT),
        c ->
            c.size() == 3
                ? new HeaterSweep(c.get(0), c.get(1), c.get(2))
                : new HeaterSweep(c.get(0), c.get(1), ohms));
  }

  private static <T> T read(Path file, List<Pattern> wanted, Function<List<double[]>, T> fit) {
    List<double[]> columns = new ArrayList<>();
    try (NumberRows source = NumberRows.open(file)) {
      List<String> headings = List.of();
      List<NumberRows.Row> rows = new ArrayList<>();
      for (NumberRows.Row row = source.next(); row != null; row = source.next()) {
        long numbers = row.numbers().stream().filter(Objects::nonNull).count();
        if (rows.isEmpty() ? numbers >= (headings.isEmpty() ? 2 : 1) : !row.cells().isEmpty()) {
          rows.add(row);
        } else if (rows.isEmpty() && named(row.cells(), wanted).size() >= 2) {
          headings = row.cells();
        }
      }
      InputException.require(!rows.isEmpty(), file + " holds no rows of two or three numbers");
      for (int index : indices(headings, wanted, rows, source)) {
        columns.add(rows.stream().mapToDouble(row -> cell(row, index, source)).toArray());
      }
    }
    try {
      return fit.apply(columns);
    } catch (InputException e) {
      throw new InputException(file + ": " + e.getMessage(), e);
    }
  }

  private static List<Integer> indices(
      List<String> headings, List<Pattern> wanted, List<NumberRows.Row> rows, NumberRows source) {
    int width = headings.isEmpty() ? rows.get(0).cells().size() : headings.size();
    for (NumberRows.Row row : rows) {
      if (row.cells().size() > width || (headings.isEmpty() && width > wanted.size())) {
        throw source.error(
            row.line(),
            "too many cells; head the columns 'intensity' or 'volts', 'transmission' and"
                + " 'current'");
      }
    }
    return headings.isEmpty()
        ? IntStream.range(0, width).boxed().toList()
        : named(headings, wanted);
  }

  /** The column of each wanted heading, up to the first that is missing. */
  private static List<Integer> named(List<String> cells, List<Pattern> wanted) {
    List<Integer> found = new ArrayList<>();
    for (Pattern pattern : wanted) {
      int[] matches =
          IntStream.range(0, cells.size())
              .filter(i -> pattern.matcher(cells.get(i)).find())
              .toArray();
      if (matches.length != 1 || found.contains(matches[0])) {
        break;
      }
      found.add(matches[0]);
    }
    return found;
  }

  private static double cell(NumberRows.Row row, int index, NumberRows source) {
    Double value = index < row.cells().size() ? row.numbers().get(index) : null;
    if (value == null || !Double.isFinite(value)) {
      throw source.error(row.line(), "column " + (index + 1) + " must hold a finite number");
    }
    return value;
  }

  private static Pattern heading(String words) {
    return Pattern.compile(words, Pattern.CASE_INSENSITIVE);
  }
}
