package eigenlight.optics;

import eigenlight.optics.Layer.Kind;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.math3.complex.Complex;

/**
 * The optical model written out from its equations in double precision, to check the engine. It
 * does not use the design's sections, so it checks those too.
 */
public final class PlainModel {
  private final Network network;
  private final ChipDesign chip;
  private final Hardware hardware;
  private final double[] values;
  private final double skip;
  private final Map<Part, Integer> starts = new EnumMap<>(Part.class);
  private final int lawStart;

  // Where a pass through the chip has got to.
  private double[] phases = {};
  private int heater;
  private int arm;

  /** The values are in the engine's order, and may change between calls. */
  public PlainModel(Network network, Hardware hardware, double[] values, double skip) {
    this.network = network;
    this.hardware = hardware;
    this.values = values;
    this.skip = skip;
    chip = network.chip();
    List.of(Part.values()).forEach(part -> starts.put(part, part.start(network)));
    lawStart = Part.GAINS.start(network) + Part.GAINS.size(network);
  }

  /** For a bare chip. */
  public static PlainModel of(ChipDesign chip, Hardware hardware) {
    Network network = Network.of(1, 1, chip).with(Feed.PHASES);
    float[] neutral = Parameters.neutral(network).flat();
    double[] values = new double[neutral.length];
    Arrays.setAll(values, i -> neutral[i]);
    return new PlainModel(network, hardware, values, 0);
  }

  public double loss(float[][] features, float[][] targets, Loss loss) {
    DetectorNoise noise = DetectorNoise.of(chip);
    double total = 0;
    for (int s = 0; s < features.length; s++) {
      Complex[] z = fields(features[s]);
      for (int out = 0; out < network.outputs(); out++) {
        double predicted = Part.PORT_OFFSETS.size(network) > 0 ? get(Part.PORT_OFFSETS, out) : 0;
        for (int port = 0; port < network.detectors(); port++) {
          double signal = network.detector() == Detector.NONE ? z[port].getReal() : power(z[port]);
          double scale = Math.exp(get(Part.LOG_OUTPUT_RATIO, 0)) * scale(out, port);
          double variance =
              Math.pow(loss.detectorNoise() * signal, 2) + noise.shot() * signal + noise.thermal();
          predicted += scale * signal;
          total += scale * scale * variance;
        }
        double d = predicted - targets[s][out];
        total +=
            loss.custom() != null
                ? loss.custom().value().applyAsDouble(predicted, targets[s][out])
                : d * d + loss.tail() * Math.pow(d, 4);
      }
    }
    return total / features.length;
  }

  /** The fields at the ports, with the design's own light and every heater's phase. */
  public Complex[] ports(double[] heaterPhases) {
    Complex[] sources = new Complex[chip.sources()];
    Arrays.setAll(sources, k -> new Complex(chip.sourceField(k)));
    return ports(sources, heaterPhases);
  }

  public Complex[] ports(Complex[] sources, double[] heaterPhases) {
    phases = heaterPhases.clone();
    hardware.stuckHeaters().forEach((stuck, radians) -> phases[stuck] = radians);
    Complex[] z = new Complex[sources.length];
    Arrays.setAll(
        z, k -> sources[k].multiply(new Complex(hardware.sourceRe(k), hardware.sourceIm(k))));
    if (!chip.hasModulators()) {
      return mesh(z, true);
    }
    Complex[] inputs = new Complex[chip.inputs()];
    heater = 0;
    arm = chip.arms() - 4 * inputs.length;
    Arrays.setAll(
        inputs,
        k ->
            arm(z, 2 * k, 2 * k, 0, 2)
                .add(arm(z, 2 * k + 1, 2 * k + 1, 0, 2))
                .multiply(passing(Budget.Key.JUNCTION_LOSS_DB, 2) / 2));
    return mesh(inputs, false);
  }

  private Complex[] fields(float[] x) {
    double[] all = new double[chip.heaters()];
    for (int h = network.firstHeater(); h < all.length; h++) {
      all[h] = get(Part.PHASES, h - network.firstHeater());
      all[h] += h < network.fedHeaters() ? weighted(h, x) : 0;
    }
    if (network.feed().setsPhases()) {
      return ports(all);
    }
    phases = all;
    hardware.stuckHeaters().forEach((stuck, radians) -> phases[stuck] = radians);
    return mesh(inputs(x), true);
  }

