package eigenlight.optics;

import static eigenlight.optics.Lanes.all;
import static eigenlight.optics.Lanes.load;

/** Arithmetic on whole tiles. */
final class Rows {
  private Rows() {}

  /** {@code out = a·x + b·y} on the first rows and samples; {@code out} may be x or y. */
  static void combine(
      Workspace work, int rows, int count, float a, float[] x, float b, float[] y, float[] out) {
    int end = rows * work.stride;
    for (int s = 0; s < count; s += work.lanes) {
      for (int at = s; at < end; at += work.stride) {
        load(x, at).fma(all(a), load(y, at).mul(all(b))).intoArray(out, at);
      }
    }
  }
}
