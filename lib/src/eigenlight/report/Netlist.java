package eigenlight.report;

import eigenlight.io.Names;
import eigenlight.optics.ChipDesign;
import eigenlight.optics.Schematic;
import eigenlight.optics.Schematic.Component;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import tech.tablesaw.api.Table;

/**
 * A chip as components and the waveguides between them, to hand to a layout tool or a circuit
 * simulator. A component's ports are {@code in0, in1…} and {@code out0, out1…}, from the lower
 * channel up. A port in no connection needs a terminator. Immutable.
 */
public final class Netlist {
  private final ChipDesign chip;
  private final Schematic schematic;

  private Netlist(ChipDesign chip) {
    this.chip = chip;
    schematic = chip.schematic();
  }

  public static Netlist of(ChipDesign chip) {
    return new Netlist(chip);
  }

  /** A row for each input, component and detector, with the ports that feed it. */
  public Table table() {
    Rows rows = new Rows("name", "kind", "layer", "channel", "heater", "fed by");
    List<Integer> lit = chip.lit();
    for (int input = 0; input < chip.inputs(); input++) {
      String kind = chip.isSwitched() || lit.contains(input) ? "input" : "dark-input";
      rows.add("in" + input, kind, -1, input, Double.NaN, "");
    }
    Map<String, Double> heaters = new HashMap<>();
    schematic.heaters().forEach(name -> heaters.put(name, (double) heaters.size()));
    for (Component each : schematic.components()) {
      List<String> feeds = new ArrayList<>(each.inputs());
      feeds.removeIf(Schematic.OPEN::equals);
      double heater = heaters.getOrDefault(each.name(), Double.NaN);
      String kind = Names.of(each.kind());
      rows.add(each.name(), kind, each.layer(), each.channel(), heater, String.join(" ", feeds));
    }
    int last = chip.mesh().layers().size();
    for (int output : chip.watched()) {
      rows.add(
          "out" + output, "detector", last, output, Double.NaN, schematic.outputs().get(output));
    }
    return rows.table("Components of " + chip.mesh());
  }

  /** Writes JSON that SAX loads as it is, and that {@link ChipDesign#load} reads as this chip. */
  public void save(Path file) {
    chip.saveNetlist(file);
  }

  public void save(String file) {
    save(Path.of(file));
  }

  @Override
  public String toString() {
    Map<String, Long> counts =
        schematic.components().stream()
            .collect(
                Collectors.groupingBy(
                    c -> Names.of(c.kind()), TreeMap::new, Collectors.counting()));
    return "netlist of " + chip.mesh() + ": " + counts + "; use table() or save(\"netlist.json\")";
  }
}
