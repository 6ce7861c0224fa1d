package eigenlight.optics;

/**
 * One operation of the engine, beside its derivative.
 *
 * <p>Stages pass tiles: rows of {@link Workspace#stride} samples each, where channel j has its real
 * part in row 2j and its imaginary part in row 2j+1. A stage owns its output tile and keeps what
 * its backward pass needs.
 */
interface Stage {
  /** Reads the parameters, once a step. */
  default void prepare() {}

  /** Maps the first {@code count} samples of a tile. */
  float[] forward(float[] in, int count);

  /** Maps the loss's gradient at the output to that at the input, which it may overwrite. */
  float[] backward(float[] gradient, int count);

  /** Adds to the parameters' gradient what the step's tiles have gathered. */
  default void collect() {}
}
