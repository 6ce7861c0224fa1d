package eigenlight.optics;

import static eigenlight.optics.Schematic.OPEN;

import eigenlight.io.Names;
import eigenlight.optics.ChipDesign.Cell;
import eigenlight.optics.Schematic.Component;
import eigenlight.optics.Schematic.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Writes a shape out as components. What each layer and each cell means stands only here. */
final class ShapeLayout {
  private final List<Slice> slices = new ArrayList<>();
  private final List<String> shifterNames;
  private final Map<Kind, Integer> counts = new EnumMap<>(Kind.class);

  /** The components of the slice in hand, and each channel's waveguide after them. */
  private final List<Component> components = new ArrayList<>();

  private List<String> channels;
  private int layer;

  private ShapeLayout(int inputs, List<String> shifters) {
    channels = Schematic.entrances(inputs);
    shifterNames = shifters;
  }

  /** The shifters take these names, layer by layer. */
  static List<Slice> of(Mesh mesh, Cell cell, ChipDesign.Arm arm, List<String> shifters) {
    ShapeLayout layout = new ShapeLayout(mesh.inputs(), shifters);
    List<Layer> layers = mesh.layers();
    for (int i = 0; i < layers.size(); i++) {
      layout.layer = i;
      if (layers.get(i).kind() != Layer.Kind.MZIS) {
        layout.add(layers.get(i));
        continue;
      }
      layout.addMzis(layers.get(i).pairs(), cell, arm == ChipDesign.Arm.UPPER ? 1 : 0);
      // Shifters after the MZIs share a slice with the next column's couplers, if there is one.
      boolean lastColumn = i + 1 == layers.size() || layers.get(i + 1).kind() != Layer.Kind.MZIS;
      if (lastColumn && !layout.components.isEmpty()) {
        layout.endSlice(Layer.Kind.MZIS);
      }
    }
    return layout.slices;
  }

  private void add(Layer next) {
    int width = channels.size();
    List<Integer> all = Wiring.every(width);
    if (next.mixes()) {
      shift(all, 0);
    }
    switch (next.kind()) {
      case NARROW, WIDEN -> merge(next.kind() == Layer.Kind.WIDEN);
      case MULTIPORT -> place(Kind.MULTIPORT, List.of(0), width);
      case NONLINEAR -> place(Kind.NONLINEAR, all, 1);
      case GAIN -> place(Kind.GAIN, all, 1);
      default -> place(Kind.COUPLER, next.pairs(), 2);
    }
    endSlice(next.kind());
  }

  // The arm is 0 for each pair's lower channel, and 1 for its upper one.
  private void addMzis(List<Integer> pairs, Cell cell, int arm) {
    if (cell == Cell.BEFORE) {
      shift(pairs, arm);
    }
    place(Kind.COUPLER, pairs, 2);
    endSlice(Layer.Kind.MZIS);
    if (cell == Cell.SYMMETRIC) {
      shift(pairs, 0);
      shift(pairs, 1);
    } else {
      shift(pairs, arm);
    }
    place(Kind.COUPLER, pairs, 2);
    endSlice(Layer.Kind.MZIS);
    if (cell == Cell.AFTER) {
      shift(pairs, arm);
    }
  }

  // Every channel splits in two, and neighbouring halves join. To widen, the outer halves join too,
  // each with an open input.
  private void merge(boolean widens) {
    List<String> halves = new ArrayList<>();
    for (int channel = 0; channel < channels.size(); channel++) {
      Component splitter = component(Kind.SPLITTER, channel, List.of(channels.get(channel)));
      Collections.addAll(halves, splitter.output(0), splitter.output(1));
    }
    halves.add(0, OPEN);
    halves.add(OPEN);
    channels = new ArrayList<>();
    int skipped = widens ? 0 : 2;
    for (int i = skipped; i < halves.size() - skipped; i += 2) {
      channels.add(component(Kind.COMBINER, channels.size(), halves.subList(i, i + 2)).output(0));
    }
  }

  private void shift(List<Integer> places, int offset) {
    for (int place : places) {
      int channel = place + offset;
      channels.set(
          channel, component(Kind.SHIFTER, channel, List.of(channels.get(channel))).output(0));
    }
  }

  // Lays a component across `width` channels, from each of these up.
  private void place(Kind kind, List<Integer> firsts, int width) {
    for (int first : firsts) {
      Component placed = component(kind, first, channels.subList(first, first + width));
      for (int port = 0; port < width; port++) {
        channels.set(first + port, placed.output(port));
      }
    }
  }

  private Component component(Kind kind, int channel, List<String> inputs) {
    int number = counts.getOrDefault(kind, 0);
    counts.put(kind, number + 1);
    String name = kind == Kind.SHIFTER ? shifterNames.get(number) : Names.of(kind) + number;
    Component component = new Component(name, kind, inputs, layer, channel);
    components.add(component);
    return component;
  }

  private void endSlice(Layer.Kind kind) {
    slices.add(new Slice(layer, kind, components, channels));
    components.clear();
  }
}
