package eigenlight.instruments;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import eigenlight.chip.Chip;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated("It changes the default locale")
@Timeout(60)
class LocaleTest {
  @TempDir Path folder;

  @Test
  void sendsOneVectorForEachChangedModuleInAnyLocale() {
    Locale usual = Locale.getDefault();
    Locale.setDefault(Locale.forLanguageTag("tr-TR-u-nu-arab"));
    try (Rig rig = new Rig(folder, MeterModel.N774X);
        Chip chip = rig.open()) {
      double[] volts = new double[Chip.HEATERS];
      chip.read(volts);
      assertTrue(
          rig.commands.containsAll(
              List.of(":INIT1:CONT 0", ":SENS4:POW:WAV 1560NM", ":SENS2:POW:UNIT 1", "imax55?")));
      rig.sent.setLength(0);
      volts[11] = 2.11;
      chip.read(volts);
      byte[] frame =
          HexFormat.of().parseHex("82000000080008" + "0000".repeat(3) + "2D03" + "0000".repeat(4));
      assertEquals(new String(frame, ISO_8859_1) + "v1?\nnupall?\n", rig.sent.toString());
    } finally {
      Locale.setDefault(usual);
    }
  }
}
