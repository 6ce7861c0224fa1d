package eigenlight.optics;

import eigenlight.optics.Schematic.Component;
import eigenlight.optics.Schematic.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The paper's modulator, on each input: a splitter, a shifter on each arm, and a combiner. */
final class Modulators {
  private Modulators() {}

  /** The modulators' components. Their shifters take these names, two for each input. */
  static Schematic of(List<String> shifters) {
    List<Component> components = new ArrayList<>();
    List<String> outputs = new ArrayList<>();
    for (String entrance : Schematic.entrances(shifters.size() / 2)) {
      int input = outputs.size();
      Component splitter =
          new Component(
              "modulator" + input + "_splitter", Kind.SPLITTER, List.of(entrance), -1, input);
      components.add(splitter);
      List<String> arms = new ArrayList<>();
      for (int arm = 2 * input; arm < 2 * input + 2; arm++) {
        List<String> half = List.of(splitter.output(arm % 2));
        Component shifter = new Component(shifters.get(arm), Kind.SHIFTER, half, -1, arm);
        components.add(shifter);
        arms.add(shifter.output(0));
      }
      Component combiner =
          new Component("modulator" + input + "_combiner", Kind.COMBINER, arms, -1, input);
      components.add(combiner);
      outputs.add(combiner.output(0));
    }
    return Schematic.of(outputs.size(), components, outputs);
  }

  /** The modulators, with the mesh behind them. */
  static Schematic before(Schematic mesh, List<String> shifters) {
    Schematic modulators = of(shifters);
    Map<String, String> feeds = new HashMap<>();
    for (String entrance : Schematic.entrances(mesh.inputs())) {
      feeds.put(entrance, modulators.outputs().get(feeds.size()));
    }
    return mesh.rewired(modulators.components(), feeds);
  }

  /**
   * The modulators' shifters in order, if a circuit has a modulator on every input, or else none.
   */
  static List<String> shiftersIn(Schematic whole) {
    return Schematic.of(whole.inputs(), find(whole), List.of()).heaters();
  }

  /** The mesh behind the modulators that a circuit starts with. */
  static Schematic behind(Schematic whole) {
    List<Component> modulators = find(whole);
    Map<String, String> feeds = new HashMap<>();
    for (Component component : modulators) {
      if (component.kind() == Kind.COMBINER) {
        feeds.put(component.output(0), "in" + feeds.size());
      }
    }
    List<Component> rest = new ArrayList<>(whole.components());
    rest.removeAll(Set.copyOf(modulators));
    return Schematic.of(whole.inputs(), rest, whole.outputs()).rewired(List.of(), feeds);
  }

  private static List<Component> find(Schematic whole) {
    Map<String, Component> destinations = Schematic.destinations(whole.components());
    List<Component> found = new ArrayList<>();
    for (String entrance : Schematic.entrances(whole.inputs())) {
      Component splitter = destinations.get(entrance);
      if (splitter == null || splitter.kind() != Kind.SPLITTER) {
        return List.of();
      }
      Component lower = destinations.get(splitter.output(0));
      Component upper = destinations.get(splitter.output(1));
      if (lower == null
          || upper == null
          || lower.kind() != Kind.SHIFTER
          || upper.kind() != Kind.SHIFTER) {
        return List.of();
      }
      Component combiner = destinations.get(lower.output(0));
      if (combiner == null
          || combiner.kind() != Kind.COMBINER
          || !combiner.inputs().contains(upper.output(0))) {
        return List.of();
      }
      found.addAll(List.of(splitter, lower, upper, combiner));
    }
    return found;
  }
}
