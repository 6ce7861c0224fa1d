package eigenlight.optics;

import eigenlight.io.InputException;
import java.util.ArrayList;
import java.util.List;

/**
 * One step along a mesh.
 *
 * @param pairs for couplers and MZIs, the lower channel k of each pair (k, k+1) that they join
 */
public record Layer(Kind kind, List<Integer> pairs) {
  public static final Layer NARROW = new Layer(Kind.NARROW, List.of());
  public static final Layer WIDEN = new Layer(Kind.WIDEN, List.of());
  public static final Layer MULTIPORT = new Layer(Kind.MULTIPORT, List.of());
  public static final Layer NONLINEAR = new Layer(Kind.NONLINEAR, List.of());
  public static final Layer GAIN = new Layer(Kind.GAIN, List.of());

  /** What a layer does, and its letter in a mesh's shape. */
  public enum Kind {
    /** A shifter on every channel, then {@code out[j] = (z[j] + z[j+1]) / 2}: one channel fewer. */
    NARROW('n'),
    /** The same with a dark channel added on each side: one channel more. */
    WIDEN('w'),
    /** A shifter on every channel, then 50:50 couplers: {@code (a + ib, ia + b) / √2}. */
    COUPLERS('c'),
    /** Mach–Zehnder interferometers of two couplers and two shifters, as the chip's cell says. */
    MZIS('m'),
    /** A shifter on every channel, then one coupler that joins them all, such as an MMI. */
    MULTIPORT('u'),
    /** The chip's {@link Nonlinearity} on every channel. */
    NONLINEAR('a'),
    /** An amplifier that multiplies every intensity by β. */
    GAIN('g');

    final char letter;

    Kind(char letter) {
      this.letter = letter;
    }

    /** Whether the layer is made of phase shifters and passive couplers. */
    public boolean mixes() {
      return this != NONLINEAR && this != GAIN;
    }

    boolean joinsPairs() {
      return this == COUPLERS || this == MZIS;
    }
  }

  public Layer {
    pairs = List.copyOf(pairs);
    int free = 0;
    for (int pair : pairs) {
      if (!kind.joinsPairs() || pair < free) {
        throw new InputException(
            "only couplers and MZIs join pairs, which must rise and not overlap, unlike " + pairs);
      }
      free = pair + 2;
    }
  }

  /** Couplers or MZIs on every pair of channels, from channel {@code first} up. */
  static Layer filled(Kind kind, int first, int width) {
    List<Integer> pairs = new ArrayList<>();
    for (int pair = first; pair + 1 < width; pair += 2) {
      pairs.add(pair);
    }
    return new Layer(kind, pairs);
  }

  public boolean mixes() {
    return kind.mixes();
  }

  void requireFits(int width) {
    if (!pairs.isEmpty() && pairs.get(pairs.size() - 1) + 1 >= width) {
      throw new InputException("the pairs " + pairs + " do not fit " + width + " channels");
    }
    InputException.require(
        kind != Kind.MULTIPORT || width <= Mesh.MAX_MULTIPORT_WIDTH,
        "a multiport coupler joins at most " + Mesh.MAX_MULTIPORT_WIDTH + " channels");
  }

  int widthAfter(int width) {
    return kind == Kind.NARROW ? width - 1 : kind == Kind.WIDEN ? width + 1 : width;
  }

  int phases(int width) {
    return kind == Kind.MZIS ? 2 * pairs.size() : mixes() ? width : 0;
  }
}
