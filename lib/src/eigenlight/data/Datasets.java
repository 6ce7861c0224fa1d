package eigenlight.data;

import static eigenlight.io.InputException.require;

import eigenlight.data.files.MatrixReader;
import eigenlight.io.Text;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;

/**
 * The standard datasets. Their splits follow no user's seed, and the test set is drawn first, so it
 * is the same however many matrices a model trains on.
 */
public final class Datasets {
  public static final int MAX_TRAINING = 1_000_000;

  private static final int MAX_ORDER = 16;
  static final long SEED = 2022;
  private static final int TEST = 2000;
  // All that exist, with whole elements from 0 to 5 and no negative eigenvalue.
  private static final int INTEGER_3X3 = 4620;
  private static final int INTEGER_3X3_TRAINING = 2200;
  private static final int LEAST_EXAMPLES = 20;

  private Datasets() {}

  /** The paper's data for order 2, 3, 4 or 8. */
  public static Dataset paper(int order) {
    return paper(order, order == 8 ? 75_000 : 2200);
  }

  /** The paper's data with another number of training matrices. */
  public static Dataset paper(int order, int training) {
    require(
        (order >= 2 && order <= 4) || order == 8,
        "the paper has data for orders 2, 3, 4 and 8, not " + order);
    require(
        order != 3 || training <= INTEGER_3X3_TRAINING,
        Text.format(
            "only %d integer 3x3 matrices exist, which leaves %d for training, not %d",
            INTEGER_3X3, INTEGER_3X3_TRAINING, training));
    if (order == 8) {
      return split(papersDomain(8), Families.normal(8, 10, SEED), 25_000, 5000, training);
    }
    int validation = order == 3 ? INTEGER_3X3 - TEST - INTEGER_3X3_TRAINING : 2000;
    Supplier<SymmetricMatrix> family =
        order == 2 ? Families.real(2, 10, SEED) : Families.integer(order, 5, SEED);
    return split(papersDomain(order), family, TEST, validation, training);
  }

  /** The domain of the paper's matrices of one order. */
  public static Domain papersDomain(int order) {
    return order == 8 ? new NormalDomain(10) : new NonNegativeDomain(order == 2 ? 10 : 5);
  }

  /** The paper's range and rule with real elements, for orders 2 to 4. */
  public static Dataset realValued(int order, int training) {
    require(order >= 2 && order <= 4, "real-valued data has order 2, 3 or 4, not " + order);
    double range = order == 2 ? 10 : 5;
    Supplier<SymmetricMatrix> family = Families.real(order, range, SEED);
    return split(new NonNegativeDomain(range), family, TEST, 2000, training);
  }

  /** {@link #extended(int, int)} at a size that suits the best recipe. */
  public static Dataset extended(int order) {
    return order == 8 ? paper(8) : extended(order, order == 4 ? 20_000 : 4400);
  }

  /**
   * The paper's test set, with more to learn from. For orders 3 and 4, real-valued matrices join
   * the integer ones in training and validation, so that a model holds on both.
   */
  public static Dataset extended(int order, int training) {
    if (order != 3 && order != 4) {
      return paper(order, training);
    }
    requireTraining(training);
    int whole = order == 3 ? Math.min(training / 2, INTEGER_3X3_TRAINING) : training * 3 / 4;
    Dataset integers = paper(order, Math.max(2, whole));
    Dataset reals = realValued(order, Math.max(2, training - whole));
    Samples moreValidation = reals.validation().first(integers.validation().size());
    return new Dataset(
        integers.domain(),
        shuffled(integers.training(), reals.training()),
        shuffled(integers.validation(), moreValidation),
        integers.test());
  }

  /** {@link #signed(int, int)} at a size that suits the best recipe. */
  public static Dataset signed(int order) {
    return signed(order, order == 2 ? 20_000 : order == 3 ? 50_000 : 200_000);
  }

