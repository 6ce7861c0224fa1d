package eigenlight.chip;

import eigenlight.optics.ChipDesign;
import eigenlight.optics.Layer.Kind;
import eigenlight.optics.Nonlinearities;
import eigenlight.optics.Nonlinearity;
import eigenlight.optics.Section;
import eigenlight.optics.Section.Arm;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.math3.complex.Complex;

/** The optical half of a simulated chip: the design's sections, one by one, in double precision. */
final class SimulatedOptics {
  private final ChipDesign design;
  private final Flaws flaws;
  private final double[] modulatorArms;
  private final double[] inputLevels;
  private final Phasor[] leaks;

  /** Each arm's true factor on the field, and each nonlinear element's true parameters. */
  private final Phasor[] arms;

  private final double[][] elements;

  SimulatedOptics(ChipDesign design, Draws draws) {
    this.design = design;
    flaws = draws.flaws;
    modulatorArms = draws.factors(design.modulatorHeaters(), Flaw.INPUT_ARMS);
    inputLevels = draws.factors(design.inputs(), Flaw.INPUT_LEVELS);
    leaks = new Phasor[design.inputs()];
    double leak = design.isSwitched() ? flaws.size(Flaw.SWITCH_LEAK) : 0;
    Arrays.setAll(leaks, k -> Phasor.polar(leak, draws.phase(draws.second)));
    arms = new Phasor[design.arms()];
    for (Section section : design.sections()) {
      Phasor[] made =
          switch (section.kind()) {
            case MZIS, COUPLERS -> couplers(section, draws);
            case MULTIPORT -> uneven(section, multiport(section, draws), draws);
            default -> uneven(section, designed(section), draws);
          };
      System.arraycopy(made, 0, arms, section.firstArm(), made.length);
    }
    elements = elements(draws);
  }

  /** The fields that enter the mesh, after any modulators. */
  Phasor[] inputs(double[] phases, double[] heats, List<Integer> lit, double laser) {
    Phasor[] light = new Phasor[design.sources()];
    double full = Math.sqrt(laser) * ChipDesign.FULL_FIELD;
    if (design.hasModulators()) {
      Arrays.setAll(light, s -> new Phasor(full * modulatorArms[s] * inputLevels[s / 2], 0));
      return mix(design.sections().get(0), light, phases, heats);
    }
    Arrays.setAll(
        light, k -> (lit.contains(k) ? new Phasor(1, 0) : leaks[k]).times(full * inputLevels[k]));
    return light;
  }

  /** The fields at the ports. Unless {@code nonlinear}, those layers are plain waveguides. */
  Phasor[] outputs(Phasor[] inputs, double[] phases, double[] heats, boolean nonlinear) {
    Phasor[] light = inputs.clone();
    for (Section section : design.sections()) {
      if (section.kind().mixes() && section.layer() >= 0) {
        light = mix(section, light, phases, heats);
      } else if (section.kind() == Kind.NONLINEAR && nonlinear) {
        for (int channel = 0; channel < light.length; channel++) {
          light[channel] = respond(light[channel], elements[section.firstElement() + channel]);
        }
      }
    }
    return light;
  }

  private Phasor[] mix(Section section, Phasor[] light, double[] phases, double[] heats) {
    boolean couplers = section.kind() == Kind.MZIS || section.kind() == Kind.COUPLERS;
    int heater = section.firstHeater();
    for (int channel : section.shifted()) {
      double passed = couplers ? Math.exp(-flaws.size(Flaw.HEATED_LOSS) * heats[heater]) : 1;
      light[channel] = light[channel].times(Phasor.polar(passed, phases[heater++]));
    }
    Phasor[] mixed = new Phasor[section.outputs()];
    Arrays.fill(mixed, Phasor.ZERO);
    int index = section.firstArm();
    for (Arm arm : section.arms()) {
      mixed[arm.target()] = mixed[arm.target()].plus(light[arm.source()].times(arms[index++]));
    }
    return mixed;
  }

