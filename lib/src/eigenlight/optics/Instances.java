package eigenlight.optics;

import static eigenlight.io.InputException.require;
import static eigenlight.optics.Schematic.OPEN;

import com.google.common.graph.Traverser;
import eigenlight.io.InputException;
import eigenlight.io.Names;
import eigenlight.io.Text;
import eigenlight.optics.Schematic.Component;
import eigenlight.optics.Schematic.Kind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A netlist as its file gives it, on the way to a checked {@link Schematic}.
 *
 * <p>SAX's connections have no direction. Ports named {@code in0, out0…} give one. Those named
 * {@code o1, o2…} count clockwise from the lower left, and such an instance may be mirrored, as a
 * 1×2 MMI is to combine light. Its direction then follows from its neighbours'.
 */
final class Instances {
  private static final Pattern PORT_NAME = Pattern.compile("(in|out|o)\\d{1,4}");

  private final Map<String, Instance> instances = new LinkedHashMap<>();

  /** The chip's own ports, by name. */
  private final Map<String, Port> ends = new LinkedHashMap<>();

  private static final class Instance {
    final String name;
    final Kind kind;
    final List<Port> ports = new ArrayList<>();

    /** The number of ports on its left side and on its right. */
    int left;

    int right;
    boolean directed;
    boolean mirrored;

    Instance(String name, Kind kind, int size) {
      this.name = name;
      this.kind = kind;
      left = kind == Kind.MULTIPORT ? size : kind.inputs;
      right = kind == Kind.MULTIPORT ? size : kind.outputs;
    }
  }

  /** A port that is in use, such as {@code in0} or {@code o3}, and the one that it is joined to. */
  private static final class Port {
    final Instance instance;
    final String prefix;
    final int number;
    @Nullable Port joined;

    Port(Instance instance, String name) {
      this.instance = instance;
      prefix = prefixOf(name);
      number = Integer.parseInt(name.substring(prefix.length()));
    }

    boolean isOnTheLeft() {
      return prefix.equals("o") ? number <= instance.left : prefix.equals("in");
    }

    /** Its place on its side, from the lower channel up. */
    int index() {
      if (!prefix.equals("o")) {
        return number;
      }
      return isOnTheLeft() ? number - 1 : instance.left + instance.right - number;
    }

    boolean isInput() {
      return isOnTheLeft() != instance.mirrored;
    }

    String waveguide() {
      return instance.name + ",out" + index();
    }

    @Override
    public String toString() {
      return "'" + instance.name + "," + prefix + number + "'";
    }
  }

  /** A multiport's size may be 0, for as many ports as its highest one needs. */
  void add(String name, Kind kind, int size) {
    instances.put(name, new Instance(name, kind, size));
  }

  /** Joins two ports, each such as {@code dc1,in0}. */
  void connect(String one, String other) {
    Port first = port(one);
    Port second = port(other);
    first.joined = second;
    second.joined = first;
  }

  /** Makes an instance's port one of the chip's own. */
  void expose(String name, String port) {
    ends.put(name, port(port));
  }

  /** The circuit without its plain waveguides. Its heaters are in the order of the instances. */
  Schematic schematic() {
    instances.values().forEach(Instances::checkPorts);
    findDirections();
    Map<Port, String> entrances = new HashMap<>();
    for (Port port : ends(true)) {
      entrances.put(port, "in" + entrances.size());
    }
    List<Component> components = new ArrayList<>();
    for (Instance instance : alongTheLight()) {
      int count = instance.mirrored ? instance.right : instance.left;
      List<String> inputs = new ArrayList<>(Collections.nCopies(count, OPEN));
      for (Port port : instance.ports) {
        if (port.isInput()) {
          inputs.set(
              port.index(), port.joined == null ? entrances.get(port) : port.joined.waveguide());
        }
      }
      boolean junction = instance.left != instance.right;
      Kind kind = !junction ? instance.kind : count == 1 ? Kind.SPLITTER : Kind.COMBINER;
      components.add(new Component(instance.name, kind, inputs, 0, 0));
    }
    List<String> outputs = ends(false).stream().map(Port::waveguide).toList();
    List<String> heaters =
        instances.values().stream().filter(i -> i.kind == Kind.SHIFTER).map(i -> i.name).toList();
    return new Schematic(entrances.size(), components, outputs, heaters).without(Kind.WAVEGUIDE);
  }

  private Port port(String text) {
    int comma = text.lastIndexOf(',');
    require(comma > 0, "'" + text + "' is not an instance and its port, such as 'dc1,in0'");
    String name = text.substring(comma + 1).strip();
    Instance instance = instances.get(text.substring(0, comma).strip());
    if (instance == null) {
      throw new InputException("'" + text + "' names an instance that 'instances' lacks");
    }
    require(
        PORT_NAME.matcher(name).matches(),
        "'" + text + "' names an unknown port; ports are in0, in1… and out0, out1…, or o1, o2…");
    Port port = new Port(instance, name);
    instance.ports.add(port);
    return port;
  }

