package eigenlight.engine;

import static eigenlight.engine.Lanes.all;
import static eigenlight.engine.Tiles.ROW;
import static eigenlight.engine.Tiles.bounded;
import static eigenlight.engine.Tiles.load;
import static eigenlight.engine.Tiles.store;

import eigenlight.optics.Detector;
import eigenlight.optics.DetectorNoise;
import eigenlight.optics.Loss;
import eigenlight.optics.Network;
import eigenlight.optics.Part;
import java.util.Arrays;
import java.util.List;
import jdk.incubator.vector.FloatVector;

/** The last map and the loss: the detectors' signals to predictions, and deviations back. */
final class Readout {
  // Vectors of running sums for each output: the loss, and its derivatives by scale and offset.
  private static final int SUMS = 3;

  /** The data's own units, in which a user's loss is written: centre + spread × output. */
  double[] centres;

  double spread = 1;

  private final Workspace work;
  private final Detector detector;
  private final DetectorNoise noise;
  private final int ports;
  private final int outputs;
  private final int logRatio;
  private final int portScales;
  private final int portOffsets;
  private final Stage affine;
  private final float[] scales;
  private final float[] offsets;
  // The square of the factor by which each port's noise reaches the outputs.
  private final float[] noiseGains;
  private final boolean onePass;
  private final float[][] bySignal;
  private final float[] sums;
  private final float[] variances;
  private float ratio;
  private boolean noisy;

  Readout(Workspace work, Network network) {
    this.work = work;
    detector = network.detector();
    noise = detector == Detector.NONE ? DetectorNoise.NONE : DetectorNoise.of(work.chip);
    ports = network.signals();
    outputs = network.outputs();
    logRatio = Part.LOG_OUTPUT_RATIO.start(network);
    portScales = Part.PORT_SCALES.start(network);
    portOffsets = Part.PORT_OFFSETS.start(network);
    affine =
        detector == Detector.AFFINE
            ? new AffineStage(work, ports, 0, portScales, -1, outputs, work.tile(outputs))
            : new Chain(List.of());
    centres = new double[outputs];
    scales = new float[outputs];
    offsets = new float[outputs];
    noiseGains = new float[ports];
    onePass = network.passes() == 1;
    bySignal = work.tile(outputs);
    sums = Tiles.block(SUMS * outputs * Lanes.COUNT);
    variances = Tiles.block(ports * Lanes.COUNT);
  }

  void prepare(Loss loss) {
    affine.prepare();
    ratio = (float) Math.exp(work.values[logRatio]);
    for (int out = 0; out < outputs; out++) {
      scales[out] = detector == Detector.PER_PORT ? ratio * work.values[portScales + out] : ratio;
      offsets[out] = hasOffsets() ? work.values[portOffsets + out] : 0;
    }
    // One pass's noise has an exact mean effect. That of several passes is drawn in the detectors.
    noisy = onePass && (loss.detectorNoise() > 0 || !noise.isZero());
    for (int port = 0; noisy && port < ports; port++) {
      noiseGains[port] = detector == Detector.AFFINE ? 0 : scales[port] * scales[port];
      for (int out = 0; detector == Detector.AFFINE && out < outputs; out++) {
        float factor = ratio * work.values[portScales + out * ports + port];
        noiseGains[port] += factor * factor;
      }
    }
  }

  /** The loss's gradient by the detectors' signals. */
  float[][] backward(float[][] intensities, int blocks, Loss loss) {
    float[][] signals = affine.forward(intensities, blocks);
    Loss.Custom custom = loss.custom();
    for (int out = 0; out < outputs; out++) {
      if (custom == null) {
        compare(signals, out, blocks, (float) loss.tail());
      } else {
        compare(signals, out, blocks, custom);
      }
    }
    float[][] byIntensity = affine.backward(bySignal, blocks);
    float relative = (float) (loss.detectorNoise() * loss.detectorNoise() + noise.relative());
    for (int b = 0; noisy && b < blocks; b++) {
      addNoise(intensities[b], work.targets[b], relative, byIntensity[b]);
    }
    return byIntensity;
  }

  /** Adds the detectors' gradient and returns the step's loss. */
  double collect() {
    affine.collect();
    double loss = 0;
    for (int out = 0; out < outputs; out++) {
      int at = SUMS * out * Lanes.COUNT;
      loss += Tiles.sum(sums, at);
      float byScale = Tiles.sum(sums, at + Lanes.COUNT);
      work.gradient[logRatio] += byScale * scales[out];
      if (detector == Detector.PER_PORT) {
        work.gradient[portScales + out] += byScale * ratio;
      }
      if (hasOffsets()) {
        work.gradient[portOffsets + out] += Tiles.sum(sums, at + 2 * Lanes.COUNT);
      }
    }
    Arrays.fill(sums, 0);
    return noisy ? loss + collectNoise() : loss;
  }

