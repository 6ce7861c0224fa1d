package eigenlight.engine;

import static eigenlight.engine.Tiles.ROW;
import static eigenlight.engine.Tiles.get;
import static eigenlight.engine.Tiles.set;

import eigenlight.optics.Nonlinearity;
import eigenlight.optics.Section;

/** Any nonlinearity, one sample at a time: z becomes t·z, with a complex t of the intensity. */
final class NonlinearStage implements Stage {
  private final Workspace work;
  private final Nonlinearity law;
  private final Section section;
  private final float[][] out;
  private final float[][] factors;
  private final float[][] derivatives;
  private float[][] in = {};

  NonlinearStage(Workspace work, Section section) {
    this.work = work;
    this.section = section;
    law = work.chip.nonlinearity();
    out = work.tile(2 * section.inputs());
    factors = work.tile(2 * section.inputs());
    derivatives = work.tile(2 * section.inputs());
  }

  @Override
  public float[][] forward(float[][] tile, int blocks) {
    in = tile;
    for (int b = 0; b < blocks; b++) {
      Tiles.copy(tile[b], 0, out[b], 0, section.inputs() * Tiles.CHANNEL);
    }
    for (int k = 0; k < section.elements().size(); k++) {
      int row = 2 * section.elements().get(k);
      double[] p = work.elements[section.firstElement() + k];
      for (int s = 0; s < blocks * ROW; s++) {
        double re = get(tile, row, s);
        double im = get(tile, row + 1, s);
        double intensity = re * re + im * im;
        double amplitude = law.amplitudeAt(intensity, p);
        double phase = law.phaseAt(intensity, p);
        double cos = Math.cos(phase);
        double sin = Math.sin(phase);
        double radial = law.amplitudeDerivativeAt(intensity, p);
        double angular = amplitude * law.phaseDerivativeAt(intensity, p);
        put(factors, row, s, amplitude * cos, amplitude * sin);
        put(derivatives, row, s, radial * cos - angular * sin, radial * sin + angular * cos);
        put(out, row, s, amplitude * (re * cos - im * sin), amplitude * (re * sin + im * cos));
      }
    }
    return out;
  }

  // g ← conj(t)·g + 2·Re(conj(g)·z·dt/dI)·z
  @Override
  public float[][] backward(float[][] gradient, int blocks) {
    for (int k = 0; k < section.elements().size(); k++) {
      int row = 2 * section.elements().get(k);
      for (int s = 0; s < blocks * ROW; s++) {
        double re = get(in, row, s);
        double im = get(in, row + 1, s);
        double gRe = get(gradient, row, s);
        double gIm = get(gradient, row + 1, s);
        double tRe = get(factors, row, s);
        double tIm = get(factors, row + 1, s);
        double byIntensity =
            (gRe * re + gIm * im) * get(derivatives, row, s)
                + (gIm * re - gRe * im) * get(derivatives, row + 1, s);
        put(
            gradient,
            row,
            s,
            tRe * gRe + tIm * gIm + 2 * byIntensity * re,
            tRe * gIm - tIm * gRe + 2 * byIntensity * im);
      }
    }
    return gradient;
  }

  private static void put(float[][] tile, int row, int sample, double re, double im) {
    set(tile, row, sample, (float) re);
    set(tile, row + 1, sample, (float) im);
  }
}
