package eigenlight.sweeps;

import static eigenlight.io.InputException.require;

import eigenlight.io.InputException;
import eigenlight.io.NumberRows;
import eigenlight.sweeps.Column.Quantity;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.StatUtils;
import org.apache.commons.math3.stat.correlation.PearsonsCorrelation;
import org.jspecify.annotations.Nullable;

/**
 * Reads a measured sweep by its headings and units, and never takes a column for another quantity.
 * docs/sweeps.md lists the headings.
 *
 * @param notes is told which column was taken for what, and of anything that was assumed
 */
public record SweepFile(Path path, Consumer<String> notes) {
  /**
   * Light against voltage, current or heater power. {@code ohms} is the heater's resistance, which
   * is used if the file does not determine it.
   */
  public HeaterSweep heater(@Nullable Double ohms) {
    return read(
        List.of("column 1: voltage", "column 2: transmission", "column 3: current"),
        table -> heater(table, ohms));
  }

  /** Transmission or output power against input power or intensity. */
  public AbsorberSweep absorber() {
    return read(List.of("column 1: input", "column 2: transmission"), this::absorber);
  }

  private <T> T read(List<String> usualHeadings, Function<SweepTable, T> fit) {
    try (NumberRows file = NumberRows.open(path)) {
      SweepTable table = new SweepTable(file, usualHeadings);
      try {
        return fit.apply(table);
      } catch (InputException e) {
        String cause = String.valueOf(e.getMessage());
        throw cause.startsWith(file.source()) ? e : new InputException(path + ": " + cause, e);
      }
    }
  }

  private HeaterSweep heater(SweepTable table, @Nullable Double ohms) {
    Column voltage = find(table, "the voltage", is(Quantity.VOLTAGE));
    Column current = find(table, "the current", is(Quantity.CURRENT).or(h -> h.text().equals("I")));
    Column drive = voltage != null ? voltage : current;
    Predicate<Column> light =
        is(Quantity.OUTPUT_LIGHT).or(is(Quantity.TRANSMISSION)).or(is(Quantity.LOSS));
    // A plain "power" is the heater's if it follows the drive's square, or is itself the drive.
    Predicate<Column> heats =
        is(Quantity.POWER)
            .and(
                h ->
                    drive == null
                        ? table.headings().stream().anyMatch(light)
                        : followsSquare(table, h, drive));
    Column heating = find(table, "the heater's power", is(Quantity.HEATER_POWER), heats);
    Column passed =
        find(
            table,
            "the light",
            is(Quantity.TRANSMISSION),
            light,
            is(Quantity.POWER).and(h -> !h.equals(heating) && !heats.test(h)));
    if (passed == null || (drive == null && heating == null)) {
      throw lacking(
          table,
          passed == null
              ? "the light, such as 'Transmission' or 'Optical power (dBm)'"
              : "the drive, such as 'Voltage (V)', 'Current (mA)' or 'Heater power (mW)'");
    }
    List<String> taken = new ArrayList<>();
    double[] volts = electrical(table, voltage, "V", taken);
    double[] milliamps = electrical(table, current, "mA", taken);
    double[] milliwatts = electrical(table, heating, "mW", taken);
    if (ohms != null && taken.size() > 1) {
      notes.accept(path + " gives the heater's resistance itself, so the one given is not used");
    }
    notes.accept(path + ": " + String.join(", ", taken) + ", and " + passed + " as the light");
    return HeaterSweep.of(light(table, passed), volts, milliamps, milliwatts, ohms);
  }

