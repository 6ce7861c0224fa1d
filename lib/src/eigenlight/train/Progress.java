package eigenlight.train;

/** Hears how far a long job has come. It may be called from any thread. */
@FunctionalInterface
public interface Progress {
  Progress NONE = fraction -> {};

  /** A further {@code fraction} of the job is done; a whole job's calls add up to 1. */
  void advance(double fraction);

  /** The listener for a part that makes up {@code share} of this job. */
  default Progress part(double share) {
    return fraction -> advance(share * fraction);
  }
}
