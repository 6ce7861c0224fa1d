package eigenlight.engine;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import com.fasterxml.jackson.jr.ob.JSON;
import eigenlight.io.Names;
import eigenlight.optics.Encoding;
import eigenlight.optics.Feed;
import eigenlight.optics.Hardware;
import eigenlight.optics.Light;
import eigenlight.optics.Loss;
import eigenlight.optics.Mesh;
import eigenlight.optics.Network;
import eigenlight.optics.Parameters;
import eigenlight.optics.Part;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The engine against outputs, losses and gradients from PyTorch in double precision. */
class ReferenceTest {
  static Stream<Object> cases() throws IOException {
    try (InputStream in = ReferenceTest.class.getResourceAsStream("/vectors.json")) {
      return JSON.std.listFrom(in).stream();
    }
  }

  @ParameterizedTest
  @MethodSource("cases")
  void outputsAgree(Map<?, ?> reference) {
    Light light =
        new Engine(parameters(reference), Hardware.IDEAL, 5, false)
            .light(floats(reference.get("elements")));
    int ports = light.mesh().outputs();
    double[] actual = new double[light.samples() * ports];
    Arrays.setAll(actual, i -> light.intensity(light.outputDepth(), i / ports, i % ports));
    assertClose(flat(reference.get("intensities")), actual, 1e-5);
  }

  @ParameterizedTest
  @MethodSource("cases")
  void lossAndGradientsAgreeLayerByLayerAndCollapsed(Map<?, ?> reference) {
    Parameters parameters = parameters(reference);
    Network network = parameters.network();
    float[] elements = floats(reference.get("elements"));
    float[] targets = floats(reference.get("eigenvalues"));
    Map<?, ?> given = (Map<?, ?>) reference.get("parameters");
    Map<?, ?> expected = (Map<?, ?>) reference.get("gradients");
    // Repeating the five samples keeps their mean, and a large batch collapses the linear runs.
    for (int size : new int[] {5, 2205}) {
      Engine engine = new Engine(parameters, Hardware.IDEAL, size, false);
      engine.load(elements, targets, IntStream.range(0, size).map(s -> s % 5).toArray(), 0, size);
      double loss = engine.differentiate(Loss.SQUARED);
      assertClose(flat(reference.get("loss")), new double[] {loss}, 1e-5);
      Parameters gradient =
          Parameters.of(network, Arrays.copyOf(engine.gradient(), parameters.flat().length));
      for (Part part : List.of(Part.PHASES, Part.WEIGHTS, Part.BIAS)) {
        assertClose(flat(expected.get(Names.of(part))), gradient.get(part), 2e-5);
      }
      // The ratios are trained as logarithms: dL/d(ln r) = r·dL/dr.
      Map.of("inputRatio", Part.LOG_INPUT_RATIO, "outputRatio", Part.LOG_OUTPUT_RATIO)
          .forEach(
              (key, part) -> {
                double byLog = flat(given.get(key))[0] * flat(expected.get(key))[0];
                assertClose(new double[] {byLog}, gradient.get(part), 2e-5);
              });
    }
  }

  private static Parameters parameters(Map<?, ?> reference) {
    int order = (Integer) reference.get("order");
    StringBuilder layers = new StringBuilder();
    for (Object name : (List<?>) reference.get("layers")) {
      layers.append(' ').append(name.toString().charAt(0));
    }
    Map<?, ?> given = (Map<?, ?>) reference.get("parameters");
    boolean linear = given.containsKey("weights");
    Network network =
        Network.of(order, Mesh.parse((linear ? "9" : "6") + layers))
            .with(linear ? Feed.LINEAR : Feed.DIRECT)
            .with(Names.parse(Encoding.class, (String) reference.get("encoding"), "encoding"));
    return Parameters.neutral(network)
        .with(Part.PHASES, flat(given.get("phases")))
        .with(Part.WEIGHTS, flat(given.get("weights")))
        .with(Part.BIAS, flat(given.get("bias")))
        .with(Part.LOG_INPUT_RATIO, Math.log(flat(given.get("inputRatio"))[0]))
        .with(Part.LOG_OUTPUT_RATIO, Math.log(flat(given.get("outputRatio"))[0]))
        .with(Part.GAINS, flat(reference.get("gain"))[0]);
  }

  private static double[] flat(Object json) {
    if (json instanceof List<?> list) {
      return list.stream().flatMapToDouble(item -> Arrays.stream(flat(item))).toArray();
    }
    return json == null ? new double[0] : new double[] {((Number) json).doubleValue()};
  }

  private static float[] floats(Object json) {
    double[] values = flat(json);
    float[] floats = new float[values.length];
    for (int i = 0; i < values.length; i++) {
      floats[i] = (float) values[i];
    }
    return floats;
  }

  private static void assertClose(double[] expected, double[] actual, double relative) {
    double largest = Arrays.stream(expected).map(Math::abs).max().orElse(0);
    assertArrayEquals(expected, actual, relative * largest);
  }
}
