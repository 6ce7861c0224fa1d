package eigenlight.instruments;

import eigenlight.io.InputException;

/** An instrument that cannot be reached, or that reports a fault. */
class InstrumentException extends InputException {
  private static final long serialVersionUID = 1L;

  InstrumentException(String message) {
    super(message);
  }

  InstrumentException(String message, Throwable cause) {
    super(message, cause);
  }
}
