package eigenlight.chip;

import eigenlight.chip.fit.FittedChip;
import eigenlight.chip.fit.Noise;
import eigenlight.chip.fit.ParameterGroup;
import eigenlight.io.InputException;
import eigenlight.io.JsonFormat;
import eigenlight.io.JsonObject;
import eigenlight.io.Names;
import eigenlight.optics.ChipDesign;
import eigenlight.optics.Nonlinearity;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** A twin as JSON, in a file of its own or within a tuned model's. */
final class TwinFile {
  static final JsonFormat FORMAT = new JsonFormat("eigenlight-twin", 3);

  private TwinFile() {}

  static Map<String, Object> write(Twin twin) {
    InputException.require(twin.readings() > 0, "this twin holds only the design; save that");
    Map<String, Object> parameters = new LinkedHashMap<>();
    for (ParameterGroup group : ParameterGroup.values()) {
      parameters.put(Names.of(group), twin.device.get(group));
    }
    ChipDesign design = twin.survey.design();
    List<Reading> readings = twin.survey.readings();
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("chip", twin.chipName());
    json.put("design", design.toJson());
    json.put("nonlinear", twin.hasAbsorber());
    json.put("control", Names.of(twin.control()));
    json.put("inOrder", twin.survey.inOrder());
    json.put("range", new double[] {twin.range.least(), twin.range.greatest()});
    json.put("error", twin.error());
    json.put(
        "noise", new double[] {twin.noise.floor(), twin.noise.steady(), twin.noise.proportional()});
    json.put("meanWatts", twin.meanWatts);
    json.put("deadHeaters", List.copyOf(twin.deadHeaters()));
    json.put("parameters", parameters);
    json.put(
        "settings", readings.stream().flatMapToDouble(r -> Arrays.stream(r.settings())).toArray());
    if (design.isSwitched()) {
      json.put(
          "lit",
          readings.stream()
              .flatMapToInt(
                  r -> IntStream.range(0, design.inputs()).map(k -> r.lit().contains(k) ? 1 : 0))
              .toArray());
    }
    json.put("watts", readings.stream().flatMapToDouble(r -> Arrays.stream(r.watts())).toArray());
    return json;
  }

  /** Reads any version. Within a tuned model a twin has no version, so its keys tell. */
  static Twin read(JsonObject json, Nonlinearity... own) {
    if (json.has("terms")) {
      return TwinVersion1.read(json);
    }
    ChipDesign design = ChipDesign.fromJson(json.object("design"), own);
    FittedChip device =
        FittedChip.of(json.flag("nonlinear") ? design : design.linear())
            .withDeadHeaters(Set.copyOf(json.integers("deadHeaters")));
    JsonObject parameters = json.object("parameters");
    for (ParameterGroup group : ParameterGroup.values()) {
      // Version 2 knew only meshes that need no fixed phases, and has no key for them.
      boolean none = group == ParameterGroup.FIXED_PHASES && device.get(group).length == 0;
      if (parameters.has(Names.of(group)) || !none) {
        device = device.with(group, parameters.numbers(Names.of(group)));
      }
    }
    Control control = json.choice("control", Control.class);
    double[] range = json.numbers("range", 2);
    double[] noise = json.numbers("noise", 3);
    double[] meanWatts = json.numbers("meanWatts", design.ports());
    InputException.require(
        range[0] <= 0 && range[1] > 0, "'range' must run from 0 or less, upwards");
    InputException.require(
        Arrays.stream(meanWatts).allMatch(mean -> mean >= 0) && json.number("error") >= 0,
        "'meanWatts' and 'error' cannot be negative");
    return new Twin(
        new Survey(
            json.text("chip"),
            design,
            control,
            readings(json, "settings", design),
            json.flag("inOrder")),
        device,
        new Twin.Range(range[0], range[1]),
        meanWatts,
        json.number("error"),
        new Noise(noise[0], noise[1], noise[2]));
  }

  static List<Reading> readings(JsonObject json, String settingsKey, ChipDesign design) {
    int count = json.numbers("watts").length / design.ports();
    InputException.require(count > 0, "'watts' holds no readings");
    double[] watts = json.numbers("watts", count * design.ports());
    double[] settings = json.numbers(settingsKey, count * design.heaters());
    double[] open =
        design.isSwitched() ? json.numbers("lit", count * design.inputs()) : new double[0];
    List<Reading> readings = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      int first = i * design.inputs();
      List<Integer> lit =
          design.isSwitched()
              ? IntStream.range(0, design.inputs())
                  .filter(k -> open[first + k] != 0)
                  .boxed()
                  .toList()
              : design.lit();
      readings.add(
          new Reading(row(settings, i, design.heaters()), lit, row(watts, i, design.ports())));
    }
    return readings;
  }

  private static double[] row(double[] table, int index, int width) {
    return Arrays.copyOfRange(table, index * width, (index + 1) * width);
  }
}
