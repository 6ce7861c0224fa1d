package eigenlight.optics;

import eigenlight.io.InputException;
import eigenlight.io.Names;
import java.util.Arrays;

/** A value for each of a network's parameters, in single precision. Immutable. */
public final class Parameters {
  private final Network network;
  private final float[] values;

  private Parameters(Network network, float[] values) {
    this.network = network;
    this.values = Arrays.copyOf(values, count(network));
  }

  /** Zero everywhere, but for port scales, a mean intensity and gains of 1. */
  public static Parameters neutral(Network network) {
    return new Parameters(network, new float[0])
        .with(Part.PORT_SCALES, 1)
        .with(Part.MEAN_INTENSITY, 1)
        .with(Part.GAINS, 1);
  }

  /** From all values end to end, in the order of {@link Part}. */
  public static Parameters of(Network network, float[] flat) {
    InputException.require(
        flat.length == count(network),
        "the network has " + count(network) + " parameters, not " + flat.length);
    return new Parameters(network, flat);
  }

  public Network network() {
    return network;
  }

  public double[] get(Part part) {
    int start = part.start(network);
    double[] copy = new double[part.size(network)];
    for (int i = 0; i < copy.length; i++) {
      copy[i] = values[start + i];
    }
    return copy;
  }

  /** One value of the flat vector. */
  public float at(int index) {
    return values[index];
  }

  public Parameters with(Part part, double[] replacement) {
    int size = part.size(network);
    if (replacement.length != size) {
      throw new InputException(
          Names.of(part) + " needs " + size + " numbers, not " + replacement.length);
    }
    Parameters copy = new Parameters(network, values);
    int start = part.start(network);
    for (int i = 0; i < size; i++) {
      copy.values[start + i] = (float) replacement[i];
    }
    return copy;
  }

  /** Sets a whole part to one value. */
  public Parameters with(Part part, double value) {
    double[] all = new double[part.size(network)];
    Arrays.fill(all, value);
    return with(part, all);
  }

  /** All values end to end, in the order of {@link Part}. */
  public float[] flat() {
    return values.clone();
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Parameters that
        && network.equals(that.network)
        && Arrays.equals(values, that.values);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(values);
  }

  @Override
  public String toString() {
    return values.length + " parameters of a " + network;
  }

  private static int count(Network network) {
    return Part.GAINS.start(network) + Part.GAINS.size(network);
  }
}
