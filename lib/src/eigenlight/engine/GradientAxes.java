package eigenlight.engine;

import static eigenlight.engine.Tiles.ROW;

import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.decomposition.qr.QRDecompositionHouseholderTran_DDRM;

/**
 * The principal axes of one weight matrix's gradient G: the eigenvectors of the running means of
 * G·Gᵀ and of Gᵀ·G. A pass's inputs are strongly correlated, and so are its phases' effects. Along
 * these axes they are nearly independent, which is what Adam assumes. This is SOAP (Vyas et al.,
 * arXiv:2409.11321).
 */
final class GradientAxes {
  private final int start;
  private final int rows;
  private final int columns;
  private final Side left;
  private final Side right;
  private final float[] plain;
  private final PackedMatrix matrix;
  private final float[][] tile;
  private final float[][] product;

  /** The matrix lies row after row in flat vectors, from {@code start} on. */
  GradientAxes(int start, int rows, int columns) {
    this.start = start;
    this.rows = rows;
    this.columns = columns;
    int most = Math.max(rows, columns);
    tile = Tiles.tile(most, most);
    product = Tiles.tile(most, most);
    plain = new float[rows * columns];
    matrix = new PackedMatrix(plain, 0, rows, columns);
    left = new Side(matrix, rows);
    right = new Side(matrix.transposedFrom(0), columns);
  }

  /** Adds a gradient to the running means. */
  void observe(float[] gradient) {
    System.arraycopy(gradient, start, plain, 0, plain.length);
    left.observe(right.gradient);
    right.observe(left.gradient);
  }

  /** Moves the axes towards the means' eigenvectors. */
  void refresh() {
    left.refresh();
    right.refresh();
  }

  /** Rewrites the matrix within a flat vector along the axes, or back. */
  void rotate(float[] vector, boolean back) {
    System.arraycopy(vector, start, plain, 0, plain.length);
    matrix.update();
    for (int b = 0; b < Tiles.blocks(columns); b++) {
      matrix.multiply((back ? right.transposedTile : right.axesTile)[b], tile[b]);
      (back ? left.fromAxes : left.ontoAxes).multiply(tile[b], product[b]);
      for (int row = 0; row < rows; row++) {
        int at = start + row * columns + b * ROW;
        Tiles.read(product[b], row * ROW, vector, at, Math.min(ROW, columns - b * ROW));
      }
    }
  }

  /** Takes a share off each of the matrix's weights. */
  void shrink(float[] values, float share) {
    for (int i = start; i < start + plain.length; i++) {
      values[i] *= 1 - share;
    }
  }

  /** The axes among the rows of G, or among those of its transpose. */
  private final class Side {
    final PackedMatrix gradient;
    final PackedMatrix fromAxes;
    final PackedMatrix ontoAxes;
    final float[][] axesTile;
    final float[][] transposedTile;

    private final int size;
    private final float[] entries;
    private final DMatrixRMaj mean;
    private final DMatrixRMaj axes;
    private final DMatrixRMaj moved;
    private final QRDecompositionHouseholderTran_DDRM qr =
        new QRDecompositionHouseholderTran_DDRM();

    Side(PackedMatrix gradient, int size) {
      this.gradient = gradient;
      this.size = size;
      entries = new float[size * size];
      fromAxes = new PackedMatrix(entries, 0, size, size);
      ontoAxes = fromAxes.transposedFrom(0);
      axesTile = Tiles.tile(size, size);
      transposedTile = Tiles.tile(size, size);
      mean = new DMatrixRMaj(size, size);
      axes = CommonOps_DDRM.identity(size);
      moved = new DMatrixRMaj(size, size);
      publish();
    }

    void observe(PackedMatrix transpose) {
      transpose.copyTo(tile);
      gradient.update();
      for (int b = 0; b < Tiles.blocks(size); b++) {
        gradient.multiply(tile[b], product[b]);
      }
      for (int i = 0; i < size; i++) {
        for (int j = 0; j < size; j++) {
          mean.data[i * size + j] += Tiles.get(product, i, j);
        }
      }
    }

    // One step of orthogonal iteration, which turns each axis only a little. Adam's memory of an
    // axis then stays true, provided that its sign is kept.
    void refresh() {
      double trace = CommonOps_DDRM.trace(mean);
      CommonOps_DDRM.mult(mean, axes, moved);
      // A heater in the dark has no gradient, and its axis then stays where it is.
      CommonOps_DDRM.addEquals(moved, 1e-9 * trace + 1e-100, axes);
      qr.decompose(moved);
      qr.getQ(axes, true);
      qr.getR(moved, true);
      for (int i = 0; i < axes.data.length; i++) {
        axes.data[i] *= Math.signum(moved.data[i % size * (size + 1)]);
      }
      CommonOps_DDRM.scale(0.9, mean);
      publish();
    }

    private void publish() {
      for (int i = 0; i < entries.length; i++) {
        entries[i] = (float) axes.data[i];
      }
      fromAxes.update();
      ontoAxes.update();
      fromAxes.copyTo(axesTile);
      ontoAxes.copyTo(transposedTile);
    }
  }
}
