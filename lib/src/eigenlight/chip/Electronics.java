package eigenlight.chip;

import eigenlight.io.InputException;
import eigenlight.optics.ChipDesign;
import eigenlight.optics.Hardware;
import eigenlight.optics.Light;
import eigenlight.optics.Network;
import eigenlight.optics.Part;
import eigenlight.train.Regressor;
import java.util.Arrays;
import java.util.function.UnaryOperator;
import org.apache.commons.math3.complex.Complex;

/** A regressor's electronics on one chip: from a row to phases, and from watts to intensities. */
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

  /** Runs a row through optics that take one pass's phases to the ports' intensities. */
  double[] predict(double[] row, UnaryOperator<double[]> optics) {
    return regressor.network().feed().setsPhases()
        ? regressor.predict(row, optics)
        : regressor.outputs(optics.apply(phases(row)));
  }

  /**
   * Every heater's phase in the first pass. A feed of fields aims the modulators as they are on
   * this chip, and a field that is out of their reach gets the nearest within it.
   */
  double[] phases(double[] row) {
    int modulators = regressor.network().firstHeater();
    if (modulators == 0) {
      return regressor.phases(row, new double[0]);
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

  /** What a reading stands for on a chip that is as {@code now} says. A dark port counts as 0. */
  double[] intensities(Twin now, double[] watts) {
    InputException.require(
        watts.length == now.design().ports(),
        "the chip has " + now.design().ports() + " ports, not " + watts.length);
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
