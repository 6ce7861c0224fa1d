package eigenlight.train;

import java.util.SplittableRandom;

/** Derives seeds, so that neighbouring seeds share no repeat. */
public final class Seeds {
  private Seeds() {}

  /** The seed of one numbered part of a seeded job. */
  public static long of(long seed, int part) {
    return new SplittableRandom(new SplittableRandom(seed).nextLong() + part).nextLong();
  }
}
