package eigenlight.optics;

import eigenlight.optics.Schematic.Component;
import java.util.ArrayList;
import java.util.List;

/**
 * The components that lie side by side in one {@link Section}. On its way through, light meets at
 * most one shifter, and then at most one coupler, or a splitter and a combiner.
 *
 * @param leaving the waveguide of each channel after the slice
 */
record Slice(int layer, Layer.Kind kind, List<Component> components, List<String> leaving) {
  Slice {
    components = List.copyOf(components);
    leaving = List.copyOf(leaving);
  }

  /** The circuit that these slices make, one after another. */
  static Schematic join(int inputs, List<Slice> slices) {
    List<Component> all = new ArrayList<>();
    List<String> outputs = Schematic.entrances(inputs);
    for (Slice slice : slices) {
      all.addAll(slice.components());
      outputs = slice.leaving();
    }
    return Schematic.of(inputs, all, outputs);
  }
}
