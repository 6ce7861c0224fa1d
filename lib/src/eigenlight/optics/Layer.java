package eigenlight.optics;

/**
 * One step along a mesh. In the four mixing layers each channel passes one phase shifter and then
 * splits into two arms, a lower and an upper one.
 */
public enum Layer {
  /** n to n−1: {@code out[j] = (z[j] + z[j+1]) / 2}. The two outer arms are lost. */
  NARROW,
  /** n to n+1: the same, with a dark channel added on each side. */
  WIDEN,
  /** Lossless 50:50 couplers on channels (0, 1), (2, 3) …: {@code (a + ib, ia + b) / √2}. */
  COUPLE_EVEN,
  /** The same on channels (1, 2), (3, 4) …. A channel with no partner passes through. */
  COUPLE_ODD,
  /** A saturable absorber on every channel: see {@link Absorber}. */
  ABSORBER,
  /** An amplifier that multiplies every intensity by β. */
  GAIN;

  /** Where an arm ends, and the complex factor that it applies to the field. */
  public record Arm(int target, double re, double im) {}

  /** Whether the layer has phase shifters, one for each channel that enters it. */
  public boolean mixes() {
    return this != ABSORBER && this != GAIN;
  }

  public int widthAfter(int width) {
    return this == NARROW ? width - 1 : this == WIDEN ? width + 1 : width;
  }

  /** A channel's lower (side 0) or upper (side 1) arm. One that is lost has the factor 0. */
  public Arm arm(int width, int channel, int side) {
    Arm lost = new Arm(0, 0, 0);
    if (this == NARROW || this == WIDEN) {
      int target = channel + side - (this == NARROW ? 1 : 0);
      return target >= 0 && target < widthAfter(width) ? new Arm(target, 0.5, 0) : lost;
    }
    int pair = channel - ((channel + (this == COUPLE_ODD ? 1 : 0)) & 1);
    if (!mixes() || pair < 0 || pair + 1 >= width) {
      return side == 0 ? new Arm(channel, 1, 0) : lost;
    }
    double half = Math.sqrt(0.5);
    return pair + side == channel ? new Arm(channel, half, 0) : new Arm(pair + side, 0, half);
  }
}
