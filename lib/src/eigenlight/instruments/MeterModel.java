package eigenlight.instruments;

import eigenlight.chip.Chip;
import java.util.List;

/** The two SCPI dialects. Ports count from 1, as they do on the instruments. */
public enum MeterModel {
  /** One four-port Keysight N7744 or N7745. */
  N774X(Chip.PORTS),
  /** Four Thorlabs PM101 or PM103. */
  PM101(1);

  final int ports;

  MeterModel(int ports) {
    this.ports = ports;
  }

  /** How many such meters watch the chip. */
  int count() {
    return Chip.PORTS / ports;
  }

  List<String> setUp(int port, int wavelengthNm, int averagingMillis) {
    String sense = ":SENS" + port + ":POW:";
    return switch (this) {
      case N774X ->
          List.of(
              // A free-running port would answer with a value from before the heaters changed.
              ":INIT" + port + ":CONT 0",
              sense + "UNIT 1",
              sense + "WAV " + wavelengthNm + "NM",
              sense + "ATIME " + averagingMillis + " MS",
              sense + "RANGE:AUTO 1");
      case PM101 ->
          List.of(
              "SENS:POW:UNIT W",
              "SENS:CORR:WAV " + wavelengthNm,
              "SENS:AVER " + averagingMillis,
              "SENS:POW:RANG:AUTO 1");
    };
  }

  /** The query that starts a new measurement and returns it. */
  String measure(int port) {
    return this == N774X ? ":READ" + port + ":POW?" : "MEAS:POW?";
  }
}
