package eigenlight.chip;

import eigenlight.chip.fit.HiddenPhases;
import eigenlight.data.Examples;
import eigenlight.optics.ChipDesign;
import eigenlight.optics.Feed;
import eigenlight.optics.Hardware;
import eigenlight.optics.Light;
import eigenlight.optics.Network;
import eigenlight.optics.Parameters;
import eigenlight.optics.Part;
import eigenlight.optics.Section;
import eigenlight.train.Regressor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * What a chip's dead heaters, weak heaters and dark ports leave to one training. A dead heater is
 * held at the phase that it has. A weak one is kept on the arc of phases that it can reach. Spare
 * heaters are then held too, since each of the others must make its own phase and not follow them.
 */
final class HeaterLimits {
  /** Radians left at each end of an arc, for crosstalk and drift. */
  private static final double MARGIN = 0.1;

  /** A fed phase must stay on its arc to this many standard deviations over the rows. */
  private static final double DEVIATIONS = 2.5;

  /** The rows over which those are measured. */
  private static final int SAMPLES = 256;

  /** The steps between two returns to the arcs, and between two fresh sets of rows. */
  private static final int CONSTRAIN_EVERY = 16;

  private static final int RESAMPLE_EVERY = 256;

  private record Arc(int heater, double middle, double half) {}

  /** The regressor with the chip's hardware, and with nothing asked of a spare heater. */
  final Regressor start;

  private final Network network;
  private final Examples training;
  private final List<Arc> arcs = new ArrayList<>();
  private final SplittableRandom random = new SplittableRandom(1);

  // What the feed's weights see in each sample: the features, and then every pass's signals.
  private final float[][] inputs;
  private long steps;

  HeaterLimits(Regressor regressor, Twin twin, Examples training) {
    network = regressor.network();
    this.training = training;
    inputs = new float[network.features() + network.signals()][SAMPLES];
    Hardware hardware = withoutDarkPorts(twin);
    Parameters parameters = regressor.parameters();
    List<Integer> weak = twin.shortHeaters();
    if (!weak.isEmpty()) {
      ChipDesign design = twin.design();
      double[] settings = twin.settings(new Electronics(regressor, twin).phases(training.row(0)));
      double[] reached = twin.phases(settings);
      boolean allFed = network.feed() == Feed.PHASES;
      // Where only the modulators are fed, they and the heaters that follow them are left alone.
      int first = allFed ? 0 : design.modulatorHeaters() + design.inputs();
      double[] phases = parameters.get(Part.PHASES);
      for (int heater = first; heater < reached.length; heater++) {
        phases[heater - network.firstHeater()] = reached[heater];
        double half = twin.reach(heater) / 2;
        if (twin.isSpare(heater) || half == 0) {
          hardware = hardware.withStuckHeater(heater, reached[heater]);
        } else if (weak.contains(heater)) {
          double cold = reached[heater] - twin.phase(heater, settings[heater]);
          arcs.add(new Arc(heater, cold + half, Math.max(0, half - MARGIN)));
        }
      }
      parameters =
          allFed ? withoutSpares(parameters, twin, reached) : parameters.with(Part.PHASES, phases);
    }
    start = regressor.with(parameters).with(hardware);
  }

  /** Is called after each step of the training, and returns its flat vector to the arcs. */
  void constrain(float[] values) {
    if (!arcs.isEmpty() && steps % RESAMPLE_EVERY == 0) {
      // The engine pads its vector.
      float[] own = Arrays.copyOf(values, start.parameters().flat().length);
      sample(start.with(Parameters.of(network, own)));
    }
    if (steps++ % CONSTRAIN_EVERY == 0) {
      for (int pass = 0; pass < network.passes(); pass++) {
        for (Arc arc : arcs) {
          constrain(values, pass, arc);
        }
      }
    }
  }

