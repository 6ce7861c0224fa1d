package eigenlight.instruments.link;

import eigenlight.io.InputException;

/** An instrument that cannot be reached, or that reports a fault. */
public class InstrumentException extends InputException {
  private static final long serialVersionUID = 1L;

  public InstrumentException(String message) {
    super(message);
  }

  public InstrumentException(String message, Throwable cause) {
    super(message, cause);
  }
}
