package eigenlight.sweeps;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import eigenlight.io.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SweepTest {
  private static final double[] RAMP =
      IntStream.rangeClosed(0, 50).mapToDouble(i -> i / 50.0).toArray();

  @Test
  void thePapersConstantsLieWithinTheStatedErrors() {
    assertHonest(0.088, seed -> AbsorberSweep.simulated(seed).saturable().orElseThrow());
    assertHonest(0.852, seed -> AbsorberSweep.simulated(seed).nonSaturable().orElseThrow());
    assertHonest(5.446, seed -> AbsorberSweep.simulated(seed).saturationIntensity());
    assertHonest(2.11, seed -> HeaterSweep.simulated(seed).piVolts().orElseThrow());
    assertHonest(10.2, seed -> HeaterSweep.simulated(seed).piMilliwatts().orElseThrow());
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
    HeaterSweep sweep = HeaterSweep.of(watts, volts, null, null, 500.0);
    assertEquals(piVolts, sweep.piVolts().orElseThrow().value(), 1e-6);
    assertEquals(piVolts * piVolts / 0.5, sweep.piMilliwatts().orElseThrow().value(), 1e-5);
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
      assertRefused("saturable absorber", () -> new AbsorberSweep(RAMP, points));
      assertRefused("do not follow", () -> HeaterSweep.of(points, RAMP, null, null, null));
    }
    double[] percent = Arrays.stream(RAMP).map(x -> 10 + x).toArray();
    assertRefused("percentages", () -> new AbsorberSweep(RAMP, percent));
    double[] amperes = Arrays.stream(RAMP).map(v -> v / 436).toArray();
    assertRefused("mA", () -> HeaterSweep.of(RAMP, RAMP, amperes, null, null));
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
      assertEquals(3, read(file).absorber().saturationIntensity().value(), 1e-6);
    }
    Files.writeString(file, "intensity\ttransmission\nn/a\t0.5\n" + rows);
    assertRefused("line 2", () -> read(file).absorber());
  }

  @Test
  void anEstimateShowsTwoDigitsOfItsError() {
    assertEquals("5.446 ± 0.051", new Estimate(5.44612, 0.0512).toString());
    assertEquals("0.000000310 ± 0.000000012", new Estimate(3.1e-7, 1.2e-8).toString());
    assertEquals("1235 ± 120", new Estimate(1234.5, 120).toString());
  }

  @ParameterizedTest
  @CsvSource({
    "heater-current.csv,     ,      , 0.913,",
    "heater-current.csv, 1500, 1.369, 0.913, 1.25",
    "heater-power.csv,       ,      ,      , 1.25",
    "heater-power.csv,   1500, 1.369, 0.913, 1.25",
    "heater-volts.csv,       , 1.369,      ,",
    "heater-volts.csv,   1500, 1.369, 0.913, 1.25",
    "heater-dbm.csv,         , 1.369, 0.913, 1.25",
    "heater-dbm.csv,      400, 1.369, 0.913, 1.25"
  })
  void aHeaterGivesOnlyWhatItsFileDetermines(
      String name, Double ohms, Double volts, Double milliamps, Double milliwatts) {
    HeaterSweep sweep = read(Path.of("lib/test/inputs", name)).heater(ohms);
    assertFigure(volts, sweep.piVolts());
    assertFigure(milliamps, sweep.piMilliamps());
    assertFigure(milliwatts, sweep.piMilliwatts());
  }

  @Test
  void outputPowerIsNotTakenForTransmission() {
    assertRefused(
        "transmission falls with power, so this is no saturable absorber",
        () -> read(Path.of("lib/test/inputs/absorber-in-out.csv")).absorber());
  }

  /** A heater of 500 Ω with Vπ 2 V, Iπ 4 mA and Pπ 8 mW. The last column says which are known. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
                                                        | V,T,mA       | VIP
          volts,transmission,current                    | V,T,mA       | VIP
          V,I,T                                         | V,mA,T       | VIP
          U [mV];I [µA];Loss [dB]                       | mV;uA;loss   | VIP
          Voltage (V),Power (mW)                        | V,T          | V
          Voltage (V),Power (W),Transmission (%)        | V,W,T        | VIP
          Voltage (V),Power (mW),Power (dBm)            | V,mW,dB      | VIP
          Voltage (V),Power (mW),Transmission           | V,T,T        | V
          Power (mW),Transmission (dB)                  | mW,dB        | P
          P_heater / W,P_opt / uW                       | W,T          | P
          Electrical power in W,PD voltage (V)          | W,T          | P
          current_A,photocurrent_A                      | A,T          | I
          Time (s),Set voltage (V),Voltage (V),Signal   | mA,mW,V,T    | V
          heaterCurrent_mA,heaterPower_mW,outputPower_dBm | mA,mW,dB   | VIP
          Heater,Optical (dBm)⏎mA,-                         | mA,dB        | I
          Chip 7⏎Wavelength,1550⏎⏎Current,Output⏎(A),-  | A,T          | I
          '# Current (mA) Optical power (mW)'           | mA T         | I
          Voltage (V),V^2,Input power (mW),Output (mW)  | V,mW,mA,T    | V
          """)
  void headingsAndUnitsSayWhatWasSwept(
      String headings, String columns, String known, @TempDir Path folder) throws IOException {
    HeaterSweep sweep = read(write(folder, headings, columns)).heater(null);
    assertFigure(known.contains("V") ? 2.0 : null, sweep.piVolts());
    assertFigure(known.contains("I") ? 4.0 : null, sweep.piMilliamps());
    assertFigure(known.contains("P") ? 8.0 : null, sweep.piMilliwatts());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          x,y                                   | V,T    | names the light
          Wavelength (nm),Transmission          | V,T    | names the drive
          Voltage squared,Transmission          | mW,T   | names the drive
          Voltage (counts),Transmission         | mV,T   | must be V or mV
          Voltage,Transmission                  | mV,T   | put its unit
          Current,Transmission                  | A,T    | put its unit
          Heater power (MW),Transmission        | mW,T   | must be W or mW
          Heater power,Transmission             | W,T    | put its unit
          Voltage (V),Transmission              | V,dB   | (dB)
          Voltage (V),Current (mA),Power (mW)   | V,mA,mW | names the light
          Power (mW),Power (uW)                 | mW,T   | could be
          Voltage (V),Bar (mW),Cross (mW)       | V,T,T  | could be the light
          '# A sweep of the current'            | mA,T   | line 1: this note
          Current (mA),Transmission             | V,T,mA | line 1
          Voltage (V),Transmission⏎abc,0.5      | V,T    | line 2: 'abc'
          Voltage (V),Transmission⏎0,NA         | V,T    | line 2: 'NA'
          Voltage (V),Transmission⏎abc,abc      | V,T    | 'abc'
          """)
  void noColumnIsTakenForAnotherQuantity(
      String headings, String columns, String cause, @TempDir Path folder) throws IOException {
    Path file = write(folder, headings, columns);
    assertRefused(cause, () -> read(file).heater(null));
  }

  /** An absorber with α_S 0.2, α_NS 0.3 and a saturation power of 3 mW. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Input power (W),Output power (mW)         | W,out      | 0.003 | 0.2
          Pin (dBm),Pout (dBm)                      | dBm,outdBm | 3     | 0.2
          Power (dBm),Transmission (dB)             | dBm,passdB | 3     | 0.2
          Input,Output                              | mW,out     | 3     | 0.2
          Incident power (mW),Transmitted power (mW) | mW,out    | 3     | 0.2
          Peak intensity (MW/cm²),Transmittance (%) | mW,pass%   | 3     | 0.2
          Fluence (µJ/cm2),T                        | mW,pass    | 3     | 0.2
          Input power (mW),Output (a.u.)            | mW,out     | 3     |
          Intensity,Normalised transmission         | mW,pass%   | 3     |
          """)
  void anAbsorberIsReadInAnyUnits(
      String headings, String columns, double saturation, Double depth, @TempDir Path folder)
      throws IOException {
    AbsorberSweep sweep = read(write(folder, headings, columns)).absorber();
    assertFigure(saturation, Optional.of(sweep.saturationIntensity()));
    assertFigure(depth, sweep.saturable());
  }

  @Test
  void megawattsAreNotMilliwatts(@TempDir Path folder) throws IOException {
    for (String unit : List.of("mW", "MW")) {
      Path file = write(folder, "Peak power (" + unit + "),Transmission", "mW,pass");
      AbsorberSweep sweep = read(file).absorber();
      double saturation = sweep.milliwatts(sweep.saturationIntensity().value());
      assertEquals(1, saturation / (unit.equals("MW") ? 3e9 : 3), 1e-6);
    }
  }

  @Test
  void aSweepThatStopsShortOfSaturationGivesNoFigures() {
    double[] rising = Arrays.stream(RAMP).map(x -> 0.7 - 0.2 / (1 + x / 20)).toArray();
    assertRefused("where the absorber saturates", () -> new AbsorberSweep(RAMP, rising));
  }

  private static SweepFile read(Path file) {
    return new SweepFile(file, note -> {});
  }

  private static Path write(Path folder, String headings, String columns) throws IOException {
    List<String> lines =
        new ArrayList<>(headings == null ? List.of() : List.of(headings.replace('⏎', '\n')));
    String delimiter = columns.replaceAll("[\\w%]", "").substring(0, 1);
    for (int i = 1; i <= 40; i++) {
      double volts = i / 12.0;
      double milliwatts = 2 * volts * volts;
      double fringe = 0.5 + 0.45 * Math.cos(1 + Math.PI * milliwatts / 8);
      double passed = 0.7 - 0.2 / (1 + milliwatts / 3);
      StringJoiner line = new StringJoiner(delimiter);
      for (String column : columns.split(delimiter, -1)) {
        double value =
            switch (column) {
              case "V" -> volts;
              case "mV" -> 1000 * volts;
              case "A" -> volts / 500;
              case "mA" -> 2 * volts;
              case "uA" -> 2000 * volts;
              case "W" -> milliwatts / 1000;
              case "mW" -> milliwatts;
              case "dBm" -> 10 * Math.log10(milliwatts);
              case "T" -> fringe;
              case "dB" -> 10 * Math.log10(fringe);
              case "loss" -> -10 * Math.log10(fringe);
              case "pass" -> passed;
              case "pass%" -> 100 * passed;
              case "passdB" -> 10 * Math.log10(passed);
              case "out" -> passed * milliwatts;
              case "outdBm" -> 10 * Math.log10(passed * milliwatts);
              default -> throw new AssertionError(column);
            };
        line.add(Double.toString(value));
      }
      lines.add(line.toString());
    }
    return Files.write(folder.resolve("sweep.csv"), lines);
  }

  private static void assertFigure(Double right, Optional<Estimate> found) {
    assertEquals(right != null, found.isPresent(), found.toString());
    found.ifPresent(estimate -> assertEquals(right, estimate.value(), 2e-3 * right));
  }

  private static void assertRefused(String cause, Executable fit) {
    String message = assertThrows(InputException.class, fit).getMessage();
    assertTrue(message.contains(cause), message);
  }
}