  /** Shifts one phase and narrows its spread, as little as it takes to fit it on its arc. */
  private void constrain(float[] values, int pass, Arc arc) {
    int count = arc.heater < network.fedHeaters() ? network.feedInputs(pass) : 0;
    int weights = network.firstWeight(pass) + arc.heater * count;
    int unseen = network.features() + pass * network.chip().ports() - count;
    float[] fed = new float[SAMPLES];
    for (int i = 0; i < count; i++) {
      float weight = values[weights + i];
      float[] input = inputs[i < network.features() ? i : unseen + i];
      for (int sample = 0; sample < SAMPLES; sample++) {
        fed[sample] += weight * input[sample];
      }
    }
    double mean = 0;
    double meanSquare = 0;
    for (double phase : fed) {
      mean += phase / SAMPLES;
      meanSquare += phase * phase / SAMPLES;
    }
    double spread = Math.sqrt(Math.max(0, meanSquare - mean * mean));
    int bias = network.firstPhase(pass) + arc.heater - network.firstHeater();
    double off = Math.IEEEremainder(values[bias] + mean - arc.middle, 2 * Math.PI);
    double excess = Math.abs(off) + DEVIATIONS * spread - arc.half;
    if (excess > 0) {
      double shrink = Math.min(spread, excess * DEVIATIONS / (1 + DEVIATIONS * DEVIATIONS));
      double share = spread > 0 ? shrink / spread : 0;
      values[bias] += (float) (share * mean - Math.copySign(excess - DEVIATIONS * shrink, off));
      for (int i = weights; i < weights + count; i++) {
        values[i] *= (float) (1 - share);
      }
    }
  }

  /** Draws fresh rows. The signals change as the regressor learns, so it is run on them. */
  private void sample(Regressor now) {
    Examples rows = training.select(random.ints(SAMPLES, 0, training.size()).boxed().toList());
    for (int sample = 0; sample < SAMPLES; sample++) {
      float[] features = now.inputs(rows.row(sample));
      for (int i = 0; i < features.length; i++) {
        inputs[i][sample] = features[i];
      }
    }
    if (network.passes() == 1) {
      return;
    }
    Light light = now.light(rows.inputs());
    double mean = now.parameters().get(Part.MEAN_INTENSITY)[0];
    List<Integer> watched = network.chip().watched();
    for (int signal = 0; signal < network.signals(); signal++) {
      int pass = signal / watched.size();
      int output = watched.get(signal % watched.size());
      for (int sample = 0; sample < SAMPLES; sample++) {
        double intensity =
            light.intensity(light.outputDepth(), sample * network.passes() + pass, output);
        inputs[network.features() + signal][sample] = (float) (intensity / mean - 1);
      }
    }
  }

  /** The same powers for every row, with each spare heater left at its phase in {@code cold}. */
  private static Parameters withoutSpares(Parameters parameters, Twin twin, double[] cold) {
    Network network = parameters.network();
    ChipDesign design = twin.design();
    List<Integer> spares = IntStream.range(0, cold.length).filter(twin::isSpare).boxed().toList();
    HiddenPhases hidden = new HiddenPhases(design, List.of(design.lit()), spares);
    float[] values = parameters.flat();
    for (int pass = 0; pass < network.passes(); pass++) {
      handOver(hidden, values, network.firstPhase(pass), 1, cold);
      int count = network.feedInputs(pass);
      for (int i = 0; i < count; i++) {
        handOver(hidden, values, network.firstWeight(pass) + i, count, new double[cold.length]);
      }
    }
    return Parameters.of(network, values);
  }

  /** Of one value for each heater, the spares' go to {@code rest} and the others make up for it. */
  private static void handOver(
      HiddenPhases hidden, float[] values, int first, int stride, double[] rest) {
    double[] changes = new double[rest.length];
    Arrays.setAll(changes, heater -> values[first + heater * stride] - rest[heater]);
    double[] moved = hidden.withoutSpares(changes);
    for (int heater = 0; heater < rest.length; heater++) {
      values[first + heater * stride] = (float) (rest[heater] + moved[heater]);
    }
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
