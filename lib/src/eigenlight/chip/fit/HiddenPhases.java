package eigenlight.chip.fit;

import com.google.common.collect.Lists;
import eigenlight.io.InputException;
import eigenlight.optics.ChipDesign;
import eigenlight.optics.Section;
import eigenlight.optics.Section.Arm;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The changes of phase that no detector sees, found from the design. Immutable.
 *
 * <p>Waveguides that are joined with no shifter between them form a region, and the light in one
 * region can turn by any common phase, if the heaters into and out of it make up for that. So the
 * regions are a graph's nodes and the heaters its edges. The heaters of a spanning tree are
 * <i>spare</i>: each can stay as it is while the others follow it. A heater that lies on no loop,
 * that no light reaches, or whose light reaches no meter, is not seen at all.
 */
public final class HiddenPhases {
  private static final int UNLIT = -1;

  /** For each heater, the regions before and after it, or UNLIT. */
  private final int[] before;

  private final int[] after;

  /** For each source, its region or UNLIT. */
  private final int[] sources;

  private final boolean[] spare;
  private final boolean[] seen;

  /** The spare heaters in an order that reaches out from each tree's root. */
  private final List<Branch> branches = new ArrayList<>();

  private int nodes;

  /** A spare heater, and whether the way out from the root runs with the light. */
  private record Branch(int heater, boolean forwards) {}

  /**
   * Finds the regions, and chooses the spare heaters.
   *
   * @param lit each set of inputs that are lit together
   * @param candidates the heaters that may be made spare, with the most wanted first
   */
  public HiddenPhases(ChipDesign design, Collection<List<Integer>> lit, List<Integer> candidates) {
    before = new int[design.heaters()];
    after = new int[design.heaters()];
    sources = new int[design.sources()];
    spare = new boolean[design.heaters()];
    seen = new boolean[design.heaters()];
    findRegions(design, lit);
    Partition joined = new Partition(nodes);
    List<Integer> tree = new ArrayList<>();
    for (int heater : candidates) {
      if (before[heater] != UNLIT && joined.join(before[heater], after[heater])) {
        spare[heater] = true;
        tree.add(heater);
      }
    }
    orderOutwards(tree);
    for (int heater = 0; heater < seen.length; heater++) {
      seen[heater] = before[heater] != UNLIT && liesOnALoop(heater);
    }
  }

  public static HiddenPhases of(ChipDesign design, Collection<List<Integer>> lit) {
    return new HiddenPhases(design, lit, IntStream.range(0, design.heaters()).boxed().toList());
  }

  /** Whether this heater, moved alone, changes any power. */
  public boolean isSeen(int heater) {
    return seen[heater];
  }

  /**
   * Whether these inputs were lit, and their phases linked by being lit together or with others.
   */
  public boolean areCoherent(List<Integer> inputs) {
    return inputs.stream()
        .allMatch(k -> sources[k] != UNLIT && sources[k] == sources[inputs.get(0)]);
  }

  /** Whether the other heaters can stand in for it. */
  public boolean isSpare(int heater) {
    return spare[heater] || before[heater] == UNLIT;
  }

  /** The change of phases that the detectors see as this one, and that moves no spare heater. */
  public double[] withoutSpares(double[] changes) {
    InputException.require(changes.length == spare.length, "each heater needs one change");
    double[] turns = new double[nodes];
    for (Branch branch : branches) {
      int h = branch.heater;
      if (branch.forwards) {
        turns[after[h]] = turns[before[h]] - changes[h];
      } else {
        turns[before[h]] = turns[after[h]] + changes[h];
      }
    }
    double[] moved = new double[changes.length];
    Arrays.setAll(moved, h -> isSpare(h) ? 0 : changes[h] + turns[after[h]] - turns[before[h]]);
    return moved;
  }

  private void findRegions(ChipDesign design, Collection<List<Integer>> lit) {
    nodes = design.sources() + design.sections().stream().mapToInt(Section::outputs).sum();
    Partition regions = new Partition(nodes);
    boolean[] bright = new boolean[nodes];
    for (List<Integer> inputs : lit) {
      List<Integer> fed =
          design.hasModulators() ? IntStream.range(0, design.sources()).boxed().toList() : inputs;
      for (int source : fed) {
        bright[Objects.checkIndex(source, sources.length)] = true;
        regions.join(source, fed.get(0));
      }
    }
    Arrays.setAll(sources, source -> bright[source] ? regions.root(source) : UNLIT);
    Arrays.fill(before, UNLIT);
    boolean[] metered = leadToAMeter(design);
    int first = 0;
    for (Section section : design.sections()) {
      int next = first + section.inputs();
      for (int channel = 0; channel < section.inputs(); channel++) {
        if (!bright[first + channel] || !metered[first + channel]) {
          continue;
        }
        List<Integer> targets = targets(section, channel).filter(to -> metered[next + to]).toList();
        for (int target : targets) {
          bright[next + target] = true;
          regions.join(next + target, next + targets.get(0));
        }
        int shifter = section.shifted().indexOf(channel);
        if (shifter < 0) {
          regions.join(first + channel, next + targets.get(0));
        } else {
          before[section.heaters().get(shifter)] = first + channel;
          after[section.heaters().get(shifter)] = next + targets.get(0);
        }
      }
      first = next;
    }
    Arrays.setAll(after, h -> before[h] == UNLIT ? UNLIT : regions.root(after[h]));
    Arrays.setAll(before, h -> before[h] == UNLIT ? UNLIT : regions.root(before[h]));
  }

  /** For each waveguide, whether any of its light can reach a port. */
  private boolean[] leadToAMeter(ChipDesign design) {
    boolean[] metered = new boolean[nodes];
    Arrays.fill(metered, nodes - design.ports(), nodes, true);
    int end = nodes;
    for (Section section : Lists.reverse(design.sections())) {
      int next = end - section.outputs();
      for (int channel = 0; channel < section.inputs(); channel++) {
        metered[next - section.inputs() + channel] =
            targets(section, channel).anyMatch(to -> metered[next + to]);
      }
      end = next;
    }
    return metered;
  }

  private static Stream<Integer> targets(Section section, int channel) {
    return section.arms().isEmpty()
        ? Stream.of(channel)
        : section.armsOf(channel).stream().filter(arm -> !arm.isLost()).map(Arm::target);
  }

  private void orderOutwards(List<Integer> tree) {
    boolean[] reached = new boolean[nodes];
    while (!tree.isEmpty()) {
      int left = tree.size();
      for (int h : List.copyOf(tree)) {
        if (reached[before[h]] || reached[after[h]]) {
          branches.add(new Branch(h, reached[before[h]]));
          reached[before[h]] = true;
          reached[after[h]] = true;
          tree.remove(Integer.valueOf(h));
        }
      }
      if (tree.size() == left) {
        reached[after[tree.get(0)]] = true;
      }
    }
  }

  private boolean liesOnALoop(int heater) {
    Partition others = new Partition(nodes);
    for (int h = 0; h < before.length; h++) {
      if (h != heater && before[h] != UNLIT) {
        others.join(before[h], after[h]);
      }
    }
    return others.root(before[heater]) == others.root(after[heater]);
  }
}
