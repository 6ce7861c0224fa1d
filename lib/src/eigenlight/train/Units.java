package eigenlight.train;

import eigenlight.data.Examples;
import eigenlight.io.InputException;
import eigenlight.io.JsonObject;
import eigenlight.optics.Detector;
import eigenlight.optics.Feed;
import eigenlight.optics.Loss;
import eigenlight.optics.Network;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * From the user's numbers to the engine's and back, in double precision. A centre is only used
 * where the network has a bias or offset to absorb it, so this adds nothing to the electronics.
 */
final class Units {
  final double[] outputCentres;
  final double outputSpread;

  private final double[] inputCentres;
  private final double[] inputSpreads;

  private Units(
      double[] inputCentres, double[] inputSpreads, double[] outputCentres, double outputSpread) {
    this.inputCentres = inputCentres;
    this.inputSpreads = inputSpreads;
    this.outputCentres = outputCentres;
    this.outputSpread = outputSpread;
  }

  /** Standardises what the network can take standardised. The rest is counted in {@code unit}. */
  static Units of(Network network, Examples training, double unit) {
    double[] inputs = training.inputs();
    double[] centres = new double[network.features()];
    double[] spreads = new double[network.features()];
    Arrays.fill(spreads, unit);
    for (int i = 0; network.feed() != Feed.DIRECT && i < centres.length; i++) {
      centres[i] = mean(inputs, i, centres.length);
      double spread = deviation(inputs, i, centres.length);
      // An input that differs only by rounding must not be magnified.
      spreads[i] =
          spread > 1e-9 * Math.abs(centres[i]) ? spread : Math.max(unit, Math.abs(centres[i]));
    }
    double[] offsets = new double[network.outputs()];
    if (network.detector() == Detector.RATIO) {
      return new Units(centres, spreads, offsets, unit);
    }
    double[] targets = training.targets();
    Arrays.setAll(offsets, i -> mean(targets, i, offsets.length));
    return new Units(centres, spreads, offsets, Math.max(spread(training), 1e-3 * unit));
  }

  /** The root mean square deviation of the targets from their means. */
  static double spread(Examples examples) {
    double[] targets = examples.targets();
    double spread = 0;
    for (int i = 0; i < examples.outputs(); i++) {
      spread = Math.hypot(spread, deviation(targets, i, examples.outputs()));
    }
    return spread / Math.sqrt(examples.outputs());
  }

  static Units fromJson(JsonObject json, Network network) {
    double[] spreads = json.numbers("elementSpreads", network.features());
    double spread = json.number("eigenvalueSpread");
    for (double each : spreads) {
      InputException.require(each > 0 && spread > 0, "spreads must be positive");
    }
    return new Units(
        json.numbers("elementCentres", network.features()),
        spreads,
        json.numbers("eigenvalueCentres", network.outputs()),
        spread);
  }

  Map<String, Object> toJson() {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("elementCentres", inputCentres.clone());
    json.put("elementSpreads", inputSpreads.clone());
    json.put("eigenvalueCentres", outputCentres.clone());
    json.put("eigenvalueSpread", outputSpread);
    return json;
  }

  /** Whole rows of inputs as the feed sees them. */
  float[] inputs(double[] rows) {
    int width = inputCentres.length;
    if (rows.length % width != 0) {
      throw new InputException("the network takes " + width + " inputs a row, not " + rows.length);
    }
    float[] scaled = new float[rows.length];
    for (int at = 0; at < rows.length; at += width) {
      for (int i = 0; i < width; i++) {
        scaled[at + i] = (float) ((rows[at + i] - inputCentres[i]) / inputSpreads[i]);
        if (!Float.isFinite(scaled[at + i])) {
          throw new InputException("the network cannot take the input " + rows[at + i]);
        }
      }
    }
    return scaled;
  }

  /** A loss's tail in the engine's units, where it was given in those of {@code tolerance}. */
  double tail(Loss loss, double tolerance) {
    return loss.tail() * Math.pow(outputSpread / tolerance, 2);
  }

  float[] targets(double[] rows) {
    float[] scaled = new float[rows.length];
    for (int i = 0; i < rows.length; i++) {
      scaled[i] = (float) ((rows[i] - outputCentres[i % outputCentres.length]) / outputSpread);
    }
    return scaled;
  }

  private static double mean(double[] table, int column, int width) {
    double sum = 0;
    for (int at = column; at < table.length; at += width) {
      sum += table[at];
    }
    return sum * width / table.length;
  }

  // Scaled by the largest deviation, so that squares of 1e±200 stay in range.
  private static double deviation(double[] table, int column, int width) {
    double mean = mean(table, column, width);
    double largest = Double.MIN_NORMAL;
    for (int at = column; at < table.length; at += width) {
      largest = Math.max(largest, Math.abs(table[at] - mean));
    }
    double sum = 0;
    for (int at = column; at < table.length; at += width) {
      double scaled = (table[at] - mean) / largest;
      sum += scaled * scaled;
    }
    return largest * Math.sqrt(sum * width / table.length);
  }
}
