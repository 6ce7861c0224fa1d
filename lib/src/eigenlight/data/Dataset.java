package eigenlight.data;

import eigenlight.io.Text;

/** Three disjoint sets from one domain. Choose on validation, and only ever report the test set. */
public record Dataset(Domain domain, Samples training, Samples validation, Samples test) {
  public int order() {
    return training.order();
  }

  /** What a model of these matrices is asked, unless it learns the vectors too. */
  public Question question() {
    return new Question(
        order(), training.isComplex() || validation.isComplex() || test.isComplex(), false);
  }

  /** The same data with at most {@code count} matrices in each set, for a quick run. */
  public Dataset first(int count) {
    return new Dataset(domain, training.first(count), validation.first(count), test.first(count));
  }

  @Override
  public String toString() {
    return Text.format(
        "%s matrices: %d for training, %d for validation, %d for test",
        question(), training.size(), validation.size(), test.size());
  }
}
