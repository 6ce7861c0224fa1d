package eigenlight.instruments;

/** The driver no longer holds what was set. It must be set up again and the reading retaken. */
final class OutputsLost extends InstrumentException {
  private static final long serialVersionUID = 1L;

  OutputsLost(String message) {
    super(message);
  }
}
