package eigenlight.chip;

import eigenlight.io.HeadedTable;
import eigenlight.io.InputException;
import eigenlight.io.Names;
import eigenlight.io.NumberRows;
import eigenlight.io.NumberRows.Row;
import eigenlight.io.Text;
import eigenlight.optics.ChipDesign;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table with one reading in each row. Its settings stand under {@code volts0…}, {@code
 * milliamps0…}, {@code phase0…} or the heaters' names, a switch's states under {@code lit0…}, and
 * its powers under {@code watts0…}. Other columns are ignored.
 *
 * <p>{@code watts0…} count the watched outputs, in the order of the design's list. Columns that
 * cannot be meant so may carry the outputs' own numbers: just the watched ones, or all.
 */
public final class ReadingTable {
  private static final String LIT = "lit";
  private static final String WATTS = "watts";

  // Such as "volts3", "Volts_03" and "volts 3".
  private static final Pattern NUMBERED =
      Pattern.compile("(?i)(volts|milliamps|phase|lit|watts)[ _.]?(\\d{1,5})");
  // Such as "volts3 (V)" and "A1/mA".
  private static final Pattern WITH_UNIT = Pattern.compile("(.*?) *[(\\[/] *([^(\\[/]*?) *[)\\]]?");

  /** SCPI meters answer about 9.9e37 when they are over their range. */
  private static final double OVERFLOW = 1e37;

  /** What a heading says: a kind such as volts, which heater, input or port, and any unit. */
  private record Heading(String kind, int number, String unit, boolean isName) {}

  private final ChipDesign design;
  // The kinds of setting that may be used, the preferred one first.
  private final List<Control> controls;
  private final boolean hasPowers;
  private final Map<String, Integer> heaters = new HashMap<>();
  private final HeadedTable table;
  // For each kind of heading, the column of each number.
  private final Map<String, NavigableMap<Integer, Integer>> columns = new HashMap<>();
  private final Control control;
  private final int[] settings;
  private final int[] lit;
  private final int[] watts;
  private final int id;

  private ReadingTable(
      NumberRows file, ChipDesign design, List<Control> controls, boolean hasPowers) {
    this.design = design;
    this.controls = controls;
    this.hasPowers = hasPowers;
    for (int heater = 0; heater < design.heaters(); heater++) {
      heaters.putIfAbsent(lower(design.heaterName(heater)), heater);
      heaters.put(design.heaterName(heater), heater);
    }
    table = HeadedTable.find(file, this::areKnown, expected());
    // A row of sums would spoil a fit, but each row of settings is owed its prediction.
    table.treat(hasPowers ? HeadedTable.Doubtful.SKIP : HeadedTable.Doubtful.READ);
    List<String> headings = table.headings();
    for (int at = 0; at < headings.size(); at++) {
      note(headings.get(at), at);
    }
    control =
        controls.stream()
            .filter(c -> columns.containsKey(Names.of(c)))
            .findFirst()
            .orElse(controls.get(0));
    settings = places(Names.of(control), design.heaters(), expected());
    watts = hasPowers ? powerPlaces() : new int[0];
    boolean hasLit = columns.containsKey(LIT) || (design.isSwitched() && hasPowers);
    lit = hasLit ? places(LIT, design.inputs(), expected()) : new int[0];
    id = table.findIds(at -> heading(headings.get(at)) != null);
  }

  /** A table of readings. Of several kinds of setting, the design's own drive is taken. */
  static Survey survey(NumberRows file, String chipName, ChipDesign design, boolean inOrder) {
    Control drive = Names.parse(Control.class, design.drive(), "the drive");
    List<Control> controls =
        Stream.concat(Stream.of(drive), Stream.of(Control.values())).distinct().toList();
    ReadingTable log = new ReadingTable(file, design, controls, true);
    List<Reading> readings = new ArrayList<>();
    int most = Calibration.mostReadings(design);
    for (Row row = log.next(); row != null; row = log.next()) {
      if (readings.size() == most) {
        throw row.error("a log of this chip holds at most " + most + " readings");
      }
      readings.add(log.reading(row));
    }
    return new Survey(chipName, design, log.control, readings, inOrder);
  }

  /** A table of settings for this twin, whose readings have no powers. */
  public static ReadingTable ofSettings(NumberRows file, Twin twin) {
    return new ReadingTable(file, twin.design(), List.of(twin.control()), false);
  }

  /** The headings of a chip's columns of one kind, such as volts0 to volts52. */
  public static List<String> headings(String kind, int count) {
    return IntStream.range(0, count).mapToObj(i -> kind + i).toList();
  }

  /** The next row, or null after the last. */
  public @Nullable Row next() {
    return table.next();
  }

  public Reading reading(Row row) {
    return new Reading(
        numbers(row, settings), lit.length == 0 ? design.lit() : lit(row), numbers(row, watts));
  }

  /** The column of the rows' names, or -1 if they have none. */
  public int nameColumn() {
    return id;
  }

  // The heaters' names alone prove little, as a note above the table may list some.
  private boolean areKnown(List<String> headings) {
    List<Heading> known = headings.stream().map(this::heading).filter(Objects::nonNull).toList();
    long names = known.stream().filter(Heading::isName).count();
    return known.size() >= Math.min(2, design.heaters())
        && (names < known.size() || (!hasPowers && names >= design.heaters() - 1));
  }

