package eigenlight.engine;

import eigenlight.optics.Nonlinearity;
import eigenlight.optics.Nonlinearity.Parameter;
import java.util.ArrayList;
import java.util.List;

/**
 * The nonlinearity's parameters that training moves. They follow the network's in the flat vector,
 * each as a share of its range, so that one rate suits them all.
 */
final class TrainedLaw {
  private final Workspace work;
  // The values that all the elements share, but for those with values of their own.
  private final double[] shared;
  private final List<Parameter> parameters;
  private final int start;
  private final int[] trained;

  TrainedLaw(Workspace work, double[] shared, int start) {
    this.work = work;
    this.shared = shared;
    this.start = start;
    parameters = work.chip.nonlinearity().parameters();
    List<Integer> found = new ArrayList<>();
    for (int k = 0; k < parameters.size(); k++) {
      if (parameters.get(k).isTrained()) {
        found.add(k);
      }
    }
    trained = new int[found.size()];
    for (int i = 0; i < trained.length; i++) {
      trained[i] = found.get(i);
      Parameter p = parameters.get(trained[i]);
      work.values[start + trained[i]] = (float) ((p.value() - p.least()) / range(p));
    }
  }

  /** Brings each back within its range, and hands it to the nonlinear elements. */
  void prepare() {
    for (int k : trained) {
      Parameter p = parameters.get(k);
      work.values[start + k] = Math.max(0, Math.min(1, work.values[start + k]));
      shared[k] = Math.min(p.greatest(), p.least() + range(p) * work.values[start + k]);
    }
  }

  /** Adds one pass's derivatives for one tile. An element with values of its own takes no part. */
  void collect(Probes probes, int samples) {
    for (int k : trained) {
      double sum = 0;
      for (int element = 0; element < work.elements.length; element++) {
        for (int s = 0; work.elements[element] == shared && s < samples; s++) {
          sum += Tiles.get(probes.byElement, element * parameters.size() + k, s);
        }
      }
      work.gradient[start + k] += (float) (sum * range(parameters.get(k)));
    }
  }

  /** The chip's nonlinearity with the values that training has reached. */
  Nonlinearity current() {
    prepare();
    Nonlinearity law = work.chip.nonlinearity();
    for (int k : trained) {
      law = law.with(parameters.get(k).name(), shared[k]);
    }
    return law;
  }

  private static double range(Parameter parameter) {
    return parameter.greatest() - parameter.least();
  }
}
