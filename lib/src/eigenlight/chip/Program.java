package eigenlight.chip;

import eigenlight.chip.fit.HeaterPlan;
import eigenlight.io.InputException;
import eigenlight.io.Text;
import eigenlight.optics.ChipDesign;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.math3.complex.Complex;

/**
 * The heater settings that make a calibrated chip apply a unitary, or give its ports chosen shares
 * of the power: {@code twin.program(unitary)} or {@code twin.program(1, 0, 0, 1)}. Immutable.
 */
public final class Program {
  /** How far the rows' inner products may be from 0 and 1, to allow for rounded decimals. */
  private static final double UNITARY_WITHIN = 0.02;

  private final Twin twin;
  private final double[] settings;
  private final double fidelity;
  private final double amplitudeFidelity;

  /** For each reading that tests the program, the inputs lit and the amplitudes wanted. */
  private final List<List<Integer>> lit;

  private final double[][] amplitudes;

  private Program(
      Twin twin, HeaterPlan.Found found, List<List<Integer>> lit, double[][] amplitudes) {
    this.twin = twin;
    this.lit = lit;
    this.amplitudes = amplitudes;
    settings = twin.settingsOf(found.drives());
    // An independent error e lowers the fidelity by e², and that of the magnitudes by half as much.
    double missed = twin.error() * twin.error();
    fidelity = Math.min(1, found.fidelity()) * (1 - missed);
    amplitudeFidelity = Math.min(1, found.amplitudeFidelity()) * (1 - missed / 2);
  }

  static Program ofUnitary(Twin twin, Complex[][] unitary) {
    ChipDesign design = twin.design();
    InputException.require(
        design.isSwitched() && design.nonlinearElements() == 0,
        "a unitary needs the twin of a linear mesh with \"lit\": \"switched\", as only readings"
            + " of every input show the whole matrix; this one can be set to output powers");
    InputException.require(
        twin.darkPorts().isEmpty(), "the ports " + twin.darkPorts() + " are dark");
    int size = design.inputs();
    InputException.require(
        design.ports() == size, "a unitary needs as many watched ports as there are inputs");
    InputException.require(
        unitary.length == size && Arrays.stream(unitary).allMatch(row -> row.length == size),
        Text.format("this mesh needs a unitary of %d rows and %d columns", size, size));
    requireUnitary(unitary);
    List<List<Integer>> each = IntStream.range(0, size).mapToObj(List::of).toList();
    each.forEach(twin.coverage::requireKnown);
    double[][] amplitudes = new double[size][];
    Arrays.setAll(
        amplitudes, input -> Arrays.stream(unitary).mapToDouble(row -> row[input].abs()).toArray());
    return new Program(twin, twin.plan(each).forMatrix(unitary), each, amplitudes);
  }

  static Program ofPowers(Twin twin, List<Integer> lit, double[] shares) {
    twin.coverage.requireKnown(lit);
    InputException.require(!lit.isEmpty(), "at least one input must be lit");
    InputException.require(
        Arrays.stream(shares).allMatch(share -> share >= 0 && Double.isFinite(share))
            && Arrays.stream(shares).sum() > 0,
        "the powers must be on a linear scale, with none negative and not all zero");
    int ports = twin.design().ports();
    InputException.require(
        shares.length == ports,
        "this chip needs " + ports + " powers, one for each port, not " + shares.length);
    double[] gains = IntStream.range(0, ports).mapToDouble(twin::gain).toArray();
    double[][] amplitudes = {Arrays.stream(shares).map(Math::sqrt).toArray()};
    HeaterPlan plan = twin.plan(List.of(lit));
    // A detector reads low when it is bright, so a first search finds each port's level.
    double[] first = twin.settingsOf(plan.forPowers(lit, shares, gains).drives());
    double[] watts = twin.predict(first, lit);
    for (int port = 0; port < gains.length; port++) {
      boolean bright = watts[port] > 0.01 * Arrays.stream(watts).sum();
      double intensity = twin.intensity(port, watts[port]);
      gains[port] = bright && intensity > 0 ? watts[port] / intensity : gains[port];
    }
    HeaterPlan.Found found = plan.forPowers(lit, shares, gains);
    return new Program(twin, found, List.of(List.copyOf(lit)), amplitudes);
  }

  /**
   * For each heater, in the twin's {@link Twin#control}: the unit of the chip's drive, or of its
   * log.
   */
  public double[] settings() {
    return settings.clone();
  }

  /** The volts for each heater. */
  public double[] volts() {
    twin.requireControl(Control.VOLTS);
    return settings();
  }

  /**
   * What the twin expects of |Tr(T†U)| / (‖T‖·‖U‖), for the target T and the chip's matrix U, with
   * the best phase on each port and input. Its own held-out error is allowed for.
   */
  public double fidelity() {
    return fidelity;
  }

  /**
   * The same for the magnitudes of T and U alone, which is the figure that power meters can test.
   */
  public double amplitudeFidelity() {
    return amplitudeFidelity;
  }

  /**
   * The amplitude fidelity on a chip: one reading for powers, or one for each input of a unitary.
   */
  public double measure(Chip chip) {
    return measure(ChipRun.start(chip, twin, note -> {}));
  }

  /** The same within a run that has begun, which spares the readings that confirm the chip. */
  public double measure(ChipRun run) {
    double overlap = 0;
    double measured = 0;
    double wanted = 0;
    for (int i = 0; i < lit.size(); i++) {
      double[] watts = run.readAt(settings(), lit.get(i));
      for (int port = 0; port < watts.length; port++) {
        // A matrix is the mesh's own, so the couplings that the twin found are taken out.
        double power =
            lit.size() == 1
                ? watts[port]
                : twin.intensity(port, watts[port])
                    / Math.pow(twin.device.hardware().sourceRe(i), 2);
        overlap += amplitudes[i][port] * Math.sqrt(Math.max(0, power));
        measured += Math.max(0, power);
        wanted += amplitudes[i][port] * amplitudes[i][port];
      }
    }
    return measured > 0 ? overlap / Math.sqrt(measured * wanted) : 0;
  }

  private static void requireUnitary(Complex[][] matrix) {
    for (int a = 0; a < matrix.length; a++) {
      for (int b = a; b < matrix.length; b++) {
        Complex product = Unitaries.innerProduct(matrix[a], matrix[b]);
        if (!(product.subtract(a == b ? 1 : 0).abs() <= UNITARY_WITHIN)) {
          throw new InputException(
              Text.format(
                  "the matrix is not unitary: the inner product of rows %d and %d has the size"
                      + " %s, not %d",
                  a, b, Text.rounded(product.abs(), 3), a == b ? 1 : 0));
        }
      }
    }
  }

  @Override
  public String toString() {
    return Text.format(
        "Settings of %d heaters, for which the twin expects a fidelity of %.3f%% (amplitudes alone:"
            + " %.3f%%)",
        settings.length, 100 * fidelity, 100 * amplitudeFidelity);
  }
}
