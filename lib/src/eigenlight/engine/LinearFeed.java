package eigenlight.engine;

import eigenlight.optics.Encoding;
import eigenlight.optics.Network;
import eigenlight.optics.Part;

/**
 * The electronic linear layer. It only ever opens the run of a {@link DenseStage}, so its input is
 * the identity and its output is its own matrix, with the bias as the last column.
 */
final class LinearFeed extends FeedStage {
  private final int elements;
  private final int rows;
  private final int rowStep;

  LinearFeed(Workspace work, Network network) {
    super(work, network);
    elements = network.features();
    rows = Part.BIAS.size(network);
    rowStep = network.encoding() == Encoding.COMPLEX ? 1 : 2;
  }

  @Override
  public float[][] forward(float[][] identity, int blocks) {
    for (int row = 0; row < rows; row++) {
      for (int column = 0; column <= elements; column++) {
        Tiles.set(out, row * rowStep, column, ratio * work.values[parameter(row, column)]);
      }
    }
    return out;
  }

  @Override
  public float[][] backward(float[][] gradient, int blocks) {
    for (int row = 0; row < rows; row++) {
      for (int column = 0; column <= elements; column++) {
        addGradient(parameter(row, column), Tiles.get(gradient, row * rowStep, column));
      }
    }
    return gradient;
  }

  private int parameter(int row, int column) {
    return column == elements ? bias + row : weights + row * elements + column;
  }
}
