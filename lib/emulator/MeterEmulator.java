package eigenlight.instruments;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import eigenlight.io.Text;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntToDoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * One emulated SCPI meter.
 *
 * <p>It starts as the last user might have left it: in dBm, at another wavelength, and running free
 * (Keysight's) or with its slow input filter on (Thorlabs's). A client that skips its set-up gets
 * wrong numbers, as it would in the lab.
 */
final class MeterEmulator extends Emulator {
  private static final Pattern COMMAND =
      Pattern.compile(":?([A-Z*]+)(\\d{0,2})(?::CHAN(\\d))?(\\S*)\\s*(.*)");
  private static final Pattern QUANTITY =
      Pattern.compile("([+-]?\\d+\\.?\\d*(?:E[+-]?\\d+)?) *([A-Z]*)");

  // Each keyword's long form, with its short form as the one group.
  private static final Pattern LONG_FORMS =
      Pattern.compile(
          "\\b(SENS|POW|CORR|WAV|AVER|RANG|MEAS|SYST|ERR|INIT|CONT|FETC|ATIM|REF|STAT|CHAN|FREQ|INP|FILT)"
              + "(?:E|ER|ECTION|ELENGTH|AGE|URE|EM|OR|IATE|INUOUS|H|ERENCE|NEL|UENCY|UT)(?![A-Z])");

  private static final double SCPI_INFINITY = 9.9e37;
  private static final double REFERENCE_WATTS = 1e-6;
  private static final int ERROR_QUEUE_LENGTH = 30;

  private static final class Port {
    final int index;
    boolean inWatts;

    /** Whether it is running free or filtered, and so gives the reading before. */
    boolean lags = true;

    boolean relative;
    double wavelengthNm = 1310;
    double storedWatts;

    Port(int index) {
      this.index = index;
    }
  }

  private final MeterModel model;
  private final int number;
  private final IntToDoubleFunction light;
  private final Consumer<Object> trace;
  private final Port[] ports;
  private final Deque<String> errors = new ArrayDeque<>();
  private String heldBack = "";
  private boolean peakMode;

  /**
   * Makes the meter with this number, counted from 0 among meters of the same kind.
   *
   * @param light the watts at one of the chip's outputs
   */
  MeterEmulator(
      MeterModel model,
      int number,
      IntToDoubleFunction light,
      Set<Fault> faults,
      Consumer<Object> trace) {
    super(faults, Fault.GARBLED_METER);
    this.model = model;
    this.number = number;
    this.light = light;
    this.trace = trace;
    ports = new Port[model.ports()];
    reset();
  }

  private void reset() {
    for (int i = 0; i < ports.length; i++) {
      ports[i] = new Port(number * ports.length + i);
    }
  }

  @Override
  String answer(int firstByte, DataInputStream in) throws IOException {
    String line = readLine(firstByte, in);
    return line.isEmpty() ? "" : obey(line);
  }

  private synchronized String obey(String line) {
    trace.accept(line);
    if (faults.remove(Fault.RELATIVE_MODE)) {
      Stream.of(ports).forEach(port -> port.relative = true);
    }
    peakMode |= hasPeakMode() && faults.remove(Fault.PEAK_MODE);
    String late = heldBack;
    heldBack = "";
    String command = LONG_FORMS.matcher(line.toUpperCase(Locale.ROOT)).replaceAll("$1");
    String reply = execute(command);
    if (reply.isEmpty() || faults.contains(Fault.SILENT_METER)) {
      return late;
    } else if (command.endsWith("POW?") && faults.remove(Fault.LATE_METER)) {
      heldBack = reply + "\n";
      return late;
    }
    return late + reply + "\n";
  }

  private String execute(String command) {
    Matcher parts = COMMAND.matcher(command);
    if (!parts.matches()) {
      return undefined();
    }
    int slot = parts.group(2).isEmpty() ? 1 : Integer.parseInt(parts.group(2));
    int channel = parts.group(3) == null ? 1 : Integer.parseInt(parts.group(3));
    int channels = model.channelsPerSlot;
    if (slot < 1 || slot * channels > ports.length || channel < 1 || channel > channels) {
      return refuse("-114,\"Header suffix out of range\"");
    }
    String header = parts.group(1) + parts.group(4);
    String argument = parts.group(5);
    int at = (slot - 1) * channels + channel - 1;
    if (channel == 2 && header.matches("READ.*|INIT.*|SENS:POW:(ATIM|RANG).*")) {
      return refuse("-303,\"Module slot empty or slot / channel invalid\"");
    }
    switch (header) {
      case "*IDN?" -> {
        return model.identity + ",simulated-" + number + ",1.0";
      }
      case "SENS:POW:REF:STAT" -> ports[at].relative = isOn(argument);
      case "SYST:ERR?" -> {
        return errors.isEmpty() ? "+0,\"No error\"" : errors.removeFirst();
      }
      case "*CLS" -> errors.clear();
      case "*RST" -> reset();
      default -> {
        return model.isThorlabs()
            ? thorlabs(header, ports[at], argument)
            : keysight(header, at, argument);
      }
    }
    return "";
  }

