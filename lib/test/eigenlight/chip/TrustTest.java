package eigenlight.chip;

import static eigenlight.chip.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.primitives.Doubles;
import eigenlight.chip.fit.ParameterGroup;
import eigenlight.io.Names;
import eigenlight.optics.ChipDesign;
import eigenlight.train.Progress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A twin is right or refused, on logs as labs take them. */
class TrustTest {
  private static final Path LOGS = Path.of("lib", "test", "logs");
  private static final ChipDesign MULTIPORTS =
      ChipDesign.of("4 u3").lit(0, 1, 2, 3).withHeaters(3.6, 400, 5);
  private static final ChipDesign THREE = ChipDesign.clements(3);
  private static final ChipDesign ONE_MZI = ChipDesign.of("2 m1").lit(0).watched(1);

  private final SplittableRandom random = new SplittableRandom(1);

  private static Survey log(Chip chip, int count, IntFunction<double[]> settings) {
    List<Reading> readings =
        IntStream.range(0, count).mapToObj(i -> Reading.take(chip, settings.apply(i))).toList();
    return new Survey("a log", chip.design(), Control.VOLTS, readings, false);
  }

  /** The error of √power at these readings, against the root of each port's mean power. */
  private static double trueError(Twin twin, Survey truth) {
    double squares = 0;
    int ports = truth.design().ports();
    for (int port : IntStream.range(0, ports).toArray()) {
      double total = truth.readings().stream().mapToDouble(r -> r.watts()[port]).sum();
      for (Reading reading : truth.readings()) {
        double predicted = Math.max(0, twin.predict(reading.settings())[port]);
        double measured = Math.max(0, reading.watts()[port]);
        squares += Math.pow(Math.sqrt(predicted) - Math.sqrt(measured), 2) / total;
      }
    }
    return Math.sqrt(squares / ports);
  }

  private static void assertErrorHolds(Chip chip, Survey log) {
    Twin twin = Calibration.fit(log).twin();
    double truth = trueError(twin, Calibration.survey(chip, 100, 9, Progress.NONE));
    assertTrue(truth < 2 * twin.error() && truth < 0.02, truth + " against " + twin.error());
  }

  @Test
  void theStoredKeysStayAsTheyAre() {
    assertEquals(
        "offsets efficiency efficiencies sag sags row-crosstalk layer-crosstalk far-crosstalk"
            + " row-heat neighbours second-neighbours layer-neighbours backgrounds input-levels"
            + " input-arms switch-leaks arm-amplitudes split splits loss losses fixed-phases"
            + " multiports laser nonlinearity elements gains dark-levels compressions phase-drifts"
            + " gain-drifts phase-shifts gain-shifts volts milliamps phase",
        String.join(
            " ",
            Stream.concat(Arrays.stream(ParameterGroup.values()), Arrays.stream(Control.values()))
                .map(Names::of)
                .toList()));
  }

  @Test
  void sweepsOfMultiportsGiveAPassiveTwinThatIsRightEverywhere() {
    Twin twin = Calibration.fit(ReadingLog.load(LOGS.resolve("4u3-sweeps.csv"), MULTIPORTS)).twin();
    Survey truth = ReadingLog.load(LOGS.resolve("4u3-truth.csv"), MULTIPORTS);
    assertTrue(trueError(twin, truth) < Math.min(0.02, twin.error()));
    for (Reading reading : truth.readings()) {
      double total = Arrays.stream(reading.watts()).sum();
      assertEquals(total, Arrays.stream(twin.predict(reading.settings())).sum(), 0.03 * total);
    }
  }

  @Test
  void aRandomLogOfMultiportsFitsWithAnySeed() {
    Survey log = ReadingLog.load(LOGS.resolve("4u3-random.csv"), MULTIPORTS);
    Survey truth = ReadingLog.load(LOGS.resolve("4u3-truth.csv"), MULTIPORTS);
    for (int seed = 1; seed <= 2; seed++) {
      assertTrue(trueError(Calibration.fit(log, seed, Progress.NONE).twin(), truth) < 0.005);
    }
  }

  @Test
  void theErrorHoldsBeyondANarrowRangeAndForOneSweptMzi() {
    Chip chip = VirtualChip.of(THREE, 31);
    assertErrorHolds(chip, log(chip, 128, i -> random.doubles(6, 1.5, 2.5).toArray()));
    Chip mzi = VirtualChip.of(ONE_MZI, 32);
    assertErrorHolds(mzi, log(mzi, 60, i -> new double[] {0, 0.055 * i}));
  }

