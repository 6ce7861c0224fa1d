package eigenlight.optics;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.math3.complex.Complex;

/** The optical model written out from its equations in double precision, to check the engine. */
final class PlainModel {
  private final Network network;
  private final Hardware hardware;
  private final double[] values;
  private final double skip;
  private final Map<Part, Integer> starts = new HashMap<>();

  PlainModel(Network network, Hardware hardware, double[] values, double skip) {
    this.network = network;
    this.hardware = hardware;
    this.values = values;
    this.skip = skip;
    List.of(Part.values()).forEach(part -> starts.put(part, part.start(network)));
  }

  double loss(float[][] elements, float[][] targets, Loss loss) {
    double total = 0;
    for (int s = 0; s < elements.length; s++) {
      Complex[] z = mesh(inputs(elements[s]));
      for (int port = 0; port < network.order(); port++) {
        boolean own = network.detector() == Detector.PER_PORT;
        double signal = network.detector() == Detector.NONE ? z[port].getReal() : power(z[port]);
        signal *= Math.exp(get(Part.LOG_OUTPUT_RATIO, 0)) * (own ? get(Part.PORT_SCALES, port) : 1);
        double d = signal + (own ? get(Part.PORT_OFFSETS, port) : 0) - targets[s][port];
        total += d * d + loss.tail() * Math.pow(d, 4) + Math.pow(loss.detectorNoise() * signal, 2);
      }
    }
    return total / elements.length;
  }

  private Complex[] inputs(float[] x) {
    Complex[] z = new Complex[network.mesh().inputs()];
    double ratio = Math.exp(get(Part.LOG_INPUT_RATIO, 0));
    for (int k = 0; k < z.length; k++) {
      double smoothing = network.feed() == Feed.DIRECT ? 0 : 1e-4;
      z[k] =
          switch (network.encoding()) {
            case AMPLITUDE -> new Complex(feed(k, x)).multiply(Math.sqrt(ratio));
            case COMPLEX ->
                new Complex(feed(2 * k, x), feed(2 * k + 1, x)).multiply(Math.sqrt(ratio));
            case INTENSITY ->
                new Complex(Math.pow(Math.pow(ratio * feed(k, x), 2) + smoothing, 0.25));
          };
      Hardware.Reach reach = hardware.reach(k, network);
      z[k] =
          z[k].multiply(
              Math.max(reach.least(), Math.min(reach.greatest(), z[k].abs())) / z[k].abs());
    }
    return z;
  }

  private double feed(int row, float[] x) {
    return switch (network.feed()) {
      case DIRECT -> x[row];
      case SCALED -> get(Part.WEIGHTS, row) * x[row] + get(Part.BIAS, row);
      case LINEAR ->
          get(Part.BIAS, row)
              + IntStream.range(0, x.length)
                  .mapToDouble(i -> get(Part.WEIGHTS, row * x.length + i) * x[i])
                  .sum();
    };
  }

  private Complex[] mesh(Complex[] inputs) {
    Complex[] z = inputs;
    Complex[] blockInput = z;
    int blockLayers = 0;
    int phase = 0;
    int absorber = 0;
    int gain = 0;
    for (Layer layer : network.mesh().layers()) {
      Complex[] in = z;
      z = new Complex[layer.widthAfter(in.length)];
      blockLayers++;
      if (layer == Layer.GAIN) {
        double beta = get(Part.GAINS, gain++);
        Arrays.setAll(z, j -> in[j].multiply(Math.sqrt(beta)));
      } else if (layer == Layer.ABSORBER) {
        double s = blockLayers > 1 && blockInput.length == z.length ? skip : 0;
        for (int j = 0; j < z.length; j++) {
          z[j] =
              in[j].multiply(Math.sqrt(hardware.absorber(absorber++).transmission(power(in[j]))));
          z[j] = s == 0 ? z[j] : z[j].multiply(1 - s).add(blockInput[j].multiply(s));
        }
        blockInput = z;
        blockLayers = 0;
      } else {
        int first = phase;
        Arrays.setAll(z, j -> mixed(layer, in, first, j));
        phase += in.length;
      }
    }
    return z;
  }

  private Complex mixed(Layer layer, Complex[] z, int first, int j) {
    if (layer == Layer.NARROW || layer == Layer.WIDEN) {
      int low = layer == Layer.NARROW ? j : j - 1;
      return arm(z, first, low, 1).add(arm(z, first, low + 1, 0)).divide(2);
    }
    int side = (j + (layer == Layer.COUPLE_ODD ? 1 : 0)) % 2;
    int partner = side == 0 ? j + 1 : j - 1;
    if (partner < 0 || partner >= z.length) {
      return arm(z, first, j, 0);
    }
    return arm(z, first, j, side)
        .add(arm(z, first, partner, side).multiply(Complex.I))
        .divide(Math.sqrt(2));
  }

  private Complex arm(Complex[] z, int first, int channel, int side) {
    if (channel < 0 || channel >= z.length) {
      return Complex.ZERO;
    }
    Hardware.ArmError error = hardware.arm(first + channel, side);
    double angle = get(Part.PHASES, first + channel) + error.radians();
    return z[channel].multiply(new Complex(0, angle).exp()).multiply(error.amplitude());
  }

  private double get(Part part, int index) {
    return values[starts.get(part) + index];
  }

  private static double power(Complex z) {
    return z.getReal() * z.getReal() + z.getImaginary() * z.getImaginary();
  }
}
