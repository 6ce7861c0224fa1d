package eigenlight.chip.fit;

import eigenlight.chip.fit.HeaterPlan.Found;
import eigenlight.engine.Propagator;
import eigenlight.io.InputException;
import eigenlight.optics.ChipDesign;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.apache.commons.math3.complex.Complex;

/**
 * Searches a twin for the heats at which the ports' fields match a target, up to a phase on each
 * port and input and up to one scale. It descends through the engine, so it suits any mesh and
 * makes up for the flaws, where a decomposition would hold for an ideal mesh of one shape.
 */
final class SettingSearch {
  private static final int MAX_STARTS = 12;
  private static final int MAX_STEPS = 600;

  /** A twin is no better than this, so no further start is tried. */
  private static final double GOOD_ENOUGH = 0.9999;

  /** The cost of a heat that is out of range, for each square radian. */
  private static final double STIFFNESS = 0.05;

  /** A lossy mesh can meet a target at any level. This much reward makes it choose a high one. */
  private static final double BRIGHTNESS = 1e-3;

  private final HeaterPlan plan;
  private final int heaters;
  private final int columns;
  private final Propagator engine;
  private final double[] portWeights;
  private final double[][] target;
  private final float[][] sources;
  private final float[][] phases;
  private final float[][] byPhases;
  private final float[][] fields;
  private final float[][] byFields;
  private double fidelity;

  private SettingSearch(HeaterPlan plan, Complex[][] wanted, double[] portWeights) {
    this.plan = plan;
    this.portWeights = portWeights;
    ChipDesign design = plan.device.design();
    heaters = design.heaters();
    columns = wanted[0].length;
    engine = new Propagator(design);
    target = new double[2 * design.ports()][columns];
    double norm =
        Math.sqrt(
            Arrays.stream(wanted)
                .flatMap(Arrays::stream)
                .mapToDouble(z -> z.abs() * z.abs())
                .sum());
    for (int port = 0; port < design.ports(); port++) {
      for (int column = 0; column < columns; column++) {
        target[2 * port][column] = wanted[port][column].getReal() / norm;
        target[2 * port + 1][column] = wanted[port][column].getImaginary() / norm;
      }
    }
    sources = new float[2 * design.sources()][columns];
    phases = new float[heaters][columns];
    byPhases = new float[heaters][columns];
    fields = new float[2 * design.ports()][columns];
    byFields = new float[2 * design.ports()][columns];
  }

  static Found forMatrix(HeaterPlan plan, Complex[][] matrix) {
    ChipDesign design = plan.device.design();
    InputException.require(
        design.inputs() <= Propagator.CAPACITY && !design.hasModulators(),
        "a matrix can be set on a mesh of up to " + Propagator.CAPACITY + " plain inputs");
    double[] even = new double[design.ports()];
    Arrays.fill(even, 1);
    SettingSearch search = new SettingSearch(plan, matrix, even);
    search.engine.use(plan.device.hardware().withSources(new double[0]));
    for (int input = 0; input < design.inputs(); input++) {
      search.sources[2 * input][input] = 1;
    }
    return search.run();
  }

  static Found forPowers(HeaterPlan plan, List<Integer> lit, double[] shares, double[] gains) {
    int ports = shares.length;
    Complex[][] column = new Complex[ports][];
    Arrays.setAll(column, port -> new Complex[] {new Complex(Math.sqrt(shares[port]))});
    SettingSearch search =
        new SettingSearch(plan, column, Arrays.stream(gains).map(Math::sqrt).toArray());
    search.engine.use(plan.device.hardware());
    plan.device.setSources(lit, search.sources, 0);
    return search.run();
  }

  // A point holds a phase or a heat for each heater, and then a phase for each column.
  private Found run() {
    SplittableRandom random = new SplittableRandom(1);
    double[] scales = new double[heaters + columns];
    Arrays.setAll(scales, i -> i < heaters && plan.reach(i) == 0 ? 0 : columns);
    double[] cold = plan.device.heaters().phases(plan.leastHeats);
    Found best = new Found(new double[heaters], -1, -1);
    for (int start = 0; start < MAX_STARTS && best.fidelity() < GOOD_ENOUGH; start++) {
      double[] point = new double[scales.length];
      Arrays.setAll(point, i -> scales[i] == 0 ? cold[i] : random.nextDouble(-Math.PI, Math.PI));
      descend(this::ofPhases, point, scales);
      System.arraycopy(plan.heats(Arrays.copyOf(point, heaters)), 0, point, 0, heaters);
      // The spare heaters have turned the inputs' phases, so those are found again first.
      double[] inputsOnly = scales.clone();
      Arrays.fill(inputsOnly, 0, heaters, 0);
      descend(this::ofHeats, point, inputsOnly);
      descend(this::ofHeats, point, scales);
      Arrays.setAll(point, i -> i < heaters ? plan.within(i, point[i]) : point[i]);
      ofHeats(point, new double[point.length]);
      if (fidelity > best.fidelity()) {
        double[] drives = plan.drivesOf(Arrays.copyOf(point, heaters));
        best = new Found(drives, fidelity, amplitudeFidelity());
      }
    }
    return best;
  }

