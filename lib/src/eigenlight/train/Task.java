package eigenlight.train;

import eigenlight.optics.Hardware;
import eigenlight.optics.Loss;

/** What all the starts of a training share: its rows in the engine's units, and its loss. */
final class Task {
  final Units units;
  final Hardware hardware;
  final Loss loss;
  final int size;
  final float[] inputs;
  final float[] targets;

  Task(Units units, Hardware hardware, Loss loss, int size, float[] inputs, float[] targets) {
    this.units = units;
    this.hardware = hardware;
    this.loss = loss;
    this.size = size;
    this.inputs = inputs;
    this.targets = targets;
  }
}