  private Complex[] inputs(float[] x) {
    Complex[] z = new Complex[chip.inputs()];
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
      double magnitude = Math.min(network.fieldLimit(), z[k].abs());
      if (hardware.hasSources()) {
        double a = hardware.modulatorField(chip, 2 * k).abs();
        double b = hardware.modulatorField(chip, 2 * k + 1).abs();
        magnitude = Math.max(Math.abs(a - b), Math.min(a + b, magnitude));
      }
      z[k] = z[k].multiply(magnitude / z[k].abs());
    }
    return z;
  }

  private double feed(int row, float[] x) {
    return switch (network.feed()) {
      case DIRECT -> x[row];
      case SCALED -> get(Part.WEIGHTS, row) * x[row] + get(Part.BIAS, row);
      default -> get(Part.BIAS, row) + weighted(row, x);
    };
  }

  private double weighted(int row, float[] x) {
    double sum = 0;
    for (int i = 0; i < x.length; i++) {
      sum += get(Part.WEIGHTS, row * x.length + i) * x[i];
    }
    return sum;
  }

  private double scale(int out, int port) {
    return switch (network.detector()) {
      case AFFINE -> get(Part.PORT_SCALES, out * network.detectors() + port);
      case PER_PORT -> out == port ? get(Part.PORT_SCALES, port) : 0;
      default -> out == port ? 1 : 0;
    };
  }

  private Complex[] mesh(Complex[] inputs, boolean bridgesTheFirstBlock) {
    Complex[] z = inputs;
    Complex[] blockInput = bridgesTheFirstBlock ? z : new Complex[0];
    int blockLayers = 0;
    int element = 0;
    int gain = 0;
    heater = chip.modulatorHeaters();
    arm = 0;
    for (Layer layer : chip.mesh().layers()) {
      Complex[] in = z;
      blockLayers++;
      if (layer.kind() == Kind.GAIN) {
        double beta = get(Part.GAINS, gain++);
        z = Arrays.stream(in).map(field -> field.multiply(Math.sqrt(beta))).toArray(Complex[]::new);
      } else if (layer.kind() == Kind.NONLINEAR) {
        z = new Complex[in.length];
        double s = blockLayers > 1 && blockInput.length == z.length ? skip : 0;
        for (int j = 0; j < z.length; j++) {
          z[j] = nonlinear(in[j], element++);
          z[j] = s == 0 ? z[j] : z[j].multiply(1 - s).add(blockInput[j].multiply(s));
        }
        blockInput = z;
        blockLayers = 0;
      } else {
        z = layer.kind() == Kind.MZIS ? mixed(layer, mixed(layer, in)) : mixed(layer, in);
      }
    }
    return z;
  }

  private Complex nonlinear(Complex z, int element) {
    Nonlinearity law = chip.nonlinearity();
    double[] p = law.values();
    for (int k = 0; k < p.length; k++) {
      Nonlinearity.Parameter each = law.parameters().get(k);
      if (hardware.elements().containsKey(element)) {
        p[k] = hardware.elements().get(element).get(k);
      } else if (each.isTrained()) {
        p[k] = each.least() + (each.greatest() - each.least()) * values[lawStart + k];
      }
    }
    return z.multiply(new Complex(0, law.phaseAt(power(z), p)).exp())
        .multiply(law.amplitudeAt(power(z), p));
  }

  // The shifters, and the couplers after them.
  private Complex[] mixed(Layer layer, Complex[] z) {
    int width = z.length;
    int sides = layer.kind() == Kind.MULTIPORT ? Math.max(2, width) : 2;
    Complex[] out = new Complex[layer.widthAfter(width)];
    for (int j = 0; j < out.length; j++) {
      out[j] =
          switch (layer.kind()) {
            case NARROW, WIDEN -> {
              int low = layer.kind() == Kind.NARROW ? j : j - 1;
              yield arm(z, low, low, 1, 2)
                  .add(arm(z, low + 1, low + 1, 0, 2))
                  .multiply(passing(Budget.Key.JUNCTION_LOSS_DB, 2) / 2);
            }
            case MULTIPORT -> {
              Complex sum = Complex.ZERO;
              for (int k = 0; k < width; k++) {
                Complex twiddle = new Complex(0, 2 * Math.PI * j * k / width).exp();
                sum = sum.add(arm(z, k, k, j, sides).multiply(twiddle));
              }
              yield sum.multiply(passing(Budget.Key.MULTIPORT_LOSS_DB, 1) / Math.sqrt(width));
            }
            default -> coupled(layer, z, j);
          };
    }
    heater += layer.kind() == Kind.MZIS ? layer.pairs().size() : width;
    arm += sides * width;
    return out;
  }

  private Complex coupled(Layer layer, Complex[] z, int j) {
    int side = layer.pairs().contains(j) ? 0 : layer.pairs().contains(j - 1) ? 1 : -1;
    if (side < 0) {
      return arm(z, j, shifterOf(layer, j), 0, 2);
    }
    int partner = j + 1 - 2 * side;
    return arm(z, j, shifterOf(layer, j), side, 2)
        .add(arm(z, partner, shifterOf(layer, partner), side, 2).multiply(Complex.I))
        .multiply(passing(Budget.Key.COUPLER_LOSS_DB, 1) / Math.sqrt(2));
  }

  // An MZI has its shifters on the lower channel. −1 is none.
  private static int shifterOf(Layer layer, int channel) {
    return layer.kind() == Kind.MZIS ? layer.pairs().indexOf(channel) : channel;
  }

  private Complex arm(Complex[] z, int channel, int shifter, int side, int sides) {
    if (channel < 0 || channel >= z.length) {
      return Complex.ZERO;
    }
    int index = arm + sides * channel + side;
    Complex field = z[channel].multiply(new Complex(hardware.armRe(index), hardware.armIm(index)));
    if (shifter < 0) {
      return field;
    }
    double angle = phases[heater + shifter];
    return field
        .multiply(new Complex(Math.cos(angle), Math.sin(angle)))
        .multiply(passing(Budget.Key.SHIFTER_LOSS_DB, 1));
  }

  private double passing(Budget.Key loss, int times) {
    double decibels = chip.budget().get(loss);
    return decibels == 0 ? 1 : Math.pow(10, -times * decibels / 20);
  }

  private double get(Part part, int index) {
    return values[starts.get(part) + index];
  }

  public static double power(Complex z) {
    return z.getReal() * z.getReal() + z.getImaginary() * z.getImaginary();
  }
}
