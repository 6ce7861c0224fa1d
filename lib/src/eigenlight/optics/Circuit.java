package eigenlight.optics;

import java.util.ArrayList;
import java.util.List;

/** A network as stages: one for each layer, and the faster chain that training runs. */
final class Circuit {
  // Rough costs in multiply-adds: a phase shifter's passes, and summing an entry's lanes.
  private static final int PHASE_COST = 50;
  private static final int ENTRY_COST = 24 * Lanes.COUNT;

  final Taps taps;

  private final Workspace work;
  private final Hardware hardware;
  private final List<Layer> layers;
  private final int[] widths;
  private final List<Stage> perLayer = new ArrayList<>();
  private int outputRows;

  Circuit(Workspace work, Hardware hardware) {
    this.work = work;
    this.hardware = hardware;
    Mesh mesh = work.network.mesh();
    layers = mesh.layers();
    widths = mesh.widths();
    taps = new Taps(mesh.phases());
    int phases = 0;
    int absorbers = 0;
    int gains = 0;
    for (int i = 0; i < layers.size(); i++) {
      if (layers.get(i) == Layer.ABSORBER) {
        perLayer.add(new AbsorberStage(work, hardware, widths[i], absorbers));
        absorbers += widths[i];
      } else if (layers.get(i) == Layer.GAIN) {
        perLayer.add(new GainStage(work, widths[i], gains++));
      } else {
        perLayer.add(new MixStage(work, taps, hardware, layers.get(i), widths[i], phases));
        phases += widths[i];
      }
    }
  }

  /** The stage of each layer of the mesh. */
  List<Stage> perLayer() {
    return perLayer;
  }

  /** The rows of the tile that the last {@link #chain} ends with. */
  int outputRows() {
    return outputRows;
  }

  /** From a matrix's elements to the fields at the mesh's inputs. */
  Stage entrance() {
    List<Stage> stages = new ArrayList<>();
    stages.add(work.network.feed() == Feed.LINEAR ? linearFeed(0) : new ChannelFeed(work));
    if (work.network.encoding() == Encoding.INTENSITY) {
      stages.add(new RootStage(work));
    }
    if (hardware.clips(work.network)) {
      stages.add(new ClipStage(work, hardware));
    }
    return new Chain(stages);
  }

  /**
   * From elements to output fields, with each run of mixing layers collapsed where that is cheaper.
   * With {@code skips}, a skip connection bridges each block that ends in an absorber at the width
   * it began with.
   */
  Stage chain(int batchSize, boolean skips) {
    Network network = work.network;
    boolean linearEntrance =
        network.feed() == Feed.LINEAR
            && network.encoding() != Encoding.INTENSITY
            && !hardware.clips(network)
            && !skips;
    int next = linearEntrance ? runEnd(0) : 0;
    List<Stage> stages = new ArrayList<>(List.of(linearEntrance ? linearFeed(next) : entrance()));
    outputRows = linearEntrance ? rowsNeeded(next) : 2 * widths[0];
    while (next < layers.size()) {
      int blockStart = next;
      List<Stage> block = new ArrayList<>();
      do {
        next = addStages(block, next, batchSize);
      } while (next < layers.size() && layers.get(next - 1) != Layer.ABSORBER);
      boolean bridged =
          skips
              && next - blockStart > 1
              && layers.get(next - 1) == Layer.ABSORBER
              && widths[blockStart] == widths[next];
      stages.addAll(bridged ? List.of(new SkipStage(work, new Chain(block), widths[next])) : block);
    }
    return new Chain(stages);
  }

  // Adds the layer at start, or the whole run of mixing layers there, and returns what follows.
  private int addStages(List<Stage> stages, int start, int batchSize) {
    int end = Math.max(runEnd(start), start + 1);
    List<Stage> run = perLayer.subList(start, end);
    int inRows = 2 * widths[start];
    long layerwise = 0;
    for (int i = start; i < end; i++) {
      layerwise += (long) PHASE_COST * widths[i];
    }
    long entries = (long) inRows * rowsNeeded(end);
    long collapsed =
        (3 * batchSize + ENTRY_COST) * entries + layerwise * Lanes.roundUp(inRows, Tiles.ROW);
    if (layers.get(start).mixes()
        && inRows <= work.tileSamples
        && collapsed < layerwise * batchSize) {
      outputRows = rowsNeeded(end);
      stages.add(new DenseStage(work, new Chain(run), inRows, outputRows, false));
    } else {
      outputRows = 2 * widths[end];
      stages.addAll(run);
    }
    return end;
  }

  // The linear layer and the mesh's first layers, up to end, as one matrix.
  private Stage linearFeed(int end) {
    List<Stage> run = new ArrayList<>(List.of(new LinearFeed(work)));
    run.addAll(perLayer.subList(0, end));

    return new DenseStage(work, new Chain(run), work.network.elements() + 1, rowsNeeded(end), true);
  }

  private int runEnd(int start) {
    int end = start;
    while (end < layers.size() && layers.get(end).mixes()) {
      end++;
    }
    return end;
  }

  // After the last layer only the ports with a detector matter.
  private int rowsNeeded(int end) {
    return 2 * (end == layers.size() && end > 0 ? work.network.order() : widths[end]);
  }
}
