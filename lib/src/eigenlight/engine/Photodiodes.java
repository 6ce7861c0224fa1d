package eigenlight.engine;

import static eigenlight.engine.Lanes.all;
import static eigenlight.engine.Tiles.CHANNEL;
import static eigenlight.engine.Tiles.ROW;
import static eigenlight.engine.Tiles.load;
import static eigenlight.engine.Tiles.store;

import eigenlight.optics.Detector;
import eigenlight.optics.DetectorNoise;
import eigenlight.optics.Network;
import eigenlight.optics.Part;
import jdk.incubator.vector.FloatVector;

/**
 * The detectors, from the ports' fields to signals. A signal is the intensity I, or with several
 * passes {@code I / mean − 1}. With no light it is the linear layer's value.
 */
final class Photodiodes implements Stage {
  /** Each reading's noise, in standard deviations. It counts only while {@link #noisy}. */
  final float[][] draws;

  boolean noisy;

  /** The noise in proportion to a reading, besides that of the chip's budget. */
  float relativeNoise;

  private final Workspace work;
  private final boolean dark;
  private final DetectorNoise noise;
  private final int ports;
  private final int fieldRows;
  private final int mean;
  private final float[][] out;
  // Each signal's derivative by its intensity.
  private final float[][] slopes;
  private float[][] in = {};

  /** The gradient that it returns has {@code fieldRows} rows, which are zero beyond its ports. */
  Photodiodes(Workspace work, Network network, int fieldRows) {
    this.work = work;
    this.fieldRows = fieldRows;
    dark = network.detector() == Detector.NONE;
    noise = DetectorNoise.of(work.chip);
    ports = network.detectors();
    mean = network.passes() > 1 ? Part.MEAN_INTENSITY.start(network) : -1;
    draws = work.tile(ports);
    out = work.tile(ports);
    slopes = work.tile(ports);
  }

  @Override
  public float[][] forward(float[][] fields, int blocks) {
    in = fields;
    for (int b = 0; b < blocks; b++) {
      if (dark) {
        for (int port = 0; port < ports; port++) {
          Tiles.copy(fields[b], port * CHANNEL, out[b], port * ROW, ROW);
        }
        continue;
      }
      square(fields[b], out[b]);
      if (noisy) {
        addNoise(out[b], draws[b], slopes[b]);
      }
      if (mean >= 0) {
        centre(out[b], 1 / work.values[mean]);
      }
    }
    return out;
  }

  @Override
  public float[][] backward(float[][] bySignal, int blocks) {
    float[][] gradient = work.spare(in);
    for (int b = 0; b < blocks; b++) {
      Tiles.fill(gradient[b], dark ? 0 : ports * CHANNEL, fieldRows * ROW, 0);
      if (dark) {
        for (int port = 0; port < ports; port++) {
          Tiles.copy(bySignal[b], port * ROW, gradient[b], port * CHANNEL, ROW);
        }
        continue;
      }
      if (noisy) {
        Tiles.multiply(bySignal[b], slopes[b], ports * ROW);
      }
      pullBack(in[b], bySignal[b], mean < 0 ? 2 : 2 / work.values[mean], gradient[b]);
    }
    return gradient;
  }

  private void square(float[] fields, float[] to) {
    for (int port = 0; port < ports; port++) {
      for (int v = 0; v < ROW; v += Lanes.COUNT) {
        FloatVector re = load(fields, port * CHANNEL + v);
        FloatVector im = load(fields, port * CHANNEL + ROW + v);
        store(to, port * ROW + v, re.fma(re, im.mul(im)));
      }
    }
  }

  // I becomes I + σ·draw, with σ² = relative·I² + shot·I + thermal. The gradient follows σ too,
  // so that training learns which intensities are the quiet ones.
  private void addNoise(float[] intensities, float[] gaussians, float[] derivatives) {
    float relative = relativeNoise * relativeNoise + (float) noise.relative();
    float shot = (float) noise.shot();
    float thermal = (float) noise.thermal() + Float.MIN_NORMAL;
    for (int at = 0; at < ports * ROW; at += Lanes.COUNT) {
      FloatVector i = load(intensities, at);
      FloatVector draw = load(gaussians, at);
      FloatVector sigma = i.fma(all(relative), all(shot)).fma(i, all(thermal)).sqrt();
      store(intensities, at, sigma.fma(draw, i));
      store(derivatives, at, i.fma(all(relative), all(shot / 2)).div(sigma).fma(draw, all(1)));
    }
  }

  private void centre(float[] intensities, float perMean) {
    for (int at = 0; at < ports * ROW; at += Lanes.COUNT) {
      store(intensities, at, load(intensities, at).fma(all(perMean), all(-1)));
    }
  }

  private void pullBack(float[] fields, float[] bySignal, float factor, float[] gradient) {
    for (int port = 0; port < ports; port++) {
      for (int v = 0; v < ROW; v += Lanes.COUNT) {
        FloatVector scaled = load(bySignal, port * ROW + v).mul(all(factor));
        int at = port * CHANNEL + v;
        store(gradient, at, load(fields, at).mul(scaled));
        store(gradient, at + ROW, load(fields, at + ROW).mul(scaled));
      }
    }
  }
}
