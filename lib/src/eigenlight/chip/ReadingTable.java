package eigenlight.chip;

import eigenlight.io.InputException;
import eigenlight.io.Names;
import eigenlight.io.NumberRows;
import eigenlight.io.NumberRows.Row;
import eigenlight.io.Text;
import eigenlight.optics.ChipDesign;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a table with one reading in each row, under the headings {@code volts0…}, {@code
 * milliamps0…} or {@code phase0…}, {@code lit0…} on a switched chip, and {@code watts0…}. Other
 * columns, title rows and comments are ignored.
 */
public final class ReadingTable {
  private static final String LIT = "lit";
  private static final String WATTS = "watts";

  // Such as "volts3", "Volts_03" and "volts 3 (V)".
  private static final Pattern HEADING =
      Pattern.compile(
          "(?i)(volts|milliamps|phase|lit|watts)[ _.]?(\\d{1,5}) *(?:[(\\[/] *([^)\\]]*?)"
              + " *[)\\]]?)?");

  /** SCPI meters answer about 9.9e37 when they are over their range. */
  private static final double OVERFLOW = 1e37;

  private final NumberRows rows;
  private final ChipDesign design;
  private final List<Control> controls;
  private final boolean needsWatts;

  /** For each kind of heading, the column of each number. */
  private final Map<String, SortedMap<Integer, Integer>> columns = new HashMap<>();

  private ReadingTable(
      NumberRows rows, ChipDesign design, List<Control> controls, boolean needsWatts) {
    this.rows = rows;
    this.design = design;
    this.controls = controls;
    this.needsWatts = needsWatts;
  }

  /**
   * A table of readings. If it has several kinds of setting, volts come first and then currents.
   */
  static Survey survey(NumberRows rows, String chipName, ChipDesign design, boolean inOrder) {
    List<Reading> readings = new ArrayList<>();
    int most = Calibration.mostReadings(design);
    Control control =
        new ReadingTable(rows, design, List.of(Control.values()), true)
            .read(
                reading -> {
                  if (readings.size() == most) {
                    throw rows.error(
                        rows.line(), "a log of this chip holds at most " + most + " readings");
                  }
                  readings.add(reading);
                });
    return new Survey(chipName, design, control, readings, inOrder);
  }

  /** Hands over each row of a table of settings for this twin, as a reading with no powers. */
  public static void forEachSetting(Path file, Twin twin, Consumer<Reading> action) {
    try (NumberRows rows = NumberRows.open(file)) {
      new ReadingTable(rows, twin.design(), List.of(twin.control()), false)
          .read(
              reading -> {
                try {
                  twin.requireKnown(reading.lit());
                } catch (InputException e) {
                  throw rows.error(rows.line(), String.valueOf(e.getMessage()));
                }
                action.accept(reading);
              });
    }
  }

  public static void forEachSetting(String file, Twin twin, Consumer<Reading> action) {
    forEachSetting(Path.of(file), twin, action);
  }

  /** The headings of a chip's columns of one kind, such as volts0 to volts52. */
  public static List<String> headings(String kind, int count) {
    return IntStream.range(0, count).mapToObj(i -> kind + i).toList();
  }

  private Control read(Consumer<Reading> action) {
    Row header = findHeader();
    Control control =
        controls.stream()
            .filter(c -> columns.containsKey(Names.of(c)))
            .findFirst()
            .orElse(controls.get(0));
    int[] settings = places(header, Names.of(control), design.heaters());
    int[] watts = needsWatts ? places(header, WATTS, design.ports()) : new int[0];
    boolean hasLit = columns.containsKey(LIT) || (design.isSwitched() && needsWatts);
    int[] lit = hasLit ? places(header, LIT, design.inputs()) : null;
    for (String text = rows.nextLine(); text != null; text = rows.nextLine()) {
      Row row = rows.split(text, header.delimiter());
      if (row.cells().isEmpty() || row.cells().equals(header.cells()) || isSummary(row, settings)) {
        continue;
      }
      if (row.line() == header.line() + 1 && row.numbers().stream().allMatch(Objects::isNull)) {
        checkUnits(row, Names.of(control), settings);
        checkUnits(row, WATTS, watts);
        continue;
      }
      if (row.cells().size() > header.width()) {
        rows.checkWidth(row, header.width());
      }
      double[] set = numbers(header, row, settings);
      List<Integer> open = lit == null ? design.lit() : lit(header, row, lit);
      action.accept(new Reading(set, open, numbers(header, row, watts)));
      // Checked last, so that a row which lacks a needed cell names that cell.
      rows.checkWidth(
          row, row.width() < header.cells().size() ? header.cells().size() : row.width());
    }
    return control;
  }

  // A spreadsheet's row of sums, or a note below the table.
  private static boolean isSummary(Row row, int[] settings) {
    return row.isTotal(row.start())
        || (row.cells().size() == 1 && row.isWord(0) && settings.length > 1);
  }

