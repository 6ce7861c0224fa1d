package eigenlight.chip;

import java.util.Arrays;
import java.util.List;

/** Readings of one chip, in the order taken. */
public record Survey(String chipName, List<Reading> readings) {
  public Survey {
    readings = List.copyOf(readings);
  }

  /** The highest voltage that any heater was given. */
  double topVolts() {
    return readings.stream().flatMapToDouble(r -> Arrays.stream(r.volts())).max().orElse(0);
  }

  @Override
  public String toString() {
    return readings.size() + " readings of " + chipName;
  }
}
