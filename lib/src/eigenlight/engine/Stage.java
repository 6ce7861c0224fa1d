package eigenlight.engine;

/**
 * One operation of the engine, beside its derivative. Stages pass {@link Tiles}. Each owns its
 * output tile and keeps what its backward pass needs.
 */
interface Stage {
  /** Reads the parameters, once a step. */
  default void prepare() {}

  /** Maps the first blocks of a tile. */
  float[][] forward(float[][] in, int blocks);

  /** Maps the loss's gradient at the output to that at the input, which it may overwrite. */
  float[][] backward(float[][] gradient, int blocks);

  /** Adds to the parameters' gradient what the step's tiles have gathered. */
  default void collect() {}
}
