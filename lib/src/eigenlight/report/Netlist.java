package eigenlight.report;

import eigenlight.io.JsonFormat;
import eigenlight.optics.ChipDesign;
import eigenlight.optics.Layer;
import eigenlight.optics.Section;
import eigenlight.optics.Section.Arm;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tech.tablesaw.api.Table;

/**
 * A chip as components and the waveguides between them, to hand to a layout tool. A component's
 * ports are {@code in0, in1…} and {@code out0, out1…}, from the lower channel up. A port in no
 * connection needs a terminator. Immutable.
 */
public final class Netlist {
  private static final JsonFormat FORMAT = new JsonFormat("eigenlight-netlist", 1);

  /**
   * One part of the layout.
   *
   * @param kind input, dark-input, splitter, combiner, coupler, multiport, shifter, nonlinear, gain
   *     or detector
   * @param layer the mesh's layer, or −1 before the first
   * @param channel the lowest channel that it lies on
   * @param heater a shifter's heater, or else −1
   */
  public record Component(String name, String kind, int layer, int channel, int heater) {}

  /** A waveguide, such as from {@code shifter3,out0} to {@code coupler1,in0}. */
  public record Connection(String from, String to) {}

  private final ChipDesign chip;
  private final List<Component> components = new ArrayList<>();
  private final List<Connection> connections = new ArrayList<>();
  private final Map<String, Integer> counts = new LinkedHashMap<>();

  private Netlist(ChipDesign chip) {
    this.chip = chip;
    // The port that each channel's light last left.
    List<String> ends = new ArrayList<>();
    for (int input = 0; input < chip.inputs(); input++) {
      boolean lit = chip.isSwitched() || chip.lit().contains(input);
      String end = add(lit ? "input" : "dark-input", -1, input, List.of()) + ",out0";
      ends.addAll(chip.hasModulators() ? split(-1, input, end) : List.of(end));
    }
    for (Section section : chip.sections()) {
      ends = through(section, ends);
    }
    for (int port = 0; port < ends.size(); port++) {
      add("detector", chip.mesh().layers().size(), port, List.of(ends.get(port)));
    }
  }

  public static Netlist of(ChipDesign chip) {
    return new Netlist(chip);
  }

  public List<Component> components() {
    return List.copyOf(components);
  }

  public List<Connection> connections() {
    return List.copyOf(connections);
  }

  /** A row for each component, with the ports that feed it. */
  public Table table() {
    Map<String, String> feeds = new LinkedHashMap<>();
    for (Connection each : connections) {
      feeds.merge(each.to().replaceFirst(",.*", ""), each.from(), (a, b) -> a + " " + b);
    }
    Rows rows = new Rows("name", "kind", "layer", "channel", "heater", "fed by");
    for (Component each : components) {
      double heater = each.heater() < 0 ? Double.NaN : each.heater();
      String fedBy = feeds.getOrDefault(each.name(), "");
      rows.add(each.name(), each.kind(), each.layer(), each.channel(), heater, fedBy);
    }
    return rows.table("Components of " + chip.mesh());
  }

  /** Writes JSON: the chip file's keys, the components by name, and the connections. */
  public void save(Path file) {
    Map<String, Object> named = new LinkedHashMap<>();
    for (Component each : components) {
      Map<String, Object> json = new LinkedHashMap<>();
      json.put("kind", each.kind());
      json.put("layer", each.layer());
      json.put("channel", each.channel());
      if (each.heater() >= 0) {
        json.put("heater", each.heater());
      }
      named.put(each.name(), json);
    }
    Map<String, String> waveguides = new LinkedHashMap<>();
    connections.forEach(each -> waveguides.put(each.from(), each.to()));
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("chip", chip.toJson());
    json.put("components", named);
    json.put("connections", waveguides);
    FORMAT.write(file, json);
  }

  public void save(String file) {
    save(Path.of(file));
  }

  @Override
  public String toString() {
    return "netlist of " + chip.mesh() + ": " + counts + "; use table() or save(\"netlist.json\")";
  }

  private List<String> through(Section section, List<String> entering) {
    List<String> ends = new ArrayList<>(entering);
    int layer = section.layer();
    // Shifters are numbered as their heaters are, so shifter7 is heater 7.
    for (int channel : section.shifted()) {
      ends.set(channel, add("shifter", layer, channel, List.of(ends.get(channel))) + ",out0");
    }
    switch (section.kind()) {
      case NARROW, WIDEN -> {
        return merged(section, ends);
      }
      case COUPLERS, MZIS -> {
        for (int pair : chip.mesh().layers().get(layer).pairs()) {
          place("coupler", layer, pair, 2, ends);
        }
      }
      case MULTIPORT -> place("multiport", layer, 0, ends.size(), ends);
      case NONLINEAR, GAIN -> {
        for (int channel = 0; channel < ends.size(); channel++) {
          place(section.kind() == Layer.Kind.GAIN ? "gain" : "nonlinear", layer, channel, 1, ends);
        }
      }
    }
    return ends;
  }

  // Every channel splits in two and neighbours join. The modulators' arms are split already.
  private List<String> merged(Section section, List<String> ends) {
    int layer = section.layer();
    List<String> joined = new ArrayList<>();
    List<String> combiners = new ArrayList<>();
    List<List<String>> halves = new ArrayList<>();
    for (int channel = 0; channel < ends.size(); channel++) {
      halves.add(layer < 0 ? List.of(ends.get(channel)) : split(layer, channel, ends.get(channel)));
    }
    for (int target = 0; target < section.outputs(); target++) {
      combiners.add(add("combiner", layer, target, List.of()));
      joined.add(combiners.get(target) + ",out0");
    }
    for (int i = 0; i < section.arms().size(); i++) {
      Arm arm = section.arms().get(i);
      if (!arm.isLost()) {
        // A splitter's upper half enters the next combiner from below.
        int port = layer < 0 ? arm.source() % 2 : 1 - i % 2;
        String half = halves.get(arm.source()).get(i % 2);
        connections.add(new Connection(half, combiners.get(arm.target()) + ",in" + port));
      }
    }
    return joined;
  }

  private List<String> split(int layer, int channel, String end) {
    String name = add("splitter", layer, channel, List.of(end));
    return List.of(name + ",out0", name + ",out1");
  }

  // Puts a component with as many outputs as inputs across some channels.
  private void place(String kind, int layer, int first, int width, List<String> ends) {
    String name = add(kind, layer, first, ends.subList(first, first + width));
    for (int i = 0; i < width; i++) {
      ends.set(first + i, name + ",out" + i);
    }
  }

  private String add(String kind, int layer, int channel, List<String> feeds) {
    int number = counts.merge(kind, 1, Integer::sum) - 1;
    // An input is known by its channel, whether its neighbours are lit or not.
    String name = kind.endsWith("input") ? "input" + channel : kind + number;
    components.add(new Component(name, kind, layer, channel, kind.equals("shifter") ? number : -1));
    for (int i = 0; i < feeds.size(); i++) {
      connections.add(new Connection(feeds.get(i), name + ",in" + i));
    }
    return name;
  }
}
