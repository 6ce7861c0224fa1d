package eigenlight.optics;

import eigenlight.optics.Schematic.Component;
import eigenlight.optics.Schematic.Kind;
import eigenlight.optics.Section.Arm;
import eigenlight.optics.Section.Coupler;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Turns a chip's slices into sections: follows each channel's light through a slice's components,
 * to find where it arrives and by what factor. What each component does to light stands only here.
 */
final class Wiring {
  private final List<Section> sections = new ArrayList<>();
  private final Map<String, Integer> heaters;

  // The share of a field's amplitude that passes each component. A multiport then divides it.
  private final double shifter;
  private final double coupler;
  private final double junction;
  private final double multiport;

  private int arms;
  private int elements;

  /** Within the slice in hand: the component after each waveguide, and the channels that leave. */
  private Map<String, Component> destinations = Map.of();

  private Map<String, Integer> targets = Map.of();

  private Wiring(Budget budget, List<String> shifters) {
    shifter = budget.amplitude(Budget.Key.SHIFTER_LOSS_DB);
    coupler = budget.amplitude(Budget.Key.COUPLER_LOSS_DB) * Math.sqrt(0.5);
    junction = budget.amplitude(Budget.Key.JUNCTION_LOSS_DB) * Math.sqrt(0.5);
    multiport = budget.amplitude(Budget.Key.MULTIPORT_LOSS_DB);
    heaters = numbered(shifters);
  }

  static List<Section> of(ChipDesign design) {
    List<String> shifters = design.names().shifters();
    Wiring wiring = new Wiring(design.budget(), shifters);
    List<String> channels = Schematic.entrances(design.inputs());
    for (Slice slice : design.slices(design.names().own())) {
      wiring.sections.add(wiring.section(channels, slice, 1));
      channels = slice.leaving();
    }
    List<String> metered = new ArrayList<>();
    for (int output : design.watched()) {
      metered.add(channels.get(output));
    }
    if (!metered.equals(channels)) {
      Slice meters =
          new Slice(design.mesh().layers().size(), Layer.Kind.COUPLERS, List.of(), metered);
      wiring.sections.add(wiring.section(channels, meters, 1));
    }
    // The modulators' arms are numbered last, so that a mesh's do not depend on how light enters.
    if (design.hasModulators()) {
      wiring.sections.add(0, wiring.modulators(shifters.subList(0, design.modulatorHeaters())));
    }
    return List.copyOf(wiring.sections);
  }

  // The section starts on the modulators' arms, so their splitters are only a factor on it.
  private Section modulators(List<String> shifters) {
    Schematic modulators = Modulators.of(shifters);
    List<String> halves = new ArrayList<>();
    for (Component component : modulators.components()) {
      if (component.kind() == Kind.SHIFTER) {
        halves.add(component.input(0));
      }
    }
    Slice slice = new Slice(-1, Layer.Kind.NARROW, modulators.components(), modulators.outputs());
    return section(halves, slice, junction);
  }

  private Section section(List<String> entering, Slice slice, double amplitude) {
    destinations = Schematic.destinations(slice.components());
    targets = numbered(slice.leaving());
    int sides = slice.kind().mixes() ? 2 : 0;
    for (Component component : slice.components()) {
      sides = Math.max(sides, component.kind() == Kind.MULTIPORT ? component.outputs() : 0);
    }
    List<Integer> shifted = new ArrayList<>();
    List<Integer> heated = new ArrayList<>();
    List<Integer> active = new ArrayList<>();
    List<Arm> paths = new ArrayList<>();
    // The channel of each waveguide that may enter a coupler.
    Map<String, Integer> sources = new HashMap<>();
    for (int channel = 0; channel < entering.size(); channel++) {
      String waveguide = entering.get(channel);
      Component first = destinations.get(waveguide);
      double size = amplitude;
      if (first != null && first.kind() == Kind.SHIFTER) {
        shifted.add(channel);
        heated.add(heaters.get(first.name()));
        size *= shifter;
        waveguide = first.output(0);
      } else if (first != null && !slice.kind().mixes()) {
        active.add(channel);
      }
      sources.put(waveguide, channel);
      for (int side = 0; side < sides; side++) {
        paths.add(follow(channel, waveguide, side, size, 0));
      }
    }
    Section section =
        new Section(
            slice.layer(),
            slice.kind(),
            entering.size(),
            slice.leaving().size(),
            shifted,
            heated,
            couplers(slice, sources),
            paths,
            active,
            arms,
            elements);
    arms += paths.size();
    elements += slice.kind() == Layer.Kind.NONLINEAR ? active.size() : 0;
    return section;
  }

  /** The arm on which a field of {@code size·e^(i·radians)} leaves by the next component's side. */
  private Arm follow(int source, String waveguide, int side, double size, double radians) {
    Component next = destinations.get(waveguide);
    if (next == null && side == 0 && targets.containsKey(waveguide)) {
      // Math.cos(π/2) is not quite 0, and a coupler's crossing is exactly imaginary.
      double re = radians == Math.PI / 2 ? 0 : size * Math.cos(radians);
      return new Arm(source, targets.get(waveguide), re, size * Math.sin(radians));
    } else if (next == null || side >= next.outputs()) {
      return new Arm(source, 0, 0, 0);
    }
    // A dark waveguide is not listed among its component's inputs, and enters the first.
    int port = Math.max(0, next.inputs().indexOf(waveguide));
    String onward = next.output(side);
    return switch (next.kind()) {
      case COUPLER -> follow(source, onward, 0, size * coupler, port == side ? 0 : Math.PI / 2);
      case MULTIPORT -> {
        // An ideal MMI is this discrete Fourier transform, up to the order and phases of its ports.
        int ports = next.outputs();
        double passed = multiport / Math.sqrt(ports);
        yield follow(source, onward, 0, size * passed, 2 * Math.PI * port * side / ports);
      }
      default -> follow(source, onward, 0, size * junction, 0);
    };
  }

  private List<Coupler> couplers(Slice slice, Map<String, Integer> sources) {
    List<Coupler> couplers = new ArrayList<>();
    for (Component component : slice.components()) {
      if (component.kind() == Kind.COUPLER || component.kind() == Kind.MULTIPORT) {
        List<Integer> inputs = new ArrayList<>();
        List<Integer> outputs = new ArrayList<>();
        for (int port = 0; port < component.outputs(); port++) {
          inputs.add(sources.getOrDefault(component.input(port), Section.OPEN));
          outputs.add(targets.getOrDefault(component.output(port), Section.OPEN));
        }
        couplers.add(new Coupler(List.copyOf(inputs), List.copyOf(outputs)));
      }
    }
    return couplers;
  }

  private static Map<String, Integer> numbered(List<String> names) {
    Map<String, Integer> numbers = new HashMap<>();
    for (String name : names) {
      numbers.put(name, numbers.size());
    }
    return numbers;
  }

  /** The numbers from 0 up to one less than this. */
  static List<Integer> every(int count) {
    List<Integer> all = new ArrayList<>(count);
    for (int number = 0; number < count; number++) {
      all.add(number);
    }
    return all;
  }
}
