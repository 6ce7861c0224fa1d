package eigenlight.chip;

import static org.junit.jupiter.api.Assertions.assertEquals;

import eigenlight.chip.sweeps.AbsorberSweep;
import eigenlight.chip.sweeps.Estimate;
import eigenlight.chip.sweeps.HeaterSweep;
import eigenlight.chip.sweeps.SweepFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SweepTest {
  private static final double[] RAMP =
      IntStream.rangeClosed(0, 50).mapToDouble(i -> i / 50.0).toArray();

  @Test
  void thePapersConstantsLieWithinTheStatedErrors() {
    assertHonest(0.088, seed -> AbsorberSweep.simulated(seed).saturable());
    assertHonest(0.852, seed -> AbsorberSweep.simulated(seed).nonSaturable());
    assertHonest(5.446, seed -> AbsorberSweep.simulated(seed).saturationIntensity());
    assertHonest(2.11, seed -> HeaterSweep.simulated(seed).piVolts());
    assertHonest(10.2, seed -> HeaterSweep.simulated(seed).piMilliwatts());
  }

  /** Errors that are too wide fail as surely as those that are too narrow. */
  private static void assertHonest(double truth, LongFunction<Estimate> fit) {
    double squares = 0;
    for (int seed = 0; seed < 200; seed++) {
      Estimate estimate = fit.apply(seed);
      assertEquals(truth, estimate.value(), 0.05 * truth);
      squares += Math.pow((estimate.value() - truth) / estimate.error(), 2);
    }
    assertEquals(1, Math.sqrt(squares / 200), 0.2, "deviations of " + truth + " in stated errors");
  }

  @Property(tries = 100, seed = "1")
  void anyFringeIsFound(
      @ForAll @DoubleRange(min = 1.2, max = 3.5) double piVolts,
      @ForAll @DoubleRange(min = 0, max = 6.28) double offset) {
    double[] volts = Arrays.stream(RAMP).map(x -> 3.3 * x).toArray();
    double[] watts =
        Arrays.stream(volts)
            .map(
                v ->
                    1e-6 * Math.pow(Math.cos((offset + Math.PI * Math.pow(v / piVolts, 2)) / 2), 2))
            .toArray();
    HeaterSweep sweep = new HeaterSweep(volts, watts, 500);
    assertEquals(piVolts, sweep.piVolts().value(), 1e-6);
    assertEquals(piVolts * piVolts / 0.5, sweep.piMilliwatts().value(), 1e-5);
    assertEquals(sweep.transmissions()[20], sweep.fitted(volts[20]), 1e-6);
  }

  @Property(tries = 30, seed = "1")
  void theUnitOfIntensityIsFree(@ForAll @DoubleRange(min = -9, max = 9) double exponent) {
    double unit = Math.pow(10, exponent);
    double[] intensities = Arrays.stream(RAMP).map(x -> 40 * x * unit).toArray();
    double[] passed = Arrays.stream(RAMP).map(x -> 0.7 - 0.2 / (1 + 40 * x / 3)).toArray();
    assertEquals(
        3, new AbsorberSweep(intensities, passed).saturationIntensity().value() / unit, 1e-6);
  }

  @Test
  void sweepsThatShowNothingAreRefused() {
    double[] noise = new SplittableRandom(1).doubles(RAMP.length).toArray();
    double[] flat = new double[RAMP.length];
    Arrays.fill(flat, 0.5);
    for (double[] points : new double[][] {noise, flat}) {
      Refusals.assertRefused("do not follow", () -> new AbsorberSweep(RAMP, points));
      Refusals.assertRefused("do not follow", () -> new HeaterSweep(RAMP, points, 436));
    }
    double[] percent = Arrays.stream(RAMP).map(x -> 10 + x).toArray();
    Refusals.assertRefused("percentages", () -> new AbsorberSweep(RAMP, percent));
    double[] amperes = Arrays.stream(RAMP).map(v -> v / 436).toArray();
    Refusals.assertRefused("mA", () -> new HeaterSweep(RAMP, RAMP, amperes));
  }

  @Test
  void aFilesColumnsAreFoundByHeadingOrByOrderAndNoRowIsSkipped(@TempDir Path folder)
      throws IOException {
    StringBuilder rows = new StringBuilder();
    StringBuilder indexed = new StringBuilder(",Transmission,Intensity (GW/cm2)\n");
    for (int i = 1; i <= 12; i++) {
      rows.append(i).append('\t').append(0.7 - 0.2 / (1 + i / 3.0)).append('\n');
      indexed
          .append(i - 1)
          .append(',')
          .append(0.7 - 0.2 / (1 + i / 3.0))
          .append(',')
          .append(i)
          .append('\n');
    }
    Path file = folder.resolve("sweep.csv");
    for (CharSequence text : List.of(rows, indexed)) {
      Files.writeString(file, text);
      assertEquals(3, SweepFile.absorber(file).saturationIntensity().value(), 1e-6);
    }
    Files.writeString(file, "intensity\ttransmission\nn/a\t0.5\n" + rows);
    Refusals.assertRefused("line 2", () -> SweepFile.absorber(file));
  }

  @Test
  void anEstimateShowsTwoDigitsOfItsError() {
    assertEquals("5.446 ± 0.051", new Estimate(5.44612, 0.0512).toString());
    assertEquals("1235 ± 120", new Estimate(1234.5, 120).toString());
  }
}
