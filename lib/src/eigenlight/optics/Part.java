package eigenlight.optics;

/** The named groups of a network's parameters, in the order of the engine's flat vector. */
public enum Part {
  /**
   * Radians, pass by pass, in heater order from {@link Network#firstHeater}. A phase feed adds to
   * them.
   */
  PHASES,
  /**
   * The feed's weights, pass by pass, and heater by heater or input by input. With the complex
   * encoding, an input has a row for its real part and then one for its imaginary part.
   */
  WEIGHTS,
  /** The biases of a feed of fields, in the same order. */
  BIAS,
  /** The natural logarithm of the factor on every input intensity, for a feed of fields. */
  LOG_INPUT_RATIO,
  /** The natural logarithm of the factor on every detected intensity. */
  LOG_OUTPUT_RATIO,
  /**
   * A further factor for each port, or for an affine detector a row of them for each output, which
   * covers every pass.
   */
  PORT_SCALES,
  /** What each output adds last. */
  PORT_OFFSETS,
  /**
   * With several passes, the electronics take an intensity I as I / mean − 1. It has no gradient.
   */
  MEAN_INTENSITY,
  /** β of each gain layer. It follows the mean intensity, and has no gradient. */
  GAINS;

  public int size(Network network) {
    boolean affine = network.detector() == Detector.AFFINE;
    int offsets = affine || network.detector() == Detector.PER_PORT ? network.outputs() : 0;
    return switch (this) {
      case PHASES -> network.firstPhase(network.passes());
      case WEIGHTS, BIAS, LOG_INPUT_RATIO -> network.feed().size(this, network);
      case LOG_OUTPUT_RATIO -> 1;
      case PORT_SCALES -> offsets * (affine ? network.signals() : 1);
      case PORT_OFFSETS -> offsets;
      case MEAN_INTENSITY -> network.passes() > 1 ? 1 : 0;
      case GAINS -> network.mesh().count(Layer.Kind.GAIN);
    };
  }

  /** Where this part starts in the flat vector. */
  public int start(Network network) {
    int start = 0;
    for (Part part : values()) {
      if (part == this) {
        break;
      }
      start += part.size(network);
    }
    return start;
  }
}
