package eigenlight.chip.fit;

import eigenlight.engine.Propagator;
import eigenlight.optics.ChipDesign;
import eigenlight.optics.Layer;
import eigenlight.optics.Mesh;
import eigenlight.optics.Section;
import eigenlight.optics.Section.Arm;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * The misfit of a chip's first layers alone. Averaged over the unknown phases beyond them, light
 * spreads as power does, with no interference, so each port's mean follows from the powers at the
 * frontier. That shows the first layers' offsets without the speckle that wrong later ones add.
 */
final class Frontier {
  /** Speckle scatters in proportion to its mean. This keeps a wrongly dim mean from ruling. */
  private static final float LEAST_SCATTER = 0.5f;

  private final Observations readings;
  private final Warming warming;
  private final Propagator engine;
  private final float[][] phases;
  private final float[][] byPhases;
  private final float[][] fields;
  private final float[][] byFields;
  private final float[][] powers;
  private final float[][] byMeans;
  private final float[] scratch = new float[Rows.LENGTH];
  private final int[] channels;
  private final int[] ports;

  /** For each lit port, its share of each channel's power, against its own mean; and transposed. */
  private final float[][] shares;

  private final float[][] transposed;

  /** It needs the same light in every reading, and known couplers. */
  static boolean suits(ChipDesign design) {
    return !design.isSwitched() && design.mesh().count(Layer.Kind.MULTIPORT) == 0;
  }

  Frontier(FittedChip device, Observations readings, int layers) {
    this.readings = readings;
    ChipDesign whole = device.design();
    ChipDesign front =
        whole.with(new Mesh(whole.inputs(), whole.mesh().layers().subList(0, layers)));
    warming = new Warming(device.structure, readings, device.deadHeaters(), false);
    engine = new Propagator(front);
    phases = Arrays.copyOf(warming.phases, front.heaters());
    byPhases = Arrays.copyOf(warming.byPhases, front.heaters());
    fields = Rows.of(2 * front.ports());
    byFields = Rows.of(2 * front.ports());
    powers = Rows.of(front.ports());
    byMeans = Rows.of(whole.ports());
    channels = IntStream.range(0, front.ports()).toArray();
    ports = IntStream.range(0, whole.ports()).toArray();
    shares = new float[ports.length][channels.length];
    transposed = new float[channels.length][ports.length];
    double[] sources = new double[whole.sources()];
    Arrays.setAll(sources, source -> Math.pow(whole.sourceField(source), 2));
    double[] means = spread(whole, sources, -1);
    for (int channel : channels) {
      double[] one = new double[channels.length];
      one[channel] = 1;
      double[] arriving = spread(whole, one, layers);
      for (int port : readings.litPorts()) {
        shares[port][channel] = (float) (arriving[port] / means[port]);
        transposed[channel][port] = shares[port][channel];
      }
    }
  }

  /** The mean powers at the ports, from those that enter this layer. */
  private static double[] spread(ChipDesign design, double[] entering, int firstLayer) {
    double[] powers = entering;
    for (Section section : design.sections()) {
      if (section.layer() >= firstLayer && section.kind().mixes()) {
        double[] next = new double[section.outputs()];
        for (Arm arm : section.arms()) {
          next[arm.target()] += powers[arm.source()] * (arm.re() * arm.re() + arm.im() * arm.im());
        }
        powers = next;
      }
    }
    return powers;
  }

  /** The gradient of the window that starts at this reading, up to a constant factor. */
  void gradient(double[] values, int from, double[] gradient) {
    warming.use(values);
    warming.forward(from);
    engine.forward(phases, null, Rows.LENGTH, fields);
    for (int channel : channels) {
      Rows.square(fields[2 * channel], powers[channel]);
      Rows.square(fields[2 * channel + 1], scratch);
      Rows.add(1, scratch, powers[channel]);
    }
    for (int port : ports) {
      Arrays.fill(scratch, 0);
      Rows.addAll(shares[port], powers, channels, scratch);
      for (int i = 0; i < Rows.LENGTH; i++) {
        float amplitude = readings.amplitudes[port][from + i];
        byMeans[port][i] = (scratch[i] - amplitude * amplitude) / (scratch[i] + LEAST_SCATTER);
      }
    }
    for (int channel : channels) {
      Arrays.fill(scratch, 0);
      Rows.addAll(transposed[channel], byMeans, ports, scratch);
      for (int i = 0; i < Rows.LENGTH; i++) {
        byFields[2 * channel][i] = scratch[i] * fields[2 * channel][i];
        byFields[2 * channel + 1][i] = scratch[i] * fields[2 * channel + 1][i];
      }
    }
    engine.backward(byFields, byPhases, null);
    warming.backward();
    Arrays.fill(gradient, 0);
    warming.drain(gradient);
  }
}
