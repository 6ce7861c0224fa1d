package eigenlight.chip;

import static eigenlight.chip.Chip.HEATERS;
import static eigenlight.chip.Chip.PORTS;
import static eigenlight.chip.Layout.ABSORBERS;
import static eigenlight.chip.Layout.ABSORBER_ROW;
import static eigenlight.chip.Layout.INPUTS;
import static eigenlight.chip.Layout.ROWS;

import eigenlight.optics.Absorber;
import eigenlight.optics.Hardware;
import java.util.Arrays;

/**
 * The optical half of the twin: from phases to each port's intensity, and back for the slopes.
 *
 * <p>Fields are scaled so that a nominal input reaches 16 at any laser power. The laser's level
 * then acts on the absorbers alone, and the fit does not confuse it with the detectors' gains.
 */
final class Waveguides {
  private static final double BLEACHED = 1 - Absorber.GRAPHENE.nonSaturable();
  private static final double DEPTH = Absorber.GRAPHENE.saturable();
  private static final double SATURATION = Absorber.GRAPHENE.saturationIntensity();

  private final double[] values;
  private final boolean absorber;
  private final double[] inputArms = new double[Layout.INPUT_HEATERS];

  /** Each mesh arm's weight against the ideal; junction j of a row takes arms 2j and 2j + 1. */
  private final Phasor[] arms = new Phasor[Layout.ARMS];

  private final double[] saturations = new double[ABSORBERS];

  Waveguides(double[] values, boolean absorber) {
    this.values = values;
    this.absorber = absorber;
    for (int arm = 0; arm < inputArms.length; arm++) {
      double imbalance = (arm % 2 == 0 ? 1 : -1) * values[Term.INPUT_ARMS.at(arm / 2)];
      inputArms[arm] =
          Layout.FULL_FIELD / 2 * Math.exp(values[Term.INPUT_LEVELS.at(arm / 2)] + imbalance);
    }
    Arrays.setAll(
        arms,
        arm ->
            Phasor.polar(
                Math.exp(values[Term.ARM_AMPLITUDES.at(arm)]), values[Term.ARM_PHASES.at(arm)]));
    Arrays.setAll(
        saturations,
        j -> SATURATION * Math.exp(values[Term.SATURATIONS.at(j)] - values[Term.LASER.at(0)]));
  }

  /** The field that one arm of an input's interferometer contributes. */
  double inputArm(int heater) {
    return inputArms[heater];
  }

  /**
   * These waveguides as the training engine sees them.
   *
   * @param laser the engine's intensity for each unit of this class's
   * @param fieldLimit a model's own limit, which holds even where an input could give more
   */
  Hardware hardware(double laser, double fieldLimit) {
    Hardware hardware = Hardware.IDEAL;
    for (int k = 0; k < INPUTS; k++) {
      double a = Math.sqrt(laser) * inputArms[2 * k];
      double b = Math.sqrt(laser) * inputArms[2 * k + 1];
      hardware = hardware.withSource(2 * k, a / 8, 0).withSource(2 * k + 1, b / 8, 0);
    }
    for (int row = 1, arm = 0; row < ROWS; row++) {
      int first = Layout.firstHeater(row) - Layout.INPUT_HEATERS;
      for (int j = 0; j < Layout.width(row) - 1; j++) {
        for (int side = 0; side < 2; side++, arm++) {
          double amplitude = Math.sqrt(arms[arm].intensity());
          hardware = hardware.withArm(first + j + side, 1 - side, amplitude, arms[arm].phase());
        }
      }
    }
    for (int j = 0; absorber && j < ABSORBERS; j++) {
      hardware =
          hardware.withAbsorber(j, new Absorber(depth(j), 1 - BLEACHED, laser * saturations[j]));
    }
    return hardware;
  }

  private double depth(int channel) {
    return DEPTH * (1 + values[Term.DEPTH.at(0)] + values[Term.DEPTHS.at(channel)]);
  }

  Trace shine(double[] phases) {
    return new Trace(phases);
  }

  /** The fields throughout the chip at one setting. */
  final class Trace {
    private final Phasor[] turns = new Phasor[HEATERS];

    /** The field just after each heater; in the mesh, the half that goes into each arm. */
    private final Phasor[] shifted = new Phasor[HEATERS];

