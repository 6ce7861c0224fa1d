package eigenlight.engine;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.primitives.Floats;
import eigenlight.optics.ChipDesign;
import eigenlight.optics.Hardware;
import eigenlight.optics.Loss;
import eigenlight.optics.Network;
import eigenlight.optics.Parameters;
import eigenlight.optics.Part;
import eigenlight.optics.PlainModel;
import eigenlight.optics.RandomOptics;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.commons.math3.complex.Complex;
import org.junit.jupiter.api.Test;

/** Several passes, against their equations written out around the plain model of the chip. */
class PassesTest {
  private static final int ROWS = 3;

  @Property(tries = 25, seed = "1")
  void lossAndGradientMatchThePlainEquations(@ForAll long seed) {
    Random random = new Random(seed);
    String shape = List.of("4 m4", "3 u2", "4 m2 a m2", "5 n2 c").get(random.nextInt(4));
    ChipDesign chip = ChipDesign.of(shape);
    Network network =
        Network.of(
                1 + random.nextInt(18),
                4,
                random.nextBoolean() ? chip : chip.lit(1),
                2 + random.nextInt(4))
            .withMemory(random.nextInt(5));
    Hardware hardware =
        random.nextBoolean() ? Hardware.IDEAL : RandomOptics.hardware(network.chip(), random);
    Parameters parameters = drawn(network, random);
    float[][] x = RandomOptics.rows(ROWS, network.features(), random);
    float[][] y = RandomOptics.rows(ROWS, network.outputs(), random);
    int size = ROWS * (1 + random.nextInt(15));
    Engine engine = new Engine(parameters, hardware, size, false);
    engine.load(
        Floats.concat(x),
        Floats.concat(y),
        IntStream.range(0, size).map(i -> i % ROWS).toArray(),
        0,
        size);
    engine.differentiate(Loss.SQUARED);
    double actual = engine.differentiate(Loss.SQUARED);

    double[] values = new double[engine.values().length];
    Arrays.setAll(values, i -> engine.values()[i]);
    PlainModel light = PlainModel.of(network.chip(), hardware);
    assertEquals(loss(network, light, values, x, y), actual, 1e-3 * actual, network.toString());
    for (Part part :
        List.of(Part.PHASES, Part.WEIGHTS, Part.WEIGHTS, Part.WEIGHTS, Part.PORT_SCALES)) {
      int i = part.start(network) + random.nextInt(part.size(network));
      values[i] += 1e-6;
      double above = loss(network, light, values, x, y);
      values[i] -= 2e-6;
      double derivative = (above - loss(network, light, values, x, y)) / 2e-6;
      values[i] += 1e-6;
      // The engine puts a stuck heater back after every step, whatever its gradient.
      if (derivative != 0 || hardware.stuckHeaters().isEmpty()) {
        assertEquals(derivative, engine.gradient()[i], 3e-3 * Math.abs(derivative) + 1e-4 * actual);
      }
    }
  }

  /**
   * With no weights the passes are independent, so the noise that is drawn has a known mean effect.
   */
  @Test
  void meterNoiseAddsItsVarianceToTheLoss() {
    Network network = Network.of(1, 1, ChipDesign.of("2 m").lit(0), 2);
    // Both ports read 128, which is the mean, and the output sums the four signals.
    Parameters balanced =
        Parameters.neutral(network).with(Part.PHASES, Math.PI / 2).with(Part.MEAN_INTENSITY, 128);
    Engine engine = new Engine(balanced, Hardware.IDEAL, 20_000, false);
    engine.load(new float[1], new float[1], new int[20_000], 0, 20_000);
    assertEquals(4 * 0.1 * 0.1, engine.differentiate(new Loss(0, 0.1)), 0.004);
  }

  /** Two nearly equal inputs leave a narrow valley, along which plain Adam only creeps. */
  @Test
  void stepsAlongPrincipalAxesCrossANarrowValley() {
    assertTrue(missAfterDescent(true) < 0.1 * missAfterDescent(false));
  }

  @Test
  void aRotationOntoTheAxesKeepsTheLengthAndIsUndone() {
    Random random = new Random(1);
    float[] gradient = RandomOptics.rows(1, 5 + 7 * 41, random)[0];
    GradientAxes axes = new GradientAxes(5, 7, 41);
    axes.observe(RandomOptics.rows(1, gradient.length, random)[0]);
    axes.refresh();
    float[] turned = gradient.clone();
    axes.rotate(turned, false);
    assertTrue(Math.abs(turned[9] - gradient[9]) > 1e-3);
    assertEquals(squares(gradient), squares(turned), 1e-2);
    axes.rotate(turned, true);
    assertArrayEquals(gradient, turned, 1e-4f);
  }

  // The loss is (a + b)² + 1e-4·(a − b − 1)², and the miss is that of a − b.
  private static double missAfterDescent(boolean alongAxes) {
    float[] factors = new float[Adam.padded(2)];
    Arrays.fill(factors, 1);
    Adam adam = new Adam(factors, 0.99);
    if (alongAxes) {
      adam.followAxesOf(0, 1, 2);
    }
    float[] w = new float[factors.length];
    Random random = new Random(1);
    for (int step = 0; step < 600; step++) {
      float steep = w[0] + w[1] + (float) random.nextGaussian();
      float shallow = 1e-4f * (w[0] - w[1] - 1);
      float[] gradient = Arrays.copyOf(new float[] {steep + shallow, steep - shallow}, w.length);
      adam.step(w, gradient, 0.02 * (1 - step / 600.0));
    }
    return Math.abs(w[0] - w[1] - 1);
  }

  private static double squares(float[] values) {
    return IntStream.range(0, values.length).mapToDouble(i -> values[i] * values[i]).sum();
  }

  private static Parameters drawn(Network network, Random random) {
    return RandomOptics.parameters(network, random)
        .with(Part.WEIGHTS, random.doubles(Part.WEIGHTS.size(network), -0.3, 0.3).toArray())
        .with(Part.LOG_OUTPUT_RATIO, -0.5)
        .with(Part.MEAN_INTENSITY, 90);
  }

  private static double loss(
      Network network, PlainModel light, double[] values, float[][] x, float[][] y) {
    int heaters = network.chip().heaters();
    int ports = network.chip().ports();
    double total = 0;
    for (int row = 0; row < x.length; row++) {
      List<Double> signals = new ArrayList<>();
      for (int pass = 0, weight = Part.WEIGHTS.start(network); pass < network.passes(); pass++) {
        List<Number> inputs = new ArrayList<>(Floats.asList(x[row]));
        inputs.addAll(
            signals.subList(ports * Math.max(0, pass - network.memory()), signals.size()));
        double[] phases = Arrays.copyOfRange(values, pass * heaters, (pass + 1) * heaters);
        for (int i = 0; i < heaters * inputs.size(); i++) {
          phases[i / inputs.size()] +=
              values[weight++] * inputs.get(i % inputs.size()).doubleValue();
        }
        for (Complex field : light.ports(phases)) {
          signals.add(PlainModel.power(field) / 90 - 1);
        }
      }
      for (int out = 0, scale = Part.PORT_SCALES.start(network); out < y[row].length; out++) {
        double miss = values[Part.PORT_OFFSETS.start(network) + out] - y[row][out];
        for (double signal : signals) {
          miss += Math.exp(-0.5) * values[scale++] * signal;
        }
        total += miss * miss / x.length;
      }
    }
    return total;
  }
}
