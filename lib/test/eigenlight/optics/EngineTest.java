package eigenlight.optics;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import eigenlight.Scripts;
import eigenlight.io.InputException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EngineTest {
  @Property(tries = 60, seed = "1")
  void gradientsMatchFiniteDifferencesOfThePlainModel(@ForAll long seed) {
    Random random = new Random(seed);
    Network network = randomNetwork(random);
    Hardware hardware = random.nextBoolean() ? Hardware.IDEAL : randomHardware(network, random);
    Parameters parameters = randomParameters(network, random);
    // No multiple of a lane count, and on both sides of a tile and of collapsing.
    int size = new int[] {1, 7, 33, 131, 601}[random.nextInt(5)];
    double skip = random.nextInt(3) == 0 ? 0.25 : 0;
    Loss loss = random.nextBoolean() ? Loss.SQUARED : new Loss(0.3, 0.2);
    float[][] elements = randomRows(size, network.elements(), random);
    float[][] targets = randomRows(size, network.order(), random);

    Engine engine = new Engine(parameters, hardware, size, skip > 0);
    engine.setSkipWeight(skip);
    Batch batch = engine.newBatch();
    batch.resize(size);
    for (int s = 0; s < size; s++) {
      batch.setElements(s, elements[s], 0);
      batch.setTargets(s, targets[s], 0);
    }
    engine.differentiate(batch, loss);
    // A second pass shows anything that the first left behind.
    double actual = engine.differentiate(batch, loss);

    double[] values = new double[engine.values().length];
    Arrays.setAll(values, i -> engine.values()[i]);
    PlainModel plain = new PlainModel(network, hardware, values, skip);
    assertEquals(plain.loss(elements, targets, loss), actual, 1e-4 * actual, network.toString());
    for (Part part : Part.values()) {
      for (int k = 0; part != Part.GAINS && k < Math.min(3, part.size(network)); k++) {
        int i = part.start(network) + random.nextInt(part.size(network));
        values[i] += 1e-7;
        double above = plain.loss(elements, targets, loss);
        values[i] -= 2e-7;
        double slope = (above - plain.loss(elements, targets, loss)) / 2e-7;
        values[i] += 1e-7;
        double tolerance = 1e-3 * Math.abs(slope) + 2e-5 * actual;
        assertEquals(slope, engine.gradient()[i], tolerance, part + " of " + network);
      }
    }
  }

  @Property(tries = 60, seed = "2")
  void noPassiveLayerAddsPowerAndCouplersLoseNone(@ForAll long seed) {
    Random random = new Random(seed);
    Network network = randomNetwork(random);
    float[] elements = randomRows(1, network.elements(), random)[0];
    Light light = new Light(randomParameters(network, random), Hardware.IDEAL, elements);
    List<Layer> layers = network.mesh().layers();
    for (int i = 0; i < layers.size(); i++) {
      double ratio = light.power(i + 1) / light.power(i);
      switch (layers.get(i)) {
        case COUPLE_EVEN, COUPLE_ODD -> assertEquals(1, ratio, 1e-5);
        case ABSORBER -> assertTrue(ratio > 0.0599 && ratio < 0.1481, "transmission " + ratio);
        case NARROW, WIDEN -> assertTrue(ratio < 1 + 1e-5, "ratio " + ratio);
        case GAIN -> assertEquals(3, ratio, 1e-4);
      }
    }
  }

  @Test
  void gainLayersConvergeOnTheirLevel() {
    Network network = Network.of(2, Mesh.parse("12 n8 g"));
    Random random = new Random(3);
    Engine engine = new Engine(randomParameters(network, random), Hardware.IDEAL, 1, false);
    Batch batch = engine.newBatch();
    float[] elements = {1, 2, 3};
    batch.resize(1);
    batch.setElements(0, elements, 0);
    engine.steerGains(0.5, 1);
    for (int step = 0; step < 40; step++) {
      engine.differentiate(batch, Loss.SQUARED);
    }
    assertEquals(4, new Light(engine.parameters(), Hardware.IDEAL, elements).power(9), 1e-4);
  }

  @Test
  void effectiveRankCountsIndependentDirections() {
    Network network = Network.of(2, Mesh.parse("3 c")).with(Feed.DIRECT);
    float[] axes = {1, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1, 0};
    Light light = new Light(Parameters.neutral(network), Hardware.IDEAL, axes);
    assertEquals(2, light.effectiveRank(0), 1e-4);
    assertEquals(2, light.effectiveRank(1), 1e-4);
  }

  @Test
  void blocksHaveThePapersCounts() {
    assertEquals(35, Networks.paperChip(2).mesh().phases());
    assertEquals(11, Mesh.of(9).reduce(6).padded().reduce(4).depth());
    assertEquals(8 * 8 - 8 / 2, Mesh.of(8).padded().phases());
    assertEquals(4, Mesh.of(3).padded().depth());
    assertEquals(56, Networks.scaled(8, 0).mesh().depth());
    assertEquals(272, Networks.scaled(8, 6).mesh().depth());
    assertTrue(Networks.bestScaled().mesh().phases() <= 11_000);
  }

  @Property(tries = 50, seed = "4")
  void aShapeReadsBack(@ForAll long seed) {
    Mesh mesh = randomNetwork(new Random(seed)).mesh();
    assertEquals(mesh, Mesh.parse(mesh.toString()));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "n2", "9 x", "9 n9", "300", "9 c9999", "256 c999", "200 p99"})
  void impossibleShapesAreRefused(String shape) {
    assertThrows(InputException.class, () -> Mesh.parse(shape));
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
    for (long seed = 0; seed < 25; seed++) {
      new EngineTest().gradientsMatchFiniteDifferencesOfThePlainModel(7919 * seed);
    }
  }

  private static Network randomNetwork(Random random) {
    int order = 2 + random.nextInt(3);
    if (random.nextInt(12) == 0) {
      return Networks.linear(order);
    }
    Feed feed = List.of(Feed.values()).get(random.nextInt(3));
    int inputs = feed == Feed.LINEAR ? order + random.nextInt(8) : order * (order + 1) / 2;
    StringBuilder shape = new StringBuilder().append(inputs);
    for (int i = random.nextInt(9); i >= 0; i--) {
      char letter = "nnwccag".charAt(random.nextInt(7));
      boolean tooNarrow = letter == 'n' && Mesh.parse(shape.toString()).outputs() == order;
      shape.append(' ').append(tooNarrow ? 'w' : letter);
    }
    return new Network(
        order,
        feed,
        List.of(Encoding.values()).get(random.nextInt(feed == Feed.LINEAR ? 3 : 2)),
        Mesh.parse(shape.toString()),
        random.nextBoolean() ? Detector.RATIO : Detector.PER_PORT,
        random.nextBoolean() ? 2 : Double.POSITIVE_INFINITY);
  }

  private static Hardware randomHardware(Network network, Random random) {
    Hardware hardware =
        Hardware.IDEAL.withReach(0, 0.5, 1.5).withAbsorber(1, new Absorber(0.3, 0.5, 2));
    for (int arm = 0; arm < 2 * network.mesh().phases(); arm++) {
      hardware =
          hardware.withArm(
              arm / 2, arm % 2, random.nextDouble(0.7, 1.2), random.nextDouble(-0.5, 0.5));
    }
    return hardware;
  }

  private static Parameters randomParameters(Network network, Random random) {
    Parameters parameters = Parameters.neutral(network);
    for (Part part : Part.values()) {
      double bound = part == Part.PHASES ? 20 : 1;
      parameters =
          parameters.with(part, random.doubles(part.size(network), -bound, bound).toArray());
    }
    return parameters.with(Part.GAINS, 3);
  }

  private static float[][] randomRows(int rows, int columns, Random random) {
    float[][] values = new float[rows][columns];
    for (float[] row : values) {
      for (int i = 0; i < columns; i++) {
        row[i] = random.nextFloat(-2, 2);
      }
    }
    return values;
  }
}
