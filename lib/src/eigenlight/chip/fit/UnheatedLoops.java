package eigenlight.chip.fit;

import eigenlight.optics.ChipDesign;
import eigenlight.optics.Layer.Kind;
import eigenlight.optics.Section;
import eigenlight.optics.Section.Arm;
import java.util.ArrayList;
import java.util.List;

/**
 * Finds the waveguides whose fixed phase a twin needs as a parameter. Every waveguide has one, but
 * most can be pushed along the light's paths until a heater's offset takes them up. That fails only
 * where two paths with no heater on them part and meet again. So one waveguide on each such loop
 * keeps its phase, and the twin stays as near to the drawing as the chip allows.
 */
final class UnheatedLoops {
  private UnheatedLoops() {}

  /** For each loop, the arms that the light of one of its waveguides takes. */
  static List<List<Integer>> closingArms(ChipDesign design) {
    // A channel is two nodes, before and after its shifter. Node 0 is the laser.
    int nodes = 1 + design.sections().stream().mapToInt(s -> 2 * s.inputs()).sum() + design.ports();
    Partition joined = new Partition(nodes);
    boolean[] lit = new boolean[nodes];
    for (int source = 0; source < design.sources(); source++) {
      lit[1 + source] = design.isSwitched() || design.sourceField(source) != 0;
      joined.join(0, lit[1 + source] ? 1 + source : 0);
    }
    List<List<Integer>> closing = new ArrayList<>();
    int first = 1;
    for (Section section : design.sections()) {
      int next = first + 2 * section.inputs();
      for (int channel = 0; channel < section.inputs(); channel++) {
        int from = first + channel + (section.shifted().contains(channel) ? section.inputs() : 0);
        if (lit[first + channel] && section.arms().isEmpty()) {
          lit[next + channel] = true;
          joined.join(from, next + channel);
        }
        List<Integer> loopArms = new ArrayList<>();
        for (int side = 0; lit[first + channel] && side < section.armsPerChannel(); side++) {
          Arm arm = section.armsOf(channel).get(side);
          lit[next + arm.target()] |= !arm.isLost();
          if (!arm.isLost() && !joined.join(from, next + arm.target())) {
            loopArms.add(section.armNumber(channel, side));
          }
        }
        closing.addAll(waveguides(section, channel, loopArms));
      }
      first = next;
    }
    return closing;
  }

  /**
   * Between junctions each arm is a waveguide. Within a coupler the arms' phases are known, so only
   * the waveguide into it counts, if all of its arms close loops. A multiport's matrix is fitted,
   * and takes up any phase.
   */
  private static List<List<Integer>> waveguides(Section section, int channel, List<Integer> arms) {
    if (section.kind() == Kind.MULTIPORT || arms.isEmpty()) {
      return List.of();
    } else if (section.couplers().isEmpty()) {
      return arms.stream().map(List::of).toList();
    }
    long paths = section.armsOf(channel).stream().filter(arm -> !arm.isLost()).count();
    return arms.size() == paths ? List.of(arms) : List.of();
  }
}