  // Noise adds each port's mean variance, times its gain, to the squared error.
  private double collectNoise() {
    double loss = 0;
    int factors = detector == Detector.AFFINE ? outputs : detector == Detector.PER_PORT ? 1 : 0;
    for (int port = 0; port < ports; port++) {
      float variance = Tiles.sum(variances, port * Lanes.COUNT);
      loss += variance * noiseGains[port];
      for (int k = 0, at = portScales + port; k < factors; k++, at += ports) {
        work.gradient[at] += 2 * variance * ratio * ratio * work.values[at];
      }
    }
    work.gradient[logRatio] += (float) (2 * loss);
    Arrays.fill(variances, 0);
    return loss;
  }

  private boolean hasOffsets() {
    return detector == Detector.PER_PORT || detector == Detector.AFFINE;
  }

  // Leaves the loss's derivative by each signal in bySignal.
  private void compare(float[][] signals, int out, int blocks, float tail) {
    int row = bounded(out * ROW);
    int at = SUMS * out * Lanes.COUNT;
    FloatVector scale = all(scales[out]);
    FloatVector offset = all(offsets[out]);
    FloatVector loss = load(sums, at);
    FloatVector byScale = load(sums, at + Lanes.COUNT);
    FloatVector byOffset = load(sums, at + 2 * Lanes.COUNT);
    for (int b = 0; b < blocks; b++) {
      float[] targets = work.targets[b];
      for (int v = 0; v < ROW; v += Lanes.COUNT) {
        FloatVector signal = load(signals[b], row + v);
        FloatVector weight = load(targets, v);
        FloatVector d = signal.fma(scale, offset).sub(load(targets, row + ROW + v));
        FloatVector cubic = d.mul(d).mul(d.mul(all(tail)));
        FloatVector half = d.add(cubic);
        loss = half.mul(d).fma(weight, loss);
        FloatVector byPrediction = half.add(cubic).mul(weight.add(weight));
        byOffset = byOffset.add(byPrediction);
        byScale = byPrediction.fma(signal, byScale);
        store(bySignal[b], row + v, byPrediction.mul(scale));
      }
    }
    store(sums, at, loss);
    store(sums, at + Lanes.COUNT, byScale);
    store(sums, at + 2 * Lanes.COUNT, byOffset);
  }

  // The same for a user's loss, over spread² so that it weighs as the squared error would.
  private void compare(float[][] signals, int out, int blocks, Loss.Custom custom) {
    int at = SUMS * out * Lanes.COUNT;
    for (int s = 0; s < blocks * ROW; s++) {
      float weight = Tiles.get(work.targets, 0, s);
      float signal = Tiles.get(signals, out, s);
      double predicted = centres[out] + spread * (signal * scales[out] + offsets[out]);
      double target = centres[out] + spread * Tiles.get(work.targets, out + 1, s);
      double byPrediction = 0;
      if (weight > 0) {
        byPrediction = weight * custom.derivative().applyAsDouble(predicted, target) / spread;
        add(at, weight * custom.value().applyAsDouble(predicted, target) / (spread * spread));
        add(at + Lanes.COUNT, byPrediction * signal);
        add(at + 2 * Lanes.COUNT, byPrediction);
      }
      Tiles.set(bySignal, out, s, (float) (byPrediction * scales[out]));
    }
  }

  private void add(int at, double value) {
    Tiles.put(sums, at, Tiles.at(sums, at) + (float) value);
  }

  // A reading of intensity I has the variance relative·I² + shot·I + thermal.
  private void addNoise(float[] intensity, float[] weights, float relative, float[] byIntensity) {
    FloatVector shot = all((float) noise.shot());
    FloatVector thermal = all((float) noise.thermal());
    for (int port = 0; port < ports; port++) {
      FloatVector sum = load(variances, port * Lanes.COUNT);
      for (int v = 0; v < ROW; v += Lanes.COUNT) {
        int at = port * ROW + v;
        FloatVector i = load(intensity, at);
        FloatVector weight = load(weights, v);
        sum = i.fma(all(relative), shot).fma(i, thermal).fma(weight, sum);
        FloatVector derivative = i.fma(all(2 * relative), shot).mul(weight);
        store(byIntensity, at, derivative.fma(all(noiseGains[port]), load(byIntensity, at)));
      }
      store(variances, port * Lanes.COUNT, sum);
    }
  }
}
