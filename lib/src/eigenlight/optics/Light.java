package eigenlight.optics;

import eigenlight.io.InputException;
import eigenlight.io.Text;
import java.util.Arrays;
import java.util.Objects;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.SingularOps_DDRM;

/**
 * The field in every waveguide, for some matrices. Depth 0 is the mesh's inputs, and depth d is
 * what leaves its d-th layer, counting absorbers and gains.
 */
public final class Light {
  private final Mesh mesh;
  private final int[] widths;
  private final int samples;

  // By depth, then sample by sample: each channel's real and imaginary part.
  private final float[][] fields;

  /** For each depth, the fields sample by sample: each channel's real and imaginary part. */
  public Light(Mesh mesh, float[][] fields) {
    this.mesh = mesh;
    widths = mesh.widths();
    InputException.require(fields.length == widths.length, "light needs fields for every depth");
    samples = fields[0].length / (2 * widths[0]);
    this.fields = new float[widths.length][];
    for (int depth = 0; depth < widths.length; depth++) {
      InputException.require(
          fields[depth].length == 2 * samples * widths[depth],
          "light needs a field for every channel");
      this.fields[depth] = fields[depth].clone();
    }
  }

  public Mesh mesh() {
    return mesh;
  }

  public int samples() {
    return samples;
  }

  /** The depth of the output ports. */
  public int outputDepth() {
    return widths.length - 1;
  }

  public double re(int depth, int sample, int channel) {
    return fields[depth][at(depth, sample, channel)];
  }

  public double im(int depth, int sample, int channel) {
    return fields[depth][at(depth, sample, channel) + 1];
  }

  public double intensity(int depth, int sample, int channel) {
    double re = re(depth, sample, channel);
    double im = im(depth, sample, channel);
    return re * re + im * im;
  }

  /** One waveguide's intensity, averaged over the matrices. */
  public double meanIntensity(int depth, int channel) {
    double sum = 0;
    for (int sample = 0; sample < samples; sample++) {
      sum += intensity(depth, sample, channel);
    }
    return sum / samples;
  }

  /** The mean intensity summed over the first {@code channels} waveguides. */
  public double power(int depth, int channels) {
    double sum = 0;
    for (int channel = 0; channel < channels; channel++) {
      sum += meanIntensity(depth, channel);
    }
    return sum;
  }

  /** The mean intensity summed over the outputs that a network reads. */
  public double detected(Network network) {
    double sum = 0;
    for (int output : network.chip().watched().subList(0, network.detectors())) {
      sum += meanIntensity(outputDepth(), output);
    }
    return sum;
  }

  /** The mean intensity summed over all waveguides. */
  public double power(int depth) {
    return power(depth, widths[depth]);
  }

  /**
   * In how many independent directions the fields vary from matrix to matrix: the exponential of
   * the entropy of their covariance's spectrum. Real and imaginary parts count apart.
   */
  public double effectiveRank(int depth) {
    int rows = 2 * widths[depth];
    DMatrixRMaj centred = new DMatrixRMaj(samples, rows);
    for (int row = 0; row < rows; row++) {
      double sum = 0;
      for (int sample = 0; sample < samples; sample++) {
        sum += fields[depth][sample * rows + row];
      }
      for (int sample = 0; sample < samples; sample++) {
        centred.set(sample, row, fields[depth][sample * rows + row] - sum / samples);
      }
    }
    double[] spectrum =
        SingularOps_DDRM.singularValues(CommonOps_DDRM.multTransA(centred, centred, null));
    double total = Arrays.stream(spectrum).sum();
    return Math.exp(
        -Arrays.stream(spectrum)
            .filter(v -> v > 0)
            .map(v -> v / total * Math.log(v / total))
            .sum());
  }

  private int at(int depth, int sample, int channel) {
    int width = widths[depth];
    return 2 * (Objects.checkIndex(sample, samples) * width + Objects.checkIndex(channel, width));
  }

  @Override
  public String toString() {
    return Text.format(
        "light in mesh %s: power %.4g in, %.4g out", mesh, power(0), power(outputDepth()));
  }
}