    private final Phasor[] absorbed = new Phasor[ABSORBERS];
    private final Phasor[] fields = new Phasor[INPUTS];

    private Trace(double[] phases) {
      for (int heater = 0; heater < Layout.INPUT_HEATERS; heater++) {
        shifted[heater] = Phasor.polar(inputArms[heater], phases[heater]);
      }
      Arrays.setAll(fields, k -> shifted[2 * k].plus(shifted[2 * k + 1]));
      for (int row = 1, arm = 0; row < ROWS; row++) {
        int first = Layout.firstHeater(row);
        for (int j = 0; j < Layout.width(row); j++) {
          turns[first + j] = Phasor.polar(0.5, phases[first + j]);
          shifted[first + j] = fields[j].times(turns[first + j]);
        }
        for (int j = 0; j < Layout.width(row) - 1; j++, arm += 2) {
          fields[j] =
              shifted[first + j].times(arms[arm]).plus(shifted[first + j + 1].times(arms[arm + 1]));
          if (absorber && row == ABSORBER_ROW) {
            absorbed[j] = fields[j];
            fields[j] = fields[j].times(Math.sqrt(transmission(j)));
          }
        }
      }
    }

    double intensity(int port) {
      return fields[port].intensity();
    }

    /**
     * Adds the slopes of {@code scale} times a port's intensity, by each optical term and, at the
     * offsets, by each phase. Going backwards, a change dz of a field changes the result by
     * Re(pull·dz).
     */
    void addSlopes(int port, double scale, double[] slopes) {
      Phasor[] pulls = new Phasor[PORTS];
      Arrays.fill(pulls, Phasor.ZERO);
      pulls[port] = fields[port].conjugate().times(2 * scale);
      for (int row = ROWS - 1, firstArm = Layout.ARMS; row >= 1; row--) {
        int first = Layout.firstHeater(row);
        firstArm -= 2 * pulls.length;
        Phasor[] before = new Phasor[pulls.length + 1];
        Arrays.fill(before, Phasor.ZERO);
        for (int j = 0; j < pulls.length; j++) {
          Phasor pull = absorber && row == ABSORBER_ROW ? unabsorb(j, pulls[j], slopes) : pulls[j];
          for (int side = 0; side < 2; side++) {
            int arm = firstArm + 2 * j + side;
            Phasor weighted = pull.times(arms[arm]);
            Phasor share = weighted.times(shifted[first + j + side]);
            slopes[Term.ARM_AMPLITUDES.at(arm)] += share.re();
            slopes[Term.ARM_PHASES.at(arm)] -= share.im();
            slopes[Term.OFFSET.at(first + j + side)] -= share.im();
            before[j + side] = before[j + side].plus(weighted.times(turns[first + j + side]));
          }
        }
        pulls = before;
      }
      for (int heater = 0; heater < Layout.INPUT_HEATERS; heater++) {
        Phasor share = pulls[heater / 2].times(shifted[heater]);
        slopes[Term.OFFSET.at(heater)] -= share.im();
        slopes[Term.INPUT_LEVELS.at(heater / 2)] += share.re();
        slopes[Term.INPUT_ARMS.at(heater / 2)] += heater % 2 == 0 ? share.re() : -share.re();
      }
    }

    private Phasor unabsorb(int j, Phasor pull, double[] slopes) {
      double root = Math.sqrt(transmission(j));
      double unbleached = unbleached(j);
      double byTransmission = pull.times(absorbed[j]).re() / (2 * root);
      double byIntensity = byTransmission * depth(j) * unbleached * unbleached / saturations[j];
      slopes[Term.DEPTH.at(0)] -= byTransmission * DEPTH * unbleached;
      slopes[Term.DEPTHS.at(j)] -= byTransmission * DEPTH * unbleached;
      slopes[Term.LASER.at(0)] += byIntensity * absorbed[j].intensity();
      slopes[Term.SATURATIONS.at(j)] -= byIntensity * absorbed[j].intensity();
      return pull.times(root).plus(absorbed[j].conjugate().times(2 * byIntensity));
    }

    // The floor keeps a wild step of the fit finite.
    private double transmission(int j) {
      return Math.max(1e-6, BLEACHED - depth(j) * unbleached(j));
    }

    private double unbleached(int j) {
      return 1 / (1 + absorbed[j].intensity() / saturations[j]);
    }
  }
}
