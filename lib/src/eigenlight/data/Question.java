package eigenlight.data;

import eigenlight.io.InputException;
import java.util.Arrays;
import org.ejml.data.DMatrixRMaj;
import org.ejml.interfaces.decomposition.EigenDecomposition_F64;

/**
 * What a model is asked about a matrix, as a row of inputs and a row of targets. The inputs are the
 * matrix's {@link SymmetricMatrix#row row}. The targets are its eigenvalues, from large to small.
 *
 * @param hermitian whether the inputs include the imaginary parts
 * @param vectors whether each eigenvalue's projector v·v† follows, in the layout of the inputs. A
 *     vector jumps in sign from one matrix to the next, and its projector does not.
 */
public record Question(int order, boolean hermitian, boolean vectors) {
  /** Projectors are scaled by this, so that their errors weigh about as much as eigenvalues'. */
  private static final double PROJECTOR_SCALE = 2.5;

  // A projector turns ever faster as another eigenvalue comes near. So from this share of the
  // spectrum's spread on it blends with the other's, and at a repeat it projects on their plane.
  private static final double BLENDING_GAP = 0.15;

  /** What is left to ask after the exact steps, which make some Hermitian matrices real. */
  public static Question about(SymmetricMatrix matrix, boolean vectors) {
    boolean complex = matrix.isComplex() && Basis.rephased(matrix).matrix().isComplex();
    return new Question(matrix.order(), complex, vectors);
  }

  public Question withVectors(boolean value) {
    return new Question(order, hermitian, value);
  }

  public int features() {
    return SymmetricMatrix.elements(order, hermitian);
  }

  public int outputs() {
    return vectors ? order * (1 + features()) : order;
  }

  public void requireOrder(int given) {
    if (given != order) {
      throw new InputException("the model is for order " + order + ", not " + given);
    }
  }

  /** The inputs for a matrix that has taken its exact steps. */
  public double[] row(SymmetricMatrix placed) {
    requireOrder(placed.order());
    if (placed.isComplex() && !hermitian) {
      throw new InputException(
          "the model is for real matrices, and this one is complex; train one with: "
              + new Question(order, true, vectors).trainingCommand());
    }
    return Arrays.copyOf(placed.row(), features());
  }

  /** One eigenvalue's projector among a row of outputs, up to a scale. */
  public SymmetricMatrix projector(double[] outputs, int index) {
    int from = order + index * features();
    return SymmetricMatrix.ofRow(order, Arrays.copyOfRange(outputs, from, from + features()));
  }

  /** The command that trains a model for every such matrix. */
  public String trainingCommand() {
    return "jbang train.java --order "
        + order
        + (hermitian ? " --hermitian" : " --signed")
        + (vectors ? " --vectors" : "")
        + " --passes 16";
  }

  /** Writes a matrix's projectors among the targets, given its eigenvalues there at {@code at}. */
  void addProjectors(SymmetricMatrix placed, double[] targets, int at) {
    double blending = BLENDING_GAP * (targets[at] - targets[at + order - 1]) + Double.MIN_NORMAL;
    EigenDecomposition_F64<DMatrixRMaj> exact = placed.decomposed(0, true);
    for (int other = 0; other < exact.getNumberOfEigenvalues(); other++) {
      // A complex matrix's real form has each vector twice, and their projectors add up to v·v†.
      double[] v = exact.getEigenVector(other).data;
      double[] own =
          row(
              SymmetricMatrix.of(
                  order,
                  (i, j) -> v[i] * v[j],
                  (i, j) -> placed.isComplex() ? v[order + i] * v[j] : 0));
      for (int index = 0; index < order; index++) {
        double gap = Math.abs(exact.getEigenvalue(other).real - targets[at + index]);
        double weight = PROJECTOR_SCALE * Math.pow(Math.max(0, 1 - gap / blending), 2);
        for (int i = 0; i < own.length; i++) {
          targets[at + order + index * own.length + i] += weight * own[i];
        }
      }
    }
  }

  @Override
  public String toString() {
    return (hermitian ? "Hermitian " : "") + order + "x" + order + (vectors ? " with vectors" : "");
  }
}
