package eigenlight.optics;

import static eigenlight.optics.Lanes.all;
import static eigenlight.optics.Lanes.load;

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
  private final float[] signals;
  private final float[] slopes;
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
    sums = new float[SUMS * ports * Lanes.COUNT];
  }

  void prepare() {
    ratio = (float) Math.exp(work.values[logRatio]);
    for (int port = 0; port < ports; port++) {
      boolean own = detector == Detector.PER_PORT;
      scales[port] = own ? ratio * work.values[portScales + port] : ratio;
      offsets[port] = own ? work.values[portOffsets + port] : 0;
    }
  }

  void forward(float[] fields, int count) {
    for (int port = 0; port < ports; port++) {
      if (detector == Detector.NONE) {
        System.arraycopy(fields, 2 * port * work.stride, signals, port * work.stride, work.stride);
      } else {
        detect(fields, port, count);
      }
    }
  }

  float prediction(int port, int sample) {
    return Math.fma(signals[port * work.stride + sample], scales[port], offsets[port]);
  }

  /** The gradient at the first {@code rows} rows of the fields. */
  float[] backward(float[] fields, int rows, int count, Loss loss) {
    float[] gradient = work.spare(fields);
    int stride = work.stride;
    for (int port = 0; port < ports; port++) {
      compare(
          port, count, (float) loss.tail(), (float) (loss.detectorNoise() * loss.detectorNoise()));
      if (detector == Detector.NONE) {
        System.arraycopy(slopes, port * stride, gradient, 2 * port * stride, stride);
        Arrays.fill(gradient, (2 * port + 1) * stride, (2 * port + 2) * stride, 0);
      } else {
        pullBack(fields, gradient, port, count);
      }
    }
    Arrays.fill(gradient, 2 * ports * stride, rows * stride, 0);
    return gradient;
  }

  /** Adds the detectors' gradient and returns the step's loss. */
  double collect() {
    double loss = 0;
    for (int port = 0; port < ports; port++) {
      int at = SUMS * port * Lanes.COUNT;
      loss += Lanes.sum(sums, at);
      float byScale = Lanes.sum(sums, at + Lanes.COUNT);
      work.gradient[logRatio] += byScale * scales[port];
      if (detector == Detector.PER_PORT) {
        work.gradient[portScales + port] += byScale * ratio;
        work.gradient[portOffsets + port] += Lanes.sum(sums, at + 2 * Lanes.COUNT);
      }
    }
    Arrays.fill(sums, 0);
    return loss;
  }

  private void detect(float[] fields, int port, int count) {
    int row = port * work.stride;
    for (int s = 0; s < count; s += work.lanes) {
      FloatVector re = load(fields, 2 * row + s);
      FloatVector im = load(fields, 2 * row + work.stride + s);
      re.fma(re, im.mul(im)).intoArray(signals, row + s);
    }
  }

  // Leaves the loss's derivative by each signal in slopes.
  private void compare(int port, int count, float tail, float variance) {
    int row = port * work.stride;
    int weights = work.weightRow();
    int at = SUMS * port * Lanes.COUNT;
    FloatVector scale = all(scales[port]);
    FloatVector loss = load(sums, at);
    FloatVector byScale = load(sums, at + Lanes.COUNT);
    FloatVector byOffset = load(sums, at + 2 * Lanes.COUNT);
    for (int s = 0; s < count; s += work.lanes) {
      FloatVector signal = load(signals, row + s);
      FloatVector weight = load(work.targets, weights + s);
      FloatVector p = signal.mul(scale);
      FloatVector d = p.add(all(offsets[port])).sub(load(work.targets, row + s));
      FloatVector cubic = d.mul(d).mul(d.mul(all(tail)));
      FloatVector noise = p.mul(all(variance));
      FloatVector half = d.add(cubic);
      loss = half.fma(d, noise.mul(p)).fma(weight, loss);
      FloatVector twice = weight.add(weight);
      FloatVector byPrediction = half.add(cubic).mul(twice);
      FloatVector byP = noise.fma(twice, byPrediction);
      byOffset = byOffset.add(byPrediction);
      byScale = byP.fma(signal, byScale);
      byP.mul(scale).intoArray(slopes, row + s);
    }
    loss.intoArray(sums, at);
    byScale.intoArray(sums, at + Lanes.COUNT);
    byOffset.intoArray(sums, at + 2 * Lanes.COUNT);
  }

  private void pullBack(float[] fields, float[] gradient, int port, int count) {
    int row = port * work.stride;
    for (int s = 0; s < count; s += work.lanes) {
      FloatVector slope = load(slopes, row + s);
      FloatVector twice = slope.add(slope);
      int at = 2 * row + s;
      load(fields, at).mul(twice).intoArray(gradient, at);
      load(fields, at + work.stride).mul(twice).intoArray(gradient, at + work.stride);
    }
  }
}