  private Row findHeader() {
    for (String text = rows.nextLine(); text != null; text = rows.nextLine()) {
      Row row = rows.split(text);
      row = row.cells().isEmpty() && !text.isBlank() ? rows.splitComment(text) : row;
      if (row.cells().stream().filter(cell -> HEADING.matcher(cell).matches()).count()
          >= Math.min(2, design.heaters())) {
        for (int at = 0; at < row.cells().size(); at++) {
          note(row, at);
        }
        return row;
      }
      if (row.data() > design.heaters() && !text.startsWith("#")) {
        throw rows.error(row.line(), "numbers come before any known heading. " + expected());
      }
    }
    throw new InputException(rows.source() + " has no row of known headings. " + expected());
  }

  private void note(Row header, int at) {
    Matcher heading = HEADING.matcher(header.cell(at));
    if (!heading.matches()) {
      return;
    }
    String kind = heading.group(1).toLowerCase(Locale.ROOT);
    String unit = heading.group(3);
    if (unit != null) {
      checkUnit(header, at, kind, unit);
    }
    int number = Integer.parseInt(heading.group(2));
    if (columns.computeIfAbsent(kind, unused -> new TreeMap<>()).put(number, at) != null) {
      throw rows.error(header.line(), "there are two columns '" + kind + number + "'");
    }
  }

  // A row of units may stand right under the headings.
  private void checkUnits(Row row, String kind, int[] places) {
    for (int at : places) {
      String unit = row.cell(at).replaceAll("[-()\\[\\] ]", "");
      if (!unit.isEmpty()) {
        checkUnit(row, at, kind, unit);
      }
    }
  }

  private void checkUnit(Row row, int at, String kind, String unit) {
    boolean usable =
        switch (kind) {
          case LIT -> true;
          case WATTS -> !unit.toLowerCase(Locale.ROOT).startsWith("db");
          default -> Names.parse(Control.class, kind, "a heading").unit().equalsIgnoreCase(unit);
        };
    if (!usable) {
      throw rows.error(
          row.line(),
          "'"
              + row.cell(at)
              + "' names a unit that cannot be used: settings are in V, mA or rad,"
              + " and powers on any linear scale");
    }
  }

  private int[] places(Row header, String kind, int count) {
    SortedMap<Integer, Integer> found = columns.getOrDefault(kind, new TreeMap<>());
    for (int number = 0; number < count; number++) {
      if (!found.containsKey(number)) {
        throw rows.error(
            header.line(), "the column '" + kind + number + "' is missing. " + expected());
      }
    }
    if (found.size() > count) {
      throw rows.error(
          header.line(), "this chip has no '" + kind + found.lastKey() + "'. " + expected());
    }
    return found.values().stream().mapToInt(at -> at).toArray();
  }

  private double[] numbers(Row header, Row row, int[] places) {
    double[] numbers = new double[places.length];
    for (int i = 0; i < places.length; i++) {
      String flaw = row.flaw(places[i]);
      numbers[i] = flaw == null ? rows.number(row, places[i]) : 0;
      if (flaw != null || Math.abs(numbers[i]) > OVERFLOW) {
        String cause =
            flaw != null ? flaw : row.cell(places[i]) + " is a meter's mark for overflow";
        throw rows.error(row.line(), "under '" + header.cell(places[i]) + "', " + cause);
      }
    }
    return numbers;
  }

  private List<Integer> lit(Row header, Row row, int[] places) {
    List<Integer> lit = new ArrayList<>();
    for (int input = 0; input < places.length; input++) {
      Boolean open = flag(row, places[input]);
      if (open == null) {
        throw rows.error(
            row.line(),
            "'"
                + header.cell(places[input])
                + "' must be 0 or 1, not '"
                + row.cell(places[input])
                + "'");
      }
      if (open) {
        lit.add(input);
      }
    }
    if (!design.isSwitched() && !lit.equals(design.lit())) {
      throw rows.error(
          row.line(),
          Text.format(
              "this row lights the inputs %s, and the chip file %s; for a switch, it needs \"lit\":"
                  + " \"switched\"",
              lit, design.lit()));
    }
    return lit;
  }

  private @Nullable Boolean flag(Row row, int at) {
    if (row.flaw(at) == null) {
      double value = rows.number(row, at);
      return (value == 0 || value == 1) ? value == 1 : null;
    }
    String cell = row.cell(at).toLowerCase(Locale.ROOT);
    return (cell.equals("true") || cell.equals("false")) ? Boolean.valueOf(cell) : null;
  }

  private String expected() {
    List<String> parts =
        new ArrayList<>(List.of(span(Names.of(controls.get(0)), design.heaters())));
    if (design.isSwitched()) {
      parts.add(span(LIT, design.inputs()));
    }
    if (needsWatts) {
      parts.add(span(WATTS, design.ports()));
    }
    return Text.format(
        "For the mesh '%s' the header must hold %s%s",
        design.mesh(),
        String.join(",", parts),
        controls.size() > 1
            ? ", or milliamps or phase in place of volts. For another chip, give --chip FILE."
            : ", as the twin was calibrated in " + controls.get(0).unit() + ".");
  }

  private static String span(String kind, int count) {
    List<String> all = headings(kind, count);
    return count <= 3
        ? String.join(",", all)
        : all.get(0) + "," + all.get(1) + ",...," + all.get(count - 1);
  }
}
