package eigenlight.chip.fit;

import static org.apache.commons.math3.complex.ComplexUtils.polar2Complex;

import com.google.common.primitives.Doubles;
import eigenlight.optics.ChipDesign;
import eigenlight.optics.Section;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import org.apache.commons.math3.complex.Complex;
import org.apache.commons.math3.util.MathArrays;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.NormOps_DDRM;

/**
 * A start for a mesh of multiport couplers whose heaters were swept one at a time about a base
 * setting. Annealing seldom finds such a chip, but each layer can be worked out alone.
 *
 * <p>Let y be a port's field at the base, taken as real, and a the part of it that passes one
 * heater. That heater's sweep reads |y − a + a·e^(iθ)|², a fringe that gives a up to a choice of
 * two roots. The right roots make a layer's parts add up to y, and make its heaters' columns of
 * parts orthogonal, as no light is lost. Each coupler is then what turns one layer's columns into
 * the next layer's.
 */
final class MultiportSweeps {
  /** A fringe has three coefficients, so a sweep needs more settings than that. */
  private static final int LEAST_SWEEP = 5;

  /** Efficiencies are tried in steps of this factor: so many for all heaters, and for each. */
  private static final double STEP = 1.02;

  private static final int COMMON_STEPS = 45;
  private static final int OWN_STEPS = 6;

  /** The choice of roots is annealed for so many flips of each. */
  private static final int FLIPS = 60;

  /** Crosstalk bends a fringe by up to this share, so each solution varies it and tries anew. */
  private static final double MOST_JITTER = 0.04;

  private final FittedChip start;
  private final Observations readings;
  private final int size;

  /** Each heater's commonest drive, and the readings in which no other heater is off its own. */
  private final double[] base;

  private final int[][] sweeps;

  /** Whether the chip is a chain of full multiports, and most of its heaters were swept. */
  static boolean suit(FittedChip chip, Observations readings) {
    ChipDesign design = chip.design();
    List<Integer> all = IntStream.range(0, design.ports()).boxed().toList();
    List<Section.Coupler> whole = List.of(new Section.Coupler(all, all));
    return !design.isSwitched()
        && chip.layout.optics.multiports.size() == design.sections().size()
        && design.sections().stream()
            .allMatch(section -> section.shifted().equals(all) && section.couplers().equals(whole))
        && readings.litPorts().length == design.ports()
        && 2 * new MultiportSweeps(chip, readings).swept().count() > design.heaters();
  }

  /** {@code start} gives the meters. */
  MultiportSweeps(FittedChip start, Observations readings) {
    this.start = start;
    this.readings = readings;
    size = start.layout.ports;
    base = new double[start.layout.heaters];
    int[] moved = new int[readings.count];
    for (int heater = 0; heater < base.length; heater++) {
      float[] drives = readings.drives[heater];
      base[heater] = commonest(places().mapToDouble(at -> drives[at]).sorted().toArray());
      for (int at = 0; at < moved.length; at++) {
        moved[at] += isMoved(heater, at) ? 1 : 0;
      }
    }
    sweeps = new int[base.length][];
    Arrays.setAll(sweeps, h -> places().filter(at -> moved[at] == 1 && isMoved(h, at)).toArray());
  }

  FittedChip solve(SplittableRandom random) {
    double common = best(1, COMMON_STEPS, e -> swept().mapToDouble(h -> fringe(h, e).misfit).sum());
    double[] values = start.values();
    List<Section> sections = start.design().sections();
    Complex[][] later = new Complex[size][size];
    for (int i = 0; i < size * size; i++) {
      later[i / size][i % size] = i / size == i % size ? Complex.ONE : Complex.ZERO;
    }
    for (int layer = sections.size() - 1; layer >= 0; layer--) {
      Complex[][] columns = columns(sections.get(layer).heaters(), common, random);
      Complex[] matrix = new Complex[size * size];
      for (int i = 0; i < matrix.length; i++) {
        Complex[] output = later[i % size];
        double norm = Math.sqrt(inner(output, output).abs() + Double.MIN_NORMAL);
        matrix[i] = inner(output, columns[i / size]).divide(norm);
      }
      start.layout.optics.multiports.get(layer).setNearestUnitary(values, matrix);
      later = columns;
    }
    FittedChip device = start.with(values).with(ParameterGroup.EFFICIENCY, common - 1);
    // The matrices have taken up every phase at the base setting.
    double[] phases = device.phases(MathArrays.ebeAdd(base, readings.meanDrives));
    return device.plus(ParameterGroup.OFFSETS, -1, phases);
  }

  /** The rows of {@code terms} multiply 1, cos θ and sin θ, and it has a column for each port. */
  private record Fringe(DMatrixRMaj terms, double misfit) {}

  private Fringe fringe(int heater, double efficiency) {
    DMatrixRMaj waves = new DMatrixRMaj(sweeps[heater].length, 3);
    for (int i = 0; i < waves.numRows; i++) {
      double drive = readings.drives[heater][sweeps[heater][i]] - base[heater];
      waves.set(i, 0, 1);
      waves.set(i, 1, Math.cos(Math.PI * efficiency * drive));
      waves.set(i, 2, Math.sin(Math.PI * efficiency * drive));
    }
    DMatrixRMaj misses = powers(sweeps[heater]);
    DMatrixRMaj terms = new DMatrixRMaj(3, size);
    CommonOps_DDRM.solve(waves, misses, terms);
    CommonOps_DDRM.multAdd(-1, waves, terms, misses);
    return new Fringe(terms, Math.pow(NormOps_DDRM.normF(misses), 2));
  }

