package eigenlight.instruments;

import static eigenlight.instruments.Q8.CHANNELS;

import eigenlight.instruments.QontrolCommand.Rejected;
import eigenlight.optics.ChipDesign;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** A chain of Q8 modules, which takes ASCII and binary commands in any order. */
final class QontrolEmulator extends Emulator {
  // A sound Q8iv has read 0 V as 0.201, and 5 V as 5.1164.
  private static final double OFFSET_VOLTS = 0.201;
  private static final double HIGH_GAIN = 5.1164 / 5;

  private final int heaters;
  private final double kilohms;
  private final int faultyChannel;
  private final int faultyModule;
  private final List<EmulatedModule> modules;
  private final Consumer<Object> trace;
  private double peakVolts;

  /** Has a channel for each of the chip's heaters. The models repeat along the chain. */
  QontrolEmulator(
      ChipDesign design, List<ModuleModel> models, Set<Fault> faults, Consumer<Object> trace) {
    super(faults, Fault.GARBLED_DRIVER);
    this.trace = trace;
    heaters = design.heaters();
    kilohms = design.ohms() / 1000;
    faultyChannel = Math.min(28, heaters - 1);
    faultyModule = faultyChannel / CHANNELS;
    modules =
        IntStream.range(0, (heaters + CHANNELS - 1) / CHANNELS)
            .mapToObj(
                place ->
                    new EmulatedModule(
                        place,
                        models.get(place % models.size()),
                        kilohms,
                        (output, volts) -> measure(place * CHANNELS + output, volts)))
            .toList();
  }

  /** The voltage on each heater. */
  synchronized double[] volts() {
    return IntStream.range(0, heaters)
        .mapToDouble(channel -> modules.get(channel / CHANNELS).output(channel % CHANNELS))
        .toArray();
  }

  private double measure(int channel, double volts) {
    return volts * (faults.contains(Fault.HIGH_READBACK) ? HIGH_GAIN : 1)
        + (channel == faultyChannel && faults.contains(Fault.ZERO_OFFSET) ? OFFSET_VOLTS : 0);
  }

  // A channel beyond the chain is rejected later.
  private FullScale scale(int channel) {
    return modules.get(Math.min(channel / CHANNELS, modules.size() - 1)).scale;
  }

  synchronized double peakVolts() {
    return peakVolts;
  }

  /** Starts the faults that need no command to set them off. */
  synchronized void sufferFaults() {
    if (faults.remove(Fault.REBOOT)) {
      modules.get(faultyModule).reboot();
    }
    if (faults.remove(Fault.OVER_CURRENT)) {
      modules.get(faultyModule).trip(QontrolError.OVER_CURRENT, faultyChannel % CHANNELS);
    }
    if (faults.remove(Fault.OTHER_PROGRAM)) {
      set(Setting.V, faultyChannel, 1);
    }
  }

  @Override
  String answer(int firstByte, DataInputStream in) throws IOException {
    try {
      if (firstByte >= Q8.FRAME) {
        return obey(
            QontrolCommand.read(firstByte, in, faults.remove(Fault.LOST_BYTE), this::scale));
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
    for (int module = 0; module < modules.size(); module++) {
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
    boolean all = command.channel() == QontrolCommand.ALL;
    if (command.name().equals("nup")) {
      boolean old = faults.contains(Fault.OLD_FIRMWARE);
      if (old && all) {
        throw new Rejected(10, 2);
      }
      all |= !query || (old && command.channel() == QontrolCommand.NONE);
    }
    int channels =
        CHANNELS * (faults.contains(Fault.MISSING_MODULE) ? modules.size() - 1 : modules.size());
    int first = all ? 0 : Math.max(0, command.channel());
    int end = all ? channels : first + Math.max(1, command.values().size());
    if (end > channels || (perChannel && command.channel() == QontrolCommand.NONE)) {
      throw new Rejected(12, 0);
    }
    for (int channel = first; setting != null && !query && channel < end; channel++) {
      double value = command.values().get(all ? 0 : channel - first);
      if (value < 0 || value > scale(channel).of(setting)) {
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
    return module != faultyModule || !faults.contains(Fault.SILENT_MODULE);
  }

  private double get(Setting setting, int channel) {
    return modules.get(channel / CHANNELS).get(setting, channel % CHANNELS);
  }

  private void set(Setting setting, int channel, double value) {
    boolean output = setting == Setting.V || setting == Setting.I;
    if (output) {
      peakVolts = Math.max(peakVolts, setting == Setting.V ? value : value * kilohms);
    }
    if (channel != faultyChannel
        || !faults.contains(output ? Fault.STUCK_OUTPUT : Fault.STUCK_LIMIT)) {
      modules.get(channel / CHANNELS).set(setting, channel % CHANNELS, value);
    }
  }
}
