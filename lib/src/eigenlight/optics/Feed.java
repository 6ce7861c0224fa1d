package eigenlight.optics;

/** The electronics between a matrix's elements and a mesh's inputs. */
public enum Feed {
  /** One element for each input, as it is. */
  DIRECT,
  /** One element for each input, with a trained scale and bias. */
  SCALED,
  /** A trained linear layer with bias, from every element to every input. */
  LINEAR
}
