package eigenlight.chip;

import eigenlight.optics.ChipDesign;
import eigenlight.optics.Hardware;
import eigenlight.optics.Light;
import eigenlight.optics.Network;
import eigenlight.optics.Part;
import eigenlight.train.Regressor;
import java.util.Arrays;
import org.apache.commons.math3.complex.Complex;

/** A model's electronics on one chip: from a row of inputs to phases, and from watts to outputs. */
final class Electronics {
  private final Regressor regressor;
  private final Twin twin;

  /**
   * What each modulator's heater adds to its input's field at a phase of zero, if fields are fed.
   */
  private final Complex[] arms;

  /** Brings the chip's intensities to the laser level that the model was trained for. */
  private final double level;

  Electronics(Regressor regressor, Twin twin) {
    this.regressor = regressor;
    this.twin = twin;
    Network network = regressor.network();
    Hardware hardware = twin.device.hardware();
    arms = new Complex[network.firstHeater()];
    Arrays.setAll(arms, heater -> hardware.modulatorField(twin.design(), heater));
    // A feed of fields asks for the same fields whatever the laser gives.
    level =
        network.feed().setsPhases()
            ? power(network.chip(), regressor.hardware()) / power(twin.design(), hardware)
            : 1;
  }

  /**
   * Every heater's phase. A field that is out of a modulator's reach gets the nearest within it.
   */
  double[] phases(double[] row) {
    if (arms.length == 0) {
      return regressor.phases(row);
    }
    double[] phases = new double[twin.design().heaters()];
    double[] mesh = regressor.parameters().get(Part.PHASES);
    System.arraycopy(mesh, 0, phases, arms.length, mesh.length);
    Light light = regressor.light(row);
    for (int input = 0; 2 * input < arms.length; input++) {
      aim(input, new Complex(light.re(0, 0, input), light.im(0, 0, input)), phases);
    }
    return phases;
  }

  /** The outputs that a reading stands for, on a chip that is as the twin says. */
  double[] outputs(double[] watts) {
    return outputs(twin, watts);
  }

  /** The same on a chip that is as {@code now} says. */
  double[] outputs(Twin now, double[] watts) {
    return regressor.outputs(intensities(now, watts));
  }

  /** What the model's readout takes. A dark port counts as 0. */
  double[] intensities(Twin now, double[] watts) {
    double factor = level * twin.laser() / now.laser();
    double[] intensities = new double[watts.length];
    Arrays.setAll(
        intensities,
        port -> now.meanWatts[port] > 0 ? factor * now.intensity(port, watts[port]) : 0);
    return intensities;
  }

  /** Solves the triangle whose sides are the two arms' fields and their sum. */
  private void aim(int input, Complex field, double[] phases) {
    double a = arms[2 * input].abs();
    double b = arms[2 * input + 1].abs();
    double cosine = (Math.pow(field.abs(), 2) - a * a - b * b) / (2 * a * b);
    double between = Math.acos(Math.max(-1, Math.min(1, cosine)));
    double second =
        field.getArgument() - Math.atan2(a * Math.sin(between), b + a * Math.cos(between));
    phases[2 * input] = second + between - arms[2 * input].getArgument();
    phases[2 * input + 1] = second - arms[2 * input + 1].getArgument();
  }

  private static double power(ChipDesign design, Hardware hardware) {
    double power = 0;
    for (int source = 0; source < design.sources(); source++) {
      double factor = Math.hypot(hardware.sourceRe(source), hardware.sourceIm(source));
      power += Math.pow(factor * design.sourceField(source), 2);
    }
    return power;
  }
}
