package eigenlight.optics;

import static eigenlight.io.InputException.require;
import static eigenlight.optics.Schematic.OPEN;

import eigenlight.optics.Schematic.Component;
import eigenlight.optics.Schematic.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a netlist into slices, from the inputs on. Each slice takes all the components of one kind
 * that light has reached, with the shifters just before them, and each component lies midway
 * between the channels that feed it. So a mesh's netlist falls back into the mesh's columns.
 *
 * <p>The result does not depend on the order of the instances. Stored twins and models number their
 * arms by it, so it must never change.
 */
final class NetlistLayout {
  /** As many as the largest shape has: two for each column of MZIs, and its last shifters. */
  private static final int MAX_SLICES = 2 * Mesh.MAX_LAYERS + 1;

  private final Map<String, Component> destinations;
  private final Set<String> outputs;
  private final List<Slice> slices = new ArrayList<>();
  private List<String> channels;
  private int arms;

  private NetlistLayout(Schematic schematic) {
    destinations = Schematic.destinations(schematic.components());
    outputs = Set.copyOf(schematic.outputs());
    channels = Schematic.entrances(schematic.inputs());
  }

  static List<Slice> of(Schematic schematic) {
    NetlistLayout layout = new NetlistLayout(schematic);
    layout.addDarkChannels(schematic.components());
    while (layout.addNextSlice()) {
      require(layout.slices.size() <= MAX_SLICES, "a netlist is at most " + MAX_SLICES + " deep");
    }
    layout.leadTo(schematic.outputs());
    return List.copyOf(layout.slices);
  }

  // A component or output that nothing feeds needs a channel of its own, or no slice would ever
  // reach it.
  private void addDarkChannels(List<Component> components) {
    List<String> wider = new ArrayList<>(channels);
    components.stream()
        .filter(component -> component.inputs().stream().allMatch(OPEN::equals))
        .map(component -> component.input(0))
        .sorted()
        .forEach(wider::add);
    IntStream.range(0, outputs.size())
        .mapToObj(Schematic::dark)
        .filter(outputs::contains)
        .forEach(wider::add);
    if (wider.size() > channels.size()) {
      add(Layer.Kind.COUPLERS, List.of(), wider);
    }
  }

  // Nonlinear elements and gains wait for all else, so that those of one layer stay together.
  private boolean addNextSlice() {
    return addLinear(Layer.Kind.COUPLERS, List.of(Kind.COUPLER))
        || addLinear(Layer.Kind.MULTIPORT, List.of(Kind.MULTIPORT))
        || addLinear(Layer.Kind.NARROW, List.of(Kind.SPLITTER, Kind.COMBINER))
        || addLinear(Layer.Kind.COUPLERS, List.of())
        || addElements(Layer.Kind.NONLINEAR, Kind.NONLINEAR)
        || addElements(Layer.Kind.GAIN, Kind.GAIN);
  }

  /** Adds the shifters, and after them the given kinds in turn. With no kinds, shifters will do. */
  private boolean addLinear(Layer.Kind slice, List<Kind> kinds) {
    // How far across the chip each waveguide lies that is within this slice's reach.
    Map<String, Double> across = new LinkedHashMap<>();
    for (int channel = 0; channel < channels.size(); channel++) {
      across.put(channels.get(channel), (double) channel);
    }
    Set<Component> shifters = reach(Kind.SHIFTER, across);
    Set<Component> couplers = new LinkedHashSet<>();
    kinds.forEach(kind -> couplers.addAll(reach(kind, across)));
    // A shifter before a coupler waits for that coupler's slice.
    for (Component shifter : List.copyOf(shifters)) {
      Component next = destinations.get(shifter.output(0));
      if (isCoupling(next) && !couplers.contains(next)) {
        shifters.remove(shifter);
        across.remove(shifter.output(0));
      }
    }
    if (kinds.isEmpty() ? shifters.isEmpty() : couplers.isEmpty()) {
      return false;
    }
    Set<Component> taken = new LinkedHashSet<>(shifters);
    taken.addAll(couplers);
    List<String> leaving =
        across.entrySet().stream()
            .sorted(Map.Entry.comparingByValue())
            .map(Map.Entry::getKey)
            .filter(each -> outputs.contains(each) || leadsPast(each, taken))
            .toList();
    List<Component> placed = new ArrayList<>();
    for (Component component : taken) {
      int channel = across.getOrDefault(component.output(0), 0.0).intValue();
      placed.add(component.at(slices.size(), channel));
    }
    placed.sort(Comparator.comparing(Component::kind).thenComparing(Component::channel));
    add(slice, placed, leaving);
    return true;
  }

  /** The components of one kind whose inputs are all within reach. Their outputs then are too. */
  private Set<Component> reach(Kind kind, Map<String, Double> across) {
    Set<Component> reached = new LinkedHashSet<>();
    for (String waveguide : across.keySet()) {
      Component next = destinations.get(waveguide);
      if (next != null
          && next.kind() == kind
          && next.inputs().stream().allMatch(in -> in.equals(OPEN) || across.containsKey(in))) {
        reached.add(next);
      }
    }
    for (Component component : reached) {
      double middle =
          Wiring.every(component.inputs().size()).stream()
              .map(component::input)
              .filter(across::containsKey)
              .mapToDouble(across::get)
              .average()
              .orElseThrow();
      for (int port = 0; port < component.outputs(); port++) {
        across.put(component.output(port), middle);
      }
    }
    return reached;
  }

  private boolean leadsPast(String waveguide, Set<Component> slice) {
    return destinations.containsKey(waveguide) && !slice.contains(destinations.get(waveguide));
  }

  private static boolean isCoupling(@Nullable Component component) {
    return component != null
        && Set.of(Kind.COUPLER, Kind.MULTIPORT, Kind.SPLITTER, Kind.COMBINER)
            .contains(component.kind());
  }

  private boolean addElements(Layer.Kind slice, Kind kind) {
    List<Component> placed = new ArrayList<>();
    List<String> leaving = new ArrayList<>(channels);
    for (int channel = 0; channel < channels.size(); channel++) {
      Component next = destinations.get(channels.get(channel));
      if (next != null && next.kind() == kind) {
        placed.add(next.at(slices.size(), channel));
        leaving.set(channel, next.output(0));
      }
    }
    if (!placed.isEmpty()) {
      add(slice, placed, leaving);
    }
    return !placed.isEmpty();
  }

  // Only in a linear slice can channels cross or end.
  private void leadTo(List<String> ends) {
    if (!slices.isEmpty() && slices.get(slices.size() - 1).kind().mixes()) {
      Slice last = slices.remove(slices.size() - 1);
      add(last.kind(), last.components(), ends);
    } else if (!channels.equals(ends)) {
      add(Layer.Kind.COUPLERS, List.of(), ends);
    }
  }

  private void add(Layer.Kind kind, List<Component> components, List<String> leaving) {
    Mesh.requireWidth(leaving.size());
    arms += channels.size() * components.stream().mapToInt(Component::outputs).max().orElse(1);
    require(arms <= Hardware.MAX_INDEX, "a netlist this wide and deep is too large to simulate");
    slices.add(new Slice(slices.size(), kind, components, leaving));
    channels = leaving;
  }
}
