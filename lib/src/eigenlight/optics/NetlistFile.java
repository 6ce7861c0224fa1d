package eigenlight.optics;

import static eigenlight.io.InputException.require;

import eigenlight.io.InputException;
import eigenlight.io.JsonObject;
import eigenlight.io.Names;
import eigenlight.optics.Schematic.Component;
import eigenlight.optics.Schematic.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A netlist as JSON, in SAX's flat form: {@code instances}, {@code connections} or {@code nets},
 * and {@code ports}.
 */
final class NetlistFile {
  /** The largest shape has about five components for each shifter. */
  private static final int MAX_INSTANCES = 6 * Mesh.MAX_PHASES;

  /** How far from a half a coupler's {@code coupling} may be. Calibration finds the rest. */
  private static final double COUPLING_TOLERANCE = 0.05;

  /** Other names for components: those of SAX's own models, and those of a chip's ends. */
  private static final Map<String, Kind> SYNONYMS =
      Map.of(
          "straight", Kind.WAVEGUIDE,
          "phase_shifter", Kind.SHIFTER,
          "coupler_ideal", Kind.COUPLER,
          "mmi2x2", Kind.COUPLER,
          "splitter_ideal", Kind.SPLITTER,
          "mmi1x2", Kind.SPLITTER,
          "input", Kind.WAVEGUIDE,
          "dark-input", Kind.WAVEGUIDE,
          "detector", Kind.WAVEGUIDE);

  private final Instances instances = new Instances();
  private final Map<String, Kind> kinds = new HashMap<>(SYNONYMS);

  /** The free ports of any {@code input} and {@code detector} instances. */
  private final List<String> drawnEnds = new ArrayList<>();

  private NetlistFile() {
    for (Kind kind : Kind.values()) {
      kinds.put(Names.of(kind), kind);
    }
  }

  /** Among the chip's keys, {@code components} may map a foundry's names to ours. */
  static Schematic read(JsonObject netlist, JsonObject chip) {
    NetlistFile file = new NetlistFile();
    if (chip.has("components")) {
      JsonObject foundry = chip.object("components");
      foundry.keys().forEach(name -> file.kinds.put(name, foundry.choice(name, Kind.class)));
    }
    file.addInstances(netlist.object("instances"));
    file.addConnections(netlist);
    if (netlist.has("ports") || file.drawnEnds.isEmpty()) {
      JsonObject ports = netlist.object("ports");
      ports.keys().forEach(name -> file.instances.expose(name, ports.text(name)));
    } else {
      file.drawnEnds.forEach(port -> file.instances.expose(port, port));
    }
    netlist.ignore("name", "placements", "settings", "warnings");
    return file.instances.schematic();
  }

  private void addInstances(JsonObject listed) {
    require(
        listed.keys().size() <= MAX_INSTANCES,
        "a netlist has at most " + MAX_INSTANCES + " instances");
    for (String name : listed.keys()) {
      try {
        require(!name.isBlank() && !name.contains(","), "a name cannot be blank or hold a comma");
        addInstance(name, listed);
      } catch (InputException e) {
        throw new InputException("instance '" + name + "': " + e.getMessage(), e);
      }
    }
  }

  private void addInstance(String name, JsonObject listed) {
    JsonObject json = listed.isText(name) ? null : listed.object(name);
    String component = json == null ? listed.text(name) : json.text("component");
    Kind kind = kinds.get(component);
    if (kind == null) {
      throw new InputException(
          "the component '"
              + component
              + "' is unknown; say under 'components' which of these it is: "
              + Arrays.stream(Kind.values()).map(Names::of).toList());
    }
    int size = 0;
    if (json != null) {
      require(!json.has("array"), "an 'array' must be written out as single instances");
      json.ignore("info");
      size = json.has("settings") ? size(kind, json.object("settings")) : 0;
    }
    instances.add(name, kind, size);
    if (component.equals("input") || component.equals("dark-input")) {
      drawnEnds.add(name + ",in0");
    } else if (component.equals("detector")) {
      drawnEnds.add(name + ",out0");
    }
  }

  // Lengths and the like only give fixed phases, which are unknown until a chip is calibrated.
  private static int size(Kind kind, JsonObject settings) {
    settings.ignore(settings.keys().toArray(String[]::new));
    boolean splits = kind == Kind.COUPLER || kind == Kind.SPLITTER || kind == Kind.COMBINER;
    double coupling = splits ? settings.number("coupling", 0.5) : 0.5;
    require(
        Math.abs(coupling - 0.5) <= COUPLING_TOLERANCE + 1e-9,
        "its 'coupling' is " + coupling + ", and only 50:50 components are modelled");
    return kind == Kind.MULTIPORT && settings.has("size") ? settings.integer("size") : 0;
  }

  private void addConnections(JsonObject netlist) {
    if (netlist.has("connections")) {
      connect(netlist.object("connections"));
    }
    if (netlist.has("nets")) {
      for (JsonObject net : netlist.objects("nets")) {
        net.ignore("name", "settings");
        instances.connect(net.text("p1"), net.text("p2"));
      }
    }
    if (netlist.has("routes")) {
      JsonObject routes = netlist.object("routes");
      for (String name : routes.keys()) {
        JsonObject bundle = routes.object(name);
        bundle.ignore("routing_strategy", "settings");
        connect(bundle.object("links"));
      }
    }
  }

  private void connect(JsonObject links) {
    links.keys().forEach(from -> instances.connect(from, links.text(from)));
  }

  static Map<String, Object> write(Schematic schematic) {
    Map<String, Object> instances = new LinkedHashMap<>();
    Map<String, String> connections = new LinkedHashMap<>();
    Map<String, String> ports = new LinkedHashMap<>();
    // The shifters come first, so that the instances alone give the order of the heaters.
    schematic.heaters().forEach(name -> instances.put(name, ""));
    for (Component component : schematic.components()) {
      instances.put(component.name(), instance(component));
      for (int port = 0; port < component.inputs().size(); port++) {
        connections.put(component.inputs().get(port), component.name() + ",in" + port);
      }
    }
    connections.remove(Schematic.OPEN);
    for (String input : Schematic.entrances(schematic.inputs())) {
      String port = connections.remove(input);
      ports.put(input, port != null ? port : plainWaveguide(input, instances) + ",in0");
    }
    for (int output = 0; output < schematic.outputs().size(); output++) {
      String end = schematic.outputs().get(output);
      ports.put("out" + output, end.contains(",") ? end : plainWaveguide(end, instances) + ",out0");
    }
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("instances", instances);
    json.put("connections", connections);
    json.put("ports", ports);
    return json;
  }

  // SAX's ports belong to instances, so a waveguide that meets no component must be one.
  private static String plainWaveguide(String waveguide, Map<String, Object> instances) {
    String name = "plain_waveguide_" + waveguide;
    instances.put(name, Map.of("component", Names.of(Kind.WAVEGUIDE)));
    return name;
  }

  private static Map<String, Object> instance(Component component) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("component", Names.of(component.kind()));
    if (component.kind() == Kind.MULTIPORT) {
      json.put("settings", Map.of("size", component.outputs()));
    }
    return json;
  }
}