  private @Nullable Heading heading(String text) {
    Matcher parts = WITH_UNIT.matcher(text);
    boolean hasUnit = !heaters.containsKey(text) && parts.matches();
    String name = hasUnit ? parts.group(1) : text;
    String unit = hasUnit ? parts.group(2) : "";
    Integer heater = heaters.getOrDefault(name, heaters.get(lower(name)));
    if (heater != null) {
      Control said = controls.get(0);
      for (Control other : Control.values()) {
        said = other.unit().equalsIgnoreCase(unit) ? other : said;
      }
      return new Heading(Names.of(said), heater, unit, true);
    }
    Matcher numbered = NUMBERED.matcher(name);
    return numbered.matches()
        ? new Heading(lower(numbered.group(1)), Integer.parseInt(numbered.group(2)), unit, false)
        : null;
  }

  private void note(String text, int at) {
    Heading heading = heading(text);
    if (heading == null) {
      return;
    }
    String kind = heading.kind();
    boolean usable =
        switch (kind) {
          case LIT -> true;
          case WATTS -> !lower(heading.unit()).startsWith("db");
          default ->
              Names.parse(Control.class, kind, "a heading").unit().equalsIgnoreCase(heading.unit());
        };
    if (!usable && !heading.unit().isEmpty()) {
      throw error(
          "'%s' names a unit that cannot be used, in '%s': settings are in V, mA or rad, and powers"
              + " on any linear scale",
          heading.unit(), text);
    }
    if (columnsOf(kind).put(heading.number(), at) != null) {
      throw error("there are two columns '%s%d', the second as '%s'", kind, heading.number(), text);
    }
  }

  private NavigableMap<Integer, Integer> columnsOf(String kind) {
    return columns.computeIfAbsent(kind, unused -> new TreeMap<>());
  }

  private int[] powerPlaces() {
    NavigableMap<Integer, Integer> found = columnsOf(WATTS);
    List<Integer> watched = design.watched();
    if (found.isEmpty() || found.lastKey() >= design.outputs()) {
      return places(WATTS, design.ports(), expected());
    }
    boolean byOutput =
        found.size() == design.outputs() || found.keySet().equals(Set.copyOf(watched));
    if (byOutput && found.lastKey() >= design.ports()) {
      return watched.stream().mapToInt(found::get).toArray();
    }
    String unmetered = "If only these outputs have a meter, add \"watched\": %s to the chip file.";
    boolean watchesAll = design.ports() == design.outputs();
    return places(
        WATTS, design.ports(), watchesAll ? Text.format(unmetered, found.keySet()) : expected());
  }

  /** The columns of one kind, which must be numbered from 0. */
  private int[] places(String kind, int count, String advice) {
    NavigableMap<Integer, Integer> found = columnsOf(kind);
    for (int number = 0; number < count; number++) {
      if (!found.containsKey(number)) {
        boolean isSetting = !kind.equals(LIT) && !kind.equals(WATTS);
        String heater = isSetting ? ", for " + design.describeHeater(number) : "";
        throw error("the column '%s%d' is missing%s. %s", kind, number, heater, advice);
      }
    }
    if (found.size() > count) {
      throw error("this chip has no '%s%d'. %s", kind, found.lastKey(), advice);
    }
    return found.values().stream().mapToInt(at -> at).toArray();
  }

  private double[] numbers(Row row, int[] places) {
    double[] numbers = new double[places.length];
    for (int i = 0; i < places.length; i++) {
      numbers[i] = table.number(row, places[i]);
      if (Math.abs(numbers[i]) > OVERFLOW) {
        String place = "under '" + table.headings().get(places[i]) + "', ";
        throw row.error(place + row.cell(places[i]) + " is a meter's mark for overflow");
      }
    }
    return numbers;
  }

  private List<Integer> lit(Row row) {
    List<Integer> open = new ArrayList<>();
    for (int input = 0; input < lit.length; input++) {
      int at = lit[input];
      double state =
          row.isNumber(at)
              ? table.number(row, at)
              : List.of("false", "true").indexOf(lower(row.cell(at)));
      if (state != 0 && state != 1) {
        throw row.error("'" + LIT + input + "' must be 0 or 1, not '" + row.cell(at) + "'");
      } else if (state == 1) {
        open.add(input);
      }
    }
    if (!design.isSwitched() && !open.equals(design.lit())) {
      throw row.error(
          Text.format(
              "this row lights the inputs %s, and the chip file %s; for a switch, it needs \"lit\":"
                  + " \"switched\"",
              open, design.lit()));
    }
    return open;
  }

  private String expected() {
    String headings = span(Names.of(controls.get(0)), design.heaters());
    headings += design.isSwitched() ? "," + span(LIT, design.inputs()) : "";
    String advice = "The twin was calibrated in " + controls.get(0).unit();
    if (hasPowers) {
      headings += "," + span(WATTS, design.ports());
      headings += design.ports() < design.outputs() ? " for the outputs " + design.watched() : "";
      advice =
          "Settings may be volts, milliamps or phase. For another chip, give --chip FILE or its"
              + " design";
    }
    return Text.format(
        "For the mesh '%s' the header must hold %s, or the heaters' names for the settings. %s.",
        design.mesh(), headings, advice);
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a run-time dependency.
  private InputException error(String pattern, Object... values) {
    return table.error(Text.format(pattern, values));
  }

  private static String span(String kind, int count) {
    return count <= 3
        ? String.join(",", headings(kind, count))
        : kind + "0," + kind + "1,...," + kind + (count - 1);
  }

  private static String lower(String text) {
    return text.toLowerCase(Locale.ROOT);
  }
}
