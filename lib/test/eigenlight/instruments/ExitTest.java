package eigenlight.instruments;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.pty4j.PtyProcessBuilder;
import eigenlight.Scripts;
import eigenlight.chip.Chip;
import java.io.BufferedReader;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** However another process ends, the heaters that it drove end at 0 V. */
@Timeout(60)
class ExitTest {
  static final String HEATED = "heaters are on";
  static final int CTRL_C = 3;
  private static final int CTRL_Z = 26;

  @TempDir Path folder;
  private Rig rig;
  private Process child;

  /** A careless script, which never closes its chip. */
  static final class Careless {
    private Careless() {}

    public static void main(String[] args) {
      Chip chip = args[0].endsWith(".json") ? Bench.open(args[0]) : Bench.bridge(args[0]);
      chip.read(Rig.volts(0));
      System.out.println(HEATED);
      switch (args[1]) {
        case "throw" -> throw new IllegalStateException("a bug in the script");
        case "exit" -> System.exit(3);
        case "return" -> {}
        default -> {
          for (long seed = 1; true; seed++) {
            if (args[1].equals("idle")) {
              LockSupport.park();
            } else {
              chip.read(Rig.volts(seed));
            }
          }
        }
      }
    }
  }

  @BeforeEach
  void startBench() {
    rig = new Rig(folder, MeterModel.N774X);
    // So that a script which reads without end spends its time amid a reading, and asleep.
    Map<String, Object> keys = rig.bench.benchFile();
    keys.put("settleMillis", 10);
    rig.write(keys);
  }

  @AfterEach
  void stopAll() {
    if (child != null) {
      child.destroyForcibly();
    }
    rig.close();
  }

  @ParameterizedTest
  @CsvSource({"return, 0", "throw, 1", "exit, 3"})
  void endOfTheScript(String ending, int status) {
    assertEquals(status, Scripts.run(careless(ending), "").status());
    assertTrue(rig.bench.peakVolts() > 3);
    rig.assertHeatersOff();
  }

  @Test
  void ctrlZAndThenCtrlCOnItsTerminalAmidReadings() throws Exception {
    String[] command = careless("read").command().toArray(String[]::new);
    heat(new PtyProcessBuilder(command).setEnvironment(System.getenv()).start());
    for (int time = 0; time < 2; time++) {
      child.getOutputStream().write(CTRL_Z);
      Rig.await(() -> Rig.isSuspended(child));
      rig.assertHeatersOff();
      long readings = rig.bench.readings();
      Rig.signal("CONT", List.of(ProcessHandle.of(child.pid()).orElseThrow()));
      Rig.await(() -> rig.bench.readings() > readings + 2);
    }
    child.getOutputStream().write(CTRL_C);
    assertEquals(130, child.waitFor());
    rig.assertHeatersOff();
  }

  @ParameterizedTest
  @CsvSource({"TERM, 143", "HUP, 129"})
  void signalAmidReadings(String signal, int status) throws Exception {
    heat(careless("read").start());
    Rig.signal(signal, List.of(child.toHandle()));
    assertEquals(status, child.waitFor());
    rig.assertHeatersOff();
  }

  @Test
  void sigtermWhileAMeterIsSilent() throws Exception {
    heat(careless("read").start());
    CountDownLatch asked = new CountDownLatch(1);
    rig.bench.inject(Fault.SILENT_METER);
    rig.bench.trace(
        command -> {
          if (command.equals("*IDN?")) {
            asked.countDown();
          }
        });
    asked.await();
    child.toHandle().destroy();
    child.waitFor();
    rig.assertHeatersOff();
  }

  @Test
  void sigtermWithTheCableOutSaysSo() throws Exception {
    BufferedReader output = heat(careless("idle").redirectErrorStream(true).start());
    rig.bench.inject(Fault.UNPLUGGED_DRIVER);
    child.toHandle().destroy();
    String rest = output.lines().collect(Collectors.joining("\n"));
    assertTrue(rest.contains("HEATERS MAY STILL BE ON"), rest);
  }

  @Test
  void nextConnectionZeroesWhatSigkillLeftEvenIfItsMeterIsOff() throws Exception {
    heat(careless("idle").start());
    child.destroyForcibly().waitFor();
    assertArrayEquals(Rig.volts(0), rig.bench.volts(), 2e-4);
    rig.bench.inject(Fault.SILENT_METER);
    Rig.assertFails(rig::openImpatiently, "meter", "Every heater is at 0 V");
    rig.assertHeatersOff();
  }

  @Test
  void halfAFrameFromAKilledRunNeverBecomesAVoltage() {
    try (Link link = Link.open("driver", BenchFile.read(rig.file, Rig.PAPER).driver())) {
      link.send(new byte[] {'i', 'd', '?', '\n', (byte) 0x82, 0, 0, 0, 0, 0, 8});
      assertEquals("Q8iv-0001", link.readLine(Link.deadline(30_000)));
    }
    try (Chip chip = rig.open()) {
      assertEquals(0, rig.bench.peakVolts());
      Rig.assertReads(chip, 1);
    }
  }

  private ProcessBuilder careless(String ending) {
    return Rig.java(folder, Careless.class.getName(), rig.file.toString(), ending);
  }

  private BufferedReader heat(Process process) {
    child = process;
    BufferedReader output = process.inputReader();
    assertTrue(output.lines().anyMatch(HEATED::equals));
    return output;
  }
}
