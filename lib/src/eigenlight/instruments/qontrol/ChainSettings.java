package eigenlight.instruments.qontrol;

import java.util.List;

/**
 * Where a chain of modules is, how the heaters are wired to it, and how hard it may drive them.
 *
 * @param channels the channel of each heater
 * @param readBack how many heaters are measured with each reading, in rotation
 */
public record ChainSettings(
    String address,
    List<Integer> channels,
    double maxVolts,
    double maxMilliamps,
    int readBack,
    int timeoutMillis) {
  public ChainSettings {
    channels = List.copyOf(channels);
  }
}
