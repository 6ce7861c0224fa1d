package eigenlight.chip;

import eigenlight.chip.fit.FittedChip.Meter;
import eigenlight.chip.fit.HiddenPhases;
import eigenlight.chip.fit.Noise;
import eigenlight.chip.fit.ParameterGroup;
import eigenlight.engine.Propagator;
import eigenlight.io.InputException;
import eigenlight.optics.ChipDesign;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * The changes of a chip that can be followed, as the state of a Kalman filter, and what they do to
 * a reading. The state holds the radians that each visible phase has moved since the twin was
 * fitted; for each lit port the logarithm of the factor on its coupling; for each the change of its
 * meter's compression, which goes with the light that the meter gets; and last the logarithm of the
 * factor on the laser's power. Each run has its own.
 */
final class DriftModel {
  /** The step of the laser's logarithm over which its derivative is taken. */
  private static final double LASER_STEP = 0.02;

  /** The least error of a dark port's power, against its mean power and the twin's own error. */
  private static final double DARK_ERROR = 0.1;

  private static final double FULL_INTENSITY = ChipDesign.FULL_FIELD * ChipDesign.FULL_FIELD;

  final Twin twin;
  final int[] ports;
  private final int[] heaters;
  private final ChipDesign design;
  private final Propagator engine;
  private final Noise noise;

  // The engine takes a sample for each port's derivatives, and one more with a brighter laser.
  private final float[][] phases;
  private final float[][] sources;
  private final float[][] fields;
  private final float[][] byFields;
  private final float[][] byPhases;

  DriftModel(Twin twin) {
    this.twin = twin;
    design = twin.design();
    HiddenPhases hidden = HiddenPhases.of(design, twin.survey().litSets());
    heaters = IntStream.range(0, design.heaters()).filter(hidden::isSeen).toArray();
    ports = twin.litPorts().toArray();
    InputException.require(
        ports.length < Propagator.CAPACITY,
        "a chip that solves has at most " + (Propagator.CAPACITY - 1) + " lit ports");
    // Calibration sees few nearly dark ports, and so can make far too little of its error there.
    double squared = twin.error() * twin.error();
    noise =
        new Noise(
            Math.max(twin.noise.floor(), DARK_ERROR * DARK_ERROR * squared),
            Math.max(twin.noise.steady(), squared / 2),
            twin.noise.proportional());
    engine = new Propagator(design);
    engine.use(twin.device.hardware());
    phases = new float[design.heaters()][ports.length + 1];
    byPhases = new float[design.heaters()][ports.length + 1];
    sources = new float[2 * design.sources()][ports.length + 1];
    fields = new float[2 * design.ports()][ports.length + 1];
    byFields = new float[2 * design.ports()][ports.length + 1];
  }

  /** A state with one value for all phases, all couplings, all compressions and the laser. */
  double[] state(double phase, double coupling, double compression, double laser) {
    double[] state = new double[heaters.length + 2 * ports.length + 1];
    Arrays.fill(state, 0, portAt(0), phase);
    Arrays.fill(state, portAt(0), compressionAt(0), coupling);
    Arrays.fill(state, compressionAt(0), state.length - 1, compression);
    state[state.length - 1] = laser;
    return state;
  }

  /** The state of a chip that is as its twin says. */
  double[] none() {
    return state(0, 0, 0, 0);
  }

  int visiblePhases() {
    return heaters.length;
  }

  /** The place in a state of {@code ports[index]}. */
  int portAt(int index) {
    return heaters.length + index;
  }

  int compressionAt(int index) {
    return heaters.length + ports.length + index;
  }

  /** How far each heater's phase has moved. */
  double[] radians(double[] state) {
    double[] radians = new double[design.heaters()];
    for (int i = 0; i < heaters.length; i++) {
      radians[heaters[i]] = state[i];
    }
    return radians;
  }

  double laser(double[] state) {
    return Math.exp(state[state.length - 1]);
  }

  /** The factor on the light at {@code ports[index]}, from the laser and the coupling together. */
  double level(double[] state, int index) {
    return laser(state) * Math.exp(state[portAt(index)]);
  }

