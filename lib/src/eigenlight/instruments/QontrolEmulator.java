package eigenlight.instruments;

import static eigenlight.instruments.Q8iv.CHANNELS;

import eigenlight.chip.Chip;
import eigenlight.instruments.Q8iv.Setting;
import eigenlight.instruments.QontrolCommand.Rejected;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** A chain of seven Q8iv modules, which takes ASCII and binary commands in any order. */
final class QontrolEmulator extends Emulator {
  private static final int MODULES = 7;
  private static final int FAULTY_CHANNEL = 28;
  private static final int FAULTY_MODULE = FAULTY_CHANNEL / CHANNELS;

  private final List<EmulatedModule> modules =
      IntStream.range(0, MODULES).mapToObj(EmulatedModule::new).toList();
  private final Consumer<Object> trace;
  private double peakVolts;

  QontrolEmulator(Faults faults, Consumer<Object> trace) {
    super(faults, Fault.GARBLED_DRIVER);
    this.trace = trace;
  }

  /** The voltage on each heater. */
  synchronized double[] volts() {
    return IntStream.range(0, Chip.HEATERS).mapToDouble(c -> get(Setting.V, c)).toArray();
  }

  synchronized double peakVolts() {
    return peakVolts;
  }

  /** Starts the faults that need no command to set them off. */
  synchronized void sufferFaults() {
    if (faults.take(Fault.REBOOT)) {
      modules.get(FAULTY_MODULE).reboot();
    }
    if (faults.take(Fault.OVER_CURRENT)) {
      modules.get(FAULTY_MODULE).trip(QontrolError.OVER_CURRENT, FAULTY_CHANNEL % CHANNELS);
    }
  }

  @Override
  String answer(int firstByte, DataInputStream in) throws IOException {
    try {
      if (firstByte >= Q8iv.FRAME) {
        return obey(QontrolCommand.read(firstByte, in, faults.take(Fault.LOST_BYTE)));
      }
      String line = readLine(firstByte, in);
      return line.isEmpty() ? "" : obey(QontrolCommand.parse(line));
    } catch (Rejected e) {
      return e.getMessage() + "\n";
    }
  }

  private synchronized String obey(QontrolCommand command) {
    trace.accept(command);
    // Taken first and sent last: a trip is reported only after the reply to a later command.
    StringBuilder errors = new StringBuilder();
    for (int module = 0; module < MODULES; module++) {
      errors.append(answers(module) ? modules.get(module).takeErrors() : "");
    }
    try {
      return dispatch(command) + errors;
    } catch (Rejected e) {
      return e.getMessage() + "\n" + errors;
    }
  }

  private String dispatch(QontrolCommand command) throws Rejected {
    Setting setting = command.setting();
    boolean query = command.values().isEmpty();
    boolean perChannel = setting != null || (query && command.name().equals("vip"));
    boolean all =
        command.channel() == QontrolCommand.ALL || (!query && command.name().equals("nup"));
    int channels = CHANNELS * (faults.has(Fault.MISSING_MODULE) ? MODULES - 1 : MODULES);
    int first = all ? 0 : Math.max(0, command.channel());
    int end = all ? channels : first + Math.max(1, command.values().size());
    if (end > channels || (perChannel && command.channel() == QontrolCommand.NONE)) {
      throw new Rejected(12, 0);
    }
    for (double value : command.values()) {
      if (setting != null && (value < 0 || value > setting.fullScale)) {
        throw new Rejected(11, 3);
      }
    }
    StringBuilder reply = new StringBuilder();
    for (int channel = first; channel < end; channel++) {
      if (!answers(channel / CHANNELS)) {
        continue;
      }
      EmulatedModule module = modules.get(channel / CHANNELS);
      boolean lastOfModule = channel == end - 1 || channel % CHANNELS == CHANNELS - 1;
      if (setting != null && query) {
        reply.append(EmulatedModule.show(setting, get(setting, channel))).append('\n');
      } else if (setting != null) {
        set(setting, channel, command.values().get(all ? 0 : channel - first));
        reply.append(lastOfModule ? "OK\n" : "");
      } else if (perChannel) {
        reply.append(module.describe(channel % CHANNELS)).append('\n');
      } else if (lastOfModule) {
        String name = command.name();
        reply.append(query ? module.query(name) : module.write(name, command.values().get(0)));
      }
    }
    return reply.toString();
  }

  private boolean answers(int module) {
    return module != FAULTY_MODULE || !faults.has(Fault.SILENT_MODULE);
  }

  private double get(Setting setting, int channel) {
    return modules.get(channel / CHANNELS).get(setting, channel % CHANNELS);
  }

  private void set(Setting setting, int channel, double value) {
    boolean output = setting == Setting.V || setting == Setting.I;
    if (setting == Setting.V) {
      peakVolts = Math.max(peakVolts, value);
    }
    if (channel != FAULTY_CHANNEL || !faults.has(output ? Fault.STUCK_OUTPUT : Fault.STUCK_LIMIT)) {
      modules.get(channel / CHANNELS).set(setting, channel % CHANNELS, value);
    }
  }
}