  /** Signed matrices of assorted kinds, in the standard form of {@link SignedDomain}. */
  public static Dataset signed(int order, int training) {
    return assorted(new Question(order, false, false), training);
  }

  /** {@link #hermitian(int, int)} at a size that suits the best recipe. */
  public static Dataset hermitian(int order) {
    return hermitian(order, order == 2 ? 20_000 : 200_000);
  }

  /** The same kinds with complex couplings. */
  public static Dataset hermitian(int order, int training) {
    return assorted(new Question(order, true, false), training);
  }

  private static Dataset assorted(Question question, int training) {
    int order = question.order();
    require(
        order >= 2 && order <= MAX_ORDER,
        "signed data has order 2 to " + MAX_ORDER + ", not " + order);
    Supplier<SymmetricMatrix> assorted = Families.assorted(question, SEED);
    Supplier<SymmetricMatrix> family = () -> SignedDomain.standardForm(assorted.get()).matrix();
    return split(new SignedDomain(), family, 5000, 5000, training);
  }

  /**
   * The standard dataset of a domain, with at most this many training matrices, if it has one.
   *
   * @param extended whether the paper's domains get more to learn from than the paper had
   */
  public static Optional<Dataset> standard(
      Domain domain, Question question, int training, boolean extended) {
    int order = question.order();
    if (domain instanceof SignedDomain) {
      return Optional.of(assorted(question, training));
    } else if (!domain.equals(papersDomain(order))) {
      return Optional.empty();
    }
    Dataset data = extended ? extended(order) : paper(order);
    return Optional.of(
        new Dataset(domain, data.training().first(training), data.validation(), data.test()));
  }

  /** Your own family, from a file of matrices. */
  public static Dataset read(Path file) {
    try (MatrixReader reader = MatrixReader.open(file)) {
      return of(reader.rest(MAX_TRAINING, SymmetricMatrix::of));
    }
  }

  public static Dataset read(String file) {
    return read(Path.of(file));
  }

  /** Your own family. Repeats are dropped; 15% each of the rest go to test and validation. */
  public static Dataset of(List<SymmetricMatrix> examples) {
    List<SymmetricMatrix> distinct = new ArrayList<>(new LinkedHashSet<>(examples));
    require(
        distinct.size() >= LEAST_EXAMPLES,
        "training needs at least "
            + LEAST_EXAMPLES
            + " different matrices, not "
            + distinct.size());
    require(
        distinct.stream().allMatch(matrix -> matrix.order() == distinct.get(0).order()),
        "the matrices to train on must all have one order");
    Collections.shuffle(distinct, new Random(SEED));
    int held = distinct.size() * 15 / 100;
    Domain domain = FamilyDomain.spanning(distinct);
    return split(domain, distinct.iterator()::next, held, held, distinct.size() - 2 * held);
  }

  private static Dataset split(
      Domain domain, Supplier<SymmetricMatrix> family, int test, int validation, int training) {
    requireTraining(training);
    Set<SymmetricMatrix> seen = new HashSet<>();
    Samples testSet = draw(family, test, seen);
    Samples validationSet = draw(family, validation, seen);
    return new Dataset(domain, draw(family, training, seen), validationSet, testSet);
  }

  private static Samples draw(
      Supplier<SymmetricMatrix> family, int count, Set<SymmetricMatrix> seen) {
    List<SymmetricMatrix> drawn = new ArrayList<>();
    while (drawn.size() < count) {
      SymmetricMatrix matrix = family.get();
      if (seen.add(matrix)) {
        drawn.add(matrix);
      }
    }
    return Samples.of(drawn);
  }

  private static Samples shuffled(Samples some, Samples more) {
    List<SymmetricMatrix> all = new ArrayList<>(some);
    all.addAll(more);
    Collections.shuffle(all, new Random(SEED));
    return Samples.of(all);
  }

  private static void requireTraining(int count) {
    require(
        count >= 2 && count <= MAX_TRAINING,
        "a training set has 2 to " + MAX_TRAINING + " matrices, not " + count);
  }
}