  private Phasor respond(Phasor field, double[] values) {
    Nonlinearity law = design.nonlinearity();
    double intensity = field.intensity();
    double amplitude = law.amplitudeAt(intensity, values);
    double phase = law.phaseAt(intensity, values);
    if (Nonlinearities.isAbsorber(law)) {
      phase += flaws.size(Flaw.ABSORBER_PHASE) * intensity / (intensity + values[2]);
    }
    // An element so far off that its law fails is taken to be opaque.
    return field.times(Phasor.polar(Double.isNaN(amplitude) ? 0 : amplitude, phase));
  }

  private static Phasor[] designed(Section section) {
    return section.arms().stream().map(a -> new Phasor(a.re(), a.im())).toArray(Phasor[]::new);
  }

  private static Phasor[] uneven(Section section, Phasor[] arms, Draws draws) {
    for (int i = 0; section.layer() >= 0 && i < arms.length; i++) {
      if (!section.arms().get(i).isLost()) {
        arms[i] = arms[i].times(draws.factors(1, Flaw.MESH_ARMS)[0]);
      }
    }
    return arms;
  }

  // Each waveguide has a phase and a loss of its own, and each coupler stays unitary.
  private Phasor[] couplers(Section section, Draws draws) {
    Phasor[] made = designed(section);
    double[] errors = draws.normals(section.inputs(), Flaw.COUPLER_SPLIT);
    for (int channel = 0; channel < section.inputs(); channel++) {
      double loss = flaws.size(Flaw.WAVEGUIDE_LOSS) * draws.second.nextDouble(2);
      Phasor waveguide = Phasor.polar(Math.exp(-loss), draws.phase(draws.second));
      boolean coupled = !section.arms().get(2 * channel + 1).isLost();
      double angle = Math.PI / 4 + errors[section.arms().get(2 * channel).target()];
      for (int i = 2 * channel; i < 2 * channel + 2; i++) {
        double share =
            section.arms().get(i).target() == channel ? Math.cos(angle) : Math.sin(angle);
        made[i] = made[i].times(waveguide).times(coupled ? Math.sqrt(2) * share : 1);
      }
    }
    return made;
  }

  // A random unitary, since nobody knows an MMI's matrix before it is measured.
  private Phasor[] multiport(Section section, Draws draws) {
    Phasor[] made = designed(section);
    int each = section.armsPerChannel();
    double passed = Math.sqrt(section.inputs() * made[0].intensity());
    double unknown = flaws.size(Flaw.PHASE_OFFSET);
    Complex[][] rows =
        Unitaries.orthonormal(
            Unitaries.of(
                section.inputs(),
                (from, to) ->
                    new Complex(
                        made[from * each + to].re() + unknown * draws.second.nextGaussian(),
                        made[from * each + to].im() + unknown * draws.second.nextGaussian())));
    for (int from = 0; from < rows.length; from++) {
      for (int to = 0; to < rows.length; to++) {
        Complex element = rows[from][to].multiply(passed);
        made[from * each + to] = new Phasor(element.getReal(), element.getImaginary());
      }
    }
    return made;
  }

  // An absorber's parameters are α_S, α_NS and I_s.
  private double[][] elements(Draws draws) {
    double[][] made = new double[design.nonlinearElements()][];
    Arrays.setAll(made, element -> design.nonlinearity().values());
    boolean absorber = Nonlinearities.isAbsorber(design.nonlinearity());
    for (int p = 0; p < design.nonlinearity().parameters().size(); p++) {
      if (!absorber || p != 1) {
        Flaw flaw = absorber && p == 2 ? Flaw.ABSORBER_SATURATION : Flaw.ABSORBER_DEPTH;
        double[] factors = draws.factors(made.length, flaw);
        for (int element = 0; element < made.length; element++) {
          made[element][p] *= factors[element];
        }
      }
    }
    return made;
  }
}
