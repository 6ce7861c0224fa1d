package eigenlight.engine;

import static org.junit.jupiter.api.Assertions.assertEquals;

import eigenlight.optics.ChipDesign;
import eigenlight.optics.Hardware;
import eigenlight.optics.Mesh;
import eigenlight.optics.PlainModel;
import eigenlight.optics.RandomOptics;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.commons.math3.complex.Complex;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PropagatorTest {
  @Property(tries = 40, seed = "1")
  void fieldsAndDerivativesMatchThePlainModel(@ForAll long seed) {
    Random random = new Random(seed);
    Mesh mesh = RandomOptics.mesh(3 + random.nextInt(4), 3, random);
    ChipDesign chip = RandomOptics.chip(mesh, random.nextBoolean(), random);
    Hardware hardware = RandomOptics.hardware(chip, random);
    int count = 1 + random.nextInt(Propagator.CAPACITY);
    float[][] phases = RandomOptics.rows(chip.heaters(), count, random);
    float[][] sources = RandomOptics.rows(2 * chip.sources(), count, random);
    float[][] weights = RandomOptics.rows(2 * chip.ports(), count, random);
    float[][] fields = new float[weights.length][count];
    Propagator propagator = new Propagator(chip);
    propagator.use(hardware);
    float[][] byPhases = new float[phases.length][count];
    float[][] byHardware = new float[propagator.hardwareRows()][count];
    propagator.forward(phases, sources, count, fields);
    propagator.backward(fields, byPhases, null);
    propagator.backward(weights, byPhases, byHardware);

    int s = count - 1;
    Probe probe = new Probe(chip, column(sources, s), column(weights, s));
    double[] angles = column(phases, s);
    double[] ours = column(fields, s);
    double sum = 0;
    for (int row = 0; row < ours.length; row++) {
      sum += ours[row] * weights[row][s];
    }
    assertEquals(probe.sum(hardware, angles), sum, 1e-4, chip::toString);
    int heater = random.nextInt(angles.length);
    assertDerivative(byPhases[heater][s], h -> probe.sum(hardware, moved(angles, heater, h)));
    double[] arms = new double[2 * chip.arms()];
    Arrays.setAll(arms, i -> i % 2 == 0 ? hardware.armRe(i / 2) : hardware.armIm(i / 2));
    for (int row : random.ints(4, 0, arms.length).toArray()) {
      assertDerivative(
          byHardware[row][s], h -> probe.sum(hardware.withArms(moved(arms, row, h)), angles));
    }
    double[] lit = new double[2 * chip.sources()];
    Arrays.setAll(lit, i -> i % 2 == 0 ? hardware.sourceRe(i / 2) : hardware.sourceIm(i / 2));
    int row = random.nextInt(lit.length);
    assertDerivative(
        byHardware[arms.length + row][s],
        h -> probe.sum(hardware.withSources(moved(lit, row, h)), angles));
    double[] law = chip.nonlinearity().values();
    for (int k : chip.nonlinearElements() > 0 ? List.of(0, law.length - 1) : List.<Integer>of()) {
      assertDerivative(
          byHardware[arms.length + lit.length + k][s],
          h -> probe.sum(hardware.withElement(0, moved(law, k, h)), angles));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"2 clements", "7 clements", "8 m8", "3 reck", "8 reck", "5 u2"})
  void meshesAreUnitaryAndAgreeWithThePlainModel(String shape) {
    ChipDesign chip = ChipDesign.of(shape).switched();
    int modes = chip.inputs();
    double[] angles = new Random(1).doubles(chip.heaters(), -7, 7).toArray();
    float[][] phases = new float[angles.length][modes];
    for (int heater = 0; heater < angles.length; heater++) {
      Arrays.fill(phases[heater], (float) angles[heater]);
    }
    float[][] sources = new float[2 * modes][modes];
    for (int input = 0; input < modes; input++) {
      sources[2 * input][input] = 1;
    }
    float[][] u = new float[2 * modes][modes];
    new Propagator(chip).forward(phases, sources, modes, u);
    for (int a = 0; a < modes; a++) {
      Complex[] plain =
          PlainModel.of(chip, Hardware.IDEAL).ports(complex(column(sources, a)), angles);
      Complex[] ours = complex(column(u, a));
      for (int b = 0; b < modes; b++) {
        assertEquals(0, plain[b].subtract(ours[b]).abs(), 1e-5);
        Complex[] other = complex(column(u, b));
        Complex overlap = Complex.ZERO;
        for (int port = 0; port < modes; port++) {
          overlap = overlap.add(ours[port].conjugate().multiply(other[port]));
        }
        assertEquals(0, overlap.subtract(a == b ? 1 : 0).abs(), 1e-5);
      }
    }
  }

  /** A weighted sum of the plain model's fields. */
  private static final class Probe {
    private final ChipDesign chip;
    private final Complex[] sources;
    private final Complex[] weights;

    Probe(ChipDesign chip, double[] sources, double[] weights) {
      this.chip = chip;
      this.sources = complex(sources);
      this.weights = complex(weights);
    }

    double sum(Hardware hardware, double[] phases) {
      Complex[] fields = PlainModel.of(chip, hardware).ports(sources, phases);
      double sum = 0;
      for (int port = 0; port < fields.length; port++) {
        sum += fields[port].multiply(weights[port].conjugate()).getReal();
      }
      return sum;
    }
  }

  private static void assertDerivative(double actual, DoubleUnaryOperator function) {
    double expected = (function.applyAsDouble(1e-7) - function.applyAsDouble(-1e-7)) / 2e-7;
    assertEquals(expected, actual, 1e-4 + 1e-3 * Math.abs(expected));
  }

  private static double[] moved(double[] values, int index, double by) {
    double[] copy = values.clone();
    copy[index] += by;
    return copy;
  }

  private static double[] column(float[][] table, int sample) {
    return Arrays.stream(table).mapToDouble(row -> row[sample]).toArray();
  }

  private static Complex[] complex(double[] parts) {
    Complex[] numbers = new Complex[parts.length / 2];
    Arrays.setAll(numbers, i -> new Complex(parts[2 * i], parts[2 * i + 1]));
    return numbers;
  }
}
