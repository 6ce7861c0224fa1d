package eigenlight.optics;

import static eigenlight.optics.Lanes.all;
import static eigenlight.optics.Tiles.CHANNEL;
import static eigenlight.optics.Tiles.ROW;
import static eigenlight.optics.Tiles.bounded;
import static eigenlight.optics.Tiles.load;
import static eigenlight.optics.Tiles.store;

import java.util.Arrays;
import jdk.incubator.vector.FloatVector;

/** The detectors and the loss: fields to predictions, and deviations back to fields. */
final class Readout {
  // Vectors of running sums for each port: the loss, and its derivatives by scale and offset.
  private static final int SUMS = 3;

  private final Workspace work;
  private final Detector detector;
  private final int ports;
  private final int logRatio;
  private final int portScales;
  private final int portOffsets;
  private final float[] scales;
  private final float[] offsets;
  private final float[][] signals;
  private final float[][] slopes;
  private final float[] sums;
  private float ratio;

  Readout(Workspace work) {
    this.work = work;
    Network network = work.network;
    detector = network.detector();
    ports = network.order();
    logRatio = Part.LOG_OUTPUT_RATIO.start(network);
    portScales = Part.PORT_SCALES.start(network);
    portOffsets = Part.PORT_OFFSETS.start(network);
    scales = new float[ports];
    offsets = new float[ports];
    signals = work.tile(ports);
    slopes = work.tile(ports);
    sums = Tiles.block(SUMS * ports * Lanes.COUNT);
  }

  void prepare() {
    ratio = (float) Math.exp(work.values[logRatio]);
    for (int port = 0; port < ports; port++) {
      boolean own = detector == Detector.PER_PORT;
      scales[port] = own ? ratio * work.values[portScales + port] : ratio;
      offsets[port] = own ? work.values[portOffsets + port] : 0;
    }
  }

  void forward(float[][] fields, int blocks) {
    for (int b = 0; b < blocks; b++) {
      if (detector == Detector.NONE) {
        for (int port = 0; port < ports; port++) {
          Tiles.copy(fields[b], port * CHANNEL, signals[b], port * ROW, ROW);
        }
      } else {
        detect(fields[b], signals[b]);
      }
    }
  }

  float prediction(int port, int sample) {
    return Math.fma(Tiles.get(signals, port, sample), scales[port], offsets[port]);
  }

  /** The gradient at the first {@code rows} rows of the fields. */
  float[][] backward(float[][] fields, int rows, int blocks, Loss loss) {
    float variance = (float) (loss.detectorNoise() * loss.detectorNoise());
    for (int port = 0; port < ports; port++) {
      compare(port, blocks, (float) loss.tail(), variance);
    }
    float[][] gradient = work.spare(fields);
    for (int b = 0; b < blocks; b++) {
      if (detector == Detector.NONE) {
        Arrays.fill(gradient[b], 0);
        for (int port = 0; port < ports; port++) {
          Tiles.copy(slopes[b], port * ROW, gradient[b], port * CHANNEL, ROW);
        }
      } else {
        Tiles.fill(gradient[b], ports * CHANNEL, rows * ROW, 0);
        pullBack(fields[b], slopes[b], gradient[b]);
      }
    }
    return gradient;
  }

  /** Adds the detectors' gradient and returns the step's loss. */
  double collect() {
    double loss = 0;
    for (int port = 0; port < ports; port++) {
      int at = SUMS * port * Lanes.COUNT;
      loss += Tiles.sum(sums, at);
      float byScale = Tiles.sum(sums, at + Lanes.COUNT);
      work.gradient[logRatio] += byScale * scales[port];
      if (detector == Detector.PER_PORT) {
        work.gradient[portScales + port] += byScale * ratio;
        work.gradient[portOffsets + port] += Tiles.sum(sums, at + 2 * Lanes.COUNT);
      }
    }
    Arrays.fill(sums, 0);
    return loss;
  }

  private void detect(float[] fields, float[] intensities) {
    for (int port = 0; port < ports; port++) {
      for (int v = 0; v < ROW; v += Lanes.COUNT) {
        FloatVector re = load(fields, port * CHANNEL + v);
        FloatVector im = load(fields, port * CHANNEL + ROW + v);
        store(intensities, port * ROW + v, re.fma(re, im.mul(im)));
      }
    }
  }

  // Leaves the loss's derivative by each signal in slopes.
  private void compare(int port, int blocks, float tail, float variance) {
    int row = bounded(port * ROW);
    int weights = bounded(work.weights());
    int at = SUMS * port * Lanes.COUNT;
    FloatVector scale = all(scales[port]);
    FloatVector offset = all(offsets[port]);
    FloatVector loss = load(sums, at);
    FloatVector byScale = load(sums, at + Lanes.COUNT);
    FloatVector byOffset = load(sums, at + 2 * Lanes.COUNT);
    for (int b = 0; b < blocks; b++) {
      float[] targets = work.targets[b];
      for (int v = 0; v < ROW; v += Lanes.COUNT) {
        FloatVector signal = load(signals[b], row + v);
        FloatVector weight = load(targets, weights + v);
        FloatVector p = signal.mul(scale);
        FloatVector d = p.add(offset).sub(load(targets, row + v));
        FloatVector cubic = d.mul(d).mul(d.mul(all(tail)));
        FloatVector noise = p.mul(all(variance));
        FloatVector half = d.add(cubic);
        loss = half.fma(d, noise.mul(p)).fma(weight, loss);
        FloatVector twice = weight.add(weight);
        FloatVector byPrediction = half.add(cubic).mul(twice);
        FloatVector byP = noise.fma(twice, byPrediction);
        byOffset = byOffset.add(byPrediction);
        byScale = byP.fma(signal, byScale);
        store(slopes[b], row + v, byP.mul(scale));
      }
    }
    store(sums, at, loss);
    store(sums, at + Lanes.COUNT, byScale);
    store(sums, at + 2 * Lanes.COUNT, byOffset);
  }

  private void pullBack(float[] fields, float[] bySignal, float[] gradient) {
    for (int port = 0; port < ports; port++) {
      for (int v = 0; v < ROW; v += Lanes.COUNT) {
        FloatVector slope = load(bySignal, port * ROW + v);
        FloatVector twice = slope.add(slope);
        int at = port * CHANNEL + v;
        store(gradient, at, load(fields, at).mul(twice));
        store(gradient, at + ROW, load(fields, at + ROW).mul(twice));
      }
    }
  }
}
