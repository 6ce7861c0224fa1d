package eigenlight.engine;

import eigenlight.optics.Encoding;
import eigenlight.optics.Feed;
import eigenlight.optics.Hardware;
import eigenlight.optics.Layer.Kind;
import eigenlight.optics.Network;
import eigenlight.optics.Section;
import java.util.ArrayList;
import java.util.List;

/**
 * A network's stages from features to output fields, with each run of shared linear sections
 * collapsed to a matrix where that is cheaper.
 */
final class Pipeline {
  // Rough costs in multiply-adds: a channel's passes through a section, and summing an entry.
  private static final int CHANNEL_COST = 50;
  private static final int ENTRY_COST = 24 * Lanes.COUNT;

  final Stage chain;

  /** The rows of the tile that the chain ends with. */
  int outputRows;

  private final Workspace work;
  private final Network network;
  private final Circuit circuit;
  private final List<Section> sections;

  /**
   * With {@code skips}, a skip connection bridges each block that ends in a nonlinear layer at the
   * width that it began with.
   */
  Pipeline(
      Workspace work,
      Network network,
      Circuit circuit,
      List<Stage> entrance,
      int batchSize,
      boolean skips) {
    this.work = work;
    this.network = network;
    this.circuit = circuit;
    sections = circuit.sections;
    boolean linearEntrance = network.feed() == Feed.LINEAR && entrance.size() == 1 && !skips;
    int next = linearEntrance ? runEnd(0) : 0;
    List<Stage> stages = new ArrayList<>(entrance);
    outputRows = rowsNeeded(next);
    if (linearEntrance) {
      stages.set(0, linearFeed(work, network, circuit.stages.subList(0, next), outputRows));
    }
    while (next < sections.size()) {
      int blockStart = next;
      List<Stage> block = new ArrayList<>();
      do {
        next = addStages(block, next, batchSize);
      } while (next < sections.size() && !isNonlinear(next - 1));
      int width = sections.get(next - 1).outputs();
      // Shifters that are fed turn their input in place, which leaves nothing to bridge.
      boolean bridged =
          skips
              && network.feed() != Feed.PHASES
              && next - blockStart > 1
              && isNonlinear(next - 1)
              && sections.get(blockStart).layer() >= 0
              && sections.get(blockStart).inputs() == width;
      stages.addAll(bridged ? List.of(new SkipStage(work, new Chain(block), width)) : block);
    }
    chain = new Chain(stages);
  }

  /** The stages from features to the fields at the mesh's inputs, for a feed that sets fields. */
  static List<Stage> fieldFeed(Workspace work, Network network, Hardware hardware) {
    List<Stage> stages = new ArrayList<>();
    stages.add(
        network.feed() == Feed.LINEAR
            ? linearFeed(work, network, List.of(), 2 * work.chip.inputs())
            : new ChannelFeed(work, network));
    if (network.encoding() == Encoding.INTENSITY) {
      stages.add(new RootStage(work, network));
    }
    if (Double.isFinite(network.fieldLimit()) || hardware.hasSources()) {
      stages.add(new ClipStage(work, network.fieldLimit(), hardware));
    }
    return stages;
  }

  // The linear layer and the mesh's first sections, as one matrix.
  private static Stage linearFeed(Workspace work, Network network, List<Stage> after, int rows) {
    List<Stage> run = new ArrayList<>(List.of(new LinearFeed(work, network)));
    run.addAll(after);
    return new DenseStage(work, new Chain(run), network.features() + 1, rows, true);
  }

  // Adds the section at start, or the whole shared run there, and returns what follows.
  private int addStages(List<Stage> stages, int start, int batchSize) {
    int end = Math.max(runEnd(start), start + 1);
    List<Stage> run = circuit.stages.subList(start, end);
    int inRows = 2 * sections.get(start).inputs();
    long sectionwise = 0;
    for (Section section : sections.subList(start, end)) {
      sectionwise += (long) CHANNEL_COST * section.arms().size() / 2;
    }
    long entries = (long) inRows * rowsNeeded(end);
    long collapsed =
        (3L * batchSize + ENTRY_COST) * entries + sectionwise * Lanes.roundUp(inRows, Tiles.ROW);
    if (circuit.isShared(sections.get(start))
        && inRows <= work.tileSamples
        && collapsed < sectionwise * batchSize) {
      outputRows = rowsNeeded(end);
      stages.add(new DenseStage(work, new Chain(run), inRows, outputRows, false));
    } else {
      outputRows = 2 * sections.get(end - 1).outputs();
      stages.addAll(run);
    }
    return end;
  }

  private int runEnd(int start) {
    int end = start;
    while (end < sections.size() && circuit.isShared(sections.get(end))) {
      end++;
    }
    return end;
  }

  private boolean isNonlinear(int section) {
    return sections.get(section).kind() == Kind.NONLINEAR;
  }

  // After the last section only the ports with a detector matter.
  private int rowsNeeded(int end) {
    if (end == 0) {
      return 2 * work.chip.inputs();
    }
    return 2 * (end == sections.size() ? network.detectors() : sections.get(end - 1).outputs());
  }
}
