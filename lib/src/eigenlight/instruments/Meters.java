package eigenlight.instruments;

import eigenlight.io.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The meters that together measure a chip's watched outputs. */
final class Meters implements AutoCloseable {
  private final BenchFile settings;
  private final int outputs;
  private final List<PowerMeter> meters = new CopyOnWriteArrayList<>();

  Meters(BenchFile settings, int outputs) {
    this.settings = settings;
    this.outputs = outputs;
  }

  /** Opens each meter, gives it its outputs and sets it up. Returns the meters' identities. */
  List<String> connect() {
    List<String> identities = new ArrayList<>();
    int watched = 0;
    for (String address : settings.meters().stream().distinct().toList()) {
      PowerMeter meter = new PowerMeter(address, settings);
      meters.add(meter);
      identities.add(Glitch.retry(meter::identify));
      watched += settings.ports().isEmpty() ? takeInOrder(meter, watched) : follow(meter, address);
      Glitch.retry(meter::prepare);
    }
    if (watched < outputs) {
      throw new InstrumentException(
          Text.format(
              "the chip has %d outputs, and the meters have %d ports; if only some outputs have a"
                  + " meter, list them under 'watched' in the chip file",
              outputs, watched));
    }
    return identities;
  }

  private int takeInOrder(PowerMeter meter, int firstOutput) {
    int count = Math.min(meter.ports(), outputs - firstOutput);
    if (count == 0) {
      throw new InstrumentException(
          "the meters before "
              + meter
              + " have a port for every output; say in the bench file's 'ports' which are used");
    }
    for (int i = 0; i < count; i++) {
      meter.watch(new MeterPort(i + 1, 1), firstOutput + i);
    }
    return count;
  }

  private int follow(PowerMeter meter, String address) {
    int count = 0;
    for (int output = 0; output < outputs; output++) {
      if (settings.meters().get(output).equals(address)) {
        meter.watch(settings.ports().get(output), output);
        count++;
      }
    }
    return count;
  }

  /** A new measurement of each output, in watts. */
  double[] measure() {
    return Glitch.retry(this::measureOnce);
  }

  // Separate meters average at the same time. The ports of one meter take turns.
  private double[] measureOnce() {
    double[] watts = new double[outputs];
    int turns = meters.stream().mapToInt(PowerMeter::turns).max().orElse(0);
    for (int turn = 0; turn < turns; turn++) {
      for (PowerMeter meter : meters) {
        if (turn < meter.turns()) {
          meter.trigger(turn);
        }
      }
      for (PowerMeter meter : meters) {
        if (turn < meter.turns()) {
          meter.collect(turn, watts);
        }
      }
    }
    return watts;
  }

  @Override
  public void close() {
    meters.forEach(PowerMeter::close);
  }
}