  private String thorlabs(String header, Port port, String argument) {
    return switch (header) {
      case "SENS:POW:UNIT" -> setUnit(port, argument);
      case "SENS:POW:UNIT?" -> port.inWatts ? "W" : "DBM";
      case "SENS:CORR:WAV" -> setWavelength(port, argument, 1);
      case "SENS:CORR:WAV?" -> Text.format("%e", port.wavelengthNm);
      case "INP:FILT" -> setLag(port, argument);
      case "SENS:AVER", "SENS:POW:RANG:AUTO" -> "";
      case "SENS:FREQ:MODE" -> {
        peakMode = hasPeakMode() && argument.equals("PEAK");
        yield hasPeakMode() ? "" : undefined();
      }
      case "MEAS:POW?" -> {
        double value = measure(port);
        yield peakMode ? "" : value == SCPI_INFINITY ? "INF" : Text.format("%.8e", value);
      }
      default -> undefined();
    };
  }

  private boolean hasPeakMode() {
    return model == MeterModel.PM103;
  }

  private static boolean isOn(String argument) {
    return !List.of("0", "OFF").contains(argument);
  }

  private String keysight(String header, int at, String argument) {
    Port port = ports[at];
    return switch (header) {
      case "SENS:POW:UNIT" -> setUnit(port, argument);
      case "SENS:POW:UNIT?" -> port.inWatts ? "+1" : "+0";
      case "SENS:POW:WAV" -> setWavelength(port, argument, 1e9);
      case "SENS:POW:WAV?" -> scientific(port.wavelengthNm / 1e9);
      case "SENS:POW:ATIM", "SENS:POW:RANG:AUTO" -> "";
      case "INIT:CONT" -> setLag(port, argument);
      case "READ:POW?" -> {
        double value = measure(port);
        if (model.channelsPerSlot == 2) {
          measure(ports[at + 1]);
        }
        yield scientific(value);
      }
      case "FETC:POW?" -> scientific(shown(port, port.storedWatts));
      case "READ:POW:ALL?" -> {
        ByteBuffer block = ByteBuffer.allocate(4 * ports.length).order(ByteOrder.LITTLE_ENDIAN);
        Stream.of(ports).forEach(each -> block.putFloat((float) measure(each)));
        yield "#2" + block.capacity() + new String(block.array(), ISO_8859_1);
      }
      case "FETC:POW:ALL:CSV?" ->
          Stream.of(ports)
              .map(each -> scientific(each.storedWatts))
              .collect(Collectors.joining(","));
      default -> undefined();
    };
  }

  private double measure(Port port) {
    double older = port.storedWatts;
    port.storedWatts = light.applyAsDouble(port.index);
    if (faults.remove(Fault.OVERRANGE) || faults.contains(Fault.SATURATED_METER)) {
      return SCPI_INFINITY;
    }
    return shown(port, port.lags ? older : port.storedWatts);
  }

  private double shown(Port port, double watts) {
    if (port.inWatts && (model.isThorlabs() || !port.relative)) {
      return port.relative ? watts - REFERENCE_WATTS : watts;
    }
    return 10 * Math.log10(Math.max(watts, 1e-15) / (port.relative ? REFERENCE_WATTS : 1e-3));
  }

  private static String setLag(Port port, String argument) {
    port.lags = isOn(argument);
    return "";
  }

  private String setUnit(Port port, String unit) {
    if (!List.of("W", "1", "DBM", "0").contains(unit)) {
      return refuse("-224,\"Illegal parameter value\"");
    }
    port.inWatts = unit.equals("W") || unit.equals("1");
    return "";
  }

  private String setWavelength(Port port, String argument, double nmPerBareUnit) {
    Matcher quantity = QUANTITY.matcher(argument);
    double nm =
        quantity.matches()
            ? Double.parseDouble(quantity.group(1))
                * (quantity.group(2).equals("NM") ? 1 : nmPerBareUnit)
            : 0;
    if (nm < 1250 || nm > 1650) {
      return refuse("-222,\"Data out of range\"");
    }
    port.wavelengthNm = nm;
    return "";
  }

  private String undefined() {
    return refuse("-113,\"Undefined header\"");
  }

  // A failed command is silent, even a query.
  private String refuse(String error) {
    if (errors.size() < ERROR_QUEUE_LENGTH) {
      errors.addLast(error);
    }
    return "";
  }

  /** Keysight's spelling, with three digits in the exponent: +1.33555600E-006. */
  private static String scientific(double value) {
    StringBuilder text = new StringBuilder(Text.format("%+.8E", value));
    return text.indexOf("E") == text.length() - 4
        ? text.insert(text.length() - 2, '0').toString()
        : text.toString();
  }
}
