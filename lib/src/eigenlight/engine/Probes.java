package eigenlight.engine;

import static eigenlight.engine.Lanes.all;
import static eigenlight.engine.Tiles.CHANNEL;
import static eigenlight.engine.Tiles.ROW;
import static eigenlight.engine.Tiles.bounded;
import static eigenlight.engine.Tiles.get;
import static eigenlight.engine.Tiles.load;
import static eigenlight.engine.Tiles.store;

import eigenlight.optics.Layer;
import eigenlight.optics.Nonlinearity;
import eigenlight.optics.Section;
import jdk.incubator.vector.FloatVector;

/** Each sample's derivatives by the hardware: the arms' factors, and the nonlinear elements. */
final class Probes {
  // A central difference's step, as a share of the parameter.
  private static final double STEP = 1e-5;

  /** The real and the imaginary part for each arm. */
  final float[][] byArm;

  /** Element by element, a row for each parameter of the nonlinearity. */
  final float[][] byElement;

  /** Whether the next backward pass fills them. */
  boolean active = true;

  private final Workspace work;
  private final Nonlinearity law;
  private final boolean arms;
  private final boolean[] wanted;
  private final double[] moved;

  /** For a fit, every derivative; otherwise only those by the parameters that training moves. */
  Probes(Workspace work, boolean forFit) {
    this.work = work;
    law = work.chip.nonlinearity();
    arms = forFit;
    wanted = new boolean[law.parameters().size()];
    for (int k = 0; k < wanted.length; k++) {
      wanted[k] = forFit || law.parameters().get(k).isTrained();
    }
    moved = new double[wanted.length];
    byArm = work.tile(forFit ? 2 * work.chip.arms() : 0);
    byElement = work.tile(work.elements.length * wanted.length);
  }

  /** The stage, with a probe around it if it has a derivative that is wanted. */
  Stage around(Section section, Stage stage) {
    boolean any = false;
    for (boolean each : wanted) {
      any |= each;
    }
    boolean probed = section.kind() == Layer.Kind.NONLINEAR ? any : arms;
    return probed ? new Probe(section, stage) : stage;
  }

  private final class Probe implements Stage {
    private final Section section;
    private final Stage stage;
    private float[][] in = {};

    Probe(Section section, Stage stage) {
      this.section = section;
      this.stage = stage;
    }

    @Override
    public void prepare() {
      stage.prepare();
    }

    @Override
    public float[][] forward(float[][] tile, int blocks) {
      in = tile;
      return stage.forward(tile, blocks);
    }

    @Override
    public float[][] backward(float[][] gradient, int blocks) {
      if (active && section.kind() == Layer.Kind.NONLINEAR) {
        for (int place = 0; place < section.elements().size(); place++) {
          for (int k = 0; k < wanted.length; k++) {
            if (wanted[k]) {
              element(place, k, gradient, blocks);
            }
          }
        }
      }
      for (int i = 0; active && i < section.arms().size(); i++) {
        for (int b = 0; b < blocks; b++) {
          arm(section.arms().get(i), in[b], gradient[b], byArm[b], section.firstArm() + i);
        }
      }
      return stage.backward(gradient, blocks);
    }

    // dL/dp = Re(conj(g)·z·dt/dp)
    private void element(int place, int k, float[][] gradient, int blocks) {
      int channel = section.elements().get(place);
      int element = section.firstElement() + place;
      double[] p = work.elements[element];
      System.arraycopy(p, 0, moved, 0, p.length);
      double step = STEP * Math.max(Math.abs(p[k]), STEP);
      for (int s = 0; s < blocks * ROW; s++) {
        double re = get(in, 2 * channel, s);
        double im = get(in, 2 * channel + 1, s);
        double gRe = get(gradient, 2 * channel, s);
        double gIm = get(gradient, 2 * channel + 1, s);
        double difference = 0;
        for (int sign = -1; sign <= 1; sign += 2) {
          moved[k] = p[k] + sign * step;
          double phase = law.phaseAt(re * re + im * im, moved);
          double along = gRe * re + gIm * im;
          if (phase != 0) {
            along = along * Math.cos(phase) + (gIm * re - gRe * im) * Math.sin(phase);
          }
          difference += sign * along * law.amplitudeAt(re * re + im * im, moved);
        }
        Tiles.set(byElement, element * p.length + k, s, (float) (difference / (2 * step)));
      }
    }
  }

  // The gradient by an arm's factor is conj(w·z)·g, with the designed weight w.
  private static void arm(Section.Arm arm, float[] z, float[] g, float[] out, int index) {
    int from = bounded(arm.source() * CHANNEL);
    int to = bounded(arm.target() * CHANNEL);
    int at = index * CHANNEL;
    FloatVector wRe = all((float) arm.re());
    FloatVector wIm = all((float) arm.im());
    for (int v = 0; v < ROW; v += Lanes.COUNT) {
      FloatVector zRe = load(z, from + v);
      FloatVector zIm = load(z, from + v + ROW);
      FloatVector re = zRe.mul(wRe).sub(zIm.mul(wIm));
      FloatVector im = zRe.fma(wIm, zIm.mul(wRe));
      FloatVector gRe = load(g, to + v);
      FloatVector gIm = load(g, to + v + ROW);
      store(out, at + v, re.fma(gRe, im.mul(gIm)));
      store(out, at + v + ROW, re.mul(gIm).sub(im.mul(gRe)));
    }
  }
}
