package eigenlight.instruments;

import eigenlight.io.Text;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A command as the emulated driver understands it, from a line or from a binary frame.
 *
 * @param channel a channel, {@link #ALL} or {@link #NONE}
 * @param values for consecutive channels, in volts or milliamps; a query has none
 */
record QontrolCommand(String name, int channel, List<Double> values) {
  static final int ALL = -1;
  static final int NONE = -2;

  private static final int ALL_CHANNELS = 0x20;
  private static final int BY_SERIAL = 0x10;
  private static final int READ = 0x08;
  private static final int ACTION = 0x04;

  // The real input buffer holds between 23 and 85 bytes. Eight values of four decimals fit this.
  private static final int LONGEST_LINE = 80;

  private static final Pattern LINE =
      Pattern.compile("([a-z]*?)(vec)?(all|\\d{1,5})?(?:\\?|=(.*))", Pattern.DOTALL);
  private static final Pattern DECIMAL = Pattern.compile("[+-]?(\\d+\\.?\\d*|\\.\\d+)");

  /** Names by the index of the first in each run of binary commands. */
  private static final Map<Integer, List<String>> NAMES =
      Map.of(
          0x00, List.of("v", "i", "vmax", "imax", "vcal", "ical", "verr", "ierr"),
          0x0A, List.of("vip"),
          0x20, List.of("vfull", "ifull", "nchan", "firmware", "id", "lifetime", "nvm", "log"),
          0x31, List.of("led", "nup", "adct", "adcn", "ccfn", "intest", "ok"),
          0x41, List.of("help", "safe", "rocom"));

  /** A command that a module answers with an error. */
  static final class Rejected extends Exception {
    private static final long serialVersionUID = 1L;

    Rejected(int code, int detail) {
      super(new QontrolError(code, detail).line());
    }
  }

  static QontrolCommand parse(String line) throws Rejected {
    Matcher parts = LINE.matcher(line.toLowerCase(Locale.ROOT));
    if (line.length() > LONGEST_LINE) {
      throw new Rejected(14, 0);
    } else if (!parts.matches() || parts.group(1).isEmpty()) {
      throw new Rejected(10, 1);
    }
    List<Double> values = new ArrayList<>();
    if (parts.group(4) != null) {
      for (String value : parts.group(4).split(",", parts.group(2) == null ? 1 : -1)) {
        if (!DECIMAL.matcher(value).matches()) {
          throw new Rejected(11, 3);
        }
        values.add(Double.valueOf(value));
      }
    }
    String target = parts.group(3);
    int channel = target == null ? NONE : target.equals("all") ? ALL : Integer.parseInt(target);
    return new QontrolCommand(parts.group(1), channel, values);
  }

  /**
   * Reads the rest of a frame, whose words are fractions of each channel's full scale. With {@code
   * loseByte} it runs one byte into whatever follows.
   */
  static QontrolCommand read(
      int header, DataInputStream in, boolean loseByte, IntFunction<FullScale> scales)
      throws IOException, Rejected {
    String name = nameOf(in.readUnsignedByte());
    int upper = in.readUnsignedShort();
    int lower = in.readUnsignedByte();
    int[] words = new int[(header & Q8.VECTOR) == 0 ? 1 : in.readUnsignedShort()];
    for (int i = 0; i < words.length; i++) {
      words[i] = in.readUnsignedShort();
      if (loseByte && i == words.length - 1) {
        words[i] = (words[i] & 0xFF00) | in.readUnsignedByte();
      }
    }
    if (Integer.bitCount(header) % 2 != 0) {
      throw new Rejected(15, 1);
    }
    // Emulated modules have the serial numbers 1, 2, 3 and so on.
    int channel =
        (header & BY_SERIAL) == 0 ? upper << 8 | lower : (upper - 1) * Q8.CHANNELS + lower;
    if (channel < 0) {
      throw new Rejected(12, 0);
    }
    Setting setting = settingOf(name);
    List<Double> values = new ArrayList<>();
    for (int i = 0; i < words.length; i++) {
      values.add(setting == null ? words[i] : scales.apply(channel + i).value(setting, words[i]));
    }
    return new QontrolCommand(
        name,
        (header & ALL_CHANNELS) == 0 ? channel : ALL,
        (header & (READ | ACTION)) == 0 ? values : List.of());
  }

  /** The channel setting that this names, if it names one. */
  @Nullable Setting setting() {
    return settingOf(name);
  }

  private static @Nullable Setting settingOf(String name) {
    for (Setting setting : Setting.values()) {
      if (setting.name().equalsIgnoreCase(name)) {
        return setting;
      }
    }
    return null;
  }

  private static String nameOf(int index) {
    for (Map.Entry<Integer, List<String>> run : NAMES.entrySet()) {
      int offset = index - run.getKey();
      if (offset >= 0 && offset < run.getValue().size()) {
        return run.getValue().get(offset);
      }
    }
    return "command" + index;
  }

  /** The ASCII form. */
  @Override
  public String toString() {
    String target = channel == NONE ? "" : channel == ALL ? "all" : String.valueOf(channel);
    String list = values.stream().map(v -> Text.format("%.4f", v)).collect(Collectors.joining(","));
    return name + (values.size() > 1 ? "vec" : "") + target + (values.isEmpty() ? "?" : "=" + list);
  }
}
