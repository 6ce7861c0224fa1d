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
  private final Hardware hardware;

  /** Brings the chip's intensities to the laser level that the model was trained for. */
  private final double level;

  Electronics(Regressor regressor, Twin twin) {
    this.regressor = regressor;
    this.twin = twin;
    Network network = regressor.network();
    hardware = twin.device.hardware();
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
    int modulators = regressor.network().firstHeater();
    if (modulators == 0) {
      return regressor.phases(row);
    }
    double[] phases = new double[twin.design().heaters()];
    double[] mesh = regressor.parameters().get(Part.PHASES);
    System.arraycopy(mesh, 0, phases, modulators, mesh.length);
    Light light = regressor.light(row);
    for (int input = 0; 2 * input < modulators; input++) {
      Complex field = new Complex(light.re(0, 0, input), light.im(0, 0, input));
      System.arraycopy(
          hardware.modulatorPhases(twin.design(), input, field), 0, phases, 2 * input, 2);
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

  private static double power(ChipDesign design, Hardware hardware) {
    double power = 0;
    for (int source = 0; source < design.sources(); source++) {
      double factor = Math.hypot(hardware.sourceRe(source), hardware.sourceIm(source));
      power += Math.pow(factor * design.sourceField(source), 2);
    }
    return power;
  }
}