  Twin twin(double[] state) {
    double[] gains = new double[design.ports()];
    Arrays.fill(gains, 1);
    double[] compressions = new double[design.ports()];
    for (int i = 0; i < ports.length; i++) {
      gains[ports[i]] = Math.exp(state[portAt(i)]);
      compressions[ports[i]] = state[compressionAt(i)];
    }
    Twin changed = TwinUpdates.drifted(twin, radians(state), gains, laser(state));
    return changed.with(changed.device.plus(ParameterGroup.COMPRESSIONS, 1, compressions));
  }

  /** The watts that the meters would have read at the twin's own laser level and couplings. */
  double[] levelled(double[] state, double[] watts) {
    double[] levelled = new double[design.ports()];
    for (int i = 0; i < ports.length; i++) {
      Meter was = twin.device.meter(ports[i]);
      double level = level(state, i);
      double compression = was.compression() + state[compressionAt(i)] / FULL_INTENSITY;
      Meter now = new Meter(was.gain() * level, was.dark() / level, compression, was.laser());
      levelled[ports[i]] = was.watts(now.intensity(watts[ports[i]]));
    }
    return levelled;
  }

  /**
   * Sets a reading against a filter, by the twin's derivatives at one state.
   *
   * @param slack multiplies the twin's own error
   */
  KalmanFilter.Innovation innovation(
      KalmanFilter filter, double[] at, Reading reading, double slack) {
    propagate(at, reading);
    double[] measured = levelled(at, reading.watts());
    double[] misses = new double[ports.length];
    double[][] derivatives = new double[ports.length][at.length];
    for (int i = 0; i < ports.length; i++) {
      int port = ports[i];
      double mean = twin.meanWatts[port];
      double intensity = intensity(port, i) / laser(at);
      double watts = twin.watts(port, intensity);
      double amplitude = Noise.amplitude(watts / mean);
      // The twin's dark level may be the meter's or stray light, and only the latter scales.
      double dark = twin.watts(port, 0);
      double deviation = mean * noise.powerDeviation(watts / mean);
      double distrust = Math.hypot(slack, dark * (1 / level(at, i) - 1) / deviation);
      misses[i] =
          (Noise.amplitude(measured[port] / mean) - amplitude)
              / (distrust * noise.deviation(amplitude));
      double perWatt = 1 / (distrust * deviation);
      double perIntensity = perWatt * twin.gain(port);
      for (int h = 0; h < heaters.length; h++) {
        derivatives[i][h] = perIntensity * byPhases[heaters[h]][i] / laser(at);
      }
      double byLevel = perWatt * (watts - dark);
      double brighter = intensity(port, ports.length) / laser(at) / Math.exp(LASER_STEP);
      derivatives[i][portAt(i)] = byLevel;
      // The watts that one input's whole power would give here, with no compression.
      double full = twin.device.meter(port).gain() * FULL_INTENSITY;
      derivatives[i][compressionAt(i)] = -byLevel * (watts - dark) / full;
      derivatives[i][at.length - 1] = byLevel + perIntensity * (brighter - intensity) / LASER_STEP;
    }
    return filter.innovation(at, misses, derivatives);
  }

  private void propagate(double[] state, Reading reading) {
    double[] twinPhases = twin.phases(reading.settings());
    double[] moved = radians(state);
    for (int heater = 0; heater < moved.length; heater++) {
      Arrays.fill(phases[heater], (float) (twinPhases[heater] + moved[heater]));
    }
    twin.device.setSources(reading.lit(), sources, 0);
    for (float[] row : sources) {
      Arrays.fill(row, (float) (row[0] * Math.sqrt(laser(state))));
      row[ports.length] *= (float) Math.exp(LASER_STEP / 2);
    }
    engine.forward(phases, sources, ports.length + 1, fields);
    for (int i = 0; i < ports.length; i++) {
      for (int row = 2 * ports[i]; row < 2 * ports[i] + 2; row++) {
        byFields[row][i] = 2 * fields[row][i];
      }
    }
    engine.backward(byFields, byPhases, null);
  }

  private double intensity(int port, int sample) {
    double re = fields[2 * port][sample];
    double im = fields[2 * port + 1][sample];
    return re * re + im * im;
  }
}
