package eigenlight.engine;

import static eigenlight.engine.Lanes.all;
import static eigenlight.engine.Tiles.CHANNEL;
import static eigenlight.engine.Tiles.ROW;
import static eigenlight.engine.Tiles.load;
import static eigenlight.engine.Tiles.store;

import eigenlight.optics.Section;
import jdk.incubator.vector.FloatVector;

/**
 * Saturable absorbers: {@code t = √T}.
 *
 * <p>Eq. 1 is T = N/D, with D = Is + I and N = (1 − αNS)·D − αS·Is. With r = 1/√(N·D), t is N·r and
 * 2·dt/dI is αS·Is·N·r³, so both cost one root and one division.
 */
final class AbsorberStage extends RadialStage {
  // For each channel: Is, 1 − αNS and αS·Is.
  private final float[] constants;

  private final Workspace work;
  private final int firstElement;
  private final int[] elements;

  AbsorberStage(Workspace work, Section section) {
    super(work, section.inputs());
    this.work = work;
    firstElement = section.firstElement();
    constants = new float[3 * width];
    elements = new int[section.elements().size()];
    for (int k = 0; k < elements.length; k++) {
      elements[k] = section.elements().get(k);
    }
    // A channel with no absorber has αS = αNS = 0, and so t = 1.
    for (int channel = 0; channel < width; channel++) {
      constants[3 * channel] = 1;
      constants[3 * channel + 1] = 1;
    }
  }

  @Override
  public void prepare() {
    for (int k = 0; k < elements.length; k++) {
      int channel = elements[k];
      // αS, αNS and Is.
      double[] p = work.elements[firstElement + k];
      constants[3 * channel] = (float) p[2];
      constants[3 * channel + 1] = (float) (1 - p[1]);
      constants[3 * channel + 2] = (float) (p[0] * p[2]);
    }
  }

  @Override
  void apply(float[] from, float[] to, float[] factors) {
    for (int channel = 0; channel < width; channel++) {
      FloatVector saturation = all(constants[3 * channel]);
      FloatVector bleached = all(constants[3 * channel + 1]);
      FloatVector depth = all(constants[3 * channel + 2]);
      for (int v = 0; v < ROW; v += Lanes.COUNT) {
        int at = channel * CHANNEL + v;
        FloatVector re = load(from, at);
        FloatVector im = load(from, at + ROW);
        FloatVector d = re.fma(re, im.fma(im, saturation));
        FloatVector n = d.mul(bleached).sub(depth);
        FloatVector r = all(1).div(n.mul(d).sqrt());
        FloatVector t = n.mul(r);
        store(factors, at, t);
        store(factors, at + ROW, depth.mul(t).mul(r.mul(r)));
        store(to, at, re.mul(t));
        store(to, at + ROW, im.mul(t));
      }
    }
  }
}
