package eigenlight.optics;

/** The electronics between a row of inputs, such as a matrix's elements, and the chip. */
public enum Feed {
  /** Each input's field carries one element, as it is. */
  DIRECT,
  /** Each input's field carries one element, with a trained scale and bias. */
  SCALED,
  /** A trained linear layer with bias, from every element to every input's field. */
  LINEAR,
  /** Every heater's phase is an affine function of the elements. Interference does the rest. */
  PHASES,
  /** The same for the input modulators alone, for a chip whose other heaters are slow. */
  MODULATORS;

  /** Whether it sets phases, and leaves the laser as it is. The others set the inputs' fields. */
  public boolean setsPhases() {
    return this == PHASES || this == MODULATORS;
  }

  /** How many heaters, from the first, get another phase for every row. */
  int fedHeaters(ChipDesign chip) {
    return this == PHASES ? chip.heaters() : this == MODULATORS ? chip.modulatorHeaters() : 0;
  }

  /**
   * The first heater whose phase is a parameter. A feed of fields sets the modulators by itself.
   */
  int firstHeater(ChipDesign chip) {
    return setsPhases() ? 0 : chip.modulatorHeaters();
  }

  /** The numbers that it keeps in one part of the parameters. */
  int size(Part part, Network network) {
    int fields = network.chip().inputs() * (network.encoding() == Encoding.COMPLEX ? 2 : 1);
    return switch (this) {
      case PHASES, MODULATORS -> part == Part.WEIGHTS ? network.fedWeights(network.passes()) : 0;
      case DIRECT -> part == Part.LOG_INPUT_RATIO ? 1 : 0;
      case SCALED -> part == Part.LOG_INPUT_RATIO ? 1 : fields;
      case LINEAR ->
          part == Part.LOG_INPUT_RATIO
              ? 1
              : fields * (part == Part.WEIGHTS ? network.features() : 1);
    };
  }
}
