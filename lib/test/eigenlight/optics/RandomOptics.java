package eigenlight.optics;

import java.util.List;
import java.util.Random;

/** Random chips, networks and flaws, for property tests. */
public final class RandomOptics {
  private RandomOptics() {}

  /** A mesh of every kind of layer, with at least {@code ports} outputs. */
  public static Mesh mesh(int inputs, int ports, Random random) {
    StringBuilder shape = new StringBuilder().append(inputs);
    for (int i = random.nextInt(7); i >= 0; i--) {
      char letter = "nnwcmmuaag".charAt(random.nextInt(10));
      boolean tooNarrow = letter == 'n' && Mesh.parse(shape.toString()).outputs() == ports;
      shape.append(' ').append(tooNarrow ? 'w' : letter);
    }
    return Mesh.parse(shape.append(random.nextBoolean() ? " m2" : " c").toString());
  }

  public static ChipDesign chip(Mesh mesh, boolean modulated, Random random) {
    ChipDesign chip = ChipDesign.of(mesh);
    if (!modulated) {
      chip = random.nextBoolean() ? chip.switched() : chip.lit(0, mesh.inputs() - 1);
    }
    if (random.nextInt(3) == 0) {
      chip =
          chip.with(Budget.Key.COUPLER_LOSS_DB, 0.3)
              .with(Budget.Key.SHIFTER_LOSS_DB, 0.1)
              .with(Budget.Key.LASER_MILLIWATTS, 0.01);
    }
    return chip.with(
        List.of(
                Nonlinearities.graphene(),
                Nonlinearities.graphene(),
                Nonlinearities.electroOptic(0.1, 0.01, 1),
                Nonlinearities.selfPhaseModulation(0.004))
            .get(random.nextInt(4)));
  }

  public static Network network(Random random) {
    int order = 2 + random.nextInt(3);
    if (random.nextInt(14) == 0) {
      return Networks.linear(order);
    }
    Feed feed = List.of(Feed.values()).get(Math.max(0, random.nextInt(6) - 1));
    feed = random.nextInt(4) == 0 ? Feed.PHASES : feed;
    boolean free = feed == Feed.LINEAR || feed.setsPhases();
    int inputs = free ? order + random.nextInt(6) : order * (order + 1) / 2;
    ChipDesign chip =
        chip(mesh(inputs, order, random), feed != Feed.PHASES || random.nextBoolean(), random);
    if (random.nextInt(3) == 0) {
      Nonlinearity.Parameter first = chip.nonlinearity().parameters().get(0);
      chip = chip.with(chip.nonlinearity().trained(first.name(), 0, 1.2 * first.value()));
    }
    // Other sizes than a matrix's, on both sides of a vector's worth of features.
    int features =
        free && random.nextInt(3) == 0 ? 14 + random.nextInt(5) : order * (order + 1) / 2;
    Network network =
        Network.of(features, order, chip)
            .with(feed)
            .with(List.of(Detector.values()).get(1 + random.nextInt(3)));
    return feed.setsPhases()
        ? network
        : network
            .with(List.of(Encoding.values()).get(random.nextInt(feed == Feed.LINEAR ? 3 : 2)))
            .withFieldLimit(random.nextBoolean() ? 2 : Double.POSITIVE_INFINITY);
  }

  public static Hardware hardware(ChipDesign chip, Random random) {
    double[] arms = new double[2 * chip.arms()];
    for (int i = 0; i < arms.length; i++) {
      arms[i] = i % 2 == 0 ? random.nextDouble(0.7, 1.1) : random.nextDouble(-0.4, 0.4);
    }
    Hardware hardware =
        Hardware.IDEAL.withArms(arms).withSource(0, 0.125, 0.3).withSource(1, 0.0625, -1);
    if (chip.heaters() > 0 && random.nextBoolean()) {
      hardware = hardware.withStuckHeater(random.nextInt(chip.heaters()), 0.75);
    }
    if (chip.nonlinearElements() > 1) {
      double[] values = chip.nonlinearity().values();
      values[0] *= 0.5;
      hardware = hardware.withElement(1, values);
    }
    return hardware;
  }

  public static Parameters parameters(Network network, Random random) {
    Parameters parameters = Parameters.neutral(network);
    for (Part part : Part.values()) {
      double bound = part == Part.PHASES ? 20 : 1;
      parameters =
          parameters.with(part, random.doubles(part.size(network), -bound, bound).toArray());
    }
    // The laser's intensity of 256 needs a small ratio, or the targets would count for nothing.
    return parameters
        .with(Part.GAINS, 3)
        .with(Part.LOG_OUTPUT_RATIO, network.feed().setsPhases() ? -4 : 0.3);
  }

  public static float[][] rows(int rows, int columns, Random random) {
    float[][] values = new float[rows][columns];
    for (float[] row : values) {
      for (int i = 0; i < columns; i++) {
        row[i] = random.nextFloat(-2, 2);
      }
    }
    return values;
  }
}
