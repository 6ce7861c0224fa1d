package eigenlight.optics;

import static eigenlight.io.InputException.require;

import eigenlight.io.JsonFormat;
import eigenlight.io.JsonObject;
import eigenlight.optics.ChipDesign.Heater;
import eigenlight.optics.Nonlinearity.Parameter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A chip's design as JSON, in a file of its own or within a model, twin or log. */
final class ChipFile {
  static final JsonFormat FORMAT = new JsonFormat("eigenlight-chip", 2);

  /** A hot heater's resistance is higher, so a current needs more volts than Ohm's law says. */
  private static final double HEADROOM = 1.25;

  private ChipFile() {}

  static ChipDesign read(JsonObject json, List<Nonlinearity> own) {
    ChipDesign design = ChipDesign.of(json.text("mesh"));
    if (json.isText("lit")) {
      require(
          json.text("lit").equals("switched"),
          "'lit' must be a list of inputs, such as [4], or \"switched\"");
      design = design.switched();
    } else if (json.has("lit")) {
      design = design.lit(json.integers("lit"));
    }
    if (json.has("heaters")) {
      design = design.withHeaterNames(json.texts("heaters"));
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

  // Pπ = Vπ² / R, so any two of the three will do.
  private static ChipDesign heaters(ChipDesign design, JsonObject json) {
    double piVolts = json.number("piVolts", Heater.PAPER.piVolts());
    double ohms = json.number("ohms", Heater.PAPER.ohms());
    if (json.has("piMilliwatts")) {
      double watts = 1e-3 * json.number("piMilliwatts");
      require(watts > 0, "'piMilliwatts' must be positive");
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

  static Map<String, Object> write(ChipDesign design) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("mesh", design.mesh().toString());
    if (!design.hasModulators()) {
      json.put("lit", design.isSwitched() ? "switched" : design.lit());
    }
    if (!design.build().heaters().isEmpty()) {
      json.put("heaters", design.build().heaters());
    }
    if (!design.build().watched().isEmpty()) {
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
    return json;
  }
}
