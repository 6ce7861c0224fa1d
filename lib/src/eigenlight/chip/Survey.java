package eigenlight.chip;

import eigenlight.train.Spread;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Readings of one chip, in the order taken. */
public record Survey(String chipName, List<Reading> readings) {
  public Survey {
    readings = List.copyOf(readings);
  }

  /** The highest voltage that any heater was given. */
  double topVolts() {
    return readings.stream().flatMapToDouble(r -> Arrays.stream(r.volts())).max().orElse(0);
  }

  /** Whether every heater ranges widely, without which a fit would hold at one setting only. */
  boolean variesEveryHeater() {
    double least = topVolts() / 8;
    return IntStream.range(0, Chip.HEATERS)
        .mapToObj(h -> Spread.of(readings.stream().mapToDouble(r -> r.volts()[h]).toArray()))
        .allMatch(volts -> volts.deviation() > least);
  }

  @Override
  public String toString() {
    return readings.size() + " readings of " + chipName;
  }
}
