package eigenlight.optics;

import eigenlight.io.Names;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One slice across a chip, which is all that a simulation needs to know of it. In a linear section
 * some channels pass a phase shifter, and then every channel splits into arms that are summed.
 *
 * <p>Waveguides may cross and may end, so a channel's number can change within a linear section.
 * Unless every output is watched in its own order, a last section leads the watched ones to the
 * ports.
 *
 * @param layer the mesh's layer that it belongs to. That is −1 for the input modulators, and one
 *     past the last for the section that leads to the ports. A column of MZIs is two sections.
 * @param shifted the channels that have a shifter, from the lowest up
 * @param heaters the heater of each of those shifters
 * @param couplers the 2×2 or multiport couplers. A section of Y junctions has none.
 * @param arms the same number for each channel, from channel 0 up, which count up from {@code
 *     firstArm}
 * @param elements the channels that have a nonlinear element or a gain, from the lowest up
 * @param firstElement the number of the first of those nonlinear elements
 */
public record Section(
    int layer,
    Layer.Kind kind,
    int inputs,
    int outputs,
    List<Integer> shifted,
    List<Integer> heaters,
    List<Coupler> couplers,
    List<Arm> arms,
    List<Integer> elements,
    int firstArm,
    int firstElement) {
  /** In place of a channel, for a coupler's port that no waveguide is joined to. */
  public static final int OPEN = -1;

  /** A path between two channels, and its complex factor on the field, losses included. */
  public record Arm(int source, int target, double re, double im) {
    /** Whether it leads nowhere, as the outer arms of a narrowing layer do. */
    public boolean isLost() {
      return re == 0 && im == 0;
    }
  }

  /**
   * The channel at each port of a coupler, or {@link #OPEN}. The light from input i to output k
   * takes side k of that input's channel. In a 2×2 coupler it crosses over if i and k differ. A
   * channel that enters no coupler passes by on its side 0.
   */
  public record Coupler(List<Integer> inputs, List<Integer> outputs) {}

  public Section {
    shifted = List.copyOf(shifted);
    heaters = List.copyOf(heaters);
    couplers = List.copyOf(couplers);
    arms = List.copyOf(arms);
    elements = List.copyOf(elements);
  }

  /** Two, the lower and the upper one, except beside a multiport coupler. */
  public int armsPerChannel() {
    return arms.size() / inputs;
  }

  /** One channel's arms, side by side. */
  public List<Arm> armsOf(int channel) {
    return arms.subList(channel * armsPerChannel(), (channel + 1) * armsPerChannel());
  }

  /** An arm's number on the whole chip, by which {@link Hardware} knows it. */
  public int armNumber(int channel, int side) {
    return firstArm + channel * armsPerChannel() + side;
  }

  Map<String, Object> toJson() {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("kind", kind.mixes() ? "linear" : Names.of(kind));
    json.put("inputs", inputs);
    json.put("outputs", outputs);
    json.put("shifted", shifted);
    json.put("heaters", heaters);
    json.put("elements", elements);
    json.put("firstArm", firstArm);
    json.put("targets", arms.stream().map(Arm::target).toList());
    json.put("re", arms.stream().map(Arm::re).toList());
    json.put("im", arms.stream().map(Arm::im).toList());
    return json;
  }
}
