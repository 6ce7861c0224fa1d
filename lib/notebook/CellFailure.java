package eigenlight.notebook;

/** Ends a cell. Its message is all that the user sees. */
final class CellFailure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  CellFailure(String message) {
    super(message, null, false, false);
  }
}
