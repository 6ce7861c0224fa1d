package eigenlight.engine;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.primitives.Floats;
import eigenlight.Scripts;
import eigenlight.optics.ChipDesign;
import eigenlight.optics.Feed;
import eigenlight.optics.Hardware;
import eigenlight.optics.Layer;
import eigenlight.optics.Light;
import eigenlight.optics.Loss;
import eigenlight.optics.Mesh;
import eigenlight.optics.Network;
import eigenlight.optics.Parameters;
import eigenlight.optics.Part;
import eigenlight.optics.PlainModel;
import eigenlight.optics.RandomOptics;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EngineTest {
  private static final Loss OWN_LOSS =
      Loss.of((y, t) -> Math.hypot(1, y - t), (y, t) -> (y - t) / Math.hypot(1, y - t));

  @Property(tries = 120, seed = "1")
  void gradientsMatchFiniteDifferencesOfThePlainModel(@ForAll long seed) {
    Random random = new Random(seed);
    Network network = RandomOptics.network(random);
    Hardware hardware =
        random.nextBoolean() ? Hardware.IDEAL : RandomOptics.hardware(network.chip(), random);
    Parameters parameters = RandomOptics.parameters(network, random);
    // No multiple of a lane count, and on both sides of a tile and of collapsing. Five rows repeat,
    // which keeps the plain model quick.
    int size = new int[] {5, 35, 135, 605}[random.nextInt(4)];
    double skip = network.feed() != Feed.PHASES && random.nextInt(3) == 0 ? 0.25 : 0;
    Loss loss = List.of(Loss.SQUARED, new Loss(0.3, 0.2), OWN_LOSS).get(random.nextInt(3));
    float[][] features = RandomOptics.rows(5, network.features(), random);
    float[][] targets = RandomOptics.rows(5, network.outputs(), random);

    Engine engine = new Engine(parameters, hardware, size, skip > 0);
    engine.setSkipWeight(skip);
    int[] sequence = IntStream.range(0, size).map(i -> i % 5).toArray();
    engine.load(Floats.concat(features), Floats.concat(targets), sequence, 0, size);
    engine.differentiate(loss);
    // A second pass shows anything that the first left behind.
    double actual = engine.differentiate(loss);

    double[] values = new double[engine.values().length];
    Arrays.setAll(values, i -> engine.values()[i]);
    PlainModel plain = new PlainModel(network, hardware, values, skip);
    assertEquals(plain.loss(features, targets, loss), actual, 2e-4 * actual, network.toString());
    // The nonlinearity's first parameter follows the network's.
    List<Integer> probed = new ArrayList<>(List.of(parameters.flat().length));
    for (Part part : Part.values()) {
      for (int k = 0; part != Part.GAINS && k < Math.min(3, part.size(network)); k++) {
        probed.add(part.start(network) + random.nextInt(part.size(network)));
      }
    }
    for (int i : probed) {
      values[i] += 1e-7;
      double above = plain.loss(features, targets, loss);
      values[i] -= 2e-7;
      double derivative = (above - plain.loss(features, targets, loss)) / 2e-7;
      values[i] += 1e-7;
      // The engine puts a stuck heater back after every step, whatever its gradient.
      if (derivative != 0 || hardware.stuckHeaters().isEmpty()) {
        double tolerance = 1e-3 * Math.abs(derivative) + 5e-5 * actual;
        assertEquals(derivative, engine.gradient()[i], tolerance, i + " of " + network);
      }
    }
  }

  @Property(tries = 60, seed = "2")
  void noPassiveLayerAddsPowerAndCouplersLoseNone(@ForAll long seed) {
    Random random = new Random(seed);
    Network network = Network.of(3, RandomOptics.mesh(3 + random.nextInt(8), 3, random));
    Light light =
        light(RandomOptics.parameters(network, random), RandomOptics.rows(1, 6, random)[0]);
    List<Layer> layers = network.mesh().layers();
    for (int i = 0; i < layers.size(); i++) {
      double ratio = light.power(i + 1) / light.power(i);
      switch (layers.get(i).kind()) {
        case COUPLERS, MZIS, MULTIPORT -> assertEquals(1, ratio, 1e-5);
        case NONLINEAR -> assertTrue(ratio > 0.0599 && ratio < 0.1481, "transmission " + ratio);
        case NARROW, WIDEN -> assertTrue(ratio < 1 + 1e-5, "ratio " + ratio);
        case GAIN -> assertEquals(3, ratio, 1e-4);
      }
    }
  }

  @Test
  void gainLayersConvergeOnTheirLevel() {
    Network network = Network.of(2, Mesh.parse("12 n8 g"));
    Engine engine =
        new Engine(RandomOptics.parameters(network, new Random(3)), Hardware.IDEAL, 1, false);
    float[] elements = {1, 2, 3};
    engine.load(elements, new float[2], new int[1], 0, 1);
    engine.steerGains(0.5, 1);
    for (int step = 0; step < 40; step++) {
      engine.differentiate(Loss.SQUARED);
    }
    assertEquals(4, light(engine.parameters(), elements).power(9), 1e-4);
  }

  @Test
  void effectiveRankCountsIndependentDirections() {
    Network network = Network.of(2, Mesh.parse("3 c")).with(Feed.DIRECT);
    Light light = light(Parameters.neutral(network), 1, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1, 0);
    assertEquals(2, light.effectiveRank(0), 1e-4);
    assertEquals(2, light.effectiveRank(1), 1e-4);
  }

  /** An MZI passes sin²(θ/2) of the light straight on, so a small error shows linearly at π/2. */
  @Test
  void everyFedPhaseGetsItsOwnGaussianNoise() {
    Network network = Network.of(1, 1, ChipDesign.of("2 m").lit(0));
    Parameters balanced = Parameters.neutral(network).with(Part.PHASES, Math.PI / 2);
    Engine engine = new Engine(balanced, Hardware.IDEAL, 256, false);
    engine.drawPhaseNoise(0.02, new Random(1));
    float[] intensities = engine.detect(new float[40_000]);
    double[] errors = new double[40_000];
    Arrays.setAll(errors, i -> intensities[2 * i] / 128.0 - 1);
    assertEquals(0, Arrays.stream(errors).average().orElseThrow(), 1e-3);
    assertEquals(
        0.02, Math.sqrt(Arrays.stream(errors).map(e -> e * e).average().orElseThrow()), 1e-3);
  }

  @Test
  void adamTakesItsTextbookSteps() {
    float[] factors = new float[Adam.padded(2)];
    factors[0] = 1;
    float[] values = new float[factors.length];
    float[] gradient = new float[factors.length];
    Adam adam = new Adam(factors, 0.999);
    double expected = 0;
    double m = 0;
    double v = 0;
    for (int t = 1; t <= 20; t++) {
      Arrays.fill(gradient, (float) Math.sin(t));
      adam.step(values, gradient, 0.01);
      m = 0.9 * m + 0.1 * Math.sin(t);
      v = 0.999 * v + 0.001 * Math.pow(Math.sin(t), 2);
      expected -= 0.01 * m / (1 - Math.pow(0.9, t)) / Math.sqrt(v / (1 - Math.pow(0.999, t)));
    }
    assertEquals(expected, values[0], 1e-6);
    assertEquals(0, values[1]);
  }

  @Test
  void wrongSizesAreRefused() {
    Class<IllegalArgumentException> refused = IllegalArgumentException.class;
    Adam adam = new Adam(new float[Adam.padded(1)], 0.99);
    assertThrows(refused, () -> adam.step(new float[1000], new float[1], 0.1));
    assertThrows(refused, () -> new Adam(new float[1], 0.99));
    Network network = Network.of(2, ChipDesign.clements(4));
    Engine engine = new Engine(Parameters.neutral(network), Hardware.IDEAL, 4, false);
    assertThrows(refused, () -> engine.detect(new float[4]));
    assertThrows(refused, () -> engine.load(new float[3], new float[3], new int[1], 0, 1));
    assertThrows(refused, () -> engine.load(new float[3], new float[2], new int[5], 0, 5));
    Propagator propagator = new Propagator(network.chip());
    assertThrows(refused, () -> propagator.forward(new float[11][1], null, 1, new float[8][1]));
    assertThrows(refused, () -> propagator.forward(new float[12][65], null, 65, new float[8][65]));
  }

  /** Scripts run without bounds checks on vectors, so this run has them on. */
  @ParameterizedTest
  @ValueSource(ints = {8, 16, 32, 64})
  void everyLaneWidthAgreesAndStaysInBounds(int bytes) {
    ProcessBuilder command = Scripts.command(Path.of("."), EngineTest.class.getName());
    command
        .command()
        .addAll(
            command.command().indexOf("-cp"),
            List.of(
                "-XX:MaxVectorSize=" + bytes, "-Djdk.incubator.vector.VECTOR_ACCESS_OOB_CHECK=2"));
    Scripts.run(command, "").assertSucceeded();
  }

  public static void main(String[] args) {
    for (long seed = 0; seed < 40; seed++) {
      new EngineTest().gradientsMatchFiniteDifferencesOfThePlainModel(7919 * seed);
    }
    for (long seed = 0; seed < 8; seed++) {
      new PropagatorTest().fieldsAndDerivativesMatchThePlainModel(7919 * seed);
    }
  }

  private static Light light(Parameters parameters, float... rows) {
    return new Engine(parameters, Hardware.IDEAL, 8, false).light(rows);
  }
}
