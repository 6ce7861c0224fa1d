package eigenlight.chip;

import static eigenlight.chip.Chip.PORTS;

import eigenlight.train.Parallel;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.factory.LinearSolverFactory_DDRM;
import org.ejml.interfaces.linsol.LinearSolverDense;

/**
 * Fits some of a device's terms to readings, by Levenberg–Marquardt under Gaussian priors. The
 * noise and the priors' widths can be learnt too, by MacKay's evidence updates.
 */
final class DeviceFit {
  /** Errors of more standard deviations count linearly (Huber), so a glitch cannot rule the fit. */
  private static final double OUTLIER = 3;

  /** A width's first guess counts as this many devices, which steadies the small groups. */
  private static final double GUESS_WEIGHT = 0.5;

  private static final double LEAST_NOISE = 2e-4;

  /** Above this amplitude the meter's noise, which grows with it, outweighs the model's error. */
  private static final double KNEE = 0.5;

  private final Evidence evidence;
  private final Map<Term, Double> widths = new EnumMap<>(Term.class);
  private final int[] free;
  private final boolean thermal;
  private final double[] precisions;
  private Device device;
  private double noise;
  private double knee = Double.POSITIVE_INFINITY;
  private double damping = 1e-3;

  DeviceFit(Evidence evidence, Device start, Set<Term> terms) {
    this.evidence = evidence;
    this.device = start;
    noise = Math.max(LEAST_NOISE, Math.min(0.1, evidence.misfit(start) / 2));
    terms.forEach(term -> widths.put(term, term.width));
    free =
        widths.keySet().stream()
            .flatMapToInt(term -> IntStream.range(term.at(0), term.at(term.count)))
            .toArray();
    thermal = terms.contains(Term.EFFICIENCY);
    precisions = new double[Term.TOTAL];
    widths.forEach(this::setPrecision);
  }

  Device device() {
    return device;
  }

  /** Steps until the cost falls by less than the given share. */
  DeviceFit descend(int maxSteps, double tolerance) {
    for (int step = 0; step < maxSteps; step++) {
      if (step(linearise()) < tolerance) {
        break;
      }
    }
    return this;
  }

  /** Descends while learning the noise and the widths. */
  DeviceFit learn(int rounds) {
    knee = KNEE;
    for (int round = 0; round < rounds; round++) {
      Normal normal = linearise();
      if (step(normal) > 0.05) {
        descend(4, 0.05);
      }
      reweigh(normal);
    }
    return descend(3, 1e-3);
  }

  /** The Gauss–Newton curvature and downhill gradient of the cost, over the free parameters. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Normal(double[][] curvature, double[] downhill) {}

  private Normal linearise() {
    Parallel.checkStopped();
    int n = free.length;
    double[][] curvature = new double[n][];
    Arrays.setAll(curvature, i -> new double[i + 1]);
    double[] downhill = new double[n];
    double[][] slopes = new double[PORTS][Term.TOTAL];
    double[][] rows = new double[PORTS][n];
    for (Evidence.Item item : evidence.items) {
      double[] watts = device.watts(item.reading().volts(), item.time(), thermal, slopes);
      for (int port = 0; port < PORTS; port++) {
        double error = error(item, port, watts[port]);
        double trust = Math.sqrt(Math.min(1, OUTLIER / Math.abs(error)));
        double scale = trust * evidence.amplitudeSlope(port, watts[port]) / spread(item, port);
        for (int i = 0; i < n; i++) {
          rows[port][i] = scale * slopes[port][free[i]];
          downhill[i] -= rows[port][i] * trust * error;
        }
      }
      for (int i = 0; i < n; i++) {
        addProducts(rows, i, curvature[i]);
      }
    }
    double[] values = device.values();
    for (int i = 0; i < n; i++) {
      curvature[i][i] += precisions[free[i]];
      downhill[i] -= precisions[free[i]] * values[free[i]];
    }
    return new Normal(curvature, downhill);
  }

  // Most of a fit's time is spent here. All four ports go in one pass, which the JIT vectorises.
  private static void addProducts(double[][] rows, int i, double[] sums) {
    double[] a = rows[0];
    double[] b = rows[1];
    double[] c = rows[2];
    double[] d = rows[3];
    double ai = a[i];
    double bi = b[i];
    double ci = c[i];
    double di = d[i];
    for (int j = 0; j < sums.length; j++) {
      sums[j] += ai * a[j] + bi * b[j] + ci * c[j] + di * d[j];
    }
  }

  /** Takes one step and returns the share by which the cost fell. */
  private double step(Normal normal) {
    double before = cost(device);
    for (int attempt = 0; attempt < 8; attempt++, damping *= 8) {
      LinearSolverDense<DMatrixRMaj> solver = LinearSolverFactory_DDRM.chol(free.length);
      if (!solver.setA(matrix(normal, damping))) {
        continue;
      }
      DMatrixRMaj move = new DMatrixRMaj(free.length, 1);
      solver.solve(new DMatrixRMaj(normal.downhill), move);
      double[] values = device.values();
      for (int i = 0; i < free.length; i++) {
        values[free[i]] += move.get(i);
      }
      Device moved = device.withValues(values);
      double after = cost(moved);
      if (after < before) {
        device = moved;
        damping = Math.max(1e-9, damping / 10);
        return 1 - after / before;
      }
    }
    damping = 1e-3;
    return 0;
  }

