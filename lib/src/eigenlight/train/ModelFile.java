package eigenlight.train;

import eigenlight.data.Domain;
import eigenlight.io.InputException;
import eigenlight.io.JsonFormat;
import eigenlight.io.JsonObject;
import eigenlight.io.Names;
import eigenlight.optics.Detector;
import eigenlight.optics.Encoding;
import eigenlight.optics.Feed;
import eigenlight.optics.Mesh;
import eigenlight.optics.Network;
import eigenlight.optics.Parameters;
import eigenlight.optics.Part;
import java.util.LinkedHashMap;
import java.util.Map;

/** A model as JSON, for a file of its own or as part of another. */
public final class ModelFile {
  static final JsonFormat FORMAT = new JsonFormat("eigenlight-model", 1);

  private ModelFile() {}

  public static Map<String, Object> toJson(Model model) {
    InputException.require(
        !Double.isNaN(model.origin().validationRmse()),
        "a checkpoint has no validation score, so it cannot be saved; save the training's model()");
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("origin", toJson(model.origin()));
    json.put("domain", model.domain().toJson());
    json.put("network", toJson(model.network()));
    json.put("units", model.units().toJson());
    json.put("parameters", toJson(model.parameters()));
    return json;
  }

  private static Map<String, Object> toJson(Origin origin) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("command", origin.command());
    json.put("seed", origin.seed());
    json.put("validationRmse", origin.validationRmse());
    json.put("validationAccuracy", origin.validationAccuracy());
    return json;
  }

  private static Map<String, Object> toJson(Network network) {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("order", network.order());
    json.put("feed", Names.of(network.feed()));
    json.put("encoding", Names.of(network.encoding()));
    json.put("mesh", network.mesh().toString());
    json.put("detector", Names.of(network.detector()));
    if (Double.isFinite(network.fieldLimit())) {
      json.put("fieldLimit", network.fieldLimit());
    }
    return json;
  }

  // As floats, which print in half the digits of the doubles that they equal.
  private static Map<String, Object> toJson(Parameters parameters) {
    Map<String, Object> json = new LinkedHashMap<>();
    for (Part part : Part.values()) {
      double[] values = parameters.get(part);
      Float[] floats = new Float[values.length];
      for (int i = 0; i < values.length; i++) {
        floats[i] = (float) values[i];
      }
      json.put(Names.of(part), floats);
    }
    return json;
  }

  public static Model fromJson(JsonObject json) {
    Network network = network(json.object("network"));
    JsonObject origin = json.object("origin");
    return new Model(
        parameters(json.object("parameters"), network),
        Units.fromJson(json.object("units"), network),
        Domain.fromJson(json.object("domain"), network.order()),
        new Origin(
            origin.text("command"),
            origin.longInteger("seed"),
            origin.number("validationRmse"),
            origin.number("validationAccuracy")));
  }

  private static Network network(JsonObject json) {
    return new Network(
        json.integer("order"),
        json.choice("feed", Feed.class),
        json.choice("encoding", Encoding.class),
        Mesh.parse(json.text("mesh")),
        json.choice("detector", Detector.class),
        json.has("fieldLimit") ? json.number("fieldLimit") : Double.POSITIVE_INFINITY);
  }

  private static Parameters parameters(JsonObject json, Network network) {
    Parameters parameters = Parameters.neutral(network);
    for (Part part : Part.values()) {
      double[] values = json.numbers(Names.of(part), part.size(network));
      for (double value : values) {
        if (!Float.isFinite((float) value) || (part == Part.GAINS && value <= 0)) {
          throw new InputException("'" + Names.of(part) + "' cannot hold " + value);
        }
      }
      parameters = parameters.with(part, values);
    }
    return parameters;
  }
}
