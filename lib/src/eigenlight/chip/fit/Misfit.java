package eigenlight.chip.fit;

import static eigenlight.chip.fit.FittedChip.FULL_INTENSITY;
import static eigenlight.chip.fit.ParameterGroup.COMPRESSIONS;
import static eigenlight.chip.fit.ParameterGroup.DARK_LEVELS;
import static eigenlight.chip.fit.ParameterGroup.GAINS;
import static eigenlight.chip.fit.ParameterGroup.GAIN_DRIFTS;
import static eigenlight.chip.fit.ParameterGroup.GAIN_SHIFTS;
import static eigenlight.chip.fit.ParameterGroup.SWITCH_LEAKS;
import static eigenlight.optics.ChipDesign.FULL_FIELD;

import eigenlight.engine.Propagator;
import eigenlight.optics.Hardware;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * Half the summed squares of a twin's errors, in standard deviations, and the derivatives by every
 * parameter. It takes values as {@link Warming#centred} gives them, and belongs to one thread.
 */
final class Misfit {
  /** Errors of more standard deviations count linearly (Huber), so a glitch cannot rule a fit. */
  private static final double OUTLIER = 3;

  final Warming warming;

  /** The amplitudes that the last pass predicted, laid out as the readings' own. */
  final float[][] predicted;

  private final Structure structure;
  private final Observations readings;
  private final int[] ports;
  private final Propagator engine;
  private final boolean optical;
  private final float[][] weights;
  private final float[][] closed;
  private final float @Nullable [][] sources;
  private final float[][] fields;
  private final float[][] byFields;
  private final float @Nullable [][] byHardware;
  private final int[] hardwareRows;
  private final float[] ones = new float[Rows.LENGTH];
  private final float[] rowSums;
  private final float[] leakSums;
  private final double[] byDetectors;
  private double[] values;
  private Hardware hardware;
  private int filled;

  /**
   * Starts with every error weighed alike.
   *
   * @param detailed whether sag, crosstalk and drift count
   * @param optical whether the optical flaws may differ from the device's
   */
  Misfit(FittedChip device, Observations readings, boolean detailed, boolean optical) {
    structure = device.structure;
    this.readings = readings;
    this.optical = optical;
    ports = readings.litPorts();
    warming = new Warming(structure, readings, device.deadHeaters(), detailed);
    engine = new Propagator(structure.design);
    values = device.values();
    hardware = device.hardware();
    engine.use(hardware);
    predicted = new float[structure.ports][readings.count + Rows.LENGTH];
    weights = new float[structure.ports][readings.count + Rows.LENGTH];
    weigh(Noise.even(1));
    closed = Rows.of(readings.closed.length);
    sources = closed.length > 0 ? Rows.of(2 * closed.length) : null;
    fields = Rows.of(2 * structure.ports);
    byFields = Rows.of(2 * structure.ports);
    byHardware = optical ? Rows.of(engine.hardwareRows()) : null;
    hardwareRows = structure.optics.rowsInUse();
    Arrays.fill(ones, 1);
    rowSums = Rows.sums(engine.hardwareRows());
    leakSums = Rows.sums(2 * closed.length);
    byDetectors = new double[structure.size];
  }

  /** Weighs each power by this noise, at the amplitude last predicted for it. */
  void weigh(Noise noise) {
    for (int port : ports) {
      for (int at = 0; at < weights[port].length; at++) {
        weights[port][at] = (float) (1 / noise.deviation(predicted[port][at % readings.count]));
      }
    }
  }

  void use(double[] centred) {
    values = centred;
    warming.use(values);
    if (optical) {
      hardware = structure.optics.hardware(values);
      engine.use(hardware);
    }
  }

  /** The cost of all the readings. It fills in the gradient, if one is given. */
  double all(double[] centred, double @Nullable [] gradient) {
    use(centred);
    Arrays.fill(byDetectors, 0);
    double cost = 0;
    for (int from = 0; from < readings.count; from += Rows.LENGTH) {
      warming.forward(from);
      int count = Math.min(Rows.LENGTH, readings.count - from);
      cost += shine(from, count, null);
      if (gradient != null) {
        backward(count);
      }
    }
    if (gradient != null) {
      drain(gradient);
    }
    return cost;
  }

  /**
   * The gradient of one window. With {@code signs}, each error is replaced by a random ±1, and the
   * gradient's square is then an unbiased estimate of the Gauss–Newton curvature.
   */
  void window(int from, int count, @Nullable SplittableRandom signs, double[] gradient) {
    Arrays.fill(byDetectors, 0);
    warming.forward(from);
    shine(from, count, signs);
    backward(count);
    drain(gradient);
  }

  /** The cost of a window's first readings at the phases that {@link #warming} holds now. */
  double shine(int from, int count, @Nullable SplittableRandom signs) {
    for (int input = 0; sources != null && input < closed.length; input++) {
      System.arraycopy(readings.closed[input], from, closed[input], 0, Rows.LENGTH);
      float full = (float) FULL_FIELD;
      float re = (float) (FULL_FIELD * leak(input, 0));
      float im = (float) (FULL_FIELD * leak(input, 1));
      for (int i = 0; i < Rows.LENGTH; i++) {
        sources[2 * input][i] = closed[input][i] == 0 ? full : re;
        sources[2 * input + 1][i] = closed[input][i] * im;
      }
    }
    engine.forward(warming.phases, sources, count, fields);
    double cost = 0;
    for (int port : ports) {
      cost += detect(port, from, count, signs);
    }
    return cost;
  }

  // Follows FittedChip.watts, with the gain's drift as a series of its exponential.
  private double detect(int port, int from, int count, @Nullable SplittableRandom signs) {
    int laser = structure.optics.laser;
    double perLaser = laser < 0 ? 1 : Math.exp(-values[laser]);
    double gain = Math.exp(value(GAINS, port)) / readings.meanWatts[port];
    double dark = value(DARK_LEVELS, port);
    double compression = value(COMPRESSIONS, port) / FULL_INTENSITY;
    double drift = value(GAIN_DRIFTS, port);
    double shift = value(GAIN_SHIFTS, port);
    float[] re = fields[2 * port];
    float[] im = fields[2 * port + 1];
    float[] byRe = byFields[2 * port];
    float[] byIm = byFields[2 * port + 1];
    float[] measured = readings.amplitudes[port];
    float[] weight = weights[port];
    double cost = 0;
    double byGain = 0;
    double byDark = 0;
    double byCompression = 0;
    double byDrift = 0;
    double byShift = 0;
    double byLaser = 0;
    for (int i = 0; i < count; i++) {
      double age = warming.ages[i] + readings.meanAge;
      double change = drift * age + shift * warming.earlier[i];
      double gainThen = gain * (1 + change * (1 + change / 2));
      double light = perLaser * (re[i] * re[i] + im[i] * im[i]);
      double passed = 1 / (1 + compression * light);
      double sensed = light * passed + dark;
      double power = gainThen * sensed;
      double perRoot = 1 / Math.sqrt(Math.abs(power) + Noise.ROUNDING);
      predicted[port][from + i] = (float) (power * perRoot);
      double error = weight[from + i] * (power * perRoot - measured[from + i]);
      double pull = error > OUTLIER ? OUTLIER : error < -OUTLIER ? -OUTLIER : error;
      cost += pull * (error - pull / 2);
      if (signs != null) {
        pull = Math.sqrt(error == 0 ? 1 : pull / error) * (signs.nextBoolean() ? 1 : -1);
      }
      double slope = (Math.abs(power) / 2 + Noise.ROUNDING) * perRoot * perRoot * perRoot;
      double byPower = pull * weight[from + i] * slope;
      double byLight = byPower * gainThen * passed * passed;
      double byChange = byPower * gain * (1 + change) * sensed;
      byGain += byPower * power;
      byDark += byPower * gainThen;
      byCompression -= byLight * light * light;
      byDrift += byChange * age;
      byShift += byChange * warming.earlier[i];
      byLaser -= byLight * light;
      byRe[i] = (float) (2 * perLaser * byLight * re[i]);
      byIm[i] = (float) (2 * perLaser * byLight * im[i]);
    }
    byDetectors[structure.at(GAINS, port)] += byGain;
    byDetectors[structure.at(DARK_LEVELS, port)] += byDark;
    byDetectors[structure.at(COMPRESSIONS, port)] += byCompression / FULL_INTENSITY;
    byDetectors[structure.at(GAIN_DRIFTS, port)] += byDrift;
    byDetectors[structure.at(GAIN_SHIFTS, port)] += byShift;
    if (laser >= 0) {
      byDetectors[laser] += byLaser;
    }
    return cost;
  }

  private void backward(int count) {
    engine.backward(byFields, warming.byPhases, byHardware);
    // The engine leaves the rest of each row as it was, and the sums run over whole rows.
    if (count < filled) {
      Arrays.stream(warming.byPhases).forEach(row -> Arrays.fill(row, count, Rows.LENGTH, 0));
      for (int row = 0; byHardware != null && row < byHardware.length; row++) {
        Arrays.fill(byHardware[row], count, Rows.LENGTH, 0);
      }
    }
    filled = count;
    warming.backward();
    if (byHardware != null) {
      for (int row : hardwareRows) {
        Rows.dot(byHardware[row], ones, rowSums, row);
      }
      for (int part = 0; part < 2 * closed.length; part++) {
        int row = structure.optics.sourceRow(part / 2) + part % 2;
        Rows.dot(byHardware[row], closed[part / 2], leakSums, part);
      }
    }
  }

  private void drain(double[] gradient) {
    System.arraycopy(byDetectors, 0, gradient, 0, gradient.length);
    warming.drain(gradient);
    if (!optical) {
      return;
    }
    double[] byRow = new double[engine.hardwareRows()];
    for (int row : hardwareRows) {
      byRow[row] = Rows.drain(rowSums, row);
    }
    structure.optics.addGradient(values, byRow, gradient);
    // A closed input's field is its source's factor f times its leak z. The engine's derivative by
    // f therefore gives the one by z, when multiplied by f / conj(z).
    for (int input = 0; input < closed.length; input++) {
      double re = leak(input, 0);
      double im = leak(input, 1);
      double scale = hardware.sourceRe(input) / (re * re + im * im);
      double byRe = Rows.drain(leakSums, 2 * input);
      double byIm = Rows.drain(leakSums, 2 * input + 1);
      gradient[structure.at(SWITCH_LEAKS, 2 * input)] += scale * (re * byRe - im * byIm);
      gradient[structure.at(SWITCH_LEAKS, 2 * input + 1)] += scale * (re * byIm + im * byRe);
    }
  }

  private double leak(int input, int part) {
    return value(SWITCH_LEAKS, 2 * input + part) + (part == 0 ? FittedChip.LEAST_LEAK : 0);
  }

  private double value(ParameterGroup group, int member) {
    return values[structure.at(group, member)];
  }
}
