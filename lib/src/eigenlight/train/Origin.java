package eigenlight.train;

/**
 * Where a model came from, and how well it did on matrices that it did not train on.
 *
 * @param command the command or recipe that made it
 */
public record Origin(String command, long seed, double validationRmse, double validationAccuracy) {
  /** Of a model that is still being trained. */
  static final Origin UNSCORED = new Origin("unfinished", 0, Double.NaN, Double.NaN);
}
