package eigenlight.io;

import java.util.Arrays;
import java.util.Locale;

/** The lower-case names that enum constants have in files and options. */
public final class Names {
  private Names() {}

  /** {@code FINITE_DIFFERENCES} is {@code finite-differences}. */
  public static String of(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** The constant with this name; {@code what} names the setting in the error. */
  public static <E extends Enum<E>> E parse(Class<E> type, String name, String what) {
    E[] constants = type.getEnumConstants();
    for (E constant : constants) {
      if (of(constant).equals(name)) {
        return constant;
      }
    }
    throw new InputException(
        what + " '" + name + "' is not one of " + Arrays.stream(constants).map(Names::of).toList());
  }
}
