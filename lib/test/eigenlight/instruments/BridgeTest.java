package eigenlight.instruments;

import static eigenlight.instruments.Rig.assertFails;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.pty4j.PtyProcessBuilder;
import eigenlight.chip.Chip;
import eigenlight.cli.ChipOptions;
import eigenlight.io.InputException;
import eigenlight.optics.ChipDesign;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

/** A user's program gives the right numbers or a clear error, and its heaters end at 0 V. */
@Timeout(60)
class BridgeTest {
  private static final String SAFE = "Every heater is at 0 V";
  @TempDir Path folder;

  private static void assertReads(Chip chip, long seed) {
    double[] volts = Rig.volts(seed);
    assertArrayEquals(Arrays.stream(volts, 0, 4).map(v -> v - 0.001).toArray(), chip.read(volts));
  }

  @Test
  void templateReadsWithinTheLimitsAndStartsAndEndsAtZero() throws IOException {
    BridgeProgram program = BridgeProgram.template(folder, "print('noise'); return powers()");
    try (Chip chip = Bench.bridge(program.command() + " 2>/dev/null")) {
      assertArrayEquals(new double[53], program.history().get(0));
      for (double bad : new double[] {Math.nextUp(3.3), -0.001, Double.NaN}) {
        double[] volts = Rig.volts(1);
        volts[52] = bad;
        assertThrows(InputException.class, () -> chip.read(volts));
      }
      assertThrows(InputException.class, () -> chip.read(new double[52]));
      assertEquals(1, program.history().size());
      assertEquals(-0.001, chip.read(new double[53])[0]);
      for (int seed = 0; seed < 20; seed++) {
        assertReads(chip, seed);
      }
    }
    assertTrue(program.wasHeatedAndIsOff());
  }

  @Test
  void currentsAreSentAsMilliampsWithinBothLimitsAndEndAtZero() throws IOException {
    ChipDesign design = ChipDesign.of("4 m4").lit(2).withHeaters(2, 500, 5).withCurrentDrive(7);
    BridgeProgram program = BridgeProgram.template(folder, "return powers()");
    double[] milliamps = new double[design.heaters()];
    try (Chip chip = Bench.bridge(program.command(), design)) {
      milliamps[0] = Math.nextUp(7.0);
      String refusal = assertThrows(InputException.class, () -> chip.read(milliamps)).getMessage();
      assertTrue(refusal.startsWith("heater 0 takes 0 to 7.0 mA"), refusal);
      milliamps[0] = 7;
      assertEquals(6.999, chip.read(milliamps)[0], 1e-12);
    }
    assertArrayEquals(Arrays.copyOf(milliamps, design.heaters() + 1), program.history().get(1));
    assertTrue(program.wasHeatedAndIsOff());
    // 3 V drives only 6 mA through 500 Ω.
    try (Chip chip = Bench.bridge(program.command(), design.withHeaters(2, 500, 3))) {
      assertEquals(6, chip.maxSetting());
      assertThrows(InputException.class, () -> chip.read(milliamps));
    }
  }

  @Test
  void switchedChipSaysWhichInputsAreLit() throws IOException {
    ChipDesign design = ChipDesign.of("4 m4").switched();
    BridgeProgram program = BridgeProgram.template(folder, "return [k in lit for k in range(4)]");
    try (Chip chip = Bench.bridge(program.command(), design)) {
      double[] volts = new double[design.heaters()];
      assertArrayEquals(new double[] {0, 1, 0, 1}, chip.read(volts, List.of(3, 1)));
      assertArrayEquals(new double[] {0, 0, 1, 0}, chip.read(volts));
      for (List<Integer> bad : List.of(List.of(4), List.of(-1), List.of(1, 1))) {
        assertThrows(InputException.class, () -> chip.read(volts, bad));
      }
    }
  }

