package eigenlight.chip.fit;

import eigenlight.engine.Propagator;
import eigenlight.optics.ChipDesign;
import eigenlight.optics.Layer;
import eigenlight.optics.Section;
import eigenlight.optics.Section.Arm;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The misfit of a chip's first layers alone. Averaged over the unknown phases beyond them, light
 * spreads as power does, with no interference, so each port's mean follows from the powers at the
 * cut. That shows the first layers' offsets without the speckle that wrong later ones add.
 */
final class FirstLayers {
  /** Speckle scatters in proportion to its mean. This keeps a wrongly dim mean from ruling. */
  private static final float LEAST_SCATTER = 0.5f;

  private final Observations readings;
  private final HeaterBatch heaters;
  private final Propagator engine;
  private final float[][] fields;
  private final float[][] byFields;
  private final float[][] powers;
  private final float[][] byMeans;
  private final float[] scratch = new float[Kernels.BATCH];
  private final int[] channels;
  private final int[] ports;

  /** For each lit port, its share of each channel's power, against its own mean; and transposed. */
  private final double[][] shares;

  private final double[][] transposed;

  /** It needs the same light in every reading, and known couplers. */
  static boolean suits(ChipDesign design) {
    return !design.isSwitched() && design.mesh().count(Layer.Kind.MULTIPORT) == 0;
  }

  /** The numbers of sections after which a layer ends, but for the last with heaters. */
  static int[] cuts(ChipDesign design) {
    List<Section> sections = design.sections();
    return IntStream.range(1, sections.size())
        .filter(cut -> sections.get(cut).layer() != sections.get(cut - 1).layer())
        .filter(cut -> sections.stream().skip(cut).anyMatch(s -> !s.shifted().isEmpty()))
        .toArray();
  }

  /** The chip is cut after so many of its sections. */
  FirstLayers(FittedChip device, Observations readings, int cut) {
    this.readings = readings;
    ChipDesign whole = device.design();
    int width = whole.sections().get(cut).inputs();
    heaters = new HeaterBatch(device, readings, false);
    engine = new Propagator(whole, cut);
    fields = Kernels.rows(2 * width);
    byFields = Kernels.rows(2 * width);
    powers = Kernels.rows(width);
    byMeans = Kernels.rows(whole.ports());
    channels = IntStream.range(0, width).toArray();
    ports = IntStream.range(0, whole.ports()).toArray();
    shares = new double[ports.length][channels.length];
    transposed = new double[channels.length][ports.length];
    double[] sources = new double[whole.sources()];
    Arrays.setAll(sources, source -> Math.pow(whole.sourceField(source), 2));
    double[] means = spread(whole, sources, 0);
    for (int channel : channels) {
      double[] one = new double[channels.length];
      one[channel] = 1;
      double[] arriving = spread(whole, one, cut);
      for (int port : readings.litPorts()) {
        shares[port][channel] = arriving[port] / means[port];
        transposed[channel][port] = shares[port][channel];
      }
    }
  }

  /** The mean powers at the ports, from those that enter this section. */
  private static double[] spread(ChipDesign design, double[] entering, int first) {
    double[] powers = entering;
    for (Section section : design.sections().subList(first, design.sections().size())) {
      if (!section.arms().isEmpty()) {
        double[] next = new double[section.outputs()];
        for (Arm arm : section.arms()) {
          next[arm.target()] += powers[arm.source()] * (arm.re() * arm.re() + arm.im() * arm.im());
        }
        powers = next;
      }
    }
    return powers;
  }

  /** The gradient of the batch that starts at this reading, up to a constant factor. */
  void gradient(double[] values, int from, double[] gradient) {
    heaters.use(values);
    heaters.forward(from);
    engine.forward(heaters.phases, null, Kernels.BATCH, fields);
    for (int channel : channels) {
      Kernels.square(fields[2 * channel], powers[channel]);
      Kernels.square(fields[2 * channel + 1], scratch);
      Kernels.add(1, scratch, powers[channel]);
    }
    for (int port : ports) {
      Arrays.fill(scratch, 0);
      Kernels.addAll(shares[port], powers, channels, scratch);
      for (int i = 0; i < Kernels.BATCH; i++) {
        float amplitude = readings.amplitudes[port][from + i];
        byMeans[port][i] = (scratch[i] - amplitude * amplitude) / (scratch[i] + LEAST_SCATTER);
      }
    }
    for (int channel : channels) {
      Arrays.fill(scratch, 0);
      Kernels.addAll(transposed[channel], byMeans, ports, scratch);
      for (int i = 0; i < Kernels.BATCH; i++) {
        byFields[2 * channel][i] = scratch[i] * fields[2 * channel][i];
        byFields[2 * channel + 1][i] = scratch[i] * fields[2 * channel + 1][i];
      }
    }
    engine.backward(byFields, heaters.byPhases, null);
    heaters.backward();
    Arrays.fill(gradient, 0);
    heaters.drain(gradient);
  }
}