  @Test
  void logsThatLeaveTheChipOpenAreRefusedWithWhatToMeasure() {
    Survey repeats =
        log(
            VirtualChip.of(THREE, 33),
            150,
            i -> new SplittableRandom(i / 10).doubles(6, 0, 3.3).toArray());
    assertRefused("too few different settings: 15", () -> Calibration.fit(repeats));
    // Near 0 V and near 3.3 V, fringes of several periods give the same powers.
    Survey ends =
        log(VirtualChip.of(ONE_MZI, 34), 40, i -> new double[] {0, i % 2 * 3.29 + 1e-4 * i});
    Calibration open = Calibration.fit(ends);
    assertTrue(open.heldOutError() < 0.01 && open.error() > 0.05, open.toString());
    assertRefused("every heater has a new random setting from 0 to 3.3 V", open::twin);
  }

  @Test
  void aStillHeaterIsKeptWhereItStood(@TempDir Path folder) {
    Chip chip = VirtualChip.of(THREE, 35);
    IntFunction<double[]> settings =
        i -> {
          double[] volts = random.doubles(6, 0, 3.3).toArray();
          volts[3] = 2.5;
          return volts;
        };
    Calibration.fit(log(chip, 100, settings)).twin().save(folder.resolve("twin.json"));
    Twin twin = Twin.load(folder.resolve("twin.json"));
    assertTrue(trueError(twin, log(chip, 40, settings)) < 0.01);
    assertEquals(2.5, twin.volts(new double[6])[3]);
    assertEquals(2.5, twin.program(1, 1, 0).volts()[3]);
    assertEquals(2.5, twin.randomSettings(random)[3]);
    assertEquals(Set.of(), twin.deadHeaters());
    assertRefused("heater 3 is set to 0 V", () -> twin.predict(new double[6]));
    assertRefused(
        "passes the limit", () -> twin.limitedTo(THREE.withMaxSetting(2)).program(1, 1, 0));
  }

  /** Leaves this share of the last values in each, from index {@code first} on. */
  private static UnaryOperator<double[]> lagging(double share, int first) {
    List<double[]> past = new ArrayList<>();
    return values -> {
      for (int i = first; i < values.length && !past.isEmpty(); i++) {
        values[i] += share * (past.get(past.size() - 1)[i] - values[i]);
      }
      past.add(values.clone());
      return values;
    };
  }

  @Test
  void slowHeatersAndMetersAreNamed() {
    Chip chip = VirtualChip.of(THREE, 36);
    assertRefused(
        "the heaters are slow",
        Calibration.of(new AlteredChip(chip, lagging(0.02, 0), watts -> watts))::twin);
    assertRefused(
        "the meters are slow:",
        Calibration.of(new AlteredChip(chip, volts -> volts, lagging(0.25, 0)))::twin);
    assertRefused(
        "the meters are slow on the ports [2]",
        Calibration.of(new AlteredChip(chip, volts -> volts, lagging(0.1, 2)))::twin);
  }

  @Test
  void noSettingPassesTheRatingAndDarkPortsHaveHonestDeviations() {
    VirtualChip chip = VirtualChip.of(THREE, 37);
    List<Reading> hot = Calibration.survey(chip, 100, 1, Progress.NONE).readings();
    Twin twin =
        Calibration.fit(new Survey("hot", THREE.withMaxSetting(3.1), Control.VOLTS, hot)).twin();
    Twin lower = twin.limitedTo(THREE.withMaxSetting(2.5));
    for (int port = 0; port < 3; port++) {
      double[] phases = random.doubles(6, 0, 7).toArray();
      double[] shares = new double[3];
      shares[port] = 1;
      double[] volts = twin.program(shares).volts();
      assertArrayEquals(new double[3], twin.deviations(Reading.take(chip, volts)), 4);
      assertTrue(Doubles.max(Doubles.concat(volts, twin.volts(phases))) <= 3.1);
      assertTrue(
          Doubles.max(Doubles.concat(lower.program(shares).volts(), lower.volts(phases))) <= 2.5);
    }
    assertRefused("check the unit", () -> twin.predict(new double[] {0, 0, 2500, 0, 0, 0}));
  }

  @Test
  void threeDeadHeatersAreFound() {
    Twin twin = Calibration.of(VirtualChip.of(1103).withDeadHeaters(6, 37, 39)).twin();
    assertEquals(Set.of(6, 37, 39), twin.deadHeaters());
  }
}
