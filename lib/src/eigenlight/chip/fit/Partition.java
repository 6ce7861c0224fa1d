package eigenlight.chip.fit;

import java.util.stream.IntStream;

/** Numbered items that are joined into sets, pair by pair (union–find). */
final class Partition {
  private final int[] parents;

  Partition(int items) {
    parents = IntStream.range(0, items).toArray();
  }

  /** The item that stands for this one's set. */
  int root(int item) {
    int at = item;
    while (parents[at] != at) {
      parents[at] = parents[parents[at]];
      at = parents[at];
    }
    return at;
  }

  /** Joins two items' sets, and returns whether they were apart. */
  boolean join(int one, int other) {
    int a = root(one);
    int b = root(other);
    parents[a] = b;
    return a != b;
  }
}
