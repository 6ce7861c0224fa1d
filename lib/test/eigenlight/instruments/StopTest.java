package eigenlight.instruments;

import static eigenlight.instruments.Rig.assertReads;

import eigenlight.chip.Chip;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** What a notebook's Stop does between readings. */
@Isolated("It zeroes every open bench")
@Timeout(30)
class StopTest {
  @TempDir Path folder;

  @Test
  void everyBenchGoesToZeroAndStaysOpen() throws Exception {
    BridgeProgram program = BridgeProgram.bare(folder, "pass");
    try (Rig rig = new Rig(folder, MeterModel.N774X);
        Chip chip = rig.open(Map.of("idleMillis", 3_600_000));
        Chip bridged = Bench.bridge(program.command())) {
      assertReads(chip, 1);
      bridged.read(Rig.volts(1));
      Bench.zeroAll();
      Rig.await(() -> Arrays.stream(rig.bench.volts()).allMatch(volts -> volts == 0));
      Rig.await(program::wasHeatedAndIsOff);
      assertReads(chip, 2);
    }
  }
}
