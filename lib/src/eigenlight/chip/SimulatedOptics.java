package eigenlight.chip;

import eigenlight.optics.ChipDesign;
import eigenlight.optics.Layer.Kind;
import eigenlight.optics.Nonlinearities;
import eigenlight.optics.Nonlinearity;
import eigenlight.optics.Section;
import eigenlight.optics.Section.Arm;
import eigenlight.optics.Section.Coupler;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.math3.complex.Complex;
import org.apache.commons.math3.complex.ComplexUtils;
import org.ejml.data.Complex_F64;

/** The optical half of a simulated chip: the design's sections, one by one, in double precision. */
final class SimulatedOptics {
  private final ChipDesign design;
  private final Flaws flaws;
  private final double[] modulatorArms;
  private final double[] inputLevels;
  private final Complex_F64[] leaks;

  /** Each arm's true factor on the field, and each nonlinear element's true parameters. */
  private final Complex_F64[] arms;

  private final double[][] elements;

  SimulatedOptics(ChipDesign design, Draws draws) {
    this.design = design;
    flaws = draws.flaws;
    modulatorArms = draws.factors(design.modulatorHeaters(), Flaw.INPUT_ARMS);
    inputLevels = draws.factors(design.inputs(), Flaw.INPUT_LEVELS);
    leaks = new Complex_F64[design.inputs()];
    double leak = design.isSwitched() ? flaws.size(Flaw.SWITCH_LEAK) : 0;
    Arrays.setAll(leaks, k -> polar(leak, draws.phase(draws.second)));
    arms = new Complex_F64[design.arms()];
    for (Section section : design.sections()) {
      System.arraycopy(made(section, draws), 0, arms, section.firstArm(), section.arms().size());
    }
    elements = elements(draws);
  }

  /** The fields that enter the mesh, after any modulators. */
  Complex_F64[] inputs(double[] phases, double[] heats, List<Integer> lit, double laser) {
    Complex_F64[] light = new Complex_F64[design.sources()];
    double full = Math.sqrt(laser) * ChipDesign.FULL_FIELD;
    if (design.hasModulators()) {
      Arrays.setAll(light, s -> new Complex_F64(full * modulatorArms[s] * inputLevels[s / 2], 0));
      return mix(design.sections().get(0), light, phases, heats);
    }
    Arrays.setAll(
        light,
        k -> scaled(lit.contains(k) ? new Complex_F64(1, 0) : leaks[k], full * inputLevels[k]));
    return light;
  }

  /** The fields at the ports. Unless {@code nonlinear}, those layers are plain waveguides. */
  Complex_F64[] outputs(Complex_F64[] inputs, double[] phases, double[] heats, boolean nonlinear) {
    Complex_F64[] light = inputs.clone();
    for (Section section : design.sections()) {
      if (section.kind().mixes() && section.layer() >= 0) {
        light = mix(section, light, phases, heats);
      } else if (section.kind() == Kind.NONLINEAR && nonlinear) {
        int element = section.firstElement();
        for (int channel : section.elements()) {
          light[channel] = respond(light[channel], elements[element++]);
        }
      }
    }
    return light;
  }

  private Complex_F64[] mix(Section section, Complex_F64[] light, double[] phases, double[] heats) {
    for (int shifter = 0; shifter < section.shifted().size(); shifter++) {
      int channel = section.shifted().get(shifter);
      int heater = section.heaters().get(shifter);
      double loss = hasPairs(section) ? flaws.size(Flaw.HEATED_LOSS) * heats[heater] : 0;
      light[channel] = light[channel].times(polar(Math.exp(-loss), phases[heater]));
    }
    Complex_F64[] mixed = new Complex_F64[section.outputs()];
    Arrays.fill(mixed, new Complex_F64(0, 0));
    int index = section.firstArm();
    for (Arm arm : section.arms()) {
      mixed[arm.target()] = mixed[arm.target()].plus(light[arm.source()].times(arms[index++]));
    }
    return mixed;
  }

  private Complex_F64 respond(Complex_F64 field, double[] values) {
    Nonlinearity law = design.nonlinearity();
    double intensity = field.getMagnitude2();
    double amplitude = law.amplitudeAt(intensity, values);
    double phase = law.phaseAt(intensity, values);
    if (Nonlinearities.isAbsorber(law)) {
      phase += flaws.size(Flaw.ABSORBER_PHASE) * intensity / (intensity + values[2]);
    }
    // An element so far off that its law fails is taken to be opaque.
    return field.times(polar(Double.isNaN(amplitude) ? 0 : amplitude, phase));
  }

