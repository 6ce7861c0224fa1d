package eigenlight.instruments;

import eigenlight.io.Text;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An error line such as {@code E02:04}. For a trip, the detail is the channel within its module.
 */
record QontrolError(int code, int detail) {
  static final int OVER_VOLTAGE = 1;
  static final int OVER_CURRENT = 2;
  static final int STARTED = 90;
  private static final int WITHHELD = 30;

  // Found anywhere in a line, so that noise in front of it cannot hide it.
  private static final Pattern LINE =
      Pattern.compile("(?<![\\w-])[A-Za-z]{1,3}(\\d{1,3}):(\\d{1,3})");

  static @Nullable QontrolError parse(String line) {
    Matcher match = LINE.matcher(line);
    return line.contains(":") && match.find()
        ? new QontrolError(Integer.parseInt(match.group(1)), Integer.parseInt(match.group(2)))
        : null;
  }

  /** The command was not understood, as after noise on the line, and may be sent again. */
  boolean isRejection() {
    return code == 0 || (code >= 10 && code <= 15);
  }

  boolean isTrip() {
    return code == OVER_VOLTAGE || code == OVER_CURRENT;
  }

  /** Whether an earlier run can have left this behind, with the hardware itself sound. */
  boolean mayBeLeftOver() {
    return isTrip() || code == WITHHELD;
  }

  String line() {
    return Text.format("E%02d:%02d", code, detail);
  }

  @Override
  public String toString() {
    String meaning =
        switch (code) {
          case OVER_VOLTAGE -> "over-voltage";
          case OVER_CURRENT -> "over-current";
          case 3 -> "a power supply fault";
          case 4 -> "a calibration fault";
          case 5 -> "an output fault";
          case 10 -> "an unknown command";
          case 11 -> "a bad value";
          case 12 -> "an unknown channel";
          case 13 -> "a forbidden operation";
          case 14 -> "an input overflow";
          case 15 -> "a serial fault";
          case 16, 17, 18, 19, 31 -> "an internal fault";
          case 20 -> "an open interlock";
          case WITHHELD -> "more errors than it could send";
          case STARTED -> "that a module restarted";
          default -> "an error";
        };
    return meaning + " (" + line() + ")";
  }
}
