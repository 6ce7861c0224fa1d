package eigenlight.optics;

import static eigenlight.io.InputException.require;

import eigenlight.io.Names;
import eigenlight.io.Text;

/**
 * An untrained solver for matrices of one order.
 *
 * @param fieldLimit the magnitude to which each input's field is clipped; infinite for no limit
 */
public record Network(
    int order, Feed feed, Encoding encoding, Mesh mesh, Detector detector, double fieldLimit) {
  public static final int MAX_ORDER = 16;

  /** The field of a fully open input of the chip, at the default laser power: intensity 256. */
  public static final double CHIP_FIELD_LIMIT = 16;

  public Network {
    require(order >= 2 && order <= MAX_ORDER, "the order is 2 to " + MAX_ORDER + ", not " + order);
    require(fieldLimit > 0, "the field limit must be positive");
    require(
        mesh.outputs() >= order,
        "the mesh has " + mesh.outputs() + " outputs, too few for " + order + " eigenvalues");
    int triangle = order * (order + 1) / 2;
    require(
        feed == Feed.LINEAR || mesh.inputs() == triangle || mesh.inputs() == order * order,
        "with no linear layer the mesh needs " + triangle + " or " + order * order + " inputs");
    require(
        feed == Feed.LINEAR || encoding != Encoding.COMPLEX,
        "the complex encoding needs a linear layer");
  }

  /** A mesh behind a linear layer, with amplitude encoding, one output ratio and no limit. */
  public static Network of(int order, Mesh mesh) {
    return new Network(
        order, Feed.LINEAR, Encoding.AMPLITUDE, mesh, Detector.RATIO, Double.POSITIVE_INFINITY);
  }

  public Network with(Feed other) {
    return new Network(order, other, encoding, mesh, detector, fieldLimit);
  }

  public Network with(Encoding other) {
    return new Network(order, feed, other, mesh, detector, fieldLimit);
  }

  public Network with(Mesh other) {
    return new Network(order, feed, encoding, other, detector, fieldLimit);
  }

  public Network with(Detector other) {
    return new Network(order, feed, encoding, mesh, other, fieldLimit);
  }

  public Network withFieldLimit(double limit) {
    return new Network(order, feed, encoding, mesh, detector, limit);
  }

  /** The independent elements of a matrix: its upper triangle, taken row by row. */
  public int elements() {
    return order * (order + 1) / 2;
  }

  /** The element that an input carries when there is no linear layer. */
  int elementAt(int input) {
    if (mesh.inputs() == elements()) {
      return input;
    }
    int row = Math.min(input / order, input % order);
    int column = Math.max(input / order, input % order);
    return row * order - row * (row + 1) / 2 + column;
  }

  @Override
  public String toString() {
    if (detector == Detector.NONE) {
      return Text.format("%dx%d network: a linear layer alone", order, order);
    }
    return Text.format(
        "%dx%d network: %s feed, %s encoding, mesh %s (%d layers, %d phases)",
        order, order, Names.of(feed), Names.of(encoding), mesh, mesh.depth(), mesh.phases());
  }
}
