package eigenlight.optics;

/** How a number becomes light at an input. */
public enum Encoding {
  /** The value is a signed field amplitude. */
  AMPLITUDE,
  /** The value's magnitude is the intensity, so its square root is taken off the chip. */
  INTENSITY,
  /** The linear layer gives both parts of the field, which an input's two shifters can set. */
  COMPLEX
}
