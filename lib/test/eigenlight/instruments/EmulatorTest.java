package eigenlight.instruments;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Scale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The emulators against the instruments' documented traffic. A bar stands for a line feed. */
class EmulatorTest {
  private final Set<Fault> faults = EnumSet.noneOf(Fault.class);

  private QontrolEmulator chain() {
    return chain(ModuleModel.Q8IV);
  }

  private QontrolEmulator chain(ModuleModel... models) {
    return new QontrolEmulator(Rig.PAPER, List.of(models), faults, command -> {});
  }

  private MeterEmulator meter(MeterModel model) {
    return new MeterEmulator(model, 0, port -> 1.335556e-6 * (port + 1), faults, command -> {});
  }

  private static String talk(Emulator emulator, byte[] input) throws IOException {
    ByteArrayOutputStream replies = new ByteArrayOutputStream();
    try {
      emulator.run(new ByteArrayInputStream(input), replies);
    } catch (EOFException unfinishedCommand) {
      // It has no reply yet.
    }
    return replies.toString(ISO_8859_1);
  }

  private static String talk(Emulator emulator, String lines) throws IOException {
    return talk(emulator, (lines.replace('|', '\n') + "\n").getBytes(ISO_8859_1));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          v3=2.11|V3?|i3?             => OK|+2.1100 V|+4.8340 mA
          vmax3=3.2|vmax3?|imax3?     => OK|+3.2000 V|+24.0000 mA
          VVEC7=1,2.4|v8?             => OK|OK|+2.4000 V
          vall=0                      => OK|OK|OK|OK|OK|OK|OK
          id?|id8?|nchan?|nup?        => Q8iv-0001|Q8iv-0002|8|Q8iv-0001: 0
          vfull?|ifull?|firmware?     => +12.0000 V|+24.0000 mA|v2.4.1
          vip12?                      => 1,4: +0.0000 V, +0.0000 mA
          adct0?|led0=0|led0?         => 5|OK|0
          val?|?|vall=|vall=hello     => E10:02|E10:01|E11:03|E11:03
          v=0.1|v56=1|verr0?|ccfn0?   => E12:00|E12:00|E00:01|E10:00
          vmax9=1|v9=2|v9?            => OK|OK|+0.0000 V|E01:01
          """)
  void chainAnswersAscii(String commands, String replies) throws IOException {
    assertEquals(replies.replace('|', '\n') + "\n", talk(chain(), commands));
  }

  @Test
  void chainAnswersBinary() throws IOException {
    QontrolEmulator chain = chain();
    HexFormat hex = HexFormat.ofDelimiter(" ");
    assertEquals("OK\n", talk(chain, hex.parseHex("81 00 00 00 03 2D 03")));
    assertEquals("+2.1100 V\n", talk(chain, hex.parseHex("88 00 00 00 03 00 00")));
    assertEquals(56, talk(chain, hex.parseHex("A9 00 00 00 00 00 00")).lines().count());
    assertEquals("OK\n", talk(chain, hex.parseHex("90 00 00 02 01 0A 0A")));
    assertEquals("+0.4706 V\n", talk(chain, "v9?"));
    assertEquals("E15:01\n", talk(chain, hex.parseHex("80 00 00 00 03 2D 03")));
    assertEquals("\u0006OK\n".repeat(7), talk(chain, "nup=0"));
    assertEquals("E14:00\n", talk(chain, "vvec0=" + "0.25,".repeat(15) + "0.25"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          PM101 => INPut:FILTer 0|SENSe:POWer:UNIT W|MEAS:POW?         => 1.33555600e-06
          PM103 => SENS:POW:UNIT W|MEAS:POW?|MEAS:POW?                 => 0.00000000e+00|1.33555600e-06
          PM101 => SENS:CORR:WAV 1560|SENS:CORR:WAV?                   => 1.560000e+03
          PM101 => :READ1:POW?|SYST:ERR?|SYST:ERR?                     => -113,"Undefined header"|+0,"No error"
          N774X => :SENS1:POW:UNIT 1|:INIT1:CONT 0|:READ1:POW?         => +1.33555600E-006
          N774X => :SENS2:POW:UNIT 1|:READ2:POW?|:READ2:POW?           => +0.00000000E+000|+2.67111200E-006
          N774X => :SENS1:POW:WAV 1560NM|:SENS1:POW:WAV?               => +1.56000000E-006
          N7745 => :SENS8:POW:UNIT 1|:INIT8:CONT 0|:READ8:POW?         => +1.06844480E-005
          N774X => :READ5:POW?|SYST:ERR?                               => -114,"Header suffix out of range"
          HP816X => :SENS2:CHAN2:POW:UNIT 1|:FETC2:CHAN2:POW?          => +0.00000000E+000
          PM101 => SENS:FREQ:MODE CW|SYST:ERR?                         => -113,"Undefined header"
          N774X => :SENS1:POW:WAV 1560|SYST:ERR?                       => -222,"Data out of range"
          """)
  void metersAnswerScpi(MeterModel model, String commands, String replies) throws IOException {
    assertEquals(replies.replace('|', '\n') + "\n", talk(meter(model), commands));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          ZERO_OFFSET   => v28?|v27?                   => +0.2010 V|+0.0000 V
          HIGH_READBACK => v3=5|v3?                    => OK|+5.1164 V
          HIGH_READBACK => vmax3=3.3|v3=3.3|v3?        => OK|OK|+0.0000 V|E01:03
          """)
  void chainMeasuresAsRealModulesHave(Fault fault, String commands, String replies)
      throws IOException {
    faults.add(fault);
    assertEquals(replies.replace('|', '\n') + "\n", talk(chain(), commands));
  }

  @Test
  void wordIsAFractionOfItsOwnModulesFullScale() throws IOException {
    QontrolEmulator chain = chain(ModuleModel.Q8A, ModuleModel.Q8B);
    assertEquals("Q8b-0002\n+100.0000 mA\n+83.3333 mA\n", talk(chain, "id8?|ifull?|ifull8?"));
    talk(chain, HexFormat.ofDelimiter(" ").parseHex("81 03 00 00 00 55 55"));
    assertEquals("+33.3333 mA\n", talk(chain, "imax0?"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
          PM101 => RELATIVE_MODE => INP:FILT 0|SENS:POW:UNIT W|MEAS:POW?|SENS:POW:REF:STAT 0|MEAS:POW? => 3.35556000e-07|1.33555600e-06
          N774X => RELATIVE_MODE => :INIT1:CONT 0|:SENS1:POW:UNIT 1|:READ1:POW?             => +1.25662103E+000
          PM103 => PEAK_MODE     => INP:FILT 0|SENS:POW:UNIT W|MEAS:POW?|SENS:FREQ:MODE CW|MEAS:POW?   => 1.33555600e-06
          """)
  void meterStaysInTheModeThatItWasLeftIn(
      MeterModel model, Fault mode, String commands, String replies) throws IOException {
    faults.add(mode);
    assertEquals(replies.replace('|', '\n') + "\n", talk(meter(model), commands));
  }

