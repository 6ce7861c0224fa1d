package eigenlight.instruments;

import static eigenlight.instruments.Rig.assertFails;
import static eigenlight.instruments.Rig.assertReads;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import eigenlight.chip.Chip;
import eigenlight.optics.ChipDesign;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Meters are known by their identity, set up whatever their state, and mapped to outputs. */
@Timeout(60)
class MetersTest {
  @TempDir Path folder;

  @Test
  void refusedWavelengthIsAnError() {
    try (Rig rig = new Rig(folder, MeterModel.PM101)) {
      assertFails(() -> rig.open(Map.of("wavelengthNm", 600)), "Data out of range");
      rig.tamper = reply -> reply.replace("1.560000e+03", "1.310000e+03");
      assertFails(() -> rig.open(Map.of()), "stays at 1310.0 nm");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "N774X, RELATIVE_MODE",
    "HP816X, RELATIVE_MODE",
    "PM101, RELATIVE_MODE",
    "PM103, PEAK_MODE"
  })
  void modeThatTheLastUserLeftIsSwitchedOff(MeterModel meters, Fault mode) {
    try (Rig rig = new Rig(folder, meters)) {
      rig.bench.inject(mode);
      try (Chip chip = rig.open()) {
        assertReads(chip, 1);
      }
    }
  }

  // The emulated chip has eight outputs, of which the client's chip is wired to four.
  @ParameterizedTest
  @CsvSource({"N7745, 8 5 1 6, 7 4 0 5", "HP816X, 4.2 1.2 1.1 3, 7 1 0 4"})
  void followsTheMapOfPorts(MeterModel meters, String ports, String outputs) {
    ChipDesign wide = ChipDesign.of("8 m8").lit(4);
    try (Rig rig = new Rig(folder, meters, wide, ModuleModel.Q8IV)) {
      Map<String, Object> keys = rig.bench.benchFile();
      keys.put("meters", addresses(rig).subList(0, 1));
      keys.put("ports", Arrays.stream(ports.split(" ")).map(Double::valueOf).toList());
      rig.write(keys);
      try (Chip chip = Bench.open(rig.file.toString())) {
        for (int seed = 0; seed < 2; seed++) {
          double[] watts = chip.read(Rig.volts(seed));
          double[] all = new Rig.Probe(wide).read(rig.bench.volts());
          double[] expected =
              Arrays.stream(outputs.split(" "))
                  .mapToDouble(o -> all[Integer.parseInt(o)])
                  .toArray();
          assertArrayEquals(expected, watts, 1e-11);
        }
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"N774X, 5, has no port 5", "N7745, 4.2, has no port 4.2", "HP816X, 5, out of range"})
  void portThatTheMeterLacksIsNamed(MeterModel meters, double port, String cause) {
    try (Rig rig = new Rig(folder, meters)) {
      assertFails(() -> rig.open(Map.of("ports", List.of(1, 2, 3, port))), cause);
    }
  }

  @Test
  void singleMetersThatAreTooFewOrUnknownAreRefused() {
    try (Rig rig = new Rig(folder, MeterModel.PM101)) {
      List<String> two = addresses(rig).subList(0, 2);
      assertFails(() -> rig.open(Map.of("meters", two)), "4 outputs, and the meters have 2 ports");
      rig.tamper = reply -> reply.replace("Thorlabs,PM101", "Newport,2936-R");
      assertFails(rig::open, "Newport,2936-R", "--bridge");
    }
  }

  @Test
  void meterThatWouldBeLeftUnusedIsRefused() {
    ChipDesign wide = ChipDesign.of("8 m8").lit(4);
    try (Rig rig = new Rig(folder, MeterModel.N774X, wide, ModuleModel.Q8IV)) {
      assertFails(() -> Bench.open(rig.file), "'ports'");
    }
  }

  private static List<String> addresses(Rig rig) {
    return BenchFile.read(rig.file, rig.design).meters();
  }
}