  // A matrix's last digits come slowly, and a fresh start is then the better use of the time.
  private void descend(Lbfgs.Cost cost, double[] point, double[] scales) {
    Lbfgs.minimise(
        cost, point, scales, MAX_STEPS, columns == 1 ? 0 : 1e-6, columns == 1 ? 0 : 0.003);
  }

  private double ofHeats(double[] point, double[] gradient) {
    Heaters thermal = plan.device.heaters();
    double[] asPhases = point.clone();
    System.arraycopy(thermal.phases(Arrays.copyOf(point, heaters)), 0, asPhases, 0, heaters);
    double cost = ofPhases(asPhases, gradient);
    double[] byHeats = thermal.byHeats(Arrays.copyOf(gradient, heaters));
    for (int heater = 0; heater < heaters; heater++) {
      double excess = point[heater] - plan.within(heater, point[heater]);
      cost += STIFFNESS * excess * excess;
      gradient[heater] = byHeats[heater] + 2 * STIFFNESS * excess;
    }
    return cost;
  }

  private double ofPhases(double[] point, double[] gradient) {
    for (int heater = 0; heater < heaters; heater++) {
      Arrays.fill(phases[heater], (float) point[heater]);
    }
    engine.forward(phases, sources, columns, fields);
    double[][] turned = turnedTarget(point);
    double power = power();
    double norm = Math.sqrt(power);
    double[][] overlaps = new double[portWeights.length][];
    Arrays.setAll(overlaps, port -> overlap(turned, port));
    fidelity = Arrays.stream(overlaps).mapToDouble(o -> Math.hypot(o[0], o[1])).sum() / norm;
    double reward = columns == 1 ? BRIGHTNESS : 0;
    Arrays.fill(gradient, 0);
    for (int port = 0; port < portWeights.length; port++) {
      // Each port's best phase is that of its own overlap.
      double size = Math.hypot(overlaps[port][0], overlaps[port][1]);
      double along = size == 0 ? 0 : portWeights[port] / (size * norm);
      double shrink = (fidelity - 2 * reward) * portWeights[port] * portWeights[port] / power;
      for (int c = 0; c < columns; c++) {
        double x = turned[2 * port][c];
        double y = turned[2 * port + 1][c];
        double re = along * (x * overlaps[port][0] - y * overlaps[port][1]);
        double im = along * (x * overlaps[port][1] + y * overlaps[port][0]);
        byFields[2 * port][c] = (float) (shrink * fields[2 * port][c] - re);
        byFields[2 * port + 1][c] = (float) (shrink * fields[2 * port + 1][c] - im);
        gradient[heaters + c] += im * fields[2 * port][c] - re * fields[2 * port + 1][c];
      }
    }
    engine.backward(byFields, byPhases, null);
    for (int heater = 0; heater < heaters; heater++) {
      for (float share : byPhases[heater]) {
        gradient[heater] += share;
      }
    }
    return 1 - fidelity - reward * Math.log(power);
  }

  private double[][] turnedTarget(double[] point) {
    double[][] turned = new double[target.length][columns];
    for (int c = 0; c < columns; c++) {
      double cos = Math.cos(point[heaters + c]);
      double sin = Math.sin(point[heaters + c]);
      for (int row = 0; row < target.length; row += 2) {
        turned[row][c] = target[row][c] * cos - target[row + 1][c] * sin;
        turned[row + 1][c] = target[row][c] * sin + target[row + 1][c] * cos;
      }
    }
    return turned;
  }

  // Σ conj(target)·field along one port's row, as real and imaginary part.
  private double[] overlap(double[][] turned, int port) {
    double re = 0;
    double im = 0;
    for (int c = 0; c < columns; c++) {
      re +=
          turned[2 * port][c] * fields[2 * port][c]
              + turned[2 * port + 1][c] * fields[2 * port + 1][c];
      im +=
          turned[2 * port][c] * fields[2 * port + 1][c]
              - turned[2 * port + 1][c] * fields[2 * port][c];
    }
    return new double[] {portWeights[port] * re, portWeights[port] * im};
  }

  private double power() {
    double power = 0;
    for (int row = 0; row < fields.length; row++) {
      for (double part : fields[row]) {
        power += portWeights[row / 2] * portWeights[row / 2] * part * part;
      }
    }
    return power;
  }

  private double amplitudeFidelity() {
    double sum = 0;
    for (int row = 0; row < fields.length; row += 2) {
      for (int c = 0; c < columns; c++) {
        sum +=
            portWeights[row / 2]
                * Math.hypot(fields[row][c], fields[row + 1][c])
                * Math.hypot(target[row][c], target[row + 1][c]);
      }
    }
    return sum / Math.sqrt(power());
  }
}