  @Test
  void keysightSendsAllPortsAsABlock() throws IOException {
    String reply = talk(meter(MeterModel.N774X), ":SENS4:POW:UNIT 1|:INIT4:CONT 0|:READ:POW:ALL?");
    assertTrue(reply.startsWith("#216") && reply.length() == 21, reply);
    ByteBuffer block = ByteBuffer.wrap(reply.getBytes(ISO_8859_1)).order(ByteOrder.LITTLE_ENDIAN);
    assertEquals(4 * 1.335556e-6, block.getFloat(16), 1e-12);
  }

  @Property(seed = "1", tries = 300)
  void vectorArrivesWithinOneStepAndNeverAbove(
      @ForAll @DoubleRange(max = 5) @Scale(6) double volts, @ForAll @IntRange(max = 52) int channel)
      throws IOException {
    int[] words = new int[56];
    words[channel] = ModuleModel.Q8IV.scale.word(Setting.V, volts);
    QontrolEmulator chain = chain();
    assertEquals("OK\n", talk(chain, Q8.vector(Setting.V, channel / 8, words)));
    double shortfall = volts - chain.volts()[channel];
    assertTrue(shortfall > -1e-12 && shortfall < 184e-6);
    assertEquals(chain.volts()[channel], Arrays.stream(chain.volts()).sum());
  }

  @Property(seed = "2", tries = 300)
  void noiseNeverStopsAnEmulator(@ForAll byte[] noise) throws IOException {
    for (Emulator emulator : List.of(chain(), meter(MeterModel.PM101), meter(MeterModel.N774X))) {
      talk(emulator, noise);
      assertFalse(talk(emulator, "id?|*IDN?").isEmpty());
    }
  }
}
