package eigenlight.optics;

import static eigenlight.io.InputException.require;

import java.util.LinkedHashMap;
import java.util.Map;

/** The paper's networks, and ours. */
public final class Networks {
  private Networks() {}

  /** The paper's 0L: the linear layer alone. */
  public static Network linear(int order) {
    return Network.of(order, Mesh.of(order)).with(Detector.NONE);
  }

  /** The paper's 5L: the chip without its absorber. */
  public static Network linearChip(int order) {
    return Network.of(order, ChipDesign.paper().mesh().linear());
  }

  /** The paper's chip: 9 inputs, 35 phases, an absorber after the second layer and 4 outputs. */
  public static Network paperChip(int order) {
    return Network.of(order, ChipDesign.paper());
  }

  /**
   * Ours, for every matrix of one order: a Clements mesh with every phase fed. One pass needs a
   * wide mesh. Several do with a small one, whose every other input is lit so that no heater is
   * dark.
   */
  public static Network general(int order, int passes) {
    if (passes == 1) {
      return Network.of(order, ChipDesign.clements(order <= 2 ? 8 : order == 3 ? 16 : 24));
    }
    ChipDesign chip =
        order <= 3
            ? ChipDesign.clements(8).lit(0, 2, 4, 6)
            : ChipDesign.clements(12).lit(0, 2, 4, 6, 8, 10);
    return Network.of(order * (order + 1) / 2, order, chip, passes);
  }

  /**
   * Our all-optical 8×8 network, of 10,880 phases. Lossless couplers keep the fields' rank, and
   * three absorbers in a row, each with its gain, bend the response far more than one can.
   */
  public static Network bestScaled() {
    Mesh mesh = Mesh.parse("64" + " c22 a g a g a g".repeat(6) + " c38");
    return Network.of(8, mesh).with(Feed.SCALED).with(Detector.PER_PORT);
  }

  /** Ours for the paper's 8×8 matrices: 380 heaters and no gain, so it could be built. */
  public static Network phaseFedScaled() {
    return Network.of(8, ChipDesign.clements(20));
  }

  /** The three configurations that Figs 2 and 3 compare, by the paper's names. */
  public static Map<String, Network> configurations(int order) {
    Map<String, Network> networks = new LinkedHashMap<>();
    networks.put("0L", linear(order));
    networks.put("5L", linearChip(order));
    networks.put("5L-nonlinear", paperChip(order));
    return networks;
  }

  /**
   * The all-optical networks of Figs 5 and 6: a reduction block with evenly spaced padded blocks
   * and gain layers. Orders 2 to 4 take the upper triangle as intensities. Larger orders take every
   * element as a signed amplitude, and give signed eigenvalues.
   */
  public static Network scaled(int order, int paddedBlocks) {
    require(paddedBlocks >= 0, "the number of padded blocks cannot be negative");
    boolean signed = order > 4;
    int inputs = signed ? order * order : order * (order + 1) / 2;
    Mesh mesh = Mesh.of(inputs);
    for (int block = 1; block <= paddedBlocks; block++) {
      int width = inputs - (inputs - order) * block / (paddedBlocks + 1);
      mesh = (width < mesh.outputs() ? mesh.reduce(width) : mesh).padded();
    }
    return Network.of(order, mesh.reduce(order).withGains())
        .with(Feed.DIRECT)
        .with(signed ? Encoding.AMPLITUDE : Encoding.INTENSITY)
        .with(signed ? Detector.PER_PORT : Detector.RATIO);
  }
}
