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
}