  /** The true factor of each of a section's arms. */
  private Complex_F64[] made(Section section, Draws draws) {
    Complex_F64[] made =
        section.arms().stream()
            .map(arm -> new Complex_F64(arm.re(), arm.im()))
            .toArray(Complex_F64[]::new);
    // The flaws of the modulators and of the paths to the meters are drawn elsewhere.
    if (section.layer() < 0 || section.layer() == design.mesh().layers().size()) {
      return made;
    } else if (hasPairs(section)) {
      flawCouplers(section, made, draws);
      return made;
    }
    for (Coupler multiport : section.couplers()) {
      flawMultiport(section, multiport, made, draws);
    }
    // Between a shape's Y junctions, every fixed phase hides in the offset of some heater.
    boolean phased = design.mesh().isNetlist() && section.kind() != Kind.MULTIPORT;
    for (int i = 0; i < made.length; i++) {
      if (!section.arms().get(i).isLost()) {
        double phase = phased ? draws.phase(draws.second) : 0;
        made[i] = made[i].times(polar(draws.factors(1, Flaw.MESH_ARMS)[0], phase));
      }
    }
    return made;
  }

  // Each waveguide has a phase and a loss of its own, and each coupler stays unitary.
  private void flawCouplers(Section section, Complex_F64[] made, Draws draws) {
    double[] errors = draws.normals(section.inputs(), Flaw.COUPLER_SPLIT);
    for (int channel = 0; channel < section.inputs(); channel++) {
      double loss = flaws.size(Flaw.WAVEGUIDE_LOSS) * draws.second.nextDouble(2);
      Complex_F64 waveguide = polar(Math.exp(-loss), draws.phase(draws.second));
      for (int i = 2 * channel; i < 2 * channel + 2; i++) {
        made[i] = made[i].times(waveguide);
      }
    }
    for (Coupler coupler : section.couplers()) {
      List<Integer> inputs = coupler.inputs();
      double angle = Math.PI / 4 + errors[inputs.get(inputs.get(0) == Section.OPEN ? 1 : 0)];
      for (int from = 0; from < 2; from++) {
        for (int to = 0; to < 2 && inputs.get(from) != Section.OPEN; to++) {
          int i = 2 * inputs.get(from) + to;
          made[i] =
              scaled(made[i], Math.sqrt(2) * (from == to ? Math.cos(angle) : Math.sin(angle)));
        }
      }
    }
  }

  // A random unitary, since nobody knows an MMI's matrix before it is measured.
  private void flawMultiport(Section section, Coupler multiport, Complex_F64[] made, Draws draws) {
    int ports = multiport.inputs().size();
    int each = section.armsPerChannel();
    double drawn = Arrays.stream(made).mapToDouble(Complex_F64::getMagnitude).max().orElseThrow();
    double unknown = flaws.size(Flaw.PHASE_OFFSET);
    Complex[][] rows =
        Unitaries.orthonormal(
            Unitaries.of(
                ports,
                (from, to) ->
                    ComplexUtils.polar2Complex(drawn, 2 * Math.PI * from * to / ports)
                        .add(
                            new Complex(
                                unknown * draws.second.nextGaussian(),
                                unknown * draws.second.nextGaussian()))));
    for (int from = 0; from < ports; from++) {
      int channel = multiport.inputs().get(from);
      for (int to = 0; to < ports && channel != Section.OPEN; to++) {
        double passed = Math.sqrt(ports) * made[channel * each + to].getMagnitude();
        Complex element = rows[from][to].multiply(passed);
        made[channel * each + to] = new Complex_F64(element.getReal(), element.getImaginary());
      }
    }
  }

  private static boolean hasPairs(Section section) {
    return section.kind() == Kind.MZIS || section.kind() == Kind.COUPLERS;
  }

  private static Complex_F64 polar(double magnitude, double radians) {
    return new Complex_F64(magnitude * Math.cos(radians), magnitude * Math.sin(radians));
  }

  private static Complex_F64 scaled(Complex_F64 field, double factor) {
    return new Complex_F64(factor * field.real, factor * field.imaginary);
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
