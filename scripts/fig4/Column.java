package eigenlight.sweeps;

import eigenlight.io.InputException;
import java.text.Normalizer;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a heading such as "Optical power (dBm)", "I/mA" or "heater_volts" says of its column.
 *
 * @param words the heading in lower case without its unit, with a space between words
 * @param unit in lower case but for M (mega), with u for µ; empty if none is stated
 */
record Column(String text, String words, String unit) {
  enum Quantity {
    VOLTAGE,
    CURRENT,
    HEATER_POWER,
    /** A power that is not said to be electrical or optical. */
    POWER,
    INPUT_LIGHT,
    OUTPUT_LIGHT,
    TRANSMISSION,
    LOSS,
    OTHER
  }

  private static final String UNITS = "[munp]?[vaw]|db ?m|dbw|db|%|a\\.? ?u\\.?";
  private static final Pattern BRACKETED = Pattern.compile("(.*)[(\\[]([^(\\[]*)[)\\]]\\W*");
  private static final Pattern TRAILING =
      Pattern.compile(
          "(|.*?[ _/,.-])((?:milli|micro)?(?:volts?|amps?|amperes?|watts?)|percent|" + UNITS + ")");
  private static final Map<Character, Double> PREFIXES =
      Map.of('g', 1e9, 'M', 1e6, 'k', 1e3, 'm', 1e-3, 'u', 1e-6, 'n', 1e-9, 'p', 1e-12);

  static Column of(String text) {
    String plain =
        Normalizer.normalize(text, Normalizer.Form.NFKC)
            .replace('μ', 'u')
            .replaceAll("(?<=[a-z]{2})(?=[A-Z])", " ")
            .toLowerCase(Locale.ROOT);
    Matcher parts = BRACKETED.matcher(plain);
    if (!parts.matches()) {
      parts = TRAILING.matcher(plain);
    }
    boolean hasUnit = parts.matches();
    String words = hasUnit ? parts.group(1).replaceFirst("(?<=\\w{4}) in $", "") : plain;
    String unit =
        (hasUnit ? parts.group(2).strip() : "")
            .replaceAll("milli ?", "m")
            .replaceAll("micro ?", "u")
            .replaceAll("(v)olts?$|(a)mp(?:ere)?s?$|(w)atts?$", "$1$2$3")
            .replace("percent", "%")
            .replace(" ", "")
            .replaceFirst("^-$", "");
    // Only its case tells MW from mW.
    if (unit.matches("m[vaw]") && text.matches(".*M[VAWvaw]\\W*")) {
      unit = "M" + unit.charAt(1);
    }
    return new Column(text, words.replaceAll("[^\\p{L}\\d^]+", " ").strip(), unit);
  }

  /** The words decide before the unit does, since a photodiode's light comes in volts or amps. */
  Quantity quantity() {
    if (has(
            "err\\w*|std\\w*|stdev|sd|sigma|uncert\\w*|noise|squared?|\\w*\\^2|limit|compliance|dark")
        || has(
            "time\\w*|temp\\w*|wavelength|resistance|phase|fit\\w*|index|ref\\w*|absorb?p?tion|absorbance")
        || words.matches("[vui]2")
        || unit.matches("[mu]?[va]\\^?2|m?s|k|°?c|nm")) {
      return Quantity.OTHER;
    }
    boolean electrical =
        has("heat\\w*|[pvi]_?h(eat\\w*)?|elec\\w*|p ?el(ec)?|drive\\w*|bias|dissipat\\w*");
    boolean power =
        isIn('w')
            || unit.matches("db[mw]")
            || has("pow\\w*|pwr|p|p(in|out|opt|h|heat\\w*|el(ec)?)");
    boolean voltage = isIn('v') || has("volt\\w*|[vu]|v(in|h|heat\\w*|set|meas)");
    boolean current = isIn('a') || has("curr\\w*|i(h|heat\\w*|set|meas)");
    if (has("transmi\\w*|trans") || words.equals("t")) {
      return power || voltage || current || has("intensity")
          ? Quantity.OUTPUT_LIGHT
          : Quantity.TRANSMISSION;
    } else if (has("loss\\w*|il|attenuation")) {
      return Quantity.LOSS;
    } else if (has("photo\\w*|pd\\d*|[vi]pd|detect\\w*|signal")) {
      return Quantity.OUTPUT_LIGHT;
    } else if (!electrical && has("out(put)?\\d*|[pvi]out|through|thru|bar|cross|drop")) {
      return Quantity.OUTPUT_LIGHT;
    } else if (voltage && !isIn('a') && !isIn('w')) {
      return Quantity.VOLTAGE;
    } else if (current && !isIn('w')) {
      return Quantity.CURRENT;
    } else if (electrical) {
      return power ? Quantity.HEATER_POWER : Quantity.OTHER;
    } else if (has("in(put)?|pin|incident|pump|laser|fluence|irradiance|energy")) {
      return Quantity.INPUT_LIGHT;
    } else if (has("opt\\w*|popt|light|intensit\\w*") || unit.startsWith("db")) {
      return unit.equals("db") && !power ? Quantity.TRANSMISSION : Quantity.OUTPUT_LIGHT;
    }
    return power ? Quantity.POWER : Quantity.OTHER;
  }

  /** Whether one of the heading's words matches a pattern. */
  boolean has(String pattern) {
    return Pattern.compile("(^| )(" + pattern + ")( |$)").matcher(words).find();
  }

  /** Whether the unit is V, A or W, given as 'v', 'a' or 'w', with any prefix. */
  boolean isIn(char base) {
    return unit.matches("[gMkmunp]?" + base);
  }

  boolean isInWattsOrDbm() {
    return isIn('w') || unit.matches("db[mw]");
  }

  /** A value in V, A or W, or as a plain ratio. In any other unit it stays as it is. */
  double linear(double value) {
    if (unit.startsWith("db")) {
      return Math.pow(10, value / 10) * (unit.equals("dbm") ? 1e-3 : 1);
    }
    boolean prefixed = unit.matches("[gMkmunp][vaw]");
    return value
        * (prefixed ? PREFIXES.getOrDefault(unit.charAt(0), 1.0) : unit.equals("%") ? 0.01 : 1);
  }

  /**
   * Refuses a unit that does not belong to the quantity, such as a heater's in DAC counts or MW.
   */
  void requireUnit(char base) {
    boolean fits = unit.matches("|[kmunp]?" + base) || (base == 'w' && unit.matches("db[mw]"));
    char symbol = Character.toUpperCase(base);
    InputException.require(fits, "the unit of " + this + " must be " + symbol + " or m" + symbol);
  }

  @Override
  public String toString() {
    return "'" + text + "'";
  }
}
