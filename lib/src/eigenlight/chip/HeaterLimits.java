package eigenlight.chip;

import eigenlight.chip.fit.HiddenPhases;
import eigenlight.optics.ChipDesign;
import eigenlight.optics.Feed;
import eigenlight.optics.Hardware;
import eigenlight.optics.Network;
import eigenlight.optics.Parameters;
import eigenlight.optics.Part;
import eigenlight.optics.Section;
import eigenlight.train.Model;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What a chip's dead heaters, weak heaters and dark ports leave to a training. A dead heater is
 * held at the phase that it has. A weak one is kept on the arc of phases that it can reach. Spare
 * heaters are then held too, since each of the others must make its own phase and not follow them.
 */
final class HeaterLimits {
  /** Radians left at each end of an arc, for crosstalk and drift. */
  private static final double MARGIN = 0.1;

  /** A fed phase must stay on its arc to this many standard deviations of the matrices. */
  private static final double DEVIATIONS = 2.5;

  private record Arc(int heater, double middle, double half) {}

  /** The model with the chip's hardware, and with phases that the heaters can make. */
  final Model start;

  private final Network network;
  private final List<Arc> arcs = new ArrayList<>();

  /** {@code row} is any typical row of inputs. */
  HeaterLimits(Model model, Twin twin, double[] row) {
    network = model.network();
    Hardware hardware = withoutDarkPorts(twin);
    Parameters parameters = model.parameters();
    if (!twin.shortHeaters().isEmpty()) {
      ChipDesign design = twin.design();
      boolean allFed = network.feed() == Feed.PHASES;
      double[] phases = parameters.get(Part.PHASES);
      double[] volts =
          twin.volts(allFed ? phases : new Electronics(model.regressor(), twin).phases(row));
      double[] reached = twin.phases(volts);
      // Where only the modulators are fed, they and the heaters that follow them are left alone.
      int first = allFed ? 0 : design.modulatorHeaters() + design.inputs();
      List<Integer> weak = twin.shortHeaters();
      for (int heater = first; heater < reached.length; heater++) {
        phases[heater - network.firstHeater()] = reached[heater];
        if (twin.isSpare(heater) || twin.deadHeaters().contains(heater)) {
          hardware = hardware.withStuckHeater(heater, reached[heater]);
        } else if (weak.contains(heater)) {
          double cold = reached[heater] - twin.phase(heater, volts[heater]);
          double half = twin.reach(heater) / 2;
          arcs.add(new Arc(heater, cold + half, Math.max(0, half - MARGIN)));
        }
      }
      parameters = parameters.with(Part.PHASES, phases);
      parameters = allFed ? withoutSpares(parameters, twin) : parameters;
    }
    start = model.with(parameters).with(hardware);
  }

  /** Moves an engine's flat vector to the nearest point at which every phase is on its arc. */
  void constrain(float[] values) {
    int features = network.features();
    int weights = Part.WEIGHTS.start(network);
    for (Arc arc : arcs) {
      int bias = arc.heater - network.firstHeater();
      int from = weights + arc.heater * features;
      int to = arc.heater < network.fedHeaters() ? from + features : from;
      double squares = 0;
      for (int i = from; i < to; i++) {
        squares += values[i] * values[i];
      }
      double spread = Math.sqrt(squares);
      double off = Math.IEEEremainder(values[bias] - arc.middle, 2 * Math.PI);
      double excess = Math.abs(off) + DEVIATIONS * spread - arc.half;
      if (excess > 0) {
        double shrink = Math.min(spread, excess * DEVIATIONS / (1 + DEVIATIONS * DEVIATIONS));
        values[bias] -= (float) Math.copySign(excess - DEVIATIONS * shrink, off);
        for (int i = from; i < to && spread > 0; i++) {
          values[i] *= (float) (1 - shrink / spread);
        }
      }
    }
  }

  /** The same powers for every matrix, with nothing fed to a spare heater. */
  private static Parameters withoutSpares(Parameters parameters, Twin twin) {
    ChipDesign design = twin.design();
    List<Integer> spares =
        IntStream.range(0, design.heaters()).filter(twin::isSpare).boxed().toList();
    HiddenPhases hidden = new HiddenPhases(design, List.of(design.lit()), spares);
    int features = parameters.network().features();
    double[] weights = parameters.get(Part.WEIGHTS);
    for (int feature : IntStream.range(0, features).toArray()) {
      double[] column = new double[design.heaters()];
      Arrays.setAll(column, heater -> weights[heater * features + feature]);
      double[] moved = hidden.withoutSpares(column);
      for (int heater = 0; heater < moved.length; heater++) {
        weights[heater * features + feature] = moved[heater];
      }
    }
    return parameters.with(Part.WEIGHTS, weights);
  }

  /** The twin's hardware, with the last arms into each dark port cut. */
  private static Hardware withoutDarkPorts(Twin twin) {
    Hardware hardware = twin.device.hardware();
    List<Section> sections = twin.design().sections();
    Section last =
        sections.stream().filter(s -> !s.arms().isEmpty()).reduce((a, b) -> b).orElseThrow();
    for (int i = 0; i < last.arms().size(); i++) {
      if (twin.darkPorts().contains(last.arms().get(i).target())) {
        int arm = last.firstArm() + i;
        hardware = hardware.withArm(arm / 2, arm % 2, 0, 0);
      }
    }
    return hardware;
  }
}
