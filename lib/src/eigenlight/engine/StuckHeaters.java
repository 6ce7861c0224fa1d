package eigenlight.engine;

import eigenlight.optics.Hardware;
import eigenlight.optics.Network;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** The heaters that hold one phase in every pass, whatever a model asks for. */
final class StuckHeaters {
  /** A run of parameters and their value. */
  private record Held(int from, int to, float value) {}

  private final Held[] held;

  StuckHeaters(Network network, Hardware hardware) {
    List<Held> all = new ArrayList<>();
    for (Map.Entry<Integer, Double> stuck : hardware.stuckHeaters().entrySet()) {
      int heater = stuck.getKey();
      for (int pass = 0; heater >= network.firstHeater() && pass < network.passes(); pass++) {
        int phase = network.firstPhase(pass) + heater - network.firstHeater();
        all.add(new Held(phase, phase + 1, stuck.getValue().floatValue()));
        if (heater < network.fedHeaters()) {
          int weights = network.firstWeight(pass) + heater * network.feedInputs(pass);
          all.add(new Held(weights, weights + network.feedInputs(pass), 0));
        }
      }
    }
    held = all.toArray(new Held[0]);
  }

  /** Resets their phases and weights, which the optimiser may have moved. */
  void hold(float[] values) {
    for (Held run : held) {
      Arrays.fill(values, run.from, run.to, run.value);
    }
  }
}
