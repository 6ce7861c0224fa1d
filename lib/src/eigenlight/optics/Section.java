package eigenlight.optics;

import java.util.List;

/**
 * One slice across a chip, which is all that a simulation needs to know of it. In a linear section
 * some channels pass a phase shifter, and then every channel splits into arms that are summed.
 *
 * @param layer the mesh's layer that it belongs to, or −1 for the input modulators. A column of
 *     MZIs is two sections.
 * @param shifted the channels that have a shifter, whose heaters count up from {@code firstHeater}
 * @param arms the same number for each channel, from channel 0 up, which count up from {@code
 *     firstArm}
 * @param firstElement for a nonlinear section, the number of channel 0's nonlinear element
 */
public record Section(
    int layer,
    Layer.Kind kind,
    int inputs,
    int outputs,
    List<Integer> shifted,
    List<Arm> arms,
    int firstHeater,
    int firstArm,
    int firstElement) {
  /** A path between two channels, and its complex factor on the field, losses included. */
  public record Arm(int source, int target, double re, double im) {
    /** Whether it leads nowhere, as the outer arms of a narrowing layer do. */
    public boolean isLost() {
      return re == 0 && im == 0;
    }
  }

  public Section {
    shifted = List.copyOf(shifted);
    arms = List.copyOf(arms);
  }

  /** Two, the lower and the upper one, except in a multiport coupler. */
  public int armsPerChannel() {
    return arms.size() / inputs;
  }
}
