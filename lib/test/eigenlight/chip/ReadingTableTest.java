package eigenlight.chip;

import static eigenlight.chip.Refusals.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import eigenlight.optics.ChipDesign;
import eigenlight.train.Progress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReadingTableTest {
  private static final ChipDesign MZI = ChipDesign.of("2 m1").switched();
  private static final String HEADER = "volts0,volts1,lit0,lit1,watts0,watts1|";

  @TempDir Path folder;

  private Survey load(String lines) throws IOException {
    return load(lines, MZI);
  }

  private Survey load(String lines, ChipDesign design) throws IOException {
    return ReadingLog.load(
        Files.writeString(folder.resolve("a.csv"), lines.replace('|', '\n')), design);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        HEADER + "1.5,2,0,1,3e-6,0.25|0,0.5,1,0,1,2",
        HEADER + "-,-,-,-,-,-|1.5,2,0,1,3e-6,0.25|0,0.5,1,0,1,2",
        HEADER + "V,[V],-,,uW,uW|1.5,2,0,1,3e-6,0.25|0,0.5,1,0,1,2",
        ",watts1,watts0,lit0,lit1,volts0,volts1,note|0,0.25,3e-6,False,True,1.5,2,a|1,2,1,True,False,0,0.5,|",
        "\uFEFFRun 7;;\r"
            + "|\r"
            + "|Volts 0 (V);Volts 1 (V);Lit0;Lit1;Watts_0 [mW];Watts_1 [mW]\r"
            + "|1,5;2;0;1;3E-06;0,25\r"
            + "|;;;;;\r"
            + "|0;0,5;1;0;1;2\r"
            + "|",
        "# volts0 volts1 lit0 lit1 watts0 watts1|1.5 2 0.0 1.0 3e-6 0.25|0 0.5 1.0 0.0 1 2|",
        "phase0,phase1," + HEADER + "7,7,1.5,2,0,1,3e-6,0.25|7,7,0,0.5,1,0,1,2|Total,,,,,,1,2.25|"
      })
  void aTableIsReadAsSpreadsheetsPandasAndNumPySaveIt(String text) throws IOException {
    Survey survey = load(text);
    assertEquals(Control.VOLTS, survey.control());
    assertFalse(survey.inOrder());
    assertEquals(2, survey.readings().size());
    assertArrayEquals(new double[] {1.5, 2}, survey.readings().get(0).settings());
    assertArrayEquals(new double[] {3e-6, 0.25}, survey.readings().get(0).watts());
    assertEquals(List.of(1), survey.readings().get(0).lit());
    assertArrayEquals(new double[] {1, 2}, survey.readings().get(1).watts());
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " -> ",
      quoteCharacter = '"',
      value = {
        "a,b,c|1,2,3 -> volts0,volts1,lit0,lit1,watts0,watts1",
        "volts1,volts2,lit0,lit1,watts0,watts1| -> 'volts0' is missing",
        "volts2," + HEADER + " -> no 'volts2'",
        "volts1," + HEADER + " -> two columns 'volts1'",
        "volts0,volts1,watts0,watts1| -> 'lit0' is missing",
        "volts0,volts1,lit0,lit1,watts0 (dBm),watts1 (dBm)| -> linear scale",
        "volts0 (mV),volts1,lit0,lit1,watts0,watts1| -> V, mA or rad",
        HEADER + "V,V,,,dBm,dBm|1,2,0,1,-3,-4 -> line 2: 'dBm' names a unit",
        HEADER + "1,2,0,1,,4 -> line 2: under 'watts0'",
        HEADER + "1,2,0,1,NaN,4 -> line 2: under 'watts0'",
        HEADER + "1,2,0,1,9.9e37,4 -> overflow",
        HEADER + "1,2,0,2,3,4 -> must be 0 or 1",
        HEADER + "1,5,1,0,1,3,4 -> 7 cells"
      })
  void aFaultIsNamed(String text, String cause) {
    assertRefused(cause, () -> load(text));
  }

  @Test
  void settingsMayStandUnderTheHeatersNames() throws IOException {
    ChipDesign named = ChipDesign.clements(2).withHeaterNames(List.of("phase1", "B 7"));
    Survey survey = load("# Heaters: phase1, B 7|b 7 [V],watts0,watts1,phase1|1,2,3,4", named);
    assertEquals(Control.VOLTS, survey.control());
    assertArrayEquals(new double[] {4, 1}, survey.readings().get(0).settings());
    String rest = ",watts0,watts1|1,2,3,4";
    assertEquals(Control.MILLIAMPS, load("phase1 (mA),B 7 (mA)" + rest, named).control());
    assertEquals(Control.MILLIAMPS, load("phase1,B 7" + rest, named.withCurrentDrive(8)).control());
    assertRefused("B 7", () -> load("phase1,B7" + rest, named));
    assertRefused("'mV' names a unit", () -> load("phase1 (mV),B 7" + rest, named));
    assertRefused("two columns", () -> load("phase1,volts0" + rest, named));
  }

  /** Each power in the table is 10 more than the number in its heading. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          3 1     | 0 1     | 10 11
          3 1     | 1 3     | 13 11
          3 1     | 0 1 2 3 | 13 11
          1 0     | 0 1     | 10 11
          3 1     | 0 1 3   | this chip has no 'watts3'
          3 1     | 1 2     | column 'watts0' is missing
          0 1 2 3 | 0 1 2   | add "watched": [0, 1, 2]
          0 1 2 3 | 3 1     | add "watched": [1, 3]
          """)
  void powersCountTheWatchedOutputsUnlessTheyCannot(String watched, String numbers, String result)
      throws IOException {
    List<Integer> outputs = Arrays.stream(watched.split(" ")).map(Integer::valueOf).toList();
    ChipDesign design = ChipDesign.clements(4).watched(outputs);
    String headings =
        String.join(" ", ReadingTable.headings("volts", 12))
            + " "
            + numbers.replaceAll("\\d", "watts$0");
    String table = headings + "|" + "1 ".repeat(12) + numbers.replaceAll("\\d", "1$0");
    if (Character.isDigit(result.charAt(0))) {
      double[] watts = Arrays.stream(result.split(" ")).mapToDouble(Double::parseDouble).toArray();
      assertArrayEquals(watts, load(table, design).readings().get(0).watts());
    } else {
      assertRefused(result, () -> load(table, design));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MILLIAMPS", "PHASE"})
  void currentsAndCommandedPhasesCalibrateAsVoltsDo(Control control) {
    ChipDesign design = ChipDesign.clements(4);
    DoubleUnaryOperator set =
        control == Control.MILLIAMPS ? v -> v / 0.45 : v -> Math.PI * (Math.pow(v / 2.11, 2) - 1);
    List<Reading> readings =
        Calibration.survey(VirtualChip.of(design, 31), 300, 1, Progress.NONE).readings().stream()
            .map(
                r ->
                    new Reading(Arrays.stream(r.settings()).map(set).toArray(), r.lit(), r.watts()))
            .toList();
    Twin twin =
        Calibration.fit(new Survey("log", design, control, readings.subList(0, 200))).twin();
    assertEquals(0, CalibrationTest.powerError(twin, readings.subList(200, 300)), 0.01);
    double[] even = twin.predict(twin.program(1, 1, 1, 1).settings());
    assertEquals(1, even[0] / even[3], 0.03);
    assertRefused("knows no volts", () -> twin.volts(new double[12]));
  }

  @Test
  void powersInDecibelsAreRefused() {
    List<Reading> readings =
        Calibration.survey(VirtualChip.of(MZI, 1), 50, 1, Progress.NONE).readings().stream()
            .map(
                r ->
                    new Reading(
                        r.settings(),
                        r.lit(),
                        Arrays.stream(r.watts()).map(w -> 10 * Math.log10(Math.abs(w))).toArray()))
            .toList();
    assertRefused("dBm", () -> Calibration.fit(new Survey("log", MZI, Control.VOLTS, readings)));
  }
}
