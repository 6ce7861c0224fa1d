package eigenlight.optics;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A chip's netlist: its components, and the waveguides between them. Everything else about a chip's
 * wiring follows from this.
 *
 * <p>A waveguide is known by where its light comes from: a component's output, such as {@code
 * coupler3,out1}, or an input of the chip, such as {@code in4}.
 *
 * @param components each after those that feed it
 * @param outputs the waveguide that leads to each output of the chip
 * @param heaters the shifters' names, in the order of a reading's settings
 */
public record Schematic(
    int inputs, List<Component> components, List<String> outputs, List<String> heaters) {
  /** In place of a waveguide, at an input that nothing feeds. */
  public static final String OPEN = "";

  /** What a component does, and how many inputs and outputs it has. */
  public enum Kind {
    /** A heated waveguide: {@code z·e^(iφ)}. */
    SHIFTER(1, 1),
    /** A 50:50 coupler: {@code (a + ib, ia + b) / √2}. */
    COUPLER(2, 2),
    /** A Y junction: {@code (z, z) / √2}. */
    SPLITTER(1, 2),
    /** A Y junction used backwards: {@code (a + b) / √2}. */
    COMBINER(2, 1),
    /** One coupler for any number of waveguides, such as an MMI. */
    MULTIPORT(0, 0),
    /** The chip's {@link Nonlinearity}. */
    NONLINEAR(1, 1),
    /** An amplifier. */
    GAIN(1, 1),
    WAVEGUIDE(1, 1);

    final int inputs;
    final int outputs;

    Kind(int inputs, int outputs) {
      this.inputs = inputs;
      this.outputs = outputs;
    }
  }

  /**
   * One part of a chip. Its ports count from the lower channel up.
   *
   * @param inputs the waveguide at each of its inputs, or {@link #OPEN}
   * @param layer the mesh's layer that it lies in, or −1 in a modulator
   * @param channel where it lies across the chip
   */
  public record Component(String name, Kind kind, List<String> inputs, int layer, int channel) {
    public Component {
      inputs = List.copyOf(inputs);
    }

    public int outputs() {
      return kind == Kind.MULTIPORT ? inputs.size() : kind.outputs;
    }

    /** The waveguide that leaves this output. */
    public String output(int port) {
      return name + ",out" + port;
    }

    /** The waveguide at this input. An open input has a dark one, named after the input itself. */
    String input(int port) {
      return inputs.get(port).equals(OPEN) ? name + ",in" + port : inputs.get(port);
    }

    Component at(int otherLayer, int otherChannel) {
      return new Component(name, kind, inputs, otherLayer, otherChannel);
    }

    Component rewired(Map<String, String> replacements) {
      return new Component(name, kind, replaced(inputs, replacements), layer, channel);
    }
  }

  public Schematic {
    components = List.copyOf(components);
    outputs = List.copyOf(outputs);
    heaters = List.copyOf(heaters);
  }

  /** A circuit whose heaters are in the order of its components. */
  static Schematic of(int inputs, List<Component> components, List<String> outputs) {
    List<String> shifters = new ArrayList<>();
    for (Component component : components) {
      if (component.kind() == Kind.SHIFTER) {
        shifters.add(component.name());
      }
    }
    return new Schematic(inputs, components, outputs, shifters);
  }

  /** The waveguides of a chip's inputs. */
  static List<String> entrances(int inputs) {
    List<String> waveguides = new ArrayList<>();
    for (int input = 0; input < inputs; input++) {
      waveguides.add("in" + input);
    }
    return waveguides;
  }

  /** The waveguide of an output that nothing feeds. */
  static String dark(int output) {
    return "dark" + output;
  }

  /** The component that each waveguide leads into. */
  static Map<String, Component> destinations(List<Component> components) {
    Map<String, Component> destinations = new HashMap<>();
    for (Component component : components) {
      for (int port = 0; port < component.inputs().size(); port++) {
        destinations.put(component.input(port), component);
      }
    }
    return destinations;
  }

  Schematic withHeaters(List<String> order) {
    return new Schematic(inputs, components, outputs, order);
  }

  /** The same circuit, where light runs straight through each one-port component of this kind. */
  Schematic without(Kind kind) {
    Map<String, String> bypasses = new HashMap<>();
    List<Component> kept = new ArrayList<>();
    for (Component each : components) {
      Component component = each.rewired(bypasses);
      if (component.kind() == kind) {
        bypasses.put(component.output(0), component.inputs().get(0));
      } else {
        kept.add(component);
      }
    }
    List<String> ends = new ArrayList<>(replaced(outputs, bypasses));
    for (int output = 0; output < ends.size(); output++) {
      ends.set(output, ends.get(output).equals(OPEN) ? dark(output) : ends.get(output));
    }
    return new Schematic(inputs, kept, ends, heaters);
  }

  /** The same circuit with other components at its start, and some waveguides replaced. */
  Schematic rewired(List<Component> first, Map<String, String> replacements) {
    List<Component> all = new ArrayList<>(first);
    components.forEach(component -> all.add(component.rewired(replacements)));
    return of(inputs, all, replaced(outputs, replacements));
  }

  private static List<String> replaced(List<String> waveguides, Map<String, String> replacements) {
    return waveguides.stream().map(each -> replacements.getOrDefault(each, each)).toList();
  }
}
