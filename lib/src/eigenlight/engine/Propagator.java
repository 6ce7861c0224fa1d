package eigenlight.engine;

import static eigenlight.engine.Tiles.ROW;

import eigenlight.optics.ChipDesign;
import eigenlight.optics.Hardware;
import eigenlight.optics.Layer;
import eigenlight.optics.Section;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A bare chip on the engine, with other phases for every sample, and the derivatives that a fit to
 * readings needs. Give each thread its own, as a backward pass belongs to the last forward one.
 *
 * <p>Every table is {@code [row][sample]}. A complex number takes two rows: real, then imaginary.
 * Phases are taken as given, with no DAC, and gain layers pass the light unchanged.
 */
public final class Propagator {
  /** The most samples in one call. */
  public static final int CAPACITY = 64;

  private final ChipDesign chip;
  private final Workspace work;
  private final Circuit circuit;
  private final Stage chain;
  private final int ports;
  private final List<Integer> beyond = new ArrayList<>();
  private final int arms;
  private final int elementRows;
  private final double[] designedSources;
  // The sources before and after the hardware's factors.
  private final float[][] given;
  private final float[][] entering;
  private Hardware hardware = Hardware.IDEAL;
  private int count;

  public Propagator(ChipDesign chip) {
    this(chip, chip.sections().size());
  }

  /**
   * Only the chip's first sections, with every channel that leaves them as a port. The tables of
   * phases still have a row for each of the chip's heaters.
   */
  public Propagator(ChipDesign chip, int sections) {
    this.chip = chip;
    work = new Workspace(chip, chip.mesh().count(Layer.Kind.GAIN), CAPACITY);
    Arrays.fill(work.values, 1);
    circuit = new Circuit(work, 0, chip.heaters(), 0, true);
    chain = new Chain(circuit.stages.subList(0, sections));
    ports = sections == 0 ? chip.sources() : chip.sections().get(sections - 1).outputs();
    for (Section later : chip.sections().subList(sections, chip.sections().size())) {
      beyond.addAll(later.heaters());
    }
    arms = chip.arms();
    elementRows = work.elements.length * circuit.shared.length;
    designedSources = new double[chip.sources()];
    Arrays.setAll(designedSources, chip::sourceField);
    given = work.tile(2 * chip.sources());
    entering = work.tile(2 * chip.sources());
    use(Hardware.IDEAL);
  }

  /** Takes on one chip's departures from the design, cheaply enough for every step of a fit. */
  public synchronized void use(Hardware other) {
    circuit.use(other);
    chain.prepare();
    hardware = other;
  }

  /** Two for each arm's factor, two for each source's, and one for each element's parameters. */
  public int hardwareRows() {
    return 2 * arms + 2 * chip.sources() + elementRows;
  }

  /**
   * Works out the fields at the ports.
   *
   * @param phases radians, a row for each heater
   * @param sources the field at each source, or null for the design's own. The hardware's factors
   *     multiply them.
   */
  public synchronized void forward(
      float[][] phases, float @Nullable [][] sources, int samples, float[][] fields) {
    if (samples < 1 || samples > CAPACITY) {
      throw new IllegalArgumentException("1 to " + CAPACITY + " samples fit, not " + samples);
    }
    count = samples;
    write(phases, chip.heaters(), circuit.shifters.phases);
    for (int b = 0; b < Tiles.blocks(count); b++) {
      for (Map.Entry<Integer, Double> stuck : hardware.stuckHeaters().entrySet()) {
        int at = stuck.getKey() * ROW;
        Tiles.fill(circuit.shifters.phases[b], at, at + ROW, stuck.getValue().floatValue());
      }
      circuit.shifters.update(b);
    }
    light(sources);
    requireRows(fields, 2 * ports);
    read(chain.forward(entering, Tiles.blocks(count)), fields, 0, fields.length);
  }

  /**
   * From a loss's derivatives by the last {@link #forward}'s fields to those by the phases and, if
   * asked, by the hardware, in the order of {@link #hardwareRows}. It may be called again.
   */
  public synchronized void backward(
      float[][] byFields, float[][] byPhases, float @Nullable [][] byHardware) {
    if (count == 0) {
      throw new IllegalStateException("a backward pass needs a forward one");
    }
    float[][] gradient = work.spare(entering);
    write(byFields, 2 * ports, gradient);
    circuit.probes.active = byHardware != null;
    gradient = chain.backward(gradient, Tiles.blocks(count));
    requireRows(byPhases, chip.heaters());
    read(circuit.shifters.phases, byPhases, 0, byPhases.length);
    for (int heater : hardware.stuckHeaters().keySet()) {
      Arrays.fill(byPhases[heater], 0, count, 0);
    }
    for (int heater : beyond) {
      Arrays.fill(byPhases[heater], 0, count, 0);
    }
    if (byHardware != null) {
      requireRows(byHardware, hardwareRows());
      read(circuit.probes.byArm, byHardware, 0, 2 * arms);
      for (int row = 0; row < 2 * chip.sources(); row += 2) {
        for (int s = 0; s < count; s++) {
          float re = Tiles.get(given, row, s);
          float im = Tiles.get(given, row + 1, s);
          float gRe = Tiles.get(gradient, row, s);
          float gIm = Tiles.get(gradient, row + 1, s);
          byHardware[2 * arms + row][s] = re * gRe + im * gIm;
          byHardware[2 * arms + row + 1][s] = re * gIm - im * gRe;
        }
      }
      read(circuit.probes.byElement, byHardware, hardwareRows() - elementRows, elementRows);
    }
  }

  private void light(float @Nullable [][] sources) {
    if (sources != null) {
      write(sources, 2 * designedSources.length, given);
    }
    for (int source = 0; source < designedSources.length; source++) {
      float x = (float) hardware.sourceRe(source);
      float y = (float) hardware.sourceIm(source);
      int at = source * Tiles.CHANNEL;
      for (int b = 0; b < Tiles.blocks(count); b++) {
        if (sources == null) {
          Tiles.fill(given[b], at, at + ROW, (float) designedSources[source]);
          Tiles.fill(given[b], at + ROW, at + 2 * ROW, 0);
        }
        for (int i = at; i < at + ROW; i++) {
          float re = Tiles.at(given[b], i);
          float im = Tiles.at(given[b], i + ROW);
          Tiles.put(entering[b], i, re * x - im * y);
          Tiles.put(entering[b], i + ROW, re * y + im * x);
        }
      }
    }
  }

  private void write(float[][] table, int rows, float[][] tile) {
    requireRows(table, rows);
    for (int from = 0; from < count; from += ROW) {
      int samples = Math.min(ROW, count - from);
      for (int row = 0; row < rows; row++) {
        Tiles.write(table[row], from, tile[from / ROW], row * ROW, samples);
        // Stale numbers in the padding could grow or go subnormal, which is slow.
        Tiles.fill(tile[from / ROW], row * ROW + samples, (row + 1) * ROW, 0);
      }
    }
  }

  private void read(float[][] tile, float[][] table, int firstRow, int rows) {
    for (int from = 0; from < count; from += ROW) {
      int samples = Math.min(ROW, count - from);
      for (int row = 0; row < rows; row++) {
        Tiles.read(tile[from / ROW], row * ROW, table[firstRow + row], from, samples);
      }
    }
  }

  private static void requireRows(float[][] table, int rows) {
    if (table.length != rows) {
      throw new IllegalArgumentException("a table needs " + rows + " rows, not " + table.length);
    }
  }
}
