package eigenlight.instruments;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The meters that are known by their answer to {@code *IDN?}, and the commands that each takes. */
enum MeterFamily {
  N7745("N7745", 8),
  N774X("N774\\d", 4),
  /**
   * An 816x, which is controlled over GPIB and so needs an adapter that passes a raw socket on. The
   * largest has 17 slots, and the meter itself refuses one that holds no sensor.
   */
  MAINFRAME("816\\d", 17),
  PM103("PM103", 1),
  PM101("PM10\\d", 1);

  final int ports;
  private final String model;

  MeterFamily(String model, int ports) {
    this.model = model;
    this.ports = ports;
  }

  /** The identity is the maker, the model, the serial number and the firmware. */
  static @Nullable MeterFamily of(String identity) {
    for (MeterFamily family : values()) {
      if (Pattern.matches("[^,]*,[^,]*" + family.model + ".*", identity)) {
        return family;
      }
    }
    return null;
  }

  boolean isThorlabs() {
    return this == PM101 || this == PM103;
  }

  boolean has(MeterPort port) {
    return port.number() <= ports && (port.channel() == 1 || this == MAINFRAME);
  }

  /**
   * Undoes what the last user may have left: dBm, relative mode, peak mode, a filter or free
   * running.
   */
  List<String> setUp(MeterPort port, BenchFile settings) {
    if (isThorlabs()) {
      List<String> commands = new ArrayList<>();
      if (this == PM103) {
        // In peak mode it does not average, and may wait 10 s for a pulse.
        commands.add("SENS:FREQ:MODE CW");
      }
      // The input filter passes only 3 Hz, which would leave much of each reading in the next.
      commands.add("INP:FILT 0");
      commands.add("SENS:POW:UNIT W");
      commands.add("SENS:POW:REF:STAT 0");
      commands.add("SENS:CORR:WAV " + settings.wavelengthNm());
      commands.add("SENS:AVER " + settings.averagingMillis());
      commands.add("SENS:POW:RANG:AUTO 1");
      return commands;
    }
    // The first channel of a dual sensor sets the triggering, averaging and ranging of both.
    String shared = ":SENS" + port.number() + ":POW:";
    String own = ":SENS" + port.number() + (port.channel() == 1 ? "" : ":CHAN2") + ":POW:";
    return List.of(
        // A free-running port would answer with a value from before the heaters changed.
        ":INIT" + port.number() + ":CONT 0",
        own + "UNIT 1",
        own + "REF:STAT 0",
        own + "WAV " + settings.wavelengthNm() + "NM",
        shared + "ATIME " + settings.averagingMillis() + " MS",
        shared + "RANGE:AUTO 1");
  }

  /** The query for a new value. A second channel's is taken when the first channel is read. */
  String query(MeterPort port) {
    if (isThorlabs()) {
      return "MEAS:POW?";
    }
    return port.channel() == 1
        ? ":READ" + port.number() + ":POW?"
        : ":FETC" + port.number() + ":CHAN2:POW?";
  }
}