  private static void checkPorts(Instance instance) {
    if (instance.kind == Kind.MULTIPORT) {
      int needed = 1;
      for (Port port : instance.ports) {
        needed =
            Math.max(needed, port.prefix.equals("o") ? (port.number + 1) / 2 : port.number + 1);
      }
      instance.left = instance.left > 0 ? instance.left : needed;
      instance.right = instance.left;
      require(
          instance.left <= Mesh.MAX_MULTIPORT_WIDTH,
          "the multiport '"
              + instance.name
              + "' joins more than "
              + Mesh.MAX_MULTIPORT_WIDTH
              + " channels");
    }
    Set<String> used = new HashSet<>();
    for (Port port : instance.ports) {
      if (port.index() < 0
          || port.index() >= (port.isOnTheLeft() ? instance.left : instance.right)) {
        throw new InputException(
            Text.format(
                "there is no port %s: that %s is %d×%d",
                port, Names.of(instance.kind), instance.left, instance.right));
      } else if (!used.add(port.isOnTheLeft() + " " + port.index())) {
        throw new InputException(
            "the port " + port + " is used twice; to share light, add a splitter");
      }
      instance.directed |= !port.prefix.equals("o");
    }
  }

  // The names of the instances' ports decide first, then those of the chip's, where o1 is an input.
  // Where nothing says, an instance is not mirrored.
  private void findDirections() {
    spread(instances.values().stream().filter(instance -> instance.directed).toList());
    ends.forEach(
        (name, port) -> {
          if (name.matches("(in|out)\\d+|o1")) {
            direct(port, !name.startsWith("out"));
            spread(List.of(port.instance));
          }
        });
    for (Instance instance : instances.values()) {
      instance.directed = true;
      spread(List.of(instance));
    }
  }

  private static void spread(List<Instance> from) {
    Deque<Instance> waiting = new ArrayDeque<>(from);
    while (!waiting.isEmpty()) {
      for (Port port : waiting.remove().ports) {
        Port other = port.joined;
        if (other != null && direct(other, !port.isInput())) {
          waiting.add(other.instance);
        } else if (other != null && other.isInput() == port.isInput()) {
          String both = port.isInput() ? "inputs" : "outputs";
          throw new InputException(port + " is joined to " + other + ", and both are " + both);
        }
      }
    }
  }

  /** Turns the port's instance to suit it and returns true, unless its direction is known. */
  private static boolean direct(Port port, boolean input) {
    if (port.instance.directed) {
      return false;
    }
    port.instance.directed = true;
    port.instance.mirrored = port.isOnTheLeft() != input;
    return true;
  }

  /** The chip's inputs or its outputs, from channel 0 up. */
  private List<Port> ends(boolean inputs) {
    String side = inputs ? "in" : "out";
    Map<String, Port> found = new LinkedHashMap<>(ends);
    found.values().removeIf(port -> port.isInput() != inputs);
    require(!found.isEmpty(), "'ports' names no " + side + "put of the chip");
    TreeMap<Integer, Port> numbered = new TreeMap<>();
    found.forEach(
        (name, port) -> {
          String prefix = PORT_NAME.matcher(name).matches() ? prefixOf(name) : "";
          if (!prefix.isEmpty()) {
            int number = Integer.parseInt(name.substring(prefix.length()));
            require(
                prefix.equals("o") || prefix.equals(side),
                "the chip's port '" + name + "' is " + port + ", which is an " + side + "put");
            require(
                prefix.equals("o") || number < found.size(),
                "the chip has a port '"
                    + name
                    + "' and only "
                    + found.size()
                    + " "
                    + side
                    + "puts; number them from 0, with no gap");
            numbered.put(prefix.equals("o") && !inputs ? -number : number, port);
          }
        });
    return List.copyOf(numbered.size() == found.size() ? numbered.values() : found.values());
  }

  // A depth-first walk against the light lists each instance after its feeds, unless it has come
  // round a loop to one of them.
  private Set<Instance> alongTheLight() {
    Set<Instance> order = new LinkedHashSet<>();
    Traverser<Instance> upstream = Traverser.forGraph(Instances::feeds);
    for (Instance instance : upstream.depthFirstPostOrder(instances.values())) {
      require(
          order.containsAll(feeds(instance)),
          "instance '" + instance.name + "' lies on a loop, and light may only run forwards");
      order.add(instance);
    }
    return order;
  }

  private static List<Instance> feeds(Instance instance) {
    return instance.ports.stream()
        .filter(port -> port.isInput() && port.joined != null)
        .map(port -> Objects.requireNonNull(port.joined).instance)
        .toList();
  }

  private static String prefixOf(String portName) {
    return portName.startsWith("in") ? "in" : portName.startsWith("out") ? "out" : "o";
  }
}
