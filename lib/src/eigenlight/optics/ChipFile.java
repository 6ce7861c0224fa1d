package eigenlight.optics;

import static eigenlight.io.InputException.require;

import eigenlight.io.JsonFormat;
import eigenlight.io.JsonObject;
import eigenlight.io.Names;
import eigenlight.optics.ChipDesign.Arm;
import eigenlight.optics.ChipDesign.Cell;
import eigenlight.optics.ChipDesign.Heater;
import eigenlight.optics.Nonlinearity.Parameter;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A chip's design as JSON, in a file of its own or within a model, twin or log. */
final class ChipFile {
  static final JsonFormat FORMAT = new JsonFormat("eigenlight-chip", 2);
  private static final JsonFormat EXPORT = new JsonFormat("eigenlight-netlist", 2);

  /** A hot heater's resistance is higher, so a current needs more volts than Ohm's law says. */
  private static final double HEADROOM = 1.25;

  private ChipFile() {}

  static ChipDesign load(Path file, List<Nonlinearity> own) {
    if (!EXPORT.isOf(file)) {
      return FORMAT.read(file, json -> read(json, json, own));
    }
    return EXPORT.read(
        file,
        json -> {
          // An export keeps the other keys under 'chip'. In version 1 those hold the whole design.
          if (!json.has("instances")) {
            json.ignore("components", "connections");
          }
          return read(json.has("chip") ? json.object("chip") : json, json, own);
        });
  }

  /** The chip's keys are in {@code json}. A netlist may also lie at the top of the file. */
  static ChipDesign read(JsonObject json, JsonObject top, List<Nonlinearity> own) {
    boolean netlist = top.has("instances") || json.has("netlist");
    require(
        netlist != json.has("mesh"),
        netlist
            ? "give 'mesh' or a netlist, not both"
            : "'mesh' is missing, or a 'netlist' in its place");
    ChipDesign design =
        netlist
            ? ofNetlist(top.has("instances") ? top : json.object("netlist"), json)
            : ofShape(json);
    if (json.has("cell")) {
      design = design.withCell(json.choice("cell", Cell.class));
    }
    if (json.has("arm")) {
      design = design.withArm(json.choice("arm", Arm.class));
    }
    if (json.has("watched")) {
      design = design.watched(json.integers("watched"));
    }
    if (json.isText("nonlinearity")) {
      design = design.with(Nonlinearities.named(json.text("nonlinearity"), own));
    } else if (json.has("nonlinearity")) {
      design = design.with(nonlinearity(json.object("nonlinearity"), own));
    }
    return heaters(design, json).with(Budget.fromJson(json));
  }

  private static ChipDesign ofShape(JsonObject json) {
    ChipDesign design = lit(ChipDesign.of(json.text("mesh")), json);
    return json.has("heaters") ? design.withHeaterNames(json.texts("heaters")) : design;
  }

  private static ChipDesign ofNetlist(JsonObject netlist, JsonObject json) {
    // A whole export may stand as a chip file's netlist.
    netlist.ignore("format", "version", "chip");
    Schematic whole = NetlistFile.read(netlist, json);
    List<String> heaters = json.has("heaters") ? json.texts("heaters") : whole.heaters();
    // With no 'lit' every input has a modulator, which the netlist may draw itself.
    List<String> drawn = json.has("lit") ? List.of() : Modulators.shiftersIn(whole);
    if (drawn.isEmpty()) {
      return lit(ChipDesign.of(new Mesh(whole)), json).withHeaterNames(heaters);
    } else if (Collections.indexOfSubList(heaters, drawn) == 0) {
      return ChipDesign.of(new Mesh(Modulators.behind(whole))).withHeaterNames(heaters);
    }
    // Only the first heaters can be a design's modulators, so these are parts of its mesh.
    return ChipDesign.of(new Mesh(whole))
        .lit(Wiring.every(whole.inputs()))
        .withHeaterNames(heaters);
  }

  private static ChipDesign lit(ChipDesign design, JsonObject json) {
    if (!json.isText("lit")) {
      return json.has("lit") ? design.lit(json.integers("lit")) : design;
    }
    require(
        json.text("lit").matches("switched|modulated"),
        "'lit' must be a list of inputs, such as [4], or \"switched\" or \"modulated\"");
    return json.text("lit").equals("switched") ? design.switched() : design;
  }

  // Pπ = Vπ² / R, so any two of the three will do.
  private static ChipDesign heaters(ChipDesign design, JsonObject json) {
    double piVolts = json.number("piVolts", Heater.PAPER.piVolts());
    double ohms = json.number("ohms", Heater.PAPER.ohms());
    if (json.has("piMilliwatts")) {
      double watts = 1e-3 * json.number("piMilliwatts");
      require(
          watts > 0,
          "'piMilliwatts' must be positive; for shifters that draw no static power, give"
              + " staticMilliwatts: 0");
      if (!json.has("ohms")) {
        ohms = piVolts * piVolts / watts;
      } else if (!json.has("piVolts")) {
        piVolts = Math.sqrt(watts * ohms);
      }
      require(
          Math.abs(piVolts * piVolts / ohms / watts - 1) < 0.02,
          "'piMilliwatts' disagrees with 'piVolts' squared over 'ohms'; give two of the three");
    }
    return driven(design, json, piVolts, ohms);
  }

