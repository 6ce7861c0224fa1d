package eigenlight.chip;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import eigenlight.io.InputException;
import org.junit.jupiter.api.function.Executable;

final class Refusals {
  private Refusals() {}

  static void assertRefused(String cause, Executable action) {
    String message = assertThrows(InputException.class, action).getMessage();
    assertTrue(message.contains(cause), message);
  }
}
