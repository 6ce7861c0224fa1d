package eigenlight.chip.fit;

import static eigenlight.chip.fit.FittedChip.FULL_INTENSITY;
import static eigenlight.chip.fit.ParameterGroup.COMPRESSIONS;
import static eigenlight.chip.fit.ParameterGroup.DARK_LEVELS;
import static eigenlight.chip.fit.ParameterGroup.GAINS;
import static eigenlight.chip.fit.ParameterGroup.GAIN_DRIFTS;
import static eigenlight.chip.fit.ParameterGroup.GAIN_SHIFTS;
import static eigenlight.chip.fit.ParameterGroup.SWITCH_LEAKS;
import static eigenlight.optics.ChipDesign.FULL_FIELD;

import eigenlight.chip.fit.FittedChip.Meter;
import eigenlight.engine.Propagator;
import eigenlight.optics.Hardware;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.IntToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * Half the summed squares of a twin's errors, in standard deviations, and the derivatives by every
 * parameter. It takes values as {@link HeaterBatch#centred} gives them, and belongs to one thread.
 */
final class Misfit {
  /** Errors of more standard deviations count linearly (Huber), so a glitch cannot rule a fit. */
  private static final double OUTLIER = 3;

  final HeaterBatch heaters;

  /** The amplitudes that the last pass predicted, laid out as the readings' own. */
  final float[][] predicted;

  private final Layout layout;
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
    layout = device.layout;
    this.readings = readings;
    this.optical = optical;
    ports = readings.litPorts();
    heaters = new HeaterBatch(device, readings, detailed);
    engine = new Propagator(layout.design);
    values = device.values();
    hardware = device.hardware();
    engine.use(hardware);
    predicted = new float[layout.ports][readings.count + Kernels.BATCH];
    weights = new float[layout.ports][readings.count + Kernels.BATCH];
    weigh(Noise.even(1), reading -> 1);
    closed = Kernels.rows(readings.closed.length);
    sources = closed.length > 0 ? Kernels.rows(2 * closed.length) : null;
    fields = Kernels.rows(2 * layout.ports);
    byFields = Kernels.rows(2 * layout.ports);
    byHardware = optical ? Kernels.rows(engine.hardwareRows()) : null;
    hardwareRows = layout.optics.rowsInUse();
    rowSums = Kernels.sums(engine.hardwareRows());
    leakSums = Kernels.sums(2 * closed.length);
    byDetectors = new double[layout.size];
  }

  /** Weighs each power by the noise at its last predicted amplitude, times its reading's worth. */
  void weigh(Noise noise, IntToDoubleFunction worth) {
    for (int port : ports) {
      for (int at = 0; at < weights[port].length; at++) {
        int place = at % readings.count;
        double root = Math.sqrt(worth.applyAsDouble(readings.order[place]));
        weights[port][at] = (float) (root / noise.deviation(predicted[port][place]));
      }
    }
  }

  void use(double[] centred) {
    values = centred;
    heaters.use(values);
    if (optical) {
      hardware = layout.optics.hardware(values);
      engine.use(hardware);
    }
  }

  /** The cost of all the readings. It fills in the gradient, if one is given. */
  double all(double[] centred, double @Nullable [] gradient) {
    use(centred);
    Arrays.fill(byDetectors, 0);
    double cost = 0;
    for (int from = 0; from < readings.count; from += Kernels.BATCH) {
      heaters.forward(from);
      int count = Math.min(Kernels.BATCH, readings.count - from);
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
   * The gradient of one batch. With {@code signs}, each error is replaced by a random ±1, and the
   * gradient's square is then an unbiased estimate of the Gauss–Newton curvature.
   */
  void batch(int from, int count, @Nullable SplittableRandom signs, double[] gradient) {
    Arrays.fill(byDetectors, 0);
    heaters.forward(from);
    shine(from, count, signs);
    backward(count);
    drain(gradient);
  }

  /** The cost of a batch's first readings at the phases that {@link #heaters} holds now. */
  double shine(int from, int count, @Nullable SplittableRandom signs) {
    for (int input = 0; sources != null && input < closed.length; input++) {
      System.arraycopy(readings.closed[input], from, closed[input], 0, Kernels.BATCH);
      float full = (float) FULL_FIELD;
      float re = (float) (FULL_FIELD * leak(input, 0));
      float im = (float) (FULL_FIELD * leak(input, 1));
      for (int i = 0; i < Kernels.BATCH; i++) {
        sources[2 * input][i] = closed[input][i] == 0 ? full : re;
        sources[2 * input + 1][i] = closed[input][i] * im;
      }
    }
    engine.forward(heaters.phases, sources, count, fields);
    double cost = 0;
    for (int port : ports) {
      cost += detect(port, from, count, signs);
    }
    return cost;
  }

  // The gain's drift enters as the first terms of its exponential.
  private double detect(int port, int from, int count, @Nullable SplittableRandom signs) {
    Meter meter = Meter.of(layout, values, port);
    double perMean = 1 / readings.meanWatts[port];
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
      double age = heaters.ages[i] + readings.meanAge;
      double change = drift * age + shift * heaters.earlier[i];
      double scale = perMean * (1 + change * (1 + change / 2));
      double intensity = re[i] * re[i] + im[i] * im[i];
      double watts = meter.watts(intensity);
      double power = scale * watts;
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
      double byIntensity = byPower * scale * meter.slope(intensity);
      double byChange = byPower * perMean * (1 + change) * watts;
      byGain += byPower * power;
      byDark += byPower * scale;
      byCompression -= byIntensity * intensity * intensity;
      byDrift += byChange * age;
      byShift += byChange * heaters.earlier[i];
      byLaser -= byIntensity * intensity;
      byRe[i] = (float) (2 * byIntensity * re[i]);
      byIm[i] = (float) (2 * byIntensity * im[i]);
    }
    byDetectors[layout.at(GAINS, port)] += byGain;
    byDetectors[layout.at(DARK_LEVELS, port)] += byDark * meter.gain();
    byDetectors[layout.at(COMPRESSIONS, port)] += byCompression / (meter.laser() * FULL_INTENSITY);
    byDetectors[layout.at(GAIN_DRIFTS, port)] += byDrift;
    byDetectors[layout.at(GAIN_SHIFTS, port)] += byShift;
    if (layout.optics.laser >= 0) {
      byDetectors[layout.optics.laser] += byLaser;
    }
    return cost;
  }

  private void backward(int count) {
    engine.backward(byFields, heaters.byPhases, byHardware);
    // The engine leaves the rest of each row as it was, and the sums run over whole rows.
    if (count < filled) {
      Arrays.stream(heaters.byPhases).forEach(row -> Arrays.fill(row, count, Kernels.BATCH, 0));
      for (int row = 0; byHardware != null && row < byHardware.length; row++) {
        Arrays.fill(byHardware[row], count, Kernels.BATCH, 0);
      }
    }
    filled = count;
    heaters.backward();
    if (byHardware != null) {
      for (int row : hardwareRows) {
        Kernels.sum(byHardware[row], rowSums, row);
      }
      for (int part = 0; part < 2 * closed.length; part++) {
        int row = layout.optics.sourceRow(part / 2) + part % 2;
        Kernels.dot(byHardware[row], closed[part / 2], leakSums, part);
      }
    }
  }

  private void drain(double[] gradient) {
    System.arraycopy(byDetectors, 0, gradient, 0, gradient.length);
    heaters.drain(gradient);
    if (!optical) {
      return;
    }
    double[] byRow = new double[engine.hardwareRows()];
    for (int row : hardwareRows) {
      byRow[row] = Kernels.drain(rowSums, row);
    }
    layout.optics.addGradient(values, byRow, gradient);
    // A closed input's field is its source's factor f times its leak z. The engine's derivative by
    // f therefore gives the one by z, when multiplied by f / conj(z).
    for (int input = 0; input < closed.length; input++) {
      double re = leak(input, 0);
      double im = leak(input, 1);
      double scale = hardware.sourceRe(input) / (re * re + im * im);
      double byRe = Kernels.drain(leakSums, 2 * input);
      double byIm = Kernels.drain(leakSums, 2 * input + 1);
      gradient[layout.at(SWITCH_LEAKS, 2 * input)] += scale * (re * byRe - im * byIm);
      gradient[layout.at(SWITCH_LEAKS, 2 * input + 1)] += scale * (re * byIm + im * byRe);
    }
  }

  private double leak(int input, int part) {
    return value(SWITCH_LEAKS, 2 * input + part) + (part == 0 ? FittedChip.LEAST_LEAK : 0);
  }

  private double value(ParameterGroup group, int member) {
    return values[layout.at(group, member)];
  }
}
