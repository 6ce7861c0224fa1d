package eigenlight.data;

import eigenlight.io.Text;

/** Three disjoint sets from one domain. Choose on validation, and only ever report the test set. */
public record Dataset(Domain domain, Samples training, Samples validation, Samples test) {
  public int order() {
    return training.order();
  }

  /** The same data with at most {@code count} matrices in each set, for a quick run. */
  public Dataset first(int count) {
    return new Dataset(domain, training.first(count), validation.first(count), test.first(count));
  }

  @Override
  public String toString() {
    return Text.format(
        "%dx%d matrices: %d for training, %d for validation, %d for test",
        order(), order(), training.size(), validation.size(), test.size());
  }
}