  private void reweigh(Normal normal) {
    LinearSolverDense<DMatrixRMaj> solver = LinearSolverFactory_DDRM.chol(free.length);
    if (!solver.setA(matrix(normal, 1e-12))) {
      return;
    }
    DMatrixRMaj covariance = new DMatrixRMaj(free.length, free.length);
    solver.invert(covariance);
    double allDetermined = 0;
    int i = 0;
    for (Map.Entry<Term, Double> width : widths.entrySet()) {
      Term term = width.getKey();
      double determined = 0;
      double squares = 0;
      for (double value : device.values(term)) {
        determined += 1 - precisions[free[i]] * covariance.get(i, i);
        squares += value * value;
        i++;
      }
      allDetermined += determined;
      if (term.learnsWidth) {
        double guess = GUESS_WEIGHT * term.width * term.width;
        width.setValue(Math.sqrt((squares + guess) / (determined + GUESS_WEIGHT)));
      }
    }
    widths.forEach(this::setPrecision);
    double spare = Math.max(evidence.count() - allDetermined, 0.05 * evidence.count());
    noise = Math.max(LEAST_NOISE, noise * Math.sqrt(dataCost(device) / spare));
  }

  private void setPrecision(Term term, double width) {
    Arrays.fill(precisions, term.at(0), term.at(term.count), 1 / (width * width));
  }

  private static DMatrixRMaj matrix(Normal normal, double damping) {
    int n = normal.downhill.length;
    DMatrixRMaj matrix = new DMatrixRMaj(n, n);
    for (int i = 0; i < n; i++) {
      for (int j = 0; j < i; j++) {
        matrix.unsafe_set(i, j, normal.curvature[i][j]);
        matrix.unsafe_set(j, i, normal.curvature[i][j]);
      }
      matrix.unsafe_set(i, i, normal.curvature[i][i] * (1 + damping));
    }
    return matrix;
  }

  private double cost(Device candidate) {
    double cost = dataCost(candidate);
    double[] values = candidate.values();
    for (int index : free) {
      cost += precisions[index] * values[index] * values[index];
    }
    return cost;
  }

  private double dataCost(Device candidate) {
    double cost = 0;
    for (Evidence.Item item : evidence.items) {
      double[] watts = candidate.watts(item.reading().volts(), item.time());
      for (int port = 0; port < PORTS; port++) {
        double size = Math.abs(error(item, port, watts[port]));
        cost += size <= OUTLIER ? size * size : OUTLIER * (2 * size - OUTLIER);
      }
    }
    return cost;
  }

  private double error(Evidence.Item item, int port, double watts) {
    double measured = evidence.amplitude(port, item.reading().watts()[port]);
    return (evidence.amplitude(port, watts) - measured) / spread(item, port);
  }

  private double spread(Evidence.Item item, int port) {
    double measured = evidence.amplitude(port, item.reading().watts()[port]);
    return noise * Math.sqrt((1 + measured * measured / (knee * knee)) / (1 + 1 / (knee * knee)));
  }
}