  @Test
  void idleHeatersGoToZeroAndTheNextReadingIsRight() throws Exception {
    BridgeProgram program = BridgeProgram.bare(folder, "pass");
    Bridge bridge = new Bridge(program.command(), Rig.PAPER, 10_000);
    try (Chip chip = Bench.connect(bridge, Rig.PAPER, new Bench.Limits(3.3, 8, 100))) {
      assertReads(chip, 1);
      Rig.await(program::wasHeatedAndIsOff);
      assertReads(chip, 2);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          os._exit(7)                                  | ended with status 7
          print('Set 53 heaters')                      | prints 'Set 53 heaters'
          answer = '[1, 2, 3, 4]'                      | prints '[1, 2, 3, 4]'
          answer = answer + ' ' + answer               | prints '{
          answer = 'x' * 3_000_000                     | prints 'xxx
          answer = '{"watts": [1, 2, 3]}'              | 3 powers, and the chip has 4 ports
          answer = '{"watts": 1}'                      | must be a list of 4 powers
          answer = '{"watts": [1, NaN, 3, 4]}'         | 'NaN' for port 1
          answer = '{"watts": [1, 2, -Infinity, 4]}'   | '-Infinity' for port 2
          answer = '{"watts": [1, 2, 3, 9.9e37]}'      | for port 3
          answer = '{"watts": [null, 2, 3, 4]}'        | 'null' for port 0
          answer = '{"error": "the laser is off"}'     | reports: the laser is off
          """)
  void faultIsNamedAndTheHeatersAreZeroed(String fault, String cause) throws IOException {
    BridgeProgram program = BridgeProgram.bare(folder, fault);
    try (Chip chip = Bench.bridge(program.command())) {
      assertFails(() -> chip.read(Rig.volts(1)), cause, SAFE);
      assertTrue(program.wasHeatedAndIsOff());
    }
  }

  @Test
  void hungProgramIsReplacedToZeroTheHeaters() throws IOException {
    BridgeProgram program = BridgeProgram.bare(folder, "time.sleep(60)");
    try (Chip chip = open("--bridge", program.command(), "--bridge-timeout", "0.3")) {
      assertFails(() -> chip.read(Rig.volts(1)), "does not answer within 0.3 s", SAFE);
      assertTrue(program.wasHeatedAndIsOff());
    }
  }

  @Test
  void secondAnswerIsNeverTakenForTheNextReading() throws IOException {
    BridgeProgram program = BridgeProgram.bare(folder, "answer += '\\n' + answer");
    try (Chip chip = Bench.bridge(program.command())) {
      assertFails(
          () -> {
            assertReads(chip, 1);
            assertReads(chip, 2);
          },
          "one line for each request");
      assertTrue(program.wasHeatedAndIsOff());
    }
  }

  @Test
  void programThatCannotZeroGivesTheWarning() throws IOException {
    BridgeProgram program = BridgeProgram.bare(folder, "os._exit(1)");
    try (Chip chip = Bench.bridge(program.command())) {
      Files.writeString(program.script(), "for _ in open(0): print('{\"error\": \"no driver\"}')");
      assertFails(() -> chip.read(Rig.volts(1)), "HEATERS MAY STILL BE ON", "no driver");
    }
  }

  @Test
  void meterThatFailsForGoodRaisesNoFalseWarning() throws IOException {
    String reading = "return 1 / 0 if len(open(sys.argv[1]).readlines()) > 1 else powers()";
    BridgeProgram program = BridgeProgram.template(folder, reading);
    try (Chip chip = Bench.bridge(program.command())) {
      assertFails(() -> chip.read(Rig.volts(1)), "ZeroDivisionError", SAFE);
    }
  }

  @Test
  void programForAnotherChipOrNoProgramIsRefusedOnOpening() throws IOException {
    BridgeProgram program = BridgeProgram.bare(folder, "pass");
    assertFails(() -> Bench.bridge(program.command(), ChipDesign.of("6 m6").lit(2)), "6 ports");
    assertFails(
        () -> Bench.bridge("'" + folder + "/absent' 2>&-"), "not found", "No heater was switched");
    assertThrows(InputException.class, () -> Bench.bridge(" "));
  }

  @Test
  void interruptedReadingZeroesTheHeaters() throws IOException {
    BridgeProgram program = BridgeProgram.bare(folder, "pass");
    try (Chip chip = Bench.bridge(program.command())) {
      assertReads(chip, 1);
      Thread.currentThread().interrupt();
      assertFails(() -> chip.read(Rig.volts(2)), "interrupted", SAFE);
      assertTrue(Thread.interrupted());
      assertTrue(program.wasHeatedAndIsOff());
    }
  }

  // Ctrl-C and a closed terminal reach the program too, which must outlive them.
  @ParameterizedTest
  @CsvSource({
    "bare, CTRL_C, 130",
    "bare, HUP, 129",
    "bare, TERM, 143",
    "template, KILL, 137",
    "bare, throw, 1"
  })
  void everyEndOfTheProcessLeavesZeroVolts(String kind, String ending, int status)
      throws Exception {
    BridgeProgram program =
        kind.equals("bare")
            ? BridgeProgram.bare(folder, "time.sleep(0.02)")
            : BridgeProgram.template(folder, "time.sleep(0.02); return powers()");
    ProcessBuilder careless =
        Rig.java(folder, ExitTest.Careless.class.getName(), program.command(), ending);
    String[] words = careless.command().toArray(String[]::new);
    Process java =
        ending.equals("CTRL_C")
            ? new PtyProcessBuilder(words).setEnvironment(System.getenv()).start()
            : careless.start();
    try {
      assertTrue(java.inputReader().lines().anyMatch(ExitTest.HEATED::equals));
      switch (ending) {
        case "CTRL_C" -> {
          // First Ctrl-Z and fg, which a terminal sends to the program too.
          ProcessHandle self = ProcessHandle.of(java.pid()).orElseThrow();
          List<ProcessHandle> job = Stream.concat(self.descendants(), Stream.of(self)).toList();
          Rig.signal("TSTP", job);
          Rig.await(() -> Rig.isSuspended(java));
          assertTrue(program.wasHeatedAndIsOff());
          Rig.signal("CONT", job);
          Rig.await(() -> !program.wasHeatedAndIsOff());
          java.getOutputStream().write(ExitTest.CTRL_C);
        }
        case "HUP" ->
            Rig.signal(
                ending, Stream.concat(java.descendants(), Stream.of(java.toHandle())).toList());
        case "throw" -> {}
        default -> Rig.signal(ending, List.of(java.toHandle()));
      }
      assertEquals(status, java.waitFor());
      if (ending.equals("KILL")) {
        Rig.await(program::wasHeatedAndIsOff);
      }
      assertTrue(program.wasHeatedAndIsOff());
      // A second copy would have been needed only if the signal had killed the first.
      assertEquals(1, program.starts());
    } finally {
      java.destroyForcibly();
    }
  }

  @Test
  void commandIsReadAsAtAShellsPrompt() throws IOException {
    BridgeProgram program = BridgeProgram.bare(folder, "assert os.environ['DAQ'] == 'Dev 1'");
    try (Chip chip = Bench.bridge("cd '" + folder + "' && DAQ='Dev 1' " + program.command())) {
      assertReads(chip, 1);
    }
    assertTrue(program.wasHeatedAndIsOff());
  }

  @Test
  void optionGoesWithNoOtherChip() throws IOException {
    String command = BridgeProgram.bare(folder, "pass").command();
    for (String other :
        List.of(
            "--bench=b.json", "--laser=2", "--bridge-timeout=0", "--chip-seed=1", "--drift=0")) {
      assertThrows(InputException.class, () -> open("--bridge", command, other));
    }
    assertThrows(InputException.class, () -> open("--bridge-timeout=5"));
    assertThrows(InputException.class, () -> open("--bridge-timeout=10"));
    assertThrows(InputException.class, () -> open("--drift=1", "--flaw=drift=0.5"));
    assertThrows(
        InputException.class, () -> open("--chip=data/chips/clements-8.json", "--no-absorber"));
    assertTrue(CommandLine.populateCommand(new ChipOptions(), "--chip-seed=1").isChosen());
  }

  private static Chip open(String... args) {
    return CommandLine.populateCommand(new ChipOptions(), args).open(Rig.PAPER);
  }

  @Test
  void powersInDecibelsAreRefusedOnOpening() throws IOException {
    BridgeProgram program = BridgeProgram.template(folder, "return [-31.5, 2, -18, -60]");
    assertFails(() -> Bench.bridge(program.command()), "dBm", SAFE);
  }
}
