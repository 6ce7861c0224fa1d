package eigenlight.train;

import eigenlight.data.Dataset;
import eigenlight.data.Samples;
import eigenlight.io.InputException;
import eigenlight.io.JsonObject;
import eigenlight.optics.Detector;
import eigenlight.optics.Feed;
import eigenlight.optics.Network;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.IntToDoubleFunction;

/**
 * From the user's numbers to the engine's and back, in double precision. A centre is only used
 * where the network has a bias or offset to absorb it, so this adds nothing to the electronics.
 */
final class Units {
  private final double[] elementCentres;
  private final double[] elementSpreads;
  private final double[] eigenvalueCentres;
  private final double eigenvalueSpread;

  private Units(
      double[] elementCentres,
      double[] elementSpreads,
      double[] eigenvalueCentres,
      double eigenvalueSpread) {
    this.elementCentres = elementCentres;
    this.elementSpreads = elementSpreads;
    this.eigenvalueCentres = eigenvalueCentres;
    this.eigenvalueSpread = eigenvalueSpread;
  }

  /** Standardises what the network can take standardised, on the training set. */
  static Units of(Network network, Dataset data) {
    Samples samples = data.training();
    double unit = data.domain().tolerance();
    double[] centres = new double[network.elements()];
    double[] spreads = new double[network.elements()];
    Arrays.fill(spreads, unit);
    for (int i = 0; network.feed() != Feed.DIRECT && i < centres.length; i++) {
      int index = i;
      double centre = mean(samples, s -> samples.element(s, index));
      double variance = mean(samples, s -> square((samples.element(s, index) - centre) / unit));
      centres[i] = centre;
      spreads[i] = variance > 1e-12 ? unit * Math.sqrt(variance) : unit;
    }
    double[] offsets = new double[network.order()];
    if (network.detector() == Detector.RATIO) {
      return new Units(centres, spreads, offsets, unit);
    }
    double variance = 0;
    for (int i = 0; i < offsets.length; i++) {
      int index = i;
      offsets[i] = mean(samples, s -> samples.eigenvalue(s, index));
      variance +=
          mean(samples, s -> square((samples.eigenvalue(s, index) - offsets[index]) / unit));
    }
    double spread = unit * Math.sqrt(Math.max(variance / offsets.length, 1e-6));
    return new Units(centres, spreads, offsets, spread);
  }

  static Units fromJson(JsonObject json, Network network) {
    double[] spreads = json.numbers("elementSpreads", network.elements());
    double spread = json.number("eigenvalueSpread");
    for (double each : spreads) {
      InputException.require(each > 0 && spread > 0, "spreads must be positive");
    }
    return new Units(
        json.numbers("elementCentres", network.elements()),
        spreads,
        json.numbers("eigenvalueCentres", network.order()),
        spread);
  }

  Map<String, Object> toJson() {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("elementCentres", elementCentres);
    json.put("elementSpreads", elementSpreads);
    json.put("eigenvalueCentres", eigenvalueCentres);
    json.put("eigenvalueSpread", eigenvalueSpread);
    return json;
  }

  float input(int index, double element) {
    return (float) ((element - elementCentres[index]) / elementSpreads[index]);
  }

  float target(int index, double eigenvalue) {
    return (float) ((eigenvalue - eigenvalueCentres[index]) / eigenvalueSpread);
  }

  double eigenvalue(int index, double output) {
    return eigenvalueCentres[index] + eigenvalueSpread * output;
  }

  double eigenvalueSpread() {
    return eigenvalueSpread;
  }

  private static double mean(Samples samples, IntToDoubleFunction value) {
    double sum = 0;
    for (int sample = 0; sample < samples.size(); sample++) {
      sum += value.applyAsDouble(sample);
    }
    return sum / samples.size();
  }

  private static double square(double x) {
    return x * x;
  }
}
