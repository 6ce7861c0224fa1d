package eigenlight.chip;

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

  /** A fault, as what it does to the settings on their way in and to the watts on their way out. */
  private record Fault(String message, Consumer<double[]> toSettings, Consumer<double[]> toWatts) {}

  private static final Fault NONE = new Fault("", settings -> {}, watts -> {});

  private final Twin twin;
  private final List<Reading> readings;
  private final int[] ports;

  /** The readings should be at random settings, so that each heater leaves its own trace. */
  FaultFinder(Twin twin, List<Reading> readings) {
    this.twin = twin;
    this.readings = List.copyOf(readings);
    ports = twin.litPorts().toArray();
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
              twin.design().describeHeater(heater)
                  + " no longer responds: check its wire, or calibrate and tune again without it",
              settings -> settings[heater] = 0,
              NONE.toWatts));
      for (int other = heater + 1; other < heaters && other <= heater + CHANNELS_APART; other++) {
        faults.add(
            new Fault(
                swapped("heaters", name(heater), name(other)), swap(heater, other), NONE.toWatts));
      }
    }
    for (int i = 0; i < ports.length; i++) {
      for (int other : Arrays.copyOfRange(ports, i + 1, ports.length)) {
        faults.add(
            new Fault(
                swapped("the meters of ports", "" + ports[i], "" + other),
                NONE.toSettings,
                swap(ports[i], other)));
      }
    }
    return faults;
  }

  /** Such as "7", or "7 (A1)" on a chip that names its heaters. */
  private String name(int heater) {
    return twin.design().describeHeater(heater).substring("heater ".length());
  }

  private static String swapped(String what, String one, String other) {
    return Text.format(
        "%s %s and %s seem to be swapped: check the cables and the order of the channels",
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
    for (int r = 0; r < readings.size(); r++) {
      double[] watts = readings.get(r).watts();
      for (int i = 0; i < ports.length; i++) {
        watts[ports[i]] /= levels[i];
      }
      squares += Math.pow(Repeatability.distance(watts, predictions.get(r), twin.meanWatts), 2);
    }
    return Math.sqrt(squares / readings.size());
  }

  private List<double[]> predictions(Fault fault) {
    List<double[]> predictions = new ArrayList<>();
    for (Reading reading : readings) {
      double[] settings = reading.settings();
      fault.toSettings.accept(settings);
      // Past the twin's own checks, since a fault may move a heater that calibration never did.
      double[] phases = twin.device.phases(twin.survey.drives(settings));
      double[] watts = twin.device.watts(phases, reading.lit());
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