  private AbsorberSweep absorber(SweepTable table) {
    Predicate<Column> intensity =
        h -> h.words().matches("((peak|optical|light) )*(i|intensit\\w*)");
    Column input =
        find(
            table,
            "the input",
            is(Quantity.INPUT_LIGHT),
            intensity,
            is(Quantity.POWER),
            is(Quantity.OUTPUT_LIGHT)
                .and(h -> h.words().matches("((average|peak|optical) )*power")));
    Column passed =
        find(
            table,
            "the light that passes",
            is(Quantity.TRANSMISSION),
            is(Quantity.LOSS),
            is(Quantity.OUTPUT_LIGHT).and(h -> !h.equals(input)));
    if (input == null || passed == null) {
      throw lacking(
          table,
          input == null
              ? "the input, such as 'Intensity' or 'Input power (mW)'"
              : "the light that passes, such as 'Transmission' or 'Output power (mW)'");
    }
    boolean isOutput = passed.quantity() == Quantity.OUTPUT_LIGHT;
    String role = isOutput ? "output" : "transmission";
    notes.accept(path + ": " + input + " as the input, and " + passed + " as the " + role);
    double[] in = table.linear(input);
    double[] out = light(table, passed);
    boolean absolute =
        !passed.has("norm\\w*|rel(ative)?") && !passed.unit().matches("a\\.? ?u\\.?|arb.*|norm.*");
    if (isOutput) {
      require(
          passed.unit().equals(input.unit())
              || !passed.unit().isEmpty()
              || !passed.words().equals("output"),
          passed + " may be a power or a transmission; give its unit, or head it 'Transmission'");
      absolute &=
          passed.unit().equals(input.unit()) || (passed.isInWattsOrDbm() && input.isInWattsOrDbm());
    }
    int[] lit = IntStream.range(0, in.length).filter(i -> !isOutput || in[i] != 0).toArray();
    if (lit.length < in.length) {
      notes.accept(path + ": rows with no input have no transmission, and are left out");
    }
    // I_s keeps the file's unit, or is in mW for dBm.
    double unit =
        input.unit().equals("dbm") ? 1e-3 : input.unit().startsWith("db") ? 1 : input.linear(1);
    return new AbsorberSweep(
        Arrays.stream(lit).mapToDouble(i -> in[i] / unit).toArray(),
        Arrays.stream(lit).mapToDouble(i -> isOutput ? out[i] / in[i] : out[i]).toArray(),
        absolute,
        input.isInWattsOrDbm() ? 1000 * unit : Double.NaN);
  }

  /** A column in V, mA or mW, which is also its unit if it states none. */
  private static double @Nullable [] electrical(
      SweepTable table, @Nullable Column column, String unit, List<String> taken) {
    if (column == null) {
      return null;
    }
    Column wanted = Column.of(unit);
    column.requireUnit(wanted.unit().charAt(wanted.unit().length() - 1));
    String name = unit.equals("V") ? "voltage" : unit.equals("mA") ? "current" : "heater's power";
    taken.add(column + " as the " + name + (column.unit().isEmpty() ? " in " + unit : ""));
    if (!column.unit().isEmpty()) {
      return Arrays.stream(table.linear(column)).map(v -> v / wanted.linear(1)).toArray();
    }
    double[] values = table.values(column);
    double top = Arrays.stream(values).map(Math::abs).max().orElse(0);
    // Heaters take up to about 1 W and 0.2 A, and down to about 1 mW and 0.2 mA.
    require(
        unit.equals("V") ? top <= 100 : top > (unit.equals("mW") ? 1 : 0.2),
        column + " may not be in " + unit + "; put its unit in the heading, in brackets");
    return values;
  }

  /** Light on a linear scale. */
  private static double[] light(SweepTable table, Column column) {
    if (column.quantity() != Quantity.LOSS) {
      return table.linear(column);
    }
    require(column.unit().equals("db"), "the unit of " + column + " must be dB");
    // Labs write a loss with either sign.
    double[] decibels = table.values(column);
    double sign = StatUtils.max(decibels) <= 0 ? 1 : -1;
    return Arrays.stream(decibels).map(loss -> column.linear(sign * loss)).toArray();
  }

  private static boolean followsSquare(SweepTable table, Column power, Column drive) {
    double[] squares = Arrays.stream(table.values(drive)).map(v -> v * v).toArray();
    return squares.length > 2
        && new PearsonsCorrelation().correlation(squares, table.values(power)) > 0.998;
  }

  /** The one column that passes the first test that any passes. A reading beats a set point. */
  @SafeVarargs
  private static @Nullable Column find(SweepTable table, String what, Predicate<Column>... tests) {
    for (Predicate<Column> test : tests) {
      List<Column> found = new ArrayList<>(table.headings().stream().filter(test).toList());
      Predicate<Column> setPoint = h -> h.has("[vi]?set\\w*|target|command\\w*");
      if (!found.stream().allMatch(setPoint)) {
        found.removeIf(setPoint);
      }
      if (!found.isEmpty()) {
        require(found.size() == 1, "each of " + found + " could be " + what + "; keep one of them");
        return found.get(0);
      }
    }
    return null;
  }

  private static Predicate<Column> is(Quantity quantity) {
    return heading -> heading.quantity() == quantity;
  }

  private static InputException lacking(SweepTable table, String what) {
    return new InputException("none of the headings " + table.headings() + " names " + what);
  }
}
