package eigenlight.instruments;

import java.util.function.Supplier;

/** A lost, garbled or unusable reply, which asking again may mend. */
final class Glitch extends InstrumentException {
  private static final long serialVersionUID = 1L;
  private static final int TRIES = 3;

  Glitch(String message) {
    super(message);
  }

  /** Repeats an action that is safe to repeat. A glitch that persists becomes a plain failure. */
  static <T> T retry(Supplier<T> action) {
    return retry(Glitch.class, action);
  }

  /** As {@link #retry(Supplier)}, for another kind of passing fault. */
  static <T> T retry(Class<? extends InstrumentException> kind, Supplier<T> action) {
    for (int tried = 1; ; tried++) {
      try {
        return action.get();
      } catch (InstrumentException e) {
        if (!kind.isInstance(e)) {
          throw e;
        } else if (tried == TRIES) {
          throw new InstrumentException(e.getMessage() + " (tried " + TRIES + " times)", e);
        }
      }
    }
  }
}