  // Where a current drive gives only one of its two limits, Ohm's law gives the other.
  private static ChipDesign driven(
      ChipDesign design, JsonObject json, double piVolts, double ohms) {
    String drive = json.has("drive") ? json.text("drive") : "volts";
    double maxVolts = json.number("maxVolts", Heater.PAPER.maxVolts());
    ChipDesign rated = design.withHeaters(piVolts, ohms, maxVolts);
    if (drive.equals("volts")) {
      require(!json.has("maxMilliamps"), "'maxMilliamps' needs \"drive\": \"milliamps\"");
      return rated;
    }
    require(drive.equals("milliamps"), "'drive' must be volts or milliamps, not '" + drive + "'");
    rated = rated.withCurrentDrive(json.number("maxMilliamps", rated.maxMilliamps()));
    if (json.has("maxMilliamps") && !json.has("maxVolts")) {
      return rated.withHeaters(piVolts, ohms, HEADROOM * 1e-3 * rated.maxMilliamps() * ohms);
    }
    return rated;
  }

  private static Nonlinearity nonlinearity(JsonObject json, List<Nonlinearity> own) {
    Nonlinearity found = Nonlinearities.named(json.text("name"), own);
    if (json.has("curve-samples")) {
      found.requireSamples(json.numbers("curve-samples"));
    }
    JsonObject ranges = json.has("trained") ? json.object("trained") : null;
    for (Parameter parameter : found.parameters()) {
      String name = parameter.name();
      found = found.with(name, json.number(name, parameter.value()));
      if (ranges != null && ranges.has(name)) {
        double[] range = ranges.numbers(name, 2);
        found = found.trained(name, range[0], range[1]);
      }
    }
    return found;
  }

  static void saveNetlist(Path file, ChipDesign design) {
    Schematic schematic = design.schematic();
    Map<String, Object> chip = write(design);
    chip.keySet().removeAll(List.of("mesh", "netlist", "cell", "arm"));
    chip.remove("lit", "modulated");
    chip.put("heaters", schematic.heaters());
    Map<String, Object> json = NetlistFile.write(schematic);
    json.put("chip", chip);
    EXPORT.write(file, json);
  }

  static Map<String, Object> write(ChipDesign design) {
    Map<String, Object> json = new LinkedHashMap<>();
    Mesh mesh = design.mesh();
    if (mesh.isNetlist()) {
      json.put("netlist", NetlistFile.write(mesh.netlist()));
    } else {
      json.put("mesh", mesh.toString());
    }
    if (design.cell() != Cell.BEFORE) {
      json.put("cell", Names.of(design.cell()));
    }
    if (design.arm() != Arm.LOWER) {
      json.put("arm", Names.of(design.arm()));
    }
    if (!design.hasModulators()) {
      json.put("lit", design.isSwitched() ? "switched" : design.lit());
    } else if (mesh.isNetlist()) {
      json.put("lit", "modulated");
    }
    if (!design.names().shown().equals(design.names().own())) {
      json.put("heaters", design.names().shown());
    }
    if (!design.watched().equals(Wiring.every(design.outputs()))) {
      json.put("watched", design.watched());
    }
    if (design.mesh().count(Layer.Kind.NONLINEAR) > 0
        || !design.nonlinearity().equals(Nonlinearities.graphene())) {
      json.put("nonlinearity", write(design.nonlinearity()));
    }
    json.put("piVolts", design.piVolts());
    json.put("ohms", design.ohms());
    json.put("maxVolts", design.maxVolts());
    if (design.isCurrentDriven()) {
      json.put("drive", design.drive());
      json.put("maxMilliamps", design.maxMilliamps());
    }
    design.budget().given().forEach((key, value) -> json.put(key.toString(), value));
    return json;
  }

  private static Map<String, Object> write(Nonlinearity nonlinearity) {
    Map<String, Object> json = new LinkedHashMap<>();
    Map<String, Object> ranges = new LinkedHashMap<>();
    json.put("name", nonlinearity.name());
    for (Parameter parameter : nonlinearity.parameters()) {
      json.put(parameter.name(), parameter.value());
      if (parameter.isTrained()) {
        ranges.put(parameter.name(), List.of(parameter.least(), parameter.greatest()));
      }
    }
    if (!ranges.isEmpty()) {
      json.put("trained", ranges);
    }
    if (!Nonlinearities.NAMES.contains(nonlinearity.name())) {
      json.put("curve-samples", nonlinearity.samples());
    }
    return json;
  }
}
