package eigenlight.report;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import eigenlight.optics.Budget;
import eigenlight.optics.ChipDesign;
import eigenlight.optics.Hardware;
import eigenlight.optics.PlainModel;
import eigenlight.optics.RandomOptics;
import eigenlight.report.Netlist.Component;
import eigenlight.report.Netlist.Connection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import org.apache.commons.math3.complex.Complex;
import org.junit.jupiter.api.Test;

class NetlistTest {
  @Test
  void anMziIsTwoShiftersOnItsLowerArmAndTwoCouplers() {
    assertEquals(
        List.of(
            "input0,out0 shifter0,in0",
            "shifter0,out0 coupler0,in0",
            "input1,out0 coupler0,in1",
            "coupler0,out0 shifter1,in0",
            "shifter1,out0 coupler1,in0",
            "coupler0,out1 coupler1,in1",
            "coupler1,out0 detector0,in0",
            "coupler1,out1 detector1,in0"),
        Netlist.of(ChipDesign.of("2 m").lit(1)).connections().stream()
            .map(each -> each.from() + " " + each.to())
            .toList());
  }

  @Test
  void lightSentThroughTheComponentsLeavesAsTheModelSays() {
    Random random = new Random(15);
    for (int trial = 0; trial < 200; trial++) {
      ChipDesign chip =
          RandomOptics.chip(RandomOptics.mesh(2 + trial % 5, 2, random), trial % 2 == 0, random)
              .with(Budget.IDEAL);
      double[] phases = random.doubles(chip.heaters(), 0, 7).toArray();
      Complex[] expected = PlainModel.of(chip, Hardware.IDEAL).ports(phases);
      Map<String, Complex> fields = send(Netlist.of(chip), chip, phases);
      for (int port = 0; port < chip.ports(); port++) {
        Complex found = fields.getOrDefault("detector" + port + ",in0", Complex.NaN);
        assertEquals(0, found.subtract(expected[port]).abs(), 1e-9, chip::toString);
      }
    }
  }

  // The field at every input port, from each component's textbook behaviour.
  private static Map<String, Complex> send(Netlist netlist, ChipDesign chip, double[] phases) {
    Map<String, String> leadsTo = new HashMap<>();
    for (Connection each : netlist.connections()) {
      assertNull(leadsTo.put(each.from(), each.to()), "a port feeds one waveguide");
    }
    Map<String, Complex> fields = new HashMap<>();
    for (Component part : netlist.components()) {
      IntFunction<Complex> in = i -> fields.getOrDefault(part.name() + ",in" + i, Complex.ZERO);
      for (int out = 0; out < 32; out++) {
        String next = leadsTo.get(part.name() + ",out" + out);
        if (next != null) {
          assertNull(fields.put(next, leaving(part, out, in, chip, phases)), "a port has one feed");
        }
      }
    }
    return fields;
  }

  private static Complex leaving(
      Component part, int out, IntFunction<Complex> in, ChipDesign chip, double[] phases) {
    Complex first = in.apply(0);
    double half = Math.sqrt(0.5);
    return switch (part.kind()) {
      case "input" -> new Complex(chip.lit().contains(part.channel()) ? 16 : 0);
      case "dark-input" -> Complex.ZERO;
      case "shifter" -> turned(first, phases[part.heater()]);
      case "splitter" -> first.multiply(half);
      case "combiner" -> first.add(in.apply(1)).multiply(half);
      case "coupler" -> in.apply(out).add(in.apply(1 - out).multiply(Complex.I)).multiply(half);
      case "gain" -> first;
      case "nonlinear" -> {
        double[] values = chip.nonlinearity().values();
        double intensity = PlainModel.power(first);
        yield turned(first, chip.nonlinearity().phaseAt(intensity, values))
            .multiply(chip.nonlinearity().amplitudeAt(intensity, values));
      }
      case "multiport" -> {
        int width = chip.mesh().widths()[part.layer()];
        Complex sum = Complex.ZERO;
        for (int k = 0; k < width; k++) {
          sum = sum.add(turned(in.apply(k), 2 * Math.PI * k * out / width));
        }
        yield sum.divide(Math.sqrt(width));
      }
      default -> throw new AssertionError(part);
    };
  }

  private static Complex turned(Complex field, double radians) {
    return field.multiply(new Complex(Math.cos(radians), Math.sin(radians)));
  }
}
