package eigenlight.train;

import java.util.function.Function;

/** Hears how far a long job has come. It may be called from any thread. */
@FunctionalInterface
public interface Progress {
  Progress NONE = fraction -> {};

  /** Sets who hears of jobs that name no listener, as the shell and the notebooks do. */
  static void setDefault(Function<String, Progress> forTask) {
    Parallel.defaultProgress = forTask;
  }

  /** The listener for a job that names none. */
  static Progress byDefault(String task) {
    return Parallel.defaultProgress.apply(task);
  }

  /** A further {@code fraction} of the job is done; a whole job's calls add up to 1. */
  void advance(double fraction);

  /** The listener for a part that makes up {@code share} of this job. */
  default Progress part(double share) {
    return fraction -> advance(share * fraction);
  }
}
