package eigenlight.data;

import eigenlight.io.InputException;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Matrices of one order with their exact eigenvalues, stored flat. An immutable list. */
public final class Samples extends AbstractList<SymmetricMatrix> {
  private final int order;
  private final int width;
  private final double[] elements;
  private final double[] eigenvalues;

  // The last domain found to hold every matrix: a set is evaluated thousands of times.
  private volatile @Nullable Domain within;

  private final Map<List<Object>, PlacedSamples> placed = new ConcurrentHashMap<>();

  private Samples(int order, double[] elements, double[] eigenvalues) {
    this.order = order;
    this.elements = elements;
    this.eigenvalues = eigenvalues;
    width = elements.length / size();
  }

  /** Labels matrices with their eigenvalues. */
  public static Samples of(List<SymmetricMatrix> matrices) {
    InputException.require(!matrices.isEmpty(), "a set needs at least one matrix");
    int order = matrices.get(0).order();
    int width =
        SymmetricMatrix.elements(order, matrices.stream().anyMatch(SymmetricMatrix::isComplex));
    double[] elements = new double[matrices.size() * width];
    double[] eigenvalues = new double[matrices.size() * order];
    int i = 0;
    for (SymmetricMatrix matrix : matrices) {
      if (matrix.order() != order) {
        throw new InputException(
            "matrix " + (i + 1) + " has order " + matrix.order() + ", and the first " + order);
      }
      double[] row = matrix.row();
      System.arraycopy(row, 0, elements, i * width, row.length);
      System.arraycopy(matrix.eigenvalues(), 0, eigenvalues, i++ * order, order);
    }
    return new Samples(order, elements, eigenvalues);
  }

  public int order() {
    return order;
  }

  /** Whether any of them is complex. */
  public boolean isComplex() {
    return width > SymmetricMatrix.elements(order);
  }

  @Override
  public int size() {
    return eigenvalues.length / order;
  }

  @Override
  public SymmetricMatrix get(int sample) {
    Objects.checkIndex(sample, size());
    return SymmetricMatrix.ofRow(
        order, Arrays.copyOfRange(elements, sample * width, (sample + 1) * width));
  }

  /** One element of a matrix's upper triangle, counted row by row. */
  public double element(int sample, int index) {
    return elements[Objects.checkIndex(sample, size()) * width + Objects.checkIndex(index, width)];
  }

  /** One eigenvalue of a matrix, counted from the largest. */
  public double eigenvalue(int sample, int index) {
    return eigenvalues[
        Objects.checkIndex(sample, size()) * order + Objects.checkIndex(index, order)];
  }

  /** The matrices after a form's exact steps, as rows of inputs and targets. */
  public Examples examples(Form form, Question question) {
    return in(form, question).examples();
  }

  /** Scores the eigenvalues that a predictor gives for those rows, one row after another. */
  public Evaluation evaluate(
      Form form, Question question, Function<Examples, double[]> predictor, double tolerance) {
    return in(form, question).evaluate(predictor, tolerance);
  }

  private PlacedSamples in(Form form, Question question) {
    return placed.computeIfAbsent(
        List.of(form, question), key -> new PlacedSamples(this, form, question));
  }

  /** Fails, naming a matrix, unless the domain holds them all. */
  public void requireWithin(Domain domain) {
    if (domain.equals(within)) {
      return;
    }
    for (SymmetricMatrix matrix : this) {
      if (!domain.contains(matrix)) {
        throw new InputException(matrix + " lies outside the model's domain of " + domain);
      }
    }
    within = domain;
  }

  /** The first {@code count} matrices, or all if there are fewer. */
  public Samples first(int count) {
    if (count >= size()) {
      return this;
    }
    return new Samples(
        order, Arrays.copyOf(elements, count * width), Arrays.copyOf(eigenvalues, count * order));
  }

  @Override
  public String toString() {
    return size() + " matrices of order " + order;
  }
}
