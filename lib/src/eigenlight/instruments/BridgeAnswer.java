package eigenlight.instruments;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.jr.ob.JSON;
import eigenlight.io.Text;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One line from the bridge that holds {@code watts} or {@code error}. */
final class BridgeAnswer {
  // Python writes NaN and Infinity, which strict JSON lacks. Reading them lets an error name them.
  private static final JsonFactory PARSERS =
      JsonFactory.builder().enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS).build();

  private final Map<?, ?> members;

  private BridgeAnswer(Map<?, ?> members) {
    this.members = members;
  }

  /** Null for any other line. */
  static @Nullable BridgeAnswer parse(String line) {
    try (JsonParser tokens = PARSERS.createParser(line)) {
      return JSON.std.anyFrom(tokens) instanceof Map<?, ?> members
              && tokens.nextToken() == null
              && (members.get("watts") != null || members.get("error") != null)
          ? new BridgeAnswer(members)
          : null;
    } catch (IOException notJson) {
      return null;
    }
  }

  /** Throws unless the heaters were set. After an error, only {@code "set": true} says so. */
  void requireSet() {
    if (!Boolean.TRUE.equals(members.get("set"))) {
      requireNoError();
    }
  }

  double[] watts(int ports) {
    requireNoError();
    if (!(members.get("watts") instanceof List<?> list)) {
      throw new InstrumentException("the bridge's 'watts' must be a list of " + ports + " powers");
    } else if (list.size() != ports) {
      throw new InstrumentException(
          Text.format(
              "the bridge answers with %d powers, and the chip has %d ports", list.size(), ports));
    }
    double[] watts = new double[ports];
    for (int port = 0; port < ports; port++) {
      Object power = list.get(port);
      // SCPI meters say 9.9E37 for overrange, which a program may pass on as it is.
      if (!(power instanceof Number number && Math.abs(number.doubleValue()) < 1e37)) {
        throw new InstrumentException(
            Text.format(
                "the bridge answers %s for port %d, where a finite number belongs",
                Link.quote(String.valueOf(power)), port));
      }
      watts[port] = number.doubleValue();
    }
    return watts;
  }

  /** The chip's name, if the program gives one. */
  @Nullable String name() {
    return members.get("name") instanceof String name && !name.isBlank() ? name : null;
  }

  private void requireNoError() {
    Object error = members.get("error");
    if (error != null) {
      throw new InstrumentException("the bridge reports: " + Bridge.oneLine(error.toString()));
    }
  }
}
