package eigenlight.engine;

import static eigenlight.engine.Lanes.all;
import static eigenlight.engine.Tiles.ROW;
import static eigenlight.engine.Tiles.bounded;
import static eigenlight.engine.Tiles.load;
import static eigenlight.engine.Tiles.store;

import java.util.SplittableRandom;

/** Noise for training. A row of it is a run of one table, which costs one load a vector. */
final class Gaussians {
  private static final int BITS = 12;

  /** It is filled only if a run needs noise. */
  private static final class Table {
    static final float[] VALUES = Tiles.block((1 << BITS) + ROW);

    static {
      SplittableRandom random = new SplittableRandom(0);
      // Each value has its negative half the table away, so the noise has no mean.
      int half = 1 << (BITS - 1);
      for (int i = 0; i < 2 * half + ROW; i++) {
        Tiles.put(
            VALUES, i, i < half ? (float) random.nextGaussian() : -Tiles.at(VALUES, i - half));
      }
    }

    private Table() {}
  }

  private long state;

  void seed(long seed) {
    state = seed;
  }

  /** Adds noise of this standard deviation to every sample of a block's first rows. */
  void add(float sigma, float[] block, int rows) {
    long next = state;
    for (int row = 0; row < rows * ROW; row += ROW) {
      // Knuth's linear congruential generator, whose top bits are its best.
      next = next * 6364136223846793005L + 1442695040888963407L;
      int from = bounded((int) (next >>> (Long.SIZE - BITS)));
      for (int v = 0; v < ROW; v += Lanes.COUNT) {
        store(block, row + v, load(Table.VALUES, from + v).fma(all(sigma), load(block, row + v)));
      }
    }
    state = next;
  }
}
