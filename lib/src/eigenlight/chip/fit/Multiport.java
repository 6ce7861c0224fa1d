package eigenlight.chip.fit;

import eigenlight.optics.Section;
import eigenlight.optics.Section.Arm;
import eigenlight.optics.Section.Coupler;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.apache.commons.math3.complex.Complex;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.NormOps_DDRM;

/**
 * The parameters of one multiport coupler, whose matrix M is unknown except that it is passive and
 * loses little. Each element is its designed value times 1 + a complex parameter. A fit keeps M
 * near a unitary by the penalty ‖M†M − I‖², whose gradient by M is 4·M·(M†M − I).
 */
final class Multiport {
  /** From any start, so many steps of {@link #straighten} reach a unitary. */
  private static final int STEPS_TO_UNITARY = 30;

  /** The root mean square by which a real coupler's transmission may vary with its input field. */
  private static final double UNEVEN = 0.1;

  private final int size;
  private final int first;

  /** For each input and output, the number of the arm between them, or {@link Section#OPEN}. */
  final int[] arms;

  /** The same elements of the designed matrix, without its loss. */
  private final Complex[] designed;

  Multiport(Section section, Coupler coupler, Numbering numbering) {
    size = coupler.inputs().size();
    first = numbering.add(ParameterGroup.MULTIPORTS, 2 * size * size);
    arms = new int[size * size];
    designed = new Complex[size * size];
    for (int i = 0; i < arms.length; i++) {
      int channel = coupler.inputs().get(i / size);
      boolean open = channel == Section.OPEN || coupler.outputs().get(i % size) == Section.OPEN;
      arms[i] = open ? Section.OPEN : section.armNumber(channel, i % size);
      Arm arm = open ? new Arm(0, 0, 1, 0) : section.armsOf(channel).get(i % size);
      designed[i] =
          new Complex(arm.re(), arm.im()).divide(Math.hypot(arm.re(), arm.im()) * Math.sqrt(size));
    }
  }

  /** The place of an element's real part, which its imaginary part follows. */
  int place(int element) {
    return first + 2 * element;
  }

  /** Makes it a random unitary. */
  void randomise(double[] values, SplittableRandom random) {
    Complex[] matrix = new Complex[arms.length];
    Arrays.setAll(matrix, i -> new Complex(random.nextGaussian(), random.nextGaussian()));
    setNearestUnitary(values, matrix);
  }

  /** Makes it the unitary that is nearest this matrix, whose elements go input by input. */
  void setNearestUnitary(double[] values, Complex[] matrix) {
    double norm = Math.sqrt(Arrays.stream(matrix).mapToDouble(z -> z.abs() * z.abs()).sum());
    for (int i = 0; i < matrix.length; i++) {
      Complex factor = matrix[i].divide(designed[i]).divide(norm + Double.MIN_NORMAL);
      values[place(i)] = factor.getReal() - 1;
      values[place(i) + 1] = factor.getImaginary();
    }
    for (int step = 0; step < STEPS_TO_UNITARY; step++) {
      straighten(values);
    }
  }

  /** One step of the Newton–Schulz iteration towards the nearest unitary. */
  void straighten(double[] values) {
    penalty(values, -size / 8.0, values);
  }

  /** Whether it passes about the same share of the power, however its inputs are lit. */
  boolean isEven(double[] values) {
    return penalty(values, 1.0 / size, new double[values.length]) < UNEVEN * UNEVEN;
  }

  /** Returns the penalty times this weight, and adds its gradient. */
  double penalty(double[] values, double weight, double[] gradient) {
    // A complex matrix A + iB multiplies as the real one [[A, −B], [B, A]] does.
    DMatrixRMaj matrix = new DMatrixRMaj(2 * size, 2 * size);
    for (int i = 0; i < arms.length; i++) {
      Complex z = designed[i].multiply(new Complex(1 + values[place(i)], values[place(i) + 1]));
      matrix.set(i % size, i / size, z.getReal());
      matrix.set(size + i % size, size + i / size, z.getReal());
      matrix.set(size + i % size, i / size, z.getImaginary());
      matrix.set(i % size, size + i / size, -z.getImaginary());
    }
    DMatrixRMaj excess = CommonOps_DDRM.multTransA(matrix, matrix, null);
    CommonOps_DDRM.subtractEquals(excess, CommonOps_DDRM.identity(2 * size));
    DMatrixRMaj slope = CommonOps_DDRM.mult(matrix, excess, null);
    for (int i = 0; i < arms.length; i++) {
      Complex byElement =
          new Complex(slope.get(i % size, i / size), slope.get(size + i % size, i / size));
      Complex byParameter = byElement.multiply(designed[i].conjugate()).multiply(4 * weight);
      gradient[place(i)] += byParameter.getReal();
      gradient[place(i) + 1] += byParameter.getImaginary();
    }
    return weight * Math.pow(NormOps_DDRM.fastNormF(excess), 2) / 2;
  }
}