  /** The parts a of one layer's heaters, as {@code [heater][port]}. */
  private Complex[][] columns(List<Integer> heaters, double common, SplittableRandom random) {
    Complex[][] chosen = new Complex[size][size];
    Complex[][] others = new Complex[size][size];
    double[] basePowers = new double[size];
    double jitter = random.nextDouble(MOST_JITTER);
    for (int k = 0; k < size; k++) {
      int heater = heaters.get(k);
      DMatrixRMaj terms =
          !isSwept(heater)
              ? new DMatrixRMaj(3, size)
              : fringe(heater, best(common, OWN_STEPS, e -> fringe(heater, e).misfit)).terms;
      for (int port = 0; port < size; port++) {
        // The fringe's mean is |a|² + |y − a|², and its cross term c = a·conj(y − a) = a·y − |a|².
        double mean = Math.max(0, terms.get(0, port)) * (1 + jitter * random.nextGaussian());
        Complex cross = new Complex(terms.get(1, port) / 2, -terms.get(2, port) / 2);
        double gap = Math.sqrt(Math.max(0, mean * mean - 4 * Math.pow(cross.abs(), 2)));
        chosen[k][port] = part(cross, (mean - gap) / 2);
        others[k][port] = part(cross, (mean + gap) / 2);
        basePowers[port] += Math.max(0, mean + terms.get(1, port)) / size;
      }
    }
    double cost = mismatch(chosen, basePowers);
    int flips = FLIPS * size * size;
    for (int flip = 0; flip < flips; flip++) {
      int k = random.nextInt(size);
      int port = random.nextInt(size);
      Complex before = chosen[k][port];
      chosen[k][port] = others[k][port];
      double after = mismatch(chosen, basePowers);
      if (after < cost * (1 + random.nextExponential() * (flips - flip) / flips)) {
        cost = after;
        others[k][port] = before;
      } else {
        chosen[k][port] = before;
      }
    }
    return chosen;
  }

  private static Complex part(Complex cross, double square) {
    return polar2Complex(Math.sqrt(square), cross.add(square).getArgument());
  }

  private double mismatch(Complex[][] columns, double[] basePowers) {
    double cost = 0;
    for (int i = 0; i < size; i++) {
      Complex sum = new Complex(-Math.sqrt(basePowers[i]));
      for (int k = 0; k < size; k++) {
        sum = sum.add(columns[k][i]);
        cost += k < i ? size * Math.pow(inner(columns[k], columns[i]).abs(), 2) : 0;
      }
      cost += Math.pow(sum.abs(), 2);
    }
    return cost;
  }

  /** Σ conj(a)·b. */
  private static Complex inner(Complex[] a, Complex[] b) {
    Complex sum = Complex.ZERO;
    for (int i = 0; i < a.length; i++) {
      sum = sum.add(a[i].conjugate().multiply(b[i]));
    }
    return sum;
  }

  /** The efficiency of least misfit, within so many steps of a guess. */
  private static double best(double guess, int steps, DoubleUnaryOperator misfit) {
    double[] misfits = new double[2 * steps + 1];
    Arrays.setAll(misfits, i -> misfit.applyAsDouble(guess * Math.pow(STEP, i - steps)));
    return guess * Math.pow(STEP, Doubles.indexOf(misfits, Doubles.min(misfits)) - steps);
  }

  /** Each port's intensity in the readings at these places. */
  private DMatrixRMaj powers(int[] places) {
    DMatrixRMaj powers = new DMatrixRMaj(places.length, size);
    for (int i = 0; i < places.length; i++) {
      for (int port = 0; port < size; port++) {
        double watts = readings.meanWatts[port] * Noise.power(readings.amplitudes[port][places[i]]);
        powers.set(i, port, start.meter(port).intensity(watts));
      }
    }
    return powers;
  }

  /** The middle of the longest run of these sorted drives that are one setting. */
  private static double commonest(double[] sorted) {
    int longest = 0;
    double middle = sorted[0];
    for (int first = 0; first < sorted.length; first++) {
      while (first + longest < sorted.length
          && sorted[first + longest] - sorted[first] < Observations.STILL) {
        middle = sorted[first + longest++ / 2];
      }
    }
    return middle;
  }

  private boolean isMoved(int heater, int at) {
    return Math.abs(readings.drives[heater][at] - base[heater]) > Observations.STILL;
  }

  private boolean isSwept(int heater) {
    float[] drives = readings.drives[heater];
    return Arrays.stream(sweeps[heater]).mapToDouble(at -> drives[at]).distinct().count()
        >= LEAST_SWEEP;
  }

  private IntStream swept() {
    return IntStream.range(0, sweeps.length).filter(this::isSwept);
  }

  private IntStream places() {
    return IntStream.range(0, readings.count);
  }
}
