package eigenlight.optics;

/** The named groups of a network's parameters, in the order of the engine's flat vector. */
public enum Part {
  /** Radians, layer by layer. */
  PHASES,
  /** The feed's weights, input by input. With complex encoding: real part, then imaginary. */
  WEIGHTS,
  /** The feed's biases, in the same order. */
  BIAS,
  /** The natural logarithm of the factor on every input intensity. */
  LOG_INPUT_RATIO,
  /** The natural logarithm of the factor from output intensity to eigenvalue. */
  LOG_OUTPUT_RATIO,
  /** A further factor for each port. */
  PORT_SCALES,
  /** What each port adds last. */
  PORT_OFFSETS,
  /** β of each gain layer. It follows the mean intensity, and has no gradient. */
  GAINS;

  public int size(Network network) {
    int inputs = network.mesh().inputs() * (network.encoding() == Encoding.COMPLEX ? 2 : 1);
    int biases = network.feed() == Feed.DIRECT ? 0 : inputs;
    return switch (this) {
      case PHASES -> network.mesh().phases();
      case WEIGHTS -> biases * (network.feed() == Feed.LINEAR ? network.elements() : 1);
      case BIAS -> biases;
      case LOG_INPUT_RATIO, LOG_OUTPUT_RATIO -> 1;
      case PORT_SCALES, PORT_OFFSETS ->
          network.detector() == Detector.PER_PORT ? network.order() : 0;
      case GAINS -> network.mesh().count(Layer.GAIN);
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
