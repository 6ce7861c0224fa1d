package eigenlight.chip;

import eigenlight.chip.fit.Noise;
import eigenlight.io.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.StatUtils;

/** Names the likely cause of readings that a twin does not expect, and says what to do. */
final class FaultFinder {
  /** A fault is named if it leaves less than this share of the misfit. */
  private static final double LEFT_OVER = 0.5;

  /** Cables are tried as swapped up to this many channels apart. */
  private static final int CHANNELS_APART = 2;

  /** A fault, as what it does to the volts on their way in and to the watts on their way out. */
  private record Fault(String message, Consumer<double[]> toVolts, Consumer<double[]> toWatts) {}

  private static final Fault NONE = new Fault("", volts -> {}, watts -> {});

  private final Twin twin;
  private final List<Reading> readings;
  private final int[] ports;

  /** The readings should be at random settings, so that each heater leaves its own trace. */
  FaultFinder(Twin twin, List<Reading> readings) {
    this.twin = twin;
    this.readings = List.copyOf(readings);
    ports = IntStream.range(0, twin.design().ports()).filter(p -> twin.meanWatts[p] > 0).toArray();
  }

  /** Each lit port's light, against what the twin expects. */
  double[] levels() {
    return levels(predictions(NONE));
  }

  String darkness() {
    double[] levels = levels();
    List<Integer> dark =
        IntStream.range(0, ports.length)
            .filter(i -> levels[i] < Recovery.LEAST_LEVEL)
            .mapToObj(i -> ports[i])
            .toList();
    if (dark.size() == ports.length) {
      return "almost no light reaches any port: check the laser and its fibre";
    }
    return (dark.size() == 1 ? "port " + dark.get(0) + " has" : "ports " + dark + " have")
        + " gone dark: check the fibre and the meter, or calibrate and tune again without it";
  }

  /** The one dead heater, or the one swap of cables, that explains the readings, if any does. */
  Optional<String> wiringFault() {
    double least = LEFT_OVER * misfit(NONE);
    Optional<String> best = Optional.empty();
    for (Fault fault : faults()) {
      double misfit = misfit(fault);
      if (misfit < least) {
        least = misfit;
        best = Optional.of(fault.message);
      }
    }
    return best;
  }

  String unexplained() {
    double level = StatUtils.percentile(levels(), 50);
    return Text.format(
        "the readings miss the twin of %s by %s, where its own error is %s%s. This is another"
            + " chip, or its temperature has jumped, or several things have changed: calibrate and"
            + " tune again",
        twin.chipName(),
        Text.percent(misfit(NONE)),
        Text.percent(twin.error()),
        level > 0.5 && level < 2
            ? ""
            : ", and the light is " + Text.rounded(level, 2) + " times as strong");
  }

  private List<Fault> faults() {
    List<Fault> faults = new ArrayList<>();
    int heaters = twin.design().heaters();
    for (int heater : IntStream.range(0, heaters).toArray()) {
      faults.add(
          new Fault(
              "heater "
                  + heater
                  + " no longer responds: check its wire, or calibrate and tune again without it",
              volts -> volts[heater] = 0,
              NONE.toWatts));
      for (int other = heater + 1; other < heaters && other <= heater + CHANNELS_APART; other++) {
        faults.add(new Fault(swapped("heaters", heater, other), swap(heater, other), NONE.toWatts));
      }
    }
    for (int i = 0; i < ports.length; i++) {
      for (int other : Arrays.copyOfRange(ports, i + 1, ports.length)) {
        faults.add(
            new Fault(
                swapped("the meters of ports", ports[i], other),
                NONE.toVolts,
                swap(ports[i], other)));
      }
    }
    return faults;
  }

  private static String swapped(String what, int one, int other) {
    return Text.format(
        "%s %d and %d seem to be swapped: check the cables and the order of the channels",
        what, one, other);
  }

  private static Consumer<double[]> swap(int one, int other) {
    return values -> {
      double held = values[one];
      values[one] = values[other];
      values[other] = held;
    };
  }

  /** The root mean square error of the amplitudes, with each port's level left free. */
  private double misfit(Fault fault) {
    List<double[]> predictions = predictions(fault);
    double[] levels = levels(predictions);
    double squares = 0;
    for (int i = 0; i < ports.length; i++) {
      int port = ports[i];
      double mean = predictions.stream().mapToDouble(watts -> watts[port]).average().orElse(0);
      for (int r = 0; r < readings.size(); r++) {
        double measured = readings.get(r).watts()[port] / levels[i];
        double expected = predictions.get(r)[port];
        squares += Math.pow(Noise.amplitude(measured / mean) - Noise.amplitude(expected / mean), 2);
      }
    }
    return Math.sqrt(squares / (ports.length * readings.size()));
  }

  private List<double[]> predictions(Fault fault) {
    List<double[]> predictions = new ArrayList<>();
    for (Reading reading : readings) {
      double[] volts = reading.settings();
      fault.toVolts.accept(volts);
      double[] watts = twin.predict(volts);
      fault.toWatts.accept(watts);
      predictions.add(watts);
    }
    return predictions;
  }

  private double[] levels(List<double[]> predictions) {
    double[] levels = new double[ports.length];
    for (int i = 0; i < levels.length; i++) {
      int port = ports[i];
      double dark = twin.watts(port, 0);
      levels[i] =
          readings.stream().mapToDouble(reading -> reading.watts()[port] - dark).sum()
              / predictions.stream().mapToDouble(watts -> watts[port] - dark).sum();
    }
    return levels;
  }
}
