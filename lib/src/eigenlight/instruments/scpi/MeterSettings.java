package eigenlight.instruments.scpi;

import java.util.List;

/**
 * Where the meters are, and how they measure.
 *
 * @param addresses with {@code ports}, the meter of each of the chip's outputs
 * @param ports the meter's port for each output; if empty, each meter's ports are taken in order
 */
public record MeterSettings(
    List<String> addresses,
    List<MeterPort> ports,
    int wavelengthNm,
    int averagingMillis,
    int timeoutMillis) {
  public MeterSettings {
    addresses = List.copyOf(addresses);
    ports = List.copyOf(ports);
  }
}
